//! A job's table of mounts, and the folders that these lead to.

use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};

use achro_support::failure::Result;

use super::copy::{self, Copier, outside_paths};
use super::mounts::{Layer, Mount, Mounts};
use super::root::{Root, RootKind};
use super::sandbox;
use super::scratch::cannot_write;
use crate::job::Job;

/// Where the C library keeps POSIX shared memory and semaphores.
const SHARED_MEMORY: &str = "/dev/shm";
const TEMPORARY: [&str; 2] = ["/tmp", "/var/tmp"];

pub struct Layout {
    pub mounts: Mounts,
    pub root: Root,
    pub copier: Copier,
}

/// Whether the run must leave the user's files as they are, and see nothing of another run's.
pub fn starts_clean(job: &Job) -> bool {
    job.sandbox || job.test.is_some()
}

/// `kit` has the paths of the kit's layer. A copy of the project is made from `built`.
pub fn lay_out(job: &Job, built: &Path, scratch: &Path, kit: impl Iterator<Item = PathBuf>) -> Result<Layout> {
    let mut table: Vec<_> = kit.map(|path| Mount::new(Layer::Kit, &path, &path)).collect();
    let workdir = if job.sandbox { Path::new(copy::PROJECT) } else { job.project.as_path() }.join(&job.workdir);
    table.extend(job.paths.iter().map(|(board, host)| Mount::new(Layer::Folder, workdir.join(board), host)));
    let mut copier = Copier::new(job);
    let own_root = if job.sandbox {
        table.extend(sandbox::lay_out_run(job, built, scratch)?);
        (sandbox::ROOT.into(), RootKind::Temporary)
    } else if starts_clean(job) {
        table.extend(copies(job, built, scratch, &mut copier)?);
        table.extend(empty_folders(job, scratch, &TEMPORARY)?);
        (scratch.join("root"), RootKind::Temporary)
    } else {
        (job.project.join(copy::KEPT).join("root"), RootKind::Kept)
    };
    if !job.sandbox {
        table.extend(empty_folders(job, scratch, &[SHARED_MEMORY])?);
    }
    let (folder, kind) = job.root.clone().map_or(own_root, |given| (given, RootKind::Given));
    table.push(Mount::new(Layer::Root, "/", &folder));
    Ok(Layout { mounts: Mounts::new(table), root: Root::new(folder, kind, job.sandbox), copier })
}

fn copies(job: &Job, built: &Path, scratch: &Path, copier: &mut Copier) -> Result<Vec<Mount>> {
    let given = outside_paths(job).into_iter().map(|(name, path)| (name, path, path));
    let mut mounts = Vec::new();
    for (name, path, original) in [("project".into(), &*job.project, built)].into_iter().chain(given) {
        if path.parent().is_some() && (original.is_dir() || original.is_file()) {
            copier.add(original, &scratch.join(&name))?;
            mounts.push(Mount::new(Layer::Private, path, scratch.join(name)));
        }
    }
    Ok(mounts)
}

/// Each of `shared` is empty for the run, but for the entries that hold something that the job names.
fn empty_folders(job: &Job, scratch: &Path, shared: &[&str]) -> Result<Vec<Mount>> {
    let inherited = ["HOME", "PATH", "LD_LIBRARY_PATH", "QEMU_LD_PREFIX"].into_iter().filter_map(std::env::var_os);
    let words = job.command.iter().chain(job.environment.iter().map(|(_, value)| value)).cloned().chain(inherited);
    let mut named: Vec<_> = words.flat_map(|word| std::env::split_paths(&word).collect::<Vec<_>>()).collect();
    named.extend([scratch, &job.project].into_iter().chain(outside_paths(job).into_values()).map(Path::to_owned));
    let mut mounts = Vec::new();
    for folder in shared {
        let own = scratch.join(folder[1..].replace('/', "-"));
        fs::create_dir(&own).map_err(cannot_write)?;
        mounts.push(Mount::new(Layer::Private, folder, own));
        let names = named.iter().filter_map(|path| path.strip_prefix(folder).ok()?.iter().next());
        let entries = names.map(|name: &OsStr| Path::new(folder).join(name)).filter(|entry| entry.exists());
        mounts.extend(entries.map(|entry| Mount::new(Layer::Private, &entry, &entry)));
    }
    Ok(mounts)
}
