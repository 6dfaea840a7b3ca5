//! A device file with no adapter in between.

use std::io;
use std::sync::Arc;
use std::time::Duration;

use super::{Argument, Mapping, Node, SharedMemory};
use crate::backend::{Access, Fd};
use crate::mock::MockKit;

/// An open node of a mock kit. No call blocks: a read with nothing to give fails with EAGAIN.
#[derive(Debug)]
pub struct RawFile {
    kit: MockKit,
    fd: Fd,
    node: Node,
    device: String,
}

impl MockKit {
    /// Opens a node as a C program does. `flags` are those of `open`. *Not yet stable.*
    pub fn open(&self, path: &str, flags: i32) -> io::Result<RawFile> {
        let access = match flags & libc::O_ACCMODE {
            libc::O_RDONLY => Access::Read,
            libc::O_WRONLY => Access::Write,
            _ => Access::ReadWrite,
        };
        let mut kernel = self.kernel();
        let (slot, node) = kernel.find_node(path)?;
        let device = kernel.slots[slot].name.to_string();
        let fd = kernel.open(path, access)?;
        kernel.open_file(fd)?.file.is_nonblocking = flags & libc::O_NONBLOCK != 0;
        Ok(RawFile { fd, kit: self.clone(), node, device })
    }
}

impl RawFile {
    /// The node that was opened.
    pub fn node(&self) -> &Node {
        &self.node
    }

    /// The [`File::id`](super::File::id) that its driver sees.
    pub fn id(&self) -> i32 {
        self.fd
    }

    /// The name of its device.
    pub fn device(&self) -> &str {
        &self.device
    }

    /// See [`Driver::host_file`](super::Driver::host_file).
    pub fn host_file(&self) -> Option<Arc<std::fs::File>> {
        let mut kernel = self.kit.kernel();
        let slot = kernel.open_file(self.fd).ok()?.slot;
        kernel.slots[slot].driver.host_file()
    }

    /// See [`Driver::plain_memory`](super::Driver::plain_memory).
    pub fn plain_memory(&self) -> Option<SharedMemory> {
        let mut kernel = self.kit.kernel();
        let slot = kernel.open_file(self.fd).ok()?.slot;
        kernel.slots[slot].driver.plain_memory()
    }

    /// Adds bytes that went straight to that memory to the device's traffic.
    pub fn count_written(&self, bytes: u64) {
        let mut kernel = self.kit.kernel();
        if let Ok(slot) = kernel.open_file(self.fd).map(|open| open.slot) {
            kernel.slots[slot].traffic.written += bytes;
        }
    }

    /// As `read`.
    pub fn read(&self, bytes: &mut [u8]) -> io::Result<usize> {
        self.kit.kernel().read(self.fd, bytes)
    }

    /// As `write`.
    pub fn write(&self, bytes: &[u8]) -> io::Result<usize> {
        self.kit.kernel().write(self.fd, bytes)
    }

    /// As `ioctl`.
    pub fn ioctl(&self, request: u32, argument: &mut dyn Argument) -> io::Result<usize> {
        self.kit.kernel().ioctl(self.fd, request, argument)
    }

    /// As `mmap`.
    pub fn map(&self, offset: u64, length: usize) -> io::Result<Mapping> {
        self.kit.kernel().map(self.fd, offset, length)
    }

    /// Whether `poll` says that there is something to read.
    pub fn is_ready(&self) -> bool {
        self.kit.kernel().is_ready(self.fd)
    }

    /// How long the last call would have waited for the hardware.
    pub fn delay(&self) -> Duration {
        self.kit.kernel().open_file(self.fd).map_or(Duration::ZERO, |open| open.delay)
    }

    /// The offset of the next read or write.
    pub fn position(&self) -> usize {
        self.kit.kernel().open_file(self.fd).map_or(0, |open| open.file.position)
    }

    /// As `lseek` from the start.
    pub fn set_position(&self, position: usize) {
        if let Ok(open) = self.kit.kernel().open_file(self.fd) {
            open.file.position = position;
        }
    }

    /// Says which thread makes the writes that follow, and what lies after their buffer.
    pub fn set_writer(&self, id: u32, beyond: Vec<u8>) {
        if let Ok(open) = self.kit.kernel().open_file(self.fd) {
            (open.file.writer, open.file.beyond) = (Some(id), beyond);
        }
    }

    /// Sets or clears `O_NONBLOCK`.
    pub fn set_nonblocking(&self, is_nonblocking: bool) {
        if let Ok(open) = self.kit.kernel().open_file(self.fd) {
            open.file.is_nonblocking = is_nonblocking;
        }
    }

    /// Whether the last call's EAGAIN is for the program. If not, the call waits, and is made again.
    pub fn is_nonblocking(&self) -> bool {
        self.kit.kernel().open_file(self.fd).is_ok_and(|open| open.file.is_nonblocking && !open.file.must_wait)
    }

    /// Sets the size of the caller's `long` for the calls that follow.
    pub fn set_word_size(&self, word_size: usize) {
        if let Ok(open) = self.kit.kernel().open_file(self.fd) {
            open.file.word_size = word_size;
        }
    }
}

impl Drop for RawFile {
    fn drop(&mut self) {
        self.kit.kernel().close(self.fd);
    }
}
