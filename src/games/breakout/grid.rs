//! Finds the bricks near a place, so that a tick's cost grows with the loose bricks and not with their square.
//!
//! The board build is compiled for size, so what runs for each loose brick in each tick is marked to be inlined.

use super::body::{HEIGHT, Pair, WIDTH, X, Y};

const END: u16 = u16::MAX;

/// The map's cells, carried on down to the floor. Each holds a linked list of the bricks whose centres are in it.
#[derive(Debug, Clone)]
pub struct Grid {
    cells: [usize; 2],
    /// Cells a unit of length, times 2^40: the boards' processors have no division instruction.
    density: [u32; 2],
    first: Vec<u16>,
    next: Vec<u16>,
}

impl Grid {
    pub fn new(columns: usize, rows: usize, bricks: usize) -> Self {
        let cells = [columns, 2 * rows];
        let density = |axis: usize, length: i32| (((cells[axis] as u64) << 40) / length as u64) as u32;
        Self {
            cells,
            density: [density(X, WIDTH), density(Y, HEIGHT)],
            first: vec![END; cells[X] * cells[Y]],
            next: vec![END; bricks],
        }
    }

    #[inline(always)]
    fn line(&self, axis: usize, position: i32) -> usize {
        let line = (u64::from(position.max(0) as u32) * u64::from(self.density[axis])) >> 40;
        (line as usize).min(self.cells[axis] - 1)
    }

    fn cell(&self, centre: Pair) -> usize {
        self.line(Y, centre[Y]) * self.cells[X] + self.line(X, centre[X])
    }

    pub fn insert(&mut self, brick: usize, centre: Pair) {
        let cell = self.cell(centre);
        self.next[brick] = std::mem::replace(&mut self.first[cell], brick as u16);
    }

    pub fn remove(&mut self, brick: usize, centre: Pair) {
        let cell = self.cell(centre);
        let mut before = usize::from(self.first[cell]);
        if before == brick {
            self.first[cell] = self.next[brick];
            return;
        }
        while usize::from(self.next[before]) != brick {
            before = self.next[before].into();
        }
        self.next[before] = self.next[brick];
    }

    #[inline(always)]
    pub fn relocate(&mut self, brick: usize, axis: usize, from: Pair, to: Pair) {
        if self.line(axis, from[axis]) != self.line(axis, to[axis]) {
            self.remove(brick, from);
            self.insert(brick, to);
        }
    }

    /// Visits every brick whose centre is between the two corners, and some close by, in no set order.
    #[inline(always)]
    pub fn visit(&self, low: Pair, high: Pair, mut visit: impl FnMut(usize)) {
        let (left, right) = (self.line(X, low[X]), self.line(X, high[X]));
        for row in self.line(Y, low[Y])..self.line(Y, high[Y]) + 1 {
            for &first in &self.first[row * self.cells[X]..][left..right + 1] {
                let mut brick = first;
                while brick != END {
                    visit(brick.into());
                    brick = self.next[usize::from(brick)];
                }
            }
        }
    }
}
