//! Whether a thread is asleep in the kernel, and how much it has run.

use std::fs::File;
use std::os::unix::fs::FileExt;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use nix::unistd::Pid;

/// The unit of the times in `stat`.
const CLOCK_TICK: Duration = Duration::from_millis(10);

/// A process may open only so many files. A run with more threads than this opens theirs for each look.
const MOST_KEPT: usize = 128;

static KEPT: AtomicUsize = AtomicUsize::new(0);

/// A thread's files in `/proc`. They stay open, because they are read at each step of the clock.
pub struct Scheduling {
    stat: File,
    /// A kernel can be built without it.
    schedstat: Option<File>,
    /// A process can forbid it.
    syscall: Option<File>,
}

impl Drop for Scheduling {
    fn drop(&mut self) {
        KEPT.fetch_sub(1, Ordering::Relaxed);
    }
}

impl Scheduling {
    /// Looks at a thread through `kept`, which it fills if there is room. None if the thread is gone.
    pub fn look<T>(kept: &mut Option<Self>, id: Pid, look: impl FnOnce(&Self) -> Option<T>) -> Option<T> {
        if let Some(files) = kept {
            return look(files);
        }
        let open = |name| File::open(format!("/proc/{id}/task/{id}/{name}")).ok();
        let files = Self { stat: open("stat")?, schedstat: open("schedstat"), syscall: open("syscall") };
        let (has_room, found) = (KEPT.fetch_add(1, Ordering::Relaxed) < MOST_KEPT, look(&files));
        *kept = has_room.then_some(files);
        found
    }

    /// The kernel's letter, such as `S` or `R`; none once the thread is gone.
    pub fn state(&self) -> Option<char> {
        fields(&self.stat, |mut fields| fields.next()?.chars().next())
    }

    /// A thread can show `S` and still be at work: it sets that before it looks whether it must sleep, and may lose the
    /// processor there. This file answers only when the thread has left the processor's queue.
    pub fn is_running(&self) -> Option<bool> {
        fields(self.syscall.as_ref()?, |mut fields| Some(fields.next()? == "running"))
    }

    /// How often it has been given a processor.
    pub fn time_slices(&self) -> Option<u64> {
        fields(self.schedstat.as_ref()?, |mut fields| fields.nth(2)?.parse().ok())
    }

    pub fn cpu_time(&self) -> Option<Duration> {
        match &self.schedstat {
            Some(file) => fields(file, |mut fields| fields.next()?.parse().ok().map(Duration::from_nanos)),
            None => fields(&self.stat, |fields| {
                Some(CLOCK_TICK * fields.skip(11).take(2).filter_map(|ticks| ticks.parse::<u32>().ok()).sum())
            }),
        }
    }
}

/// Those after the thread's name, if the file has that. A name may hold any bytes.
fn fields<T>(file: &File, take: impl FnOnce(std::str::SplitAsciiWhitespace) -> Option<T>) -> Option<T> {
    let mut bytes = [0; 256];
    let length = file.read_at(&mut bytes, 0).ok()?;
    let rest = bytes[..length].rsplit(|&byte| byte == b')').next()?;
    take(std::str::from_utf8(rest).ok()?.split_ascii_whitespace())
}
