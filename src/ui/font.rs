//! One line of text. A height is that of the capitals.

use achro_devices::draw::{Canvas, Color, Point, text_width};

use crate::language::spell;

/// The text with every character that the font lacks spelled out.
pub fn spelled(text: &str) -> String {
    spell(text, |c| matches!(c, ' '..='~' | '¡'..='ÿ'))
}

pub fn width(text: &str, height: i32) -> i32 {
    text_width(text, height as u32) as i32
}

/// Below this height the text cannot be read.
pub fn smallest_height(_text: &str) -> i32 {
    1
}

/// How far the text may reach above its capitals, and below them.
pub fn overhang(text: &str, height: i32) -> (i32, i32) {
    let above = 1 + height / 8;
    let has_tails = !text.bytes().all(|c| c.is_ascii_digit() || c == b':' || c.is_ascii_uppercase() && c != b'Q');
    (above, if has_tails { 2 + height / 3 } else { above })
}

pub fn draw(canvas: &mut Canvas, text: &str, at: Point, height: i32, color: Color) {
    canvas.text(text, at, height as u32, color);
}
