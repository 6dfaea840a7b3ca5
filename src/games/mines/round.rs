//! One game with its timer: what is saved, and what may set a record.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::grid::Cell;
use super::rules::{Minefield, Status};
use crate::random::Random;
use crate::store::Record;

#[derive(Clone)]
pub struct Round {
    pub field: Minefield,
    pub random: Random,
    pub cursor: Cell,
    pub hinted: bool,
    /// The time played before `running_since`.
    banked: Duration,
    running_since: Option<Duration>,
    three_bv: usize,
}

/// Saves that exist must keep loading, so add to this form and never change it.
#[derive(Serialize, Deserialize)]
struct Snapshot {
    field: Minefield,
    random: Random,
    cursor: [u8; 2],
    hinted: bool,
    millis: u32,
}

impl Round {
    pub fn new(field: Minefield, seed: u64) -> Self {
        let cursor = Cell::new(field.size().rows / 2, field.size().columns / 2);
        let random = Random::new(seed);
        Self { field, random, cursor, hinted: false, banked: Duration::ZERO, running_since: None, three_bv: 0 }
    }

    /// Starts or stops the timer, as the field's last move asks.
    pub fn moved(&mut self, now: Duration) {
        let is_running = self.field.status() == Status::Playing;
        if is_running != self.running_since.is_some() {
            self.banked = self.elapsed(now);
            self.running_since = is_running.then_some(now);
        }
        self.three_bv = self.field.three_bv().unwrap_or(0);
    }

    pub fn elapsed(&self, now: Duration) -> Duration {
        self.banked + self.running_since.map_or(Duration::ZERO, |since| now.saturating_sub(since))
    }

    /// The timer as `M:SS`.
    pub fn clock(&self, now: Duration) -> String {
        let seconds = millis(self.elapsed(now)) / 1000;
        format!("{}:{:02}", seconds / 60, seconds % 60)
    }

    /// When [`Self::clock`] next changes.
    pub fn next_second(&self, now: Duration) -> Option<Duration> {
        let into_second = Duration::new(0, self.elapsed(now).subsec_nanos());
        self.running_since.map(|_| now + Duration::from_secs(1) - into_second)
    }

    /// The time and the 3BV, once the game is over.
    pub fn result(&self) -> Option<(Record, usize)> {
        self.field.is_over().then(|| (Record::Millis(millis(self.banked)), self.three_bv))
    }

    /// The time of a win that was unaided, on a field that the player could not know.
    pub fn record(&self) -> Option<Record> {
        let counts = self.field.status() == Status::Won && !self.hinted && self.field.spec().is_some();
        counts.then(|| Record::Millis(millis(self.banked)))
    }

    /// Whether this round's hints or its end have shown the player mines that a saved round still hides.
    pub fn has_revealed(&self, snapshot: &Value) -> bool {
        let has_shown = self.hinted || self.field.is_over();
        has_shown
            && Self::restore(snapshot.clone(), Duration::ZERO)
                .is_some_and(|saved| saved.field.has_same_mines(&self.field))
    }

    /// What decides the mines, besides the seed and the first cell. `None` for a layout.
    pub fn hidden_deal(&self) -> Option<String> {
        self.field.spec().map(|spec| format!("{}/{}", spec.size(), spec.mines()))
    }

    /// The record table's name. It is stored, so it never changes.
    pub fn table(&self) -> String {
        let Some(spec) = self.field.spec() else { return "layout".to_owned() };
        let name = spec.level().map_or_else(|| format!("{}/{}", spec.size(), spec.mines()), |it| it.name().to_owned());
        if self.field.is_no_guess() { name + " no-guess" } else { name }
    }

    pub fn snapshot(&self, now: Duration) -> Value {
        let snapshot = Snapshot {
            field: self.field.clone(),
            random: self.random.clone(),
            cursor: [self.cursor.row as u8, self.cursor.column as u8],
            hinted: self.hinted,
            millis: millis(self.elapsed(now)),
        };
        serde_json::to_value(snapshot).unwrap_or_default()
    }

    /// `None` if the snapshot is damaged. A finished game is never saved, and would set its record again.
    pub fn restore(snapshot: Value, now: Duration) -> Option<Self> {
        let Snapshot { field, random, cursor: [row, column], hinted, millis } =
            serde_json::from_value(snapshot).ok()?;
        let cursor = Cell::new(row.into(), column.into());
        let running_since = (field.status() == Status::Playing).then_some(now);
        let banked = Duration::from_millis(millis.into());
        let is_sound = field.size().contains(cursor) && !field.is_over();
        is_sound.then_some(Self { field, random, cursor, hinted, banked, running_since, three_bv: 0 })
    }
}

/// Whole milliseconds, which stop after 49 days.
pub fn millis(time: Duration) -> u32 {
    u32::try_from(time.as_millis()).unwrap_or(u32::MAX)
}
