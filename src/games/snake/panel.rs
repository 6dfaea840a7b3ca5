//! Snake on the Achro-EM's matrix, LCD, FND and LEDs.

use std::time::Duration;

use achro_devices::{DotFrame, LcdText};

use super::field::Cell;
use super::round::Round;
use super::rules::{End, Snake};
use crate::arcade::game::{Panel, Status};

pub const PICTURE: DotFrame = DotFrame::from_bytes([0x00, 0x3A, 0x20, 0x20, 0x3E, 0x02, 0x02, 0x02, 0x3E, 0x00]);

/// Lit for this long, then dark for as long. At the normal speed every other change shares a step's write.
const BLINK_MILLIS: u64 = 200;
/// How many of those a crashed head blinks for.
const CRASH_PHASES: u64 = 12;

pub fn show(round: &Round, now: Duration) -> Panel {
    let snake = &round.snake;
    let blink_lit = phase(round, now).is_none_or(|phase| phase % 2 == 0);
    Panel { dot: matrix(snake, blink_lit), lcd: lcd(round), fnd: snake.score(), leds: progress(snake, 8) }
}

pub fn next_blink(round: &Round, now: Duration) -> Option<Duration> {
    phase(round, now).map(|phase| round.since + Duration::from_millis((phase + 1) * BLINK_MILLIS))
}

/// How many whole parts of the field the snake fills.
pub fn progress(snake: &Snake, parts: usize) -> usize {
    snake.body().len() * parts / snake.size().area()
}

/// How often the blinking dot has changed, while there is one.
fn phase(round: &Round, now: Duration) -> Option<u64> {
    let phase = now.saturating_sub(round.since).as_millis() as u64 / BLINK_MILLIS;
    match round.status() {
        Status::Ready | Status::Playing => Some(phase),
        Status::Lost => (phase < CRASH_PHASES).then_some(phase),
        Status::Won => None,
    }
}

fn lcd(round: &Round) -> LcdText {
    let top = match round.snake.end() {
        None => "snake game!",
        Some(End::Filled) => "you win!",
        Some(End::HitWall) => "game over: wall",
        Some(End::HitBody) => "game over: body",
        Some(End::GaveUp) => "game over",
    };
    match round.status() {
        Status::Ready => LcdText::new(top, "move 1^ 3< 4v 5>"),
        _ => LcdText::new(top, &format!("score : {}", round.snake.score())),
    }
}

/// The food blinks during play, and the head after a crash. Walls are lit where the matrix has room for them.
fn matrix(snake: &Snake, blink_lit: bool) -> DotFrame {
    const ROWS: i32 = DotFrame::ROWS as i32;
    const COLUMNS: i32 = DotFrame::COLUMNS as i32;
    let (rows, columns) = (i32::from(snake.size().rows()), i32::from(snake.size().columns()));
    let top = first_shown(snake.head().row().into(), rows, ROWS);
    let left = first_shown(snake.head().column().into(), columns, COLUMNS);
    let dot_of = |cell: Cell| (i32::from(cell.row()) - top, i32::from(cell.column()) - left);

    let mut frame = DotFrame::new();
    // A negative place becomes a huge one, which the frame ignores.
    let mut set = |(row, column): (i32, i32), lit| frame.set(row as usize, column as usize, lit);
    for row in -1..=rows {
        set((row - top, -1 - left), true);
        set((row - top, columns - left), true);
    }
    for column in 0..columns {
        set((-1 - top, column - left), true);
        set((rows - top, column - left), true);
    }
    for &cell in snake.body() {
        set(dot_of(cell), true);
    }
    match (snake.end(), snake.food().map(dot_of)) {
        // Food that is out of view blinks at the edge nearest to it.
        (None, Some((row, column))) => set((row.clamp(0, ROWS - 1), column.clamp(0, COLUMNS - 1)), blink_lit),
        _ => set(dot_of(snake.head()), blink_lit),
    }
    frame
}

/// The first row or column in view, where -1 is the wall. A short field is centred, and a long one follows the head.
fn first_shown(head: i32, length: i32, dots: i32) -> i32 {
    if length <= dots { (length - dots) / 2 } else { (head - dots / 2).clamp(-1, length + 1 - dots) }
}
