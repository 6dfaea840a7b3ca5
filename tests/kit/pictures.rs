use std::io::Cursor;

use achro_devices::draw::{Canvas, Color, Picture, RgbColor, Size};

use crate::common::{Run, scripted};

/// The first and the last pixel that `io show` makes red, for a red picture of this size.
fn red_corners(width: u32, height: u32) -> [(usize, usize); 2] {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("red.bmp");
    let mut canvas = Canvas::new(Size::new(width, height));
    canvas.fill_all(Color::RED);
    canvas.to_picture().save(&file).unwrap();

    let png =
        Run::start("gec6818", &["io", "show", file.to_str().unwrap()]).screenshot(&folder.path().join("shot.png"));
    let mut reader = png::Decoder::new(Cursor::new(png)).read_info().unwrap();
    let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
    let channels = reader.next_frame(&mut bytes).unwrap().color_type.samples();
    assert!(bytes.chunks(channels).all(|pixel| matches!(pixel[..3], [0 | 255, 0, 0])));
    let reds = || bytes.chunks(channels).map(|pixel| pixel[0]);
    [reds().position(|red| red > 0), reds().rposition(|red| red > 0)].map(|at| (at.unwrap() % 800, at.unwrap() / 800))
}

#[test]
fn a_smaller_picture_is_centred_and_a_larger_one_shrunk() {
    assert_eq!(red_corners(101, 50), [(349, 215), (449, 264)]);
    assert_eq!(red_corners(1600, 200), [(0, 190), (799, 289)]);
    assert_eq!(red_corners(10, 4800), [(399, 0), (399, 479)]);
}

#[test]
fn a_jpeg_and_a_png_are_shown_whatever_their_names() {
    let folder = tempfile::tempdir().unwrap();
    let (file, shot) = (folder.path().join("photo.bmp"), folder.path().join("shot.png"));
    let show = ["io", "show", file.to_str().unwrap()];
    let mut encoder = jpeg_encoder::Encoder::new_file(&file, 90).unwrap();
    encoder.set_progressive(true);
    encoder.encode(&[200; 1000 * 16], 1000, 16, jpeg_encoder::ColorType::Luma).unwrap();
    let png = Run::start("gec6818", &show).screenshot(&shot);
    let shown = Picture::from_bytes(&png).unwrap();
    assert_eq!([240, 230].map(|y| shown.pixel((799, y).into()).unwrap()), [Color::new(200, 200, 200), Color::BLACK]);

    std::fs::write(&file, &png).unwrap();
    assert!(Run::start("gec6818", &show).screenshot(&shot) == png);
    std::fs::write(&file, &png[..png.len() / 2]).unwrap();
    scripted("gec6818", &show, "").fails(2, "photo.bmp is truncated");
}

#[test]
fn a_screenshot_is_a_bmp_of_the_screen() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("shot.bmp");
    scripted("gec6818", &["io", "screenshot", file.to_str().unwrap(), "--screen", "481x272"], "").ok();
    let shot = Picture::load(&file).unwrap();
    assert_eq!((shot.size(), shot.pixel((480, 271).into())), (Size::new(481, 272), Some(Color::new(0x5A, 0x5A, 0x5A))));
}
