//! The link between a game in progress and its saves, for the arcade and for the text prompt.

use serde_json::Value;

use super::game::RestoreError;
use crate::store::{SaveId, SavedGame, Slot, Store};

#[derive(Debug, Clone)]
pub struct SaveKeeper {
    game: &'static str,
    /// The automatic save that the game was resumed from.
    continues: Option<SaveId>,
    /// The player saw the game's hidden part after it was saved.
    seen: bool,
    /// What the player could deal again, until it is noted.
    deal: Option<String>,
}

impl SaveKeeper {
    /// For a new game. `chosen_seed` is its seed if the player can give that again.
    pub fn new(game: &'static str, chosen_seed: Option<u64>, hidden_deal: Option<String>) -> Self {
        let deal = chosen_seed.zip(hidden_deal).map(|(seed, deal)| format!("{deal} seed {seed}"));
        Self { game, continues: None, seen: false, deal }
    }

    /// Hands a save to `restore`. A save that it finds damaged is set aside.
    pub fn resume(
        game: &'static str,
        slot: Slot,
        store: &mut Store,
        restore: &mut dyn FnMut(Value) -> Result<(), RestoreError>,
    ) -> Result<Self, RestoreError> {
        let (saved, continues) = store.load(game, slot).ok_or(RestoreError::Missing)?;
        let restored = restore(saved.state);
        if restored == Err(RestoreError::Damaged) {
            store.reject(game, slot);
        }
        restored.map(|()| Self { game, continues, seen: saved.seen, deal: None })
    }

    pub fn continues(&self) -> Option<SaveId> {
        self.continues
    }

    /// Whether the player knew the game's hidden part, so that it sets no record.
    pub fn is_seen(&self) -> bool {
        self.seen
    }

    /// Call this once the game has a move. The same deal sets no record a second time.
    pub fn note_deal(&mut self, store: &mut Store) {
        if let Some(deal) = self.deal.take() {
            self.seen |= store.note_deal(self.game, deal);
        }
    }

    fn saved(&self, summary: String, state: Value) -> SavedGame {
        SavedGame { summary, state, seen: self.seen, unplayed: false }
    }

    pub fn save_as(&self, name: &str, summary: String, state: Value, store: &mut Store) -> bool {
        store.save(self.game, name, &self.saved(summary, state))
    }

    pub fn save_unfinished(&self, summary: String, state: Value, store: &mut Store) {
        store.save_unfinished(self.game, &self.saved(summary, state), self.continues);
    }

    pub fn save_unplayed(&self, summary: String, state: Value, store: &mut Store) {
        store.save_unfinished(self.game, &SavedGame { unplayed: true, ..self.saved(summary, state) }, self.continues);
    }

    pub fn save_displaced(&self, summary: String, state: Value, store: &mut Store) {
        store.save_displaced(self.game, &self.saved(summary, state), self.continues);
    }

    /// The game has shown what the saves that `is_revealed` hide. Another running copy may have done so before.
    pub fn reveal(&mut self, is_revealed: &dyn Fn(&Value) -> bool, store: &mut Store) {
        self.seen |= store.mark_seen(self.game, is_revealed);
    }

    /// The game has ended, or the player has chosen to end it.
    pub fn forget(&mut self, store: &mut Store) {
        if let Some(id) = self.continues.take() {
            store.forget(id);
        }
    }
}
