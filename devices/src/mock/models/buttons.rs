//! Buttons with no node of their own. Another device reads them.

use crate::mock::driver::{Context, Control, Driver, Input, Node, Reading};

pub struct Buttons {
    name: &'static str,
    /// Each one's name, and whether it is down.
    buttons: Vec<(String, bool)>,
    is_optional: bool,
}

impl Buttons {
    pub fn new(name: &'static str, buttons: &[&str]) -> Self {
        Self { name, buttons: buttons.iter().map(|&name| (name.into(), false)).collect(), is_optional: false }
    }

    /// Views leave these out until a program reads them.
    pub fn optional(self) -> Self {
        Self { is_optional: true, ..self }
    }
}

impl Driver for Buttons {
    fn name(&self) -> &str {
        self.name
    }

    fn nodes(&self) -> Vec<Node> {
        Vec::new()
    }

    fn controls(&self) -> Vec<Control> {
        self.buttons.iter().map(|(name, _)| Control::Button(name.clone())).collect()
    }

    fn input(&mut self, input: &Input, context: &mut Context) {
        if let Input::Hold(name) | Input::Release(name) = input
            && let Some((_, is_down)) = self.buttons.iter_mut().find(|(known, _)| known == name)
        {
            *is_down = matches!(input, Input::Hold(_));
            context.log(if *is_down { "down" } else { "up" }, &[], name);
        }
    }

    fn readings(&self) -> Vec<Reading> {
        vec![Reading::of_buttons(self.name, self.buttons.clone())]
    }

    fn is_optional(&self) -> bool {
        self.is_optional
    }
}
