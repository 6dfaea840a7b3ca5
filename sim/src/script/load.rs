//! Notices when a run is short of CPU, so that its times may be the machine's fault and not the program's.

use std::collections::BTreeMap;
use std::fs;
use std::time::{Duration, Instant};

use crate::harness::Process;

const SAMPLE_PERIOD: Duration = Duration::from_millis(200);
/// A delay of this much could change a verdict.
const HARMFUL_DELAY: Duration = Duration::from_millis(30);

#[derive(Default)]
pub struct LoadMeter {
    sampled: Option<Instant>,
    /// How long each thread has been ready to run and not running.
    waits: BTreeMap<i32, Duration>,
    pub is_short: bool,
}

impl LoadMeter {
    /// This also sees a container's quota and a virtual machine's pauses.
    pub fn note_sleep(&mut self, asked_ms: u64, slept: Duration) {
        self.is_short |= slept > Duration::from_millis(asked_ms) + HARMFUL_DELAY;
    }

    pub fn sample(&mut self, process: &mut dyn Process) {
        if self.sampled.is_none_or(|sampled| sampled.elapsed() >= SAMPLE_PERIOD) {
            self.sample_now(process);
        }
    }

    /// Looks at the program's threads, and at achro's own, which answer its calls.
    pub fn sample_now(&mut self, process: &mut dyn Process) {
        if self.is_short {
            return;
        }
        let own = fs::read_dir("/proc/self/task").into_iter().flatten().flatten();
        let ids = own.filter_map(|entry| entry.file_name().to_str()?.parse().ok()).chain(process.thread_ids());
        let waits: BTreeMap<_, _> = ids.filter_map(|id| Some((id, time_in_run_queue(id)?))).collect();
        // A wait before the script began has delayed nothing that it times.
        if self.sampled.is_some() {
            let growth =
                |(id, wait): (_, &Duration)| wait.saturating_sub(self.waits.get(id).copied().unwrap_or_default());
            self.is_short = waits.iter().map(growth).any(|growth| growth > HARMFUL_DELAY);
        }
        (self.waits, self.sampled) = (waits, Some(Instant::now()));
    }
}

fn time_in_run_queue(id: i32) -> Option<Duration> {
    let numbers = fs::read_to_string(format!("/proc/{id}/schedstat")).ok()?;
    numbers.split(' ').nth(1)?.parse().ok().map(Duration::from_nanos)
}
