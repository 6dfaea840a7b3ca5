//! Buttons that send no events. Another device reads them, or a course's node does.

use std::io;

use crate::mock::Severity;
use crate::mock::driver::{Context, Control, Driver, File, Input, Node, Reading, errno};

pub struct Buttons {
    name: &'static str,
    /// Each one's name, and whether it is down.
    buttons: Vec<(String, bool)>,
    is_optional: bool,
    path: Option<&'static str>,
}

impl Buttons {
    pub fn new(name: &'static str, buttons: &[&str]) -> Self {
        Self {
            name,
            buttons: buttons.iter().map(|&name| (name.into(), false)).collect(),
            is_optional: false,
            path: None,
        }
    }

    /// With a node that gives a byte for each button, which is 0 while it is down.
    pub fn read_at(self, path: &'static str) -> Self {
        Self { path: Some(path), ..self }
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
        self.path.iter().map(|&path| Node::character(path, 10, 63)).collect()
    }

    fn read(&mut self, _: &mut File, bytes: &mut [u8], context: &mut Context) -> io::Result<usize> {
        let count = self.buttons.len();
        if bytes.len() < count {
            let problem =
                format!("read of {} bytes from {}: the driver gives {count}", bytes.len(), self.path.unwrap_or(""));
            let remedy = "If your course's driver takes it, describe the node in achro.toml";
            context.fault("short", Severity::Harmless, format!("{problem}. {remedy}"));
            return Err(errno(libc::EINVAL));
        }
        bytes.iter_mut().zip(&self.buttons).for_each(|(byte, (_, is_down))| *byte = (!is_down).into());
        Ok(count)
    }

    fn is_polled_for_a_person(&self) -> bool {
        true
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
