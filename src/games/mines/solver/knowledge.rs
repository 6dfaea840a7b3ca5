//! What is known about each cell, and what follows from single numbers.
//!
//! Cells are *spots* here: indexes into the field with a border around it, so that every cell has eight neighbours.

use super::Position;
use super::budget::Stop;
use super::neighbours::Neighbours;
use crate::games::mines::grid::{Cell, Size};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Mark {
    Unknown,
    Mine,
    /// Proved safe, and still covered.
    Safe,
    Open,
    Border,
}

/// What one number says: `cells` hold exactly `mines` mines.
#[derive(Debug, Clone, Copy)]
pub struct Clue {
    pub spot: usize,
    pub cells: Neighbours,
    pub mines: u8,
}

#[derive(Debug, Clone, Copy)]
struct SpotState {
    mark: Mark,
    /// Neighbours that are unknown.
    unknown: i8,
    /// The cell's number, once it is open, less the known mines around it.
    missing: i8,
}

#[derive(Debug, Clone)]
pub struct Knowledge {
    size: Size,
    spots: Vec<SpotState>,
    /// Open cells that had unknown neighbours at the last check.
    numbers: Vec<usize>,
    /// Open cells that decide their neighbours, or contradict them.
    pending: Vec<usize>,
    /// The spots marked [`Mark::Safe`], until the caller takes them.
    pub safe: Vec<usize>,
    pub unknown: usize,
    /// Mines that are not marked; negative in an impossible position.
    pub mines_left: i32,
}

impl Knowledge {
    pub fn covered(size: Size, mines: usize) -> Self {
        let border = SpotState { mark: Mark::Border, unknown: 8, missing: 0 };
        let mut spots = vec![border; (size.columns + 2) * (size.rows + 2)];
        let span = |at: usize, len: usize| 1 + i8::from(at > 0) + i8::from(at + 1 < len);
        for (row, spots) in spots.chunks_mut(size.columns + 2).skip(1).take(size.rows).enumerate() {
            for (column, spot) in spots[1..=size.columns].iter_mut().enumerate() {
                let unknown = span(row, size.rows) * span(column, size.columns) - 1;
                *spot = SpotState { mark: Mark::Unknown, unknown, missing: 0 };
            }
        }
        let (numbers, pending, safe) = Default::default();
        Self { size, spots, numbers, pending, safe, unknown: size.area(), mines_left: mines as i32 }
    }

    /// What the position shows, with nothing deduced yet.
    pub fn of(position: &Position) -> Self {
        let mut known = Self::covered(position.size, position.mines);
        for (cell, number) in position.size.cells().zip(&position.numbers) {
            if let Some(number) = *number {
                known.open(known.spot(cell), number);
            }
        }
        known
    }

    pub fn size(&self) -> Size {
        self.size
    }

    pub fn spot_count(&self) -> usize {
        self.spots.len()
    }

    pub fn spot(&self, cell: Cell) -> usize {
        (cell.row + 1) * (self.size.columns + 2) + cell.column + 1
    }

    pub fn cell(&self, spot: usize) -> Cell {
        Cell::new(spot / (self.size.columns + 2) - 1, spot % (self.size.columns + 2) - 1)
    }

    pub fn around(&self, spot: usize) -> [usize; 8] {
        let (above, below) = (spot - (self.size.columns + 2), spot + self.size.columns + 2);
        [above - 1, above, above + 1, spot - 1, spot + 1, below - 1, below, below + 1]
    }

    pub fn mark(&self, spot: usize) -> Mark {
        self.spots[spot].mark
    }

    pub fn marked(&self, mark: Mark) -> impl Iterator<Item = usize> {
        (0..self.spots.len()).filter(move |&spot| self.mark(spot) == mark)
    }

