//! One thread of the program, and how it is made to wait.
//!
//! The quickest way is to hold it at the entry of its call. But a held thread notices no signal. So when one may come,
//! the thread is parked instead: it really sleeps in the kernel, and achro interrupts it at the deadline.

use std::time::{Duration, Instant};

use crate::linux::world::clocks::Clocks;
use crate::trace::registers::Call;
use crate::trace::scheduling::Scheduling;
use crate::trace::thread::{Afterwards, Entry, Identity};
use crate::trace::wait::{self, Deadline, Purpose, Unit, Wait};
use crate::trace::{memory, ptrace};

const BROKEN: [i64; 5] =
    [-(libc::EINTR as i64), wait::ERESTARTSYS, wait::ERESTARTNOINTR, wait::ERESTARTNOHAND, wait::ERESTART_RESTARTBLOCK];

pub enum State {
    /// Or asleep in a call that achro has not seen.
    Running,
    Replaced(Entry, Afterwards),
    /// Held for the time that a polling loop is charged, and then given the result if there is one.
    Charged(Entry, Duration, Option<i64>),
    Held(Entry, Wait),
    Parked(Entry, Wait, Instant),
    /// Parked and interrupted. It gets the result, or without one makes its call again.
    Waking(Entry, Wait, Option<i64>),
    /// Stopped at the end of its call, with a signal pending, until a kernel module returns.
    Signalled(Entry),
}

/// A wait that a signal has broken. Unless a handler runs, the thread's next call is the same wait.
struct Broken {
    deadline: Option<Deadline>,
    remainder: Option<(u64, Unit)>,
}

pub struct Task {
    pub identity: Identity,
    pub state: State,
    /// Of two threads with one deadline, the one that began to wait first is woken first.
    pub turn: u64,
    /// How many calls it has polled with since it last slept.
    pub polls: u32,
    /// Whether it has just become qemu, and lacks the filter for that.
    pub needs_filter: bool,
    /// Whether it waits for the child of its `vfork`. The kernel does not show that as a sleep.
    pub is_vforking: bool,
    /// Its CPU time since achro last woke it.
    pub burst: Duration,
    broken: Option<Broken>,
    scheduling: Option<Scheduling>,
    time_slices: Option<u64>,
    cpu_time: Duration,
}

#[derive(PartialEq, Eq)]
pub enum Activity {
    Awake,
    /// It may have woken another thread since the last look.
    JustAsleep,
    StillAsleep,
}

impl Task {
    pub fn new(identity: Identity) -> Self {
        let (turn, polls, needs_filter, is_vforking, burst, broken, scheduling, time_slices, cpu_time) =
            Default::default();
        let state = State::Running;
        Self {
            identity,
            state,
            turn,
            polls,
            needs_filter,
            is_vforking,
            burst,
            broken,
            scheduling,
            time_slices,
            cpu_time,
        }
    }

    /// Whether it cannot run until achro lets it.
    pub fn is_held(&self) -> bool {
        matches!(self.state, State::Held(..) | State::Charged(..) | State::Signalled(_))
    }

    pub fn wait(&self) -> Option<&Wait> {
        if let State::Held(_, wait) | State::Parked(_, wait, _) = &self.state { Some(wait) } else { None }
    }

    pub fn deadline(&self) -> Option<Deadline> {
        if let State::Charged(_, until, _) = self.state { Some(Deadline::At(until)) } else { self.wait()?.deadline }
    }

    pub fn begin_wait(&mut self, entry: Entry, mut wait: Wait, may_hold: bool) -> nix::Result<()> {
        if let Some(broken) = self.broken.take() {
            wait.deadline = broken.deadline;
        }
        if !matches!(wait.purpose, Purpose::Call(_)) {
            self.polls = 0;
            if may_hold {
                self.state = State::Held(entry, wait);
                return Ok(());
            }
        }
        self.park(entry, wait)
    }

    /// For a call that has needed no wait this time.
    pub fn forget_wait(&mut self) {
        self.broken = None;
    }

