//! The data directory: locking, whole-file replacement and setting aside.
//!
//! It needs no links, permissions or timestamps, so that FAT32 and a kit's unset clock are harmless.

use std::cell::Cell;
use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};
use std::time::Duration;

/// The largest file that is read or written, in MiB.
pub const LIMIT_MIB: usize = 4;
pub const LIMIT: usize = LIMIT_MIB << 20;

const LOCK_RETRY: Duration = Duration::from_millis(5);
const LOCK_TRIES: u32 = 400;
/// A copy that was stopped while it held the lock must not stall every later write as well.
const LOCK_TRIES_AFTER_FAILURE: u32 = 20;

pub struct Directory {
    dir: Option<PathBuf>,
    lock_was_stuck: Cell<bool>,
}

impl Directory {
    pub fn new(dir: Option<PathBuf>) -> Self {
        Self { dir, lock_was_stuck: Cell::new(false) }
    }

    pub fn path(&self, name: &str) -> Option<PathBuf> {
        self.dir.as_ref().map(|dir| dir.join(name))
    }

    /// Makes the directory and locks it. The kernel drops the lock of a copy that dies.
    pub fn lock(&self) -> io::Result<Lock> {
        let dir = self.dir.as_deref().ok_or(ErrorKind::NotFound)?;
        make_dir(dir)?;
        let dir = File::open(dir)?;
        for _ in 0..if self.lock_was_stuck.get() { LOCK_TRIES_AFTER_FAILURE } else { LOCK_TRIES } {
            match dir.try_lock() {
                Err(TryLockError::WouldBlock) => std::thread::sleep(LOCK_RETRY),
                // A file system without locks is still better than none.
                Ok(()) | Err(TryLockError::Error(_)) => return Ok(Lock { _dir: dir }),
            }
        }
        self.lock_was_stuck.set(true);
        Err(io::Error::other("another achro keeps its folder locked"))
    }
}

/// Makes `dir` and its parents so that they outlast a power cut.
fn make_dir(dir: &Path) -> io::Result<()> {
    let missing = dir.ancestors().take_while(|path| !path.exists()).count();
    fs::create_dir_all(dir)?;
    for parent in dir.ancestors().skip(1).take(missing) {
        let _ = File::open(parent).and_then(|parent| parent.sync_all());
    }
    Ok(())
}

/// A file's bytes, or `None` if there is no such file. It needs no lock, since files are only replaced whole.
pub fn read(path: &Path) -> io::Result<Option<Vec<u8>>> {
    match fs::metadata(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
        Err(error) => return Err(error),
        // Opening a pipe would wait for ever.
        Ok(metadata) if !metadata.is_file() => return Err(io::Error::other("not a plain file")),
        Ok(metadata) if metadata.len() > LIMIT as u64 => {
            return Err(io::Error::other(format!("over the limit of {LIMIT_MIB} MiB")));
        }
        Ok(_) => {}
    }
    let mut bytes = Vec::new();
    File::open(path)?.take(LIMIT as u64).read_to_end(&mut bytes)?;
    Ok(Some(bytes))
}

/// Needed to change a file in the directory.
pub struct Lock {
    _dir: File,
}

impl Lock {
    /// Leaves `path` with all of its old bytes or all of the new ones, wherever it is interrupted.
    pub fn replace(&self, path: &Path, bytes: &[u8]) -> io::Result<()> {
        achro_support::replace_file(path, bytes, "tmp", None)
    }

    /// The first free name of the form `FILE.damaged-N`.
    pub fn aside(&self, path: &Path) -> PathBuf {
        let mut number = 1_u32;
        loop {
            let aside = path.with_extension(format!("json.damaged-{number}"));
            if fs::symlink_metadata(&aside).is_err() {
                return aside;
            }
            number += 1;
        }
    }
}

pub fn warn(message: &str) {
    #[cfg(test)]
    super::tests::WARNINGS.with_borrow_mut(|warnings| warnings.push(message.to_owned()));
    log::warn!("{message}");
}
