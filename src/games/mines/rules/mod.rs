//! The rules of minesweeper. They know no clock: the timer belongs to whoever shows the game.

mod advice;
mod snapshot;
#[cfg(test)]
mod tests;

use serde::{Deserialize, Serialize};

use super::deal;
use super::grid::{Cell, Size};
use super::layout::Layout;
use super::level::Spec;
pub use crate::arcade::game::Status;
use crate::random::Random;

/// What the player sees in a cell. At the end nothing is covered.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Tile {
    Covered,
    /// At the end, a right flag.
    Flag,
    Number(u8),
    Mine,
    Exploded,
    WrongFlag,
}

impl Tile {
    /// The cell as a script's `print state` gives it.
    pub fn symbol(self) -> char {
        match self {
            Self::Covered => '#',
            Self::Flag | Self::WrongFlag => 'F',
            Self::Number(number) => char::from(b'0' + number),
            Self::Mine | Self::Exploded => '*',
        }
    }
}

/// What a move that was accepted opened. [`Minefield::status`] tells whether it ended the game.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Opened {
    pub cells: usize,
    /// This was the first opening, and an ordinary field was dealt because no no-guess field turned up.
    pub no_guess_failed: bool,
}

/// Why a move changed nothing.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Refusal {
    GameOver,
    Outside,
    Flagged,
    /// An open cell cannot be flagged, and this one has no neighbour left to open.
    AlreadyOpen,
    /// A chord needs as many flags around the number as it says.
    FlagsDiffer,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Cover {
    Covered,
    Flagged,
    Open,
}

/// Where the mines come from.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Origin {
    Random,
    NoGuess,
    NoGuessFailed,
    Layout,
}

/// One game. Its serde form is a stored format, and is checked when it is loaded.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "snapshot::Snapshot", into = "snapshot::Snapshot")]
pub struct Minefield {
    origin: Origin,
    /// Empty until a random field's first opening.
    layout: Layout,
    mines: usize,
    covers: Vec<Cover>,
    flags: usize,
    /// Safe cells that are open.
    opened: usize,
    lost: bool,
}

impl Minefield {
    /// A game whose mines are laid at its first opening.
    pub fn new(spec: Spec, no_guess: bool) -> Self {
        let origin = if no_guess { Origin::NoGuess } else { Origin::Random };
        Self::covered(origin, Layout::empty(spec.size()), spec.mines())
    }

    /// A game whose mines never move, not even from under the first opening.
    pub fn with_layout(layout: Layout) -> Self {
        let mines = layout.mines();
        Self::covered(Origin::Layout, layout, mines)
    }

    fn covered(origin: Origin, layout: Layout, mines: usize) -> Self {
        let covers = vec![Cover::Covered; layout.size().area()];
        Self { origin, layout, mines, covers, flags: 0, opened: 0, lost: false }
    }

    /// A new game of the same kind, or on the same layout.
    pub fn again(&self) -> Self {
        match self.spec() {
            Some(spec) => Self::new(spec, self.origin != Origin::Random),
            None => Self::with_layout(self.layout.clone()),
        }
    }

    pub fn size(&self) -> Size {
        self.layout.size()
    }

    pub fn mines(&self) -> usize {
        self.mines
    }

    /// `None` for a game on a given layout.
    pub fn spec(&self) -> Option<Spec> {
        if self.origin == Origin::Layout { None } else { Spec::new(self.size(), self.mines).ok() }
    }

    pub fn has_same_mines(&self, other: &Self) -> bool {
        self.layout == other.layout
    }

    /// Whether logic alone finishes the field. It turns false if no such field could be dealt.
    pub fn is_no_guess(&self) -> bool {
        self.origin == Origin::NoGuess
    }

    pub fn status(&self) -> Status {
        match self.opened {
            _ if self.lost => Status::Lost,
            0 => Status::Ready,
            opened if opened + self.mines == self.covers.len() => Status::Won,
            _ => Status::Playing,
        }
    }

    pub fn is_over(&self) -> bool {
        self.status().is_over()
    }

    /// Mines less flags, which is negative with too many flags; 0 once the game is won.
    pub fn mines_left(&self) -> i32 {
        if self.status() == Status::Won { 0 } else { self.mines as i32 - self.flags as i32 }
    }

    /// See [`Layout::three_bv`]. It says something about the mines, so it is `None` until the game is over.
    pub fn three_bv(&self) -> Option<usize> {
        self.is_over().then(|| self.layout.three_bv())
    }

