//! Notices when a run is short of CPU, so that its times may be the machine's fault and not the program's.

use std::collections::BTreeMap;
use std::fs;
use std::time::{Duration, Instant};

use nix::unistd::gettid;

use crate::harness::Process;

const SAMPLE_PERIOD: Duration = Duration::from_millis(200);
/// A delay of this much could change a verdict.
const HARMFUL_DELAY: Duration = Duration::from_millis(30);
/// A program that is held up for this long, and for a quarter of the time that it is watched, may hide a mistake.
const HIDING_DELAY: Duration = Duration::from_millis(100);

#[derive(Default)]
pub struct LoadMeter {
    sampled: Option<Instant>,
    /// How long each thread has been ready to run and not running.
    waits: BTreeMap<i32, Duration>,
    /// All the delays so far.
    lost: Duration,
    pub is_short: bool,
    /// Whether an expectation may have held only because the program did not get to run.
    pub may_have_missed: bool,
}

impl LoadMeter {
    /// This also sees a container's quota and a virtual machine's pauses.
    pub fn note_sleep(&mut self, asked_ms: u64, slept: Duration) {
        let delay = slept.saturating_sub(Duration::from_millis(asked_ms));
        if delay > HARMFUL_DELAY {
            (self.is_short, self.lost) = (true, self.lost + delay);
        }
    }

    /// Call this before waiting to see that something does not happen. Give the result to `end_watch`.
    pub fn begin_watch(&mut self, process: &mut dyn Process) -> (Instant, Duration) {
        self.sample_now(process);
        (Instant::now(), self.lost)
    }

    pub fn end_watch(&mut self, process: &mut dyn Process, (start, lost_before): (Instant, Duration)) {
        self.sample_now(process);
        self.may_have_missed |= self.lost - lost_before > HIDING_DELAY.max(start.elapsed() / 4);
    }

    pub fn sample(&mut self, process: &mut dyn Process) {
        if self.sampled.is_none_or(|sampled| sampled.elapsed() >= SAMPLE_PERIOD) {
            self.sample_now(process);
        }
    }

    /// Looks at the program's threads, and at achro's own, which answer its calls.
    pub fn sample_now(&mut self, process: &mut dyn Process) {
        let own = fs::read_dir("/proc/self/task").into_iter().flatten().flatten();
        // This thread wakes often, so its harmless small waits add up. `note_sleep` sees its long ones.
        let others =
            own.filter_map(|entry| entry.file_name().to_str()?.parse().ok()).filter(|&id| id != gettid().as_raw());
        let ids = others.chain(process.thread_ids());
        let waits: BTreeMap<_, _> = ids.filter_map(|id| Some((id, time_in_run_queue(id)?))).collect();
        // A wait before the script began has delayed nothing that it times.
        if self.sampled.is_some() {
            let growth =
                |(id, wait): (_, &Duration)| wait.saturating_sub(self.waits.get(id).copied().unwrap_or_default());
            self.is_short |= waits.iter().map(growth).any(|growth| growth > HARMFUL_DELAY);
            self.lost += waits.iter().map(growth).max().unwrap_or_default();
        }
        (self.waits, self.sampled) = (waits, Some(Instant::now()));
    }
}

fn time_in_run_queue(id: i32) -> Option<Duration> {
    let numbers = fs::read_to_string(format!("/proc/{id}/schedstat")).ok()?;
    numbers.split(' ').nth(1)?.parse().ok().map(Duration::from_nanos)
}
