//! Saved games. All are entries of one file, so a name is never part of a path.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use serde_json::value::RawValue;

use super::Store;

/// The longest new name, in characters.
pub const NAME_LIMIT: usize = 100;
const DISPLACED_PREFIX: &str = "unfinished ";
/// The keys of a state that change while the player only looks.
const NOT_MOVES: [&str; 2] = ["millis", "cursor"];

/// Where a game is saved. Each game has its own slots.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Slot<'a> {
    /// The unfinished game, saved on leaving.
    Auto,
    Named(&'a str),
}

impl<'a> Slot<'a> {
    pub fn of(name: Option<&'a str>) -> Self {
        name.map_or(Self::Auto, Self::Named)
    }

    fn name(self) -> Option<&'a str> {
        match self {
            Self::Auto => None,
            Self::Named(name) => Some(name),
        }
    }
}

/// A hash of a saved state. It finds that save again, even after another running copy has moved it to another slot.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct SaveId(u64);

/// A game on its way into the store or out of it.
#[derive(Debug, Clone, PartialEq)]
pub struct SavedGame {
    /// A line for lists.
    pub summary: String,
    pub state: Value,
    /// The player has seen what this game hides, so it sets no record.
    pub seen: bool,
    /// It has no move yet, so nothing is lost when another game takes its slot.
    pub unplayed: bool,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct SaveInfo {
    pub game: String,
    /// `None` for the unfinished game.
    pub name: Option<String>,
    pub summary: String,
    /// The unfinished game, or a displaced one: the player did not name it.
    pub is_automatic: bool,
    pub id: SaveId,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Entry {
    game: String,
    name: Option<String>,
    summary: String,
    /// It was the unfinished game until another one took that slot.
    #[serde(default, skip_serializing_if = "is_false")]
    displaced: bool,
    #[serde(default, skip_serializing_if = "is_false")]
    seen: bool,
    #[serde(default, skip_serializing_if = "is_false")]
    unplayed: bool,
    /// Left as text, so that other saves cost little time and memory when one is loaded.
    state: Box<RawValue>,
}

fn is_false(flag: &bool) -> bool {
    !flag
}

impl Entry {
    fn new(game: &str, slot: Slot, saved: &SavedGame) -> Self {
        Self {
            game: game.to_owned(),
            name: slot.name().map(str::to_owned),
            summary: saved.summary.clone(),
            displaced: false,
            seen: saved.seen,
            unplayed: saved.unplayed,
            state: RawValue::from_string(saved.state.to_string()).unwrap_or_default(),
        }
    }

    /// FNV-1a.
    fn id(&self) -> SaveId {
        let bytes = self.game.bytes().chain(self.state.get().bytes());
        SaveId(bytes.fold(0xCBF2_9CE4_8422_2325, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01B3)))
    }

    /// What the player's moves have made of the game.
    fn position(&self) -> Option<Value> {
        let mut state: Value = self.state.get().parse().ok()?;
        if let Some(keys) = state.as_object_mut() {
            keys.retain(|key, _| !NOT_MOVES.contains(&key.as_str()));
        }
        Some(state)
    }

    fn is_automatic(&self) -> bool {
        self.name.is_none() || self.displaced
    }
}

/// A game and one of its slots.
struct Key(String, Option<String>);

impl Key {
    fn new(game: &str, slot: Slot) -> Self {
        Self(game.to_owned(), slot.name().map(str::to_owned))
    }

    fn find(&self, entries: &[Entry]) -> Option<usize> {
        entries.iter().position(|entry| entry.game == self.0 && entry.name == self.1)
    }

    fn take(&self, entries: &mut Vec<Entry>) -> Option<Entry> {
        self.find(entries).map(|index| entries.remove(index))
    }
}

/// What the player asks for happens at once or not at all. Each of these returns whether it happened.
impl Store {
    /// Replaces a save of the same name.
    pub fn save(&mut self, game: &str, name: &str, saved: &SavedGame) -> bool {
        let (key, entry) = (Key::new(game, Slot::Named(name)), Entry::new(game, Slot::Named(name), saved));
        self.saves.change_now(&self.directory, &|entries| {
            key.take(entries);
            entries.push(entry.clone());
            true
        })
    }

    pub fn delete(&mut self, game: &str, slot: Slot) -> bool {
        let key = Key::new(game, slot);
        self.holds(&key) && self.saves.change_now(&self.directory, &|entries| key.take(entries).is_some())
    }

    /// Replaces nothing if the new name is taken.
    pub fn rename(&mut self, game: &str, old: &str, new: &str) -> bool {
        let (old, new) = (Key::new(game, Slot::Named(old)), Key::new(game, Slot::Named(new)));
        self.saves.change_now(&self.directory, &|entries| {
            let (Some(index), None) = (old.find(entries), new.find(entries)) else { return false };
            (entries[index].name, entries[index].displaced) = (new.1.clone(), false);
            true
        })
    }

