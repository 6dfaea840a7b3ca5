//! Where the mines are, and the files that say so.

use std::fmt;
use std::path::Path;

use super::grid::{Cell, Size};
use super::level::Spec;
use crate::failure::{Failure, Result};
use crate::text;

/// Room for the largest field in UTF-16, with a space after each cell.
const FILE_LIMIT: usize = 512 * 1024;
/// Stands in for a mine's number.
const MINE: u8 = 9;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Layout {
    size: Size,
    mines: usize,
    numbers: Vec<u8>,
}

impl Layout {
    pub fn empty(size: Size) -> Self {
        Self { size, mines: 0, numbers: vec![0; size.area()] }
    }

    /// Puts a mine on a cell that has none.
    pub fn lay(&mut self, cell: Cell) {
        self.mines += 1;
        self.numbers[self.size.index(cell)] = MINE;
        for other in self.size.around(cell) {
            let number = &mut self.numbers[self.size.index(other)];
            *number += u8::from(*number != MINE);
        }
    }

    /// Takes away a cell's mine, and tells whether it had one.
    pub fn lift(&mut self, cell: Cell) -> bool {
        if !self.is_mine(cell) {
            return false;
        }
        let mut mines_around = 0;
        for other in self.size.around(cell) {
            match &mut self.numbers[self.size.index(other)] {
                &mut MINE => mines_around += 1,
                number => *number -= 1,
            }
        }
        self.numbers[self.size.index(cell)] = mines_around;
        self.mines -= 1;
        true
    }

    pub fn size(&self) -> Size {
        self.size
    }

    pub fn mines(&self) -> usize {
        self.mines
    }

    /// How many mines touch a safe cell; `None` for a mine.
    pub fn number(&self, cell: Cell) -> Option<u8> {
        Some(self.numbers[self.size.index(cell)]).filter(|&number| number != MINE)
    }

    pub fn is_mine(&self, cell: Cell) -> bool {
        self.number(cell).is_none()
    }

    /// Reads a `.mbf` file, or text with one line a row.
    pub fn read(path: &Path) -> Result<Self> {
        let bytes = text::read_bytes(path, "a layout", FILE_LIMIT)?;
        let named_mbf = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("mbf"));
        Self::from_bytes(&bytes, named_mbf).map_err(|cause| Failure::usage(format!("{}: {cause}", text::shown(path))))
    }

    /// The name only decides which form is tried first and explained: files get renamed on their way to a board.
    fn from_bytes(bytes: &[u8], named_mbf: bool) -> Result<Self, String> {
        let as_mbf = || Self::from_mbf(bytes);
        let as_text = || {
            let text = text::decode_drawing(bytes).ok_or(
                "neither text nor a .mbf file. Save rows of * and . as UTF-8; UTF-16 needs a byte-order mark.",
            )?;
            Self::from_text(&text)
        };
        match named_mbf {
            true => as_mbf().or_else(|cause| as_text().or(Err(cause))),
            false => as_text().or_else(|cause| as_mbf().or(Err(cause))),
        }
    }

    fn from_mbf(bytes: &[u8]) -> Result<Self, String> {
        let damaged = |cause: &str| format!("{cause}. Export or copy the .mbf file again.");
        let &[columns @ 1..=255, rows @ 1..=255, high, low, ref places @ ..] = bytes else {
            return Err(damaged("it does not start with a width, a height and a mine count"));
        };
        let mines = usize::from(u16::from_be_bytes([high, low]));
        // XMODEM pads the end of a file with Ctrl-Z.
        let is_padding = |rest: &[u8]| rest.iter().all(|&byte| byte == 0x1A);
        let Some((places, _)) = places.split_at_checked(2 * mines).filter(|(_, rest)| is_padding(rest)) else {
            return Err(damaged(&format!("{mines} mines take {} bytes, but it has {}", 4 + 2 * mines, bytes.len())));
        };
        let mut layout = Self::empty(Size::new(columns.into(), rows.into()));
        for &[x, y] in places.as_chunks().0 {
            let cell = Cell::new(y.into(), x.into());
            if !layout.size.contains(cell) {
                return Err(damaged(&format!("the mine at {cell} is outside the {} field", layout.size)));
            }
            if layout.is_mine(cell) {
                return Err(damaged(&format!("it has two mines at {cell}")));
            }
            layout.lay(cell);
        }
        layout.playable()
    }

    /// Reads rows of `*` and `.`. Spaces and stray blank lines mean nothing.
    pub fn from_text(text: &str) -> Result<Self, String> {
        let mut size = Size::new(0, 0);
        let mut mines = Vec::new();
        let mut gaps = Vec::new();
        for (line, row) in (1..).zip(text::narrow(text).lines()) {
            let mut columns = 0;
            for symbol in row.chars().filter(|symbol| !symbol.is_whitespace()) {
                match symbol {
                    '*' => mines.push(Cell::new(size.rows, columns)),
                    '.' => {}
                    _ => {
                        let symbol = text::printable(&symbol.to_string());
                        return Err(format!(
                            "line {line}: \"{symbol}\" is no cell. Write * for a mine and . for safe."
                        ));
                    }
                }
                columns += 1;
            }
            if columns == 0 {
                gaps.push((line, size.rows));
                continue;
            }
            if size.rows > 0 && columns != size.columns {
                let first = size.columns;
                return Err(format!(
                    "line {line}: {columns} cells, but the first row has {first}. Make the rows equal."
                ));
            }
            size = Size::new(columns, size.rows + 1);
            if !size.has_sides_from(1) {
                return Err(format!("line {line}: the field is too large. The limit is 255x255, with one line a row."));
            }
        }
        // What `deal --rows --count N` prints must not pass for one tall field.
        gaps.retain(|&(_, rows_above)| rows_above > 0 && rows_above < size.rows);
        if let Some(&(line, height @ Spec::SHORTEST_SIDE..)) = gaps.first()
            && size.rows.is_multiple_of(height)
        {
            return Err(format!("line {line}: a second field seems to follow. Keep one, or remove the blank line."));
        }
        let mut layout = Self::empty(size);
        for cell in mines {
            layout.lay(cell);
        }
        layout.playable()
    }

    fn playable(self) -> Result<Self, String> {
        match self.size.area() {
            0 => Err("it is empty. Write one line a row, with * for a mine and . for safe.".into()),
            area if area == self.mines => Err("every cell is a mine. Leave at least one safe.".into()),
            _ => Ok(self),
        }
    }

    /// Each row as `*` and `.`.
    pub fn rows(&self) -> impl Iterator<Item = String> {
        let symbol = |&number: &u8| if number == MINE { '*' } else { '.' };
        self.numbers.chunks(self.size.columns).map(move |row| row.iter().map(symbol).collect())
    }

    /// The fewest openings that clear the field without chords: one for each empty area and each number outside them.
    pub fn three_bv(&self) -> usize {
        let mut reached = vec![false; self.size.area()];
        let mut areas = 0;
        for start in self.size.cells().filter(|&cell| self.number(cell) == Some(0)) {
            if std::mem::replace(&mut reached[self.size.index(start)], true) {
                continue;
            }
            areas += 1;
            let mut pending = vec![start];
            while let Some(cell) = pending.pop() {
                for other in self.size.around(cell) {
                    if !std::mem::replace(&mut reached[self.size.index(other)], true) && self.number(other) == Some(0) {
                        pending.push(other);
                    }
                }
            }
        }
        areas + reached.iter().filter(|&&reached| !reached).count() - self.mines
    }
}

