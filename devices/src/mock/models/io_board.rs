//! The eight devices on the Achro kits' I/O board.

use super::fpga::{Fpga, Part};
use super::{buzzer_reading, led_reading, numbers_on};
use crate::mock::driver::{Control, Driver, Form, Input, Reading};
use crate::mock::log::{Severity, hex};
use crate::{Device, LcdText};
use achro_support::{parse_number, printable};

/// `is_wide` for the i.MX6Q, whose drivers move 16-bit words.
pub fn io_board(is_wide: bool) -> Vec<Box<dyn Driver>> {
    fn driver<P: Part>(is_wide: bool) -> Box<dyn Driver> {
        Box::new(Fpga::<P>::new(is_wide))
    }
    vec![
        driver::<Dot>(is_wide),
        driver::<Lcd>(is_wide),
        driver::<PushSwitches>(is_wide),
        driver::<Fnd>(is_wide),
        driver::<Leds>(is_wide),
        driver::<Buzzer>(is_wide),
        driver::<Dip>(is_wide),
        driver::<Motor>(is_wide),
    ]
}

struct Dot;

impl Part for Dot {
    const DEVICE: Device = Device::Dot;
    const TRUSTS_LENGTH: bool = true;

    fn reading(registers: &[u8]) -> Reading {
        let rows: Vec<_> = registers.chunks(1).map(hex).collect();
        Reading::new(Self::DEVICE.name(), Form::Dots, rows.concat()).meaning(rows.join(" "))
    }

    fn store(_: usize, byte: u8) -> u8 {
        byte & 0x7F
    }

    fn doubt(_: usize, byte: u8) -> Option<&'static str> {
        (byte >= 0x80).then_some("the matrix has 7 columns, and bit 7 is ignored")
    }
}

struct Lcd;

impl Part for Lcd {
    const DEVICE: Device = Device::Lcd;
    const AT_REST: u8 = b' ';
    const TRUSTS_LENGTH: bool = true;
    const SHORT_WRITE: &str = "fewer leave old text on the display";

    fn widen(bytes: &mut Vec<u8>) {
        bytes.resize(bytes.len().next_multiple_of(2), 0);
    }

    fn reading(registers: &[u8]) -> Reading {
        const COLUMNS: usize = 16;
        let shown = |&byte: &u8| if LcdText::can_show(byte.into()) { char::from(byte) } else { '▒' };
        let quoted = |line: &[u8]| format!("\"{}\"", line.trim_ascii_end().escape_ascii()).replace("\\'", "'");
        Reading::new(Self::DEVICE.name(), Form::Text(COLUMNS), registers.iter().map(shown).collect::<String>())
            .meaning(registers.chunks(COLUMNS).map(quoted).collect::<Vec<_>>().join(" / "))
    }

    fn doubt(_: usize, byte: u8) -> Option<&'static str> {
        match byte {
            0 => Some("NUL leaves a mark, so pad with spaces"),
            _ if !LcdText::can_show(byte.into()) => Some("only 0x20 to 0x7d, without 0x5c, are sure to show"),
            _ => None,
        }
    }
}

pub struct PushSwitches;

impl Part for PushSwitches {
    const DEVICE: Device = Device::Switches;
    const IN_RESET: Option<&[u8]> = Some(&crate::switches::IN_RESET);
    const TRUSTS_LENGTH: bool = true;

    fn reading(registers: &[u8]) -> Reading {
        let switches = registers.iter().enumerate().map(|(number, &level)| (number.to_string(), level != 0));
        let reading = Reading::of_buttons(Self::DEVICE.name(), switches);
        let meaning = format!("held: {}", reading.value.replace(' ', ", "));
        reading.meaning(meaning)
    }

    fn controls() -> Vec<Control> {
        (0..9).map(|number: u8| Control::Button(number.to_string())).collect()
    }

    fn apply(input: &Input, registers: &mut [u8]) -> Result<(), String> {
        if let Input::Hold(name) | Input::Release(name) = input
            && let Some(level) = name.parse().ok().and_then(|number: usize| registers.get_mut(number))
        {
            *level = matches!(input, Input::Hold(_)).into();
        }
        Ok(())
    }
}

struct Fnd;

impl Part for Fnd {
    const DEVICE: Device = Device::Fnd;
    const SHORT_READ: (Severity, &str) = (Severity::Harmful, "it overruns a shorter buffer");
    const SHORT_WRITE: &str = "it reads past a shorter buffer";

