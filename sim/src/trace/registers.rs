//! Where the host's processor keeps a system call.

use std::ffi::c_long;

use layout::{ARGUMENTS, COUNTER, INSTRUCTION_LENGTH, NUMBER, RESULT, STACK};
pub use layout::{COUNT, ELF_MACHINE, ENTERED};

/// Indexes into `user_regs_struct`.
#[cfg(target_arch = "x86_64")]
mod layout {
    pub const ELF_MACHINE: u16 = libc::EM_X86_64;
    pub const COUNT: usize = 27;
    pub const ARGUMENTS: [usize; 6] = [14, 13, 12, 7, 9, 8];
    /// A call's number before the instruction, and once the kernel has been entered.
    pub const NUMBER: usize = 10;
    pub const ENTERED: usize = 15;
    pub const RESULT: usize = 10;
    pub const COUNTER: usize = 16;
    pub const STACK: usize = 19;
    pub const FRAME_POINTER: usize = 4;
    pub const INSTRUCTION_LENGTH: u64 = 2;
}

#[cfg(target_arch = "aarch64")]
mod layout {
    pub const ELF_MACHINE: u16 = libc::EM_AARCH64;
    pub const COUNT: usize = 34;
    pub const ARGUMENTS: [usize; 6] = [0, 1, 2, 3, 4, 5];
    pub const NUMBER: usize = 8;
    pub const ENTERED: usize = 8;
    pub const RESULT: usize = 0;
    pub const COUNTER: usize = 32;
    pub const STACK: usize = 31;
    pub const INSTRUCTION_LENGTH: u64 = 4;
}

#[derive(Debug, Clone, Copy)]
pub struct Call {
    pub number: c_long,
    pub arguments: [u64; 6],
}

impl Call {
    pub fn new(number: c_long, given: &[u64]) -> Self {
        Self { number, arguments: std::array::from_fn(|index| given.get(index).copied().unwrap_or(0)) }
    }

    /// An argument that is a C `int`, whose register may hold anything in its upper half.
    pub fn int(&self, index: usize) -> i32 {
        self.arguments[index] as i32
    }
}

#[derive(Debug, Clone, Copy)]
pub struct Registers(pub [u64; COUNT]);

impl Registers {
    /// The call that is being entered.
    pub fn call(&self) -> Call {
        Call { number: self.0[ENTERED] as c_long, arguments: ARGUMENTS.map(|index| self.0[index]) }
    }

    pub fn result(&self) -> i64 {
        self.0[RESULT] as i64
    }

    /// At a boundary: whether the thread enters its call, and does not leave it.
    pub fn is_entering(&self) -> bool {
        if cfg!(target_arch = "aarch64") { self.0[7] == 0 } else { self.result() == -i64::from(libc::ENOSYS) }
    }

    pub fn stack(&self) -> u64 {
        self.0[STACK]
    }

    pub fn counter(&self) -> u64 {
        self.0[COUNTER]
    }

    #[cfg(target_arch = "x86_64")]
    pub fn frame_pointer(&self) -> u64 {
        self.0[layout::FRAME_POINTER]
    }

    pub fn with_arguments(mut self, call: &Call) -> Self {
        ARGUMENTS.into_iter().zip(call.arguments).for_each(|(index, value)| self.0[index] = value);
        self
    }

    pub fn with_result(mut self, result: i64) -> Self {
        self.0[RESULT] = result as u64;
        self
    }

    /// Back before the instruction that entered the kernel, and ready to make `call` with it.
    pub fn rewound(mut self, call: &Call) -> Self {
        self.0[COUNTER] -= INSTRUCTION_LENGTH;
        self.0[NUMBER] = call.number as u64;
        self.with_arguments(call)
    }
}
