//! The script language: from a line to a [`Step`].

mod certain;
mod expectation;
mod message;
mod names;
mod numbers;
mod step;
#[cfg(test)]
mod tests;
mod value;
mod words;

pub use certain::why_it_cannot_fail;
pub use expectation::{Expect, Likeness, Probe, Target, Timing};
pub use message::Message;
pub use names::Names;
pub use step::{Step, parse};
pub use value::Wanted;
pub use words::Parsed;
