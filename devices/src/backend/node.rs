//! An open device file, and why one would not open.

use std::io;
use std::sync::Arc;

use super::{Access, Argument, Backend, Fd, Memory};
use crate::{Error, ErrorKind, Result, lock};

pub(crate) struct Node {
    pub backend: Backend,
    pub path: String,
    descriptor: Arc<Descriptor>,
}

/// Closes its file when dropped. A wait holds a reference, so another thread cannot close a file that is being polled.
pub(super) struct Descriptor {
    backend: Backend,
    pub fd: Fd,
}

impl Drop for Descriptor {
    fn drop(&mut self) {
        self.backend.os().close(self.fd);
    }
}

impl Node {
    /// `remedy` says what to do if the file or its driver is missing.
    pub fn open(backend: &Backend, path: &str, access: Access, remedy: &str) -> Result<Self> {
        let fd = backend.os().open(path, access).map_err(|cause| explain(backend, path, remedy, cause))?;
        Ok(Self::new(backend, path, fd))
    }

    /// A file that has input whenever an entry of the directory appears or changes its permissions.
    pub fn changes_in(backend: &Backend, directory: &str) -> Option<Self> {
        Some(Self::new(backend, directory, backend.os().watch_directory(directory).ok()?))
    }

    fn new(backend: &Backend, path: &str, fd: Fd) -> Self {
        let descriptor = Arc::new(Descriptor { backend: backend.clone(), fd });
        Self { backend: backend.clone(), path: path.to_owned(), descriptor }
    }

    pub fn fd(&self) -> Fd {
        self.descriptor.fd
    }

    /// Makes input on this file end the backend's wait.
    pub fn watch(&self) {
        self.set_watched(true);
    }

    pub fn set_watched(&self, is_watched: bool) {
        let mut watched = lock(&self.backend.0.watched);
        watched.retain(|other| !Arc::ptr_eq(other, &self.descriptor));
        watched.extend(is_watched.then(|| self.descriptor.clone()));
    }

    /// Takes the file's advisory lock until it is closed. Fails if another handle has it.
    pub fn lock(&self) -> Result<()> {
        if self.backend.os().try_lock(self.fd()) {
            return Ok(());
        }
        Err(Self::busy(&self.backend, &self.path))
    }

    /// The error that names who has the file open.
    pub fn busy(backend: &Backend, path: &str) -> Error {
        Error::new(ErrorKind::Busy, busy(path, backend.os().holder(path)))
    }

    pub fn read(&self, bytes: &mut [u8]) -> Result<usize> {
        self.checked(self.backend.os().read(self.fd(), bytes))
    }

    /// Reads the input that has arrived, and gives 0 if there is none. The end of the file is an error.
    pub fn read_available(&self, bytes: &mut [u8]) -> Result<usize> {
        self.checked(match self.backend.os().read(self.fd(), bytes) {
            Ok(0) => Err(io::ErrorKind::UnexpectedEof.into()),
            Err(error) if error.kind() == io::ErrorKind::WouldBlock => Ok(0),
            result => result,
        })
    }

    /// One call, whatever count it returns: some drivers return a fixed one, and a retry would be a second transfer.
    pub fn write(&self, bytes: &[u8]) -> Result<()> {
        self.checked(self.backend.os().write(self.fd(), bytes)).map(drop)
    }

    /// Writes as much as there is room for, and gives its length.
    pub fn write_some(&self, bytes: &[u8]) -> Result<usize> {
        self.checked(match self.backend.os().write(self.fd(), bytes) {
            Err(error) if error.kind() == io::ErrorKind::WouldBlock => Ok(0),
            result => result,
        })
    }

    pub fn ioctl(&self, request: u32, argument: Argument) -> Result<()> {
        self.checked(self.backend.os().ioctl(self.fd(), request, argument))
    }

    /// An `ioctl` that fills a structure.
    pub fn query<const LENGTH: usize>(&self, request: u32) -> Result<[u8; LENGTH]> {
        let mut bytes = [0; LENGTH];
        self.ioctl(request, Argument::Buffer(&mut bytes))?;
        Ok(bytes)
    }

    pub fn map(&self, offset: u32, length: usize) -> Result<Box<dyn Memory>> {
        self.checked(self.backend.os().map(self.fd(), offset, length))
    }

    fn checked<T>(&self, result: io::Result<T>) -> Result<T> {
        result.map_err(|cause| Error::io(&self.path, cause))
    }
}

impl Drop for Node {
    fn drop(&mut self) {
        self.set_watched(false);
    }
}

fn explain(backend: &Backend, path: &str, remedy: &str, cause: io::Error) -> Error {
    let (kind, message) = match cause.raw_os_error() {
        Some(libc::ENOENT) => (ErrorKind::NodeMissing, format!("{path} is missing. {remedy}")),
        Some(libc::ENXIO | libc::ENODEV) => {
            (ErrorKind::DriverNotLoaded, format!("{path} has no driver loaded. {remedy}"))
        }
        Some(libc::EACCES | libc::EPERM) => (
            ErrorKind::NoPermission,
            format!("No permission to open {path}. Run with sudo, or allow it with `sudo chmod a+rw {path}`."),
        ),
        Some(libc::EBUSY) => (ErrorKind::Busy, busy(path, backend.os().holder(path))),
        _ => return Error::io(path, cause),
    };
    Error::new(kind, message).caused_by(cause)
}

fn busy(path: &str, holder: Option<(u32, String)>) -> String {
    match holder {
        Some((id, _)) if id == std::process::id() => {
            format!("{path} is busy: this program has it open already. Keep one handle and reuse it.")
        }
        Some((id, name)) => {
            format!("{path} is busy: process {id} ({}) has it open. Stop it with `kill {id}`.", name.escape_debug())
        }
        None => format!("{path} is busy: another program has it open. `sudo achro detect` names it."),
    }
}
