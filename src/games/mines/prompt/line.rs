//! What a line typed at the prompt means.

use crate::games::mines::grid::Cell;
use crate::text;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum MoveKind {
    Open,
    Flag,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum PromptLine {
    Move(MoveKind, Cell),
    /// A letter alone, whose row and column follow.
    Ask(MoveKind),
    /// A row or a column.
    Number(usize),
    Hint,
    Help,
    GiveUp,
    Quit,
}

impl PromptLine {
    /// The error is the reason why the line is invalid.
    pub fn parse(line: &str) -> Result<Self, String> {
        let line = line.trim();
        let (word, rest) = line.split_at(line.find(|c: char| !c.is_ascii_alphabetic()).unwrap_or(line.len()));
        let is_gap = |c: char| c.is_whitespace() || matches!(c, ',' | '(' | ')');
        let rest: Vec<&str> = rest.split(is_gap).filter(|part| !part.is_empty()).collect();
        let kind = match (word.to_ascii_lowercase().as_str(), &rest[..]) {
            ("hint", []) => return Ok(Self::Hint),
            ("help" | "h", []) | ("", ["?"]) => return Ok(Self::Help),
            ("quit" | "q" | "exit", []) => return Ok(Self::Quit),
            ("give", [up]) if up.eq_ignore_ascii_case("up") => return Ok(Self::GiveUp),
            ("", [alone]) => return number(alone).map(Self::Number),
            ("" | "r" | "a" | "open", _) => MoveKind::Open,
            ("f" | "b" | "flag", _) => MoveKind::Flag,
            _ => return Err(format!("\"{}\" is no command. Type help to see them", text::printable(line))),
        };
        match rest[..] {
            [] if !word.is_empty() => Ok(Self::Ask(kind)),
            [row, column] => Ok(Self::Move(kind, Cell::new(number(row)?, number(column)?))),
            _ => Err("a move needs one row and one column, as in r 2 3".to_owned()),
        }
    }
}

/// A negative or enormous number becomes one that is outside every field.
fn number(word: &str) -> Result<usize, String> {
    let digits = word.strip_prefix('-').unwrap_or(word);
    if digits.is_empty() || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
        return Err(format!("\"{}\" is not a row or column number", text::printable(word)));
    }
    Ok(word.parse().unwrap_or(usize::MAX))
}
