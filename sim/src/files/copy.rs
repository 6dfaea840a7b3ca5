//! The throw-away copies of a project's folders.

use std::collections::BTreeMap;
use std::fs::{self, File, Metadata, Permissions};
use std::io::{self, ErrorKind};
use std::os::unix::fs::{FileExt, FileTypeExt, PermissionsExt, symlink};
use std::path::{Path, PathBuf};

use achro_support::failure::{Blame, Failure, Result};
use achro_support::shown;
use nix::sys::stat::Mode;

use super::links::{is_within, rebase};
use super::scratch;
use crate::home::home_folder;
use crate::job::Job;

/// Where the sandbox has its copy of the project.
pub const PROJECT: &str = "/achro/project";
/// The folder in which a project keeps the kit's own files. No copy has it.
pub const KEPT: &str = ".achro";
pub const MOST_GIB: u64 = 2;
pub const MOST_FILES: usize = 100_000;

/// Copies a folder's files only when asked for that folder, so a project may lie among many other files.
#[derive(Default)]
pub struct Copier {
    /// Each folder of a copy that is still empty, with its original.
    unfilled: BTreeMap<PathBuf, PathBuf>,
    /// The project's folder, if the copy is for a sandbox.
    sandboxed: Option<PathBuf>,
    left_out: Vec<PathBuf>,
    /// The originals of the links that it has copied. It follows none.
    pub links: Vec<PathBuf>,
    files: usize,
    bytes: u64,
}

impl Copier {
    pub fn new(job: &Job) -> Self {
        if !job.sandbox {
            return Self::default();
        }
        let home = home_folder().and_then(|home| home.canonicalize().ok());
        let left_out = job.hidden.iter().cloned().chain(home).collect();
        Self { sandboxed: Some(job.project.clone()), left_out, ..Self::default() }
    }

    /// Copies a file, or makes the empty folder `copy`.
    pub fn add(&mut self, original: &Path, copy: &Path) -> Result<()> {
        self.left_out.push(copy.to_owned());
        let metadata = fs::metadata(original).map_err(|error| failed(original, &error))?;
        if !metadata.is_dir() && !metadata.is_file() {
            return Err(failed(original, &io::Error::other("it is neither a file nor a folder")));
        }
        self.copy(original, &metadata, copy).map_err(|error| failed(original, &error))
    }

    /// Fills one folder of a copy, and those above it.
    pub fn fill(&mut self, folder: &Path) -> Result<()> {
        if self.unfilled.is_empty() {
            return Ok(());
        }
        folder.ancestors().collect::<Vec<_>>().into_iter().rev().try_for_each(|folder| self.fill_one(folder))
    }

    /// Fills a folder of a copy, and all below it.
    pub fn fill_all(&mut self, top: &Path) -> Result<()> {
        while let Some((folder, _)) = self.unfilled.range(top.to_owned()..).next()
            && is_within(folder, top)
        {
            self.fill_one(&folder.clone())?;
        }
        Ok(())
    }

    /// At least the space that its copies take.
    pub fn size(&self) -> u64 {
        self.bytes + self.files as u64 * 4096
    }

    fn fill_one(&mut self, folder: &Path) -> Result<()> {
        let Some(original) = self.unfilled.remove(folder) else { return Ok(()) };
        let entries = fs::read_dir(&original).and_then(Iterator::collect::<io::Result<Vec<_>>>);
        for entry in self.check(&original, entries)? {
            let (path, name) = (entry.path(), entry.file_name());
            // A repository's settings may hold a password.
            let is_secret = self.sandboxed.is_some() && name == ".git";
            let is_achros = name == KEPT || name.as_encoded_bytes().starts_with(scratch::PREFIX.as_bytes());
            if is_secret || is_achros || self.left_out.contains(&path) {
                continue;
            }
            let Some(metadata) = self.check(&path, entry.metadata().map(Some))? else { continue };
            (self.files, self.bytes) = (self.files + 1, self.bytes.saturating_add(metadata.len()));
            if self.files > MOST_FILES || self.bytes > MOST_GIB << 30 {
                return Err(Failure::usage(format!(
                    "{} takes the run's copy past {MOST_GIB} GiB or {MOST_FILES} files. \
                     Put what the program needs in a folder of its own.",
                    shown(&path)
                ))
                .blaming(Blame::Program));
            }
            let copied = self.copy(&path, &metadata, &folder.join(name));
            self.check(&path, copied)?;
        }
        Ok(())
    }

    /// Outside a sandbox, the project's folder may be a shared one, with files that others own or have just deleted.
    fn check<T: Default>(&self, path: &Path, result: io::Result<T>) -> Result<T> {
        result.or_else(|error| match error.kind() {
            ErrorKind::PermissionDenied | ErrorKind::NotFound if self.sandboxed.is_none() => Ok(T::default()),
            _ => Err(failed(path, &error)),
        })
    }

    /// Sockets and devices are left out.
    fn copy(&mut self, from: &Path, metadata: &Metadata, to: &Path) -> io::Result<()> {
        if metadata.is_dir() {
            fs::create_dir(to)?;
            self.unfilled.insert(to.to_owned(), from.to_owned());
        } else if metadata.is_symlink() {
            let target = fs::read_link(from)?;
            let inside = self.sandboxed.as_ref().and_then(|project| rebase(&target, project, PROJECT));
            symlink(inside.unwrap_or(target), to)?;
            self.links.push(from.to_owned());
        } else if metadata.file_type().is_fifo() {
            nix::unistd::mkfifo(to, Mode::S_IRUSR | Mode::S_IWUSR)?;
        } else if metadata.is_file() {
            let (mut original, mut file) = (File::open(from)?, File::create_new(to)?);
            io::copy(&mut original, &mut file)?;
            // Programs that have come through Windows or an archive have lost their permission to run.
            let mut start = [0; 4];
            let is_program =
                original.read_at(&mut start, 0).is_ok() && (start == *b"\x7fELF" || start.starts_with(b"#!"));
            let added = if is_program { 0o700 } else { 0o600 };
            file.set_permissions(Permissions::from_mode(metadata.permissions().mode() & 0o777 | added))?;
            // `make` goes by these times.
            file.set_modified(metadata.modified()?)?;
        }
        Ok(())
    }
}

/// What the user's options name outside the project, each by the name of its copy.
pub fn outside_paths(job: &Job) -> BTreeMap<String, &Path> {
    let paths = job.paths.iter().map(|(_, host)| host).chain(&job.root).filter(|path| !path.starts_with(&job.project));
    paths.enumerate().map(|(index, path)| (format!("given-{index}"), &**path)).collect()
}

fn failed(path: &Path, error: &io::Error) -> Failure {
    match error.kind() {
        ErrorKind::StorageFull | ErrorKind::QuotaExceeded => scratch::cannot_write(error.kind().into()),
        _ => Failure::usage(format!("{} cannot be copied for the run: {error}.", shown(path))),
    }
}
