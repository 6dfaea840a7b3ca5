//! A pipe whose other end stands in for a file of the program's.
//!
//! So the kernel itself looks after `dup`, `fork` and close-on-exec, and tells of the last close. While the pipe holds
//! something, `poll`, `select` and `epoll` find it ready.

use std::fs::File;
use std::io::{self, Read, Write};
use std::os::fd::{AsFd, AsRawFd, OwnedFd};
use std::os::unix::fs::OpenOptionsExt;
use std::path::PathBuf;

use nix::errno::Errno;
use nix::fcntl::OFlag;
use nix::poll::{PollFd, PollFlags, poll};

pub fn errno(error: io::Error) -> Errno {
    error.raw_os_error().map_or(Errno::EIO, Errno::from_raw)
}

/// The name by which another process can open one of achro's descriptors.
pub fn shared_path(fd: &impl AsRawFd) -> PathBuf {
    format!("/proc/{}/fd/{}", nix::unistd::gettid(), fd.as_raw_fd()).into()
}

/// achro's end.
pub struct Pipe(File);

impl Pipe {
    /// Also gives the end for the program to open with `access`, one of the `O_ACCMODE` values.
    pub fn new(access: i32) -> nix::Result<(Self, OwnedFd)> {
        let (reader, writer) = nix::unistd::pipe2(OFlag::O_CLOEXEC | OFlag::O_NONBLOCK)?;
        let (kept_end, other_end) = if access == libc::O_WRONLY { (reader, writer) } else { (writer, reader) };
        Ok((Self(kept_end.into()), other_end))
    }

    pub fn file(&self) -> &File {
        &self.0
    }

    pub fn put(&self, number: u64) {
        let _ = (&self.0).write(&number.to_ne_bytes());
    }

    /// The number that the pipe still holds, or 0. A reader that stayed open would hide the program's last close.
    pub fn take(&self) -> u64 {
        let mut bytes = [0; 8];
        let reader = File::options().read(true).custom_flags(libc::O_NONBLOCK).open(shared_path(&self.0));
        let _ = reader.and_then(|mut reader| reader.read(&mut bytes));
        u64::from_ne_bytes(bytes)
    }

    pub fn is_closed(&self) -> bool {
        poll(&mut [PollFd::new(self.0.as_fd(), PollFlags::empty())], 0_u8) == Ok(1)
    }
}
