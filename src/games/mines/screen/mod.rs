//! Minesweeper on a touch screen.

mod caption;
mod duel;
mod field;
mod painter;
mod skin;
mod solo;
mod stroke;
mod tiles;
mod viewport;

pub use duel::DuelScreen;
pub use skin::Skin;
pub use solo::Screen;
pub use tiles::{color_of, draw_card};
