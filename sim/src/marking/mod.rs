//! `achro test`: scripts with checks, run side by side on one program or on a whole class.
//!
//! A run waits for any child of its process, so each job gets a process of its own. It leaves its verdicts in a private
//! folder, and the reports are written from there, so memory does not grow with the class.

mod child;
mod intake;
mod marks;
mod reports;
mod request;
mod schedule;
mod shortage;
mod suite;

use std::sync::atomic::{AtomicBool, Ordering};

use achro_devices::mock::MockKit;
use achro_support::failure::{Failure, Result};
use reports::{Reports, table};
pub use request::Request;
use suite::{Mark, Suite};

/// `kit` is like the one that each run will have. Once `is_interrupted` is set, the results so far are reported.
pub fn run(kit: &MockKit, request: &Request, is_interrupted: &AtomicBool) -> Result<()> {
    let suite = Suite::gather(kit, request)?;
    let reports = Reports::prepare(request, &suite)?;
    if request.job.sandbox {
        crate::run::check_sandbox()?;
    }
    schedule::run_all(&suite, request, is_interrupted)?;
    // A reader that has gone must not turn a failure into status 0.
    let printed = table::print(&suite).or_else(|failure| if failure.status == 0 { Ok(()) } else { Err(failure) });
    reports.write(&suite).and(printed)?;
    if is_interrupted.load(Ordering::Relaxed) {
        return Err(Failure::runtime("Interrupted. These are the results so far."));
    }
    let has_passed = |submission| suite.marks(submission).iter().all(|&mark| mark == Mark::Passed);
    if suite.submissions.iter().all(has_passed) { Ok(()) } else { Err(Failure::silent(1)) }
}
