//! The headers and tables, checked before anything is allocated for the picture.

use super::damaged;
use super::huffman::Huffman;
use super::input::Input;
use super::pixels::ColorModel;
use crate::draw::Size;
use crate::draw::load::{Problem, checked_size};
use crate::draw::orientation::Orientation;

const BASELINE_FRAME: u8 = 0xC0;
const PROGRESSIVE_FRAME: u8 = 0xC2;
const HUFFMAN_TABLES: u8 = 0xC4;
const LAST_FRAME_KIND: u8 = 0xCF;
pub const FIRST_RESTART: u8 = 0xD0;
pub const LAST_RESTART: u8 = 0xD7;
const START_OF_IMAGE: u8 = 0xD8;
const END_OF_IMAGE: u8 = 0xD9;
const START_OF_SCAN: u8 = 0xDA;
const QUANTIZATION_TABLES: u8 = 0xDB;
const RESTART_INTERVAL: u8 = 0xDD;
const EXIF: u8 = 0xE1;
const ADOBE: u8 = 0xEE;

/// The picture is cut into MCUs. Each holds a few blocks of 8x8 samples for each component.
pub struct Frame {
    pub size: Size,
    pub is_progressive: bool,
    pub components: Vec<Component>,
    /// An MCU's width and height, in units of 8 pixels.
    pub mcu: [usize; 2],
}

pub struct Component {
    id: u8,
    /// Its blocks in an MCU, across and down.
    pub blocks: [usize; 2],
    pub quantization_table: usize,
}

impl Frame {
    fn parse(marker: u8, content: &[u8]) -> Result<Self, Problem> {
        let invalid = || damaged("its header is not valid");
        let &[bits, h0, h1, w0, w1, count, ref rest @ ..] = content else { return Err(invalid()) };
        if marker > PROGRESSIVE_FRAME || bits != 8 {
            return Err("is a rare kind of JPEG: arithmetic, lossless or 12-bit. Save it as an ordinary JPEG.".into());
        }
        let size = checked_size(u16::from_be_bytes([w0, w1]).into(), u16::from_be_bytes([h0, h1]).into())?;
        if size.width == 0 || size.height == 0 || !matches!(count, 1 | 3 | 4) || rest.len() != 3 * usize::from(count) {
            return Err(invalid());
        }
        let (mut components, mut mcu) = (Vec::new(), [1, 1]);
        for &[id, sampling, table] in rest.as_chunks().0 {
            let blocks = if count == 1 { [1, 1] } else { nibbles(sampling) };
            if !matches!((blocks, table), ([1..=4, 1..=4], 0..=3)) {
                return Err(invalid());
            }
            mcu = [mcu[0].max(blocks[0]), mcu[1].max(blocks[1])];
            components.push(Component { id, blocks, quantization_table: table.into() });
        }
        Ok(Self { size, is_progressive: marker == PROGRESSIVE_FRAME, components, mcu })
    }

    /// How many blocks cover the picture across and down, for a component with `blocks` in each MCU.
    pub fn blocks_needed(&self, blocks: [usize; 2]) -> [usize; 2] {
        let needed = |pixels: u32, axis: usize| (pixels as usize * blocks[axis]).div_ceil(8 * self.mcu[axis]);
        [needed(self.size.width, 0), needed(self.size.height, 1)]
    }

    pub fn mcu_columns(&self) -> usize {
        self.blocks_needed([1, 1])[0]
    }

    pub fn mcu_rows(&self) -> usize {
        self.blocks_needed([1, 1])[1]
    }

    /// The picture's size if every 8 pixels become `block_side`.
    pub fn scaled_size(&self, block_side: usize) -> Size {
        let scaled = |pixels: u32| (pixels * block_side as u32).div_ceil(8);
        Size::new(scaled(self.size.width), scaled(self.size.height))
    }
}

/// A scan holds some bits of some coefficients of some components. A baseline scan holds all bits of all 64.
pub struct ScanHeader {
    /// Each one's index in the frame, and the numbers of its DC and AC tables.
    pub components: Vec<(usize, [usize; 2])>,
    /// Coefficients, in zigzag order.
    pub first: usize,
    pub last: usize,
    pub lowest_bit: usize,
    /// Whether it adds one bit to coefficients that an earlier scan began.
    pub is_refinement: bool,
}

impl ScanHeader {
    fn parse(content: &[u8], frame: &Frame) -> Option<Self> {
        let &[count @ 1..=4, ref selectors @ .., first, last, bits] = content else { return None };
        let mut components: Vec<(usize, _)> = Vec::new();
        for &[id, tables] in selectors.as_chunks().0 {
            let is_next = |&index: &usize| components.iter().all(|&(used, _)| used != index);
            let index = (0..frame.components.len()).filter(is_next).find(|&index| frame.components[index].id == id)?;
            components.push((index, nibbles(tables)));
        }
        let (first, last, [previous_bit, lowest_bit]) =
            if frame.is_progressive { (first.into(), last.into(), nibbles(bits)) } else { (0, 63, [0, 0]) };
        let is_valid = components.len() == usize::from(count) && first <= last && last < 64 && lowest_bit < 14;
        is_valid.then_some(Self { components, first, last, lowest_bit, is_refinement: previous_bit != 0 })
    }
}

