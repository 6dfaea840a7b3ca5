//! What one of achro's own commands tells the page, beyond what the kit shows.

use std::sync::Mutex;

use serde::Serialize;
use serde_json::Value;

use crate::sync::lock;

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize)]
pub struct CommandState {
    /// A dialog's question or result. The page's `link.js` describes a card.
    pub card: Value,
    /// The language that the player has now.
    pub language: Option<&'static str>,
    pub prompt: Option<Prompt>,
}

/// A line of text that the player is editing.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Prompt {
    pub text: String,
    /// Whether typing replaces the text.
    pub is_suggestion: bool,
}

static STATE: Mutex<CommandState> = Mutex::new(CommandState { card: Value::Null, language: None, prompt: None });

/// Changes what the page shows, if there is one.
pub fn tell_page(change: impl FnOnce(&mut CommandState)) {
    change(&mut lock(&STATE));
}

pub fn current() -> CommandState {
    lock(&STATE).clone()
}
