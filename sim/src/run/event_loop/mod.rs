//! A run's one loop. It handles the program's stops, and it alone moves the kit's clock.
//!
//! In virtual time the clock stands still while any thread runs. When all wait, it jumps to the next deadline, and one
//! thread is woken. In real time the same deadlines come as the computer's clock reaches them.

mod affinity;
mod charge;
pub mod idle;
mod module_calls;
mod task;
mod tracer;

use std::sync::Arc;
use std::time::{Duration, Instant};

use nix::unistd::Pid;

use super::console::Console;
use super::limits::{self, Meter};
use crate::linux::world::timers::Key;
use crate::linux::world::{News, World};
use crate::sync::lock;
use crate::trace::alarm::{self, Alarm};
use crate::trace::ptrace;
use crate::trace::wait::Purpose;
pub use affinity::OneCore;
use charge::CpuAccount;
use task::{State, Task};
pub use tracer::{Refusal, Tracer};

/// In real time, the longest that output waits to be passed on.
const LONGEST_PAUSE: Duration = Duration::from_millis(4);
/// No event tells that a thread has gone to sleep in the kernel. After one has, the loop looks again this soon, and
/// does so for the next few events.
const QUICK_LOOK: Duration = Duration::from_micros(25);
const QUICK_LOOKS: u32 = 100;
/// With hundreds of threads a tick is slow. Ticks then take at most one part in this many of the time.
const TICK_SHARE: u32 = 5;
/// A longer wait for a change returns now and then, so that a signal to achro is noticed.
const LONG_WAIT: Duration = Duration::from_secs(1);

/// What ends `EventLoop::run` before its time is over.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Until {
    Nothing,
    Change,
    Idle,
    /// Every process has ended.
    Gone,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Due {
    Kit,
    /// With its turn.
    Thread(u64, Pid),
    Timer(Key),
}

enum Step {
    Return,
    /// Whether the program is idle.
    Look,
    /// For its next stop.
    Wait,
}

pub struct EventLoop {
    world: Arc<World>,
    pub tracer: Tracer,
    pub console: Option<Console>,
    pub meter: Option<Meter>,
    alarm: Alarm,
    cpu: CpuAccount,
    /// When a device next changes by itself.
    kit_change: Option<Duration>,
    has_changed: bool,
    /// While time is real: an instant, and the kit's time then.
    real_start: Option<(Instant, Duration)>,
    /// Whether the last wait has ended with no event.
    has_timed_out: bool,
    quick_looks: u32,
    patience: Duration,
    next_tick: Instant,
    last_measure: Instant,
}

impl EventLoop {
    pub fn new(
        world: Arc<World>,
        tracer: Tracer,
        console: Option<Console>,
        meter: Option<Meter>,
        alarm: Alarm,
    ) -> Self {
        let (kit_change, has_changed, has_timed_out, quick_looks) = Default::default();
        let (cpu, now) = (CpuAccount::new(), Instant::now());
        let real_start = world.is_real_time.then(|| (now, world.kit.now()));
        let (next_tick, last_measure) = (now, now);
        Self {
            world,
            tracer,
            console,
            meter,
            alarm,
            cpu,
            kit_change,
            has_changed,
            real_start,
            has_timed_out,
            quick_looks,
            patience: QUICK_LOOK,
            next_tick,
            last_measure,
        }
    }

    /// Follows a new program, once the last one is gone.
    pub fn follow(&mut self, tracer: Tracer) {
        (self.tracer, self.cpu) = (tracer, CpuAccount::new());
    }

    /// Real time that has passed since the loop last ran does not count.
    pub fn forget_pause(&mut self) {
        self.real_start = self.real_start.map(|_| (Instant::now(), self.world.kit.now()));
    }

