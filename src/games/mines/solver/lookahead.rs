//! Counts variations of one position, for choosing a guess.

use super::budget::{Budget, Stop};
use super::count::Counter;
use super::knowledge::Knowledge;
use super::scaled_float::ScaledFloat;

pub struct Lookahead<'a> {
    pub known: &'a Knowledge,
    total: ScaledFloat,
    /// Holds the risks of the last variation.
    pub counter: Counter,
}

impl<'a> Lookahead<'a> {
    /// `known` has `total` arrangements.
    pub fn new(known: &'a Knowledge, total: ScaledFloat) -> Self {
        Self { known, total, counter: Counter::default() }
    }

    /// How likely the position is to turn out as `change` makes it, and what is known then. `None` if it cannot.
    pub fn assume(
        &mut self,
        budget: &mut Budget,
        change: &dyn Fn(&mut Knowledge),
    ) -> Result<Option<(f64, Knowledge)>, Stop> {
        budget.spend(100 + self.known.spot_count() / 8)?;
        let mut changed = self.known.clone();
        change(&mut changed);
        match self.counter.count(&mut changed, budget) {
            Ok(arrangements) => Ok(Some((arrangements.ratio_to(self.total), changed))),
            Err(Stop::Impossible) => Ok(None),
            Err(Stop::TooHard) => Err(Stop::TooHard),
        }
    }
}
