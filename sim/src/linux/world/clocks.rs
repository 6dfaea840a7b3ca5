//! The clocks that a program reads. Each is the kit's time with an offset.

use std::time::{Duration, SystemTime};

use achro_devices::mock::MockKit;
use achro_devices::mock::driver::UPTIME_AT_START;

use crate::trace::wait::Deadline;

/// Two reads never give the same time, although no time passes between them: programs divide by the difference.
const READ_TIME: Duration = Duration::from_micros(1);
/// About what a kit takes to wake a thread: one course program counts 7000 turns of `usleep(10)` as a second.
pub const SHORTEST_WAIT: Duration = Duration::from_micros(150);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Clock {
    Date,
    Uptime,
    /// The time in which some thread of the run was busy.
    Cpu,
}

impl Clock {
    pub fn with_id(id: i32) -> Option<Self> {
        use libc::*;
        match id {
            CLOCK_REALTIME | CLOCK_REALTIME_COARSE | CLOCK_REALTIME_ALARM | CLOCK_TAI => Some(Self::Date),
            CLOCK_MONOTONIC | CLOCK_MONOTONIC_RAW | CLOCK_MONOTONIC_COARSE => Some(Self::Uptime),
            CLOCK_BOOTTIME | CLOCK_BOOTTIME_ALARM => Some(Self::Uptime),
            CLOCK_PROCESS_CPUTIME_ID | CLOCK_THREAD_CPUTIME_ID => Some(Self::Cpu),
            _ => None,
        }
    }
}

pub struct Clocks {
    kit: MockKit,
    /// The date, and the kit's time at which it was so.
    date: (Duration, Duration),
    /// A date that was asked for stands still until the program first reads it, so `srand(time(0))` repeats.
    is_date_waiting: bool,
    /// The latest of the kit's times that the program has seen.
    last_read: Duration,
    last_cpu_read: Duration,
    pub busy: Duration,
    /// The date that the program has read first, in seconds since 1970.
    pub first_date: Option<i64>,
}

impl Clocks {
    /// `date` is in seconds since 1970.
    pub fn new(kit: &MockKit, date: Option<i64>, is_real_time: bool) -> Self {
        let today = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
        // In virtual time, each run sees its seconds change at the same moments.
        let today = if is_real_time { today } else { Duration::from_secs(today.as_secs()) };
        let (last_read, last_cpu_read, busy, first_date) = Default::default();
        let mut clocks = Self {
            kit: kit.clone(),
            date: Default::default(),
            is_date_waiting: false,
            last_read,
            last_cpu_read,
            busy,
            first_date,
        };
        match date {
            Some(seconds) => clocks.hold_date(seconds),
            None => clocks.set_date(today),
        }
        clocks
    }

    /// The date stands at this until the program first reads it.
    pub fn hold_date(&mut self, seconds: i64) {
        self.set_date(Duration::from_secs(seconds.max(0) as u64));
        self.is_date_waiting = true;
    }

    pub fn set_date(&mut self, date: Duration) {
        (self.date, self.is_date_waiting) = ((date, self.kit.now()), false);
        self.kit.set_date(date);
    }

    pub fn is_date_waiting(&self) -> bool {
        self.is_date_waiting
    }

    pub fn start_date(&mut self) {
        self.set_date(self.date.0);
    }

    /// The kit's time, but never before one that the program has read.
    fn now(&self) -> Duration {
        self.kit.now().max(self.last_read)
    }

    pub fn read(&mut self, clock: Clock) -> Duration {
        self.last_read = self.kit.now().max(self.last_read + READ_TIME);
        match clock {
            Clock::Date if self.is_date_waiting => self.date.0,
            Clock::Date => self.date.0 + self.last_read - self.date.1,
            Clock::Uptime => UPTIME_AT_START + self.last_read,
            Clock::Cpu => {
                self.last_cpu_read = self.busy.max(self.last_cpu_read + READ_TIME);
                self.last_cpu_read
            }
        }
    }

    pub fn after(&self, time: Duration) -> Deadline {
        Deadline::At(self.now() + time.max(SHORTEST_WAIT))
    }

    /// For a time that has passed, the shortest wait.
    pub fn until(&self, clock: Clock, time: Duration) -> Deadline {
        let deadline = match clock {
            Clock::Date => Deadline::Date(time),
            Clock::Uptime => Deadline::At(time.saturating_sub(UPTIME_AT_START)),
            Clock::Cpu => self.after(time.saturating_sub(self.busy)),
        };
        if self.left(deadline).is_zero() { self.after(Duration::ZERO) } else { deadline }
    }

    /// The kit's time at which a deadline comes.
    pub fn time_of(&self, deadline: Deadline) -> Duration {
        match deadline {
            Deadline::At(time) => time,
            Deadline::Date(date) => (date + self.date.1).saturating_sub(self.date.0),
        }
    }

    pub fn left(&self, deadline: Deadline) -> Duration {
        self.time_of(deadline).saturating_sub(self.now())
    }
}
