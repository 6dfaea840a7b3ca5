use std::fmt;
use std::str::FromStr;

use crate::Error;

/// A part of a kit.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Device {
    /// The 10x7 dot matrix.
    Dot,
    /// The 2x16 text LCD.
    Lcd,
    /// The nine push switches.
    Switches,
    /// The four-digit display.
    Fnd,
    /// The row of LEDs.
    Leds,
    /// The buzzer.
    Buzzer,
    /// The eight DIP switches.
    Dip,
    /// The step motor.
    Motor,
    /// The framebuffer.
    Screen,
    /// The touch panel.
    Touch,
    /// The keys that have names.
    Keys,
    /// The serial ports.
    Serial,
    /// A USB camera.
    Camera,
    /// The sound card.
    Sound,
    /// A mock device that this library has no adapter for.
    Other,
}

/// Each device's name, then the other names that people know it by.
const NAMES: [(Device, &[&str]); 14] = [
    (Device::Dot, &["dot", "matrix"]),
    (Device::Lcd, &["lcd", "text_lcd"]),
    (Device::Switches, &["switches", "switch", "push", "push_switch"]),
    (Device::Fnd, &["fnd"]),
    (Device::Leds, &["led", "leds"]),
    (Device::Buzzer, &["buzzer", "beep"]),
    (Device::Dip, &["dip", "dip_switch"]),
    (Device::Motor, &["motor", "step_motor"]),
    (Device::Screen, &["fb0", "screen", "fb", "framebuffer"]),
    (Device::Touch, &["touch", "event0", "input/event0"]),
    (Device::Keys, &["keys"]),
    (Device::Serial, &["serial"]),
    (Device::Camera, &["camera"]),
    (Device::Sound, &["sound"]),
];

impl Device {
    /// The short name that commands and scripts use.
    pub fn name(self) -> &'static str {
        NAMES.get(self as usize).map_or("other", |(_, names)| names[0])
    }
}

impl fmt::Display for Device {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// Takes the short name, the driver's or the node's: `lcd`, `fpga_text_lcd` or `/dev/fpga_text_lcd`.
impl FromStr for Device {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let lower = text.to_ascii_lowercase();
        let name = lower.trim_start_matches("/dev/").trim_start_matches("fpga_");
        NAMES.iter().find(|(_, names)| names.contains(&name)).map(|&(device, _)| device).ok_or_else(|| {
            let known = NAMES.map(|(_, names)| names[0]).join(", ");
            Error::invalid(format!("There is no device \"{}\". Use one of: {known}.", text.escape_debug()))
        })
    }
}
