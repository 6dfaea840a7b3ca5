//! Runs the tasks that are ready, and moves the modules' clock.

use std::time::Duration;

use achro_devices::mock::driver::Context;

use super::Kernel;
use super::task::{Origin, RUNNING, State, Task};
use crate::modules::memory::{JIFFIES, TASKS};
use crate::sync::lock;

const JIFFY: Duration = Duration::from_millis(10);
/// A kit has been on for a while, and code that debounces a key relies on that.
const FIRST_JIFFY: u64 = 100_000;
/// Shorter delays are added up.
const SHORTEST_WAIT: Duration = Duration::from_micros(200);
/// After so many requests without a rest, a task is polling, and each one takes `SLICE`.
const POLLING: u32 = 2000;
const SLICE: Duration = Duration::from_millis(1);
/// A loop that has run this long is sped up, so that an endless one is found soon.
const LONG_LOOP: Duration = Duration::from_secs(2);
/// Linux itself calls this a lockup.
const LOCKUP: Duration = Duration::from_secs(20);

impl Kernel {
    pub(super) fn task(&mut self) -> &mut Task {
        &mut self.tasks[self.current]
    }

    pub(super) fn jiffies(&self) -> u64 {
        FIRST_JIFFY + (self.now.as_millis() / JIFFY.as_millis()) as u64
    }

    /// The time of the tick that comes so many jiffies from now.
    pub(super) fn tick_after(&self, jiffies: u64) -> Duration {
        JIFFY * u32::try_from((self.jiffies() - FIRST_JIFFY).saturating_add(jiffies)).unwrap_or(u32::MAX)
    }

    pub(super) fn set_time(&mut self, time: Duration) {
        self.now = time;
        self.memory.set_number(JIFFIES, 8, self.jiffies());
    }

    /// The task that nothing can interrupt, if there is one.
    fn atomic_task(&self) -> Option<usize> {
        let holds_processor = |task: &Task| task.slot.is_some() && !matches!(task.state, State::Asleep(_));
        self.tasks.iter().position(|task| holds_processor(task) && task.atomic().is_some())
    }

    /// When a module's code next runs by itself.
    pub fn next_change(&self) -> Option<Duration> {
        let until = |task: &Task| match task.state {
            State::Busy(until) | State::Asleep(Some(until)) => Some(until),
            State::Ready | State::Asleep(None) => None,
        };
        if let Some(index) = self.atomic_task() {
            return until(&self.tasks[index]);
        }
        let later = self.deferred.iter().map(|deferred| deferred.due).chain(self.next_interrupt());
        // What is due already waits for a task to end.
        self.tasks.iter().filter_map(until).chain(later).filter(|&time| time > self.now).min()
    }

    /// Runs all that is due up to the kit's time.
    pub fn run(&mut self, context: &mut Context) {
        self.run_until(context.now(), context);
    }

    pub(super) fn run_until(&mut self, time: Duration, context: &mut Context) {
        loop {
            while let Some(index) = self.choose() {
                self.step(index, context);
            }
            if self.process.is_none() {
                self.halt();
            }
            if !self.tasks.iter().any(|task| matches!(task.state, State::Busy(_))) {
                self.streak = 0;
                self.log.end_line(self.now);
            }
            lock(&self.board).show("by a module", context);
            if self.now >= time {
                return self.log.hand_over_faults(context);
            }
            self.set_time(self.next_change().map_or(time, |next| next.min(time)));
        }
    }

    /// Brings the clock to the kit's, before something from outside happens.
    pub fn catch_up(&mut self, context: &mut Context) {
        if self.now < context.now() {
            self.run(context);
        }
    }

