//! Maps: text with one line per row of bricks.

use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::failure::{Failure, Result};
use crate::text;

pub const MAX_COLUMNS: usize = 48;
pub const MAX_ROWS: usize = 24;
const MAX_FILE_BYTES: usize = 64 * 1024;

/// The letters that stand for red, orange, yellow, green, cyan, blue, violet, pink, lime, teal, magenta and white.
/// Saves hold them, so they can only be added to.
pub const COLOURS: [u8; 12] = *b"roygcbvpltmw";

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Map {
    columns: usize,
    /// Row after row, each brick as an index into [`COLOURS`].
    cells: Vec<Option<u8>>,
}

impl Map {
    pub fn read(path: &Path) -> Result<Self> {
        Self::parse(&text::read_drawing(path, "a map", MAX_FILE_BYTES)?)
            .map_err(|problem| Failure::usage(format!("{}: {problem}", text::shown(path))))
    }

    pub fn parse(text: &str) -> Result<Self, String> {
        let mut lines: Vec<Vec<char>> = text.lines().map(symbols).collect();
        while lines.last().is_some_and(|line| visible_width(line) == 0) {
            lines.pop();
        }
        let limit = format_args!("A map has at most {MAX_COLUMNS} columns by {MAX_ROWS} rows.");
        if !lines.iter().flatten().any(|&c| is_brick(c)) {
            return Err(format!("the map is empty: draw bricks with any character but space, tab and '.'. {limit}"));
        }
        if lines.len() > MAX_ROWS {
            return Err(format!("the map has {} rows. {limit}", lines.len()));
        }
        if let Some(row) = lines.iter().position(|line| visible_width(line) > MAX_COLUMNS) {
            return Err(format!("line {} has {} columns. {limit}", row + 1, visible_width(&lines[row])));
        }
        let columns = columns(&lines);
        let palette = palette(&lines);
        let colour = |c: &char| palette.iter().find(|(known, _)| known == c).map(|&(_, colour)| colour);
        let mut cells = Vec::new();
        for line in &lines {
            cells.extend((0..columns).map(|column| line.get(column).and_then(colour)));
        }
        Ok(Self { columns, cells })
    }

    pub fn columns(&self) -> usize {
        self.columns
    }

    pub fn rows(&self) -> usize {
        self.cells.len() / self.columns
    }

    /// Each brick's row, column and colour, in reading order.
    pub fn bricks(&self) -> impl Iterator<Item = (usize, usize, u8)> {
        let cells = self.cells.iter().enumerate();
        cells.filter_map(|(index, &colour)| Some((index / self.columns, index % self.columns, colour?)))
    }

    /// Tells layouts apart for the records, whatever the file's name, encoding and colours (FNV-1a).
    pub fn fingerprint(&self) -> u32 {
        let bytes = [self.columns as u8].into_iter().chain(self.cells.iter().map(|cell| cell.is_some().into()));
        bytes.fold(0x811C_9DC5, |hash: u32, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193))
    }
}

/// One character for each symbol that an editor shows on the line.
fn symbols(line: &str) -> Vec<char> {
    const JOINER: char = '\u{200D}';
    let is_emoji = |c: &char| matches!(*c as u32, 0x2600..=0x2BFF | 0x1F000..=0x1FAFF);
    let mut symbols = Vec::new();
    for part in line.split(JOINER) {
        let part = text::narrow(part);
        let mut chars = part.chars().filter(|&c| takes_a_place(c)).peekable();
        // Emoji with a joiner between them show as one.
        if symbols.last().is_some_and(is_emoji) {
            chars.next_if(is_emoji);
        }
        symbols.extend(chars);
    }
    symbols
}

/// Control characters do not. Accents, skin tones, and the later letters of a Hangul syllable that is stored letter
/// by letter are part of the character before them.
fn takes_a_place(c: char) -> bool {
    let combines = matches!(c as u32, 0x300..=0x36F | 0x1160..=0x11FF | 0x20D0..=0x20FF | 0x1F3FB..=0x1F3FF);
    !combines && (c == '\t' || !c.is_control())
}

fn is_brick(c: char) -> bool {
    c != '.' && !c.is_whitespace()
}

fn visible_width(line: &[char]) -> usize {
    line.iter().rposition(|c| !c.is_whitespace()).map_or(0, |last| last + 1)
}

/// Blanks at the end of a line may be a margin or a mistake, so they count as far as they mirror the left margin.
fn columns(lines: &[Vec<char>]) -> usize {
    let (mut margin, mut right, mut visible, mut longest) = (MAX_COLUMNS, 0, 0, 0);
    for line in lines {
        longest = longest.max(line.len());
        margin = margin.min(line.iter().position(|&c| is_brick(c)).unwrap_or(MAX_COLUMNS));
        right = right.max(line.iter().rposition(|&c| is_brick(c)).map_or(0, |last| last + 1));
        visible = visible.max(visible_width(line));
    }
    visible.max(longest.min(right + margin)).min(MAX_COLUMNS)
}

