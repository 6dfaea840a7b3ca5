//! JPEG files, baseline and progressive, as ITU-T T.81 defines them.
//!
//! No row of a progressive file is complete before its last scan, so a decoder must hold the coefficients of the whole
//! picture. The usual decoders hold all 64 of each block: 72 MB for 12 megapixels in full colour. This one keeps only
//! the low frequencies that the shrunk picture needs.

mod coefficients;
mod huffman;
mod input;
mod pixels;
mod scan;
mod segments;

use coefficients::Coefficients;
use input::Input;
use pixels::RowMaker;
use scan::Scan;
use segments::{Frame, Tables};

use super::load::{Format, Problem, Source};
use super::shrinker::Shrinker;
use super::{Picture, Size};

pub const FORMAT: Format = Format { check, decode };

/// Ten is usual. A tiny file with thousands could keep the decoder busy for minutes.
const MOST_SCANS: usize = 256;

fn damaged(cause: &str) -> Problem {
    format!("is a damaged JPEG: {cause}. Copy it again, or save it again in a picture editor.")
}

fn check(file: &mut dyn Source) -> Result<(), Problem> {
    Tables::default().read_frame(&mut Input::new(file)).map(drop)
}

/// How many pixels to make of every 8, on the way to `target`.
fn block_side(frame: &Frame, target: Size) -> usize {
    /// Shrinking by less than half makes edges uneven, so a picture up to this size is decoded twice as large.
    const SMALL: u32 = 1024;
    for side in [1, 2, 4] {
        let size = frame.scaled_size(side);
        if size.width >= target.width && size.height >= target.height {
            return if size.width.max(size.height) <= SMALL && size != target { 2 * side } else { side };
        }
    }
    8
}

fn decode(file: &mut dyn Source, space: Size) -> Result<Picture, Problem> {
    let (mut input, mut tables) = (Input::new(file), Tables::default());
    let frame = tables.read_frame(&mut input)?;
    let mut scan = tables.read_scan_header(&mut input, &frame)?.ok_or_else(|| damaged("it has no picture data"))?;

    let target = Shrinker::target(frame.size, tables.orientation, space);
    let block_side = block_side(&frame, target);
    let mut shrinker = Shrinker::new(frame.scaled_size(block_side), target, tables.orientation)?;
    // With a single scan, each row of MCUs is turned into pixels as soon as it is read.
    let is_single_scan = !frame.is_progressive && scan.components.len() == frame.components.len();
    let rows_held = if is_single_scan { 1 } else { frame.mcu_rows() };
    let mut planes = Vec::new();
    for component in &frame.components {
        planes.push(Coefficients::new(&frame, component, block_side, rows_held)?);
    }
    let mut rows = RowMaker::new(&frame, &planes, block_side, tables.color_model(&frame));

    for _ in 0..MOST_SCANS {
        let mut decoder = Scan::new(&frame, &scan, &tables, &mut planes)?;
        for row in 0..decoder.rows() {
            decoder.read_row(&mut input, if is_single_scan { 0 } else { row }, &mut planes)?;
            if is_single_scan {
                rows.make(&planes, 0, &mut shrinker);
                planes.iter_mut().for_each(Coefficients::clear);
            }
        }
        if is_single_scan {
            return Ok(shrinker.finish());
        }
        if let Some(next) = tables.read_scan_header(&mut input, &frame)? {
            scan = next;
            continue;
        }
        if planes.iter().any(|plane| plane.quantizers.is_none()) {
            return Err(damaged("a colour has no data"));
        }
        (0..rows_held).for_each(|row| rows.make(&planes, row, &mut shrinker));
        return Ok(shrinker.finish());
    }
    Err(damaged("it has too many scans"))
}
