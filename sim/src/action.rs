//! One thing that is done to a mock kit. It prints as the script line that does it.

use std::fmt;

use achro_devices::draw::Point;
use achro_devices::mock::driver::{Control, Input};

use achro_support::keyboard::Key;
use nix::sys::signal::Signal;

/// The longest time that one line of a script can spend.
pub const LONGEST_WAIT_MS: u64 = 24 * 3600 * 1000;

/// Buttons, settings and devices go by their names in scripts.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Action {
    Hold(String),
    Release(String),
    Down(Point),
    Move(Point),
    Up,
    /// For a game, which takes it as from a mouse.
    RightClick(Point),
    Key(Key),
    /// A setting, and its value.
    Set(String, String),
    /// A serial port, and bytes for the program.
    Send(String, Vec<u8>),
    Fail(String),
    Mend(String),
    Signal(Signal),
    /// With these arguments, if there are any.
    Restart(Vec<String>),
    /// The program's wall clock: as it was written, and in seconds since 1970.
    SetClock {
        text: String,
        seconds: i64,
    },
}

/// Keys that a script must spell out. The first name of each is the one that is written.
const KEY_NAMES: [(&str, Key); 13] = [
    ("up", Key::Up),
    ("down", Key::Down),
    ("left", Key::Left),
    ("right", Key::Right),
    ("enter", Key::Enter),
    ("return", Key::Enter),
    ("esc", Key::Escape),
    ("escape", Key::Escape),
    ("backspace", Key::Backspace),
    ("tab", Key::Tab),
    ("eof", Key::EndOfInput),
    ("space", Key::Char(' ')),
    ("hash", Key::Char('#')),
];

/// A key by its name, or by its one character.
pub fn key_named(name: &str) -> Option<Key> {
    let mut chars = name.chars();
    match (chars.next(), chars.next()) {
        (Some(c), None) if !c.is_control() => Some(Key::Char(c)),
        _ => {
            let name = name.to_ascii_lowercase();
            KEY_NAMES.iter().find(|(known, _)| *known == name.trim_start_matches("arrow")).map(|&(_, key)| key)
        }
    }
}

impl Action {
    /// What a device gets of it, if anything.
    pub fn input(&self) -> Option<Input> {
        Some(match self {
            Self::Hold(button) => Input::Hold(button.clone()),
            Self::Release(button) => Input::Release(button.clone()),
            Self::Down(at) | Self::Move(at) => Input::Touch(*at),
            Self::Up => Input::Lift,
            Self::Set(name, value) => Input::Set(name.clone(), value.clone()),
            Self::Send(port, bytes) => Input::Bytes(port.clone(), bytes.clone()),
            Self::Key(_) | Self::Fail(_) | Self::Mend(_) | Self::Signal(_) => return None,
            Self::RightClick(_) | Self::Restart(_) | Self::SetClock { .. } => return None,
        })
    }

    pub fn control(&self) -> Option<Control> {
        self.input().as_ref().map(Input::control)
    }
}

/// A text as one word of a script.
pub fn quoted(text: &str) -> String {
    if !text.is_empty() && text.chars().all(|c| c.is_ascii_alphanumeric() || "+-._/".contains(c)) {
        return text.to_owned();
    }
    in_quotes(text)
}

/// A backslash is doubled only where it would start an escape, so that a pattern stays readable.
pub fn in_quotes(text: &str) -> String {
    let (mut word, mut chars) = (String::from('"'), text.chars().peekable());
    while let Some(c) = chars.next() {
        match c {
            '\n' => word += "\\n",
            '"' => word += "\\\"",
            '\\' if chars.peek().is_none_or(|next| "\"\\n\n".contains(*next)) => word += "\\\\",
            _ => word.push(c),
        }
    }
    word + "\""
}

impl fmt::Display for Action {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Hold(button) => write!(f, "hold {button}"),
            Self::Release(button) => write!(f, "release {button}"),
            Self::Down(at) => write!(f, "down {} {}", at.x, at.y),
            Self::Move(at) => write!(f, "move {} {}", at.x, at.y),
            Self::Up => write!(f, "up"),
            Self::RightClick(at) => write!(f, "right-click {} {}", at.x, at.y),
            &Self::Key(key) => match (KEY_NAMES.iter().find(|&&(_, known)| known == key), key) {
                (Some((name, _)), _) => write!(f, "key {name}"),
                (None, Key::Char(c)) if c.is_ascii_alphanumeric() => write!(f, "key {c}"),
                (None, Key::Char(c)) => write!(f, "type {}", quoted(&c.to_string())),
                (None, _) => Ok(()),
            },
            Self::Set(name, value) => write!(f, "set {name} {}", quoted(value)),
            Self::Send(port, bytes) => {
                write!(f, "send {port}")?;
                bytes.iter().try_for_each(|byte| write!(f, " {byte:02x}"))
            }
            Self::Fail(device) => write!(f, "fail {device}"),
            Self::Mend(device) => write!(f, "mend {device}"),
            Self::Signal(signal) => write!(f, "signal {}", signal.as_str().trim_start_matches("SIG")),
            Self::Restart(arguments) => {
                write!(f, "restart")?;
                arguments.iter().try_for_each(|argument| write!(f, " {}", quoted(argument)))
            }
            Self::SetClock { text, .. } => write!(f, "set clock {}", quoted(text)),
        }
    }
}
