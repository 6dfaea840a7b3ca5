//! `achro test`: scripts with checks, run side by side on one program or on a whole class.
//!
//! The tracer waits for any child of its process, so each run is an `achro exec` of its own. It leaves its results in
//! a private folder, and the reports are written from there, so memory does not grow with the class.

mod child;
mod csv;
mod html;
mod junit;
mod outcome;
mod report;
mod schedule;
mod suite;
mod table;
mod timeline;

use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use achro_devices::mock::MockKit;
use achro_support::failure::{Failure, Result};
use outcome::Mark;
use report::Reports;
use suite::Suite;

#[derive(Debug, Default)]
pub struct Request {
    /// Scripts, and folders of them.
    pub scripts: Vec<PathBuf>,
    /// The submissions of a class. Without any, the project itself is checked.
    pub folders: Vec<PathBuf>,
    /// For each `achro exec`.
    pub exec_options: Vec<OsString>,
    /// The program and its arguments, unless the project file gives them.
    pub command: Vec<OsString>,
    pub has_build: bool,
    pub is_sandboxed: bool,
    pub is_lenient: bool,
    pub is_traced: bool,
    pub jobs: Option<usize>,
    /// For each build and each run.
    pub timeout: Duration,
    pub junit: Option<PathBuf>,
    pub csv: Option<PathBuf>,
    pub html: Option<PathBuf>,
}

/// `kit` is like the one that each run will have. Once `is_interrupted` is set, the results so far are reported.
pub fn run(kit: &MockKit, request: &Request, is_interrupted: &AtomicBool) -> Result<()> {
    let suite = Suite::gather(kit, request)?;
    let reports = Reports::prepare(request, &suite)?;
    #[cfg(has_exec)]
    if request.is_sandboxed {
        // Otherwise the whole class would get no points.
        crate::run::check_sandbox()?;
    }
    schedule::run_all(&suite, request, is_interrupted)?;
    let written = reports.write(&suite);
    // A reader that has gone must not turn a failure into status 0.
    table::print(&suite).or_else(|failure| if failure.status == 0 { Ok(()) } else { Err(failure) })?;
    written?;
    if is_interrupted.load(Ordering::Relaxed) {
        return Err(Failure::runtime("Interrupted. These are the results so far."));
    }
    let has_passed = |submission| suite.marks(submission).iter().all(|&mark| mark == Mark::Passed);
    if suite.submissions.iter().all(has_passed) { Ok(()) } else { Err(Failure::silent(1)) }
}
