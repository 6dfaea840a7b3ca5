//! Reads positions line by line: one position a line, or `.mine` files.
//!
//! A `.mine` file has a header such as `3x2x2` (columns, rows, mines), a line for each row, and then perhaps notes
//! from the program that saved it.

use super::position::{Position, parse_cells};
use crate::games::mines::grid::Size;
use crate::text;

/// A field's size and its number of mines.
type Field = (Size, usize);

/// Every error is a sentence with a remedy.
#[derive(Debug)]
pub struct PositionReader {
    /// From the command line.
    chosen: Option<Field>,
    state: State,
}

#[derive(Debug)]
enum State {
    /// No header has been read.
    OnePerLine,
    /// The rows that have followed the last header.
    InRows(Position),
    AfterRows(Size),
}

impl PositionReader {
    pub fn new(chosen: Option<Field>) -> Result<Self, String> {
        Ok(Self { chosen: chosen.map(checked).transpose()?, state: State::OnePerLine })
    }

    /// Takes the next line, and gives the position that it completes.
    pub fn read_line(&mut self, line: &str) -> Result<Option<Position>, String> {
        let line = text::narrow(line);
        if line.trim().is_empty() {
            return Ok(None);
        }
        if let Some(field) = parse_header(&line) {
            self.check_rows_complete()?;
            let (size, mines) = checked(field)?;
            if let Some((chosen, count)) = self.chosen.filter(|&chosen| chosen != field) {
                return Err(format!(
                    "the file is {size} with {mines} mines, but the options say {chosen} with {count}. Leave them out."
                ));
            }
            self.state = State::InRows(Position { size, mines, numbers: Vec::new() });
            return Ok(None);
        }
        match &mut self.state {
            State::OnePerLine => {
                let (size, mines) = self.chosen.ok_or(NO_FIELD)?;
                Position::parse(&line, size, mines).map(Some)
            }
            State::InRows(position) => {
                let (row, size) = (parse_cells(&line)?, position.size);
                if row.len() != size.columns {
                    let (found, columns) = (row.len(), size.columns);
                    return Err(format!("{found} cells, but a row of a {size} field has {columns}. {HEADER}"));
                }
                position.numbers.extend(row);
                if position.numbers.len() < size.area() {
                    return Ok(None);
                }
                let complete = position.clone();
                self.state = State::AfterRows(size);
                Ok(Some(complete))
            }
            State::AfterRows(size) if parse_cells(&line).is_ok_and(|row| row.len() == size.columns) => {
                Err(format!("one row too many for a {size} field. {HEADER}"))
            }
            State::AfterRows(_) => Ok(None),
        }
    }

    /// Checks that the input may end here.
    pub fn finish(&self) -> Result<(), String> {
        match self.state {
            State::OnePerLine if self.chosen.is_none() => Err(NO_FIELD.into()),
            _ => self.check_rows_complete(),
        }
    }

    fn check_rows_complete(&self) -> Result<(), String> {
        let State::InRows(Position { size, numbers, .. }) = &self.state else { return Ok(()) };
        Err(format!("the {size} field ends after {} of its {} rows. {HEADER}", numbers.len() / size.columns, size.rows))
    }
}

const NO_FIELD: &str =
    "no field is chosen. Give --level NAME, or --size WxH --mines N, or a .mine file that starts like 9x9x10.";
const HEADER: &str = "Check the rows, and the first line: it is COLUMNSxROWSxMINES.";

fn parse_header(line: &str) -> Option<Field> {
    let mut parts = line.split(['x', 'X', '×', '*']).map(|part| part.trim().parse().ok());
    let field = (Size::new(parts.next()??, parts.next()??), parts.next()??);
    parts.next().is_none().then_some(field)
}

/// A layout's positions can be smaller or denser than any field that is dealt.
fn checked((size, mines): Field) -> Result<Field, String> {
    if !size.has_sides_from(1) {
        return Err(format!("A position cannot be {size}. Choose a size from 1x1 to 255x255."));
    }
    if mines > size.area() {
        return Err(format!("{mines} mines do not fit a {size} field. Choose at most {}.", size.area()));
    }
    Ok((size, mines))
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;

    use super::*;

    fn read(text: &str) -> Result<Vec<Position>, String> {
        let mut reader = PositionReader::new(None)?;
        let positions: Vec<_> = text.lines().map(|line| reader.read_line(line)).collect::<Result<_, _>>()?;
        reader.finish()?;
        Ok(positions.into_iter().flatten().collect())
    }

    fn positions() -> impl Strategy<Value = Position> {
        (1..7_usize, 1..7_usize).prop_flat_map(|(columns, rows)| {
            let size = Size::new(columns, rows);
            (0..=size.area(), vec(prop::option::of(0..9_u8), size.area())).prop_map(move |(mines, numbers)| Position {
                size,
                mines,
                numbers,
            })
        })
    }

    fn lines(position: &Position, covered: char) -> Vec<String> {
        let symbol = |number: &Option<u8>| number.map_or(covered, |number| char::from(b'0' + number));
        let rows = position.numbers.chunks(position.size.columns).map(|row| row.iter().map(symbol).collect());
        [format!("{}x{}", position.size, position.mines)].into_iter().chain(rows).collect()
    }

    proptest! {
        #[test]
        fn files_are_read_back_however_they_are_spaced(
            positions in vec(positions(), 1..4),
            covered in prop::sample::select(&['H', 'h', 'F', 'M', 'm', 'Ｈ']),
            line_end in "[ \t\u{3000}\u{200E}]{0,2}(\r?\n){1,2}",
            note in "(Saved by version 1\\.[0-9]\n)?",
        ) {
            let file = |position| lines(position, covered).join(&line_end) + &line_end + &note;
            prop_assert_eq!(read(&positions.iter().map(file).collect::<String>()), Ok(positions));
        }

        #[test]
        fn a_lost_or_repeated_line_or_cell_is_an_error(position in positions(), place: prop::sample::Index, fault in 0..4) {
            let mut lines = lines(&position, 'H');
            let at = place.index(lines.len());
            match fault {
                0 => drop(lines.remove(at)),
                1 => lines.insert(at, lines[at].clone()),
                2 => lines[at].push('H'),
                _ => drop(lines[at].remove(0)),
            }
            prop_assert!(read(&lines.join("\n")).is_err());
        }

        #[test]
        fn any_text_gives_whole_positions_or_one_safe_line(
            text in "(([0-3]|256|9{20})x[0-3]x[0-9]\n|[0-9HF]{0,3}\n|(?s:.)){0,8}",
        ) {
            match read(&text) {
                Ok(all) => prop_assert!(all.iter().all(|p| p.numbers.len() == p.size.area() && p.mines <= p.size.area())),
                Err(message) => prop_assert!(!message.contains(char::is_control)),
            }
        }
    }
}