    /// Shows the number of a spot that is unknown or safe.
    pub fn open(&mut self, spot: usize, number: u8) {
        if self.mark(spot) == Mark::Unknown {
            self.decide(spot, Mark::Open);
        }
        let state = &mut self.spots[spot];
        state.mark = Mark::Open;
        state.missing += number as i8;
        if state.missing > 0 && state.missing < state.unknown {
            self.numbers.push(spot);
        } else if state.missing != 0 || state.unknown != 0 {
            self.pending.push(spot);
        }
    }

    /// Gives an unknown spot its mark.
    pub fn decide(&mut self, spot: usize, mark: Mark) {
        let is_mine = mark == Mark::Mine;
        self.spots[spot].mark = mark;
        self.unknown -= 1;
        self.mines_left -= i32::from(is_mine);
        if mark == Mark::Safe {
            self.safe.push(spot);
        }
        for other in self.around(spot) {
            let state = &mut self.spots[other];
            state.unknown -= 1;
            state.missing -= i8::from(is_mine);
            // Only the step that reaches a limit counts: the number is pending from then on.
            if state.mark == Mark::Open && state.missing == if is_mine { 0 } else { state.unknown } {
                self.pending.push(other);
            }
        }
    }

    /// Marks all that single numbers decide, one after another.
    pub fn deduce(&mut self) -> Result<(), Stop> {
        while let Some(spot) = self.pending.pop() {
            let mark = match self.spots[spot] {
                SpotState { missing: 0, unknown: 0, .. } => continue,
                SpotState { missing: 0, .. } => Mark::Safe,
                SpotState { missing, unknown, .. } if missing == unknown => Mark::Mine,
                _ => return Err(Stop::Impossible),
            };
            for other in self.around(spot) {
                if self.mark(other) == Mark::Unknown {
                    self.decide(other, mark);
                }
            }
        }
        if self.mines_left < 0 { Err(Stop::Impossible) } else { Ok(()) }
    }

    pub fn unknown_count(&self, spot: usize) -> usize {
        self.spots[spot].unknown as usize
    }

    pub fn unknown_around(&self, spot: usize) -> Neighbours {
        let mut cells = Neighbours::default();
        self.around(spot).into_iter().filter(|&at| self.mark(at) == Mark::Unknown).for_each(|at| cells.push(at));
        cells
    }

    /// False if the number under `spot` is plainly known already: its unknown neighbours are none, or just those
    /// of a number beside it.
    pub fn may_be_informative(&self, spot: usize) -> bool {
        let around = self.unknown_around(spot);
        let own = i8::from(self.mark(spot) == Mark::Unknown);
        let has_same_unknowns = |other: usize| {
            self.mark(other) == Mark::Open
                && self.spots[other].unknown - own == around.len() as i8
                && around.each().all(|at| self.around(other).contains(&at))
        };
        !around.is_empty() && !self.around(spot).into_iter().any(has_same_unknowns)
    }

    /// What the number at `spot` says about its unknown neighbours.
    pub fn clue(&self, spot: usize) -> Clue {
        Clue { spot, cells: self.unknown_around(spot), mines: self.spots[spot].missing.max(0) as u8 }
    }

    /// The numbers that [`Self::deduce`] left undecided.
    pub fn clues(&mut self) -> Vec<Clue> {
        self.numbers.retain(|&spot| self.spots[spot].unknown > 0);
        self.numbers.iter().map(|&spot| self.clue(spot)).collect()
    }

    /// The clues that `start` is linked to through unknown cells, nearest first, up to about `limit`.
    pub fn clues_near(&self, start: usize, limit: usize) -> Vec<Clue> {
        let mut clues: Vec<Clue> = Vec::new();
        let mut cells = Neighbours::default();
        cells.push(start);
        for next in 0.. {
            for spot in cells.each().flat_map(|cell| self.around(cell)) {
                if self.mark(spot) == Mark::Open && clues.iter().all(|clue| clue.spot != spot) {
                    clues.push(self.clue(spot));
                }
            }
            match clues.get(next) {
                Some(clue) if clues.len() < limit => cells = clue.cells,
                _ => break,
            }
        }
        clues
    }
}
