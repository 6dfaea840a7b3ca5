//! Four keys with no node of their own. Another device reads them.

use achro_devices::mock::driver::{Context, Control, Driver, Input, Node, Reading};

pub struct Keys {
    name: &'static str,
    keys: [&'static str; 4],
    held: [bool; 4],
}

impl Keys {
    pub fn new(name: &'static str, keys: [&'static str; 4]) -> Self {
        Self { name, keys, held: [false; 4] }
    }
}

impl Driver for Keys {
    fn name(&self) -> &str {
        self.name
    }

    fn nodes(&self) -> Vec<Node> {
        Vec::new()
    }

    fn controls(&self) -> Vec<Control> {
        self.keys.map(|name| Control::Button(name.into())).into()
    }

    fn input(&mut self, input: &Input, context: &mut Context) {
        if let Input::Hold(name) | Input::Release(name) = input
            && let Some(index) = self.keys.iter().position(|known| known == name)
        {
            self.held[index] = matches!(input, Input::Hold(_));
            context.log(if self.held[index] { "down" } else { "up" }, &[], name);
        }
    }

    fn readings(&self) -> Vec<Reading> {
        vec![Reading::of_buttons(self.name(), self.keys.map(String::from).into_iter().zip(self.held))]
    }

    fn is_optional(&self) -> bool {
        true
    }
}
