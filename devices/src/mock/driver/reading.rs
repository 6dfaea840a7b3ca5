//! What a person sees or hears of a device.

use std::time::Duration;

/// One named value of a device.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Reading {
    /// Its name in `print` and `expect`.
    pub name: String,
    /// How it is written and drawn.
    pub form: Form,
    /// As `print` gives it.
    pub value: String,
    /// The value in words, such as `turns left, speed 30`.
    pub meaning: String,
}

impl Reading {
    /// A reading whose value needs no other words.
    pub fn new(name: impl Into<String>, form: Form, value: impl Into<String>) -> Self {
        let value = value.into();
        Self { name: name.into(), form, meaning: value.clone(), value }
    }

    /// Which of these buttons are down.
    pub fn of_buttons(name: impl Into<String>, buttons: impl IntoIterator<Item = (String, bool)>) -> Self {
        let buttons: Vec<_> = buttons.into_iter().collect();
        let held: Vec<_> = buttons.iter().filter(|(_, is_down)| *is_down).map(|(name, _)| name.as_str()).collect();
        let value = if held.is_empty() { "none".to_owned() } else { held.join(" ") };
        Self::new(name, Form::Buttons(buttons.into_iter().map(|(name, _)| name).collect()), value)
    }

    /// Adds the value in words.
    pub fn meaning(self, meaning: impl Into<String>) -> Self {
        Self { meaning: meaning.into(), ..self }
    }

    /// The bytes of a value that is written in hex.
    pub fn bytes(&self) -> Vec<u8> {
        let byte = |pair: &[u8]| u8::from_str_radix(str::from_utf8(pair).ok()?, 16).ok();
        self.value.as_bytes().chunks(2).map_while(byte).collect()
    }

    /// Whether each button is down, each lamp lit or each lever on. Other forms have no such parts.
    pub fn states(&self) -> Vec<bool> {
        let mask = self.bytes().first().copied().unwrap_or(0);
        match &self.form {
            Form::Buttons(names) => names.iter().map(|name| self.value.split(' ').any(|held| held == name)).collect(),
            Form::Lamps(count) => (0..8).take(*count).map(|lamp| mask & 0x80 >> lamp != 0).collect(),
            Form::Levers => (0..8).map(|lever| mask >> lever & 1 == 0).collect(),
            _ => Vec::new(),
        }
    }
}

/// The kinds of [`Reading`]. Scripts compare a value, and views draw it, by its form alone.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum Form {
    /// A [`DotFrame`](crate::DotFrame), as 20 hex digits.
    Dots,
    /// Lines of this many characters each, joined. It matches a text that it contains.
    Text(usize),
    /// A row of hex digits.
    Digits,
    /// Up to eight lamps, as a hex byte. Bit 7 is the first, and 1 is lit.
    Lamps(usize),
    /// Eight levers, as a hex byte. Bit 0 is the first, and 0 is on. A setting of the same name takes the byte.
    Levers,
    /// Buttons with these names. The value lists those that are down, with spaces between, or is `none`.
    Buttons(Vec<String>),
    /// Hex bytes.
    Bytes,
    /// A word or a number, such as `on`.
    Word,
    /// A name or a path. It matches a text that it contains.
    Name,
    /// A sensor's number. A setting of the same name takes it.
    Number {
        /// The least that can be set.
        lowest: i32,
        /// The most that can be set.
        highest: i32,
        /// How many digits after the point count.
        decimals: u8,
        /// Such as `°C`. It may be empty.
        unit: &'static str,
    },
    /// The number of the card at a reader, in hex, or `none`. A setting of the same name takes it.
    Card,
    /// A latitude and a longitude in degrees, with a space between. A setting of the same name takes them.
    Position,
    /// The name of what a camera sees. A setting of the same name takes a path, and a control the bytes of a file.
    Picture,
    /// What is attached to a serial port, or `nothing`. A control of the same name takes bytes for the program.
    Port,
}

/// A reading took this value at this time.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Change {
    /// The kit's time.
    pub time: Duration,
    /// As `print` gives it.
    pub value: String,
}
