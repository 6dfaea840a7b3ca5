//! The frequencies of one component's blocks, as far as the shrunk picture needs them.

use super::segments::{Component, Frame};
use crate::draw::load::{Problem, zeros};

/// The slot of a coefficient that is not kept.
const DROPPED: u8 = u8::MAX;

pub struct Coefficients {
    /// Blocks in an MCU, across and down.
    pub blocks: [usize; 2],
    /// Blocks in a row of the picture.
    pub stride: usize,
    /// How many frequencies are kept, across and down. A block becomes that many samples.
    pub kept: [usize; 2],
    /// For each coefficient in zigzag order, its place among those that are kept, row after row.
    slots: [u8; 64],
    values: Vec<i16>,
    /// For each block, a bit for each coefficient that is not zero. A progressive scan cannot be read without these,
    /// not even the part that is dropped.
    nonzero: Vec<u64>,
    /// For each slot; known from the component's first scan on.
    pub quantizers: Option<[f32; 64]>,
}

pub struct Block<'a> {
    slots: &'a [u8; 64],
    values: &'a mut [i16],
    pub nonzero: &'a mut u64,
}

impl Coefficients {
    /// Room for `mcu_rows` rows of MCUs, of a picture in which every 8 pixels become `block_side`.
    pub fn new(frame: &Frame, component: &Component, block_side: usize, mcu_rows: usize) -> Result<Self, Problem> {
        let blocks = component.blocks;
        // A subsampled component's blocks cover more pixels, so they keep more frequencies.
        let kept = [0, 1].map(|axis| 1 << (block_side * frame.mcu[axis] / blocks[axis]).min(8).ilog2());
        let (stride, mut slots, mut index) = (frame.mcu_columns() * blocks[0], [DROPPED; 64], 0);
        // The zigzag goes up the even diagonals and down the odd ones.
        for diagonal in 0..15_usize {
            for step in diagonal.saturating_sub(7)..diagonal.min(7) + 1 {
                let (x, y) = if diagonal % 2 == 0 { (step, diagonal - step) } else { (diagonal - step, step) };
                if x < kept[0] && y < kept[1] {
                    slots[index] = (y * kept[0] + x) as u8;
                }
                index += 1;
            }
        }
        let count = stride * mcu_rows * blocks[1];
        let (values, nonzero) = (zeros(count * kept[0] * kept[1])?, zeros(count)?);
        Ok(Self { blocks, stride, kept, slots, values, nonzero, quantizers: None })
    }

    pub fn set_quantizers(&mut self, table: &[u16; 64]) {
        let quantizers = self.quantizers.insert([0.0; 64]);
        for (&slot, &value) in self.slots.iter().zip(table) {
            if slot != DROPPED {
                quantizers[usize::from(slot)] = value.into();
            }
        }
    }

    pub fn block_mut(&mut self, column: usize, row: usize) -> Block<'_> {
        let (index, length) = (row * self.stride + column, self.kept[0] * self.kept[1]);
        let values = &mut self.values[index * length..][..length];
        Block { slots: &self.slots, values, nonzero: &mut self.nonzero[index] }
    }

    /// What is kept of a block, row after row.
    pub fn values(&self, column: usize, row: usize) -> &[i16] {
        let length = self.kept[0] * self.kept[1];
        &self.values[(row * self.stride + column) * length..][..length]
    }

    pub fn clear(&mut self) {
        self.values.fill(0);
    }
}

impl Block<'_> {
    /// A coefficient by its place in the zigzag, if it is kept.
    pub fn get_mut(&mut self, index: usize) -> Option<&mut i16> {
        self.values.get_mut(usize::from(self.slots[index]))
    }

    pub fn set(&mut self, index: usize, value: i16) {
        *self.nonzero |= 1 << index;
        if let Some(kept) = self.get_mut(index) {
            *kept = value;
        }
    }
}
