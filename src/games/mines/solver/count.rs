//! Exact mine probabilities: joins the regions, and the cells that no number touches, through the mine count.

use super::budget::{Budget, Stop};
use super::groups::{Group, Groups};
use super::knowledge::{Clue, Knowledge, Mark};
use super::paths::{self, Paths, Region};
use super::scaled_float::ScaledFloat;

/// Holds the last count's results, and the memory for the next.
#[derive(Default)]
pub struct Counter {
    groups: Groups,
    paths: Paths,
    regions: Vec<Region>,
    /// For each group.
    risks: Vec<f64>,
    /// How many unknown cells no number touches.
    pub interior: usize,
    pub interior_risk: f64,
}

impl Counter {
    /// Counts the arrangements that fit `known`, and works out the risks.
    pub fn count(&mut self, known: &mut Knowledge, budget: &mut Budget) -> Result<ScaledFloat, Stop> {
        known.deduce()?;
        self.count_regions(&known.clues(), known.spot_count(), budget)?;
        self.interior = known.unknown - self.groups.cell_count();
        let fewest: usize = self.regions.iter().map(Region::fewest_mines).sum();
        let spare = (known.mines_left as usize).checked_sub(fewest).ok_or(Stop::Impossible)?;

        // before[r][n]: the arrangements of the regions before r that take n of the spare mines.
        let mut before = vec![vec![ScaledFloat::ONE]];
        for (index, region) in self.regions.iter().enumerate() {
            let ways = self.paths.ways(region);
            budget.spend(10 * before[index].len() * ways.len())?;
            let mut joined = vec![ScaledFloat::ZERO; before[index].len() + ways.len() - 1];
            for (extra, &ways) in ways.iter().enumerate() {
                joined[extra..].iter_mut().zip(&before[index]).for_each(|(sum, &earlier)| *sum += earlier * ways);
            }
            before.push(joined);
        }

        // after[n]: the arrangements of all that follows a region, when n spare mines are gone.
        let everywhere = &before[self.regions.len()];
        budget.spend(2 * spare)?;
        let mut after = interior_ways(self.interior, spare, everywhere.len());
        let (mut total, mut mined, mut clear) = (ScaledFloat::ZERO, ScaledFloat::ZERO, ScaledFloat::ZERO);
        for (mines, (&frontier, &interior)) in (0..=spare).rev().zip(everywhere.iter().zip(&after)) {
            let ways = frontier * interior;
            total += ways;
            mined += ways * mines as f64;
            clear += ways * self.interior.saturating_sub(mines) as f64;
        }
        if total.is_zero() {
            return Err(Stop::Impossible);
        }
        self.interior_risk =
            if self.interior == 0 { 1.0 } else { paths::risk(mined.ratio_to(total), clear.ratio_to(total)) };

        let mut weights = Vec::new();
        for (region, before) in self.regions.iter().zip(&before).rev() {
            let ways = self.paths.ways(region);
            let mut earlier = vec![ScaledFloat::ZERO; before.len()];
            weights.clear();
            for (extra, &ways) in ways.iter().enumerate() {
                let mut weight = ScaledFloat::ZERO;
                for ((&before, &after), earlier) in before.iter().zip(&after[extra..]).zip(&mut earlier) {
                    weight += before * after;
                    *earlier += after * ways;
                }
                weights.push(if ways > 0.0 { weight.ratio_to(total) } else { 0.0 });
            }
            self.paths.weigh(&self.groups.ordered, region, &weights, &mut self.risks);
            after = earlier;
        }
        Ok(total)
    }

    /// Counts what fits `clues` alone, with any number of mines. Of its risks, only 0 and 1 mean anything.
    pub fn count_locally(&mut self, clues: &[Clue], spot_count: usize, budget: &mut Budget) -> Result<(), Stop> {
        self.count_regions(clues, spot_count, budget)?;
        for region in &self.regions {
            let weights = vec![1.0; self.paths.ways(region).len()];
            self.paths.weigh(&self.groups.ordered, region, &weights, &mut self.risks);
        }
        (self.interior, self.interior_risk) = (0, 0.5);
        Ok(())
    }

    fn count_regions(&mut self, clues: &[Clue], spot_count: usize, budget: &mut Budget) -> Result<(), Stop> {
        budget.spend(100 + 60 * clues.len())?;
        self.groups.gather(clues, spot_count);
        self.paths.start(clues);
        self.regions.clear();
        let mut start = 0;
        for &end in &self.groups.region_ends {
            self.regions.push(self.paths.count(&self.groups.ordered, start..end, budget)?);
            start = end;
        }
        self.risks.resize(start, 0.0);
        Ok(())
    }

    /// Each group, with the risk of each of its cells.
    pub fn groups(&self) -> impl Iterator<Item = (&Group, f64)> {
        self.groups.ordered.iter().zip(self.risks.iter().copied())
    }

    /// Every spot's risk.
    pub fn risks(&self, known: &Knowledge) -> Vec<f64> {
        let by_mark = |spot| match known.mark(spot) {
            Mark::Unknown => self.interior_risk,
            Mark::Mine => 1.0,
            Mark::Safe | Mark::Open | Mark::Border => 0.0,
        };
        let mut risks: Vec<f64> = (0..known.spot_count()).map(by_mark).collect();
        for (group, risk) in self.groups() {
            group.cells.each().for_each(|spot| risks[spot] = risk);
        }
        risks
    }

    /// Marks the cells that the last count proved.
    pub fn mark_certain(&self, known: &mut Knowledge) {
        let mut decide = |spot, risk| match risk {
            0.0 => known.decide(spot, Mark::Safe),
            1.0 => known.decide(spot, Mark::Mine),
            _ => {}
        };
        for (group, risk) in self.groups() {
            group.cells.each().for_each(|spot| decide(spot, risk));
        }
        if self.interior > 0 && matches!(self.interior_risk, 0.0 | 1.0) {
            for (spot, risk) in self.risks(known).into_iter().enumerate() {
                if known.mark(spot) == Mark::Unknown && risk == self.interior_risk {
                    known.decide(spot, if risk == 0.0 { Mark::Safe } else { Mark::Mine });
                }
            }
        }
    }
}

/// The ways to put `mines`, `mines - 1` and so on into `cells` cells: `len` numbers in all.
fn interior_ways(cells: usize, mines: usize, len: usize) -> Vec<ScaledFloat> {
    let mut ways = vec![ScaledFloat::ZERO; len];
    let mut choices = ScaledFloat::ONE;
    for placed in 0..=mines.min(cells) {
        if let Some(ways) = ways.get_mut(mines - placed) {
            *ways = choices;
        }
        choices = choices * ((cells - placed) as f64 / (placed + 1) as f64);
    }
    ways
}
