//! The duel: two players look for the mines of one field.

mod fields;
mod game;
mod opponent;
mod panel;
pub mod play;
pub mod rules;

pub use fields::DuelField;
pub use game::DuelGame;
