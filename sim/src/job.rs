//! What to run, and what it is given.

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

/// Every path of this machine's in here is absolute, and has no links in it.
#[derive(Debug, Clone, Default)]
pub struct Job {
    /// The program and its arguments.
    pub command: Vec<OsString>,
    /// The project's folder. The build and the program start there, and the sandbox gets a copy of it.
    pub project: PathBuf,
    /// A shell command to run first.
    pub build: Option<String>,
    /// Folders or files of the board's, each with the one that stands for it.
    pub paths: Vec<(PathBuf, PathBuf)>,
    /// The folder that stands for the board's `/`. Without it, a temporary one does.
    pub root: Option<PathBuf>,
    /// Variables to add to the program's environment.
    pub environment: Vec<(OsString, OsString)>,
    /// Where the program's wall clock starts, in seconds since 1970.
    pub clock: Option<i64>,
    /// The port on which an ARM program waits for a debugger.
    pub gdb: Option<u16>,
    pub lenient: bool,
    pub sandbox: bool,
    /// Files and folders that the sandbox must not show, even if they are in the project or a system folder.
    pub hidden: Vec<PathBuf>,
    /// With this, the limits on processes, memory, files and output apply too, to the build and to the program.
    pub time_limit: Option<Duration>,
}
