//! Cells and their places in a field.

use std::fmt;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Cell {
    pub row: usize,
    pub column: usize,
}

impl Cell {
    pub const fn new(row: usize, column: usize) -> Self {
        Self { row, column }
    }

    /// How many king's moves away `other` is.
    pub fn distance(self, other: Self) -> usize {
        self.row.abs_diff(other.row).max(self.column.abs_diff(other.column))
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{},{}", self.row, self.column)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Size {
    pub columns: usize,
    pub rows: usize,
}

impl Size {
    pub const LONGEST_SIDE: usize = 255;

    pub const fn new(columns: usize, rows: usize) -> Self {
        Self { columns, rows }
    }

    /// Whether both sides are from `shortest` to [`Self::LONGEST_SIDE`].
    pub fn has_sides_from(self, shortest: usize) -> bool {
        [self.columns, self.rows].iter().all(|side| (shortest..=Self::LONGEST_SIDE).contains(side))
    }

    /// The size of a field that is written with one byte a cell, if its rows are even and within the limits.
    pub fn of_rows(rows: &[String]) -> Option<Self> {
        let size = Self::new(rows.first()?.len(), rows.len());
        (size.has_sides_from(1) && rows.iter().all(|row| row.len() == size.columns)).then_some(size)
    }

    /// Each row as text.
    pub fn spell(self, symbol: &dyn Fn(Cell) -> char) -> Vec<String> {
        (0..self.rows).map(|row| (0..self.columns).map(|column| symbol(Cell::new(row, column))).collect()).collect()
    }

    pub fn area(self) -> usize {
        self.columns * self.rows
    }

    pub fn contains(self, cell: Cell) -> bool {
        cell.row < self.rows && cell.column < self.columns
    }

    /// A cell's place when the field is listed row after row.
    pub fn index(self, cell: Cell) -> usize {
        cell.row * self.columns + cell.column
    }

    pub fn cell(self, index: usize) -> Cell {
        Cell::new(index / self.columns, index % self.columns)
    }

    /// Every cell, row after row.
    pub fn cells(self) -> impl Iterator<Item = Cell> {
        (0..self.rows).flat_map(move |row| (0..self.columns).map(move |column| Cell::new(row, column)))
    }

    /// The up to eight neighbours of `cell`.
    pub fn around(self, cell: Cell) -> impl Iterator<Item = Cell> {
        static STEPS: [(isize, isize); 8] = [(-1, -1), (-1, 0), (-1, 1), (0, -1), (0, 1), (1, -1), (1, 0), (1, 1)];
        let step = move |&(down, right): &(isize, isize)| {
            Cell::new(cell.row.wrapping_add_signed(down), cell.column.wrapping_add_signed(right))
        };
        STEPS.iter().map(step).filter(move |&other| self.contains(other))
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{}", self.columns, self.rows)
    }
}
