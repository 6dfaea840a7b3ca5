//! The folder that stands for the kit's `/`. Its files lie over the computer's.

use std::fs::{self, DirBuilder};
use std::io;
use std::os::unix::fs::{DirBuilderExt, MetadataExt};
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};

use achro_support::shown;
use nix::unistd::{AccessFlags, access, geteuid};

use super::links::is_within;
use crate::sync::lock;

/// The root never covers these.
pub const KERNEL_FOLDERS: [&str; 3] = ["/dev", "/proc", "/sys"];
/// A new file right in one of these is the kit's, even if achro runs as root.
const SYSTEM_FOLDERS: [&str; 8] = ["/", "/home", "/media", "/mnt", "/opt", "/run", "/srv", "/var"];
/// The same, at any depth.
const SYSTEM_TREES: [&str; 7] = ["/bin", "/boot", "/etc", "/lib", "/sbin", "/usr", "/var/log"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum RootKind {
    /// By `--root`.
    Given,
    /// In the project's folder, from run to run.
    Kept,
    Temporary,
}

pub struct Root {
    pub folder: PathBuf,
    pub kind: RootKind,
    /// Most programs need none, so achro makes its own only for the first file.
    exists: AtomicBool,
    news: Mutex<Option<String>>,
}

impl Root {
    pub fn new(folder: PathBuf, kind: RootKind, is_sandbox: bool) -> Self {
        let exists = is_sandbox || kind == RootKind::Given || (is_users(&folder) && folder.is_dir());
        Self { folder, kind, exists: exists.into(), news: Mutex::default() }
    }

    pub fn exists(&self) -> bool {
        self.exists.load(Ordering::Relaxed)
    }

    /// What the user is to be told, once: where the kit's files are kept.
    pub fn take_news(&self) -> Option<String> {
        lock(&self.news).take()
    }

    /// Makes a folder in the root, and the root itself if need be.
    pub fn make(&self, folder: &Path) -> io::Result<()> {
        let holder = self.folder.parent().filter(|_| self.kind == RootKind::Kept && !self.exists());
        if let Some(holder) = holder {
            DirBuilder::new().recursive(true).mode(0o700).create(holder)?;
            if !is_users(&self.folder) {
                return Err(io::Error::other("it belongs to another user"));
            }
            fs::write(holder.join(".gitignore"), "*\n")?;
            *lock(&self.news) = Some(format!(
                "note: the files that the program makes on the kit are kept in {}. Delete it for a clean kit.",
                shown(&self.folder)
            ));
        }
        fs::create_dir_all(folder).map(|()| self.exists.store(true, Ordering::Relaxed))
    }
}

/// In a shared folder, another user could have put a root there whose files replace the system's.
fn is_users(root: &Path) -> bool {
    let holder = root.parent().and_then(|holder| fs::symlink_metadata(holder).ok());
    holder.is_some_and(|holder| holder.is_dir() && holder.uid() == geteuid().as_raw())
}

/// Whether a new file in this folder of the computer's is meant for the kit, where a program is root.
pub fn takes_new_files(folder: &Path, project: &Path) -> bool {
    let is_system = SYSTEM_FOLDERS.iter().any(|system| folder == Path::new(system))
        || SYSTEM_TREES.iter().any(|system| is_within(folder, system));
    let is_projects = project.parent().is_some() && is_within(folder, project);
    !is_projects && (is_system || access(folder, AccessFlags::W_OK).is_err())
}
