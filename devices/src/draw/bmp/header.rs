//! What comes before the pixels, checked before anything is allocated for them.

use std::io::{Read, SeekFrom};

use super::{Problem, Size, Source, unreadable};
use crate::backend::abi::{u16_at, u32_at};
use crate::draw::{OPAQUE, format};

pub const FILE_HEADER: usize = 14;
const OS2_HEADER: usize = 12;
pub const WINDOWS_HEADER: usize = 40;
const LONGEST_HEADER: usize = 124;
const PALETTE_ROOM: usize = 256 * 4;

pub const PLAIN: u32 = 0;
const RLE8: u32 = 1;
const RLE4: u32 = 2;
pub const BIT_FIELDS: u32 = 3;
const ALPHA_BIT_FIELDS: u32 = 6;

const SAVE_AGAIN: &str = "Save it again as a 24-bit BMP.";

pub struct Header {
    pub size: Size,
    pub top_down: bool,
    pub bits: usize,
    pub is_rle: bool,
    /// Red, green, blue and alpha.
    pub masks: [u32; 4],
    /// Entries that the file lacks are black.
    pub palette: [u32; 256],
    pub pixels_at: u64,
}

impl Header {
    pub fn read(file: &mut dyn Source) -> Result<Self, Problem> {
        const ROOM: usize = FILE_HEADER + LONGEST_HEADER + PALETTE_ROOM;
        let mut start = Vec::new();
        file.take(ROOM as u64).read_to_end(&mut start).map_err(unreadable)?;
        let file_length = file.seek(SeekFrom::End(0)).map_err(unreadable)?;
        let need = |length: u64| match file_length < length {
            true => Err(format!("is truncated: it has {file_length} bytes and needs {length}. Copy it again.")),
            false => Ok(()),
        };
        need((FILE_HEADER + OS2_HEADER) as u64)?;
        start.resize(ROOM, 0);

        let info = &start[FILE_HEADER..];
        let length = u32_at(info, 0) as usize;
        if !matches!(length, OS2_HEADER | 16..=LONGEST_HEADER) {
            return Err(format!("is damaged: no BMP has a header of {length} bytes. {SAVE_AGAIN}"));
        }
        need((FILE_HEADER + length) as u64)?;
        // OS/2's second header may stop after any field.
        let field = |offset: usize| if offset + 4 <= length { u32_at(info, offset) } else { 0 };
        let (width, height, bits) = match length {
            OS2_HEADER => (u16_at(info, 4).into(), u16_at(info, 6).into(), u16_at(info, 10).into()),
            _ => (field(4) as i32, field(8) as i32, u16_at(info, 14).into()),
        };
        let (size, compression) = (checked_size(width, height)?, field(16));
        let (masks, mask_bytes) = masks(info, bits, compression)?;

        let palette_at = FILE_HEADER + length.max(mask_bytes);
        need(palette_at as u64)?;
        if bits > 8 && masks[..3] == [0; 3] {
            return Err(format!("is damaged: its colour masks are empty. {SAVE_AGAIN}"));
        }
        let entry = if length == OS2_HEADER { 3 } else { 4 };
        let colors = match field(32) as usize {
            _ if bits > 8 => 0,
            listed @ 1..=256 => listed,
            _ => 1 << bits,
        };
        // Some programs leave the pixels' offset at 0, and some write a shorter palette than they declare.
        let pixels_at = match u32_at(&start, 10) as usize {
            declared if declared >= palette_at => declared,
            _ => palette_at + colors * entry,
        };
        let mut palette = [OPAQUE; 256];
        for (index, color) in palette.iter_mut().enumerate().take(colors.min((pixels_at - palette_at) / entry)) {
            *color |= u32_at(&start, palette_at + index * entry);
        }

        let is_rle = matches!(compression, RLE8 | RLE4);
        let header = Self { size, top_down: height < 0, bits, is_rle, masks, palette, pixels_at: pixels_at as u64 };
        // The last row's padding is often left out.
        let plain_length = header.row_length().next_multiple_of(4) * (size.height as usize - 1) + header.row_length();
        need(header.pixels_at + if is_rle { 2 } else { plain_length as u64 })?;
        Ok(header)
    }

    /// In bytes, without padding.
    pub fn row_length(&self) -> usize {
        (self.size.width as usize * self.bits).div_ceil(8)
    }
}

fn checked_size(width: i32, height: i32) -> Result<Size, Problem> {
    let height = height.unsigned_abs();
    match width.try_into().unwrap_or(0) {
        width @ 1.. if height > 0 => format::checked_size(width, height),
        _ => Err(format!("is damaged: its size reads {width}x{height}. {SAVE_AGAIN}")),
    }
}

/// The channels' masks, and where in `info` the file's own end.
fn masks(info: &[u8], bits: usize, compression: u32) -> Result<([u32; 4], usize), Problem> {
    match (compression, bits) {
        (PLAIN, 1 | 2 | 4 | 8) | (RLE8, 8) | (RLE4, 4) => Ok(([0; 4], 0)),
        (PLAIN, 16) => Ok(([0x7C00, 0x03E0, 0x001F, 0], 0)),
        // Without bit fields, the fourth byte has no meaning.
        (PLAIN, 24 | 32) => Ok(([0xFF_0000, 0xFF00, 0xFF, 0], 0)),
        (BIT_FIELDS | ALPHA_BIT_FIELDS, 16 | 24 | 32) => {
            let has_alpha = compression == ALPHA_BIT_FIELDS || u32_at(info, 0) as usize >= WINDOWS_HEADER + 16;
            let count = if has_alpha { 4 } else { 3 };
            let mask = |index| if index < count { u32_at(info, WINDOWS_HEADER + 4 * index) } else { 0 };
            Ok((std::array::from_fn(mask), WINDOWS_HEADER + 4 * count))
        }
        (4 | 5, 0) => Err(format!("is a JPEG or a PNG inside a BMP. {SAVE_AGAIN}")),
        _ => Err(format!("is not supported: it has {bits} bits a pixel with compression {compression}. {SAVE_AGAIN}")),
    }
}