    /// Runs the program for this much of the kit's time, and gives how much has passed.
    pub fn run(&mut self, time: Duration, until: Until) -> Duration {
        let start = self.world.kit.now();
        let (mut end, mut should_look) = (start + time, true);
        self.world.note(News::Called);
        self.take_news();
        self.has_changed = false;
        loop {
            if let Some((instant, then)) = self.real_start {
                self.advance(then + instant.elapsed(), false);
            }
            let lives = self.tracer.tasks.len();
            should_look |= self.tracer.handle_backlog();
            self.has_changed |= self.tracer.tasks.len() < lives;
            self.take_news();
            let instant = Instant::now();
            if instant >= self.next_tick {
                self.has_changed |= self.tick() && time > LONG_WAIT;
                self.next_tick = instant + (instant.elapsed() * TICK_SHARE).clamp(alarm::PERIOD, limits::PERIOD);
                should_look = true;
            }
            let passed = self.world.kit.now() - start;
            if until == Until::Change && self.has_changed {
                // Scripts count in whole milliseconds.
                end = end.min(start + Duration::from_millis(passed.as_nanos().div_ceil(1_000_000) as u64));
            }
            let step = match self.real_start {
                _ if until == Until::Gone && self.tracer.tasks.is_empty() && self.tracer.helpers.is_empty() => {
                    Step::Return
                }
                Some(_) => self.step_in_real_time(end, until, should_look),
                None if should_look => self.step_in_virtual_time(end, until),
                None => Step::Wait,
            };
            match step {
                Step::Return => return self.world.kit.now() - start,
                Step::Look => should_look = true,
                Step::Wait => should_look = self.wait(),
            }
        }
    }

    fn step_in_real_time(&mut self, end: Duration, until: Until, should_look: bool) -> Step {
        let now = self.world.kit.now();
        while let Some((_, due)) = self.next_due().filter(|&(time, _)| time <= now) {
            self.fire(due);
            self.take_news();
        }
        if now >= end || (until == Until::Idle && should_look && self.is_idle()) {
            return Step::Return;
        }
        let next = self.next_due().map_or(end, |(time, _)| time.min(end));
        self.alarm.ring_in(next.saturating_sub(now).min(LONGEST_PAUSE));
        Step::Wait
    }

    fn step_in_virtual_time(&mut self, end: Duration, until: Until) -> Step {
        let (now, had_changed, is_idle) = (self.world.kit.now(), self.has_changed, self.is_idle());
        let reach =
            if is_idle { Some(Duration::MAX) } else { self.cpu.due(|| idle::has_short_burst(&mut self.tracer)) };
        let Some(reach) = reach else { return Step::Wait };
        let next = self.next_due();
        if next.is_none_or(|(time, _)| time > now) && (now >= end || (is_idle && until == Until::Idle)) {
            return Step::Return;
        } else if self.has_changed != had_changed || self.notice_outside() {
            return Step::Look;
        }
        let target = next.map_or(end, |(time, _)| time.min(end)).min(now.saturating_add(reach)).max(now);
        self.advance(target, !is_idle);
        match next.filter(|&(time, _)| time <= target) {
            Some((_, due)) => self.fire(due),
            None if target > now => Step::Look,
            None => Step::Wait,
        }
    }

    /// True if it has ended with no event.
    fn wait(&mut self) -> bool {
        if !self.tracer.backlog.is_empty() {
            return false;
        } else if self.real_start.is_none() && self.quick_looks > 0 {
            self.alarm.ring_in(self.patience);
        }
        let event = self.alarm.wait();
        self.has_timed_out = event.is_none();
        self.quick_looks = self.quick_looks.saturating_sub(event.is_some().into());
        self.patience = if event.is_some() { QUICK_LOOK } else { (2 * self.patience).min(alarm::PERIOD) };
        self.tracer.backlog.extend(event);
        // Taking all that are ready keeps a busy thread from starving the others.
        if event.is_some() && self.tracer.tasks.len() > 1 {
            self.tracer.backlog.extend(std::iter::from_fn(|| ptrace::wait(false)));
        }
        self.has_timed_out
    }

    fn is_idle(&mut self) -> bool {
        // A thread may have slept only because its output was not taken.
        while idle::is_idle(&mut self.tracer) {
            if !self.pass_on_output() {
                self.tracer.may_hold = self.real_start.is_none();
                // Setting the alarm is slow, and a held thread has told of its wait by an event.
                if std::mem::take(&mut self.has_timed_out) && !self.tracer.tasks.values().all(Task::is_held) {
                    (self.quick_looks, self.patience) = (QUICK_LOOKS, QUICK_LOOK);
                }
                return true;
            }
        }
        false
    }

    pub fn pass_on_output(&mut self) -> bool {
        let has_output = self.console.as_mut().is_some_and(Console::pass_on);
        self.has_changed |= has_output;
        has_output
    }

