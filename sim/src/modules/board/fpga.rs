//! The I/O board's registers, a byte at a time. Their state is the readings of the kit's devices.

use std::collections::BTreeMap;

use achro_devices::Device;
use achro_devices::mock::driver::{Context, Form};

pub const RESET: &str = "reset";
/// Every register is below this.
pub const LENGTH: u32 = 0x224;

/// The bytes of a device's reading that a register holds.
enum Part {
    Byte(usize),
    /// Two digits, of which this is the first.
    Pair(usize),
}

#[derive(Default)]
pub struct Fpga {
    /// The i.MX6Q's bus has 16 bits, and the Achro-EM's has 8.
    pub is_wide: bool,
    /// What has been looked at since the last `show`, and whether it was written.
    devices: BTreeMap<&'static str, (Vec<u8>, bool)>,
}

impl Fpga {
    fn register(&self, offset: u32) -> Option<(Device, Part)> {
        let (offset, step) = (offset as usize, if self.is_wide { 2 } else { 1 });
        let nth = |first: usize, count: usize| {
            let distance = offset.checked_sub(first)?;
            (distance.is_multiple_of(step) && distance / step < count).then_some(Part::Byte(distance / step))
        };
        Some(match offset {
            0x000 => (Device::Dip, Part::Byte(0)),
            0x003 if !self.is_wide => (Device::Fnd, Part::Pair(0)),
            0x004 => (Device::Fnd, Part::Pair(2)),
            0x005 if self.is_wide => (Device::Fnd, Part::Pair(0)),
            0x00C | 0x00E | 0x010 => (Device::Motor, Part::Byte((offset - 0x00C) / 2)),
            0x016 => (Device::Leds, Part::Byte(0)),
            0x050..0x070 => (Device::Switches, nth(0x050, 9)?),
            0x070 => (Device::Buzzer, Part::Byte(0)),
            // The earlier character is in a word's high byte.
            0x090..0x0B0 => (Device::Lcd, Part::Byte((offset - 0x090) ^ (step - 1))),
            _ => (Device::Dot, nth(0x210, 10)?),
        })
    }

    fn device(&mut self, device: Device, context: &mut Context) -> &mut (Vec<u8>, bool) {
        self.devices.entry(device.name()).or_insert_with(|| {
            let bytes = context.peek(device.name()).map(|reading| match reading.form {
                Form::Digits => reading.value.chars().filter_map(|digit| Some(digit.to_digit(16)? as u8)).collect(),
                Form::Text(_) => reading.value.chars().map(|letter| u8::try_from(letter).unwrap_or(0)).collect(),
                Form::Buttons(_) => reading.states().into_iter().map(u8::from).collect(),
                _ => reading.bytes(),
            });
            (bytes.unwrap_or_default(), false)
        })
    }

    /// The input that a register shows, if it does.
    pub fn input(&self, offset: u32) -> Option<&'static str> {
        let (device, _) = self.register(offset)?;
        matches!(device, Device::Dip | Device::Switches).then(|| device.name())
    }

    pub fn read(&mut self, offset: u32, context: &mut Context) -> u8 {
        let Some((device, part)) = self.register(offset) else { return 0 };
        if self.input(offset).is_some() && context.peek(RESET).is_some_and(|button| button.value == RESET) {
            return offset as u8;
        }
        let (bytes, _) = self.device(device, context);
        let byte = |index: usize| bytes.get(index).copied().unwrap_or(0);
        match part {
            Part::Byte(index) => byte(index),
            Part::Pair(first) => byte(first) << 4 | byte(first + 1),
        }
    }

    pub fn write(&mut self, offset: u32, value: u8, context: &mut Context) {
        let Some((device, part)) = self.register(offset).filter(|_| self.input(offset).is_none()) else { return };
        let (bytes, is_written) = self.device(device, context);
        let (first, values) = match part {
            Part::Byte(index) => (index, vec![value]),
            Part::Pair(first) => (first, vec![value >> 4, value & 0x0F]),
        };
        bytes.iter_mut().skip(first).zip(values).for_each(|(byte, value)| *byte = value);
        *is_written = true;
    }

    /// The devices that have been written, with their bytes.
    pub fn take_outputs(&mut self) -> Vec<(&'static str, Vec<u8>)> {
        let devices = std::mem::take(&mut self.devices).into_iter();
        devices.filter_map(|(name, (bytes, is_written))| is_written.then_some((name, bytes))).collect()
    }
}
