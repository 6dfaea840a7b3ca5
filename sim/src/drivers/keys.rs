//! The GEC6818's four keys. They have no node of their own: a described one reads them.

use achro_devices::mock::driver::{Context, Control, Driver, Input, Node, Reading};

const NAMES: [&str; 4] = ["k2", "k3", "k4", "k6"];

#[derive(Default)]
pub struct Keys {
    held: [bool; NAMES.len()],
}

impl Driver for Keys {
    fn name(&self) -> &str {
        "keys"
    }

    fn nodes(&self) -> Vec<Node> {
        Vec::new()
    }

    fn controls(&self) -> Vec<Control> {
        NAMES.map(|name| Control::Button(name.into())).into()
    }

    fn input(&mut self, input: &Input, context: &mut Context) {
        if let Input::Hold(name) | Input::Release(name) = input
            && let Some(index) = NAMES.iter().position(|known| known == name)
        {
            self.held[index] = matches!(input, Input::Hold(_));
            context.log(if self.held[index] { "down" } else { "up" }, &[], name);
        }
    }

    fn readings(&self) -> Vec<Reading> {
        vec![Reading::of_buttons(self.name(), NAMES.map(String::from).into_iter().zip(self.held))]
    }

    fn is_optional(&self) -> bool {
        true
    }
}
