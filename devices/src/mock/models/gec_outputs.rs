//! The GEC6818's LEDs and buzzer, behind the stock kernel's files or the course module's.

use std::io;

use super::{buzzer_reading, led_reading};
use crate::Device;
use crate::backend::abi;
use crate::mock::driver::{Argument, Context, Driver, File, Node, Reading, errno};
use crate::mock::log::{Severity, in_bytes};
use crate::toggle::{BEEP_NODE, COURSE_BEEP, LED_COUNT, led_paths};

const ALL_LEDS: u8 = 0xF0;
const MISC_MAJOR: u32 = 10;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Interfaces {
    #[default]
    Stock,
    Course,
    Both,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Protocol {
    Stock,
    Course,
}

impl Interfaces {
    fn has(self, protocol: Protocol) -> bool {
        self != if protocol == Protocol::Stock { Self::Course } else { Self::Stock }
    }
}

/// Whether a write to one of the course module's files means on.
fn course_level(bytes: &[u8], context: &mut Context) -> bool {
    if bytes.len() != 4 {
        let what = "it takes a 4-byte binary int, and the character 0 counts as on";
        let message = format!("write of {} to /sys/kernel/gec_ctrl: {what}", in_bytes(bytes.len()));
        context.fault("not an int", Severity::Harmless, message);
    }
    bytes.iter().take(4).any(|&byte| byte != 0)
}

#[derive(Default)]
pub struct GecLeds {
    pub interfaces: Interfaces,
    mask: u8,
}

impl GecLeds {
    /// Each file's path and protocol, and the LEDs that it controls. The heartbeat, `led5`, controls none.
    fn files(&self) -> Vec<(String, Protocol, u8)> {
        let bit = |index: usize| (0x80 >> index) & ALL_LEDS;
        let stock = (0..=LED_COUNT).map(|index| (led_paths(index)[0].clone(), Protocol::Stock, bit(index)));
        let course = (0..LED_COUNT).map(|index| (led_paths(index)[1].clone(), Protocol::Course, bit(index)));
        let all = ("/sys/kernel/gec_ctrl/led_all".into(), Protocol::Course, ALL_LEDS);
        stock.chain(course).chain([all]).filter(|&(_, protocol, _)| self.interfaces.has(protocol)).collect()
    }

    fn file(&self, file: &File) -> io::Result<(Protocol, u8)> {
        self.files().get(file.node).map(|&(_, protocol, bits)| (protocol, bits)).ok_or(errno(libc::ENODEV))
    }
}

/// Whether a write to a `brightness` file means on.
fn stock_level(bytes: &[u8], bits: u8, context: &mut Context) -> io::Result<bool> {
    if bits == 0 {
        context.fault("heartbeat", Severity::Harmless, "write to led5: it is the heartbeat");
    }
    let Ok(level) = String::from_utf8_lossy(bytes).trim_end_matches('\0').trim().parse::<u32>() else {
        context.fault(
            "not a number",
            Severity::Harmless,
            "write to an LED's brightness: it takes the character 0 or 1",
        );
        return Err(errno(libc::EINVAL));
    };
    Ok(level != 0)
}

impl Driver for GecLeds {
    fn name(&self) -> &str {
        Device::Leds.name()
    }

    fn nodes(&self) -> Vec<Node> {
        self.files().into_iter().map(|(path, ..)| Node::attribute(path)).collect()
    }

    fn read(&mut self, file: &mut File, bytes: &mut [u8], _: &mut Context) -> io::Result<usize> {
        let (Protocol::Stock, bits) = self.file(file)? else { return Err(errno(libc::EINVAL)) };
        let text = if self.mask & bits == 0 { b"0\n" } else { b"1\n" };
        let part = &text[file.advance(bytes.len(), text.len())];
        bytes[..part.len()].copy_from_slice(part);
        Ok(part.len())
    }

    fn write(&mut self, file: &mut File, bytes: &[u8], context: &mut Context) -> io::Result<usize> {
        let (protocol, bits) = self.file(file)?;
        let is_on = match protocol {
            Protocol::Stock => stock_level(bytes, bits, context)?,
            Protocol::Course => course_level(bytes, context),
        };
        self.mask = if is_on { self.mask | bits } else { self.mask & !bits };
        context.log("write", bytes, led_reading(LED_COUNT, self.mask).meaning);
        Ok(bytes.len())
    }

    fn set_reading(&mut self, bytes: &[u8]) {
        self.mask = bytes.first().map_or(self.mask, |mask| mask & ALL_LEDS);
    }

    fn readings(&self) -> Vec<Reading> {
        vec![led_reading(LED_COUNT, self.mask)]
    }
}

#[derive(Default)]
pub struct GecBuzzer {
    pub interfaces: Interfaces,
    is_on: bool,
}

impl GecBuzzer {
    fn protocol(&self, file: &File) -> Protocol {
        if file.node == 0 && self.interfaces.has(Protocol::Stock) { Protocol::Stock } else { Protocol::Course }
    }
}

impl Driver for GecBuzzer {
    fn name(&self) -> &str {
        Device::Buzzer.name()
    }

    fn nodes(&self) -> Vec<Node> {
        let stock = self.interfaces.has(Protocol::Stock).then(|| Node::character(BEEP_NODE, MISC_MAJOR, 0));
        let course = self.interfaces.has(Protocol::Course).then(|| Node::attribute(COURSE_BEEP));
        stock.into_iter().chain(course).collect()
    }

    fn write(&mut self, file: &mut File, bytes: &[u8], context: &mut Context) -> io::Result<usize> {
        if self.protocol(file) == Protocol::Stock {
            return Err(errno(libc::EINVAL));
        }
        self.is_on = course_level(bytes, context);
        context.log("write", bytes, buzzer_reading(self.is_on).meaning);
        Ok(bytes.len())
    }

    fn ioctl(
        &mut self,
        file: &mut File,
        request: u32,
        argument: &mut dyn Argument,
        context: &mut Context,
    ) -> io::Result<usize> {
        let value = argument.value();
        if self.protocol(file) == Protocol::Course {
            return Err(errno(libc::ENOTTY));
        } else if request > abi::BEEP_OFF || value != 1 {
            let what = "request 0 is on, 1 is off, and the argument must be 1";
            let message = format!("ioctl {request:#x} with argument {value} on {BEEP_NODE}: {what}");
            context.fault("ioctl", Severity::Harmless, message);
            return Err(errno(libc::EINVAL));
        }
        self.is_on = request == abi::BEEP_ON;
        context.log("ioctl", &[], buzzer_reading(self.is_on).meaning);
        Ok(0)
    }

    fn set_reading(&mut self, bytes: &[u8]) {
        self.is_on = bytes.iter().any(|&byte| byte != 0);
    }

    fn readings(&self) -> Vec<Reading> {
        vec![buzzer_reading(self.is_on)]
    }
}
