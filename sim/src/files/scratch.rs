//! A run's temporary folder.

use std::fs::{self, Permissions};
use std::io;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::process::{Command, Stdio};

use achro_support::failure::{Blame, Failure, Result};
use achro_support::shown;

pub const PREFIX: &str = "achro-exec-";

/// `fs::remove_dir_all` has no such bound, and could overflow the stack.
const MOST_LEVELS: usize = 32;

pub struct Scratch(tempfile::TempDir);

impl Scratch {
    pub fn new() -> Result<Self> {
        let mut builder = tempfile::Builder::new();
        builder.prefix(PREFIX).permissions(Permissions::from_mode(0o700));
        std::env::temp_dir()
            .canonicalize()
            .and_then(|parent| builder.tempdir_in(parent))
            .map(Self)
            .map_err(cannot_write)
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        if remove(self.path(), MOST_LEVELS).is_ok() {
            return;
        }
        // The program has left folders that are locked, or nested very deeply. Neither tool follows a link in them.
        for [tool, arguments @ ..] in [["chmod", "-R", "u+rwx"], ["rm", "-rf", "--"]] {
            let _ = Command::new(tool).args(arguments).arg(self.path()).stderr(Stdio::null()).status();
        }
    }
}

fn remove(folder: &Path, levels: usize) -> io::Result<()> {
    let levels = levels.checked_sub(1).ok_or(io::ErrorKind::Other)?;
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        if entry.file_type()?.is_dir() { remove(&entry.path(), levels)? } else { fs::remove_file(entry.path())? }
    }
    fs::remove_dir(folder)
}

pub fn cannot_write(error: io::Error) -> Failure {
    let folder = shown(&std::env::temp_dir());
    Failure::runtime(format!(
        "{folder}: cannot make a temporary folder: {error}. Set TMPDIR to one that you can write to."
    ))
    .blaming(Blame::Machine)
}
