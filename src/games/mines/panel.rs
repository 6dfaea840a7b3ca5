//! Minesweeper on the Achro-EM: the field on the matrix, and the cursor's surroundings on the LCD.

use std::time::Duration;

use achro_devices::{DotFrame, LcdText};

use super::grid::Cell;
use super::play::{Beat, Ending, Notice, Play};
use super::rules::{Status, Tile};
use super::solver::Hint;
use crate::arcade::game::Panel;

/// Milliseconds from one change to the next.
const CURSOR_BLINK: u32 = 120;
const FLAG_BLINK: u32 = 480;
const LCD_TURN: u32 = 1600;

const CONTROLS: [&str; 5] = ["2:dig", "0:flag", "1345:move", "7:menu", "6:leave"];

/// The part of the field that the matrix shows.
#[derive(Default)]
pub struct Window {
    corner: Cell,
}

impl Window {
    /// Scrolls no more than it takes to show the cursor and its neighbours.
    pub fn follow(&mut self, play: &Play) {
        let scroll = |first: usize, cursor: usize, shown: usize, length: usize| {
            first.clamp((cursor + 2).saturating_sub(shown), cursor.saturating_sub(1)).min(length.saturating_sub(shown))
        };
        let (cursor, size) = (play.round.cursor, play.round.field.size());
        self.corner.row = scroll(self.corner.row, cursor.row, DotFrame::ROWS, size.rows);
        self.corner.column = scroll(self.corner.column, cursor.column, DotFrame::COLUMNS, size.columns);
    }

    pub fn panel(&self, play: &Play, now: Duration) -> Panel {
        Panel {
            dot: self.dots(play, now),
            lcd: lcd(play, now),
            fnd: play.round.field.mines_left().clamp(0, 9999) as u32,
            leds: play.number_at_cursor(),
        }
    }

    fn dots(&self, play: &Play, now: Duration) -> DotFrame {
        let [cursor_beat, flag_beat, _] = beats(play).map(|beat| beat.count(now) % 2 == 1);
        let field = &play.round.field;
        let mut frame = DotFrame::new();
        for row in 0..DotFrame::ROWS.min(field.size().rows) {
            for column in 0..DotFrame::COLUMNS.min(field.size().columns) {
                let cell = Cell::new(self.corner.row + row, self.corner.column + column);
                let lit = match field.tile(cell) {
                    // The cursor starts as the opposite of its cell, so that each step shows at once.
                    Tile::Number(_) if cell == play.round.cursor => !cursor_beat,
                    _ if cell == play.round.cursor => cursor_beat,
                    Tile::Number(_) => false,
                    Tile::Covered | Tile::Mine => true,
                    Tile::Flag => flag_beat || field.is_over(),
                    Tile::WrongFlag | Tile::Exploded => flag_beat,
                };
                frame.set(row, column, lit);
            }
        }
        frame
    }
}

/// The cursor's, the flags' and the LCD's.
fn beats(play: &Play) -> [Beat; 3] {
    [
        Beat { since: play.pointed_at, millis: CURSOR_BLINK },
        Beat { since: play.changed_at, millis: FLAG_BLINK },
        Beat { since: play.changed_at, millis: LCD_TURN },
    ]
}

pub fn deadline(play: &Play, now: Duration) -> Option<Duration> {
    beats(play).iter().map(|beat| beat.next(now)).min()
}

fn lcd(play: &Play, now: Duration) -> LcdText {
    let turn = beats(play)[2].count(now);
    let position = play.round.cursor.to_string();
    let room = LcdText::COLUMNS - position.len() - 1;
    let notes = notes(play, room, now);
    let top = format!("{position} {:>room$}", notes[turn % notes.len()]);
    // The result takes turns with the neighbourhood until the player starts to look around.
    let results_turn =
        play.pointed_at <= play.changed_at && turn.is_multiple_of(2) == (play.ending == Some(Ending::Won));
    match play.round.result() {
        Some((time, three_bv)) if results_turn => LcdText::new(&top, &result_line(&time.to_string(), three_bv)),
        _ => LcdText::new(&top, &neighbourhood(play)),
    }
}

/// A number that is cut short would be a wrong one.
fn result_line(time: &str, three_bv: usize) -> String {
    let both = format!("{time} 3BV {three_bv}");
    if both.len() <= LcdText::COLUMNS { both } else { time.to_owned() }
}

/// What takes turns beside the cursor's position. There is at least one, and `room` is at least 8.
fn notes(play: &Play, room: usize, now: Duration) -> Vec<String> {
    let cursor = play.round.cursor;
    let words = |words: &[&str]| pack(words, room);
    match (play.ending, &play.notice) {
        (Some(Ending::Won), _) => words(&["you win!"]),
        (Some(_), _) => words(&["you lose"]),
        (_, Some(Notice::Hint(hint))) if hint.cell() == cursor => match hint {
            Hint::Start { .. } => words(&["is safe"]),
            Hint::Safe { numbers, .. } => {
                let proof = numbers.iter().map(|number| format!("by {number}")).filter(|note| note.len() <= room);
                words(&["is safe"]).into_iter().chain(proof).collect()
            }
            Hint::Guess { risk_percent, .. } => vec![format!("{risk_percent}% risk")],
            Hint::Inexact { .. } => words(&["a rough", "guess"]),
        },
        (_, Some(Notice::NoGuessFailed)) => words(&["no-guess", "failed:", "may need", "a guess"]),
        _ if play.is_demo() => words(&["demo"]),
        _ if play.round.field.status() == Status::Ready => words(&CONTROLS),
        _ => vec![play.round.clock(now)],
    }
}

/// Puts as many words as fit on each line.
fn pack(words: &[&str], room: usize) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for &word in words {
        match lines.last_mut() {
            Some(line) if line.len() + word.len() < room => line.extend([" ", word]),
            _ => lines.push(word.to_owned()),
        }
    }
    lines
}

/// The 3x3 around the cursor, as in `###|1#2|001`.
fn neighbourhood(play: &Play) -> String {
    let (field, cursor) = (&play.round.field, play.round.cursor);
    let mut text = String::new();
    for row in [cursor.row.wrapping_sub(1), cursor.row, cursor.row + 1] {
        for column in [cursor.column.wrapping_sub(1), cursor.column, cursor.column + 1] {
            let cell = Cell::new(row, column);
            text.push(match field.size().contains(cell).then(|| field.tile(cell)) {
                None => '-',
                Some(Tile::Exploded) => '!',
                Some(Tile::WrongFlag) => 'X',
                Some(tile) => tile.symbol(),
            });
        }
        text.push('|');
    }
    text.pop();
    text
}