    /// `is_forced` if threads are running.
    fn advance(&mut self, time: Duration, is_forced: bool) {
        let step = time.saturating_sub(self.world.kit.now());
        if is_forced || self.tracer.tasks.values().any(|task| matches!(task.state, State::Charged(..))) {
            lock(&self.world.clocks).busy += step;
        } else {
            self.cpu.note_sleep();
        }
        self.cpu.pay(step);
        self.world.kit.clock().advance(step);
    }

    fn next_due(&self) -> Option<(Duration, Due)> {
        let clocks = lock(&self.world.clocks);
        let threads = self.tracer.tasks.iter();
        let threads =
            threads.filter_map(|(&id, task)| Some((clocks.time_of(task.deadline()?), Due::Thread(task.turn, id))));
        let timer = lock(&self.world.timers).next(&clocks).map(|(time, key)| (time, Due::Timer(key)));
        threads.chain(timer).chain(self.kit_change.map(|time| (time, Due::Kit))).min()
    }

    fn fire(&mut self, due: Due) -> Step {
        match due {
            Due::Kit => self.world.note(News::Changed),
            Due::Timer(key) => {
                self.tracer.expect_signal();
                lock(&self.world.timers).fire(key, self.world.kit.now(), &lock(&self.world.clocks));
            }
            Due::Thread(_, id) => {
                self.tracer.wake(id, true);
                if self.tracer.tasks.get(&id).is_some_and(|task| !task.is_held()) {
                    return Step::Wait;
                }
            }
        }
        Step::Look
    }

    /// Passes on to the program what has changed on the kit.
    fn take_news(&mut self) {
        loop {
            let news = std::mem::take(&mut *lock(&self.world.news));
            if news == News::Nothing {
                return;
            }
            self.kit_change = self.world.kit.tick();
            module_calls::serve(&mut self.tracer, &self.world);
            self.tracer.show_readiness();
            if news == News::Changed {
                self.has_changed = true;
                let files = lock(&self.world.files);
                let may_go_on = |number| {
                    files.with_number(number).is_none_or(|file| !file.raw.node().has_queue || file.raw.is_ready())
                };
                let waits = self.tracer.tasks.iter().filter_map(|(&id, task)| Some((id, task.wait()?.purpose)));
                let woken: Vec<_> = waits
                    .filter(|(_, purpose)| matches!(*purpose, Purpose::Device(number) if may_go_on(number)))
                    .collect();
                drop(files);
                woken.into_iter().for_each(|(id, _)| self.tracer.wake(id, false));
            }
        }
    }

    /// What is done by the computer's clock. True if the limits have been checked too.
    fn tick(&mut self) -> bool {
        self.pass_on_output();
        let used = self.tracer.tasks.values_mut().map(Task::take_cpu_time).sum();
        if self.real_start.is_some() {
            lock(&self.world.clocks).busy += used;
            self.notice_outside();
        } else {
            if lock(&self.world.files).has_opened_any() {
                self.cpu.end_loading();
            }
            self.cpu.add(used);
        }
        if self.last_measure.elapsed() < limits::PERIOD {
            return false;
        }
        self.last_measure = Instant::now();
        // One may have come from outside the run.
        self.tracer.expect_signal();
        self.measure();
        true
    }

    /// Kills the program if it has passed a limit.
    pub fn measure(&mut self) {
        if let Some(meter) = &mut self.meter {
            meter.allow(self.world.tree.copied_bytes());
            self.tracer.processes.measure(meter, self.console.as_ref().map_or(0, Console::printed_bytes));
        }
    }

    /// Makes time real while the program talks to something outside the run. True if it is real.
    fn notice_outside(&mut self) -> bool {
        let awaits_input = || idle::blocked_calls(&self.tracer).any(|call| call.awaited_descriptors().contains(&0));
        let is_real = self.world.is_real_time
            || lock(&self.world.outside).is_talking(self.tracer.tasks.keys().copied())
            || (self.console.as_ref().is_some_and(Console::has_outside_input) && awaits_input());
        self.real_start = is_real.then(|| self.real_start.unwrap_or((Instant::now(), self.world.kit.now())));
        is_real
    }

    /// Whether nothing at all will happen unless input comes.
    pub fn is_stalled(&mut self) -> bool {
        self.world.note(News::Called);
        self.take_news();
        self.next_due().is_none() && self.is_idle() && !self.notice_outside()
    }
}
