//! The program's timers, which achro keeps in place of the kernel.

use std::collections::BTreeMap;
use std::time::Duration;

use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;

use super::clocks::{Clock, Clocks, SHORTEST_WAIT};
use super::pipe::Pipe;
use crate::trace::process_status::ProcessStatus;
use crate::trace::ptrace;
use crate::trace::wait::Deadline;

const MOST_POSIX_TIMERS: i32 = 1024;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Key {
    /// That of `alarm` and `setitimer`, of which a process has one.
    Alarm(Pid),
    /// With its id in the process.
    Posix(Pid, i32),
    /// With the inode of its pipe.
    Descriptor(u64),
}

pub enum Effect {
    Nothing,
    Signal { signal: i32, value: u64, thread: Option<Pid> },
    Count(Pipe),
}

pub struct Timer {
    pub clock: Clock,
    pub due: Option<Deadline>,
    pub interval: Duration,
    /// How often it has expired while its last signal was still pending.
    pub overruns: u64,
    has_signalled: bool,
    effect: Effect,
}

impl Timer {
    pub fn new(clock: Clock, effect: Effect) -> Self {
        Self { clock, due: None, interval: Duration::ZERO, overruns: 0, has_signalled: false, effect }
    }

    pub fn set(&mut self, due: Option<Deadline>, interval: Duration) {
        (self.due, self.interval, self.overruns, self.has_signalled) = (due, interval, 0, false);
        if let Effect::Count(pipe) = &self.effect {
            pipe.take();
        }
    }

    /// Moves it to its next time after `now`, and gives how many it has passed.
    fn advance(&mut self, due: Deadline, now: Duration, clocks: &Clocks) -> u64 {
        if self.interval.is_zero() {
            self.due = None;
            return 1;
        }
        let late = (now + SHORTEST_WAIT).saturating_sub(clocks.time_of(due));
        let count = late.as_nanos().div_ceil(self.interval.as_nanos()).max(1);
        let step = Duration::from_nanos((count * self.interval.as_nanos()) as u64);
        self.due = Some(match due {
            Deadline::At(time) => Deadline::At(time + step),
            Deadline::Date(date) => Deadline::Date(date + step),
        });
        count as u64
    }
}

#[derive(Default)]
pub struct Timers(BTreeMap<Key, Timer>);

impl Timers {
    pub fn add(&mut self, key: Key, timer: Timer) {
        self.sweep();
        self.0.insert(key, timer);
    }

    pub fn get(&mut self, key: Key) -> Option<&mut Timer> {
        self.0.get_mut(&key)
    }

    pub fn remove(&mut self, key: Key) -> Option<Timer> {
        self.0.remove(&key)
    }

    pub fn alarm(&mut self, process: Pid) -> &mut Timer {
        self.0.entry(Key::Alarm(process)).or_insert_with(|| Timer::new(Clock::Uptime, Effect::Nothing))
    }

    pub fn free_id(&self, process: Pid) -> Option<i32> {
        (0..MOST_POSIX_TIMERS).find(|&id| !self.0.contains_key(&Key::Posix(process, id)))
    }

    /// For a process that has ended, or that has called `exec`, which keeps the alarm.
    pub fn forget(&mut self, process: Pid, keeps_alarm: bool) {
        self.0.retain(|&key, _| match key {
            Key::Alarm(owner) => owner != process || keeps_alarm,
            Key::Posix(owner, _) => owner != process,
            Key::Descriptor(_) => true,
        });
    }

    /// Drops those whose descriptors are closed.
    fn sweep(&mut self) {
        self.0.retain(|_, timer| !matches!(&timer.effect, Effect::Count(pipe) if pipe.is_closed()));
    }

    /// The first that is due, with the kit's time for that.
    pub fn next(&self, clocks: &Clocks) -> Option<(Duration, Key)> {
        self.0.iter().filter_map(|(&key, timer)| Some((clocks.time_of(timer.due?), key))).min()
    }

    pub fn fire(&mut self, key: Key, now: Duration, clocks: &Clocks) {
        self.sweep();
        let Some((due, timer)) = self.0.get_mut(&key).and_then(|timer| Some((timer.due?, timer))) else { return };
        let count = timer.advance(due, now, clocks);
        match (key, &timer.effect) {
            (Key::Alarm(process), _) => _ = kill(process, Signal::SIGALRM),
            (_, Effect::Count(pipe)) => pipe.put(pipe.take() + count),
            (Key::Posix(process, id), &Effect::Signal { signal, value, thread }) => {
                let set = if thread.is_some() { "SigPnd" } else { "ShdPnd" };
                let status = || ProcessStatus::of(thread.unwrap_or(process));
                if timer.has_signalled && status().is_some_and(|status| status.has_signal(set, signal)) {
                    timer.overruns += count;
                } else {
                    (timer.overruns, timer.has_signalled) = (count - 1, true);
                    ptrace::send_timer_signal(process, thread, signal, id, value);
                }
            }
            _ => {}
        }
    }
}
