//! A list without an allocation, for the cells or clues around one cell.

use std::ops::Deref;

/// Up to eight indexes.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Neighbours {
    items: [u32; 8],
    len: u32,
}

impl Neighbours {
    pub fn push(&mut self, item: usize) {
        self.items[self.len as usize] = item as u32;
        self.len += 1;
    }

    pub fn each(&self) -> impl Iterator<Item = usize> {
        self.iter().map(|&item| item as usize)
    }
}

impl Deref for Neighbours {
    type Target = [u32];

    fn deref(&self) -> &[u32] {
        &self.items[..self.len as usize]
    }
}
