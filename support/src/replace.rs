//! The one atomic file replacement. It needs no links, permissions or timestamps, so it works on FAT32.

use std::fs::{self, File, Permissions};
use std::io::{self, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

/// The kernel's own limit.
const MOST_LINKS: usize = 40;

/// Leaves `path` with all of its old bytes or all of the new ones, wherever it is interrupted.
///
/// The bytes first go to a file with the extension `draft_extension`, which no other writer may use at the same time.
/// A symbolic link stays, and the file that it leads to is replaced. Without a `mode`, the old file's mode is kept.
pub fn replace_file(path: &Path, bytes: &[u8], draft_extension: &str, mode: Option<u32>) -> io::Result<()> {
    let path = follow_links(path)?;
    let draft = path.with_extension(draft_extension);
    let _ = fs::remove_file(&draft);
    // While the old file is open, FAT cannot free its clusters before the new entry is on the disk.
    let old = File::open(&path);
    let mut file = File::create_new(&draft)?;
    let old_permissions = || Some(old.as_ref().ok()?.metadata().ok()?.permissions());
    if let Some(permissions) = mode.map(Permissions::from_mode).or_else(old_permissions) {
        // FAT has no permissions to set.
        let _ = file.set_permissions(permissions);
    }
    if let Err(error) = file.write_all(bytes).and_then(|()| file.sync_all()).and_then(|()| fs::rename(&draft, &path)) {
        let _ = fs::remove_file(&draft);
        return Err(error);
    }
    // FAT writes the renamed entry with the file, others with the directory, and some refuse to sync a directory.
    let _ = file.sync_all();
    let _ = File::open(path.with_file_name(".")).and_then(|directory| directory.sync_all());
    Ok(())
}

/// Where `path` leads, even if no file is there yet.
fn follow_links(path: &Path) -> io::Result<PathBuf> {
    let mut path = path.to_owned();
    for _ in 0..MOST_LINKS {
        match fs::read_link(&path) {
            Ok(target) => path.set_file_name(target),
            Err(_) => return Ok(path),
        }
    }
    Err(io::Error::from_raw_os_error(libc::ELOOP))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_link_stays_and_its_file_is_replaced_with_the_same_mode() {
        let directory = tempfile::tempdir().unwrap();
        let (link, real) = (directory.path().join("link.json"), directory.path().join("stick/real.json"));
        fs::create_dir(real.parent().unwrap()).unwrap();
        std::os::unix::fs::symlink("stick/real.json", &link).unwrap();
        replace_file(&link, b"first", "tmp", Some(0o600)).unwrap();
        replace_file(&link, b"second", "tmp", None).unwrap();
        assert!(link.is_symlink());
        assert_eq!(fs::read(&real).unwrap(), b"second");
        assert_eq!(fs::metadata(&real).unwrap().permissions().mode() & 0o777, 0o600);
    }

    #[test]
    fn a_link_to_itself_is_an_error() {
        let directory = tempfile::tempdir().unwrap();
        let link = directory.path().join("link");
        std::os::unix::fs::symlink("link", &link).unwrap();
        assert_eq!(replace_file(&link, b"", "tmp", None).unwrap_err().raw_os_error(), Some(libc::ELOOP));
    }
}
