//! Reads a scan's compressed data into coefficients.

use super::coefficients::{Block, Coefficients};
use super::damaged;
use super::huffman::Huffman;
use super::input::Input;
use super::segments::{FIRST_RESTART, Frame, LAST_RESTART, ScanHeader, Tables};
use crate::draw::load::Problem;

/// The run of the symbol that skips 16 zeros. With a shorter run and no value, a symbol ends the block.
const LONGEST_RUN: u32 = 15;

pub struct Scan<'a> {
    components: Vec<ScanComponent<'a>>,
    /// MCUs across and down.
    size: [usize; 2],
    restart_interval: usize,
    since_restart: usize,
    blocks: BlockReader<'a>,
}

struct ScanComponent<'a> {
    index: usize,
    /// Blocks in one of this scan's MCUs, across and down.
    blocks: [usize; 2],
    dc_table: &'a Huffman,
    ac_table: &'a Huffman,
    last_dc: i16,
}

impl<'a> Scan<'a> {
    pub fn new(
        frame: &Frame,
        header: &'a ScanHeader,
        tables: &'a Tables,
        planes: &mut [Coefficients],
    ) -> Result<Self, Problem> {
        let missing = || damaged("a table is missing");
        let (mut components, mut size) = (Vec::new(), frame.blocks_needed([1, 1]));
        for &(index, [dc, ac]) in &header.components {
            let component = &frame.components[index];
            if planes[index].quantizers.is_none() {
                let table = tables.quantization[component.quantization_table].as_ref();
                planes[index].set_quantizers(table.ok_or_else(missing)?);
            }
            let mut blocks = component.blocks;
            // In a scan of one component, each block is an MCU.
            if header.components.len() == 1 {
                (size, blocks) = (frame.blocks_needed(blocks), [1, 1]);
            }
            let (dc_table, ac_table) = tables.huffman(false, dc).zip(tables.huffman(true, ac)).ok_or_else(missing)?;
            components.push(ScanComponent { index, blocks, dc_table, ac_table, last_dc: 0 });
        }
        let blocks = BlockReader { header, empty_blocks: 0 };
        Ok(Self { components, size, restart_interval: tables.restart_interval, since_restart: 0, blocks })
    }

    pub fn rows(&self) -> usize {
        self.size[1]
    }

    /// Reads the next row of MCUs, and stores it as row `row`.
    pub fn read_row(&mut self, input: &mut Input, row: usize, planes: &mut [Coefficients]) -> Result<(), Problem> {
        for column in 0..self.size[0] {
            if self.restart_interval > 0 && self.since_restart == self.restart_interval {
                self.restart(input)?;
            }
            self.since_restart += 1;
            for component in &mut self.components {
                let [across, down] = component.blocks;
                for y in 0..down {
                    for x in 0..across {
                        let mut block = planes[component.index].block_mut(column * across + x, row * down + y);
                        self.blocks.read(input, component, &mut block);
                    }
                }
            }
            input.check()?;
        }
        Ok(())
    }

    fn restart(&mut self, input: &mut Input) -> Result<(), Problem> {
        if !matches!(input.next_marker()?, FIRST_RESTART..=LAST_RESTART) {
            return Err(damaged("a restart marker is missing"));
        }
        self.components.iter_mut().for_each(|component| component.last_dc = 0);
        (self.since_restart, self.blocks.empty_blocks) = (0, 0);
        Ok(())
    }
}

struct BlockReader<'a> {
    header: &'a ScanHeader,
    /// How many blocks, from this one on, get no more new AC coefficients in this scan.
    empty_blocks: u32,
}

impl BlockReader<'_> {
    fn read(&mut self, input: &mut Input, component: &mut ScanComponent, block: &mut Block) {
        let &ScanHeader { first, last, lowest_bit, is_refinement, .. } = self.header;
        if first == 0 && is_refinement {
            let bit = (input.bits(1) as i16) << lowest_bit;
            if let Some(dc) = block.get_mut(0) {
                *dc |= bit;
            }
        } else if first == 0 {
            let length = component.dc_table.read(input) & 15;
            component.last_dc = component.last_dc.wrapping_add(input.signed(length));
            block.set(0, component.last_dc << lowest_bit);
        }
        if last > 0 {
            match is_refinement {
                false => self.read_ac(input, component.ac_table, block),
                true => self.refine_ac(input, component.ac_table, block),
            }
            self.empty_blocks = self.empty_blocks.saturating_sub(1);
        }
    }

    /// The next symbol's run of zeros and the length of its value, or `None` if the block has no more.
    #[inline(always)]
    fn next_symbol(&mut self, input: &mut Input, table: &Huffman, index: usize) -> Option<(usize, u32)> {
        if self.empty_blocks > 0 || index > self.header.last {
            return None;
        }
        let symbol = table.read(input);
        let (run, length) = (symbol >> 4, symbol & 15);
        if length == 0 && run < LONGEST_RUN {
            self.empty_blocks = (1 << run) + input.bits(run);
            return None;
        }
        Some((run as usize, length))
    }

    fn read_ac(&mut self, input: &mut Input, table: &Huffman, block: &mut Block) {
        let mut index = self.header.first.max(1);
        while let Some((run, length)) = self.next_symbol(input, table, index) {
            index += run;
            if length > 0 {
                let value = input.signed(length) << self.header.lowest_bit;
                self.store(input, block, index, value);
            }
            index += 1;
        }
    }

    /// Here a run counts only zeros, and each other coefficient that it passes has one more bit in the data.
    fn refine_ac(&mut self, input: &mut Input, table: &Huffman, block: &mut Block) {
        let mut index = self.header.first.max(1);
        while let Some((run, length)) = self.next_symbol(input, table, index) {
            let value = input.signed(length.min(1)) << self.header.lowest_bit;
            index = self.refine_run(input, block, index, run);
            if value != 0 {
                self.store(input, block, index, value);
            }
            index += 1;
        }
        if index <= self.header.last && *block.nonzero >> index != 0 {
            self.refine_run(input, block, index, usize::MAX);
        }
    }

    /// Passes `zeros` zeros from `index` on, and gives the index of the next zero.
    fn refine_run(&self, input: &mut Input, block: &mut Block, mut index: usize, mut zeros: usize) -> usize {
        let mut nonzero = *block.nonzero >> index;
        while index <= self.header.last {
            if nonzero & 1 == 0 {
                let Some(left) = zeros.checked_sub(1) else { break };
                zeros = left;
            } else if input.bits(1) == 1
                && let Some(value) = block.get_mut(index)
            {
                *value = value.wrapping_add(value.signum() << self.header.lowest_bit);
            }
            (index, nonzero) = (index + 1, nonzero >> 1);
        }
        index
    }

    fn store(&self, input: &mut Input, block: &mut Block, index: usize, value: i16) {
        if index <= self.header.last {
            block.set(index, value);
        } else {
            input.is_invalid = true;
        }
    }
}
