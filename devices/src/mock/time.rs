//! A kit's time, and what is planned in it.

use std::io;
use std::panic::Location;
use std::thread::ThreadId;
use std::time::{Duration, Instant};

use super::MockKit;

pub(super) struct Timer {
    pub time: Duration,
    pub action: Box<dyn FnOnce(&MockKit) + Send>,
    /// Where a test planned it. The mock's own timers, such as the end of a press, have no place.
    pub planned_at: Option<&'static Location<'static>>,
}

#[derive(Debug, Clone, Copy, Default)]
pub(super) enum Pace {
    /// A wait jumps straight to its end.
    #[default]
    Free,
    /// A front end lets time pass up to a limit, and acts only while the program is parked there.
    Stepped(Duration),
    /// Real time, since an instant at which the kit had this time.
    Wall(Instant, Duration),
}

#[derive(Default)]
pub(super) struct Time {
    pub virtual_time: Duration,
    pub pace: Pace,
    pub is_woken: bool,
    pub is_parked: bool,
    pub is_finished: bool,
    /// This thread unwinds at its next wait.
    pub cancelled: Option<ThreadId>,
    /// When the last of the queued presses is over.
    pub presses_end: Duration,
    /// Latest first.
    pub timers: Vec<Timer>,
}

impl Time {
    pub fn now(&self) -> Duration {
        match self.pace {
            Pace::Wall(start, before) => before + start.elapsed(),
            _ => self.virtual_time,
        }
    }

    pub fn schedule(&mut self, timer: Timer) {
        let index = self.timers.partition_point(|other| other.time > timer.time);
        self.timers.insert(index, timer);
    }

    /// Whether only the program itself can still make anything happen.
    pub fn has_nothing_planned(&self) -> bool {
        matches!(self.pace, Pace::Free) && self.timers.is_empty()
    }
}

pub(super) fn nothing_planned() -> io::Error {
    io::Error::other("the program waits for input, and the mock has none planned; plan some with `MockKit::after`")
}
