//! One line of text: Latin letters from the library's font, Korean and Chinese from `outline`.
//! A height is that of the capitals.

mod outline;

use std::cell::RefCell;

use achro_devices::draw::{Canvas, Color, Point, text_width};
use outline::Mask;

use super::rect;
use crate::language::{hangul_letters, spell};

/// Sizes in Noto Sans CJK, as shares of its capitals' height: the em, and its part above the baseline.
const EM: f32 = 1.36;
const ASCENT: f32 = 0.88 * EM;
const HANGUL_WIDTH: f32 = 0.92 * EM;
/// This gives an em of 12 pixels, which a Chinese character needs.
const SMALLEST_OUTLINE_HEIGHT: i32 = 9;
const MOST_MASKS: usize = 256;

thread_local! {
    static MASKS: RefCell<Vec<(char, i32, Mask)>> = const { RefCell::new(Vec::new()) };
}

fn is_latin(c: char) -> bool {
    matches!(c, ' '..='~' | '¡'..='ÿ')
}

/// The text with every character that the fonts lack spelled out. The functions below take only such text.
pub fn spelled(text: &str) -> String {
    spell(text, |c| is_latin(c) || hangul_letters(c).is_some() || outline::has_own_glyph(c))
}

/// Each run of Latin letters, and the character that follows it.
fn runs(text: &str) -> impl Iterator<Item = (&str, Option<char>)> {
    text.split_inclusive(|c| !is_latin(c)).map(|part| match part.char_indices().next_back() {
        Some((end, c)) if !is_latin(c) => (&part[..end], Some(c)),
        _ => (part, None),
    })
}

/// In whole pixels, so that a character looks the same wherever it stands.
fn advance(c: char, height: i32) -> i32 {
    (height as f32 * if hangul_letters(c).is_some() { HANGUL_WIDTH } else { EM } + 0.7) as i32
}

pub fn width(text: &str, height: i32) -> i32 {
    runs(text)
        .map(|(latin, other)| text_width(latin, height as u32) as i32 + other.map_or(0, |c| advance(c, height)))
        .sum()
}

/// Below this height the text cannot be read.
pub fn smallest_height(text: &str) -> i32 {
    if text.chars().all(is_latin) { 1 } else { SMALLEST_OUTLINE_HEIGHT }
}

/// How far the text may reach above its capitals, and below them.
pub fn overhang(text: &str, height: i32) -> (i32, i32) {
    let margin = 1 + height / if text.chars().all(is_latin) { 8 } else { 6 };
    let has_tail = |c: char| "Qgjpqy$(),/;@[]_{|}".contains(c) || !c.is_ascii() && is_latin(c);
    (margin, if text.contains(has_tail) { 2 + height / 3 } else { margin })
}

/// `at` is the top left corner of the capitals.
pub fn draw(canvas: &mut Canvas, text: &str, mut at: Point, height: i32, color: Color) {
    for (latin, other) in runs(text) {
        canvas.text(latin, at, height as u32, color);
        if let Some(c) = other {
            at.x += text_width(latin, height as u32) as i32;
            draw_outline(canvas, c, at, height, color);
            at.x += advance(c, height);
        }
    }
}

fn draw_outline(canvas: &mut Canvas, c: char, at: Point, height: i32, color: Color) {
    let above_capitals = (ASCENT - 1.0) * height as f32;
    let rows_above = above_capitals as i32 + 1;
    MASKS.with_borrow_mut(|masks| {
        let index = masks.iter().position(|mask| (mask.0, mask.1) == (c, height)).unwrap_or_else(|| {
            if masks.len() == MOST_MASKS {
                masks.clear();
            }
            masks.push((c, height, outline::mask(c, EM * height as f32, rows_above as f32 - above_capitals)));
            masks.len() - 1
        });
        let Mask { side, alphas } = &masks[index].2;
        let area = rect(at.x, at.y - rows_above, *side as i32, *side as i32);
        canvas.shade(area, color, &|pixel| {
            let inside = pixel - area.top_left;
            alphas[inside.y as usize * side + inside.x as usize]
        });
    });
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::language::{Language, Word};

    #[test]
    fn every_character_of_every_catalogue_has_a_glyph_of_its_own() {
        for language in Language::ALL {
            let text: String = Word::ALL.iter().map(|&word| language.word(word)).chain([language.own_name()]).collect();
            let missing: String =
                text.chars().filter(|&c| c != '\n' && !is_latin(c) && !outline::has_own_glyph(c)).collect();
            assert_eq!(missing, "", "run scripts/make-glyphs");
        }
    }

    #[test]
    fn all_hangul_is_drawn_and_other_scripts_are_spelled() {
        assert_eq!(spelled("뷁 雷午\u{E000}é"), "뷁 雷[5348][E000]é");
    }
}
