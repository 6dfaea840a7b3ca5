//! `--sandbox`: bubblewrap shows the program only the system's folders and a copy of the project.
//!
//! achro starts bubblewrap in place of the program and traces both, from outside. The sandbox's `/` is a folder in the
//! run's temporary one, so all that the program writes can be measured, and is deleted with it.

mod bubblewrap;

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs;
use std::io;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};

use achro_support::failure::{Failure, Result};
use achro_support::shown;
pub use bubblewrap::check;

use super::copy::{Copier, PROJECT, outside_paths};
use super::links::rebase;
use super::mounts::{Bind, Layer, Mount, Mounts};
use super::scratch::{Scratch, cannot_write};
use crate::home::home_folder;
use crate::job::Job;
use crate::trace::ptrace;

/// The folder inside that has the run's copies. They are no mounts of their own, so that `rename` works between them.
pub const COPIES: &str = "/achro";
/// Where the run's temporary folder is inside.
pub const SCRATCH: &str = "/achro/run";
/// The kit's `/`, if the user gives none.
pub const ROOT: &str = "/achro/root";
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

/// Copies the job's project, or a built copy of it, from `source` to the new folder `copy`.
pub fn copy_project(job: &Job, source: &Path, copy: &Path) -> Result<()> {
    let mut copier = Copier::new(job);
    copier.add(source, copy).and_then(|()| copier.fill_all(copy))?;
    // `--root board` looks harmless, but the project's author has chosen where `board` leads.
    let outside = outside_paths(job);
    for link in copier.links.iter().filter(|_| job.sandbox) {
        let Ok(target) = link.canonicalize() else { continue };
        if outside.values().any(|path| path.starts_with(&target)) {
            return Err(Failure::usage(format!(
                "{} is a link to {}, which is outside the project and which an option would show in the sandbox. \
                 If you mean that, remove the link and give the full path.",
                shown(link),
                shown(&target)
            )));
        }
    }
    Ok(())
}

/// Lays out a build's sandbox in `scratch`. `copy` is the folder that stands for the project.
pub fn prepare(job: &Job, scratch: &Scratch, copy: &Path) -> Result<Mounts> {
    let mut mounts = system_mounts(job, scratch.path()).map_err(cannot_write)?;
    mounts.push(Mount::new(Layer::Sandbox(Bind::Write), PROJECT, copy));
    Ok(Mounts::new(mounts))
}

/// Lays out a run's sandbox in `scratch`, with copies of `built` and of what `--root` and `--path` name elsewhere.
pub(super) fn lay_out_run(job: &Job, built: &Path, scratch: &Path) -> Result<Vec<Mount>> {
    let mut mounts = system_mounts(job, scratch).map_err(cannot_write)?;
    let outside = |inside: &Path| rebase(inside, "/", scratch.join("top")).unwrap_or_default();
    copy_project(job, built, &outside(PROJECT.as_ref()))?;
    mounts.push(Mount::new(Layer::Private, &job.project, PROJECT));
    for (name, path) in outside_paths(job) {
        let (inside, mut copier) = (Path::new(COPIES).join(name), Copier::new(job));
        copier.add(path, &outside(&inside)).and_then(|()| copier.fill_all(&outside(&inside)))?;
        mounts.push(Mount::new(Layer::Private, path, inside));
    }
    // With a mount at `/course/pic`, the program can make files in `/course` too.
    let parents =
        job.paths.iter().filter_map(|(board, _)| board.parent().filter(|_| board.is_absolute())).chain(["/".as_ref()]);
    for folder in parents.filter_map(|parent| rebase(parent, "/", ROOT)) {
        fs::create_dir_all(outside(&folder)).map_err(cannot_write)?;
    }
    Ok(mounts)
}

fn system_mounts(job: &Job, scratch: &Path) -> io::Result<Vec<Mount>> {
    let top = scratch.join("top");
    for folder in ["achro", "dev", "etc", "home", "proc", "run", "tmp", "var/tmp", "../empty", "../shm"] {
        fs::create_dir_all(top.join(folder))?;
    }
    write_settings(&top.join("etc"))?;
    fs::write(scratch.join("blank"), "")?;
    for folder in SYSTEM_FOLDERS {
        if let Ok(target) = fs::read_link(folder) {
            symlink(target, top.join(&folder[1..]))?;
        }
    }

    let mount = |bind, at: &Path, to: &Path| Mount::new(Layer::Sandbox(bind), at, to);
    let mut mounts = vec![
        mount(Bind::Write, "/".as_ref(), &top),
        mount(Bind::Proc, "/proc".as_ref(), &top.join("proc")),
        mount(Bind::Dev, "/dev".as_ref(), &top.join("dev")),
        mount(Bind::Write, "/dev/shm".as_ref(), &scratch.join("shm")),
        mount(Bind::Read, SCRATCH.as_ref(), scratch),
    ];
    let system = system_folders();
    for path in system.iter().cloned().chain(SETTINGS.map(|name| Path::new("/etc").join(name))) {
        mounts.extend(path.canonicalize().ok().map(|host| mount(Bind::Read, &path, &host)));
    }
    // In a container, the user's own files are often in /usr/src.
    let own = [home_folder(), Some(std::env::temp_dir()), Some(job.project.clone())].into_iter().flatten();
    let mut hidden: Vec<_> =
        own.filter_map(|path| path.canonicalize().ok()).chain(job.hidden.iter().cloned()).collect();
    hidden.retain(|path| system.iter().any(|folder| path.starts_with(folder) && path != folder));
    hidden.sort();
    hidden.dedup_by(|later, earlier| later.starts_with(earlier));
    for path in hidden {
        mounts.push(mount(Bind::Read, &path, &scratch.join(if path.is_dir() { "empty" } else { "blank" })));
    }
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
pub fn environment(mounts: &Mounts) -> BTreeMap<OsString, OsString> {
    let mut folders: Vec<_> = search_path().into_iter().filter(|folder| mounts.is_folder(folder)).collect();
    if folders.is_empty() {
        folders.extend(["/usr/bin", "/bin"].map(PathBuf::from));
    }
    let own = [("HOME", "/home".into()), ("PATH", std::env::join_paths(folders).unwrap_or_default())];
    let passed = VARIABLES.into_iter().filter_map(|name| Some((name, std::env::var_os(name)?)));
    passed.chain(own).map(|(name, value)| (name.into(), value)).collect()
}

/// The command that runs `command` in the sandbox. It must itself be started with no variables.
pub fn wrap(
    mounts: &Mounts,
    command: &[OsString],
    workdir: &Path,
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
    for (bind, Mount { at, to, .. }) in mounts.binds().rev() {
        match bind {
            Bind::Read => words.extend(["--ro-bind".into(), to.into(), at.into()]),
            Bind::Write => words.extend(["--bind".into(), to.into(), at.into()]),
            Bind::Proc => words.extend(["--proc".into(), at.into()]),
            Bind::Dev => words.extend(["--dev".into(), at.into()]),
        }
    }
    for (name, value) in environment {
        words.extend(["--setenv".into(), name, value]);
    }
    words.extend(["--remount-ro", "/dev", "--chdir"].map(OsString::from));
    words
        .extend([Path::new(PROJECT).components().chain(workdir.components()).collect::<PathBuf>().into(), "--".into()]);
    words.extend_from_slice(command);
    Ok(words)
}
