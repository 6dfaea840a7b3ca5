//! Minesweeper on the Achro-EM: the field on the matrix, and the cursor's surroundings on the LCD.

use std::time::Duration;

use achro_devices::{DotFrame, LcdText};

use super::grid::{Cell, Size};
use super::play::{Beat, Ending, Notice, Play};
use super::rules::{Status, Tile};
use super::solver::Hint;
use crate::arcade::game::Panel;

/// Milliseconds from one change to the next.
const CURSOR_BLINK: u32 = 120;
const FLAG_BLINK: u32 = 480;
const LCD_TURN: u32 = 1600;

const CONTROLS: [&str; 5] = ["2:dig", "0:flag", "1345:move", "7:menu", "6:leave"];

/// How a cell shows on the matrix.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Dot {
    Dark,
    Lit,
    Blinking,
}

/// The part of the field that the matrix shows.
#[derive(Default)]
pub struct Window {
    corner: Cell,
}

impl Window {
    /// Scrolls no more than it takes to show the cursor and its neighbours.
    pub fn follow(&mut self, cursor: Cell, size: Size) {
        let scroll = |first: usize, cursor: usize, shown: usize, length: usize| {
            first.clamp((cursor + 2).saturating_sub(shown), cursor.saturating_sub(1)).min(length.saturating_sub(shown))
        };
        self.corner.row = scroll(self.corner.row, cursor.row, DotFrame::ROWS, size.rows);
        self.corner.column = scroll(self.corner.column, cursor.column, DotFrame::COLUMNS, size.columns);
    }

    /// `beats` are the cursor's fast one and the slow one.
    pub fn dots(
        &self,
        size: Size,
        cursor: Cell,
        beats: [Beat; 2],
        now: Duration,
        dot: &dyn Fn(Cell) -> Dot,
    ) -> DotFrame {
        let [cursor_beat, slow_beat] = beats.map(|beat| beat.count(now) % 2 == 1);
        let mut frame = DotFrame::new();
        for row in 0..DotFrame::ROWS.min(size.rows) {
            for column in 0..DotFrame::COLUMNS.min(size.columns) {
                let cell = Cell::new(self.corner.row + row, self.corner.column + column);
                let lit = match dot(cell) {
                    // The cursor starts as the opposite of its cell, so that each step shows at once.
                    dot if cell == cursor => cursor_beat != (dot == Dot::Dark),
                    Dot::Dark => false,
                    Dot::Lit => true,
                    Dot::Blinking => slow_beat,
                };
                frame.set(row, column, lit);
            }
        }
        frame
    }
}

pub fn show(play: &Play, window: &Window, now: Duration) -> Panel {
    let (field, [cursor_beat, flag_beat, lcd_beat]) = (&play.round.field, beats(play.pointed_at, play.changed_at));
    let dot =
        window.dots(field.size(), play.round.cursor, [cursor_beat, flag_beat], now, &|cell| match field.tile(cell) {
            Tile::Number(_) => Dot::Dark,
            Tile::Covered | Tile::Mine => Dot::Lit,
            Tile::Flag if field.is_over() => Dot::Lit,
            Tile::Flag | Tile::WrongFlag | Tile::Exploded => Dot::Blinking,
        });
    let fnd = field.mines_left().clamp(0, 9999) as u32;
    Panel { dot, lcd: lcd(play, lcd_beat.count(now), now), fnd, leds: play.number_at_cursor() }
}

/// The cursor's, the flags' and the LCD's.
pub fn beats(pointed_at: Duration, changed_at: Duration) -> [Beat; 3] {
    [
        Beat { since: pointed_at, millis: CURSOR_BLINK },
        Beat { since: changed_at, millis: FLAG_BLINK },
        Beat { since: changed_at, millis: LCD_TURN },
    ]
}

pub fn deadline(play: &Play, now: Duration) -> Option<Duration> {
    beats(play.pointed_at, play.changed_at).iter().map(|beat| beat.next(now)).min()
}

/// The cursor's position, and a note on the right.
pub fn top_line(cursor: Cell, note: &str) -> String {
    let room = room_beside(cursor);
    format!("{cursor} {note:>room$}")
}

fn room_beside(cursor: Cell) -> usize {
    LcdText::COLUMNS - cursor.to_string().len() - 1
}

fn lcd(play: &Play, turn: usize, now: Duration) -> LcdText {
    let (field, cursor) = (&play.round.field, play.round.cursor);
    let notes = notes(play, room_beside(cursor), now);
    let top = top_line(cursor, &notes[turn % notes.len()]);
    let symbol = |cell| match field.tile(cell) {
        Tile::Exploded => '!',
        Tile::WrongFlag => 'X',
        tile => tile.symbol(),
    };
    // The result takes turns with the neighbourhood until the player starts to look around.
    let results_turn =
        play.pointed_at <= play.changed_at && turn.is_multiple_of(2) == (play.ending == Some(Ending::Won));
    match play.round.result() {
        Some((time, three_bv)) if results_turn => LcdText::new(&top, &result_line(&time.to_string(), three_bv)),
        _ => LcdText::new(&top, &neighbourhood(cursor, field.size(), &symbol)),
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
pub fn neighbourhood(cursor: Cell, size: Size, symbol: &dyn Fn(Cell) -> char) -> String {
    let mut text = String::new();
    for row in [cursor.row.wrapping_sub(1), cursor.row, cursor.row + 1] {
        for column in [cursor.column.wrapping_sub(1), cursor.column, cursor.column + 1] {
            let cell = Cell::new(row, column);
            text.push(if size.contains(cell) { symbol(cell) } else { '-' });
        }
        text.push('|');
    }
    text.pop();
    text
}
