//! The kit's Linux, as a program sees it: one module for each family of calls.

pub mod arm;
pub mod devices;
pub mod ipc;
pub mod paths;
pub mod signals;
pub mod sockets;
pub mod wall_clock;
