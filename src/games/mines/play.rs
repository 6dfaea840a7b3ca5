//! A round as it is played on either display: moves, the cursor, and what the player is being told.

use std::time::Duration;

use super::grid::{Cell, Size};
use super::round::{Round, millis};
use super::rules::{Status, Tile};
use super::solver::{Hint, Move};
use crate::arcade::game::{Control, Sound};

/// The demo takes turns at pointing and at moving, so that a watcher can follow it.
const DEMO_BEAT: Duration = Duration::from_millis(200);
const DEMO_LEAD_IN: Duration = Duration::from_millis(600);

/// It stands until the next opening.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Notice {
    Hint(Hint),
    NoGuessFailed,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Ending {
    Won,
    Mine,
    GaveUp,
}

struct Demo {
    due: Duration,
    planned: Option<Move>,
}

pub struct Play {
    pub round: Round,
    pub notice: Option<Notice>,
    pub ending: Option<Ending>,
    /// Counts changes to the field and the notice, so that a display can tell that there were none.
    pub revision: u32,
    /// The cell that the last revision changed, if it changed no other.
    pub only_change: Option<Cell>,
    /// When the field or the notice last changed.
    pub changed_at: Duration,
    /// When the cursor was last moved or used.
    pub pointed_at: Duration,
    demo: Option<Demo>,
}

impl Play {
    pub fn new(round: Round, demo: bool, now: Duration) -> Self {
        let demo = demo.then_some(Demo { due: now + DEMO_LEAD_IN, planned: None });
        Self {
            round,
            notice: None,
            ending: None,
            revision: 0,
            only_change: None,
            changed_at: now,
            pointed_at: now,
            demo,
        }
    }

    pub fn is_demo(&self) -> bool {
        self.demo.is_some()
    }

    pub fn hint(&self) -> Option<&Hint> {
        match &self.notice {
            Some(Notice::Hint(hint)) => Some(hint),
            _ => None,
        }
    }

    pub fn control(&mut self, control: Control, now: Duration) -> Option<Sound> {
        let cursor = self.round.cursor;
        match control {
            Control::Select => self.make(Move::Open(cursor), now),
            Control::Flag => self.make(Move::Flag(cursor), now),
            _ => {
                self.point_at(next_to(cursor, control, self.round.field.size())?, now);
                None
            }
        }
    }

    pub fn make(&mut self, step: Move, now: Duration) -> Option<Sound> {
        let (Move::Open(cell) | Move::Flag(cell)) = step;
        self.point_at(cell, now);
        let (had_notice, was_open) = (self.notice.is_some(), self.round.field.was_opened(cell));
        let Round { field, random, .. } = &mut self.round;
        let (sound, changed_cells) = match step {
            Move::Open(_) => {
                let opened = field.open(cell, random).ok()?;
                self.notice = opened.no_guess_failed.then_some(Notice::NoGuessFailed);
                (None, opened.cells)
            }
            // The finger hides the cell, so a beep tells that the flag is down.
            Move::Flag(_) => field.flag(cell).map(|_| (Some(Sound::Click), 1)).ok()?,
        };
        self.changed(Ending::Mine, now);
        if changed_cells == 1 && !was_open && !had_notice && self.ending.is_none() {
            self.only_change = Some(cell);
        }
        sound
    }

    pub fn give_up(&mut self, now: Duration) {
        if self.round.field.status() == Status::Playing {
            self.round.field.give_up();
            self.changed(Ending::GaveUp, now);
        }
    }

    pub fn ask_for_hint(&mut self, now: Duration) {
        let Some(hint) = self.round.field.hint() else { return };
        self.point_at(hint.cell(), now);
        self.round.hinted = true;
        self.notice = Some(Notice::Hint(hint));
        self.changed(Ending::Mine, now);
    }

    /// Lets the demo point or move, if that is due.
    pub fn tick(&mut self, now: Duration) {
        if self.deadline().is_none_or(|due| now < due) {
            return;
        }
        let Some(demo) = &mut self.demo else { return };
        demo.due = now + DEMO_BEAT;
        if let Some(step) = demo.planned.take() {
            self.make(step, now);
            return;
        }
        demo.planned = self.round.field.next_move(self.round.cursor);
        match demo.planned {
            Some(Move::Open(cell) | Move::Flag(cell)) => self.point_at(cell, now),
            None => self.give_up(now),
        }
    }

    pub fn deadline(&self) -> Option<Duration> {
        if self.ending.is_some() { None } else { Some(self.demo.as_ref()?.due) }
    }

    /// The number under the cursor, or 0.
    pub fn number_at_cursor(&self) -> usize {
        if let Tile::Number(number) = self.round.field.tile(self.round.cursor) { number.into() } else { 0 }
    }

    fn point_at(&mut self, cell: Cell, now: Duration) {
        (self.round.cursor, self.pointed_at) = (cell, now);
    }

    fn changed(&mut self, if_lost: Ending, now: Duration) {
        self.round.moved(now);
        self.only_change = None;
        (self.revision, self.changed_at) = (self.revision.wrapping_add(1), now);
        self.ending = match self.round.field.status() {
            Status::Won => Some(Ending::Won),
            Status::Lost => Some(if_lost),
            Status::Ready | Status::Playing => return,
        };
        self.notice = None;
    }
}

/// The cell that a direction leads to, if it is in the field.
pub fn next_to(Cell { row, column }: Cell, control: Control, size: Size) -> Option<Cell> {
    let next = match control {
        Control::Up => Cell::new(row.wrapping_sub(1), column),
        Control::Down => Cell::new(row + 1, column),
        Control::Left => Cell::new(row, column.wrapping_sub(1)),
        Control::Right => Cell::new(row, column + 1),
        _ => return None,
    };
    size.contains(next).then_some(next)
}

/// Even beats of time, for what blinks or takes turns.
#[derive(Clone, Copy)]
pub struct Beat {
    pub since: Duration,
    pub millis: u32,
}

impl Beat {
    /// How many beats are over.
    pub fn count(self, now: Duration) -> usize {
        (self.millis_passed(now) / self.millis) as usize
    }

    pub fn next(self, now: Duration) -> Duration {
        let fraction = Duration::new(0, now.saturating_sub(self.since).subsec_nanos() % 1_000_000);
        now - fraction + Duration::from_millis((self.millis - self.millis_passed(now) % self.millis).into())
    }

    /// The count starts again each day, so that a kit left on for months still blinks.
    fn millis_passed(self, now: Duration) -> u32 {
        let passed = now.saturating_sub(self.since);
        millis(Duration::new(passed.as_secs() % 86_400, passed.subsec_nanos()))
    }
}
