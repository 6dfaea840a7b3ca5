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
