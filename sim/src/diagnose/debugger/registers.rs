//! An x86-64 thread's registers, in gdb's order.

use gdbstub::arch::{self, Arch};
use nix::unistd::Pid;

use crate::trace::ptrace;
use crate::trace::registers::Registers;

/// Indexes into `user_regs_struct`.
pub const COUNTER: usize = 16;
pub const FLAGS: usize = 18;
/// rax, rbx, rcx, rdx, rsi, rdi, rbp, rsp, r8 to r15, and rip.
const GENERAL: [usize; 17] = [10, 5, 11, 12, 13, 14, 4, 19, 9, 8, 7, 6, 3, 2, 1, 0, COUNTER];
/// The flags and the segments.
const SHORT: [usize; 7] = [FLAGS, 17, 20, 23, 24, 25, 26];
/// orig_rax, fs_base and gs_base.
const OF_LINUX: [usize; 3] = [15, 21, 22];
/// Where the floating-point registers start, after the general ones.
const FLOAT_START: usize = 8 * 27;

/// Each register's place among the general and then the floating-point ones, its length there, and its length for gdb.
fn layout() -> impl Iterator<Item = (usize, usize, usize)> {
    let words = |indexes: &'static [usize], length| indexes.iter().map(move |index| (8 * index, length, length));
    let float = |offset, length, for_gdb| (FLOAT_START + offset, length, for_gdb);
    let stack = (0..8).map(move |index| float(32 + 16 * index, 10, 10));
    let control = [(0, 2), (2, 2), (4, 1), (12, 4), (8, 4), (20, 4), (16, 4), (6, 2)];
    let control = control.map(|(offset, length)| float(offset, length, 4));
    let vectors = [float(160, 256, 256), float(24, 4, 4)];
    words(&GENERAL, 8).chain(words(&SHORT, 4)).chain(stack).chain(control).chain(vectors).chain(words(&OF_LINUX, 8))
}

pub enum X86_64 {}

impl Arch for X86_64 {
    type Usize = u64;
    type Registers = Packet;
    type BreakpointKind = usize;
    type RegId = ();

    fn target_description_xml() -> Option<&'static str> {
        Some("<target><architecture>i386:x86-64</architecture><osabi>GNU/Linux</osabi></target>")
    }
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Packet(Vec<u8>);

impl Packet {
    pub fn read(id: Pid) -> nix::Result<Self> {
        let kernels = read_all(id)?;
        let padded = |(start, length, for_gdb)| kernels[start..][..length].iter().copied().chain([0; 4]).take(for_gdb);
        Ok(Self(layout().flat_map(padded).collect()))
    }

    pub fn write(&self, id: Pid) -> nix::Result<()> {
        let (mut kernels, mut rest) = (read_all(id)?, &self.0[..]);
        for (start, length, for_gdb) in layout() {
            let Some(value) = rest.split_off(..for_gdb) else { break };
            kernels[start..][..length].copy_from_slice(&value[..length]);
        }
        let (words, _) = kernels.as_chunks();
        let registers = Registers(std::array::from_fn(|index| u64::from_ne_bytes(words[index])));
        ptrace::set_registers(id, registers, registers.call().number)?;
        ptrace::set_float_registers(id, &mut kernels[FLOAT_START..])
    }
}

fn read_all(id: Pid) -> nix::Result<Vec<u8>> {
    let general = ptrace::registers(id)?.0.into_iter().flat_map(u64::to_ne_bytes);
    Ok(general.chain(ptrace::float_registers(id)?).collect())
}

impl arch::Registers for Packet {
    type ProgramCounter = u64;

    fn pc(&self) -> u64 {
        self.0.as_chunks().0.get(GENERAL.len() - 1).map_or(0, |&word| u64::from_ne_bytes(word))
    }

    fn gdb_serialize(&self, write_byte: impl FnMut(Option<u8>)) {
        self.0.iter().copied().map(Some).for_each(write_byte);
    }

    fn gdb_deserialize(&mut self, bytes: &[u8]) -> Result<(), ()> {
        self.0 = bytes.to_vec();
        Ok(())
    }
}
