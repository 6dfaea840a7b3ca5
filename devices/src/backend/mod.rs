//! The interface to the operating system. Everything above it runs unchanged on Linux and on the mock.

pub(crate) mod abi;
mod linux;
mod node;
pub(crate) mod termios;

use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, Weak};
use std::time::Duration;
use std::{fmt, io};

use node::Descriptor;
pub(crate) use node::Node;

use crate::{Error, Result, lock};

pub(crate) type Fd = i32;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Access {
    Read,
    Write,
    ReadWrite,
}

/// The third argument of `ioctl`.
pub(crate) enum Argument<'a> {
    Value(usize),
    Buffer(&'a mut [u8]),
}

/// What a path leads to.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Entry {
    Character { major: u32 },
    Other,
}

/// Video memory. An access beyond its end does nothing.
pub trait Memory: Send + Sync {
    /// Fills `bytes` from `offset` on.
    fn read(&self, offset: usize, bytes: &mut [u8]);
    /// Stores `bytes` from `offset` on.
    fn write(&self, offset: usize, bytes: &[u8]);
}

/// The operating system, as far as the adapters need it.
pub(crate) trait Os: Send + Sync {
    /// Opens without blocking, and closed on exec.
    fn open(&self, path: &str, access: Access) -> io::Result<Fd>;
    fn close(&self, fd: Fd);
    fn read(&self, fd: Fd, bytes: &mut [u8]) -> io::Result<usize>;
    fn write(&self, fd: Fd, bytes: &[u8]) -> io::Result<usize>;
    fn ioctl(&self, fd: Fd, request: u32, argument: Argument) -> io::Result<()>;
    fn map(&self, fd: Fd, offset: u32, length: usize) -> io::Result<Box<dyn Memory>>;

    /// Takes the file's advisory lock until it is closed. False if another open file has it.
    fn try_lock(&self, fd: Fd) -> bool;

    /// Opens a file that has input whenever an entry of `directory` appears or changes its permissions.
    fn watch_directory(&self, directory: &str) -> io::Result<Fd>;

    /// What `dmesg` prints.
    fn kernel_log(&self) -> io::Result<String>;

    /// A small text file, such as those in `/proc`.
    fn read_file(&self, path: &str) -> io::Result<String>;
    /// The names in a directory; none if it cannot be read.
    fn list(&self, directory: &str) -> Vec<String>;
    fn entry(&self, path: &str) -> io::Result<Entry>;
    /// The id and name of a process that has `path` open: this one only if no other has.
    fn holder(&self, path: &str) -> Option<(u32, String)>;
    fn variable(&self, name: &str) -> Option<String>;
    /// The size of a C `long`, on which the layout of some kernel structures depends.
    fn word_size(&self) -> usize;

    /// The directories on the real disk where this machine keeps its settings: the user's own, then the one for all.
    fn settings_directories(&self) -> Vec<PathBuf>;

    fn load_module(&self, path: &str) -> io::Result<()>;
    /// Puts a character device's node in the place of whatever is at `path`.
    fn make_node(&self, path: &str, major: u32) -> io::Result<()>;
    /// Lets every user read and write `path`, and tells whether that was a change.
    fn share(&self, path: &str) -> io::Result<bool>;

    /// Runs `transfer` while no other program on this library uses the FPGA bus.
    fn with_bus(&self, transfer: &mut dyn FnMut());

    fn now(&self) -> Duration;
    fn sleep(&self, duration: Duration);
    /// Returns at the deadline, when one of `fds` is ready, or after `wake`; and sometimes earlier.
    fn wait(&self, fds: &[Fd], deadline: Option<Duration>) -> io::Result<()>;
    fn wake(&self);

    /// Like `wait`, but `wake` does not end it, and stays pending for the next `wait`.
    fn wait_for_input(&self, fds: &[Fd], deadline: Option<Duration>) -> io::Result<()>;

    /// Runs `action` after `delay`, whatever the program does meanwhile.
    fn after(&self, delay: Duration, action: Box<dyn FnOnce() + Send>) -> io::Result<()>;
}

/// An open output that can put its device in a safe state.
pub(crate) trait Stop: Send + Sync {
    /// Stops whatever must not outlive the program, and with `blank` also clears what it shows.
    fn stop(&self, blank: bool);
}

/// The system under a [`Board`](crate::Board): Linux itself, or a mock kit.
#[derive(Clone)]
pub struct Backend(Arc<Shared>);