/// A colour's letter gets that colour. Other characters get the unused colours, and then all of them again.
fn palette(lines: &[Vec<char>]) -> Vec<(char, u8)> {
    let mut palette: Vec<(char, u8)> = Vec::new();
    let mut others = Vec::new();
    for &c in lines.iter().flatten().filter(|&&c| is_brick(c)) {
        if others.contains(&c) || palette.iter().any(|&(known, _)| known == c) {
            continue;
        }
        match COLOURS.iter().position(|&letter| char::from(letter) == c.to_ascii_lowercase()) {
            Some(colour) if palette.iter().all(|&(_, used)| used != colour as u8) => palette.push((c, colour as u8)),
            _ => others.push(c),
        }
    }
    let all = 0..COLOURS.len() as u8;
    let unused: Vec<u8> = all.clone().filter(|&colour| palette.iter().all(|&(_, used)| used != colour)).collect();
    palette.extend(others.into_iter().zip(unused.into_iter().chain(all.cycle())));
    palette
}

impl TryFrom<String> for Map {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        Self::parse(&text)
    }
}

impl From<Map> for String {
    fn from(map: Map) -> Self {
        let mut text = Self::new();
        for row in map.cells.chunks(map.columns) {
            text.extend(row.iter().map(|cell| cell.map_or('.', |colour| COLOURS[usize::from(colour)].into())));
            text.push('\n');
        }
        text
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn tidy(text: &str) -> String {
        Map::parse(text).unwrap().into()
    }

    #[test]
    fn the_longest_line_sets_the_columns() {
        assert_eq!(tidy("\n#\n#\t# #\n..#\n\n \n"), ".....\nr....\nr.r.r\n..r..\n");
        assert_eq!(tidy("#..\n...\n"), "r..\n...\n");
    }

    #[test]
    fn blanks_after_a_line_count_only_as_a_margin() {
        assert_eq!(tidy("##   \n#\t"), "rr\nr.\n");
        assert_eq!(tidy(" ## "), ".rr.\n");
        assert_eq!(tidy(".##.   "), ".rr.\n");
        assert_eq!(Map::parse(&format!(" {}  ", "#".repeat(47))).unwrap().columns(), 48);
    }

    #[test]
    fn one_character_is_one_brick() {
        assert_eq!(tidy("■\u{3000}雷■❤\u{FE0F}e\u{301}"), "r.oryg\n");
    }

    #[test]
    fn what_an_editor_adds_is_no_brick() {
        assert_eq!(tidy("\u{200E}#…#\u{202C}\n\u{AD}‥#\u{3164}.\x1A\n\u{200E}\n"), "r...r\n..r..\n");
        assert_eq!(tidy("👩\u{200D}🚀#\u{200D}#\u{1112}\u{1161}\u{11AB}"), "rooy\n");
    }

    #[test]
    fn gbk_and_cp949_give_the_same_map_as_utf_8() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("map.txt");
        let gbk = b"\xA1\xF6\xA1\xA1\xC0\xD7\xA1\xF6r\r\n\xA1\xAD\xA3\xA3\r\n";
        let cp949 = b"\xA1\xE1\xA1\xA1\x8C\x63\xA1\xE1r\r\n\xA1\xA6\xA3\xA3\r\n";
        for bytes in [gbk, cp949] {
            std::fs::write(&path, bytes).unwrap();
            assert_eq!(String::from(Map::read(&path).unwrap()), tidy("■ 雷■r\n...#"));
        }
    }

    #[test]
    fn letters_name_colours_and_other_characters_take_the_rest() {
        assert_eq!(tidy("#Br#*b"), "obroyg\n");
    }

    #[test]
    fn a_refusal_names_the_limit() {
        let limit = "at most 48 columns by 24 rows";
        for (text, cause) in [
            (String::new(), "empty"),
            (". .\n\t\n".into(), "empty"),
            ("#\n".repeat(25), "25 rows"),
            (format!("#\n{}", "■".repeat(49)), "line 2 has 49 columns"),
        ] {
            let problem = Map::parse(&text).unwrap_err();
            assert!(problem.contains(cause) && problem.contains(limit), "{problem}");
        }
        assert_eq!(Map::parse(&format!("{}\n", "■".repeat(48)).repeat(24)).unwrap().bricks().count(), 1152);
    }

    #[test]
    fn the_fingerprint_follows_the_layout_alone() {
        let fingerprint = |text| Map::parse(text).unwrap().fingerprint();
        assert_eq!(fingerprint("ab\n.c"), fingerprint("##\n #\n\n"));
        assert_ne!(fingerprint("##\n##"), fingerprint("####"));
    }

    proptest! {
        #[test]
        fn any_bytes_give_a_map_or_a_message(bytes: Vec<u8>) {
            if let Ok(map) = Map::parse(&achro_support::decode_drawing(&bytes).unwrap_or_default()) {
                prop_assert!(map.bricks().count() > 0);
            }
        }

        #[test]
        fn a_map_survives_being_saved(text in "([a-zR#■. \t\u{FE0F}\u{3000}]{0,52}\n){0,26}") {
            if let Ok(map) = Map::parse(&text) {
                prop_assert!(map.columns() <= MAX_COLUMNS && map.rows() <= MAX_ROWS);
                prop_assert_eq!(map.bricks().count(), text.chars().filter(|&c| c.is_alphabetic() || "#■".contains(c)).count());
                prop_assert_eq!(Map::parse(&String::from(map.clone())), Ok(map));
            }
        }
    }
}