    /// The bytes are not masked, so each one's upper half falls into the digit before it.
    fn widen(bytes: &mut Vec<u8>) {
        for index in 1..bytes.len() {
            bytes[index - 1] |= bytes[index] >> 4;
        }
    }

    fn reading(registers: &[u8]) -> Reading {
        let digits: String = registers.iter().filter_map(|&digit| char::from_digit(digit.into(), 16)).collect();
        Reading::new(Self::DEVICE.name(), Form::Digits, digits)
    }

    fn store(_: usize, byte: u8) -> u8 {
        byte & 0x0F
    }

    fn doubt(_: usize, byte: u8) -> Option<&'static str> {
        match byte {
            0..=9 => None,
            b'0'..=b'9' => Some("digits are 0 to 9, not ASCII, though the Achro-EM's driver masks them"),
            _ => Some("digits are 0 to 9, and no blank digit is known"),
        }
    }
}

struct Leds;

impl Part for Leds {
    const DEVICE: Device = Device::Leds;
    const WIDE_READ_MASK: u8 = 0x0F;

    fn reading(registers: &[u8]) -> Reading {
        led_reading(8, registers[0])
    }
}

struct Buzzer;

impl Part for Buzzer {
    const DEVICE: Device = Device::Buzzer;

    fn reading(registers: &[u8]) -> Reading {
        buzzer_reading(registers[0] != 0)
    }

    fn widen(bytes: &mut Vec<u8>) {
        bytes.iter_mut().for_each(|byte| *byte &= 0x0F);
    }

    fn store(_: usize, byte: u8) -> u8 {
        byte.min(1)
    }

    fn doubt(_: usize, byte: u8) -> Option<&'static str> {
        (byte > 1).then_some("the buzzer takes 1 or 0, and has no pitch")
    }
}

struct Dip;

impl Part for Dip {
    const DEVICE: Device = Device::Dip;
    /// The switches are pulled up.
    const AT_REST: u8 = 0xFF;
    const IN_RESET: Option<&[u8]> = Some(&[0]);

    fn reading(registers: &[u8]) -> Reading {
        let reading = Reading::new(Self::DEVICE.name(), Form::Levers, hex(registers));
        let meaning = format!("0x{}, on: {}", reading.value, numbers_on(&reading));
        reading.meaning(meaning)
    }

    fn controls() -> Vec<Control> {
        vec![Control::Setting(Self::DEVICE.name().into())]
    }

    fn apply(input: &Input, registers: &mut [u8]) -> Result<(), String> {
        let Input::Set(_, text) = input else { return Ok(()) };
        let mask = parse_number(text).and_then(|number| u8::try_from(number).ok());
        registers[0] =
            mask.ok_or_else(|| format!("\"{}\" is not a mask from 0 to 255, such as 0x81", printable(text)))?;
        Ok(())
    }
}

struct Motor;

impl Part for Motor {
    const DEVICE: Device = Device::Motor;
    const TRUSTS_LENGTH: bool = true;

    fn reading(registers: &[u8]) -> Reading {
        Reading::new(Self::DEVICE.name(), Form::Bytes, hex(registers)).meaning(match registers {
            [1..=0xFF, 0, speed] => format!("turns left, speed {speed}"),
            [1..=0xFF, _, speed] => format!("turns right, speed {speed}"),
            _ => "off".to_owned(),
        })
    }

    fn store(index: usize, byte: u8) -> u8 {
        if index < 2 { byte & 0x0F } else { byte }
    }

    fn doubt(index: usize, byte: u8) -> Option<&'static str> {
        (index < 2 && byte > 1).then_some("run and direction are 0 or 1")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bytes_are_put_in_words() {
        assert_eq!(Lcd::reading(b"it's <b>        a\0              ").meaning, r#""it's <b>" / "a\x00""#);
        assert_eq!(PushSwitches::reading(&[0, 1, 0, 0, 0, 0, 0, 0, 1]).meaning, "held: 1, 8");
        assert_eq!(Leds::reading(&[0x81]).meaning, "0x81, lit: 1, 8");
        assert_eq!(Dip::reading(&[0xFD]).meaning, "0xfd, on: 2");
        assert_eq!(Dip::reading(&[0xFF]).meaning, "0xff, on: none");
        assert_eq!(Fnd::reading(&[0, 4, 2, 0]).meaning, "0420");
        assert_eq!(Motor::reading(&[1, 1, 30]).meaning, "turns right, speed 30");
    }
}