/// The text form of a layout file.
impl fmt::Display for Layout {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.rows().try_for_each(|row| writeln!(f, "{row}"))
    }
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;

    use super::*;

    const TEXT: &str = "*....\n.....\n...*.\n.....\n";
    const MBF: &[u8] = &[5, 4, 0, 2, 0, 0, 3, 2];

    #[test]
    fn every_saved_form_reads_alike() {
        let forms = [
            MBF.to_vec(),
            [MBF, &[0x1A; 120]].concat(),
            "\u{FEFF}*....  \r\n.....\r\n...*.\t\r\n.....\r\n\r\n \r\n".into(),
            "\n* . . . .\n．．．．．\n…＊。\n.....".into(),
            "\u{200E}*....\n…..\u{2060}\n...*.\n.....".into(),
            b"\xA3\xAA....\r\n\xA1\xA6..\r\n\xA1\xAD*\xA1\xA3\r\n.....".into(),
            format!("\u{FEFF}{TEXT}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        ];
        for bytes in forms {
            for named_mbf in [false, true] {
                assert_eq!(Layout::from_bytes(&bytes, named_mbf).unwrap().to_string(), TEXT);
            }
        }
    }

    #[test]
    fn faults_are_named() {
        let text = |text: &str| Layout::from_bytes(text.as_bytes(), false).unwrap_err();
        assert!(text("....\n\n...\n").starts_with("line 3: 3 cells, but the first row has 4"));
        assert!(text("..\x1b.").starts_with("line 1: \"\\u{1b}\""));
        assert!(text(&".\n".repeat(256)).starts_with("line 256: the field is too large"));
        assert!(text(&format!("{TEXT}\n{TEXT}")).starts_with("line 5: a second field"));
        assert!(text(" \n").contains("empty"));
        assert!(text("**\n**").contains("every cell"));
        let mbf = |bytes: &[u8]| Layout::from_bytes(bytes, true).unwrap_err();
        assert!(mbf(&MBF[..7]).contains("take 8 bytes, but it has 7"));
        assert!(mbf(&[5, 4, 0, 1, 0, 4]).contains("4,0 is outside"));
        assert!(mbf(&[5, 4, 0, 2, 1, 1, 1, 1]).contains("two mines"));
        assert!(mbf(&[0, 4, 0, 0]).contains("width"));
    }

    #[test]
    fn three_bv_counts_areas_and_lone_numbers() {
        assert_eq!(Layout::from_text("..*..").unwrap().three_bv(), 2);
        assert_eq!(Layout::from_text("...\n.*.\n...").unwrap().three_bv(), 8);
        assert_eq!(Layout::from_text(".*...\n.....\n.....").unwrap().three_bv(), 2);
    }

    proptest! {
            #[test]
            fn any_file_is_read_or_refused(
                noise in vec(any::<u8>(), 0..40),
                edits in vec((0..24_usize, prop_oneof![0..6_u8, Just(b'*'), Just(b'\n'), any::<u8>()]), 0..4),
                named_mbf: bool,
            ) {
                for mut bytes in [noise, MBF.into(), TEXT.into()] {
                    for &(at, byte) in &edits {
                        if let Some(old) = bytes.get_mut(at) {
    *old = byte;
    }
                    }
                    if let Ok(layout) = Layout::from_bytes(&bytes, named_mbf) {
                        prop_assert_eq!(Layout::from_text(&layout.to_string()), Ok(layout));
                    }
                }
            }
        }
}