    /// What the player sees in a cell of the field.
    pub fn tile(&self, cell: Cell) -> Tile {
        match (self.cover(cell), self.layout.number(cell), self.is_over()) {
            (Cover::Covered, _, false) => Tile::Covered,
            (Cover::Flagged, Some(_), true) => Tile::WrongFlag,
            (Cover::Flagged, ..) => Tile::Flag,
            (_, Some(number), _) => Tile::Number(number),
            (Cover::Open, None, _) => Tile::Exploded,
            (Cover::Covered, None, true) => Tile::Mine,
        }
    }

    /// Tells a cell that the player opened from one that only the end shows.
    pub fn was_opened(&self, cell: Cell) -> bool {
        self.cover(cell) == Cover::Open
    }

    /// Each row as [`Tile::symbol`]s.
    pub fn rows(&self) -> Vec<String> {
        self.size().spell(&|cell| self.tile(cell).symbol())
    }

    /// Opens a covered cell, or chords on a number. Only the first opening draws from `random`.
    pub fn open(&mut self, cell: Cell, random: &mut Random) -> Result<Opened, Refusal> {
        let targets = match self.playable(cell)? {
            Cover::Flagged => return Err(Refusal::Flagged),
            Cover::Covered => vec![cell],
            Cover::Open => self.chord(cell)?,
        };
        let no_guess_failed = self.status() == Status::Ready && !self.lay_mines(cell, random);
        Ok(Opened { cells: self.spread(targets), no_guess_failed })
    }

    /// Sets or clears a flag, and tells whether the cell now has one.
    pub fn flag(&mut self, cell: Cell) -> Result<bool, Refusal> {
        let (cover, flags) = match self.playable(cell)? {
            Cover::Open => return Err(Refusal::AlreadyOpen),
            Cover::Covered => (Cover::Flagged, self.flags + 1),
            Cover::Flagged => (Cover::Covered, self.flags - 1),
        };
        self.flags = flags;
        self.covers[self.layout.size().index(cell)] = cover;
        Ok(cover == Cover::Flagged)
    }

    /// Loses a game that is under way. Before the first opening there is nothing to give up.
    pub fn give_up(&mut self) {
        self.lost |= self.status() == Status::Playing;
    }

    fn cover(&self, cell: Cell) -> Cover {
        self.covers[self.size().index(cell)]
    }

    fn playable(&self, cell: Cell) -> Result<Cover, Refusal> {
        if self.is_over() {
            return Err(Refusal::GameOver);
        }
        self.size().contains(cell).then(|| self.cover(cell)).ok_or(Refusal::Outside)
    }

    /// The cells that a chord on `cell` opens.
    fn chord(&self, cell: Cell) -> Result<Vec<Cell>, Refusal> {
        let around = |cover| self.size().around(cell).filter(move |&other| self.cover(other) == cover);
        let covered: Vec<_> = around(Cover::Covered).collect();
        if covered.is_empty() {
            Err(Refusal::AlreadyOpen)
        } else if self.layout.number(cell) != Some(around(Cover::Flagged).count() as u8) {
            Err(Refusal::FlagsDiffer)
        } else {
            Ok(covered)
        }
    }

    /// False if a no-guess field was wanted and none turned up.
    fn lay_mines(&mut self, first: Cell, random: &mut Random) -> bool {
        let Some(spec) = self.spec() else { return true };
        let no_guess = if self.is_no_guess() { deal::no_guess(spec, first, random) } else { None };
        let failed = self.is_no_guess() && no_guess.is_none();
        if failed {
            self.origin = Origin::NoGuessFailed;
        }
        self.layout = no_guess.unwrap_or_else(|| deal::any(spec, first, random));
        !failed
    }

    /// Opens covered cells and the areas behind them, and counts the safe ones.
    fn spread(&mut self, mut pending: Vec<Cell>) -> usize {
        let (size, before) = (self.size(), self.opened);
        for &cell in &pending {
            self.covers[size.index(cell)] = Cover::Open;
        }
        while let Some(cell) = pending.pop() {
            let Some(number) = self.layout.number(cell) else {
                self.lost = true;
                continue;
            };
            self.opened += 1;
            if number == 0 {
                for other in size.around(cell) {
                    if self.cover(other) == Cover::Covered {
                        self.covers[size.index(other)] = Cover::Open;
                        pending.push(other);
                    }
                }
            }
        }
        self.opened - before
    }
}