    fn choose(&mut self) -> Option<usize> {
        self.process.as_ref()?;
        for task in &mut self.tasks {
            match task.state {
                State::Busy(until) if until <= self.now => task.state = State::Ready,
                State::Asleep(Some(until)) if until <= self.now => (task.state, task.mode) = (State::Ready, RUNNING),
                _ => {}
            }
        }
        if let Some(index) = self.atomic_task() {
            return (self.tasks[index].state == State::Ready).then_some(index);
        }
        if !self.start_handler() && !self.start_deferred() {
            self.start_file_work();
            self.start_order();
        }
        let has_room = self.free_slot().is_some();
        // On a kit, `close` has returned before the next `open` starts.
        let may_start = |task: &Task| has_room && !(matches!(task.origin, Origin::Open(_)) && self.is_changing());
        let ready = self.tasks.iter().enumerate().filter(|(_, task)| task.state == State::Ready);
        let able = ready.filter(|(_, task)| task.slot.is_some() || may_start(task));
        able.min_by_key(|(_, task)| task.interrupt().is_none())
            .map(|(index, _)| index)
            .filter(|_| self.process.is_some())
    }

    fn free_slot(&self) -> Option<u64> {
        (0..TASKS).find(|&slot| self.tasks.iter().all(|task| task.slot != Some(slot)))
    }

    /// Runs a task until it ends or waits.
    fn step(&mut self, index: usize, context: &mut Context) {
        self.current = index;
        let (slot, jiffies) = (self.tasks[index].slot.or(self.free_slot()), self.jiffies());
        let task = self.task();
        task.slot = slot;
        if let Some(timeout) = task.timeout.take() {
            task.arguments[0] = timeout.saturating_sub(jiffies);
        }
        while let (Some(process), task) = (&mut self.process, &mut self.tasks[index])
            && task.state == State::Ready
        {
            let Ok(request) = process.run(slot.unwrap_or(0), std::mem::take(&mut task.function), task.arguments) else {
                self.place = task.place;
                return self.crash("crash", "after this line, the module crashed or stopped answering");
            };
            (task.place, self.place) = (request.place, request.place);
            self.notice_stores(&request.name, context);
            self.streak += 1;
            if request.name == "return" {
                return self.finish(request.arguments[0]);
            }
            self.task().arguments[0] = self.serve(&request, context) as u64;
            if self.streak > POLLING && self.task().state == State::Ready && request.name != "compute" {
                self.keep_processor(SLICE);
            }
        }
    }

    fn finish(&mut self, result: u64) {
        let task = self.task();
        if !task.locks.is_empty() || (task.has_interrupts_off && task.interrupt().is_none()) {
            self.fail("lock", "this function returns with a spinlock held or interrupts off. Undo that on every path");
        }
        let task = self.tasks.remove(self.current);
        // Many modules declare these functions as `int`, so the upper half means nothing.
        let status = i64::from(result as i32);
        match task.origin {
            Origin::Init(module, ticket) => self.finish_init(module, ticket, status),
            Origin::Exit(module, ticket) => self.finish_exit(module, ticket),
            Origin::Handler(irq, data) => self.finish_handler(irq, data, status),
            Origin::Deferred(kind, address) => self.finish_deferred(kind, address, status),
            Origin::HandlerThread | Origin::Thread(_) => {}
            _ => self.finish_call(&task, status),
        }
    }

    /// After a crash, every call fails.
    fn halt(&mut self) {
        let callers = self.tasks.drain(..).filter_map(|task| task.caller);
        self.results.extend(callers.map(|caller| (caller.thread, -i64::from(libc::EIO))));
        self.deferred.clear();
        self.handlers.clear();
        self.orders.clear();
    }

    /// For `udelay`.
    pub(super) fn delay(&mut self, time: Duration) {
        self.streak = 0;
        let task = self.task();
        task.owed += time.max(Duration::from_micros(1));
        if task.owed >= SHORTEST_WAIT {
            let owed = std::mem::take(&mut task.owed);
            self.keep_processor(owed);
        }
    }

    /// For a millisecond's work with no request in it.
    pub(super) fn compute(&mut self) {
        let slice = if self.task().stuck < LONG_LOOP { SLICE } else { SLICE * 50 };
        if self.task().atomic().is_none() {
            self.task().stuck += slice;
        }
        self.keep_processor(slice);
    }

    fn keep_processor(&mut self, time: Duration) {
        let (until, task) = (self.now.saturating_add(time), self.task());
        task.state = State::Busy(until);
        if task.atomic().is_some() {
            task.stuck += time;
        }
        if task.stuck > LOCKUP {
            let message = format!("this loop has kept the processor for {} s, so the kit would hang", LOCKUP.as_secs());
            self.crash("lockup", &message);
        }
    }
}
