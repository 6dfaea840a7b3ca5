//! What the player sees, which is all that the solver is given.

use crate::games::mines::grid::Size;
use crate::text;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Position {
    pub(super) size: Size,
    pub(super) mines: usize,
    /// Row after row; `None` is covered. A flag is only an opinion, and is not kept.
    pub(super) numbers: Vec<Option<u8>>,
}

impl Position {
    /// `numbers` has every cell, row after row. `None` is a covered one.
    pub fn new(size: Size, mines: usize, numbers: Vec<Option<u8>>) -> Self {
        assert_eq!(numbers.len(), size.area());
        Self { size, mines, numbers }
    }

    /// Reads a whole position from one line.
    pub fn parse(line: &str, size: Size, mines: usize) -> Result<Self, String> {
        let numbers = parse_cells(&text::narrow(line))?;
        if numbers.len() != size.area() {
            let (found, area) = (numbers.len(), size.area());
            return Err(format!("{found} cells, but a {size} field has {area}. Put the whole position on one line."));
        }
        Ok(Self { size, mines, numbers })
    }
}

/// Spaces mean nothing, nor do `,`, `/` and `|`, which people put between rows.
pub(super) fn parse_cells(line: &str) -> Result<Vec<Option<u8>>, String> {
    let mut numbers = Vec::new();
    for symbol in line.chars() {
        match symbol.to_ascii_uppercase() {
            '0'..='8' => numbers.push(Some(symbol as u8 - b'0')),
            // Some programs write M for a flag, and m for a mine that the player cannot see.
            '.' | '#' | 'H' | 'F' | 'M' => numbers.push(None),
            ',' | '/' | '|' => {}
            _ if symbol.is_whitespace() => {}
            _ => {
                let symbol = text::printable(&symbol.to_string());
                return Err(format!("\"{symbol}\" is no cell. Write 0 to 8 for an open cell and H for a covered one."));
            }
        }
    }
    Ok(numbers)
}
