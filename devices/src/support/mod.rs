//! What the three achro crates share. Not an interface: it changes without notice, and their versions are pinned to
//! each other.

mod decode;
mod printable;
mod replace;
mod typed;

pub use decode::{Lines, decode, decode_drawing, decode_lossy, read_limited};
pub use printable::{printable, shown};
pub use replace::replace_file;
pub use typed::{narrow, parse_size};
