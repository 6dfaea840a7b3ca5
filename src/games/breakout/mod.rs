//! Gravity breakout: a brick that is hit comes loose and falls, and only a second hit destroys it.

pub mod autopilot;
mod body;
mod controls;
mod effects;
mod game;
mod grid;
pub mod map;
mod panel;
mod physics;
pub mod rules;
mod screen;
mod snapshot;
mod sprites;
mod surround;

pub use game::Breakout;
pub use sprites::Theme;

use crate::arcade::game::GameKind;
use crate::language::Word;

pub const KIND: GameKind = GameKind {
    name: "breakout",
    title: Word::Breakout,
    real_time: true,
    picture: panel::PICTURE,
    draw_card: sprites::draw_card,
    new: |display| vec![Box::new(Breakout::new(display, None, Theme::default()))],
};
