use achro_devices::draw::{Canvas, Color, Picture, Point, RgbColor, Size};
use png::{BitDepth, ColorType, Encoder, Info};

use crate::{SIZE, difference, exif, load_to_fit, refusal, samples, scene};

fn info(size: Size, color_type: ColorType, bit_depth: BitDepth) -> Info<'static> {
    let mut info = Info::with_size(size.width, size.height);
    (info.color_type, info.bit_depth) = (color_type, bit_depth);
    info
}

fn encode(info: Info, data: &[u8]) -> Vec<u8> {
    let mut bytes = Vec::new();
    Encoder::with_info(&mut bytes, info).unwrap().write_header().unwrap().write_image_data(data).unwrap();
    bytes
}

pub fn plain(size: Size) -> Vec<u8> {
    encode(info(size, ColorType::Rgb, BitDepth::Eight), &samples(size, scene))
}

/// The `png` crate does not interlace, so this writes the passes itself, without compression.
fn interlaced(size: Size) -> Vec<u8> {
    const PASS_OF_PIXEL: [&[u8; 8]; 4] = [b"16462646", b"56565656", b"36463646", b"56565656"];
    let pass_of = |x: u32, y: u32| if y % 2 == 1 { b'7' } else { PASS_OF_PIXEL[y as usize % 8 / 2][x as usize % 8] };
    let mut data = Vec::new();
    for pass in b'1'..=b'7' {
        for y in 0..size.height {
            let row: Vec<u8> = (0..size.width).filter(|&x| pass_of(x, y) == pass).flat_map(|x| scene(x, y)).collect();
            if !row.is_empty() {
                data.push(0);
                data.extend(row);
            }
        }
    }
    let (a, b) = data.iter().fold((1, 0), |(a, b), &byte| (a + u64::from(byte), b + a + u64::from(byte)));
    let lengths = [data.len() as u16, !(data.len() as u16)].map(u16::to_le_bytes).concat();
    let checksum = [b, a].map(|sum| ((sum % 65521) as u16).to_be_bytes()).concat();
    let mut info = info(size, ColorType::Rgb, BitDepth::Eight);
    info.interlaced = true;
    with_data_chunk(info, &[&[0x78, 1, 1], &lengths[..], &data, &checksum].concat())
}

fn with_data_chunk(info: Info, chunk: &[u8]) -> Vec<u8> {
    let mut bytes = Vec::new();
    Encoder::with_info(&mut bytes, info).unwrap().write_header().unwrap().write_chunk(png::chunk::IDAT, chunk).unwrap();
    bytes
}

#[test]
fn every_colour_type_is_drawn_with_its_transparency() {
    let of = |color_type, bit_depth| info(Size::new(2, 1), color_type, bit_depth);
    let mut indexed = of(ColorType::Indexed, BitDepth::Two);
    (indexed.palette, indexed.trns) = (Some(vec![9, 9, 9, 255, 0, 0].into()), Some(vec![0].into()));
    let cases: [(_, &[u8], _); 5] = [
        (of(ColorType::Grayscale, BitDepth::One), &[0b1000_0000], [Color::WHITE, Color::BLACK]),
        (of(ColorType::GrayscaleAlpha, BitDepth::Eight), &[255, 255, 9, 0], [Color::WHITE, Color::BLUE]),
        (indexed, &[0b0100_0000], [Color::RED, Color::BLUE]),
        (of(ColorType::Rgb, BitDepth::Sixteen), &[255, 9, 0, 9, 0, 9, 0, 9, 255, 9, 0, 9], [Color::RED, Color::GREEN]),
        (of(ColorType::Rgba, BitDepth::Eight), &[255, 0, 0, 255, 0, 255, 0, 0], [Color::RED, Color::BLUE]),
    ];
    for (info, data, expected) in cases {
        let mut canvas = Canvas::new(Size::new(2, 1));
        canvas.fill_all(Color::BLUE);
        canvas.picture(&Picture::from_bytes(&encode(info, data)).unwrap(), Point::zero());
        assert_eq!([0, 1].map(|x| canvas.pixel(Point::new(x, 0)).unwrap()), expected, "{data:?}");
    }
}

#[test]
fn an_interlaced_file_equals_a_plain_one() {
    for size in [SIZE, Size::new(1, 1), Size::new(3, 9), Size::new(9, 2)] {
        assert_eq!(Picture::from_bytes(&interlaced(size)).unwrap().to_rgb(), samples(size, scene));
    }
}

#[test]
fn a_picture_is_shrunk_while_it_is_read() {
    for side in [50, 18, 9, 4] {
        let space = Size::new_equal(side);
        let averaged = Picture::from_bytes(&plain(SIZE)).unwrap().shrunk_to_fit(space);
        assert_eq!(load_to_fit(&plain(SIZE), space), averaged);
        assert!(difference(&load_to_fit(&interlaced(SIZE), space).to_rgb(), &averaged.to_rgb()) < 12.0, "{side}");
    }
}

#[test]
fn the_orientation_tag_counts_too() {
    let mut info = info(SIZE, ColorType::Rgb, BitDepth::Eight);
    info.exif_metadata = Some(exif(6, true).into());
    let upright = samples(Size::new(SIZE.height, SIZE.width), |x, y| scene(y, SIZE.height - 1 - x));
    assert_eq!(Picture::from_bytes(&encode(info, &samples(SIZE, scene))).unwrap().to_rgb(), upright);
}

#[test]
fn a_refusal_names_its_cause() {
    let huge = with_data_chunk(info(Size::new(60_000, 9), ColorType::Rgb, BitDepth::Eight), &[]);
    assert!(refusal(&huge).contains("too large: 60000x9"));
    for mut bytes in [plain(SIZE), interlaced(SIZE)] {
        for length in (4..bytes.len() - 40).step_by(97) {
            assert!(refusal(&bytes[..length]).contains("truncated"), "{length}");
        }
        let middle = bytes.len() / 2;
        bytes[middle] ^= 0x10;
        assert!(refusal(&bytes).contains("damaged PNG"));
    }
}