/// What the segments read so far have defined.
pub struct Tables {
    /// In zigzag order.
    pub quantization: [Option<[u16; 64]>; 4],
    /// Four for DC coefficients, and four for AC ones.
    huffman: Vec<Option<Huffman>>,
    /// In MCUs; 0 for none.
    pub restart_interval: usize,
    pub orientation: Orientation,
    has_exif: bool,
    adobe_transform: Option<u8>,
}

impl Default for Tables {
    fn default() -> Self {
        Self {
            quantization: [None; 4],
            huffman: (0..8).map(|index| Huffman::standard(index >= 4, index % 4 > 0)).collect(),
            restart_interval: 0,
            orientation: Orientation::default(),
            has_exif: false,
            adobe_transform: None,
        }
    }
}

impl Tables {
    pub fn read_frame(&mut self, input: &mut Input) -> Result<Frame, Problem> {
        match self.read_up_to_header(input)? {
            START_OF_SCAN | END_OF_IMAGE => Err(damaged("it has no header")),
            marker => Frame::parse(marker, &input.segment()?),
        }
    }

    /// `None` at the end of the picture.
    pub fn read_scan_header(&mut self, input: &mut Input, frame: &Frame) -> Result<Option<ScanHeader>, Problem> {
        match self.read_up_to_header(input)? {
            END_OF_IMAGE => Ok(None),
            START_OF_SCAN => {
                ScanHeader::parse(&input.segment()?, frame).map(Some).ok_or_else(|| damaged("a scan is not valid"))
            }
            _ => Err(damaged("it has two headers")),
        }
    }

    pub fn huffman(&self, is_ac: bool, number: usize) -> Option<&Huffman> {
        self.huffman[if is_ac { 4..8 } else { 0..4 }].get(number)?.as_ref()
    }

    pub fn color_model(&self, frame: &Frame) -> ColorModel {
        match (&frame.components[..], self.adobe_transform) {
            ([_], _) => ColorModel::Grey,
            ([_, _, _], Some(0)) => ColorModel::Rgb,
            ([red, green, blue], None) if [red.id, green.id, blue.id] == *b"RGB" => ColorModel::Rgb,
            ([_, _, _], _) => ColorModel::YCbCr,
            (_, Some(2)) => ColorModel::Ycck,
            _ => ColorModel::Cmyk,
        }
    }

    /// Takes in tables, and gives the marker of the next frame, scan or end.
    fn read_up_to_header(&mut self, input: &mut Input) -> Result<u8, Problem> {
        loop {
            match input.next_marker()? {
                FIRST_RESTART..=LAST_RESTART | START_OF_IMAGE => {}
                marker @ (BASELINE_FRAME..=LAST_FRAME_KIND | START_OF_SCAN | END_OF_IMAGE)
                    if marker != HUFFMAN_TABLES =>
                {
                    return Ok(marker);
                }
                marker => self.define(marker, &input.segment()?).ok_or_else(|| damaged("a table is not valid"))?,
            }
        }
    }

    fn define(&mut self, marker: u8, mut content: &[u8]) -> Option<()> {
        match (marker, content) {
            (HUFFMAN_TABLES, _) => {
                while let Some(&kind) = content.split_off_first() {
                    let [class @ 0..=1, number @ 0..=3] = nibbles(kind) else { return None };
                    let counts: [u8; 16] = content.split_off(..16)?.try_into().ok()?;
                    let total: usize = counts.iter().map(|&count| usize::from(count)).sum();
                    self.huffman[4 * class + number] = Huffman::new(counts, content.split_off(..total)?.to_vec());
                }
            }
            (QUANTIZATION_TABLES, _) => {
                while let Some(&kind) = content.split_off_first() {
                    let [extra_bytes @ 0..=1, number @ 0..=3] = nibbles(kind) else { return None };
                    for value in self.quantization[number].insert([0; 64]) {
                        let bytes = content.split_off(..1 + extra_bytes)?;
                        *value = bytes.iter().fold(0, |value, &byte| value << 8 | u16::from(byte));
                    }
                }
            }
            (RESTART_INTERVAL, _) => self.restart_interval = u16::from_be_bytes(content.try_into().ok()?).into(),
            (EXIF, [b'E', b'x', b'i', b'f', 0, _, exif @ ..]) if !self.has_exif => {
                (self.orientation, self.has_exif) = (Orientation::from_exif(exif), true);
            }
            (ADOBE, _) if content.starts_with(b"Adobe") => self.adobe_transform = content.get(11).copied(),
            _ => {}
        }
        Some(())
    }
}

/// The high four bits, and the low four.
fn nibbles(byte: u8) -> [usize; 2] {
    [usize::from(byte >> 4), usize::from(byte & 15)]
}
