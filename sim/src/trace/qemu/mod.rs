//! An ARM program inside qemu-arm.

pub mod cpu;
pub mod directories;
pub mod sites;

/// Where qemu is told to put the program's address 0.
pub const GUEST_BASE: u64 = 1 << 32;
