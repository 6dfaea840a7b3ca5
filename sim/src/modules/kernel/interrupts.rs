//! The keys' interrupts.

use std::time::Duration;

use achro_devices::mock::driver::Context;

use super::Kernel;
use super::task::{Origin, Task};
use crate::sync::lock;

const RISING: u64 = 1;
const FALLING: u64 = 2;
const HIGH: u64 = 4;
const LOW: u64 = 8;
const TRIGGERS: u64 = RISING | FALLING | HIGH | LOW;
const SHARED: u64 = 0x80;
const WAKE_THREAD: i64 = 2;
/// An interrupt that is triggered by a level comes again and again while the pin has that level.
const REPEAT: Duration = Duration::from_millis(1);

pub struct Handler {
    irq: u64,
    function: u64,
    thread: u64,
    flags: u64,
    data: u64,
    place: u64,
    is_high: bool,
    /// How often it has been disabled.
    disabled: u32,
    due: Option<Duration>,
}

impl Handler {
    fn has_its_level(&self) -> bool {
        self.flags & if self.is_high { HIGH } else { LOW } != 0
    }
}

impl Kernel {
    fn key_pin(&self, irq: u64) -> Option<u32> {
        let board = lock(&self.board);
        (irq as u32).checked_sub(board.pin_numbers().1).filter(|&pin| board.is_key(pin))
    }

    pub(super) fn request_irq(
        &mut self,
        [irq, function, thread, flags, data, _]: [u64; 6],
        context: &mut Context,
    ) -> i32 {
        self.may_sleep("request_irq");
        if (function == 0 && thread == 0) || (flags & SHARED != 0 && data == 0) {
            return -libc::EINVAL;
        } else if self.handlers.iter().any(|other| other.irq == irq && other.flags & flags & SHARED == 0) {
            return -libc::EBUSY;
        }
        let pin = self.key_pin(irq);
        if pin.is_none() {
            self.warn("no key", &format!("interrupt {} is not a key's, so it never comes here", irq as i32));
        }
        let is_high = pin.is_none_or(|pin| lock(&self.board).level(pin, context));
        let flags = if flags & TRIGGERS == 0 { flags | FALLING } else { flags };
        let mut handler =
            Handler { irq, function, thread, flags, data, place: self.place, is_high, disabled: 0, due: None };
        handler.due = (pin.is_some() && handler.has_its_level()).then_some(self.now);
        self.handlers.push(handler);
        0
    }

    fn forbid_own_handler(&mut self, function: &str, irq: u64) {
        if matches!(self.task().origin, Origin::Handler(own, _) if own == irq) {
            self.fail(
                "deadlock",
                &format!("{function} in the interrupt's own handler waits for ever for that handler"),
            );
        }
    }

    pub(super) fn free_irq(&mut self, irq: u64, data: u64) {
        self.forbid_own_handler("free_irq", irq);
        self.may_sleep("free_irq");
        match self.handlers.iter().position(|handler| handler.irq == irq && handler.data == data) {
            Some(index) => drop(self.handlers.remove(index)),
            None => {
                self.warn("free_irq", "free_irq matches no request_irq. Give it the same interrupt and last argument")
            }
        }
    }

    pub(super) fn disable_irq(&mut self, irq: u64, waits: bool) {
        if waits {
            self.forbid_own_handler("disable_irq", irq);
        }
        self.handlers_of(irq).for_each(|handler| handler.disabled += 1);
    }

    pub(super) fn enable_irq(&mut self, irq: u64) {
        self.handlers_of(irq).for_each(|handler| handler.disabled = handler.disabled.saturating_sub(1));
    }

    pub(super) fn set_trigger(&mut self, irq: u64, trigger: u64) {
        self.handlers_of(irq).for_each(|handler| handler.flags = handler.flags & !TRIGGERS | trigger & TRIGGERS);
    }

    fn handlers_of(&mut self, irq: u64) -> impl Iterator<Item = &mut Handler> {
        self.handlers.iter_mut().filter(move |handler| handler.irq == irq)
    }

    /// Runs the handlers of the keys that have moved.
    pub fn notice_input(&mut self, context: &mut Context) {
        self.catch_up(context);
        for index in 0..self.handlers.len() {
            let Some(pin) = self.key_pin(self.handlers[index].irq) else { continue };
            let (is_high, handler) = (lock(&self.board).level(pin, context), &mut self.handlers[index]);
            if std::mem::replace(&mut handler.is_high, is_high) == is_high {
                continue;
            } else if handler.has_its_level() || handler.flags & if is_high { RISING } else { FALLING } != 0 {
                handler.due = Some(self.now);
            } else if handler.flags & (HIGH | LOW) != 0 {
                handler.due = None;
            }
        }
        self.run(context);
    }

    pub fn has_handlers(&self) -> bool {
        !self.handlers.is_empty()
    }

    /// Whether a script need not wait before it moves this button: an interrupt misses nothing, and a module that polls
    /// has no queue to open.
    pub fn takes_at_once(&self, button: &str, is_press: bool) -> bool {
        let board = lock(&self.board);
        board.has_key(button) && (self.has_handlers() || (is_press && board.has_read_keys))
    }

    pub(super) fn next_interrupt(&self) -> Option<Duration> {
        self.handlers.iter().filter_map(|handler| handler.due).filter(|&due| due > self.now).min()
    }

    pub(super) fn start_handler(&mut self) -> bool {
        let is_running =
            |handler: &Handler| self.tasks.iter().any(|task| task.origin == Origin::Handler(handler.irq, handler.data));
        let is_due = |handler: &&mut Handler| handler.due.is_some_and(|due| due <= self.now) && handler.disabled == 0;
        let Some(handler) = self.handlers.iter_mut().filter(is_due).find(|handler| !is_running(handler)) else {
            return false;
        };
        handler.due = handler.has_its_level().then_some(self.now + REPEAT);
        self.tasks.push(match handler.function {
            0 => Task::new(Origin::HandlerThread, handler.thread, &[handler.irq, handler.data]),
            function => Task::new(Origin::Handler(handler.irq, handler.data), function, &[handler.irq, handler.data]),
        });
        true
    }

    pub(super) fn finish_handler(&mut self, irq: u64, data: u64, status: i64) {
        let handler = self.handlers.iter().find(|handler| handler.irq == irq && handler.data == data);
        if let Some(handler) = handler.filter(|handler| status == WAKE_THREAD && handler.thread != 0) {
            self.tasks.push(Task::new(Origin::HandlerThread, handler.thread, &[irq, data]));
        }
    }

    /// Fails for each handler that a module leaves behind.
    pub(super) fn forbid_handlers(&mut self, memory: &std::ops::Range<u64>) {
        let is_inside = |handler: &mut Handler| memory.contains(&handler.function) || memory.contains(&handler.thread);
        for handler in self.handlers.extract_if(.., is_inside).collect::<Vec<_>>() {
            self.place = handler.place;
            self.fail(
                "handler left",
                "this handler stays when the module is unloaded, so the next press would crash the kit. Call free_irq",
            );
        }
    }
}
