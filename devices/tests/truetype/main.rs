//! Text from a font file. The font is made here, and each of its glyphs is a rectangle.

use achro_devices::draw::{Canvas, Color, Font, Point, RgbColor, Size};

/// Each glyph's character, its advance, and the left, bottom, right and top of its ink. An em is 1000.
const GLYPHS: [(char, i32, [i32; 4]); 3] =
    [('\0', 500, [100, 0, 200, 100]), ('H', 600, [0, 0, 500, 700]), ('한', 1000, [100, -100, 900, 800])];

fn words(values: &[i32]) -> Vec<u8> {
    values.iter().flat_map(|&value| (value as u16).to_be_bytes()).collect()
}

fn font_file() -> Vec<u8> {
    let outlines = GLYPHS.map(|(_, _, [left, bottom, right, top])| {
        let (header, on_curve) = ([1, left, bottom, right, top, 3, 0], [0x0101; 2]);
        words(&[&header[..], &on_curve, &[left, 0, right - left, 0, bottom, top - bottom, 0, bottom - top]].concat())
    });
    let ranges = [1, 2].map(|id| [0, GLYPHS[id].0 as i32, 0, GLYPHS[id].0 as i32, 0, id as i32]).concat();
    let tables = [
        (b"cmap", words(&[&[0, 1, 3, 10, 0, 12, 12, 0, 0, 40, 0, 0, 0, 2], &ranges[..]].concat())),
        (b"glyf", outlines.concat()),
        (b"head", words(&[&[1, 0, 0, 0, 0, 0, 0x5F0F, 0x3CF5, 0, 1000][..], &[0; 17]].concat())),
        (b"hhea", words(&[&[1, 0, 900, -300][..], &[0; 13], &[3]].concat())),
        (b"hmtx", words(&GLYPHS.map(|(_, advance, ink)| [advance, ink[0]]).concat())),
        (b"loca", words(&[0, 1, 2, 3].map(|index| index * outlines[0].len() as i32 / 2))),
        (b"maxp", words(&[0, 0x5000, 3])),
    ];
    let (mut file, mut contents) = (words(&[1, 0, tables.len() as i32, 0, 0, 0]), Vec::new());
    for (tag, table) in &tables {
        file.extend(*tag);
        file.extend(words(&[0, 0, 0, (12 + 16 * tables.len() + contents.len()) as i32, 0, table.len() as i32]));
        contents.extend(table);
    }
    [file, contents].concat()
}

/// The first and the last white pixel of the text, with capitals 14 high at 10,10.
fn ink(text: &str) -> [(i32, i32); 2] {
    let mut canvas = Canvas::new(Size::new(60, 40));
    canvas.text_in(&Font::from_bytes(&font_file()).unwrap(), text, Point::new(10, 10), 14, Color::WHITE);
    let points = (0..60 * 40).map(|index| (index % 60, index / 60));
    let white: Vec<_> = points.filter(|&at| canvas.pixel(at.into()) == Some(Color::WHITE)).collect();
    [white[0], white[white.len() - 1]]
}

#[test]
fn the_height_and_the_corner_are_those_of_the_capitals() {
    assert_eq!(ink("H"), [(10, 10), (19, 23)]);
    assert_eq!(ink("H한"), [(24, 8), (39, 25)]);
}

#[test]
fn a_missing_character_is_known_and_shows_the_fonts_own_sign() {
    let font = Font::from_bytes(&font_file()).unwrap();
    assert!(font.has('한') && !font.has('雷'));
    assert_eq!(ink("雷"), [(12, 22), (13, 23)]);
    assert_eq!(font.text_width("H한雷", 14), 42);
}

#[test]
fn text_outside_the_canvas_or_of_no_height_draws_nothing() {
    let (font, mut canvas) = (Font::from_bytes(&font_file()).unwrap(), Canvas::new(Size::new(9, 9)));
    for (at, height) in [(i32::MIN, 14), (i32::MAX, u32::MAX), (2, 0)] {
        canvas.text_in(&font, "H한", Point::new_equal(at), height, Color::WHITE);
    }
    assert!(canvas.to_picture().to_rgb().iter().all(|&level| level == 0));
}

#[test]
fn a_file_is_loaded_or_named() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("my.ttf");
    assert!(Font::load(&path).unwrap_err().to_string().contains("my.ttf: cannot read it"));
    std::fs::write(&path, &font_file()[..99]).unwrap();
    assert!(Font::load(&path).unwrap_err().to_string().contains("my.ttf is damaged, or no font"));
    std::fs::write(&path, font_file()).unwrap();
    assert!(Font::load(&path).unwrap().has('H'));
}
