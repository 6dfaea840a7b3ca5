//! From switches and keys to controls.

use std::time::Duration;

use achro_devices::SwitchEvent;

use super::game::{Control, Input};
use crate::session::Key;

const SWITCHES: [Control; 9] = {
    use Control::*;
    [Flag, Up, Select, Left, Down, Right, Leave, Pause, NewGame]
};

/// What each switch does, for the simulator's views.
#[cfg(feature = "sim")]
pub const SWITCH_LABELS: [&str; 9] = ["flag", "up", "select", "left", "down", "right", "leave", "pause", "new"];

const REPEAT_DELAY: Duration = Duration::from_millis(350);
const REPEAT_PERIOD: Duration = Duration::from_millis(100);

pub fn of_switch(event: SwitchEvent) -> Option<Input> {
    match event {
        SwitchEvent::Pressed(switch) => SWITCHES.get(switch).copied().map(Input::Press),
        SwitchEvent::Released(switch) => SWITCHES.get(switch).copied().map(Input::Release),
        _ => None,
    }
}

pub fn of_key(key: Key) -> Option<Control> {
    let key = if let Key::Char(c) = key { Key::Char(c.to_ascii_lowercase()) } else { key };
    Some(match key {
        Key::Up | Key::Char('w') => Control::Up,
        Key::Left | Key::Char('a' | 'j') => Control::Left,
        Key::Down | Key::Char('s') => Control::Down,
        Key::Right | Key::Char('d' | 'l') => Control::Right,
        Key::Enter | Key::Char(' ') => Control::Select,
        Key::Char('f') => Control::Flag,
        Key::Escape | Key::Char('p') => Control::Pause,
        Key::Char('r') => Control::NewGame,
        Key::Char('q') => Control::Leave,
        _ => return None,
    })
}

/// The times at which a held switch or button acts again.
pub struct Repeater {
    pub due: Duration,
    repeats: u32,
}

impl Repeater {
    pub fn new(now: Duration) -> Self {
        Self { due: now + REPEAT_DELAY, repeats: 0 }
    }

    /// Whether it acts now.
    pub fn fires(&mut self, now: Duration) -> bool {
        let due = now >= self.due;
        if due {
            (self.due, self.repeats) = (now + REPEAT_PERIOD, self.repeats + 1);
        }
        due
    }

    /// How far one repeat changes a number. It grows, since a field can have thousands of mines.
    pub fn step(&self) -> i32 {
        match self.repeats {
            0..15 => 1,
            15..40 => 10,
            _ => 100,
        }
    }
}
