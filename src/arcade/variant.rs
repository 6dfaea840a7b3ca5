//! One way to play a game, such as minesweeper's duel, with its settings in the store.

use super::game::{Choices, Game};
use crate::store::Store;

pub struct Variant {
    pub game: Box<dyn Game>,
    /// The game's name, which starts each stored key.
    name: &'static str,
    /// The player has changed a setting that is not stored yet.
    changed: bool,
    /// The game's habits as they are stored.
    habits: Vec<(&'static str, &'static str)>,
}

impl Variant {
    pub fn new(name: &'static str, game: Box<dyn Game>) -> Self {
        Self { habits: game.habits(), game, name, changed: false }
    }

    fn load(&mut self, key: &str, store: &mut Store) {
        if let Some(value) = store.setting(&format!("{}.{key}", self.name)) {
            self.game.set(key, &value);
        }
    }

    pub fn load_settings(&mut self, store: &mut Store) {
        // One setting can add others to the list.
        let mut index = 0;
        while let Some(key) = self.game.settings().get(index).map(|setting| setting.key) {
            self.load(key, store);
            index += 1;
        }
    }

    pub fn load_habits(&mut self, store: &mut Store) {
        for (key, _) in self.game.habits() {
            self.load(key, store);
        }
        self.habits = self.game.habits();
    }

    /// Stores what has changed, and tells whether any setting has.
    pub fn store(&mut self, store: &mut Store) -> bool {
        let habits = self.game.habits();
        for (key, value) in habits.iter().filter(|habit| !self.habits.contains(habit)) {
            store.set_setting(&format!("{}.{key}", self.name), value);
        }
        self.habits = habits;
        if self.changed {
            for setting in self.game.settings() {
                store.set_setting(&format!("{}.{}", self.name, setting.key), &setting.value);
            }
        }
        std::mem::take(&mut self.changed)
    }

    /// Named choices wrap around; numbers stop at their ends.
    pub fn step_setting(&mut self, index: usize, step: i32) {
        let Some(setting) = self.game.settings().into_iter().nth(index) else { return };
        let value = match setting.choices {
            Choices::Named(names) => {
                let place = names.iter().position(|name| *name == setting.value);
                let next = place.map_or(0, |place| (place as i32 + step.signum()).rem_euclid(names.len() as i32));
                names.get(next as usize).copied().unwrap_or_default().to_owned()
            }
            Choices::Numbers(low, high) => {
                setting.value.parse().unwrap_or(low).saturating_add_signed(step).min(high).max(low).to_string()
            }
        };
        self.game.set(setting.key, &value);
        self.changed = true;
    }
}
