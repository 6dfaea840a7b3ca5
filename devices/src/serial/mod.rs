//! Serial ports, and the modules that courses put on them.

mod card;
mod gps;
mod gy39;
mod link;
mod port;
mod smoke;

pub use card::CardReader;
pub use gps::{Gps, Position};
pub use gy39::{Gy39, Weather};
pub use port::SerialPort;
pub(crate) use port::{Terminal, port_names};
pub use smoke::SmokeSensor;
