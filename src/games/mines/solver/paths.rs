//! Counts the arrangements of one region without listing them.
//!
//! The groups are filled one after another. All that matters for the rest is how many mines each half-filled clue
//! still needs, so partial arrangements that agree on this share a node. An arrangement is a path through the nodes.

use std::ops::Range;

use super::budget::{Budget, Stop};
use super::groups::Group;
use super::knowledge::Clue;

/// Four bits for each half-filled clue.
type Missing = u128;

/// Keeps a region's count well inside a float, and the memory under 100 MB whatever the budget.
const MOST_WAYS: f64 = 1e250;
const MOST_COUNTS: usize = 3_000_000;

/// `CHOOSE[cells][mines]`.
const CHOOSE: [[u8; 9]; 9] = {
    let mut table = [[0; 9]; 9];
    let mut at = 0;
    while at < 81 {
        let (cells, mines) = (at / 9, at % 9);
        table[cells][mines] = match (cells, mines) {
            (_, 0) => 1,
            (0, _) => 0,
            _ => table[cells - 1][mines - 1] + table[cells - 1][mines],
        };
        at += 1;
    }
    table
};

/// A node has a count for each number of mines, from `fewest` to `most`, that its paths have placed.
#[derive(Clone, Copy)]
struct Node {
    fewest: u16,
    most: u16,
    first_count: u32,
}

impl Node {
    fn counts(self) -> Range<usize> {
        self.first_count as usize..self.first_count as usize + usize::from(self.most - self.fewest) + 1
    }
}

/// Putting `mines` into a group leads from one node's counts to some of another's.
#[derive(Clone, Copy)]
struct Edge {
    from: u32,
    to: u32,
    mines: u16,
}

/// A region that has been counted.
#[derive(Clone)]
pub struct Region {
    pub groups: Range<usize>,
    end: Node,
}

impl Region {
    pub fn fewest_mines(&self) -> usize {
        self.end.fewest.into()
    }
}

/// A clue's progress while its groups are filled.
#[derive(Clone, Copy)]
struct Filling {
    mines: u8,
    cells_left: u8,
    /// Where its bits are in [`Missing`], once it is begun.
    shift: Option<u8>,
}

#[derive(Default)]
pub struct Paths {
    nodes: Vec<Node>,
    edges: Vec<Edge>,
    /// Each group's edges.
    layers: Vec<Range<usize>>,
    /// The number of ways from the region's start to a node.
    ways: Vec<f64>,
    /// The weight of all ways on from a node.
    onward: Vec<f64>,
    fillings: Vec<Filling>,
    /// One bit for each half-filled clue's place in [`Missing`].
    places_taken: u32,
    /// What the nodes of the last layer still need, and those of the layer being made.
    last: Vec<Missing>,
    next: Vec<Missing>,
    /// A hash table of places in `next`, counted from 1.
    table: Vec<u32>,
}

impl Paths {
    pub fn start(&mut self, clues: &[Clue]) {
        self.nodes.clear();
        self.edges.clear();
        self.layers.clear();
        self.ways.clear();
        self.onward.clear();
        self.places_taken = 0;
        self.fillings.clear();
        let filling = |clue: &Clue| Filling { mines: clue.mines, cells_left: clue.cells.len() as u8, shift: None };
        self.fillings.extend(clues.iter().map(filling));
    }

    /// Counts the next region, which is `groups` of `all`.
    pub fn count(&mut self, all: &[Group], groups: Range<usize>, budget: &mut Budget) -> Result<Region, Stop> {
        self.nodes.push(Node { fewest: 0, most: 0, first_count: self.ways.len() as u32 });
        self.ways.push(1.0);
        self.last.clear();
        self.last.push(0);
        for group in &all[groups.clone()] {
            let first_edge = self.edges.len();
            budget.spend(40 + 8 * self.last.len() * group.cells.len())?;
            self.branch(group)?;
            self.layers.push(first_edge..self.edges.len());
            self.carry(group, first_edge, budget)?;
        }
        let region = Region { groups, end: self.nodes[self.nodes.len() - 1] };
        let fits = self.ways(&region).iter().all(|&ways| ways < MOST_WAYS);
        if fits { Ok(region) } else { Err(Stop::TooHard) }
    }

    /// A region's arrangements for each number of mines, from its fewest on.
    pub fn ways(&self, region: &Region) -> &[f64] {
        &self.ways[region.end.counts()]
    }

