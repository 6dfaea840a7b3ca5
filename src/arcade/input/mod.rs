//! Sends each switch, key and touch to a menu, the game or the launcher.

mod buttons;
mod finger;

pub use buttons::Buttons;
pub use finger::Finger;
