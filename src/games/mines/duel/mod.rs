//! The duel: two players look for the mines of one field.

pub mod fields;
mod opponent;
pub mod panel;
pub mod play;
pub mod rules;

pub use fields::DuelField;
