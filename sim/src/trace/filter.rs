//! The seccomp filters that pick out calls for achro. Every other call goes straight to the kernel.
//!
//! A program starts with one that picks the calls with a path. It gets one more for each descriptor number that a
//! device has had, so reading and writing other files costs nothing.

use std::ffi::c_long;
use std::mem::offset_of;

use libc::seccomp_data;

use super::registers::ARCHITECTURE;

/// The kernel limits the filters' total size, so one filter serves every descriptor from here on.
pub const HIGH_DESCRIPTORS: u32 = 32;

/// `struct sock_filter`.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Instruction {
    code: u16,
    skip_if_true: u8,
    skip_if_false: u8,
    value: u32,
}

const ALLOW: Instruction = plain(libc::BPF_RET, libc::SECCOMP_RET_ALLOW);
const PICK: Instruction = plain(libc::BPF_RET, libc::SECCOMP_RET_TRACE);

impl Instruction {
    pub fn to_bytes(self) -> Vec<u8> {
        [&self.code.to_ne_bytes()[..], &[self.skip_if_true, self.skip_if_false], &self.value.to_ne_bytes()].concat()
    }
}

const fn plain(code: u32, value: u32) -> Instruction {
    Instruction { code: code as u16, skip_if_true: 0, skip_if_false: 0, value }
}

fn load(offset: usize) -> Instruction {
    plain(libc::BPF_LD | libc::BPF_W | libc::BPF_ABS, offset as u32)
}

/// Runs the next `count` instructions only if the comparison holds.
fn only_if(comparison: u32, value: u32, count: u8) -> Instruction {
    Instruction { skip_if_false: count, ..plain(libc::BPF_JMP | comparison, value) }
}

/// A test of one of a call's arguments, by its index. All but `IsNotNull` look at the lower 32 bits.
#[derive(Clone, Copy)]
pub enum Condition {
    Is(usize, u32),
    IsAtLeast(usize, u32),
    HasBit(usize, u32),
    LacksBit(usize, u32),
    IsNotNull(usize),
}

impl Condition {
    /// Instructions that skip the next `count` unless it holds.
    fn code(self, count: u8) -> Vec<Instruction> {
        let argument = |index: usize, half: usize| load(offset_of!(seccomp_data, args) + 8 * index + 4 * half);
        let unless =
            |comparison, value| Instruction { skip_if_true: count, ..plain(libc::BPF_JMP | comparison, value) };
        match self {
            Self::Is(index, value) => vec![argument(index, 0), only_if(libc::BPF_JEQ, value, count)],
            Self::IsAtLeast(index, value) => vec![argument(index, 0), only_if(libc::BPF_JGE, value, count)],
            Self::HasBit(index, bit) => vec![argument(index, 0), only_if(libc::BPF_JSET, bit, count)],
            Self::LacksBit(index, bit) => vec![argument(index, 0), unless(libc::BPF_JSET, bit)],
            Self::IsNotNull(index) => {
                vec![argument(index, 0), only_if(libc::BPF_JEQ, 0, 2), argument(index, 1), unless(libc::BPF_JEQ, 0)]
            }
        }
    }
}

/// Picks out a call if all the conditions hold. It starts and ends with the call's number loaded.
pub fn rule(number: c_long, conditions: &[Condition]) -> Vec<Instruction> {
    let mut code = vec![PICK];
    for condition in conditions.iter().rev() {
        code.splice(..0, condition.code(code.len() as u8));
    }
    if !conditions.is_empty() {
        code.push(load(offset_of!(seccomp_data, nr)));
    }
    code.insert(0, only_if(libc::BPF_JEQ, number as u32, code.len() as u8));
    code
}

pub fn of_rules(rules: impl IntoIterator<Item = Instruction>) -> Vec<Instruction> {
    let native = Instruction { skip_if_true: 1, ..plain(libc::BPF_JMP | libc::BPF_JEQ, ARCHITECTURE) };
    let start = [load(offset_of!(seccomp_data, arch)), native, ALLOW, load(offset_of!(seccomp_data, nr))];
    start.into_iter().chain(rules).chain([ALLOW]).collect()
}

pub fn for_calls(numbers: impl Iterator<Item = c_long>) -> impl Iterator<Item = Instruction> {
    numbers.flat_map(|number| rule(number, &[]))
}

/// Holds if the argument with this index is the descriptor `fd`, or if both are high ones.
pub fn is_descriptor(index: usize, fd: u32) -> Condition {
    match fd {
        HIGH_DESCRIPTORS.. => Condition::IsAtLeast(index, HIGH_DESCRIPTORS),
        _ => Condition::Is(index, fd),
    }
}
