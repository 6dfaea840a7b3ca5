//! A script's `expect`.

use std::time::{Duration, Instant};

use achro_devices::draw::Point;

use super::parse::{Expectation, Probe};
use super::runner::{LOOK_EVERY_MS, Runner, stopped};
use crate::harness::Process;
use crate::picture::{self, Expected};
use achro_devices::support::failure::{Failure, Result};
use achro_devices::support::{printable, shown};

/// A process runs in real time, so without `within` it still gets this long.
const PROCESS_PATIENCE_MS: u64 = 2000;

impl Runner<'_> {
    pub(super) fn expect(&mut self, what: &Expectation, within_ms: Option<u64>) -> Result<()> {
        let within_ms = within_ms.unwrap_or(self.harness.subject.process().map_or(0, |_| PROCESS_PATIENCE_MS));
        match what {
            Expectation::Value(probe, wanted) => self.until(within_ms, |runner| {
                let (name, actual) = match probe {
                    Probe::Reading(name) => (name.clone(), runner.value(probe)?),
                    Probe::Pixel(at) => (format!("pixel {} {}", at.x, at.y), runner.value(probe)?),
                };
                Ok((!wanted.matches(&actual)).then(|| wanted.complaint(&name, &actual)))
            }),
            Expectation::Screen(path, corner) => {
                let expected = Expected::load(path)?;
                self.until(within_ms, |runner| {
                    Ok(runner
                        .screen_mismatch(&expected, *corner)
                        .map(|how| format!("expected {}, but {how}.", shown(path))))
                })
            }
            Expectation::Output(text) => self.until(within_ms, |runner| {
                Ok(runner.process()?.has_printed(text).err().map(|last| match &*last {
                    "" => format!("expected output \"{}\", but the program has printed nothing.", printable(text)),
                    _ => format!("expected output \"{}\", but it ends with \"{}\".", printable(text), printable(&last)),
                }))
            }),
            Expectation::Exit(wanted) => self.until(within_ms, |runner| match runner.process()?.exit_status() {
                None => Ok(Some(format!("expected exit {wanted}, but the program is still running."))),
                Some(status) if status == *wanted => Ok(None),
                Some(status) => Err(Failure::runtime(format!("expected exit {wanted}, but the status is {status}."))),
            }),
        }
    }

    fn process(&mut self) -> Result<&mut dyn Process> {
        let misplaced = || Failure::usage("`expect output` and `expect exit` are for a program under `achro exec`.");
        self.harness.subject.process().ok_or_else(misplaced)
    }

    /// Lets time pass until `mismatch` finds nothing to say, and fails with its last words if the time runs out.
    fn until(&mut self, within_ms: u64, mut mismatch: impl FnMut(&mut Self) -> Result<Option<String>>) -> Result<()> {
        let end = self.harness.elapsed_ms() + within_ms;
        // For a process, the time spent on looking counts too.
        let real_end = self.harness.subject.process().map(|_| Instant::now() + Duration::from_millis(within_ms));
        loop {
            let is_late = self.harness.elapsed_ms() >= end || real_end.is_some_and(|end| Instant::now() >= end);
            let Some(complaint) = mismatch(self)? else { return Ok(()) };
            if self.is_stopped() {
                return Err(stopped());
            } else if is_late || self.is_over() {
                return Err(Failure::runtime(complaint));
            }
            self.harness.spend(LOOK_EVERY_MS.min(end - self.harness.elapsed_ms()));
        }
    }

    fn screen_mismatch(&self, expected: &Expected, corner: Option<Point>) -> Option<String> {
        let actual = picture::of(&self.harness.kit);
        let (size, wanted) = (actual.size(), expected.size);
        if corner.is_none() && size != wanted {
            let sizes =
                format!("it is {}x{} and the screen is {}x{}", wanted.width, wanted.height, size.width, size.height);
            return Some(format!("{sizes}. To compare a part, add its X and Y"));
        }
        let mut differences = expected.differences(&actual, corner.unwrap_or_default());
        let first = differences.next()?;
        Some(format!("{} pixels differ, the first at {} {}", 1 + differences.count(), first.x, first.y))
    }
}
