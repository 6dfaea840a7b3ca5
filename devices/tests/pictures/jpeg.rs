use achro_devices::draw::{Picture, Point, RgbColor, Size};
use jpeg_encoder::{ColorType, Encoder, SamplingFactor};
use proptest::prelude::*;

use crate::{SIZE, difference, exif, load_to_fit, refusal, samples, scene};

// `scene` as Pillow saves it at quality 90, with 4:2:0 sampling. The progressive file has restart markers, and sends its
// coefficients bit by bit, which `jpeg_encoder` cannot do.
const BASELINE: &[u8] = include_bytes!("samples/baseline.jpg");
const PROGRESSIVE: &[u8] = include_bytes!("samples/progressive.jpg");

fn encode(pixels: &[u8], color: ColorType, set_up: impl Fn(&mut Encoder<&mut Vec<u8>>)) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = Encoder::new(&mut bytes, 98);
    set_up(&mut encoder);
    encoder.encode(pixels, SIZE.width as u16, SIZE.height as u16, color).unwrap();
    bytes
}

fn decoded(bytes: &[u8]) -> Vec<u8> {
    Picture::from_bytes(bytes).unwrap().to_rgb()
}

fn find(bytes: &[u8], marker: u8) -> Option<usize> {
    bytes.windows(2).position(|pair| pair == [0xFF, marker])
}

#[test]
fn every_sampling_and_order_of_scans_gives_the_scene() {
    use SamplingFactor::*;
    let rgb = samples(SIZE, scene);
    for sampling in [F_1_1, F_2_1, F_1_2, F_2_2, F_4_1, F_2_4] {
        for form in 0..4 {
            let bytes = encode(&rgb, ColorType::Rgb, |encoder| {
                encoder.set_sampling_factor(sampling);
                encoder.set_progressive(form == 1);
                // This also gives each component a scan of its own.
                encoder.set_optimized_huffman_tables(form == 2);
                encoder.set_restart_interval(if form == 3 { 3 } else { 0 });
            });
            let limit = if sampling == F_1_1 { 1.2 } else { 3.5 };
            assert!(difference(&decoded(&bytes), &rgb) < limit, "{sampling:?}, form {form}");
        }
    }
}

#[test]
fn greyscale_and_cmyk_are_read() {
    let grey = samples(SIZE, |x, y| [scene(x, y)[0]]);
    let expected = samples(SIZE, |x, y| [scene(x, y)[0]; 3]);
    for is_progressive in [false, true] {
        let bytes = encode(&grey, ColorType::Luma, |encoder| encoder.set_progressive(is_progressive));
        assert!(difference(&decoded(&bytes), &expected) < 1.0);
    }
    let inks = samples(SIZE, |x, y| [0, 1, 2, 3].map(|ink| scene(x, y).get(ink).map_or(127, |level| 255 - level)));
    let expected = samples(SIZE, |x, y| scene(x, y).map(|level| level / 2));
    for color in [ColorType::Cmyk, ColorType::CmykAsYcck] {
        assert!(difference(&decoded(&encode(&inks, color, |_| {})), &expected) < 2.0, "{color:?}");
    }
}

#[test]
fn a_progressive_file_equals_its_baseline_twin_at_every_size() {
    assert!(difference(&decoded(PROGRESSIVE), &samples(SIZE, scene)) < 5.0);
    for side in [99, 50, 39, 20, 15, 10, 1] {
        let space = Size::new_equal(side);
        let (shrunk, whole) = (load_to_fit(PROGRESSIVE, space), Picture::from_bytes(BASELINE).unwrap());
        assert_eq!(shrunk, load_to_fit(BASELINE, space));
        let averaged = whole.shrunk_to_fit(space);
        assert_eq!(shrunk.size(), averaged.size());
        assert!(difference(&shrunk.to_rgb(), &averaged.to_rgb()) < 8.0, "{side}");
    }
}

#[test]
fn a_webcam_frame_without_huffman_tables_is_read() {
    let noise = samples(SIZE, |x, y| scene(x, y).map(|level| level.wrapping_mul(level).wrapping_mul(y as u8 / 4)));
    let mut bytes = encode(&noise, ColorType::Rgb, |_| {});
    let expected = decoded(&bytes);
    while let Some(at) = find(&bytes, 0xC4) {
        bytes.drain(at..at + 2 + usize::from(u16::from_be_bytes([bytes[at + 2], bytes[at + 3]])));
    }
    assert_eq!(decoded(&bytes), expected);
}

#[test]
fn the_orientation_tag_turns_the_picture_upright() {
    // Red is the top left corner as stored, and green the top right one.
    let rgb = samples(SIZE, |x, y| [y < 26 && x < 38, y < 26 && x >= 38, y >= 26].map(|is_on| 255 * u8::from(is_on)));
    for (orientation, expected) in (0..).zip(["rgbb", "rgbb", "grbb", "bbgr", "bbrg", "rbgb", "brbg", "bgbr", "gbrb"]) {
        let segment = [b"Exif\0\0", &exif(orientation, orientation % 2 == 0)[..]].concat();
        let bytes = encode(&rgb, ColorType::Rgb, |encoder| encoder.add_app_segment(1, &segment).unwrap());
        let picture = load_to_fit(&bytes, Size::new(30, 15));
        let size = if orientation < 5 { Size::new(21, 15) } else { Size::new(10, 15) };
        assert_eq!(picture.size(), size);
        let corners = [(0, 0), (1, 0), (0, 1), (1, 1)].map(|(x, y)| {
            let color = picture.pixel(Point::new(x * (size.width as i32 - 1), y * 14)).unwrap();
            [(color.r(), 'r'), (color.g(), 'g'), (color.b(), 'b')].into_iter().max().unwrap().1
        });
        assert_eq!(String::from_iter(corners), expected, "orientation {orientation}");
    }
}

