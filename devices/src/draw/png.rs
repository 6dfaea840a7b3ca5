//! PNG files, through the `png` crate.

use png::{Decoder, DecodingError, Reader, Transformations};

use super::format::{Format, Problem, Source, TRUNCATED, checked_size, unreadable, zeros};
use super::orientation::Orientation;
use super::shrinker::Shrinker;
use super::{Picture, Size};

pub const FORMAT: Format = Format { check: |file| open(file).map(drop), decode };

/// The seven passes of an interlaced file: the first pixel's x and y, and the steps across and down.
const PASSES: [[usize; 4]; 7] =
    [[0, 0, 8, 8], [4, 0, 8, 8], [0, 4, 4, 8], [2, 0, 4, 4], [0, 2, 2, 4], [1, 0, 2, 2], [0, 1, 1, 2]];

type PngReader<'a> = Reader<&'a mut dyn Source>;

fn open(file: &mut dyn Source) -> Result<(PngReader<'_>, Size), Problem> {
    let mut decoder = Decoder::new(file);
    decoder.set_transformations(Transformations::normalize_to_color8());
    decoder.set_ignore_text_chunk(true);
    decoder.set_ignore_iccp_chunk(true);
    let header = decoder.read_header_info().map_err(problem)?;
    let size = checked_size(header.width, header.height)?;
    Ok((decoder.read_info().map_err(problem)?, size))
}

fn decode(file: &mut dyn Source, space: Size) -> Result<Picture, Problem> {
    let (mut reader, size) = open(file)?;
    let orientation = Orientation::from_exif(reader.info().exif_metadata.as_deref().unwrap_or_default());
    let target = Shrinker::target(size, orientation, space);
    let mut shrinker;
    if reader.info().interlaced {
        let (size, pixels) = read_interlaced(&mut reader, size, target)?;
        shrinker = Shrinker::new(size, target, orientation)?;
        pixels.chunks(size.width as usize).for_each(|row| shrinker.take(row));
    } else {
        shrinker = Shrinker::new(size, target, orientation)?;
        for _ in 0..size.height {
            shrinker.take(&next_row(&mut reader)?);
        }
    }
    // This checks the last checksum.
    reader.finish().map_err(problem)?;
    Ok(shrinker.finish())
}

/// No row of an interlaced file is complete before the last passes, so the picture must be held. To save memory this
/// holds only every second, fourth or eighth row and column, as long as that leaves twice the size of `target`.
fn read_interlaced(reader: &mut PngReader, size: Size, target: Size) -> Result<(Size, Vec<u32>), Problem> {
    let leaves_enough = |step: &u32| size.width >= 2 * step * target.width && size.height >= 2 * step * target.height;
    let step = [8, 4, 2].into_iter().find(leaves_enough).unwrap_or(1);
    let kept = Size::new(size.width.div_ceil(step), size.height.div_ceil(step));
    let (mut pixels, shift) = (zeros((kept.width * kept.height) as usize)?, step.ilog2());
    // Each pair of passes after the first doubles the resolution.
    for &[left, top, across, down] in &PASSES[..PASSES.len() - 2 * shift as usize] {
        // The file has no rows for a pass without pixels.
        if left >= size.width as usize {
            continue;
        }
        for y in (top..size.height as usize).step_by(down) {
            for (index, pixel) in next_row(reader)?.into_iter().enumerate() {
                pixels[(y >> shift) * kept.width as usize + ((left + index * across) >> shift)] = pixel;
            }
        }
    }
    Ok((kept, pixels))
}

fn next_row(reader: &mut PngReader) -> Result<Vec<u32>, Problem> {
    let channels = reader.output_color_type().0.samples();
    let row = reader.next_row().map_err(problem)?.ok_or(TRUNCATED)?;
    let pixel = |samples: &[u8]| match *samples {
        [grey] => [0xFF, grey, grey, grey],
        [grey, alpha] => [alpha, grey, grey, grey],
        [red, green, blue] => [0xFF, red, green, blue],
        _ => [samples[3], samples[0], samples[1], samples[2]],
    };
    Ok(row.data().chunks_exact(channels).map(|samples| u32::from_be_bytes(pixel(samples))).collect())
}

fn problem(error: DecodingError) -> Problem {
    match error {
        DecodingError::IoError(cause) => unreadable(cause),
        // The crate's own messages mean little to a user, and would add much to the board build.
        _ => "is a damaged PNG. Copy it again, or save it again in a picture editor.".into(),
    }
}
