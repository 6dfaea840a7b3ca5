//! What a person does to a device.

use crate::draw::Point;

/// A part of a device that takes [`Input`].
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum Control {
    /// A switch or key, by its name in scripts: `3` or `vol+`.
    Button(String),
    /// A touch panel.
    Pointer,
    /// A value that stays as it is set, by its name in scripts.
    Setting(String),
    /// Something that takes bytes, such as the far end of a serial port, or a camera's picture.
    Bytes(String),
}

/// One thing that a person does.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum Input {
    /// Holds a button down.
    Hold(String),
    /// Lets a button go.
    Release(String),
    /// Puts a finger on a screen pixel, or moves it there.
    Touch(Point),
    /// The same, but off by a raw unit where the kernel would drop a repeated value, as a real finger is.
    InexactTouch(Point),
    /// Lifts the finger.
    Lift,
    /// Gives the setting with the first name the value in the second, as a script writes it.
    Set(String, String),
    /// Gives bytes to the control with this name.
    Bytes(String, Vec<u8>),
}

impl Input {
    /// The control that takes it.
    pub fn control(&self) -> Control {
        match self {
            Self::Hold(name) | Self::Release(name) => Control::Button(name.clone()),
            Self::Touch(_) | Self::InexactTouch(_) | Self::Lift => Control::Pointer,
            Self::Set(name, _) => Control::Setting(name.clone()),
            Self::Bytes(name, _) => Control::Bytes(name.clone()),
        }
    }
}
