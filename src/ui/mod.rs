//! Drawing on the screen: colours, layout, shapes, icons, text and widgets.

mod font;
mod icons;
mod layout;
mod picture_set;
pub mod theme;
pub mod widgets;

pub use achro_devices::shapes::{self, rect};
pub use icons::Icon;
pub use layout::{Layout, Sides};
pub use picture_set::PictureSet;

/// What a part of the screen shows, so that it is painted only when that changes.
#[derive(Debug, Clone)]
pub struct Shown<T>(Option<T>);

impl<T> Default for Shown<T> {
    fn default() -> Self {
        Self(None)
    }
}

impl<T: PartialEq> Shown<T> {
    pub fn is_known(&self) -> bool {
        self.0.is_some()
    }

    /// Takes the new value, and gives it back if it has to be painted.
    pub fn update(&mut self, value: T) -> Option<&T> {
        (self.0.as_ref() != Some(&value)).then(|| &*self.0.insert(value))
    }
}
