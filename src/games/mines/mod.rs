//! Minesweeper.

pub mod deal;
pub(crate) mod duel;
mod duel_game;
mod game;
#[cfg(test)]
mod game_tests;
pub mod grid;
pub mod layout;
pub mod level;
mod panel;
mod play;
pub mod prompt;
pub(crate) mod round;
pub mod rules;
mod screen;
mod settings;
pub mod solver;

pub(crate) use duel_game::DuelGame;
pub(crate) use game::{KIND, Mines};
pub(crate) use screen::Skin;