    /// Adds the nodes and edges for each number of mines that `group` can take.
    fn branch(&mut self, group: &Group) -> Result<(), Stop> {
        let cells = group.cells.len() as u8;
        let (mut begun, mut one_mine, mut freed) = (0, 0, 0);
        let mut limits = [(0, 0); 8];
        for (clue, limit) in group.clues.each().zip(&mut limits) {
            let filling = &mut self.fillings[clue];
            let shift = match filling.shift {
                Some(shift) => shift,
                None => {
                    let place = self.places_taken.trailing_ones();
                    self.places_taken |= 1_u32.checked_shl(place).ok_or(Stop::TooHard)?;
                    begun += Missing::from(filling.mines) << (4 * place);
                    *filling.shift.insert(4 * place as u8)
                }
            };
            one_mine += Missing::from(1_u8) << shift;
            filling.cells_left -= cells;
            freed |= u32::from(filling.cells_left == 0) << (shift / 4);
            *limit = (shift, filling.cells_left);
        }
        self.places_taken &= !freed;

        self.next.clear();
        self.table.clear();
        self.table.resize((2 * self.last.len() * (usize::from(cells) + 1)).next_power_of_two(), 0);
        let first_next = self.nodes.len();
        for index in 0..self.last.len() {
            let (from, missing) = (first_next - self.last.len() + index, self.last[index] + begun);
            let (mut fewest, mut most) = (0, cells);
            for &(shift, cells_left) in &limits[..group.clues.len()] {
                let missing = (missing >> shift) as u8 & 0xF;
                (fewest, most) = (fewest.max(missing.saturating_sub(cells_left)), most.min(missing));
            }
            let source = self.nodes[from];
            for mines in u16::from(fewest)..u16::from(most) + 1 {
                let to = first_next + self.place_of(missing - one_mine * Missing::from(mines));
                let (fewest, most) = (source.fewest + mines, source.most + mines);
                match self.nodes.get_mut(to) {
                    Some(node) => (node.fewest, node.most) = (node.fewest.min(fewest), node.most.max(most)),
                    None => self.nodes.push(Node { fewest, most, first_count: 0 }),
                }
                self.edges.push(Edge { from: from as u32, to: to as u32, mines });
            }
        }
        std::mem::swap(&mut self.last, &mut self.next);
        if self.last.is_empty() { Err(Stop::Impossible) } else { Ok(()) }
    }

    /// Finds `missing` in the new layer, or adds it.
    fn place_of(&mut self, missing: Missing) -> usize {
        const MIX: u64 = 0x9E37_79B9_7F4A_7C15;
        let hash = (missing as u64 ^ ((missing >> 64) as u64).wrapping_mul(MIX)).wrapping_mul(MIX);
        let mut slot = (hash >> (64 - self.table.len().trailing_zeros())) as usize;
        loop {
            match self.table[slot] as usize {
                0 => {
                    self.next.push(missing);
                    self.table[slot] = self.next.len() as u32;
                }
                place if self.next[place - 1] == missing => return place - 1,
                _ => slot = (slot + 1) & (self.table.len() - 1),
            }
        }
    }

    /// Carries the counts over the new edges.
    fn carry(&mut self, group: &Group, first_edge: usize, budget: &mut Budget) -> Result<(), Stop> {
        let (first_node, mut end) = (self.nodes.len() - self.last.len(), self.ways.len());
        for node in &mut self.nodes[first_node..] {
            node.first_count = end as u32;
            end = node.counts().end;
            if end > MOST_COUNTS {
                return Err(Stop::TooHard);
            }
        }
        budget.spend(4 * (end - self.ways.len()) + 12 * (self.edges.len() - first_edge))?;
        self.ways.resize(end, 0.0);
        for &edge in &self.edges[first_edge..] {
            let choices = f64::from(CHOOSE[group.cells.len()][usize::from(edge.mines)]);
            for (from, to) in self.links(edge) {
                self.ways[to] += self.ways[from] * choices;
            }
        }
        Ok(())
    }

    /// The pairs of counts that an edge joins.
    fn links(&self, edge: Edge) -> impl Iterator<Item = (usize, usize)> + use<> {
        let (from, to) = (self.nodes[edge.from as usize], self.nodes[edge.to as usize]);
        from.counts().zip(to.first_count as usize + usize::from(from.fewest + edge.mines - to.fewest)..)
    }

    /// Sets each of the region's groups in `risks`, given the weight of an arrangement for each number of mines.
    pub fn weigh(&mut self, all: &[Group], region: &Region, weights: &[f64], risks: &mut [f64]) {
        self.onward.resize(self.ways.len(), 0.0);
        self.onward[region.end.counts()].copy_from_slice(weights);
        for group in region.groups.clone().rev() {
            let cells = all[group].cells.len();
            let (mut mined, mut clear) = (0.0, 0.0);
            for &edge in &self.edges[self.layers[group].clone()] {
                let mines = usize::from(edge.mines);
                let choices = f64::from(CHOOSE[cells][mines]);
                let mut through = 0.0;
                for (from, to) in self.links(edge) {
                    let onward = self.onward[to] * choices;
                    self.onward[from] += onward;
                    through += self.ways[from] * onward;
                }
                mined += through * mines as f64;
                clear += through * (cells - mines) as f64;
            }
            risks[group] = risk(mined, clear);
        }
    }
}

/// The share of `mined`, which is exactly 0 or 1 only when that is certain.
pub fn risk(mined: f64, clear: f64) -> f64 {
    let share = mined / (mined + clear);
    if mined > 0.0 && clear > 0.0 { share.clamp(f64::MIN_POSITIVE, 1.0 - f64::EPSILON) } else { share }
}
