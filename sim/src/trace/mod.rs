//! Following a program with ptrace and seccomp. Nothing here knows a kit.

pub mod alarm;
pub mod blocked;
mod capabilities;
pub mod ending;
pub mod filter;
pub mod memory;
pub mod process_status;
pub mod ptrace;
pub mod qemu;
pub mod registers;
pub mod scheduling;
pub mod table;
pub mod thread;
pub mod wait;
