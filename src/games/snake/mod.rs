//! Snake.

pub mod autopilot;
pub mod field;
mod game;
mod panel;
mod places;
mod round;
pub mod rules;
mod screen;
pub mod speed;
mod tiles;

use crate::arcade::game::GameKind;
use crate::language::Word;
pub use game::SnakeGame;

pub const KIND: GameKind = GameKind {
    name: "snake",
    title: Word::Snake,
    real_time: true,
    picture: panel::PICTURE,
    draw_card: tiles::draw_card,
    new: |display| vec![Box::new(SnakeGame::new(display, field::Size::STANDARD, speed::Speed::NORMAL))],
};
