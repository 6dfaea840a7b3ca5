//! The emulated processor's registers, in qemu's memory.

use super::GUEST_BASE;
use crate::trace::thread::Thread;

const REGISTERS: usize = 16;
/// In every version of qemu, the 33 registers of the 64-bit mode follow, and are zero in a 32-bit program.
const UNUSED_BYTES: usize = 33 * 8;
/// qemu's main loop is only a few calls up the stack, and keeps the processor's address.
const STACK_BYTES: usize = 16 << 10;
const CALL_NUMBER: usize = 7;
const STACK_POINTER: usize = 13;
const LINK: usize = 14;
const COUNTER: usize = 15;

pub struct Cpu {
    pub address: u64,
    pub registers: [u32; REGISTERS],
}

impl Cpu {
    /// None if what is at that address is not a processor.
    pub fn at(thread: &Thread, address: u64) -> Option<Self> {
        let bytes = thread.read(address, 4 * REGISTERS + UNUSED_BYTES).ok()?;
        let (words, _) = bytes.as_chunks();
        let registers: [u32; REGISTERS] = std::array::from_fn(|index| u32::from_le_bytes(words[index]));
        let stack = GUEST_BASE + u64::from(registers[STACK_POINTER]);
        let is_processor = bytes[4 * REGISTERS..].iter().all(|&byte| byte == 0) && thread.read(stack, 1).is_ok();
        is_processor.then_some(Self { address, registers })
    }

    /// Looks at each address in the thread's registers and near the top of its stack.
    pub fn find(thread: &Thread, matches: impl Fn(&Self) -> bool) -> Option<Self> {
        let (registers, mut stack) = (thread.registers(), vec![0; STACK_BYTES]);
        let length = thread.read_some(registers.stack(), &mut stack).unwrap_or(0);
        let stacked = stack[..length].as_chunks().0.iter().map(|&word| u64::from_ne_bytes(word));
        let addresses = registers.0.into_iter().chain(stacked).filter(|&word| word > 0xFFFF && word % 8 == 0);
        addresses.filter_map(|address| Self::at(thread, address)).find(matches)
    }

    pub fn call_number(&self) -> u32 {
        self.registers[CALL_NUMBER]
    }

    pub fn set_call_number(&self, thread: &Thread, number: u32) -> nix::Result<()> {
        thread.write(self.address + 4 * CALL_NUMBER as u64, &number.to_le_bytes())
    }

    /// The top of its stack, as an address in qemu's memory.
    pub fn stack(&self) -> u64 {
        GUEST_BASE + u64::from(self.registers[STACK_POINTER])
    }

    /// Where it is, and where its function returns to, as addresses in qemu's memory.
    pub fn counter_and_link(&self) -> [u64; 2] {
        [COUNTER, LINK].map(|index| GUEST_BASE + u64::from(self.registers[index] & !1))
    }
}
