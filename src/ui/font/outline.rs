//! Korean and Chinese glyphs, as polygons. `scripts/make-glyphs` makes them from Noto Sans CJK Bold, (c) Adobe
//! 2014-2021, under the SIL Open Font License in `LICENSE-OFL`.
//!
//! `glyphs.bin` has, for each glyph, its code and its length as little-endian 16-bit numbers, and then its points.
//! A point is one or two bytes, with coordinates from 0 to [`GRID`]:
//!
//! | Bytes | Meaning |
//! |---|---|
//! | `x` | a horizontal line |
//! | `85 + y` | a vertical line |
//! | `170 + x`, `y` | any other line |
//! | `170 + x`, `128 + y` | the start of a polygon |

use crate::language::hangul_letters;

static GLYPHS: &[u8] = include_bytes!("glyphs.bin");

/// Steps to the em.
pub const GRID: u8 = 84;
/// The letters that a Hangul syllable without a glyph of its own is put together from.
const FIRST_LETTER: usize = 0xE000;

/// How much of each pixel a glyph covers, from 0 to 255.
pub struct Mask {
    pub side: usize,
    pub alphas: Vec<u8>,
}

pub fn has_own_glyph(c: char) -> bool {
    !('\u{E000}'..='\u{F8FF}').contains(&c) && find(c as usize).is_some()
}

fn find(code: usize) -> Option<&'static [u8]> {
    let mut rest = GLYPHS;
    while let [a, b, c, d, more @ ..] = rest {
        let points;
        (points, rest) = more.split_at_checked(u16::from_le_bytes([*c, *d]).into())?;
        if usize::from(u16::from_le_bytes([*a, *b])) == code {
            return Some(points);
        }
    }
    None
}

/// The codes of a syllable's two or three letters. A letter's form depends on where the vowel stands, and on whether
/// there is a final.
fn hangul_parts([initial, vowel, last]: [usize; 3]) -> Vec<usize> {
    const INITIALS: usize = 19;
    const VOWELS: usize = 21;
    const FINALS: usize = 27;
    let (beside, below, both) = (0, 1, 2);
    let kind = match vowel {
        0..=7 | 20 => beside,
        8 | 12 | 13 | 17 | 18 => below,
        _ => both,
    };
    let has_final = usize::from(last > 0);
    let first_vowel = FIRST_LETTER + 6 * INITIALS;
    let mut parts =
        vec![FIRST_LETTER + (3 * has_final + kind) * INITIALS + initial, first_vowel + has_final * VOWELS + vowel];
    if last > 0 {
        parts.push(first_vowel + 2 * VOWELS + usize::from(kind == below) * FINALS + last - 1);
    }
    parts
}

/// Draws `c` with an em of that many pixels, `down` of a pixel below the mask's top.
pub fn mask(c: char, em: f32, down: f32) -> Mask {
    let codes = match hangul_letters(c) {
        Some(letters) if !has_own_glyph(c) => hangul_parts(letters),
        _ => vec![c as usize],
    };
    let side = em as usize + 3;
    let mut coverage = Coverage { side, changes: vec![0.0; side * side] };
    let scale = em / f32::from(GRID);
    let in_pixels = |[x, y]: [u8; 2]| [f32::from(x) * scale, f32::from(y) * scale + down];
    for points in codes.into_iter().filter_map(find) {
        for_each_edge(points, &mut |from, to| coverage.add_edge(in_pixels(from), in_pixels(to)));
    }
    let mut sum = 0.0;
    let alpha = |change: &f32| {
        sum += change;
        // The cast saturates.
        (f32::abs(sum) * 255.0) as u8
    };
    Mask { side, alphas: coverage.changes.iter().map(alpha).collect() }
}

fn for_each_edge(points: &[u8], edge: &mut dyn FnMut([u8; 2], [u8; 2])) {
    const RANGE: u8 = GRID + 1;
    let (mut start, mut at, mut bytes) = ([0; 2], [0; 2], points.iter().copied());
    while let Some(byte) = bytes.next() {
        let value = byte % RANGE;
        let next = match byte / RANGE {
            0 => [value, at[1]],
            1 => [at[0], value],
            _ => [value, bytes.next().unwrap_or(0)],
        };
        if next[1] >= 128 {
            edge(at, start);
            start = [next[0], next[1] - 128];
            at = start;
        } else {
            edge(at, next);
            at = next;
        }
    }
    edge(at, start);
}

/// For each pixel, how much more of it is inside the polygons than of the pixel before it.
struct Coverage {
    side: usize,
    changes: Vec<f32>,
}

impl Coverage {
    /// Takes the edge in pieces that each lie in one row, and are at most a quarter of a pixel wide.
    fn add_edge(&mut self, from: [f32; 2], to: [f32; 2]) {
        let (sign, [x0, y0], [x1, y1]) = if from[1] < to[1] { (1.0, from, to) } else { (-1.0, to, from) };
        let slope = (x1 - x0) / (y1 - y0);
        let longest_piece = 0.25 / slope.abs().max(0.25);
        let mut top = y0;
        while top < y1 {
            let row = top as usize;
            let bottom = (top + longest_piece).min(y1).min(row as f32 + 1.0);
            let x = (x0 + slope * ((top + bottom) / 2.0 - y0)).max(0.0);
            let (column, height) = (x as usize, sign * (bottom - top));
            let left_of_edge = x - column as f32;
            self.changes[row * self.side + column] += height * (1.0 - left_of_edge);
            self.changes[row * self.side + column + 1] += height * left_of_edge;
            top = bottom;
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn a_square_covers_its_pixels_and_a_share_of_those_on_its_edge() {
        let mut coverage = Coverage { side: 4, changes: vec![0.0; 16] };
        let corners = [[0.5, 1.0], [2.0, 1.0], [2.0, 2.5], [0.5, 2.5]];
        for index in 0..4 {
            coverage.add_edge(corners[index], corners[(index + 1) % 4]);
        }
        let covered = (1..=16).map(|end| coverage.changes[..end].iter().sum::<f32>().abs());
        assert!(covered.eq([0.0, 0.0, 0.0, 0.0, 0.5, 1.0, 0.0, 0.0, 0.25, 0.5, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0]));
    }

    #[test]
    fn every_hangul_syllable_has_all_its_letters_and_looks_unlike_the_others() {
        let parts: BTreeSet<_> = ('가'..='힣').filter_map(hangul_letters).map(hangul_parts).collect();
        let codes: BTreeSet<_> = parts.iter().flatten().collect();
        assert_eq!(parts.len(), 11_172);
        assert!(codes.into_iter().all(|&code| find(code).is_some_and(|points| !points.is_empty())));
        assert!(mask('점', 12.0, 0.0).alphas != mask('좀', 12.0, 0.0).alphas);
    }
}