struct Shared {
    os: Box<dyn Os>,
    /// Held for each write, so that none follows those of `stop`.
    output: Mutex<()>,
    stopped: AtomicBool,
    outputs: Mutex<Vec<Weak<dyn Stop>>>,
    /// The files whose input ends a `wait`.
    watched: Mutex<Vec<Arc<Descriptor>>>,
}

impl fmt::Debug for Backend {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Backend").finish_non_exhaustive()
    }
}

impl Backend {
    /// The real devices of this machine.
    pub fn linux() -> Result<Self> {
        let os = linux::Linux::new().map_err(|cause| {
            let message = format!("Cannot make a pipe: {cause}. Close some files, or raise `ulimit -n`.");
            Error::new(crate::ErrorKind::Io, message).caused_by(cause)
        })?;
        Ok(Self::new(os))
    }

    pub(crate) fn new(os: impl Os + 'static) -> Self {
        Self(Arc::new(Shared {
            os: Box::new(os),
            output: Mutex::default(),
            stopped: AtomicBool::new(false),
            outputs: Mutex::default(),
            watched: Mutex::default(),
        }))
    }

    /// A handle with which another thread can end a [`Board::wait`](crate::Board::wait).
    pub fn waker(&self) -> Waker {
        Waker(self.clone())
    }

    /// The kernel's release, as `uname -r` prints it; empty if it is not known.
    pub fn kernel_release(&self) -> String {
        self.os().read_file("/proc/sys/kernel/osrelease").unwrap_or_default().trim().to_owned()
    }

    pub(crate) fn os(&self) -> &dyn Os {
        &*self.0.os
    }

    pub(crate) fn wait(&self, deadline: Option<Duration>) -> Result<()> {
        let watched = lock(&self.0.watched).clone();
        let fds: Vec<_> = watched.iter().map(|descriptor| descriptor.fd).collect();
        self.os().wait(&fds, deadline).map_err(cannot_wait)
    }

    /// One handle's wait. Other handles' input and wake-ups are left for those who wait for them.
    pub(crate) fn wait_for_input(&self, fds: &[Fd], deadline: Option<Duration>) -> Result<()> {
        self.os().wait_for_input(fds, deadline).map_err(cannot_wait)
    }

    /// Registers `output`, so that `stop` reaches it for as long as it lives.
    pub(crate) fn register<T: Stop + 'static>(&self, output: T) -> Arc<T> {
        let output = Arc::new(output);
        let mut outputs = lock(&self.0.outputs);
        outputs.retain(|other| other.strong_count() > 0);
        outputs.push(Arc::downgrade(&output) as Weak<dyn Stop>);
        output
    }

    /// Runs `write`, unless the devices have been stopped for good.
    pub(crate) fn unless_stopped(&self, write: impl FnOnce() -> Result<()>) -> Result<()> {
        // `stop` holds this while it waits for its turn, so a thread that writes without pause cannot starve it.
        drop(lock(&self.0.outputs));
        let _writing = lock(&self.0.output);
        if self.0.stopped.load(Ordering::Relaxed) { Ok(()) } else { write() }
    }

    /// What a command calls at its end, however it ends. With `blank`, that clears the displays too.
    #[doc(hidden)]
    pub fn clean_up(&self, blank: bool) -> impl Fn() + Send + Sync + use<> {
        let backend = self.clone();
        move || backend.stop(blank)
    }

    pub(crate) fn stop(&self, blank: bool) {
        let outputs = lock(&self.0.outputs);
        // A thread that panicked in the middle of a write still holds the lock.
        let _writing =
            if std::thread::panicking() { self.0.output.try_lock().ok() } else { Some(lock(&self.0.output)) };
        // Set this only with the lock held. Otherwise a thread could skip its own "off" and exit before we write it.
        self.0.stopped.store(true, Ordering::Relaxed);
        for output in outputs.iter().filter_map(Weak::upgrade) {
            output.stop(blank);
        }
    }
}

fn cannot_wait(cause: io::Error) -> Error {
    Error::new(crate::ErrorKind::Io, format!("Cannot wait for input: {cause}.")).caused_by(cause)
}

/// Ends a [`Board::wait`](crate::Board::wait) from another thread.
#[derive(Debug, Clone)]
pub struct Waker(Backend);

impl Waker {
    /// Makes the present wait return, or the next one if none is under way.
    pub fn wake(&self) {
        self.0.os().wake();
    }
}
