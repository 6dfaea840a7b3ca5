//! The duel on a touch screen.

use std::time::Duration;

use achro_devices::TouchEvent;
use achro_devices::draw::Canvas;

use super::caption::Caption;
use super::field::FieldView;
use super::painter::{Cells, Scene};
use super::skin::Skin;
use super::stroke::Gesture;
use super::tiles::{Face, Pointer, color_of};
use crate::arcade::game::{Frame, Sound};
use crate::games::mines::duel::play::{DuelPlay, Players};
use crate::games::mines::duel::rules::{DuelTile, Outcome, Player};
use crate::language::{Language, Word};
use crate::ui::theme;

pub struct DuelScreen {
    pub field: FieldView,
    /// Keys have been used since the last touch.
    pub keys: bool,
}

impl DuelScreen {
    pub fn new(play: &DuelPlay, skin: Skin) -> Self {
        Self { field: FieldView::new(play.duel.size(), skin), keys: false }
    }

    pub fn begin(&mut self, play: &DuelPlay) {
        self.field.begin(play.duel.size(), play.cursor);
    }

    /// Brings the cursor into view, or at the end the whole field.
    pub fn follow(&mut self, play: &DuelPlay) {
        if play.duel.outcome().is_some() {
            self.field.show_whole_field();
        }
        self.field.viewport.reveal(play.cursor);
    }

    /// It marks the last pick, or the next one.
    pub fn shows_cursor(&self, play: &DuelPlay) -> bool {
        self.keys || play.duel.has_begun() || play.is_solver_to_move()
    }

    pub fn touch(&mut self, event: TouchEvent, play: &mut DuelPlay, now: Duration) -> Option<Sound> {
        self.keys = false;
        let can_pick = play.duel.outcome().is_none() && !play.is_solver_to_move();
        match self.field.touch(event, can_pick, now)? {
            // There are no flags, so a slow tap picks too.
            Gesture::Tap(cell) | Gesture::HoldEnded(cell) => play.pick(cell, now),
            Gesture::Hold(_) | Gesture::HoldCancelled => None,
        }
    }

    pub fn draw(&mut self, canvas: &mut Canvas, play: &DuelPlay, frame: Frame) {
        self.field.prepare(canvas, frame.repaint, play.cursor);
        let cursor = self.shows_cursor(play).then_some(play.cursor);
        let cells = Cells {
            revision: play.revision,
            only_change: None,
            cursor,
            pressed: self.field.press().map(|press| press.cell),
        };
        let scene = Scene { viewport: self.field.viewport, banner: None, cells, ring: None };
        self.field.paint(canvas, scene, &|cell| {
            let face = match play.duel.tile(cell) {
                DuelTile::Covered if cells.pressed == Some(cell) => Face::Pressed,
                DuelTile::Covered => Face::Covered,
                DuelTile::Number(number) => Face::Number(number),
                DuelTile::MissedNumber(number) => Face::Missed(number),
                DuelTile::Found(player) => Face::Scored(Some(player)),
                DuelTile::MissedMine => Face::Scored(None),
            };
            (face, (cursor == Some(cell)).then_some(Pointer::Cursor))
        });
        self.field.paint_caption(canvas, caption(play, frame.language));
    }
}

/// It has the colour of the player whom it is about.
fn caption(play: &DuelPlay, language: Language) -> Caption {
    let (duel, against_solver) = (&play.duel, play.players == Players::PersonAndSolver);
    let (word, player) = match duel.outcome() {
        Some(Outcome::Draw) => return Caption::Notice(language.word(Word::DuelDrawn).to_owned(), theme::MUTED),
        Some(Outcome::Won(winner)) => match (against_solver, duel.gave_up().is_some(), winner) {
            (true, true, _) => (Word::MinesGaveUp, winner),
            (true, false, Player::First) => (Word::DuelWon, winner),
            (true, false, Player::Second) => (Word::SolverWins, winner),
            (false, true, _) => (Word::PlayerWinsByGivingUp, winner),
            (false, false, _) => (Word::PlayerWins, winner),
        },
        None if !against_solver => (Word::PlayerToPick, duel.turn()),
        None if play.is_solver_to_move() => (Word::SolverToPick, duel.turn()),
        None => (Word::YouToPick, duel.turn()),
    };
    Caption::Notice(language.fill(word, &[&player.number()]), color_of(player))
}
