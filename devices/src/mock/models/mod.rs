//! The models of the kits' drivers, as docs/reference/hardware.md describes them.

mod buttons;
#[cfg(feature = "camera")]
pub(super) mod camera;
mod console;
mod evdev;
mod fpga;
mod framebuffer;
mod gec_outputs;
mod io_board;
mod keys;
mod mouse;
pub(super) mod serial;
#[cfg(feature = "sound")]
pub(super) mod sound;
mod touch;

pub(super) use buttons::Buttons;
pub(super) use console::Console;
pub(super) use fpga::{Fpga, RESET, SPARE_SWITCHES};
pub(super) use framebuffer::{Framebuffer, Mode};
pub(super) use gec_outputs::{GecBuzzer, GecLeds, Interfaces};
pub(super) use io_board::{PushSwitches, io_board};
pub(super) use keys::Keys;
pub(super) use touch::Touch;
pub use touch::TouchPanel;

use super::driver::{Form, Reading};
use super::log::hex;
use crate::Device;

/// The numbers, from 1, of the parts that are on.
fn numbers_on(reading: &Reading) -> String {
    let on = (1..).zip(reading.states()).filter(|&(_, is_on)| is_on);
    let numbers: Vec<_> = on.map(|(number, _): (u32, _)| number.to_string()).collect();
    if numbers.is_empty() { "none".to_owned() } else { numbers.join(", ") }
}

fn led_reading(count: usize, mask: u8) -> Reading {
    let reading = Reading::new(Device::Leds.name(), Form::Lamps(count), hex(&[mask]));
    let meaning = format!("{mask:#04x}, lit: {}", numbers_on(&reading));
    reading.meaning(meaning)
}

fn buzzer_reading(is_on: bool) -> Reading {
    Reading::new(Device::Buzzer.name(), Form::Bytes, hex(&[is_on.into()])).meaning(if is_on { "on" } else { "off" })
}
