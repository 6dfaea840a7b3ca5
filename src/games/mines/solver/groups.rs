//! Gathers cells that the same clues touch, and orders them so that few clues are half filled at a time.

use super::knowledge::Clue;
use super::neighbours::Neighbours;

/// Cells that no clue tells apart.
#[derive(Debug, Clone, Copy, Default)]
pub struct Group {
    pub cells: Neighbours,
    pub clues: Neighbours,
}

#[derive(Default)]
pub struct Groups {
    /// The groups of one *region* follow each other. No clue touches two regions.
    pub ordered: Vec<Group>,
    /// Where each region ends in `ordered`.
    pub region_ends: Vec<usize>,
    /// For each spot, the clues that touch it, as a place in `touched` counted from 1. All zero between calls.
    places: Vec<u32>,
    touched: Vec<(usize, Neighbours)>,
    unordered: Vec<Group>,
    /// For each clue, its groups.
    members: Vec<Neighbours>,
}

impl Groups {
    pub fn gather(&mut self, clues: &[Clue], spot_count: usize) {
        self.places.resize(spot_count, 0);
        self.touched.clear();
        for (index, clue) in clues.iter().enumerate() {
            for cell in clue.cells.each() {
                if self.places[cell] == 0 {
                    self.touched.push((cell, Neighbours::default()));
                    self.places[cell] = self.touched.len() as u32;
                }
                self.touched[self.places[cell] as usize - 1].1.push(index);
            }
        }
        self.unordered.clear();
        self.members.clear();
        self.members.resize(clues.len(), Neighbours::default());
        for (cell, clues) in &self.touched {
            self.places[*cell] = 0;
            let twin = self.members[clues[0] as usize].each().find(|&group| self.unordered[group].clues == *clues);
            let group = twin.unwrap_or_else(|| {
                clues.each().for_each(|clue| self.members[clue].push(self.unordered.len()));
                self.unordered.push(Group { cells: Neighbours::default(), clues: *clues });
                self.unordered.len() - 1
            });
            self.unordered[group].cells.push(*cell);
        }
        self.order();
    }

    /// How many cells the clues touch.
    pub fn cell_count(&self) -> usize {
        self.touched.len()
    }

    /// Always finishes the begun clue that has the fewest groups left.
    fn order(&mut self) {
        /// Beyond this many begun clues no order helps, and looking through them all would take quadratic time.
        const CHOICES: usize = 40;
        self.ordered.clear();
        self.region_ends.clear();
        let mut left: Vec<usize> = self.members.iter().map(|groups| groups.len()).collect();
        let mut placed = vec![false; self.unordered.len()];
        let mut begun = Vec::new();
        for first in 0..left.len() {
            if left[first] == 0 {
                continue;
            }
            let mut next = Some(first);
            while let Some(clue) = next {
                for group in self.members[clue].each().filter(|&group| !std::mem::replace(&mut placed[group], true)) {
                    self.ordered.push(self.unordered[group]);
                    for other in self.unordered[group].clues.each() {
                        if left[other] == self.members[other].len() {
                            begun.push(other);
                        }
                        left[other] -= 1;
                    }
                }
                begun.retain(|&clue| left[clue] > 0);
                begun.truncate(CHOICES);
                next = begun.iter().copied().min_by_key(|&clue| left[clue]);
            }
            self.region_ends.push(self.ordered.len());
        }
    }
}
