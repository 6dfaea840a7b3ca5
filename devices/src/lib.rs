//! Safe drivers and mock devices for the Achro-EM and GEC6818 teaching kits.
//!
//! [`Board::open`] finds the kit that the program runs on, and hands out its devices. The same code runs on a
//! [`mock::MockKit`], which models the kernel's drivers:
//!
//! ```
//! use achro_devices::{Board, DotFrame, mock::MockKit};
//!
//! let kit = MockKit::achro_em();
//! let mut board = Board::detect(kit.backend())?;
//! board.dot_matrix()?.show(&DotFrame::from_hex("00000000080808000000")?)?;
//! assert_eq!(kit.dot_rows()[4], "...#...");
//! # Ok::<(), achro_devices::Error>(())
//! ```
//!
//! Device handles are `Send`, and all transfers share one bus lock. What a display shows stays when its handle is
//! dropped; the buzzer and the motor stop.

#![deny(missing_docs, missing_debug_implementations)]

mod backend;
mod board;
mod buzzer;
#[cfg(feature = "camera")]
mod camera;
mod device;
mod dip;
mod dot;
pub mod draw;
mod error;
mod fnd;
mod forward;
mod fpga;
mod keys;
mod lcd;
mod leds;
mod media;
#[cfg(feature = "mock")]
pub mod mock;
mod motor;
#[cfg(feature = "embedded-hal")]
pub mod pins;
mod screen;
mod serial;
#[doc(hidden)]
pub mod shapes;
#[cfg(feature = "sound")]
mod speaker;
mod switches;
mod toggle;
mod touch;

pub use backend::{Backend, Waker};
pub use board::{Board, BoardKind, Detail, Diagnosis, SetupOutcome, Stopper};
pub use buzzer::Buzzer;
#[cfg(feature = "camera")]
pub use camera::Camera;
pub use device::Device;
pub use dip::DipSwitches;
pub use dot::{DotFrame, DotMatrix};
pub use embedded_graphics;
pub use error::{Error, ErrorKind, Result};
pub use fnd::Fnd;
pub use keys::{Key, KeyEvent, Keys};
pub use lcd::{LcdText, TextLcd};
pub use leds::Leds;
pub use motor::{Rotation, StepMotor};
pub use screen::{Orientation, Screen};
pub use serial::{CardReader, Gps, Gy39, Position, SerialPort, SmokeSensor, Weather};
#[cfg(feature = "sound")]
pub use speaker::{Sound, Speaker};
pub use switches::{PushSwitches, SwitchEvent};
pub use touch::{Calibration, Direction, Touch, TouchEvent};

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;

/// Locks a mutex even after a panic elsewhere: the shutdown must still reach the devices.
fn lock<T: ?Sized>(mutex: &std::sync::Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
}