    /// Copies the unfinished game to a named save. Replaces nothing if that name is taken.
    pub fn keep(&mut self, game: &str, name: &str) -> bool {
        let (unfinished, new) = (Key::new(game, Slot::Auto), Key::new(game, Slot::Named(name)));
        self.saves.change_now(&self.directory, &|entries| {
            let (Some(index), None) = (unfinished.find(entries), new.find(entries)) else { return false };
            entries.push(Entry { name: new.1.clone(), ..entries[index].clone() });
            true
        })
    }
}

/// What is stored automatically is tried again later if the disk refuses it.
/// `continues` is the automatic save that the game was resumed from, which is now out of date.
impl Store {
    /// Another unfinished game in that slot is kept as a displaced one.
    pub fn save_unfinished(&mut self, game: &str, saved: &SavedGame, continues: Option<SaveId>) {
        let (key, entry) = (Key::new(game, Slot::Auto), Entry::new(game, Slot::Auto, saved));
        self.saves.change(&self.directory, move |entries| {
            remove_automatic(entries, continues);
            if let Some(other) = key.take(entries) {
                add_displaced(entries, other);
            }
            entries.push(entry.clone());
            true
        });
    }

    /// Keeps a game that the player has left for another save.
    pub fn save_displaced(&mut self, game: &str, saved: &SavedGame, continues: Option<SaveId>) {
        let entry = Entry::new(game, Slot::Auto, saved);
        self.saves.change(&self.directory, move |entries| {
            remove_automatic(entries, continues);
            add_displaced(entries, entry.clone());
            true
        });
    }

    /// Removes the automatic save of a game that has ended.
    pub fn forget(&mut self, continues: SaveId) {
        if self.saves().iter().any(|save| save.is_automatic && save.id == continues) {
            self.saves.change(&self.directory, move |entries| remove_automatic(entries, Some(continues)));
        }
    }

    /// Sets [`SavedGame::seen`] in each of a game's saves whose state `is_revealed`.
    /// Returns whether one of those had it already.
    pub fn mark_seen(&mut self, game: &str, is_revealed: &dyn Fn(&Value) -> bool) -> bool {
        let (mut revealed, mut was_seen) = (Vec::new(), false);
        for entry in self.saves.fresh_entries(&self.directory) {
            if entry.game == game && entry.state.get().parse().is_ok_and(|state| is_revealed(&state)) {
                if entry.seen {
                    was_seen = true;
                } else {
                    revealed.push(entry.id());
                }
            }
        }
        if !revealed.is_empty() {
            self.saves.change(&self.directory, move |entries| {
                for entry in entries {
                    entry.seen |= revealed.contains(&entry.id());
                }
                true
            });
        }
        was_seen
    }

    /// Removes a save that its game found damaged. A copy of the file as it was is set aside.
    pub fn reject(&mut self, game: &str, slot: Slot) {
        let key = Key::new(game, slot);
        if self.holds(&key) {
            self.saves.keep_a_copy();
            self.saves.change(&self.directory, move |entries| key.take(entries).is_some());
        }
    }
}

impl Store {
    /// The id comes only with an automatic save, which is out of date as soon as its game goes on.
    pub fn load(&mut self, game: &str, slot: Slot) -> Option<(SavedGame, Option<SaveId>)> {
        let entries = self.saves.fresh_entries(&self.directory);
        let entry = &entries[Key::new(game, slot).find(entries)?];
        match entry.state.get().parse() {
            Ok(state) => {
                let saved =
                    SavedGame { summary: entry.summary.clone(), state, seen: entry.seen, unplayed: entry.unplayed };
                Some((saved, entry.is_automatic().then(|| entry.id())))
            }
            Err(_) => {
                self.reject(game, slot);
                None
            }
        }
    }

    /// Every save, in the file's order: oldest first, whatever the clock says.
    pub fn saves(&mut self) -> Vec<SaveInfo> {
        let info = |entry: &Entry| SaveInfo {
            game: entry.game.clone(),
            name: entry.name.clone(),
            summary: entry.summary.clone(),
            is_automatic: entry.is_automatic(),
            id: entry.id(),
        };
        self.saves.fresh_entries(&self.directory).iter().map(info).collect()
    }

    fn holds(&mut self, key: &Key) -> bool {
        key.find(self.saves.fresh_entries(&self.directory)).is_some()
    }
}

fn remove_automatic(entries: &mut Vec<Entry>, id: Option<SaveId>) -> bool {
    let found = entries.iter().position(|entry| entry.is_automatic() && Some(entry.id()) == id);
    found.map(|index| entries.remove(index)).is_some()
}

/// Names the entry `unfinished N`, unless it holds no move that another save lacks.
fn add_displaced(entries: &mut Vec<Entry>, entry: Entry) {
    let named = || entries.iter().filter(|other| other.game == entry.game && other.name.is_some());
    let position = entry.position();
    if entry.unplayed || position.is_some() && named().any(|other| other.position() == position) {
        return;
    }
    let number_of = |other: &Entry| other.name.as_ref()?.strip_prefix(DISPLACED_PREFIX)?.parse::<u32>().ok();
    let number = named().filter_map(number_of).max().map_or(1, |last| u64::from(last) + 1);
    entries.push(Entry { name: Some(format!("{DISPLACED_PREFIX}{number}")), displaced: true, ..entry });
}
