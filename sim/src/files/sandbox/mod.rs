//! `--sandbox`: bubblewrap shows the program only the system's folders and a copy of the project.
//!
//! achro starts bubblewrap in place of the program and traces both, from outside. The sandbox's `/` is a folder in the
//! run's temporary one, so all that the program writes can be measured, and is deleted with it.

mod bubblewrap;
mod copy;

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs;
use std::io;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};

use achro_support::failure::{Failure, Result};
use achro_support::shown;
pub use bubblewrap::check;
pub use copy::{copy_outside_paths, copy_project};

use super::scratch::{Scratch, cannot_write};
use super::view::{Access, Mount, View};
use crate::home::home_folder;
use crate::job::Job;
use crate::trace::ptrace;

/// Where the run's temporary folder is inside, and the project.
pub const SCRATCH: &str = "/achro";
const PROJECT: &str = "/achro/project";
const SYSTEM_FOLDERS: [&str; 7] = ["/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/libx32"];
/// What compilers, libraries and players read in `/etc`. The rest of it may hold secrets.
const SETTINGS: [&str; 12] = [
    "alsa",
    "alternatives",
    "fonts",
    "ld.so.cache",
    "ld.so.conf",
    "ld.so.conf.d",
    "locale.alias",
    "localtime",
    "mplayer",
    "protocols",
    "services",
    "terminfo",
];
/// The only variables that are passed on.
const VARIABLES: [&str; 5] = ["LANG", "LC_ALL", "LC_CTYPE", "TERM", "TZ"];
/// What bubblewrap puts in `/dev`.
pub const DEVICES: [&str; 13] =
    ["fd", "full", "null", "ptmx", "pts", "random", "shm", "stderr", "stdin", "stdout", "tty", "urandom", "zero"];

/// Refuses a job that would show the program far more than its own files.
pub fn check_job(job: &Job) -> Result<()> {
    let home = home_folder().and_then(|home| home.canonicalize().ok());
    let is_too_wide = |path: &&Path| path.parent().is_none() || home.as_deref() == Some(path);
    match [&*job.project].into_iter().chain(outside_paths(job).into_values()).find(is_too_wide) {
        Some(path) => Err(Failure::usage(format!(
            "--sandbox would show the program all of {}. Put what it needs in a folder of its own.",
            shown(path)
        ))),
        None => check(),
    }
}

/// What the user's options name outside the project, each by the name of its copy in the temporary folder.
fn outside_paths(job: &Job) -> BTreeMap<String, &Path> {
    let paths = job.paths.iter().map(|(_, host)| host).chain(&job.root).filter(|path| !path.starts_with(&job.project));
    paths.enumerate().map(|(index, path)| (format!("given-{index}"), &**path)).collect()
}

/// Lays out a sandbox in `scratch`. `copy` is the folder that stands for the project.
pub fn prepare(job: &Job, scratch: &Scratch, copy: &Path) -> Result<View> {
    mounts(job, scratch.path(), copy).map(|mounts| View { mounts }).map_err(cannot_write)
}

fn mounts(job: &Job, scratch: &Path, copy: &Path) -> io::Result<Vec<Mount>> {
    let mount = |inside: &Path, host: &Path, access| Mount { inside: inside.into(), host: host.into(), access };
    for folder in ["top/etc", "top/home", "top/run", "top/tmp", "top/var/tmp", "empty", "kit", "project", "root", "shm"]
    {
        fs::create_dir_all(scratch.join(folder))?;
    }
    let top = scratch.join("top");
    write_settings(&top.join("etc"))?;
    fs::write(scratch.join("blank"), "")?;

    let mut mounts = vec![mount("/".as_ref(), &top, Access::Write)];
    for folder in SYSTEM_FOLDERS {
        if let Ok(target) = fs::read_link(folder) {
            symlink(target, top.join(&folder[1..]))?;
        }
    }
    let system = system_folders();
    for path in system.iter().cloned().chain(SETTINGS.map(|name| Path::new("/etc").join(name))) {
        mounts.extend(path.canonicalize().ok().map(|host| mount(&path, &host, Access::Read)));
    }
    // In a container, the user's own files are often in /usr/src.
    let own = [home_folder(), Some(std::env::temp_dir()), Some(job.project.clone())].into_iter().flatten();
    let mut hidden: Vec<_> =
        own.chain(job.hidden.iter().cloned()).filter_map(|path| path.canonicalize().ok()).collect();
    hidden.retain(|path| system.iter().any(|folder| path.starts_with(folder) && path != folder));
    hidden.sort();
    hidden.dedup_by(|later, earlier| later.starts_with(earlier));
    for path in hidden {
        mounts.push(mount(&path, &scratch.join(if path.is_dir() { "empty" } else { "blank" }), Access::Read));
    }

    let inside = Path::new(SCRATCH);
    let mut given: Vec<_> = outside_paths(job).into_iter().filter(|(name, _)| scratch.join(name).exists()).collect();
    given.sort_by_key(|&(_, path)| path);
    mounts.extend(given.iter().map(|(name, path)| mount(&inside.join(name), path, Access::Original)));
    mounts.push(mount(PROJECT.as_ref(), &job.project, Access::Original));
    mounts.push(mount(inside, scratch, Access::Read));
    mounts.extend(given.iter().map(|(name, _)| mount(&inside.join(name), &scratch.join(name), Access::Write)));
    mounts.push(mount(PROJECT.as_ref(), copy, Access::Write));
    mounts.push(mount("/dev/shm".as_ref(), &scratch.join("shm"), Access::Write));
    mounts.extend(["kit", "root"].map(|name| mount(&inside.join(name), &scratch.join(name), Access::Write)));
    Ok(mounts)
}