    pub fn park(&mut self, entry: Entry, wait: Wait) -> nix::Result<()> {
        entry.replace(&if let Purpose::Call(call) = wait.purpose { call } else { Call::new(libc::SYS_ppoll, &[]) })?;
        self.state = State::Parked(entry, wait, Instant::now());
        ptrace::step(entry.id, 0)
    }

    /// For a thread that leaves a call, in the state that it had in there.
    pub fn leave_call(&mut self, state: State, clocks: &Clocks) -> nix::Result<()> {
        let (id, result) = (self.identity.id, ptrace::registers(self.identity.id)?.result());
        let is_broken = BROKEN.contains(&result);
        match state {
            State::Replaced(entry, Afterwards::Give(given)) => entry.end(given),
            State::Replaced(entry, Afterwards::KeepResult) => entry.end(result),
            State::Waking(entry, _, None) if is_broken => entry.repeat(),
            State::Waking(entry, wait, Some(given)) if is_broken => {
                self.polls = 0;
                wait.cleared.iter().for_each(|&(address, length)| _ = memory::write(id, address, &vec![0; length]));
                self.finish(entry, &wait, given, clocks)
            }
            State::Parked(entry, wait, _) if is_broken => {
                let may_restart = BROKEN.contains(&wait.on_signal);
                self.broken = may_restart.then_some(Broken { deadline: wait.deadline, remainder: wait.remainder });
                entry.end(wait.on_signal)
            }
            State::Parked(entry, wait, since)
                if Some(result) == wait.on_timeout
                    && wait.kernel_timeout.is_some_and(|time| since.elapsed() >= time / 2) =>
            {
                self.broken = Some(Broken { deadline: wait.deadline, remainder: None });
                entry.repeat()
            }
            State::Parked(entry, wait, _) | State::Waking(entry, wait, _) => self.finish(entry, &wait, result, clocks),
            State::Running | State::Charged(..) | State::Held(..) | State::Signalled(_) => Ok(()),
        }
    }

    fn finish(&self, entry: Entry, wait: &Wait, result: i64, clocks: &Clocks) -> nix::Result<()> {
        if matches!(wait.purpose, Purpose::Call(_)) {
            self.store_remainder(wait.remainder, wait.deadline, clocks);
        }
        entry.end(result)
    }

    fn store_remainder(&self, remainder: Option<(u64, Unit)>, deadline: Option<Deadline>, clocks: &Clocks) {
        if let Some(((address, unit), deadline)) = remainder.zip(deadline) {
            let _ = memory::write(self.identity.id, address, &memory::bytes_of(&unit.encode(clocks.left(deadline))));
        }
    }

    pub fn has_broken_wait(&self) -> bool {
        self.broken.is_some()
    }

    /// A signal's handler is about to run, so the wait that it has broken is over.
    pub fn enter_handler(&mut self, clocks: &Clocks) {
        if let Some(Broken { deadline, remainder }) = self.broken.take() {
            self.store_remainder(remainder, deadline, clocks);
        }
    }

    fn look<T>(&mut self, look: fn(&Scheduling) -> Option<T>) -> Option<T> {
        Scheduling::look(&mut self.scheduling, self.identity.id, look)
    }

    /// One that has stopped or ended counts as asleep. The tracer hears of that from `waitpid`.
    fn is_awake(&mut self) -> bool {
        let state = self.look(Scheduling::state);
        state == Some('R') || (state == Some('D') && !self.is_vforking)
    }

    pub fn activity(&mut self) -> Activity {
        if self.is_awake() {
            return Activity::Awake;
        }
        let slices = self.look(Scheduling::time_slices);
        let has_run = std::mem::replace(&mut self.time_slices, slices) != slices || slices.is_none();
        if !has_run {
            Activity::StillAsleep
        } else if self.look(Scheduling::is_running) == Some(true) {
            self.time_slices = None;
            Activity::Awake
        } else {
            Activity::JustAsleep
        }
    }

    /// What it has used since the last time that this was asked.
    pub fn take_cpu_time(&mut self) -> Duration {
        let total = self.look(Scheduling::cpu_time).unwrap_or(self.cpu_time);
        let used = total.saturating_sub(std::mem::replace(&mut self.cpu_time, total));
        self.burst += used;
        used
    }
}
