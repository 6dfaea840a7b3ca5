//! Saved games. All are entries of one file, so a name never comes near a path.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use serde_json::value::RawValue;

use super::Store;

/// Where a game is saved. Each game has its own slots.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Slot<'a> {
    /// The unfinished game, saved on leaving.
    Auto,
    Named(&'a str),
}

impl<'a> Slot<'a> {
    fn name(self) -> Option<&'a str> {
        match self {
            Self::Auto => None,
            Self::Named(name) => Some(name),
        }
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct SaveInfo {
    pub game: String,
    /// `None` for the unfinished game.
    pub name: Option<String>,
    pub summary: String,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Save {
    game: String,
    name: Option<String>,
    summary: String,
    /// Left as text, so that other saves cost little time and memory when one is loaded.
    state: Box<RawValue>,
}

/// A game and one of its slots.
struct Key(String, Option<String>);

impl Key {
    fn new(game: &str, slot: Slot) -> Self {
        Self(game.to_owned(), slot.name().map(str::to_owned))
    }

    fn find(&self, saves: &[Save]) -> Option<usize> {
        saves.iter().position(|save| save.game == self.0 && save.name == self.1)
    }

    fn remove(&self, saves: &mut Vec<Save>) -> bool {
        self.find(saves).map(|index| saves.remove(index)).is_some()
    }
}

impl Store {
    /// Saves over what the slot holds. Returns false if the save will not outlast this store.
    /// A store in memory only promises no more than that, and returns true.
    pub fn save(&mut self, game: &str, slot: Slot, summary: &str, state: Value) -> bool {
        let Ok(state) = RawValue::from_string(state.to_string()) else { return false };
        let key = Key::new(game, slot);
        let save = Save { game: key.0.clone(), name: key.1.clone(), summary: summary.to_owned(), state };
        self.saves.change(&self.directory, move |saves| {
            key.remove(saves);
            saves.push(save.clone());
            true
        })
    }

    pub fn load(&mut self, game: &str, slot: Slot) -> Option<Value> {
        let saves = self.saves.fresh_entries(&self.directory);
        let state = serde_json::from_str(saves[Key::new(game, slot).find(saves)?].state.get());
        state.inspect_err(|_| self.reject(game, slot)).ok()
    }

    /// Returns whether there was such a save, and it is gone for good.
    pub fn delete(&mut self, game: &str, slot: Slot) -> bool {
        let key = Key::new(game, slot);
        self.holds(&key) && self.saves.change(&self.directory, move |saves| key.remove(saves))
    }

    /// Takes out a save that its game found damaged. A copy of the file as it was is set aside.
    pub fn reject(&mut self, game: &str, slot: Slot) {
        if self.holds(&Key::new(game, slot)) {
            self.saves.keep_a_copy();
            self.delete(game, slot);
        }
    }

    /// Gives a save another name. Returns false, and replaces nothing, if that name is taken.
    pub fn rename(&mut self, game: &str, old: &str, new: &str) -> bool {
        let (old, new) = (Key::new(game, Slot::Named(old)), Key::new(game, Slot::Named(new)));
        self.saves.change(&self.directory, move |saves| {
            let (Some(index), None) = (old.find(saves), new.find(saves)) else { return false };
            saves[index].name = new.1.clone();
            true
        })
    }

    /// Copies the unfinished game to a named save. Returns false, and replaces nothing, if that name is taken.
    pub fn keep(&mut self, game: &str, name: &str) -> bool {
        let (unfinished, new) = (Key::new(game, Slot::Auto), Key::new(game, Slot::Named(name)));
        self.saves.change(&self.directory, move |saves| {
            let (Some(index), None) = (unfinished.find(saves), new.find(saves)) else { return false };
            saves.push(Save { name: new.1.clone(), ..saves[index].clone() });
            true
        })
    }

    /// Every save, oldest first. The order is the file's own and owes nothing to the clock.
    pub fn saves(&mut self) -> Vec<SaveInfo> {
        let info =
            |save: &Save| SaveInfo { game: save.game.clone(), name: save.name.clone(), summary: save.summary.clone() };
        self.saves.fresh_entries(&self.directory).iter().map(info).collect()
    }

    fn holds(&mut self, key: &Key) -> bool {
        key.find(self.saves.fresh_entries(&self.directory)).is_some()
    }
}
