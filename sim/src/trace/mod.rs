//! Following a program with ptrace and seccomp. Nothing here knows a kit.

pub mod filter;
pub mod process_status;
pub mod ptrace;
pub mod qemu;
pub mod registers;
pub mod thread;
