//! A USB mouse.

use std::collections::BTreeMap;
use std::io;
use std::time::Duration;

use super::evdev::{self, Description, Event, Queues, queue_methods};
use crate::backend::abi::*;
use crate::mock::MockKit;
use crate::mock::driver::{Argument, Context, Driver, File, Node};

/// The N in `/dev/input/eventN`. The lower ones are for the kit's own devices and a keyboard.
const NUMBER: u32 = 2;

struct Mouse {
    values: BTreeMap<(u16, u16), i32>,
    queues: Queues,
}

impl Mouse {
    /// The kernel drops a move of 0, and a button's value that repeats.
    fn report(&mut self, now: Duration, mut events: Vec<Event>) {
        events.retain(|&(kind, code, value)| match kind {
            EV_KEY => self.values.insert((kind, code), value).unwrap_or(0) != value,
            _ => value != 0,
        });
        if !events.is_empty() {
            events.push(evdev::REPORT);
            self.queues.deliver(now, &events);
        }
    }
}

impl Driver for Mouse {
    queue_methods!();

    fn name(&self) -> &str {
        "mouse"
    }

    fn nodes(&self) -> Vec<Node> {
        vec![evdev::node(NUMBER)]
    }

    fn ioctl(
        &mut self,
        file: &mut File,
        request: u32,
        argument: &mut dyn Argument,
        _: &mut Context,
    ) -> io::Result<usize> {
        let asks_for = |number| request & 0xC000_FFFF == evioc::read(number, 0);
        if asks_for(evioc::BITS) {
            return argument.write(&[1 << EV_SYN | 1 << EV_KEY | 1 << EV_REL]).map(|()| 1);
        } else if asks_for(evioc::BITS + EV_REL) {
            return argument.write(&[1 << REL_X | 1 << REL_Y]).map(|()| 1);
        }
        let keys = vec![BTN_LEFT, BTN_RIGHT];
        Description { name: "USB mouse", keys, axes: &[], values: &self.values }.ioctl(file, request, argument)
    }
}

/// A mouse, for programs that use [`Board::touch_or_mouse`](crate::Board::touch_or_mouse).
impl MockKit {
    /// With a USB mouse.
    pub fn with_mouse(self) -> Self {
        self.with_driver(Mouse { values: BTreeMap::new(), queues: Queues::new(64) })
    }

    /// Moves the mouse by so many pixels to the right and down.
    pub fn move_mouse(&self, right: i32, down: i32) {
        self.send_mouse_events(vec![(EV_REL, REL_X, right), (EV_REL, REL_Y, down)]);
    }

    /// Holds down the mouse's buttons that are `true`, and lets the others go.
    pub fn set_mouse_buttons(&self, left: bool, right: bool) {
        self.send_mouse_events(vec![(EV_KEY, BTN_LEFT, left.into()), (EV_KEY, BTN_RIGHT, right.into())]);
    }

    fn send_mouse_events(&self, events: Vec<Event>) {
        let now = self.now();
        self.driver(|mouse: &mut Mouse| mouse.report(now, events));
    }
}