#[test]
fn a_thumbnail_and_bytes_after_the_end_are_skipped() {
    let thumbnail = [&[0xFF, 0xE1][..], &(2 + PROGRESSIVE.len() as u16).to_be_bytes(), PROGRESSIVE].concat();
    for file in [BASELINE, PROGRESSIVE] {
        assert_eq!(decoded(&[&file[..2], &thumbnail, &file[2..], &[0x1A; 127]].concat()), decoded(file));
    }
}

#[test]
fn a_file_cut_anywhere_is_called_truncated() {
    for file in [BASELINE, PROGRESSIVE] {
        for length in 2..file.len() - 2 {
            assert!(refusal(&file[..length]).contains("truncated"), "{length}: {}", refusal(&file[..length]));
        }
    }
}

#[test]
fn a_whole_file_needs_no_end_marker() {
    for file in [BASELINE, PROGRESSIVE] {
        for lost in [1, 2] {
            assert_eq!(decoded(&file[..file.len() - lost]), decoded(file));
        }
    }
}

#[test]
fn a_jfif_header_outranks_adobe_s() {
    let adobe = b"\xFF\xEE\x00\x0EAdobe\x00\x64\x00\x00\x00\x00\x00";
    let (jfif, rest) = BASELINE[2..].split_at(18);
    assert_eq!(decoded(&[&BASELINE[..2], jfif, adobe, rest].concat()), decoded(BASELINE));
    assert_eq!(decoded(&[&BASELINE[..2], adobe, jfif, rest].concat()), decoded(BASELINE));
    // Alone, it says that the samples are red, green and blue. The first is really the brightness.
    let firsts: Vec<_> = decoded(&[&BASELINE[..2], adobe, rest].concat()).into_iter().step_by(3).collect();
    let brightness = |[r, g, b]: [u8; 3]| (0.299 * f64::from(r) + 0.587 * f64::from(g) + 0.114 * f64::from(b)) as u8;
    assert!(difference(&firsts, &samples(SIZE, |x, y| [brightness(scene(x, y))])) < 5.0);
}

#[test]
fn a_picture_of_any_shape_shrinks_to_any_size() {
    for (width, height) in [(1, 1), (1, 40), (40, 1), (2, 3), (9, 17), (33, 16), (1030, 9)] {
        for sampling in [SamplingFactor::F_1_1, SamplingFactor::F_2_1, SamplingFactor::F_1_2, SamplingFactor::F_2_2] {
            let mut bytes = Vec::new();
            let mut encoder = Encoder::new(&mut bytes, 90);
            encoder.set_sampling_factor(sampling);
            encoder.encode(&vec![128; 3 * width * height], width as u16, height as u16, ColorType::Rgb).unwrap();
            for space in [1, 2, 5, 16, 515].map(Size::new_equal) {
                assert_eq!(load_to_fit(&bytes, space), Picture::from_bytes(&bytes).unwrap().shrunk_to_fit(space));
            }
        }
    }
}

#[test]
fn a_size_over_the_limit_and_a_rare_kind_are_refused_from_the_header() {
    let at = find(BASELINE, 0xC0).unwrap();
    let header_with = |offset: usize, value| {
        let mut header = BASELINE[..at + 19].to_vec();
        // Only an extended frame may have 12 bits.
        header[at + 1] = 0xC1;
        header[at + offset] = value;
        refusal(&header)
    };
    assert!(header_with(7, 0xFF).contains("too large: 65357x53 pixels. Shrink it to at most 8192"));
    assert!(header_with(1, 0xC9).contains("arithmetic") && header_with(4, 12).contains("12-bit"));
}

#[test]
fn endless_scans_are_refused() {
    let (start, end) = (find(PROGRESSIVE, 0xDA).unwrap(), PROGRESSIVE.len() - 2);
    let scan = &PROGRESSIVE[start..][..find(&PROGRESSIVE[start..], 0xC4).unwrap()];
    assert!(refusal(&[&PROGRESSIVE[..start], &scan.repeat(300), &PROGRESSIVE[end..]].concat()).contains("many scans"));
}

proptest! {
    #[test]
    fn a_mutated_file_is_decoded_or_refused_in_one_line(
        file in prop::sample::select(&[BASELINE, PROGRESSIVE]),
        changes in prop::collection::vec((prop_oneof![2..400_usize, 2..4000_usize], prop_oneof![any::<u8>(), 0..5_u8]), 1..4),
        side in 0..90_u32,
    ) {
        let (mut bytes, path) = (file.to_vec(), tempfile::NamedTempFile::new().unwrap());
        for (place, byte) in changes {
            bytes[place % file.len()] = byte;
        }
        std::fs::write(&path, bytes).unwrap();
        match Picture::load_to_fit(&path, Size::new_equal(side)) {
            Ok(picture) => prop_assert!(picture.pixel(Point::zero()).is_some()),
            Err(error) => prop_assert!(!error.to_string().contains('\n')),
        }
    }
}
