//! What a driver can reach while it answers a call.

use std::fmt;
use std::io;
use std::sync::Arc;
use std::time::Duration;

use super::{Reading, errno};
use crate::mock::Severity;
use crate::mock::log::{Entry, Log};

/// The kernel around a driver.
pub struct Context<'a> {
    pub(in crate::mock) device: &'a Arc<str>,
    pub(in crate::mock) time: Duration,
    pub(in crate::mock) date: Duration,
    pub(in crate::mock) log: &'a mut Log,
    pub(in crate::mock) delay: &'a mut Duration,
    pub(in crate::mock) others: &'a mut dyn OtherDevices,
}

/// The rest of the kit, for [`Context::reading`] and [`Context::set_reading`].
pub(in crate::mock) trait OtherDevices {
    fn reading(&mut self, name: &str, time: Duration) -> Option<Reading>;
    fn peek(&self, name: &str) -> Option<Reading>;
    fn set_reading(&mut self, name: &str, bytes: &[u8], time: Duration);
}

impl fmt::Debug for Context<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Context").field("device", self.device).field("time", &self.time).finish_non_exhaustive()
    }
}

impl Context<'_> {
    /// The kit's time.
    pub fn now(&self) -> Duration {
        self.time
    }

    /// What the wall clock showed at an earlier time of the kit, since 1970.
    pub fn date_at(&self, time: Duration) -> Duration {
        self.date.saturating_sub(self.time.saturating_sub(time))
    }

    /// Adds a line to the log. `call` is one word, such as `write`, and `text` says what the bytes mean.
    pub fn log(&mut self, call: &'static str, bytes: &[u8], text: impl Into<String>) {
        self.log.add(Entry::new(self.time, self.device, call, bytes, text.into()));
    }

    /// As [`log`](Self::log), under the name of another device.
    pub fn log_for(&mut self, device: &str, call: &'static str, bytes: &[u8], text: String) {
        self.log.add(Entry::new(self.time, &device.into(), call, bytes, text));
    }

    /// Reports a call that breaks the driver's contract. Later calls of the same `kind` are only counted.
    pub fn fault(&mut self, kind: &'static str, severity: Severity, message: impl Into<String>) {
        self.log.fault(self.time, self.device, kind, severity, message.into());
    }

    /// Keeps a program under `exec` in this call for `time`, as a wait for the hardware would.
    pub fn delay(&mut self, time: Duration) {
        *self.delay = time;
    }

    /// A reading of another device; none while that device fails. It counts as a read of that device.
    pub fn reading(&mut self, name: &str) -> Option<Reading> {
        self.others.reading(name, self.time)
    }

    /// As [`reading`](Self::reading), but it does not count as a read, nor as a use of that device.
    pub fn peek(&self, name: &str) -> Option<Reading> {
        self.others.peek(name)
    }

    /// Sets an output of another device, as a driver does that shares its pins.
    pub fn set_reading(&mut self, name: &str, bytes: &[u8]) {
        self.others.set_reading(name, bytes, self.time);
    }
}

/// The third argument of `ioctl`: a plain value, or the address of a structure in the program's memory.
pub trait Argument {
    /// The argument as a number.
    fn value(&self) -> usize;

    /// Copies from the start of the structure. A bad address gives EFAULT.
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<()>;

    /// Copies to the start of the structure. A bad address gives EFAULT.
    fn write(&mut self, bytes: &[u8]) -> io::Result<()>;
}

/// An [`Argument`] from this process.
#[derive(Debug)]
pub enum Direct<'a> {
    /// A number.
    Value(usize),
    /// A structure.
    Buffer(&'a mut [u8]),
}

impl Direct<'_> {
    fn start(&mut self, length: usize) -> io::Result<&mut [u8]> {
        match self {
            Self::Buffer(bytes) => bytes.get_mut(..length).ok_or(errno(libc::EFAULT)),
            Self::Value(_) => Err(errno(libc::EFAULT)),
        }
    }
}

impl Argument for Direct<'_> {
    fn value(&self) -> usize {
        match self {
            Self::Value(value) => *value,
            Self::Buffer(bytes) => bytes.as_ptr().addr(),
        }
    }

    fn read(&mut self, bytes: &mut [u8]) -> io::Result<()> {
        self.start(bytes.len()).map(|source| bytes.copy_from_slice(source))
    }

    fn write(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.start(bytes.len()).map(|target| target.copy_from_slice(bytes))
    }
}
