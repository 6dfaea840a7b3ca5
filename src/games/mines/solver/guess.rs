//! Chooses a cell when none is provably safe.
//!
//! The safest cell is often not the best: one that is a little riskier may prove other cells safe, or decide a 50/50
//! that would be forced later. So each candidate is tried on a copy of the position, with every number it could show.

use super::budget::{Budget, Stop};
use super::count::Counter;
use super::knowledge::{Knowledge, Mark};
use super::lookahead::Lookahead;
use super::scaled_float::ScaledFloat;
use super::{endgame, fifty_fifty};

const STEPS: u32 = 2_000_000;
const INTERIOR_CANDIDATES: usize = 16;
/// How much the second best move counts beside the best: it is better to have two good moves than one.
const SECOND_MOVE_SHARE: f64 = 0.2;
/// Chances that differ by less are equal, apart from rounding errors.
const ROUNDING: f64 = 1e-9;

/// `counter` has just counted `known`, to `total` arrangements.
pub fn best(known: &mut Knowledge, counter: &Counter, total: ScaledFloat) -> Option<usize> {
    if let Some(spot) = endgame::best(known, total) {
        return Some(spot);
    }
    let (risks, mut budget) = (counter.risks(known), Budget::new(STEPS));
    let mut lookahead = Lookahead::new(known, total);
    let boosts = budget.share(STEPS / 4, |budget| fifty_fifty::boosts(&mut lookahead, budget));
    let weighted_safety = |spot: usize| (1.0 - risks[spot]) * boosts[spot];
    let mut candidates = candidates(known, counter);
    let safest = |spots: &[usize]| {
        spots
            .iter()
            .copied()
            .reduce(|best, spot| if weighted_safety(spot) > weighted_safety(best) { spot } else { best })
    };

    let (mut best, mut best_score) = (safest(&candidates)?, 0.0);
    // All of its risk is a 50/50 that cannot be avoided, and taking it now may give information.
    if weighted_safety(best) > 1.0 - ROUNDING {
        return Some(best);
    }
    while let Some(spot) = safest(&candidates).filter(|&spot| weighted_safety(spot) > best_score) {
        candidates.retain(|&other| other != spot);
        match two_move_safety(&mut lookahead, spot, 1.0 - risks[spot], best_score / boosts[spot], &mut budget) {
            Ok(Some(score)) => (best, best_score) = (spot, score * boosts[spot]),
            Ok(None) => {}
            Err(_) => break,
        }
    }
    Some(best)
}

/// The cells beside a number, and those interior cells that have the fewest unknowns around them.
fn candidates(known: &Knowledge, counter: &Counter) -> Vec<usize> {
    let mut is_frontier = vec![false; known.spot_count()];
    counter.groups().flat_map(|(group, _)| group.cells.each()).for_each(|spot| is_frontier[spot] = true);
    let mut candidates = Vec::new();
    let mut by_openness = vec![Vec::new(); 2 * 8 + 1];
    for spot in known.marked(Mark::Unknown) {
        if is_frontier[spot] {
            candidates.push(spot);
        } else {
            let openness: usize = known.unknown_around(spot).each().map(|at| if is_frontier[at] { 1 } else { 2 }).sum();
            by_openness[openness].push(spot);
        }
    }
    candidates.extend(by_openness.into_iter().flatten().take(INTERIOR_CANDIDATES));
    candidates
}

/// The chance to survive opening `spot` and the move after it, unless the cell can show only one number or is
/// no better than `to_beat`.
fn two_move_safety(
    lookahead: &mut Lookahead,
    spot: usize,
    safety: f64,
    to_beat: f64,
    budget: &mut Budget,
) -> Result<Option<f64>, Stop> {
    let known = lookahead.known;
    let fewest = known.around(spot).into_iter().filter(|&at| known.mark(at) == Mark::Mine).count();
    let (mut score, mut unseen) = (0.0, safety);
    for number in fewest..=fewest + known.unknown_count(spot) {
        let Some((chance, then)) = lookahead.assume(budget, &|known| known.open(spot, number as u8))? else { continue };
        score += chance * next_move_safety(&then, &lookahead.counter);
        unseen -= chance;
        if chance > safety - ROUNDING || score + unseen < to_beat + ROUNDING {
            return Ok(None);
        }
        if unseen < ROUNDING {
            break;
        }
    }
    Ok(Some(score))
}

/// Rates a position that has just been counted by the safety of its two best moves that can show something new.
fn next_move_safety(known: &Knowledge, counter: &Counter) -> f64 {
    if counter.groups().all(|(_, risk)| risk == 0.0 || risk == 1.0) && counter.interior == 0 {
        return 1.0;
    }
    // Cells that show nothing new are at worst a 50/50.
    let interior = if counter.interior > 0 { 1.0 - counter.interior_risk } else { 0.0 };
    let (mut best, mut second) = (interior.max(0.5), interior.max(0.5));
    let frontier = counter.groups().flat_map(|(group, risk)| group.cells.each().map(move |spot| (spot, 1.0 - risk)));
    for (spot, safety) in known.safe.iter().map(|&spot| (spot, 1.0)).chain(frontier) {
        if safety > second && known.may_be_informative(spot) {
            (best, second) = (best.max(safety), best.min(safety));
        }
    }
    best + (second - best) * SECOND_MOVE_SHARE
}
