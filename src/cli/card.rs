//! A dialog's question or result, for the page of a mock kit.

use serde_json::{Value, json};

/// Something that a dialog says. The page has its own words for each key, in each language.
#[derive(Default)]
pub struct Phrase {
    /// Empty if the page is to show the English text.
    pub key: &'static str,
    /// What takes the place of `{0}` in the page's words.
    pub detail: String,
    /// For the terminal.
    pub text: String,
}

impl Phrase {
    pub fn new(key: &'static str, text: impl Into<String>) -> Self {
        Self { key, detail: String::new(), text: text.into() }
    }

    pub fn with(self, detail: impl ToString) -> Self {
        Self { detail: detail.to_string(), ..self }
    }

    pub fn to_json(&self) -> Value {
        json!({ "key": self.key, "detail": self.detail, "text": self.text })
    }

    /// Shows it as a card that takes no answer.
    pub fn show(&self) {
        show(|| json!({ "phrase": self.to_json() }));
    }
}

/// The page's `link.js` describes a card. The build for the kits has no page, and leaves `card` out.
#[cfg_attr(not(feature = "sim"), allow(unused_variables))]
pub fn show(card: impl FnOnce() -> Value) {
    #[cfg(feature = "sim")]
    achro_sim::host::tell_page(|page| page.card = card());
}
