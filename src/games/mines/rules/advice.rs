//! Asks the solver about a game.

use super::{Minefield, Status, Tile};
use crate::games::mines::grid::Cell;
use crate::games::mines::solver::{self, Hint, Move, Position};

impl Minefield {
    /// What a game that is not over shows.
    pub fn position(&self) -> Position {
        let number = |cell| if let Tile::Number(number) = self.tile(cell) { Some(number) } else { None };
        Position::new(self.size(), self.mines(), self.size().cells().map(number).collect())
    }

    /// `None` once the game is over.
    pub fn hint(&self) -> Option<Hint> {
        match self.status() {
            Status::Won | Status::Lost => None,
            Status::Ready if self.spec().is_some() => Some(Hint::Start { cell: solver::first_opening(self.size()) }),
            Status::Ready | Status::Playing => solver::hint(&self.position()),
        }
    }

    /// The demo's move after one at `last`, or `None` once the game is over.
    pub fn next_move(&self, last: Cell) -> Option<Move> {
        if self.is_over() {
            None
        } else {
            solver::next_move(&self.position(), &|cell| self.tile(cell) == Tile::Flag, last)
        }
    }
}
