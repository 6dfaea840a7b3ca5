//! High scores and best times.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use serde::{Deserialize, Serialize};

use super::Store;

/// How many records a table keeps.
const PLACES: usize = 10;

/// A game's result. A higher score or a lower time is better.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Record {
    Score(u32),
    Millis(u32),
}

impl fmt::Display for Record {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Score(score) => score.fmt(f),
            Self::Millis(millis) => f.pad(&format!("{}.{} s", millis / 1000, millis / 100 % 10)),
        }
    }
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Unit {
    Score,
    Millis,
}

/// The best records of one way to play a game, such as a level.
#[derive(Clone, Serialize, Deserialize)]
pub struct Table {
    pub game: String,
    pub table: String,
    unit: Unit,
    best: Vec<u32>,
}

impl Table {
    /// The records, best first.
    pub fn records(&self) -> impl Iterator<Item = Record> {
        self.best.iter().copied().map(match self.unit {
            Unit::Score => Record::Score,
            Unit::Millis => Record::Millis,
        })
    }

    /// Returns how many records are ahead of `value`.
    fn enter(&mut self, value: u32) -> usize {
        let place = self.best.partition_point(|&held| match self.unit {
            Unit::Score => held >= value,
            Unit::Millis => held <= value,
        });
        self.best.insert(place, value);
        self.best.truncate(PLACES);
        place
    }

    /// The table in order, as a file edited by hand may not be.
    fn ranked(&self) -> Self {
        let mut ranked = Self { best: Vec::new(), ..self.clone() };
        for &value in &self.best {
            ranked.enter(value);
        }
        ranked
    }
}

impl Store {
    pub fn best(&mut self, game: &str, table: &str) -> Option<Record> {
        self.table(game, table)?.records().next()
    }

    /// Enters `record` in a table, and gives its place from 1, if it took one. A tie goes behind the earlier record.
    pub fn submit(&mut self, game: &str, table: &str, record: Record) -> Option<usize> {
        let (unit, value) = match record {
            Record::Score(value) => (Unit::Score, value),
            Record::Millis(value) => (Unit::Millis, value),
        };
        let first = Table { game: game.to_owned(), table: table.to_owned(), unit, best: vec![value] };
        // Counted during the merge, since another copy may have done better meanwhile.
        let ahead = Arc::new(AtomicUsize::new(0));
        let counter = ahead.clone();
        self.scores.change(&self.directory, move |tables| {
            let same = |held: &&mut Table| held.game == first.game && held.table == first.table && held.unit == unit;
            let Some(held) = tables.iter_mut().find(same) else {
                tables.push(first.clone());
                return true;
            };
            *held = held.ranked();
            let count = held.enter(value);
            counter.store(count, Ordering::Relaxed);
            count < PLACES
        });
        // If the write failed, this applies the change in memory.
        self.scores.entries(&self.directory);
        Some(ahead.load(Ordering::Relaxed) + 1).filter(|&place| place <= PLACES)
    }

    /// Every table, in the order in which they were first played.
    pub fn tables(&mut self) -> Vec<Table> {
        self.scores.fresh_entries(&self.directory).iter().map(Table::ranked).collect()
    }

    fn table(&mut self, game: &str, table: &str) -> Option<Table> {
        self.scores
            .entries(&self.directory)
            .iter()
            .rfind(|held| held.game == game && held.table == table)
            .map(Table::ranked)
    }
}
