//! How a program blocks in virtual time, and how a front end lets it pass.

use std::io;
use std::sync::PoisonError;
use std::time::{Duration, Instant};

use super::MockKit;
use super::kernel::Kernel;
use super::time::{Pace, nothing_planned};
use crate::backend::Fd;

/// Real time for another thread to send input before an endless wait is called a mistake.
const PATIENCE: Duration = Duration::from_secs(3);

/// What a thread unwinds with when its test has no more use for it.
pub(super) struct Cancelled;

impl MockKit {
    /// Blocks until `deadline`. Input on one of `fds` ends it too, and with `can_wake` so does a wake-up.
    pub(super) fn block(&self, deadline: Option<Duration>, fds: &[Fd], can_wake: bool) -> io::Result<()> {
        let mut kernel = self.kernel();
        loop {
            if kernel.time.cancelled == Some(std::thread::current().id()) && !std::thread::panicking() {
                drop(kernel);
                std::panic::resume_unwind(Box::new(Cancelled));
            }
            let change = kernel.tick();
            if (can_wake && std::mem::take(&mut kernel.time.is_woken)) || fds.iter().any(|&fd| kernel.is_ready(fd)) {
                return Ok(());
            }
            if change.is_some() && deadline.is_none() && kernel.has_waited_in_vain() {
                return Err(nothing_planned());
            }
            let time = &mut kernel.time;
            let limit = match time.pace {
                Pace::Free => Duration::MAX,
                Pace::Stepped(limit) => limit,
                Pace::Wall(..) => time.now(),
            };
            let reach = deadline.map_or(limit, |deadline| deadline.min(limit));
            if let Some(timer) = time.timers.pop_if(|timer| timer.time <= reach.min(change.unwrap_or(reach))) {
                time.virtual_time = time.virtual_time.max(timer.time);
                drop(kernel);
                (timer.action)(self);
                kernel = self.kernel();
                continue;
            }
            if let Some(change) = change.filter(|&change| change <= reach && change > time.virtual_time) {
                time.virtual_time = change;
                continue;
            }
            if deadline == Some(reach) {
                time.virtual_time = time.virtual_time.max(reach);
                return Ok(());
            }
            let next = deadline.into_iter().chain(change).chain(time.timers.last().map(|timer| timer.time)).min();
            let patience = match (time.pace, next) {
                (Pace::Wall(..), Some(next)) => next.saturating_sub(limit).min(PATIENCE),
                _ => PATIENCE,
            };
            // In real time nobody waits for this, and two waiting threads would wake each other without end.
            if !matches!(time.pace, Pace::Wall(..)) {
                time.is_parked = true;
                self.0.changed.notify_all();
            }
            let (guard, wait) = self.0.changed.wait_timeout(kernel, patience).unwrap_or_else(PoisonError::into_inner);
            kernel = guard;
            kernel.time.is_parked = false;
            if wait.timed_out()
                && deadline.is_none()
                && kernel.time.has_nothing_planned()
                && !(can_wake && kernel.time.is_woken)
            {
                return Err(nothing_planned());
            }
        }
    }

    /// Chooses how the kit's time passes. *Not yet stable.*
    pub fn clock(&self) -> Clock<'_> {
        Clock(self)
    }
}

/// How a kit's time passes. At first it runs free: a program's wait jumps straight to its end.
#[derive(Debug, Clone, Copy)]
pub struct Clock<'a>(&'a MockKit);

impl Clock<'_> {
    /// From now on, time passes only in [`step`](Self::step).
    pub fn hold(self) {
        self.0.change(|Kernel { time, .. }| {
            time.virtual_time = time.now();
            (time.pace, time.is_finished) = (Pace::Stepped(time.virtual_time), false);
        });
    }

    /// Lets the program on another thread run for `duration`, and returns when it has done all that it does in that time.
    pub fn step(self, duration: Duration) {
        self.step_within(duration, None);
    }

    /// False if the program has not come to a wait after `patience` of real time in which the kit's time stood still.
    pub(super) fn step_within(self, duration: Duration, patience: Option<Duration>) -> bool {
        let mut kernel = self.0.kernel();
        let limit = kernel.time.virtual_time.saturating_add(duration);
        (kernel.time.pace, kernel.time.is_parked) = (Pace::Stepped(limit), false);
        let changed = &self.0.0.changed;
        changed.notify_all();
        let is_busy = |kernel: &mut Kernel| !kernel.time.is_parked && !kernel.time.is_finished;
        while is_busy(&mut kernel) {
            let before = kernel.time.virtual_time;
            let waited = changed.wait_timeout_while(kernel, patience.unwrap_or(PATIENCE), is_busy);
            kernel = waited.unwrap_or_else(PoisonError::into_inner).0;
            if patience.is_some() && is_busy(&mut kernel) && kernel.time.virtual_time == before {
                return false;
            }
        }
        kernel.time.virtual_time = kernel.time.virtual_time.max(limit);
        true
    }

    /// Moves a held clock on, for a program that does not wait through the mock.
    pub fn advance(self, duration: Duration) {
        let time = &mut self.0.kernel().time;
        time.virtual_time += duration;
        time.pace = Pace::Stepped(time.virtual_time);
    }

    /// Lets time run free again, so that the program can end.
    pub fn release(self) {
        self.0.change(|kernel| kernel.time.pace = Pace::Free);
    }

    /// Says that the program has ended, so that [`step`](Self::step) no longer waits for it.
    pub fn finish(self) {
        self.0.change(|kernel| kernel.time.is_finished = true);
    }

    /// Makes the kit's time real from now on. It is for programs that do not wait through the mock alone.
    pub fn follow_wall_clock(self) {
        self.0.change(|kernel| kernel.time.pace = Pace::Wall(Instant::now(), kernel.time.now()));
    }
}
