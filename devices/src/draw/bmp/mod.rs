//! BMP files.

mod encode;
mod header;
mod rows;

use std::io::SeekFrom;

use header::Header;

use super::format::{Format, Problem, Source, unreadable};
use super::orientation::Orientation;
use super::shrinker::Shrinker;
use super::{Picture, Size};

pub const FORMAT: Format = Format { check: |file| checked_header(file).map(drop), decode };

fn each_row(file: &mut dyn Source, header: &Header, take: &mut dyn FnMut(&[u32]) -> bool) -> Result<bool, Problem> {
    file.seek(SeekFrom::Start(header.pixels_at)).and_then(|_| rows::read(file, header, take)).map_err(unreadable)
}

fn checked_header(file: &mut dyn Source) -> Result<Header, Problem> {
    let header = Header::read(file)?;
    // Only reading it through tells whether compressed data is whole.
    if header.is_rle {
        each_row(file, &header, &mut |_| true)?;
    }
    Ok(header)
}

fn decode(file: &mut dyn Source, space: Size) -> Result<Picture, Problem> {
    let mut header = checked_header(file)?;
    // Many programs declare an alpha channel and leave it at zero.
    if header.masks[3] != 0 && each_row(file, &header, &mut |row| row.iter().all(|pixel| pixel >> 24 == 0))? {
        header.masks[3] = 0;
    }
    let orientation = Orientation { mirror_y: !header.top_down, ..Orientation::default() };
    let mut shrinker = Shrinker::new(header.size, Shrinker::target(header.size, orientation, space), orientation)?;
    each_row(file, &header, &mut |row| {
        shrinker.take(row);
        true
    })?;
    Ok(shrinker.finish())
}
