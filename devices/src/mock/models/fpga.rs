//! What the I/O board's eight drivers share: registers that one call moves whole.

use std::io;
use std::marker::PhantomData;

use crate::Device;
use crate::fpga::DRIVERS;
use crate::mock::driver::{Context, Control, Driver, File, Input, Node, Reading, errno};
use crate::mock::log::{Severity, in_bytes};

/// The rebuilt driver for the push switches gives four more bytes. They are the buttons of this reading, if the kit has it.
pub const SPARE_SWITCHES: &str = "spare";
/// The I/O board's RESET button, if the kit has it.
pub const RESET: &str = "reset";

/// What is particular to one device on the I/O board.
#[allow(unused_variables)]
pub trait Part: Send + 'static {
    const DEVICE: Device;
    const AT_REST: u8 = 0;
    /// Whether the driver copies the caller's length into a buffer on the kernel's stack.
    const TRUSTS_LENGTH: bool = false;
    const SHORT_READ: (Severity, &str) = (Severity::Harmless, "fewer give only the first of them");
    const SHORT_WRITE: &str = "fewer leave the rest unset";

    /// What its registers read as while RESET is down, if programs are known to rely on that.
    const IN_RESET: Option<&[u8]> = None;

    /// What the i.MX6Q's driver gives of each register.
    const WIDE_READ_MASK: u8 = 0xFF;

    /// What that driver does to the bytes of a write, as it makes words of them.
    fn widen(bytes: &mut Vec<u8>) {}

    fn reading(registers: &[u8]) -> Reading;

    /// What a register keeps of a byte.
    fn store(index: usize, byte: u8) -> u8 {
        byte
    }

    /// Why a byte is probably not what the program meant.
    fn doubt(index: usize, byte: u8) -> Option<&'static str> {
        None
    }

    fn controls() -> Vec<Control> {
        Vec::new()
    }

    fn apply(input: &Input, registers: &mut [u8]) -> Result<(), String> {
        Ok(())
    }
}

pub struct Fpga<P> {
    pub registers: Vec<u8>,
    /// Only a read that differs from the last one is logged.
    last_read: Vec<u8>,
    /// The longest transfer that the driver takes. After the registers, a read gives the spare switches.
    longest: usize,
    is_wide: bool,
    part: PhantomData<P>,
}

impl<P: Part> Fpga<P> {
    pub fn new(is_wide: bool) -> Self {
        let length = Self::facts().length;
        Self { registers: vec![P::AT_REST; length], last_read: Vec::new(), longest: length, is_wide, part: PhantomData }
    }

    fn facts() -> &'static crate::fpga::Driver {
        &DRIVERS[P::DEVICE as usize]
    }

    pub fn pad_to(&mut self, length: usize) {
        self.longest = length;
    }

    fn check_length(&self, is_read: bool, length: usize, context: &mut Context) {
        let is_long = length > self.longest;
        let (severity, effect) = match (is_read, is_long) {
            _ if (self.registers.len()..=self.longest).contains(&length) => return,
            (_, true) if P::TRUSTS_LENGTH => (Severity::CorruptsKernel, "more corrupts the kernel's stack"),
            (true, true) => (Severity::Harmless, "the rest of the buffer is not filled"),
            (true, false) => P::SHORT_READ,
            (false, true) => (Severity::Harmless, "the rest is ignored"),
            (false, false) => (Severity::Harmless, P::SHORT_WRITE),
        };
        let call = match is_read {
            true => format!("read of {} from", in_bytes(length)),
            false => format!("write of {} to", in_bytes(length)),
        };
        let (path, takes) = (Self::facts().path(), self.longest);
        context.fault(effect, severity, format!("{call} {path}: the driver takes {takes}, and {effect}"));
    }
}

impl<P: Part> Driver for Fpga<P> {
    fn name(&self) -> &str {
        P::DEVICE.name()
    }

    fn nodes(&self) -> Vec<Node> {
        let facts = Self::facts();
        let node = Node::character(facts.path(), facts.major, 0);
        vec![Node { register_count: Some(facts.length), module: Some(facts.name), is_exclusive: true, ..node }]
    }

    fn read(&mut self, _: &mut File, bytes: &mut [u8], context: &mut Context) -> io::Result<usize> {
        if !Self::facts().readable {
            let message = format!("read from {}: the driver can only be written", Self::facts().path());
            context.fault("unreadable", Severity::Harmless, message);
            return Err(errno(libc::EINVAL));
        }
        self.check_length(true, bytes.len(), context);
        let has_spare = bytes.len().min(self.longest) > self.registers.len();
        let spare = if has_spare { context.reading(SPARE_SWITCHES) } else { None };
        let spare = spare.map(|reading| reading.states()).unwrap_or_default();
        let in_reset = P::IN_RESET.filter(|_| context.reading(RESET).is_some_and(|button| button.value == RESET));
        let registers = in_reset.unwrap_or(&self.registers);
        let mut levels = registers.iter().copied().chain(spare.into_iter().map(u8::from));
        for byte in bytes.iter_mut().take(self.longest) {
            *byte = levels.next().unwrap_or(0) & if self.is_wide { P::WIDE_READ_MASK } else { 0xFF };
        }
        if self.last_read != registers {
            self.last_read = registers.into();
            context.log(
                "read",
                registers,
                if in_reset.is_some() { RESET.into() } else { P::reading(registers).meaning },
            );
        }
        Ok(bytes.len())
    }

    fn write(&mut self, file: &mut File, bytes: &[u8], context: &mut Context) -> io::Result<usize> {
        let path = || Self::facts().path();
        if !Self::facts().writable {
            context.fault(
                "unwritable",
                Severity::Harmless,
                format!("write to {}: the driver can only be read", path()),
            );
            return Err(errno(libc::EINVAL));
        }
        self.check_length(false, bytes.len(), context);
        let beyond = if P::TRUSTS_LENGTH { &[][..] } else { &file.beyond };
        let mut taken: Vec<_> = bytes.iter().chain(beyond).copied().take(Self::facts().length).collect();
        let mut given = taken.iter().take(bytes.len()).enumerate();
        if let Some((byte, doubt)) = given.find_map(|(index, &byte)| Some((byte, P::doubt(index, byte)?))) {
            context.fault(doubt, Severity::Harmless, format!("write of {byte:#04x} to {}: {doubt}", path()));
        }
        if self.is_wide {
            P::widen(&mut taken);
        }
        self.set_reading(&taken);
        context.log("write", bytes, P::reading(&self.registers).meaning);
        Ok(bytes.len())
    }

    fn controls(&self) -> Vec<Control> {
        P::controls()
    }

    fn check(&self, input: &Input) -> Result<(), String> {
        P::apply(input, &mut self.registers.clone())
    }

    fn input(&mut self, input: &Input, _: &mut Context) {
        let _ = P::apply(input, &mut self.registers);
    }

    fn set_reading(&mut self, bytes: &[u8]) {
        if Self::facts().writable {
            for (index, (register, &byte)) in self.registers.iter_mut().zip(bytes).enumerate() {
                *register = P::store(index, byte);
            }
        }
    }

    fn readings(&self) -> Vec<Reading> {
        vec![P::reading(&self.registers)]
    }
}
