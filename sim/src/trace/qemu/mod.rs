//! An ARM program inside qemu-arm.

pub mod cpu;
pub mod directories;
pub mod sites;

use nix::unistd::Pid;

pub const NAMES: [&str; 2] = ["qemu-arm", "qemu-arm-static"];
/// Where qemu is told to put the program's address 0.
pub const GUEST_BASE: u64 = 1 << 32;

pub fn is_emulator(id: Pid) -> bool {
    let program = std::fs::read_link(format!("/proc/{id}/exe")).unwrap_or_default();
    program.file_name().is_some_and(|name| NAMES.iter().any(|emulator| name == *emulator))
}
