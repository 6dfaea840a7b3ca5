//! A run's temporary folder.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::process::{Command, Stdio};

use achro_devices::support::failure::{Failure, Result};
use achro_devices::support::shown;

pub const PREFIX: &str = "achro-exec-";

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
        if fs::remove_dir_all(self.path()).is_ok() {
            return;
        }
        // The program has left folders that are locked, or nested very deeply. Neither tool follows a link in them.
        for [tool, arguments @ ..] in [["chmod", "-R", "u+rwx"], ["rm", "-rf", "--"]] {
            let _ = Command::new(tool).args(arguments).arg(self.path()).stderr(Stdio::null()).status();
        }
    }
}

pub fn cannot_write(error: std::io::Error) -> Failure {
    let folder = shown(&std::env::temp_dir());
    Failure::runtime(format!(
        "{folder}: cannot make a temporary folder: {error}. Set TMPDIR to one that you can write to."
    ))
}
