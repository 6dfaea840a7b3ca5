//! JPEG and PNG files, made here from one scene.

mod jpeg;
mod png;

use achro_devices::draw::{Canvas, Color, Picture, Point, RgbColor, Size};

/// Neither side is a whole number of blocks.
const SIZE: Size = Size::new(77, 53);

/// Smooth colours under a fine grey texture.
fn scene(x: u32, y: u32) -> [u8; 3] {
    let texture = (x * x * 7 + y * y * 13 + x * y) % 41;
    [2 * x, 3 * y, 200 - x - y].map(|level| (level + texture) as u8)
}

fn samples<const N: usize>(size: Size, pixel: impl Fn(u32, u32) -> [u8; N]) -> Vec<u8> {
    (0..size.width * size.height).flat_map(|index| pixel(index % size.width, index / size.width)).collect()
}

/// The mean difference of two pictures' bytes.
#[track_caller]
fn difference(a: &[u8], b: &[u8]) -> f64 {
    assert_eq!(a.len(), b.len());
    a.iter().zip(b).map(|(a, b)| f64::from(a.abs_diff(*b))).sum::<f64>() / a.len() as f64
}

/// The file's name says BMP, which must not matter.
fn load_to_fit(bytes: &[u8], space: Size) -> Picture {
    let file = tempfile::NamedTempFile::with_suffix(".bmp").unwrap();
    std::fs::write(&file, bytes).unwrap();
    Picture::check(&file).unwrap();
    Picture::load_to_fit(&file, space).unwrap()
}

#[track_caller]
fn refusal(bytes: &[u8]) -> String {
    Picture::from_bytes(bytes).unwrap_err().to_string()
}

/// Exif data with another tag, and then the orientation.
fn exif(orientation: u8, is_big_endian: bool) -> Vec<u8> {
    let (start, [high, low]) = match is_big_endian {
        true => (b"MM\0*\0\0\0\x08\0\x02", [0, 1]),
        false => (b"II*\0\x08\0\0\0\x02\0", [1, 0]),
    };
    let mut entry = [0; 12];
    (entry[high], entry[low], entry[2 + low], entry[4 + 3 * low], entry[8 + low]) = (0x01, 0x12, 3, 1, orientation);
    [&start[..], &[7; 12], &entry, &[0; 4]].concat()
}

#[test]
fn another_format_is_named() {
    assert!(refusal(b"GIF89a").contains("is a GIF. Renaming does not convert it"));
    assert!(refusal(b"\0\0\0\x18ftypheic").contains("HEIC"));
    assert!(refusal(b"hello").contains("not a BMP, JPEG or PNG"));
}

#[test]
fn a_picture_of_any_width_is_drawn_exactly_and_clipped_at_every_edge() {
    let mut places = vec![Point::new(2, 1), Point::new(-3, -1), Point::new(37, 4)];
    for width in 1..=44 {
        let picture = Picture::from_bytes(&png::plain(Size::new(width, 3))).unwrap();
        places.push(Point::new(44 - width as i32, 3));
        for &at in &places {
            let mut canvas = Canvas::new(Size::new(44, 6));
            canvas.picture(&picture, at);
            let expected = samples(canvas.size(), |x, y| {
                let color = picture.pixel(Point::new(x as i32, y as i32) - at).unwrap_or(Color::BLACK);
                [color.r(), color.g(), color.b()]
            });
            assert_eq!(canvas.to_picture().to_rgb(), expected, "{width} wide at {at}");
        }
    }
}
