//! The seccomp filters that pick out calls for achro. Every other call goes straight to the kernel.
//!
//! A program starts with one that picks the calls with a path. It gets one more for each descriptor number that a
//! device has had, so reading and writing other files costs nothing.

use std::ffi::c_long;
use std::mem::offset_of;

use libc::seccomp_data;

use super::registers::ARCHITECTURE;

/// The kernel limits the filters' total size, so one filter serves every descriptor from here on.
const HIGH_DESCRIPTORS: u32 = 32;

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

fn filter(rules: impl Iterator<Item = Instruction>) -> Vec<Instruction> {
    let native = Instruction { skip_if_true: 1, ..plain(libc::BPF_JMP | libc::BPF_JEQ, ARCHITECTURE) };
    let start = [load(offset_of!(seccomp_data, arch)), native, ALLOW, load(offset_of!(seccomp_data, nr))];
    start.into_iter().chain(rules).chain([ALLOW]).collect()
}

pub fn for_calls(numbers: impl Iterator<Item = c_long>) -> Vec<Instruction> {
    filter(numbers.flat_map(|number| [only_if(libc::BPF_JEQ, number as u32, 1), PICK]))
}

/// Each call comes with the index of its argument that is the descriptor.
pub fn for_descriptor(fd: u32, calls: impl Iterator<Item = (c_long, usize)>) -> Vec<Instruction> {
    let matches = match fd {
        HIGH_DESCRIPTORS.. => only_if(libc::BPF_JGE, HIGH_DESCRIPTORS, 1),
        _ => only_if(libc::BPF_JEQ, fd, 1),
    };
    filter(calls.flat_map(|(number, index)| {
        [
            only_if(libc::BPF_JEQ, number as u32, 4),
            load(offset_of!(seccomp_data, args) + 8 * index),
            matches,
            PICK,
            ALLOW,
        ]
    }))
}
