//! Serial ports, and the modules that can be attached to them.

mod discipline;
mod gps;
mod module;
mod port;
mod requests;
mod sensors;
mod wire;

pub use module::Module;
pub use port::Port;
pub use sensors::Sensors;
