//! The launcher: its entries, and the order of its demos.

use super::game::{Control, GameKind};
use super::loader::Card;
use super::menu::{UiCommand, moved_cursor};
use crate::random::Random;

/// The entries after the games.
const BUTTONS: [UiCommand; 4] =
    [UiCommand::OpenSettings, UiCommand::OpenSaves, UiCommand::OpenRecords, UiCommand::Leave];

pub struct Launcher {
    pub cards: Vec<Card>,
    /// Counts the cards, and then the buttons.
    pub cursor: usize,
    demo_seeds: Random,
    demos_shown: usize,
}

impl Launcher {
    pub fn new(seed: u64) -> Self {
        Self { cards: Vec::new(), cursor: 0, demo_seeds: Random::new(seed), demos_shown: 0 }
    }

    pub fn selected(&self) -> UiCommand {
        match self.cursor.checked_sub(self.cards.len()) {
            None => UiCommand::Launch(self.cursor),
            Some(button) => BUTTONS[button],
        }
    }

    pub fn move_cursor(&mut self, control: Control) {
        let count = self.cards.len() + BUTTONS.len();
        self.cursor = moved_cursor(self.cursor, control, count, count - 1);
    }

    /// The next demo's game and seed.
    pub fn next_demo(&mut self) -> Option<(&'static GameKind, u64)> {
        let kind = self.cards.get(self.demos_shown)?.kind;
        self.demos_shown = (self.demos_shown + 1) % self.cards.len();
        Some((kind, self.demo_seeds.seed()))
    }
}
