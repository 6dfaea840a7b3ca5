//! The device files that the program has open.
//!
//! The program's descriptor is really one end of a pipe, and achro keeps the other. So the kernel itself looks after
//! `dup`, `fork` and close-on-exec, and tells of the last close. The pipe holds a byte while the device is ready, which
//! makes `poll`, `select` and `epoll` work as they are.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::os::fd::{AsFd, AsRawFd, OwnedFd};
use std::os::unix::fs::{MetadataExt, OpenOptionsExt};
use std::path::{Path, PathBuf};

use achro_devices::mock::driver::RawFile;
use nix::errno::Errno;
use nix::fcntl::OFlag;
use nix::poll::{PollFd, PollFlags, poll};

pub fn errno(error: io::Error) -> Errno {
    error.raw_os_error().map_or(Errno::EIO, Errno::from_raw)
}

/// The name by which another process can open one of achro's descriptors.
pub fn shared_path(fd: &impl AsRawFd) -> PathBuf {
    format!("/proc/{}/fd/{}", std::process::id(), fd.as_raw_fd()).into()
}

pub struct OpenFile {
    pub raw: RawFile,
    /// One of the `O_ACCMODE` values.
    pub access: i32,
    /// Whether its last read was for as much as `cat` asks, and the next such read is to find the end.
    pub was_dumped: bool,
    /// What `show_readiness` last showed. A blocked read then takes the byte, and reads the device again.
    is_shown_ready: bool,
    kept_end: File,
}

impl OpenFile {
    /// Also gives the end of the pipe for the program to open.
    pub fn new(raw: RawFile, access: i32) -> nix::Result<(Self, OwnedFd)> {
        let (reader, writer) = nix::unistd::pipe2(OFlag::O_CLOEXEC | OFlag::O_NONBLOCK)?;
        let (kept_end, other_end) = if access == libc::O_WRONLY { (reader, writer) } else { (writer, reader) };
        let mut file = Self { raw, access, was_dumped: false, is_shown_ready: false, kept_end: kept_end.into() };
        file.show_readiness();
        Ok((file, other_end))
    }

    pub fn show_readiness(&mut self) {
        self.is_shown_ready = self.raw.is_ready();
        let mut options = File::options();
        let Ok(mut reader) = options.read(true).custom_flags(libc::O_NONBLOCK).open(shared_path(&self.kept_end)) else {
            return;
        };
        let is_shown = poll(&mut [PollFd::new(reader.as_fd(), PollFlags::POLLIN)], 0_u8) == Ok(1);
        match (self.is_shown_ready, is_shown) {
            (true, false) => _ = (&self.kept_end).write(&[0]),
            (false, true) => _ = reader.read(&mut [0; 64]),
            _ => {}
        }
    }

    fn is_closed(&self) -> bool {
        poll(&mut [PollFd::new(self.kept_end.as_fd(), PollFlags::empty())], 0_u8) == Ok(1)
    }
}

#[derive(Default)]
pub struct Files {
    /// By their pipe's device and inode.
    open: BTreeMap<(u64, u64), OpenFile>,
}

impl Files {
    pub fn add(&mut self, file: OpenFile) -> nix::Result<()> {
        let pipe = file.kept_end.metadata().map_err(errno)?;
        self.open.insert((pipe.dev(), pipe.ino()), file);
        Ok(())
    }

    /// The device file behind a descriptor's link in `/proc`, if it is one.
    pub fn find(&mut self, link: &Path) -> Option<&mut OpenFile> {
        let pipe = fs::metadata(link).ok()?;
        self.open.get_mut(&(pipe.dev(), pipe.ino()))
    }

    /// Closes on the kit what the program no longer has open.
    pub fn sweep(&mut self) {
        self.open.retain(|_, file| !file.is_closed());
    }

    /// Wakes the programs that wait for a device which now has something to read.
    pub fn show_readiness(&mut self) {
        for file in self.open.values_mut().filter(|file| file.raw.is_ready() != file.is_shown_ready) {
            file.show_readiness();
        }
    }
}
