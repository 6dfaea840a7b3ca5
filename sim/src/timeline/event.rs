//! What can happen in a run.

use achro_devices::mock::driver::Entry;
use serde::{Deserialize, Serialize};

use crate::action::Action;

/// The `device` of an event that is an input.
pub const INPUT: &str = "input";

/// One entry of the timeline, as its followers get it.
#[derive(Debug, Clone, Copy)]
pub enum Happening<'a> {
    /// The program has started and waits for something. A script's time counts from here.
    Start,
    Input(&'a Action),
    /// What a reading shows before the program starts.
    FirstValue {
        reading: &'a str,
        value: &'a str,
    },
    Change {
        reading: &'a str,
        value: &'a str,
    },
    /// A call on a device.
    Call(&'a Entry),
    /// Stream 0 is standard output, and 1 is standard error if that is apart.
    Output {
        stream: usize,
        bytes: &'a [u8],
    },
    /// The screen has come to rest with this checksum; or, with none, has begun to change.
    Screen(Option<u32>),
    /// The program has read its wall clock for the first time, and got these seconds since 1970.
    FirstDate(i64),
    /// With the status that a shell would give.
    Exit(u8),
}

/// An input or a change, as traces and reports give it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Event {
    pub ms: u64,
    pub device: String,
    /// As `print` gives it, or for an input as a script writes it.
    pub value: String,
}
