//! The kits at the level of registers and pins, as docs/reference/hardware.md lists them.

mod adc;
mod dev_mem;
mod fpga;
mod pins;
mod s5p6818;

use std::collections::BTreeSet;
use std::ops::Range;

use achro_devices::BoardKind;
use achro_devices::mock::MockKit;
use achro_devices::mock::driver::Context;
use adc::Adc;
pub use dev_mem::DevMem;
use fpga::Fpga;
use pins::Pins;
use s5p6818::S5p6818;

const KEYS: &str = "keys";
const IMX6Q_FPGA: Range<u32> = 0x0800_0000..0x0800_1000;
/// HOME and PROG are one key.
const IMX6Q_KEYS: [(u32, &str); 5] = [(11, "home"), (11, "prog"), (12, "back"), (47, "vol+"), (142, "vol-")];
/// The pins of the Achro-EM's bus. The three controls are active when they are low.
const BUS_ADDRESS: Range<u32> = 11..22;
const BUS_DATA: Range<u32> = 2..10;
const BUS_WRITE: u32 = 22;
const BUS_READ: u32 = 23;
const BUS_SELECT: u32 = 25;

/// The kit with `/dev/mem`, and with what only its registers reach.
pub fn plug_in(kit: MockKit) -> MockKit {
    let memory = DevMem::new(Board::new(kit.kind()));
    match kit.kind() {
        BoardKind::Gec6818 => kit.with_driver(memory).with_driver(Adc::default()),
        BoardKind::AchroImx6q => kit.with_driver(memory),
        _ => kit,
    }
}

pub struct Board {
    kind: BoardKind,
    fpga: Fpga,
    soc: S5p6818,
    pins: Pins,
    /// The inputs that have been read since the last `show`.
    read_inputs: BTreeSet<&'static str>,
    pub has_read_keys: bool,
}

impl Board {
    pub fn new(kind: BoardKind) -> Self {
        let mut fpga = Fpga::default();
        fpga.is_wide = kind == BoardKind::AchroImx6q;
        let pins = if kind == BoardKind::Gec6818 { s5p6818::pins_at_start() } else { Pins::default() };
        Self { kind, fpga, soc: S5p6818::default(), pins, read_inputs: BTreeSet::new(), has_read_keys: false }
    }

