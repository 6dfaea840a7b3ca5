//! The kit's Linux, as a program sees it. `calls` is the table, `world` the state, and each other module answers one
//! family of calls.

mod arm;
pub mod calls;
mod descriptors;
pub mod devices;
mod ipc;
mod network;
mod paths;
pub mod signals;
pub mod sockets;
mod system;
pub mod time;
pub mod world;
