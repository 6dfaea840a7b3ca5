//! What programs have done to a mock kit.

use std::collections::VecDeque;
use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use crate::Device;

/// How many entries wait for `take_log`.
const RECENT: usize = 256;
/// How much of one call an entry keeps.
const MOST_BYTES: usize = 64;

/// Bytes moved between programs and one device.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Traffic {
    /// From the device.
    pub read: u64,
    /// To the device.
    pub written: u64,
}

/// What a call outside a driver's contract does on a real kit.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Severity {
    /// Nothing, or only a wrong display.
    Harmless,
    /// It can overwrite the program's own memory, or garble a transfer.
    Harmful,
    /// It overwrites the kernel's memory.
    CorruptsKernel,
}

/// One kind of call that broke a driver's contract.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Fault {
    /// The device that was called; [`Device::Other`] for one that this library has no adapter for.
    pub device: Device,
    /// How bad it is.
    pub severity: Severity,
    /// The first such call, in words.
    pub message: String,
    /// How many such calls there were.
    pub count: u64,
    name: Arc<str>,
    kind: &'static str,
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

pub(super) fn in_bytes(count: usize) -> String {
    format!("{count} byte{}", if count == 1 { "" } else { "s" })
}

pub(super) fn hex(bytes: &[u8]) -> String {
    let digits = bytes.iter().flat_map(|byte| [byte >> 4, byte & 0x0F]);
    digits.filter_map(|digit| char::from_digit(digit.into(), 16)).collect()
}

/// One line of the log of recent calls.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Entry {
    /// The kit's time.
    pub time: Duration,
    /// The device's name.
    pub device: Arc<str>,
    /// One word: `open`, `close`, `read`, `write`, `fault`, `warn`, or one of the driver's own, such as `flip`.
    pub call: &'static str,
    /// The first 64 of the bytes that were sent or read.
    pub bytes: Vec<u8>,
    /// What the call means, in words.
    pub text: String,
}

impl Entry {
    /// An entry that keeps only the start of `bytes`.
    pub fn new(time: Duration, device: &Arc<str>, call: &'static str, bytes: &[u8], text: String) -> Self {
        Self { time, device: device.clone(), call, bytes: bytes[..bytes.len().min(MOST_BYTES)].to_vec(), text }
    }
}

#[derive(Debug, Default)]
pub(super) struct Log {
    pub faults: Vec<Fault>,
    pub recent: VecDeque<Entry>,
}

impl Log {
    pub fn add(&mut self, entry: Entry) {
        if self.recent.len() == RECENT {
            self.recent.pop_front();
        }
        self.recent.push_back(entry);
    }

    pub fn fault(&mut self, time: Duration, name: &Arc<str>, kind: &'static str, severity: Severity, message: String) {
        if let Some(fault) = self.faults.iter_mut().find(|fault| fault.name == *name && fault.kind == kind) {
            fault.count += 1;
            return;
        }
        let call = if severity == Severity::Harmless { "warn" } else { "fault" };
        self.add(Entry::new(time, name, call, &[], message.clone()));
        let device = name.parse().unwrap_or(Device::Other);
        self.faults.push(Fault { device, severity, message, count: 1, name: name.clone(), kind });
    }
}
