//! The solver. It sees only what the player sees, ignores flags, and stops after a fixed number of steps.

mod advice;
mod budget;
mod count;
mod endgame;
mod fifty_fifty;
mod groups;
mod guess;
mod knowledge;
mod lookahead;
mod neighbours;
mod paths;
mod position;
mod proof;
mod reader;
mod scaled_float;

pub use advice::{Hint, Move, hint, next_move};
pub use budget::{Budget, Stop};
pub use position::Position;
pub use reader::PositionReader;

use self::count::Counter;
use self::knowledge::{Knowledge, Mark};
use super::grid::{Cell, Size};
use super::layout::Layout;

/// How long an exact answer may take.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Effort {
    /// Short enough for the game loop on a kit.
    Game,
    /// For `achro solve`.
    Batch,
}

impl Effort {
    fn budget(self) -> Budget {
        Budget::new(match self {
            Self::Game => 2_000_000,
            Self::Batch => 100_000_000,
        })
    }
}

#[derive(Debug, Clone, PartialEq)]
pub enum Verdict {
    Solved,
    Impossible,
    /// Provably safe cells, row after row: all of them if `exact`.
    Safe {
        cells: Vec<Cell>,
        exact: bool,
    },
    /// The best guess and its mine probability. Without one the position was too hard, and the guess is rough.
    Guess {
        cell: Cell,
        risk: Option<f64>,
    },
}

/// Each cell's mine probability, row after row. It is exactly 0 or 1 only when that is certain.
pub fn probabilities(position: &Position, effort: Effort) -> Result<Vec<f64>, Stop> {
    probabilities_given(position, &[], effort)
}

/// Like [`probabilities`], where some covered cells are known to be mines.
pub fn probabilities_given(position: &Position, mines: &[Cell], effort: Effort) -> Result<Vec<f64>, Stop> {
    let (mut known, mut counter) = (Knowledge::of(position), Counter::default());
    for &mine in mines {
        known.decide(known.spot(mine), Mark::Mine);
    }
    counter.count(&mut known, &mut effort.budget())?;
    let risks = counter.risks(&known);
    Ok(position.size.cells().map(|cell| risks[known.spot(cell)]).collect())
}

pub fn solve(position: &Position, effort: Effort) -> Verdict {
    evaluate(&mut Knowledge::of(position), effort)
}

/// Leaves all that it proves marked in `known`.
fn evaluate(known: &mut Knowledge, effort: Effort) -> Verdict {
    let mut counter = Counter::default();
    let is_untouched = known.unknown == known.size().area();
    let total = match counter.count(known, &mut effort.budget()) {
        Ok(total) => {
            counter.mark_certain(known);
            Some(total)
        }
        Err(Stop::TooHard) if deduce_nearby(known, &mut counter, &mut effort.budget()) != Err(Stop::Impossible) => None,
        Err(_) => return Verdict::Impossible,
    };
    if !known.safe.is_empty() {
        let cells = known.marked(Mark::Safe).map(|spot| known.cell(spot)).collect();
        return Verdict::Safe { cells, exact: total.is_some() };
    }
    let guess = match total {
        _ if known.unknown == 0 => None,
        _ if is_untouched => Some(known.spot(first_opening(known.size()))),
        Some(total) => guess::best(known, &counter, total),
        None => rough_guess(known),
    };
    match guess {
        Some(spot) => Verdict::Guess { cell: known.cell(spot), risk: total.map(|_| counter.risks(known)[spot]) },
        None => Verdict::Solved,
    }
}

/// The first opening always clears an area, and one near a corner wins most often.
pub fn first_opening(size: Size) -> Cell {
    Cell::new((size.rows / 4).min(3), (size.columns / 4).min(3))
}

/// Marks what small neighbourhoods prove, in a position that is too hard as a whole.
fn deduce_nearby(known: &mut Knowledge, counter: &mut Counter, budget: &mut Budget) -> Result<(), Stop> {
    const NEIGHBOURHOOD: usize = 10;
    for clue in known.clues() {
        if let Some(start) = known.unknown_around(clue.spot).each().next() {
            budget.spend(8 * NEIGHBOURHOOD * NEIGHBOURHOOD)?;
            counter.count_locally(&known.clues_near(start, NEIGHBOURHOOD), known.spot_count(), budget)?;
            counter.mark_certain(known);
            known.deduce()?;
        }
    }
    Ok(())
}

/// Estimates each cell's risk from the highest share of mines that a number gives it, or from
/// the field's density if no number touches it.
fn rough_guess(known: &mut Knowledge) -> Option<usize> {
    let mut risks = vec![0; known.spot_count()];
    for clue in known.clues() {
        let risk = 1000 * usize::from(clue.mines) / clue.cells.len();
        clue.cells.each().for_each(|spot| risks[spot] = risk.max(risks[spot]));
    }
    let density = 1000 * known.mines_left as usize / known.unknown;
    known.marked(Mark::Unknown).min_by_key(|&spot| if risks[spot] == 0 { density } else { risks[spot] })
}

/// Plays `layout` from `first` by logic alone, and gives the undecided cells at the edge of where it gets stuck.
/// There are none if it clears the field.
pub fn obstacles(layout: &Layout, first: Cell, budget: &mut Budget) -> Result<Vec<Cell>, Stop> {
    /// Less than a hint may spend, so that hints can finish the field.
    const STEPS_PER_COUNT: u32 = 1_000_000;
    budget.spend(4 * layout.size().area())?;
    let (mut known, mut counter) = (Knowledge::covered(layout.size(), layout.mines()), Counter::default());
    known.decide(known.spot(first), Mark::Safe);
    while !known.safe.is_empty() {
        while let Some(spot) = known.safe.pop() {
            budget.spend(40)?;
            known.open(spot, layout.number(known.cell(spot)).ok_or(Stop::Impossible)?);
            known.deduce()?;
        }
        if budget.share(STEPS_PER_COUNT, |budget| counter.count(&mut known, budget)).is_ok() {
            counter.mark_certain(&mut known);
        }
    }
    let is_decided = |spot| matches!(known.mark(spot), Mark::Open | Mark::Mine);
    let is_at_edge = |&spot: &usize| known.unknown_count(spot) < 8 && known.around(spot).into_iter().any(is_decided);
    Ok(known.marked(Mark::Unknown).filter(is_at_edge).map(|spot| known.cell(spot)).collect())
}
