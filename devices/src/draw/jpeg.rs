//! JPEG files, through the `jpeg-decoder` crate.

use std::io::Read;

use jpeg_decoder::{CodingProcess, ColorTransform, Error, PixelFormat};

use super::format::{Format, Problem, Source, TRUNCATED, checked_size, unreadable};
use super::orientation::Orientation;
use super::shrinker::Shrinker;
use super::{Picture, Size};

pub const FORMAT: Format = Format { check: |mut file| read_header(&mut Decoder::new(&mut file)).map(drop), decode };

/// Each other type of reader would add 20 KiB to the kits' binary.
type Decoder<'a> = jpeg_decoder::Decoder<&'a mut dyn Read>;

const DAMAGED: &str = "is a damaged JPEG. Copy it again, or save it again in a picture editor.";
const RARE: &str = "is a rare kind of JPEG, such as arithmetic, lossless or 12-bit. Save it as an ordinary JPEG.";
/// Ten is usual. A tiny file with thousands could keep the decoder busy for minutes.
const MOST_SCANS: usize = 256;

/// The start marker, and a webcam's mark, with which the decoder supplies any missing Huffman table.
const START: &[u8] = b"\xFF\xD8\xFF\xE0\x00\x07AVI1\x00";
/// 64 one-bits and the end marker. No Huffman code is all ones, so a scan that is cut short fails here. At a bare end
/// marker, the decoder would make up the rest.
const END: &[u8] = b"\xFF\0\xFF\0\xFF\0\xFF\0\xFF\0\xFF\0\xFF\0\xFF\0\xFF\xD9";

fn read_header(decoder: &mut Decoder) -> Result<(Size, PixelFormat), Problem> {
    decoder.read_info().map_err(|error| problem(error, DAMAGED))?;
    let info = decoder.info().filter(|info| info.coding_process != CodingProcess::Lossless).ok_or(RARE)?;
    Ok((checked_size(info.width.into(), info.height.into())?, info.pixel_format))
}

fn decode(mut file: &mut dyn Source, space: Size) -> Result<Picture, Problem> {
    let (size, format) = read_header(&mut Decoder::new(&mut file))?;
    let mut bytes = Vec::new();
    file.rewind().and_then(|()| file.read_to_end(&mut bytes)).map_err(unreadable)?;
    let outline = Outline::of(&bytes)?;
    let if_invalid = if outline.end.is_some() { DAMAGED } else { TRUNCATED };
    let channels = format.pixel_bytes();
    if outline.end.is_none() && outline.finished_coefficients < 64 * channels {
        return Err(TRUNCATED.into());
    }
    let body = &bytes[2..outline.end.unwrap_or(bytes.len())];
    let mut whole = START.chain(body.strip_suffix(b"\xFF").unwrap_or(body)).chain(END);
    let mut decoder = Decoder::new(&mut whole);
    if let Some(transform) = outline.transform.filter(|_| format == PixelFormat::RGB24) {
        decoder.set_color_transform(transform);
    }
    let target = Shrinker::target(size, outline.orientation, space);
    let scaled = scale(&mut decoder, target).map_err(|error| problem(error, if_invalid))?;
    let samples = decoder.decode().map_err(|error| problem(error, if_invalid))?;
    drop(decoder);

    let mut shrinker = Shrinker::new(scaled, target, outline.orientation)?;
    for row in samples.chunks_exact(scaled.width as usize * channels).take(scaled.height as usize) {
        shrinker.take(&row.chunks_exact(channels).map(pixel).collect::<Vec<_>>());
    }
    Ok(shrinker.finish())
}

/// Chooses the least of the decoder's sizes that covers `target`.
fn scale(decoder: &mut Decoder, target: Size) -> Result<Size, Error> {
    /// Shrinking by less than half makes edges uneven, so a picture up to this size is decoded twice as large.
    const SMALL: u32 = 512;
    let wanted = if target.width.max(target.height) <= SMALL { target * 2 } else { target };
    // The decoder is content if one side is long enough, so ask for one at a time.
    let (mut width, mut height) = decoder.scale(wanted.width as u16, u16::MAX)?;
    if u32::from(height) < wanted.height {
        (width, height) = decoder.scale(u16::MAX, wanted.height as u16)?;
    }
    Ok(Size::new(width.into(), height.into()))
}

fn pixel(samples: &[u8]) -> u32 {
    u32::from_be_bytes(match *samples {
        [red, green, blue] => [0xFF, red, green, blue],
        [cyan, magenta, yellow, black] => {
            let light = |ink: u8| (u16::from(!ink) * u16::from(!black) / 255) as u8;
            [0xFF, light(cyan), light(magenta), light(yellow)]
        }
        _ => [0xFF, samples[0], samples[0], samples[0]],
    })
}

fn problem(error: Error, if_invalid: &str) -> Problem {
    match error {
        Error::Io(cause) => unreadable(cause),
        Error::Unsupported(_) => RARE.into(),
        _ => if_invalid.into(),
    }
}

/// What a file's segments say that the decoder does not tell.
#[derive(Default)]
struct Outline {
    /// Where the end marker is.
    end: Option<usize>,
    /// How many of a block's coefficients have their last bit in some scan, summed over the colours.
    finished_coefficients: usize,
    /// For three colours. As in libjpeg, a JFIF header outranks Adobe's, and both outrank the colours' numbers.
    transform: Option<ColorTransform>,
    orientation: Orientation,
}

impl Outline {
    fn of(bytes: &[u8]) -> Result<Self, Problem> {
        let (mut outline, mut at, mut scans, mut exif) = (Self::default(), 0, 0, None);
        let is_marker = |pair: &[u8]| pair[0] == 0xFF && !matches!(pair[1], 0 | 0xD0..=0xD8 | 0xFF);
        while let Some(skipped) = bytes[at..].windows(2).position(is_marker) {
            at += skipped;
            let (marker, length) = match bytes[at + 1..] {
                [0xD9, ..] => {
                    outline.end = Some(at);
                    break;
                }
                [marker, high, low, ..] => (marker, usize::from(u16::from_be_bytes([high, low])).max(2)),
                _ => return Err(TRUNCATED.into()),
            };
            match (marker, bytes.get(at + 4..at + 2 + length).ok_or(TRUNCATED)?) {
                (0xDA, &[colours, .., first, last, bits]) if bits & 15 == 0 => {
                    outline.finished_coefficients += usize::from(colours) * (first..=last).len();
                }
                (0xE0, [b'J', b'F', b'I', b'F', 0, ..]) => outline.transform = Some(ColorTransform::YCbCr),
                (0xE1, [b'E', b'x', b'i', b'f', 0, _, data @ ..]) => exif = exif.or(Some(data)),
                (0xEE, &[b'A', b'd', b'o', b'b', b'e', _, _, _, _, _, _, kind, ..]) => {
                    outline.transform.get_or_insert(if kind == 0 {
                        ColorTransform::RGB
                    } else {
                        ColorTransform::YCbCr
                    });
                }
                _ => {}
            }
            (at, scans) = (at + 2 + length, scans + usize::from(marker == 0xDA));
        }
        if scans > MOST_SCANS {
            return Err("is a damaged JPEG: it has too many scans. Save it again in a picture editor.".into());
        }
        Ok(Self { orientation: Orientation::from_exif(exif.unwrap_or_default()), ..outline })
    }
}
