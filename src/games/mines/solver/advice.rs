//! The solver in a game: hints, and the demo's moves.

use super::knowledge::{Knowledge, Mark};
use super::{Budget, Effort, Position, Verdict, evaluate, proof};
use crate::games::mines::grid::Cell;

const PROOF_STEPS: u32 = 1_500_000;

/// The cell of a hint may carry one of the player's flags, which is then wrong or not proved.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Hint {
    /// The mines are not laid yet, so every cell is safe. This one is a good start.
    Start { cell: Cell },
    /// `numbers` prove `cell` safe. If there are none, it takes the whole field and the count of its mines.
    Safe { cell: Cell, numbers: Vec<Cell> },
    /// No cell is provably safe. The best guess is a mine `risk_percent` times in 100, from 1 to 99.
    Guess { cell: Cell, risk_percent: u8 },
    /// The position is too hard for an exact answer, and `cell` is a rough guess.
    Inexact { cell: Cell },
}

impl Hint {
    pub fn cell(&self) -> Cell {
        let (Self::Start { cell } | Self::Safe { cell, .. } | Self::Guess { cell, .. } | Self::Inexact { cell }) = self;
        *cell
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Move {
    Open(Cell),
    /// Sets a flag, or clears one that is in the way.
    Flag(Cell),
}

/// For a field whose mines are laid.
pub fn hint(position: &Position) -> Option<Hint> {
    let shown = Knowledge::of(position);
    let mut known = shown.clone();
    match evaluate(&mut known, Effort::Game) {
        Verdict::Solved | Verdict::Impossible => None,
        Verdict::Guess { cell, risk: None } => Some(Hint::Inexact { cell }),
        Verdict::Guess { cell, risk: Some(risk) } => {
            Some(Hint::Guess { cell, risk_percent: ((risk * 100.0 + 0.5) as u8).clamp(1, 99) })
        }
        Verdict::Safe { .. } => {
            let proof = proof::shortest(&shown, &known.safe, &mut Budget::new(PROOF_STEPS));
            let (spot, numbers) = proof.unwrap_or((known.safe[0], Vec::new()));
            Some(Hint::Safe { cell: known.cell(spot), numbers: numbers.iter().map(|&at| known.cell(at)).collect() })
        }
    }
}

/// The demo's next move. Like a person, it works on from `last`, the cell of its
/// last move, and flags the mines that it passes.
pub fn next_move(position: &Position, has_flag: &dyn Fn(Cell) -> bool, last: Cell) -> Option<Move> {
    let mut known = Knowledge::of(position);
    known.deduce().ok()?;
    let guess = match known.safe.is_empty().then(|| evaluate(&mut known, Effort::Game)) {
        Some(Verdict::Guess { cell, .. }) => Some(cell),
        _ => None,
    };
    let is_mine = |cell| known.mark(known.spot(cell)) == Mark::Mine;
    let is_due = |&cell: &Cell| match known.mark(known.spot(cell)) {
        Mark::Mine => !has_flag(cell),
        mark => mark == Mark::Safe,
    };
    let cell =
        position.size.cells().filter(is_due).min_by_key(|&cell| (cell.distance(last), !is_mine(cell))).or(guess)?;
    Some(if is_mine(cell) || has_flag(cell) { Move::Flag(cell) } else { Move::Open(cell) })
}
