//! A saved game's name while it is being written: by keys, by touch, or letter by letter with the switches.

use crate::store::NAME_LIMIT;

const WHEEL: &[u8] = b"abcdefghijklmnopqrstuvwxyz0123456789- ";

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Naming {
    text: String,
    /// Typing replaces the suggestion.
    suggested: bool,
    taken: Vec<String>,
}

impl Naming {
    /// Suggests the first of `snake 1`, `snake 2` and so on that is free.
    pub fn new(game: &str, taken: Vec<String>) -> Self {
        let text = (1..).map(|number| format!("{game} {number}")).find(|name| !taken.contains(name));
        Self { text: text.unwrap_or_default(), suggested: true, taken }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// For the text field of a mock kit's page.
    #[cfg(feature = "sim")]
    pub fn prompt(&self) -> achro_sim::host::Prompt {
        achro_sim::host::Prompt { text: self.text.clone(), is_suggestion: self.suggested }
    }

    pub fn name(&self) -> &str {
        self.text.trim()
    }

    pub fn would_replace(&self) -> bool {
        self.taken.iter().any(|name| name == self.name())
    }

    pub fn is_full(&self) -> bool {
        self.text.chars().count() >= NAME_LIMIT
    }

    pub fn write(&mut self, c: char) {
        if self.suggested {
            self.text.clear();
        }
        self.append(c);
    }

    pub fn append(&mut self, c: char) {
        self.suggested = false;
        if !self.is_full() {
            self.text.push(c);
        }
    }

    pub fn erase(&mut self) {
        self.suggested = false;
        self.text.pop();
    }

    /// Turns the last character into the next or the previous one.
    pub fn turn(&mut self, step: i32) {
        let last = self.text.pop().and_then(|last| WHEEL.iter().position(|&c| char::from(c) == last));
        let place = last.map_or(0, |place| (place as i32 + step).rem_euclid(WHEEL.len() as i32));
        self.append(WHEEL[place as usize].into());
    }
}
