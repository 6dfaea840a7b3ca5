//! Keys that send input events.

use std::collections::{BTreeMap, BTreeSet};
use std::io;

use super::evdev::{self, Description, Queues, queue_methods};
use crate::backend::abi::EV_KEY;
use crate::mock::driver::{Argument, Context, Control, Driver, File, Input, Node, Reading};

pub struct Keys {
    name: &'static str,
    /// What `EVIOCGNAME` gives.
    product: &'static str,
    /// The N in `/dev/input/eventN`.
    number: u32,
    /// Each key's name and code. Two names may share a code.
    keys: &'static [(&'static str, u16)],
    held: BTreeSet<&'static str>,
    values: BTreeMap<(u16, u16), i32>,
    queues: Queues,
}

impl Keys {
    pub fn new(name: &'static str, product: &'static str, number: u32, keys: &'static [(&'static str, u16)]) -> Self {
        Self { name, product, number, keys, held: BTreeSet::new(), values: BTreeMap::new(), queues: Queues::new(64) }
    }
}

impl Driver for Keys {
    queue_methods!();

    fn name(&self) -> &str {
        self.name
    }

    fn nodes(&self) -> Vec<Node> {
        vec![evdev::node(self.number)]
    }

    fn ioctl(
        &mut self,
        file: &mut File,
        request: u32,
        argument: &mut dyn Argument,
        _: &mut Context,
    ) -> io::Result<usize> {
        let keys = self.keys.iter().map(|&(_, code)| code).collect();
        Description { name: self.product, keys, axes: &[], values: &self.values }.ioctl(file, request, argument)
    }

    fn controls(&self) -> Vec<Control> {
        self.keys.iter().map(|&(name, _)| Control::Button(name.into())).collect()
    }

    fn input(&mut self, input: &Input, context: &mut Context) {
        let (Input::Hold(name) | Input::Release(name)) = input else { return };
        let Some(&(name, code)) = self.keys.iter().find(|(known, _)| known == name) else { return };
        if matches!(input, Input::Hold(_)) {
            self.held.insert(name);
        } else {
            self.held.remove(name);
        }
        let is_down = self.keys.iter().any(|&(name, other)| other == code && self.held.contains(name));
        let (call, value) = if is_down { ("down", 1) } else { ("up", 0) };
        // The kernel drops an event that repeats a key's value.
        if self.values.insert((EV_KEY, code), value).unwrap_or(0) != value {
            self.queues.deliver(context.now(), &[(EV_KEY, code, value), evdev::REPORT]);
            context.log(call, &[], format!("{name}, code {code}"));
        }
    }

    fn readings(&self) -> Vec<Reading> {
        let state = |&(name, _): &(&str, u16)| (name.to_owned(), self.held.contains(name));
        vec![Reading::of_buttons(self.name, self.keys.iter().map(state))]
    }
}