    /// The physical addresses that have a model, in order.
    pub fn blocks(&self) -> &'static [Range<u32>] {
        match self.kind {
            BoardKind::AchroImx6q => std::slice::from_ref(&IMX6Q_FPGA),
            BoardKind::Gec6818 => &s5p6818::BLOCKS,
            _ => &[],
        }
    }

    pub fn has(&self, address: u32) -> bool {
        self.blocks().iter().any(|block| block.contains(&address))
    }

    /// The size of a register, and how many bytes at the start of each page have any.
    fn layout(&self) -> (u32, u32) {
        if self.fpga.is_wide { (2, fpga::LENGTH) } else { (4, s5p6818::BLOCK_LENGTH) }
    }

    /// `size` is 1, 2 or 4, here and below.
    pub fn read(&mut self, address: u32, size: u32, context: &mut Context) -> u32 {
        if self.fpga.is_wide {
            let byte = |n| u32::from(self.read_bus(address - IMX6Q_FPGA.start + n, context)) << (8 * n);
            return (0..size).map(byte).sum();
        }
        let word = match s5p6818::pad_bank(address & !3) {
            Some(first) => (0..32).map(|n| u32::from(self.level(first + n, context)) << n).sum(),
            None => self.soc.read(address & !3, &self.pins),
        };
        word >> (address % 4 * 8) & mask(size)
    }

    pub fn write(&mut self, address: u32, size: u32, value: u32, context: &mut Context) {
        if self.fpga.is_wide {
            let bytes = (address - IMX6Q_FPGA.start..).zip(value.to_le_bytes()).take(size as usize);
            return bytes.for_each(|(offset, byte)| self.write_bus(offset, byte, context));
        }
        let (shift, old) = (address % 4 * 8, self.soc.read(address & !3, &self.pins));
        self.soc.write(address & !3, old & !(mask(size) << shift) | value << shift, &mut self.pins, context);
    }

    pub fn read_bus(&mut self, offset: u32, context: &mut Context) -> u8 {
        self.read_inputs.extend(self.fpga.input(offset).into_iter().flat_map(|input| [input, fpga::RESET]));
        self.fpga.read(offset, context)
    }

    pub fn write_bus(&mut self, offset: u32, byte: u8, context: &mut Context) {
        self.fpga.write(offset, byte, context);
    }

    /// How many pins there are, and the interrupt of the first.
    pub fn pin_numbers(&self) -> (u32, u32) {
        match self.kind {
            BoardKind::AchroImx6q => (7 * 32, 256),
            BoardKind::Gec6818 => (6 * 32, 106),
            _ => (54, 160),
        }
    }

    fn keys(&self) -> &'static [(u32, &'static str)] {
        match self.kind {
            BoardKind::AchroImx6q => &IMX6Q_KEYS,
            BoardKind::Gec6818 => &s5p6818::KEYS,
            _ => &[],
        }
    }

    pub fn is_key(&self, pin: u32) -> bool {
        self.keys().iter().any(|key| key.0 == pin)
    }

    pub fn has_key(&self, name: &str) -> bool {
        self.keys().iter().any(|key| key.1 == name)
    }

    pub fn level(&mut self, pin: u32, context: &mut Context) -> bool {
        if self.is_key(pin) && !self.pins.is_output(pin) {
            self.read_inputs.insert(KEYS);
            self.has_read_keys = true;
            let held = context.peek(KEYS).map(|keys| keys.value).unwrap_or_default();
            return !self.keys().iter().any(|&(own, name)| own == pin && held.split(' ').any(|held| held == name));
        } else if BUS_DATA.contains(&pin) && self.is_bus_active(BUS_READ) {
            return self.read_bus(self.bus_number(BUS_ADDRESS), context) >> (pin - BUS_DATA.start) & 1 == 1;
        }
        self.pins.level(pin)
    }

    pub fn set_level(&mut self, pin: u32, is_high: bool, context: &mut Context) {
        // The FPGA takes the byte at the end of the write pulse.
        if pin == BUS_WRITE && is_high && self.is_bus_active(BUS_WRITE) {
            self.write_bus(self.bus_number(BUS_ADDRESS), self.bus_number(BUS_DATA) as u8, context);
        }
        self.pins.set_level(pin, is_high);
    }

    fn is_bus_active(&self, control: u32) -> bool {
        let is_low = |pin| self.pins.is_output(pin) && !self.pins.level(pin);
        self.kind == BoardKind::AchroEm && is_low(BUS_SELECT) && is_low(control)
    }

    fn bus_number(&self, pins: Range<u32>) -> u32 {
        pins.rev().fold(0, |number, pin| number << 1 | u32::from(self.pins.is_output(pin) && self.pins.level(pin)))
    }

    /// As the kernel does it, which also makes it a general-purpose pin.
    pub fn set_direction(&mut self, pin: u32, is_output: bool) {
        self.pins.set_function(pin, s5p6818::gpio_function(pin));
        self.pins.set_output(pin, is_output);
    }

    pub fn pins(&mut self) -> &mut Pins {
        &mut self.pins
    }

    pub fn set_pwm(&mut self, channel: u32, is_on: bool, duty_ns: u32, period_ns: u32) {
        if self.kind == BoardKind::Gec6818 && channel == 2 {
            self.soc.set_pwm(is_on, duty_ns, period_ns, &mut self.pins);
        }
    }

    /// Sets the kit's readings. All that was written since the last time shows at once, as it does to a person.
    pub fn show(&mut self, how: &str, context: &mut Context) {
        let outputs = match self.kind {
            BoardKind::Gec6818 => self.soc.take_outputs(&self.pins, context),
            _ => self.fpga.take_outputs(),
        };
        for (device, bytes) in outputs {
            context.set_reading(device, &bytes);
            let meaning = context.peek(device).map(|reading| reading.meaning).unwrap_or_default();
            context.log_for(device, "write", &bytes, format!("{meaning}, {how}"));
        }
        // This counts as a read, from which a script knows that a press was seen.
        for input in std::mem::take(&mut self.read_inputs) {
            context.reading(input);
        }
    }
}

fn mask(size: u32) -> u32 {
    u32::MAX >> (32 - 8 * size)
}
