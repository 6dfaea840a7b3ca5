//! The strip under the field: the controls, a hint or the result.

use achro_devices::draw::{Canvas, Color, Rectangle};

use super::tiles::Pointer;
use crate::games::mines::play::{Ending, Notice, Play};
use crate::games::mines::rules::Tile;
use crate::games::mines::solver::Hint;
use crate::ui::widgets::{self, Align};
use crate::ui::{Layout, Sides, shapes, theme};

/// How the field is being played, which decides the controls to name.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct InputMode {
    pub keys: bool,
    pub flagging: bool,
    pub can_pan: bool,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Caption {
    Help(String),
    Notice(String, Color),
}

impl Caption {
    pub fn of(play: &Play, mode: InputMode) -> Self {
        match (play.ending, &play.notice) {
            (Some(ending), _) => result(play, ending),
            (_, Some(Notice::Hint(hint))) => advice(hint, play.round.field.tile(hint.cell()) == Tile::Flag),
            (_, Some(Notice::NoGuessFailed)) => {
                Self::Notice("No no-guess field turned up. This one may need a guess.".to_owned(), theme::ORANGE)
            }
            _ => help(play, mode),
        }
    }

    pub fn draw(&self, canvas: &mut Canvas, area: Rectangle, layout: Layout) {
        match self {
            Self::Help(text) => widgets::caption(canvas, area, text, theme::MUTED),
            Self::Notice(text, color) => {
                let plate = area.inset(layout.px(4), layout.px(4));
                canvas.fill(area, theme::BACKGROUND);
                shapes::rounded(canvas, plate, layout.px(8), *color);
                let line = plate.inset(layout.px(8), 0);
                widgets::label(canvas, line, text, layout.px(16), Align::Center, theme::BACKGROUND);
            }
        }
    }
}

/// It is the same before and after the first opening, so that a tap never has to repaint it.
fn help(play: &Play, mode: InputMode) -> Caption {
    let controls = match mode {
        _ if play.is_demo() => "Demo: the solver is playing",
        InputMode { keys: true, .. } => "Arrows move, Enter digs, F flags",
        InputMode { flagging: true, .. } => "Tap to flag, hold to dig",
        _ => "Tap to dig, hold to flag",
    };
    let pan = if mode.can_pan && !mode.keys && !play.is_demo() { ", drag to move" } else { "" };
    let mut table = play.round.table();
    table[..1].make_ascii_uppercase();
    Caption::Help(format!("{table}  ·  {controls}{pan}"))
}

fn advice(hint: &Hint, is_flagged: bool) -> Caption {
    let (text, pointer) = match hint {
        Hint::Start { .. } | Hint::Safe { .. } if is_flagged => {
            ("The green cell is safe: your flag on it is wrong.".to_owned(), Pointer::Safe)
        }
        Hint::Start { .. } => ("The first dig is always safe. Try the green cell.".to_owned(), Pointer::Safe),
        Hint::Safe { numbers, .. } => {
            let proof = match numbers.len() {
                0 => "count of mines proves",
                1 => "yellow-framed number proves",
                _ => "yellow-framed numbers prove",
            };
            (format!("The {proof} the green cell safe."), Pointer::Safe)
        }
        Hint::Guess { risk_percent, .. } => {
            (format!("Nothing is certain. The best guess has a {risk_percent}% risk."), Pointer::Guess)
        }
        Hint::Inexact { .. } => ("Too hard for exact odds. This is a rough guess.".to_owned(), Pointer::Guess),
    };
    Caption::Notice(text, pointer.color())
}

fn result(play: &Play, ending: Ending) -> Caption {
    let (text, color) = match (ending, play.is_demo()) {
        (Ending::Won, true) => ("The solver wins.", theme::GREEN),
        (Ending::Won, false) if play.round.hinted => ("You win! A hinted game sets no record.", theme::GREEN),
        (Ending::Won, false) => ("You win! Every safe cell is open.", theme::GREEN),
        (_, true) => ("The solver had to guess, and hit a mine.", theme::RED),
        (Ending::Mine, false) => ("You lose: that was a mine.", theme::RED),
        (Ending::GaveUp, false) => ("You gave up. Here is the whole field.", theme::ORANGE),
    };
    Caption::Notice(text.to_owned(), color)
}
