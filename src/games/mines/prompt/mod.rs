//! Minesweeper as lines of text, for a serial console or a pipe.

mod line;
#[cfg(test)]
mod tests;
mod view;

use std::io::{self, BufRead, Write};

use self::line::{MoveKind, PromptLine};
use super::grid::Cell;
use super::rules::{Minefield, Refusal, Status, Tile};
use crate::failure::{Failure, Result};
use crate::random::Random;
use crate::text::{self, Lines};

const LINE_LIMIT: usize = 1024;
/// A line this many times over the limit was not typed, and may never end.
const ENDLESS: usize = 1024;

const HELP: &str = "\
r ROW COL   open a cell, or the rest around a number whose flags are complete
f ROW COL   set or clear a flag
hint        point at a safe cell, or else at the best guess
give up     end the game and show the field
quit        leave
Rows and columns count from 0. A bare ROW COL opens, a is r, and b is f.
# is covered, F a flag, and a number counts the mines around it.";

/// What the caller hears of as it happens, to keep a timer, a record or a save.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Event {
    Moved,
    Hinted,
}

/// Plays until the game is over, the player quits or the input ends. `field` tells which.
pub fn play(
    field: &mut Minefield,
    random: &mut Random,
    input: &mut dyn BufRead,
    output: &mut dyn Write,
    notify: &mut dyn FnMut(Event, &Minefield),
) -> Result<()> {
    let mut console = Console { lines: Lines::new(input, LINE_LIMIT), output };
    console.say(&view::welcome(field))?;
    console.say(&view::turn(field))?;
    while !field.is_over() {
        let reply = match console.command()? {
            Ok(PromptLine::Quit) => return console.say("Bye."),
            Ok(PromptLine::Help) => Ok(HELP.to_owned()),
            Ok(PromptLine::Hint) => {
                notify(Event::Hinted, field);
                Ok(field.hint().map(|hint| view::hint(&hint, field)).unwrap_or_default())
            }
            Ok(PromptLine::GiveUp) if field.status() == Status::Ready => Err("the game has not begun".to_owned()),
            Ok(PromptLine::GiveUp) => {
                field.give_up();
                notify(Event::Moved, field);
                Ok(view::turn(field))
            }
            Ok(PromptLine::Move(kind, cell)) => apply(field, random, kind, cell).map(|note| {
                notify(Event::Moved, field);
                note.to_owned() + &view::turn(field)
            }),
            Ok(PromptLine::Ask(_) | PromptLine::Number(_)) => {
                Err("a move needs a row and a column, as in r 2 3".to_owned())
            }
            Err(reason) => Err(reason),
        };
        console.say(&reply.unwrap_or_else(|reason| format!("That is invalid: {reason}.")))?;
    }
    Ok(())
}

/// Gives a note for the player, or the reason why the move is invalid.
fn apply(field: &mut Minefield, random: &mut Random, kind: MoveKind, cell: Cell) -> Result<&'static str, String> {
    let no_guess_failed = match kind {
        MoveKind::Open => field.open(cell, random).map(|opened| opened.no_guess_failed),
        MoveKind::Flag => field.flag(cell).map(|_| false),
    };
    match no_guess_failed {
        Ok(false) => Ok(""),
        Ok(true) => Ok("No no-guess field this large or dense turned up, so this one may need a guess.\n"),
        Err(Refusal::GameOver) => Err("the game is over".to_owned()),
        Err(Refusal::Outside) => {
            let (row, column) = (field.size().rows - 1, field.size().columns - 1);
            Err(format!("the cell is outside the field, which has rows 0 to {row} and columns 0 to {column}"))
        }
        Err(Refusal::Flagged) => Err(format!("{cell} is flagged. Clear the flag with f {} {}", cell.row, cell.column)),
        Err(Refusal::AlreadyOpen) => Err(format!("{cell} is already open")),
        Err(Refusal::FlagsDiffer) => {
            let flags = field.size().around(cell).filter(|&other| field.tile(other) == Tile::Flag).count();
            let number = field.tile(cell).symbol();
            Err(format!("{cell} is already open, and the flags around this {number} come to {flags}"))
        }
    }
}

struct Console<'a> {
    lines: Lines<&'a mut dyn BufRead>,
    output: &'a mut dyn Write,
}

impl Console<'_> {
    fn say(&mut self, message: &str) -> Result<()> {
        writeln!(self.output, "{message}").and_then(|()| self.output.flush()).map_err(Failure::output)
    }

    /// The next command, with the row and the column asked for after a letter alone.
    fn command(&mut self) -> Result<Result<PromptLine, String>> {
        let kind = match self.ask("> ")? {
            Ok(PromptLine::Ask(kind)) => kind,
            other => return Ok(other),
        };
        let row = match self.ask("Row: ")? {
            Ok(PromptLine::Number(row)) => row,
            Ok(PromptLine::Move(MoveKind::Open, cell)) => return Ok(Ok(PromptLine::Move(kind, cell))),
            other => return Ok(other),
        };
        Ok(match self.ask("Column: ")? {
            Ok(PromptLine::Number(column)) => Ok(PromptLine::Move(kind, Cell::new(row, column))),
            other => other,
        })
    }

    /// Asks again after a blank line.
    fn ask(&mut self, question: &str) -> Result<Result<PromptLine, String>> {
        loop {
            write!(self.output, "{question}").and_then(|()| self.output.flush()).map_err(Failure::output)?;
            match self.line()? {
                Ok(line) if line.trim().is_empty() => {}
                line => return Ok(line.and_then(|line| PromptLine::parse(&line))),
            }
        }
    }

    /// The next line, or the reason why it is invalid. The end of input reads as `quit`.
    fn line(&mut self) -> Result<Result<String, String>> {
        // The tail of a long line must not be taken for a move.
        for overruns in 0..ENDLESS {
            match self.lines.next() {
                None => return Ok(Ok("quit".to_owned())),
                Some(Ok(line)) if overruns == 0 => return Ok(Ok(text::narrow(&line))),
                Some(Ok(_)) => return Ok(Err(format!("the line is over the limit of {LINE_LIMIT} characters"))),
                Some(Err(error)) if error.kind() == io::ErrorKind::InvalidData => {}
                // A serial line often begins with a stray zero byte.
                Some(Err(error)) if error.kind() == io::ErrorKind::InvalidInput => {
                    return Ok(Err("the line is not text".to_owned()));
                }
                Some(Err(error)) => return Err(Failure::runtime(format!("Cannot read standard input: {error}."))),
            }
        }
        Err(Failure::usage("standard input: a line is over 1 MiB long. Give one move a line, such as r 2 3."))
    }
}
