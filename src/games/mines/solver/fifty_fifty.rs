//! Finds cells that may end as a 50/50 guess.
//!
//! A *witness* of two neighbours is a cell whose number would tell which of them is a mine. If one of the two is a
//! mine and every witness is a mine too, a 50/50 guess cannot be avoided. The same holds for the two diagonals of a
//! square. That part of such a cell's risk must be taken anyway, so guessing there costs less than its risk says.

use super::budget::Budget;
use super::knowledge::{Knowledge, Mark};
use super::lookahead::Lookahead;

/// A 50/50 that needs more unknown cells than this to be mines is too unlikely to matter.
const MOST_WITNESSES: usize = 2;

/// For each spot, the factor by which surviving a guess there is worth more than elsewhere.
pub fn boosts(lookahead: &mut Lookahead, budget: &mut Budget) -> Vec<f64> {
    let known = lookahead.known;
    let mut boosts = vec![1.0_f64; known.spot_count()];
    // A cell with only unknown neighbours has too many witnesses.
    for spot in known.marked(Mark::Unknown).filter(|&spot| known.unknown_count(spot) < 8) {
        let [.., right, _, below, across] = known.around(spot);
        let shapes: [(&[usize], &[usize]); 3] =
            [(&[spot], &[right]), (&[spot], &[below]), (&[spot, across], &[right, below])];
        for (side_a, side_b) in shapes {
            if budget.spend(60).is_err() {
                return boosts;
            }
            let Some(witnesses) = witnesses(known, side_a, side_b) else { continue };
            let one_side_mined = lookahead.assume(budget, &|known| {
                side_a.iter().chain(&witnesses).for_each(|&spot| known.decide(spot, Mark::Mine));
                side_b.iter().for_each(|&spot| known.decide(spot, Mark::Safe));
            });
            if let Ok(Some((chance, _))) = one_side_mined {
                for &at in side_a.iter().chain(side_b).chain(&witnesses) {
                    boosts[at] = boosts[at].max(1.0 / (1.0 - chance));
                }
            }
        }
    }
    boosts
}

/// The unknown cells that would tell mines on `side_a` from mines on `side_b`, if a 50/50 between them is possible.
fn witnesses(known: &Knowledge, side_a: &[usize], side_b: &[usize]) -> Option<Vec<usize>> {
    if side_a.iter().chain(side_b).any(|&spot| known.mark(spot) != Mark::Unknown) {
        return None;
    }
    let mut witnesses = Vec::new();
    for spot in side_a.iter().chain(side_b).flat_map(|&spot| known.around(spot)) {
        let touches = |side: &[usize]| side.iter().filter(|&&at| known.around(at).contains(&spot)).count();
        let tells_nothing = matches!(known.mark(spot), Mark::Mine | Mark::Border) || touches(side_a) == touches(side_b);
        if tells_nothing || side_a.contains(&spot) || side_b.contains(&spot) {
            continue;
        }
        if known.mark(spot) != Mark::Unknown || witnesses.len() == MOST_WITNESSES {
            return None;
        }
        witnesses.push(spot);
    }
    Some(witnesses)
}
