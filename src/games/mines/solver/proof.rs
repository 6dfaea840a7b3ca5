//! Finds a small set of numbers that prove a cell safe, so that a person can follow a hint.

use super::budget::{Budget, Stop};
use super::count::Counter;
use super::knowledge::{Clue, Knowledge};

/// The spot among `safe` with the shortest proof that is found, and the spots of its numbers.
///
/// `shown` must hold nothing deduced, since a proof has to prove its mines too.
pub fn shortest(shown: &Knowledge, safe: &[usize], budget: &mut Budget) -> Option<(usize, Vec<usize>)> {
    let mut prover = Prover { shown, counter: Counter::default(), budget };
    let mut best: Option<(usize, Vec<usize>)> = None;
    for reach in [1, 8, 24, 72, 216] {
        for &spot in safe {
            match prover.prove(spot, reach) {
                Ok(Some(numbers)) if best.as_ref().is_none_or(|(_, best)| numbers.len() < best.len()) => {
                    best = Some((spot, numbers));
                }
                Ok(_) => {}
                Err(_) => return best,
            }
        }
        // A wider search rarely shortens a proof, unless this one used only the cell's own numbers.
        if best.as_ref().is_some_and(|(_, numbers)| numbers.len() <= 2 || reach > 1) {
            break;
        }
    }
    best
}

struct Prover<'a> {
    shown: &'a Knowledge,
    counter: Counter,
    budget: &'a mut Budget,
}

impl Prover<'_> {
    /// Takes about `reach` numbers near `spot`, and drops those that the proof can do without, farthest first.
    fn prove(&mut self, spot: usize, reach: usize) -> Result<Option<Vec<usize>>, Stop> {
        let mut clues = self.shown.clues_near(spot, reach);
        self.budget.spend(8 * clues.len() * clues.len())?;
        if !self.proves(&clues, spot)? {
            return Ok(None);
        }
        for index in (0..clues.len()).rev() {
            let clue = clues.remove(index);
            if self.proves(&clues, spot) != Ok(true) {
                clues.insert(index, clue);
            }
        }
        Ok(Some(clues.iter().map(|clue| clue.spot).collect()))
    }

    fn proves(&mut self, clues: &[Clue], spot: usize) -> Result<bool, Stop> {
        self.counter.count_locally(clues, self.shown.spot_count(), self.budget)?;
        Ok(self.counter.groups().any(|(group, risk)| risk == 0.0 && group.cells.contains(&(spot as u32))))
    }
}
