//! What the tabs hold down between them.

use std::collections::{BTreeMap, BTreeSet};

/// Who keeps a button down.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Holder {
    Tab(u64),
    /// Any tab can end a latch. It also ends when the tab that set it closes.
    Latch(u64),
}

#[derive(Default)]
pub struct Held {
    pub buttons: BTreeMap<String, BTreeSet<Holder>>,
    pub touched: bool,
    /// The last mask that was asked for. The kit may not have it yet.
    pub levers: BTreeMap<String, u8>,
    pub tabs_so_far: u64,
}

impl Held {
    pub fn latched(&self) -> Vec<String> {
        self.buttons.keys().filter(|button| self.latch_of(button).is_some()).cloned().collect()
    }

    pub fn latch_of(&self, button: &str) -> Option<Holder> {
        self.buttons.get(button)?.iter().copied().find(|holder| matches!(holder, Holder::Latch(_)))
    }
}
