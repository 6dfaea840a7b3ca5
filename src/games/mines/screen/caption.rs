//! The strip under the field: the controls, a hint or the result.

use achro_devices::draw::{Canvas, Color, Rectangle};

use super::tiles::Pointer;
use crate::games::mines::play::{Ending, Notice, Play};
use crate::games::mines::rules::Tile;
use crate::games::mines::solver::Hint;
use crate::language::{Language, Word};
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
    pub fn of(play: &Play, mode: InputMode, language: Language) -> Self {
        match (play.ending, &play.notice) {
            (Some(ending), _) => result(play, ending, language),
            (_, Some(Notice::Hint(hint))) => advice(hint, play.round.field.tile(hint.cell()) == Tile::Flag, language),
            (_, Some(Notice::NoGuessFailed)) => {
                Self::Notice(language.word(Word::NoGuessFailed).to_owned(), theme::ORANGE)
            }
            _ => help(play, mode, language),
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
fn help(play: &Play, mode: InputMode, language: Language) -> Caption {
    let mut controls = language
        .word(match mode {
            _ if play.is_demo() => Word::MinesDemo,
            InputMode { keys: true, .. } => Word::MinesKeys,
            InputMode { flagging: true, .. } => Word::TapToFlag,
            _ => Word::TapToDig,
        })
        .to_owned();
    if mode.can_pan && !mode.keys && !play.is_demo() {
        controls = language.fill(Word::AndDrag, &[&controls]);
    }
    let mut table = language.keys(&play.round.table());
    if let Some(first) = table.get_mut(..1) {
        first.make_ascii_uppercase();
    }
    Caption::Help(format!("{table}  ·  {controls}"))
}

fn advice(hint: &Hint, is_flagged: bool, language: Language) -> Caption {
    let (word, pointer) = match hint {
        Hint::Start { .. } | Hint::Safe { .. } if is_flagged => (Word::HintWrongFlag, Pointer::Safe),
        Hint::Start { .. } => (Word::HintStart, Pointer::Safe),
        Hint::Safe { numbers, .. } if numbers.is_empty() => (Word::HintByCount, Pointer::Safe),
        Hint::Safe { numbers, .. } if numbers.len() == 1 => (Word::HintByNumber, Pointer::Safe),
        Hint::Safe { .. } => (Word::HintByNumbers, Pointer::Safe),
        Hint::Guess { risk_percent, .. } => {
            return Caption::Notice(language.fill(Word::HintGuess, &[risk_percent]), Pointer::Guess.color());
        }
        Hint::Inexact { .. } => (Word::HintRough, Pointer::Guess),
    };
    Caption::Notice(language.word(word).to_owned(), pointer.color())
}

fn result(play: &Play, ending: Ending, language: Language) -> Caption {
    let (word, color) = match (ending, play.is_demo()) {
        (Ending::Won, true) => (Word::SolverWins, theme::GREEN),
        (Ending::Won, false) if play.round.hinted => (Word::MinesWonHinted, theme::GREEN),
        (Ending::Won, false) => (Word::MinesWon, theme::GREEN),
        (_, true) => (Word::SolverHitMine, theme::RED),
        (Ending::Mine, false) => (Word::MinesLost, theme::RED),
        (Ending::GaveUp, false) => (Word::MinesGaveUp, theme::ORANGE),
    };
    Caption::Notice(language.word(word).to_owned(), color)
}
