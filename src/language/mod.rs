//! The words on the screen, one catalogue for each language.
//!
//! A shown word is never a key. Stored names, such as `expert no-guess`, are made of keys, and [`Language::keys`]
//! gives their words. The LCD and `print state` always use the English catalogue.

mod english;
mod spelling;

use std::fmt::Display;

pub use english::Word;
pub use spelling::spell;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Language {
    #[default]
    #[value(name = "en")]
    English,
}

impl Language {
    pub fn word(self, word: Word) -> &'static str {
        match self {
            Self::English => english::word(word),
        }
    }

    /// A message with `{0}`, `{1}` and so on replaced by `values`.
    pub fn fill(self, word: Word, values: &[&dyn Display]) -> String {
        let mut text = self.word(word).to_owned();
        for (index, value) in values.iter().enumerate() {
            text = text.replace(&format!("{{{index}}}"), &value.to_string());
        }
        text
    }

    /// Replaces each key in `text` with its word. Numbers and unknown keys stay as they are.
    pub fn keys(self, text: &str) -> String {
        let mut shown = String::new();
        for part in text.split_inclusive([' ', ',']) {
            let key = part.trim_end_matches([' ', ',']);
            shown += Word::of_key(key).map_or(key, |word| self.word(word));
            shown += &part[key.len()..];
        }
        shown
    }
}
