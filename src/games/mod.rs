//! The games. A new one is a folder here and an entry in `ALL`.

pub mod breakout;
pub mod mines;
pub mod snake;
#[cfg(all(test, feature = "sim"))]
mod storm_tests;
#[cfg(all(test, feature = "sim"))]
mod view_tests;

use crate::arcade::game::GameKind;

/// In the launcher's order.
pub static ALL: &[&GameKind] = &[&snake::KIND, &mines::KIND, &breakout::KIND];
