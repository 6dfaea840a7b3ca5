//! The device files that the program has open.
//!
//! The program's descriptor is really one end of a pipe, and achro keeps the other. So the kernel itself looks after
//! `dup`, `fork` and close-on-exec, and tells of the last close. The pipe holds a byte while the device is ready, which
//! makes `poll`, `select` and `epoll` work as they are. A screen that is open for writing is a `MemoryFile` instead.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::os::fd::{AsFd, AsRawFd, OwnedFd};
use std::os::unix::fs::{MetadataExt, OpenOptionsExt};
use std::path::PathBuf;

use achro_devices::mock::driver::RawFile;
use nix::errno::Errno;
use nix::fcntl::OFlag;
use nix::poll::{PollFd, PollFlags, poll};

use super::memory_file::{DescriptorInfo, MemoryFile};
use super::short_writes::ShortWrites;
use crate::trace::thread::Thread;

pub fn errno(error: io::Error) -> Errno {
    error.raw_os_error().map_or(Errno::EIO, Errno::from_raw)
}

/// The name by which another process can open one of achro's descriptors.
pub fn shared_path(fd: &impl AsRawFd) -> PathBuf {
    format!("/proc/{}/fd/{}", std::process::id(), fd.as_raw_fd()).into()
}

/// What the program's descriptor really is.
enum Backing {
    /// With achro's end.
    Pipe(File),
    Memory(MemoryFile),
}

pub struct OpenFile {
    pub raw: RawFile,
    /// One of the `O_ACCMODE` values.
    pub access: i32,
    /// Whether its last read was for as much as `cat` asks, and the next such read is to find the end.
    pub was_dumped: bool,
    /// What `show_readiness` last showed. A blocked read then takes the byte, and reads the device again.
    is_shown_ready: bool,
    backing: Backing,
}

impl OpenFile {
    /// Also gives the end of the pipe for the program to open.
    pub fn on_pipe(raw: RawFile, access: i32) -> nix::Result<(Self, OwnedFd)> {
        let (reader, writer) = nix::unistd::pipe2(OFlag::O_CLOEXEC | OFlag::O_NONBLOCK)?;
        let (kept_end, other_end) = if access == libc::O_WRONLY { (reader, writer) } else { (writer, reader) };
        let backing = Backing::Pipe(kept_end.into());
        let mut file = Self { raw, access, was_dumped: false, is_shown_ready: false, backing };
        file.show_readiness();
        Ok((file, other_end))
    }

    pub fn on_memory(raw: RawFile, access: i32, memory: MemoryFile) -> Self {
        Self { raw, access, was_dumped: false, is_shown_ready: true, backing: Backing::Memory(memory) }
    }

    pub fn is_memory(&self) -> bool {
        matches!(self.backing, Backing::Memory(_))
    }

    pub fn show_readiness(&mut self) {
        self.is_shown_ready = self.raw.is_ready();
        let Backing::Pipe(kept_end) = &mut self.backing else { return };
        let mut options = File::options();
        let Ok(mut reader) = options.read(true).custom_flags(libc::O_NONBLOCK).open(shared_path(kept_end)) else {
            return;
        };
        let is_shown = poll(&mut [PollFd::new(reader.as_fd(), PollFlags::POLLIN)], 0_u8) == Ok(1);
        match (self.is_shown_ready, is_shown) {
            (true, false) => _ = kept_end.write(&[0]),
            (false, true) => _ = reader.read(&mut [0; 64]),
            _ => {}
        }
    }

    fn is_closed(&self) -> bool {
        match &self.backing {
            Backing::Pipe(kept_end) => poll(&mut [PollFd::new(kept_end.as_fd(), PollFlags::empty())], 0_u8) == Ok(1),
            Backing::Memory(memory) => memory.is_closed(),
        }
    }
}

#[derive(Default)]
pub struct Files {
    /// By their device and inode, and their locked byte if they are memory.
    open: BTreeMap<(u64, u64, Option<i64>), OpenFile>,
    opened: u32,
    /// While the screen is open for writing.
    pub short_writes: Option<ShortWrites>,
}

impl Files {
    /// A number that no open file has.
    pub fn next_number(&mut self) -> u32 {
        self.opened = self.opened.wrapping_add(1);
        self.opened
    }

    pub fn add(&mut self, file: OpenFile) -> nix::Result<()> {
        let (backing, locked_byte) = match &file.backing {
            Backing::Pipe(kept_end) => (kept_end, None),
            Backing::Memory(file) => (file.memory.file().map_err(errno)?, Some(file.locked_byte)),
        };
        if locked_byte.is_some() && self.short_writes.is_none() {
            self.short_writes = Some(ShortWrites::new(backing.try_clone().map_err(errno)?));
        }
        let backing = backing.metadata().map_err(errno)?;
        self.open.insert((backing.dev(), backing.ino(), locked_byte), file);
        Ok(())
    }

    /// The device file behind one of the thread's descriptors, if it is one.
    pub fn find(&mut self, thread: &Thread, fd: i32) -> Option<&mut OpenFile> {
        let backing = fs::metadata(thread.proc(format_args!("fd/{fd}"))).ok()?;
        let (device, inode) = (backing.dev(), backing.ino());
        let (&(.., locked_byte), _) = self.open.range((device, inode, None)..(device, inode + 1, None)).next()?;
        if locked_byte.is_none() {
            return self.open.get_mut(&(device, inode, None));
        }
        let info = DescriptorInfo::read(&thread.proc(format_args!("fdinfo/{fd}")))?;
        let file = self.open.get_mut(&(device, inode, Some(info.locked_byte)))?;
        file.raw.set_position(info.position);
        Some(file)
    }

    /// Adds the short writes so far to the screen's traffic.
    pub fn count_short_writes(&mut self) {
        if let Some(short_writes) = &mut self.short_writes
            && let Some(file) = self.open.values().find(|file| file.is_memory())
        {
            file.raw.count_written(short_writes.take());
        }
    }

    /// Closes on the kit what the program no longer has open.
    pub fn sweep(&mut self) {
        self.count_short_writes();
        self.open.retain(|_, file| !file.is_closed());
        if !self.open.values().any(OpenFile::is_memory) {
            self.short_writes = None;
        }
    }

    /// Wakes the programs that wait for a device which now has something to read.
    pub fn show_readiness(&mut self) {
        for file in self.open.values_mut().filter(|file| file.raw.is_ready() != file.is_shown_ready) {
            file.show_readiness();
        }
    }
}
