//! The throw-away copy of a project.

use std::fs::{self, File, Metadata, Permissions};
use std::io;
use std::os::unix::fs::{FileExt, FileTypeExt, PermissionsExt, symlink};
use std::path::{Path, PathBuf};

use achro_support::failure::{Failure, Result};
use achro_support::shown;
use nix::sys::stat::Mode;

use crate::files::scratch;
use crate::files::view::rebase;
use crate::home::home_folder;
use crate::job::Job;

const MOST_GIB: u64 = 2;
const MOST_FILES: usize = 100_000;

/// Copies the job's project, or a built copy of it, from `source` to the new folder `copy`.
pub fn copy_project(job: &Job, source: &Path, copy: &Path) -> Result<()> {
    // `--root board` looks harmless, but the project's author has chosen where `board` leads.
    let outside = super::outside_paths(job);
    for link in copy_folder(job, source, copy)? {
        let Ok(target) = link.canonicalize() else { continue };
        if outside.values().any(|path| path.starts_with(&target)) {
            return Err(Failure::usage(format!(
                "{} is a link to {}, which is outside the project and which an option would show in the sandbox. \
                 If you mean that, remove the link and give the full path.",
                shown(&link),
                shown(&target)
            )));
        }
    }
    Ok(())
}

/// Copies what `--root` and `--path` name outside the project.
pub fn copy_outside_paths(job: &Job, scratch: &Path) -> Result<()> {
    for (name, path) in super::outside_paths(job) {
        let metadata = fs::metadata(path).map_err(|error| failed(path, error))?;
        if metadata.is_dir() {
            copy_folder(job, path, &scratch.join(name))?;
        } else if metadata.is_file() {
            copy_file(job, path, &metadata, &scratch.join(name)).map_err(|error| failed(path, error))?;
        } else {
            return Err(failed(path, io::Error::other("it is neither a file nor a folder")));
        }
    }
    Ok(())
}

fn failed(path: &Path, error: io::Error) -> Failure {
    Failure::usage(format!("{} cannot be copied into the sandbox: {error}.", shown(path)))
}

/// Follows no link, and gives those that it has met.
fn copy_folder(job: &Job, source: &Path, copy: &Path) -> Result<Vec<PathBuf>> {
    let mut links = Vec::new();
    let home = home_folder().and_then(|home| home.canonicalize().ok());
    let is_left_out = |path: &PathBuf| {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        // A repository's settings may hold a password.
        name == ".git"
            || name.starts_with(scratch::PREFIX)
            || path == copy
            || job.hidden.iter().chain(&home).any(|hidden| hidden == path)
    };
    let (mut folders, mut files, mut bytes) = (vec![(source.to_owned(), copy.to_owned())], 0, 0_u64);
    while let Some((from, to)) = folders.pop() {
        fs::create_dir(&to).map_err(|error| failed(&from, error))?;
        for entry in fs::read_dir(&from).map_err(|error| failed(&from, error))? {
            let entry = entry.map_err(|error| failed(&from, error))?;
            let (path, new_path) = (entry.path(), to.join(entry.file_name()));
            if is_left_out(&path) {
                continue;
            }
            let metadata = entry.metadata().map_err(|error| failed(&path, error))?;
            (files, bytes) = (files + 1, bytes.saturating_add(metadata.len()));
            if files > MOST_FILES || bytes > MOST_GIB << 30 {
                return Err(Failure::usage(format!(
                    "{} has over {MOST_GIB} GiB or {MOST_FILES} files, which is too much to copy into the sandbox. \
                     Put what the program needs in a folder of its own.",
                    shown(source)
                )));
            } else if metadata.is_dir() {
                folders.push((path, new_path));
            } else {
                copy_file(job, &path, &metadata, &new_path).map_err(|error| failed(&path, error))?;
                links.extend(metadata.is_symlink().then_some(path));
            }
        }
    }
    Ok(links)
}

/// Sockets and devices are left out.
fn copy_file(job: &Job, from: &Path, metadata: &Metadata, to: &Path) -> io::Result<()> {
    if metadata.is_symlink() {
        let target = fs::read_link(from)?;
        symlink(rebase(&target, &job.project, super::PROJECT.as_ref()).unwrap_or(target), to)?;
    } else if metadata.file_type().is_fifo() {
        nix::unistd::mkfifo(to, Mode::S_IRUSR | Mode::S_IWUSR)?;
    } else if metadata.is_file() {
        let (mut original, mut file) = (File::open(from)?, File::create_new(to)?);
        io::copy(&mut original, &mut file)?;
        // Programs that have come through Windows or an archive have lost their permission to run.
        let mut start = [0; 4];
        let is_program = original.read_at(&mut start, 0).is_ok() && (start == *b"\x7fELF" || start.starts_with(b"#!"));
        let added = if is_program { 0o700 } else { 0o600 };
        file.set_permissions(Permissions::from_mode(metadata.permissions().mode() & 0o777 | added))?;
        // `make` goes by these times.
        file.set_modified(metadata.modified()?)?;
    }
    Ok(())
}