/// With the toolchains that the user has chosen.
fn system_folders() -> Vec<PathBuf> {
    let usual = SYSTEM_FOLDERS.iter().map(PathBuf::from).filter(|folder| folder.is_dir() && !folder.is_symlink());
    let in_opt = search_path().into_iter().filter(|folder| folder.starts_with("/opt") && folder.iter().count() > 2);
    let sysroot = std::env::var_os("QEMU_LD_PREFIX").and_then(|folder| std::path::absolute(folder).ok());
    let sysroot_libraries = sysroot.iter().flat_map(|sysroot| [sysroot.join("lib"), sysroot.join("usr/lib")]);
    let mut folders: Vec<_> = usual.chain(in_opt.map(|folder| folder.iter().take(3).collect())).collect();
    folders.extend(sysroot_libraries.filter(|folder| !SYSTEM_FOLDERS.iter().any(|usual| folder.starts_with(usual))));
    folders.retain(|folder| folder.is_dir());
    folders.sort();
    folders.dedup();
    folders
}

fn search_path() -> Vec<PathBuf> {
    std::env::split_paths(&std::env::var_os("PATH").unwrap_or_default()).filter(|folder| folder.is_absolute()).collect()
}

fn write_settings(folder: &Path) -> io::Result<()> {
    use std::os::unix::fs::MetadataExt;

    let owner = fs::metadata(folder)?;
    let (user, group) = (owner.uid(), owner.gid());
    fs::write(folder.join("passwd"), format!("kit:x:{user}:{group}::/home:/bin/sh\n"))?;
    fs::write(folder.join("group"), format!("kit:x:{group}:\n"))?;
    fs::write(folder.join("hosts"), "127.0.0.1 localhost kit\n")
}

/// The variables that a program in the sandbox starts from.
pub fn environment(view: &View) -> BTreeMap<OsString, OsString> {
    let mut folders: Vec<_> = search_path().into_iter().filter(|folder| view.is_folder(folder)).collect();
    if folders.is_empty() {
        folders.extend(["/usr/bin", "/bin"].map(PathBuf::from));
    }
    let own = [("HOME", "/home".into()), ("PATH", std::env::join_paths(folders).unwrap_or_default())];
    let passed = VARIABLES.into_iter().filter_map(|name| Some((name, std::env::var_os(name)?)));
    passed.chain(own).map(|(name, value)| (name.into(), value)).collect()
}

/// The command that runs `command` in the sandbox. It must itself be started with no variables.
pub fn wrap(
    view: &View,
    command: &[OsString],
    environment: BTreeMap<OsString, OsString>,
    has_own_session: bool,
) -> Result<Vec<OsString>> {
    // bubblewrap would pass on the descriptors that achro has inherited.
    let descriptors = fs::read_dir("/proc/self/fd").into_iter().flatten().flatten();
    for fd in descriptors.filter_map(|entry| entry.file_name().to_str()?.parse().ok()).filter(|&fd| fd > 2) {
        ptrace::close_on_exec(fd);
    }

    let mut words = bubblewrap::command()?;
    if !has_own_session {
        // Otherwise the program could type into the user's terminal.
        words.push("--new-session".into());
    }
    for Mount { inside, host, access } in &view.mounts {
        let option = match access {
            Access::Read => "--ro-bind",
            Access::Write => "--bind",
            Access::Original => continue,
        };
        words.extend([option.into(), host.into(), inside.into()]);
        if inside.parent().is_none() {
            words.extend(["--proc", "/proc", "--dev", "/dev"].map(OsString::from));
        }
    }
    for (name, value) in environment {
        words.extend(["--setenv".into(), name, value]);
    }
    words.extend(["--remount-ro", "/dev", "--chdir", PROJECT, "--"].map(OsString::from));
    words.extend_from_slice(command);
    Ok(words)
}
