//! Mock devices of your own, and what a simulator needs from a kit.
//!
//! **Not yet stable:** this module, and the methods of [`MockKit`](super::MockKit) that use its types, may change in
//! any release.
//!
//! A mock device is one object behind the [`Driver`] trait, and a kit is a list of them. The mock kernel, scripts, the
//! log, the terminal, the page and `exec` all walk that list.
//!
//! ```
//! use achro_devices::mock::MockKit;
//! use achro_devices::mock::driver::{Context, Driver, File, Form, Node, Reading};
//!
//! #[derive(Default)]
//! struct Relay(u8);
//!
//! impl Driver for Relay {
//!     fn name(&self) -> &str {
//!         "relay"
//!     }
//!
//!     fn nodes(&self) -> Vec<Node> {
//!         vec![Node::character("/dev/relay", 240, 0)]
//!     }
//!
//!     fn write(&mut self, _: &mut File, bytes: &[u8], _: &mut Context) -> std::io::Result<usize> {
//!         self.0 = bytes.first().copied().unwrap_or(self.0);
//!         Ok(bytes.len())
//!     }
//!
//!     fn readings(&self) -> Vec<Reading> {
//!         vec![Reading::new("relay", Form::Word, if self.0 == 0 { "off" } else { "on" })]
//!     }
//! }
//!
//! let kit = MockKit::gec6818().with_driver(Relay::default());
//! kit.open("/dev/relay", libc::O_WRONLY)?.write(&[1])?;
//! assert_eq!(kit.reading("relay").unwrap().value, "on");
//! assert_eq!(kit.history("relay").len(), 2);
//! # Ok::<(), std::io::Error>(())
//! ```

mod context;
mod display;
mod input;
mod memory;
mod node;
mod raw_file;
mod reading;
mod samples;

use std::any::Any;
use std::io;
use std::sync::Arc;
use std::time::Duration;

pub(super) use context::OtherDevices;
pub use context::{Argument, Context, Direct};
pub use display::Display;
pub use input::{Control, Input};
pub use memory::{Mapping, SharedMemory};
pub use node::{File, Node};
pub use raw_file::RawFile;
pub use reading::{Change, Form, Reading};
pub use samples::Samples;

pub use super::clock::Clock;
pub use super::log::Entry;
pub use super::slot::{Activity, Description};

/// What `CLOCK_MONOTONIC` says at the kit's time 0. A kit has been on for a while when a program starts.
pub const UPTIME_AT_START: Duration = Duration::from_secs(100);

/// The error that a kernel driver would return, such as `errno(libc::EINVAL)`.
pub fn errno(number: i32) -> io::Error {
    io::Error::from_raw_os_error(number)
}

/// The first multiple of `period` after `now`. It is the [`Driver::next_change`] of a device that is sampled.
pub fn next_period(now: Duration, period: Duration) -> Duration {
    now + period - Duration::from_nanos((now.as_nanos() % period.as_nanos()) as u64)
}

/// The model of one device and its kernel driver. No call may block.
///
/// The mock kernel checks permissions, keeps each open [`File`], counts traffic and records the history of readings.
#[allow(unused_variables)]
pub trait Driver: Any + Send {
    /// The device's name in scripts and in the log, such as `lcd`.
    fn name(&self) -> &str;

    /// The device's files.
    fn nodes(&self) -> Vec<Node>;

    /// A program opens one of the nodes.
    fn open(&mut self, file: &mut File, context: &mut Context) -> io::Result<()> {
        Ok(())
    }

    /// A file of this machine that a program under `exec` gets in place of the node, such as a terminal. No call on it
    /// comes to the driver.
    fn host_file(&self) -> Option<Arc<std::fs::File>> {
        None
    }

    /// Memory that `write` fills just as it would a plain file. Under `exec`, short writes go straight there, and do not
    /// come to the driver. One device of a kit can have it.
    fn plain_memory(&self) -> Option<SharedMemory> {
        None
    }

    /// The last descriptor of a file is closed.
    fn close(&mut self, file: &File, context: &mut Context) {}

    /// It must not change a reading. With nothing to give, fail with EAGAIN. A blocking read then waits for [`is_ready`](Self::is_ready).
    fn read(&mut self, file: &mut File, bytes: &mut [u8], context: &mut Context) -> io::Result<usize> {
        Err(errno(libc::EINVAL))
    }

    /// Gives the count of bytes that it took. With no room, fail with EAGAIN after a [`Context::delay`]. A program under
    /// `exec` then waits that long, and writes again.
    fn write(&mut self, file: &mut File, bytes: &[u8], context: &mut Context) -> io::Result<usize> {
        Err(errno(libc::EINVAL))
    }

    /// Gives the call's result, which is usually 0.
    fn ioctl(
        &mut self,
        file: &mut File,
        request: u32,
        argument: &mut dyn Argument,
        context: &mut Context,
    ) -> io::Result<usize> {
        Err(errno(libc::ENOTTY))
    }

    /// The memory behind `mmap`.
    fn map(&mut self, file: &File, offset: u64, length: usize, context: &mut Context) -> io::Result<Mapping> {
        Err(errno(libc::ENODEV))
    }

    /// Whether `poll` says that there is something to read.
    fn is_ready(&self, file: &File) -> bool {
        true
    }

    /// Whether a program reads it again and again until a person acts. A test that plans no such act then fails in the
    /// end, and does not hang.
    fn is_polled_for_a_person(&self) -> bool {
        false
    }

    /// What a person can do to the device.
    fn controls(&self) -> Vec<Control> {
        Vec::new()
    }

    /// Refuses a wrong value for a [`Control::Setting`], with a sentence that says what is right.
    fn check(&self, input: &Input) -> Result<(), String> {
        Ok(())
    }

    /// Takes an input for one of its controls. The input has passed [`check`](Self::check).
    fn input(&mut self, input: &Input, context: &mut Context) {}

    /// Runs after an input to any device, for a driver that watches another device's pins.
    fn notice_input(&mut self, context: &mut Context) {}

    /// The lines that it adds to `/proc/devices` or `/proc/modules`.
    fn proc_lines(&self, path: &str) -> String {
        String::new()
    }

    /// What a person can see or hear of the device now.
    fn readings(&self) -> Vec<Reading> {
        Vec::new()
    }

    /// Takes the bytes of one of its readings from [`Context::set_reading`]. An output does so, and an input does not.
    fn set_reading(&mut self, bytes: &[u8]) {}

    /// Whether views leave the device out until a program uses it.
    fn is_optional(&self) -> bool {
        false
    }

    /// If this device plays sound: what it has played from this frame on, as far as it still has it.
    fn samples(&self, from: u64) -> Option<Samples> {
        None
    }

    /// The screen, if this device is one.
    fn display(&self) -> Option<Display> {
        None
    }

    /// The kit's time at which the device next changes by itself: a reading changes, or a file becomes ready. `now` is
    /// the time that it has caught up with, and the answer is later. None means that only a call or an input changes it.
    fn next_change(&self, now: Duration) -> Option<Duration> {
        None
    }

    /// Catches up with the time. While there is a [`next_change`](Self::next_change), it runs before each call and each
    /// reading, and whenever the time has moved.
    fn tick(&mut self, context: &mut Context) {}
}
