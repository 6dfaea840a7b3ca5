//! The device files that the program has open.
//!
//! The program's descriptor is really a `Pipe`, which holds something while the device is ready. A screen that is open
//! for writing is a `MemoryFile` instead.

use std::collections::BTreeMap;
use std::fs;
use std::os::fd::OwnedFd;
use std::os::unix::fs::MetadataExt;

use achro_devices::mock::driver::RawFile;
use nix::unistd::Pid;

use super::memory_file::{DescriptorInfo, MemoryFile};
use super::pipe::{Pipe, errno};
use super::short_writes::ShortWrites;
use crate::modules::Modules;
use crate::trace::thread::Thread;

/// What the program's descriptor really is.
enum Backing {
    Pipe(Pipe),
    Memory(MemoryFile),
}

pub struct OpenFile {
    pub raw: RawFile,
    /// No other open file has it.
    pub number: u32,
    /// One of the `O_ACCMODE` values.
    pub access: i32,
    /// Whether its last read was for as much as `cat` asks, and the next such read is to find the end.
    pub was_dumped: bool,
    /// With `O_ASYNC`, the owner gets SIGIO when there is new input. The pipe would also send it when it is emptied.
    pub is_async: bool,
    pub owner: Option<Pid>,
    is_shown_ready: bool,
    backing: Backing,
}

impl OpenFile {
    fn new(raw: RawFile, number: u32, access: i32, backing: Backing) -> Self {
        Self { raw, number, access, was_dumped: false, is_async: false, owner: None, is_shown_ready: false, backing }
    }

    /// Also gives the end of the pipe for the program to open.
    pub fn on_pipe(raw: RawFile, number: u32, access: i32) -> nix::Result<(Self, OwnedFd)> {
        let (pipe, other_end) = Pipe::new(access)?;
        let mut file = Self::new(raw, number, access, Backing::Pipe(pipe));
        file.show_readiness();
        Ok((file, other_end))
    }

    pub fn on_memory(raw: RawFile, number: u32, access: i32, memory: MemoryFile) -> Self {
        Self::new(raw, number, access, Backing::Memory(memory))
    }

    pub fn is_memory(&self) -> bool {
        matches!(self.backing, Backing::Memory(_))
    }

    /// True if it has just become ready.
    pub fn show_readiness(&mut self) -> bool {
        let (Backing::Pipe(pipe), is_ready) = (&self.backing, self.raw.is_ready()) else { return false };
        match (std::mem::replace(&mut self.is_shown_ready, is_ready), is_ready) {
            (false, true) => pipe.put(1),
            (true, false) => _ = pipe.take(),
            _ => return false,
        }
        is_ready
    }

    fn is_closed(&self) -> bool {
        match &self.backing {
            Backing::Pipe(pipe) => pipe.is_closed(),
            Backing::Memory(memory) => memory.is_closed(),
        }
    }
}

/// A file's device and inode, and its locked byte if it is memory.
type Key = (u64, u64, Option<i64>);

#[derive(Default)]
pub struct Files {
    open: BTreeMap<Key, OpenFile>,
    /// What threads have lately read by each descriptor. Asking `/proc` takes a sixth of the time of a read.
    known: BTreeMap<(Pid, i32), Key>,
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

    pub fn has_opened_any(&self) -> bool {
        self.opened > 0
    }

    pub fn with_number(&self, number: u32) -> Option<&OpenFile> {
        self.open.values().find(|file| file.number == number)
    }

    pub fn add(&mut self, file: OpenFile) -> nix::Result<()> {
        let (backing, locked_byte) = match &file.backing {
            Backing::Pipe(pipe) => (pipe.file(), None),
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
        // A read has come through its descriptor's filter, so achro will hear when that is closed or replaced.
        if thread.call.number != libc::SYS_read {
            return self.find_in(thread.id, fd);
        }
        let key = self.known.get(&(thread.id, fd)).copied().or_else(|| self.key_of(thread.id, fd))?;
        if key.2.is_none() {
            self.known.insert((thread.id, fd), key);
        }
        self.open.get_mut(&key)
    }

    /// For when a descriptor may come to stand for another file.
    pub fn forget_descriptors(&mut self) {
        self.known.clear();
    }

    pub fn find_in(&mut self, id: Pid, fd: i32) -> Option<&mut OpenFile> {
        self.key_of(id, fd).and_then(|key| self.open.get_mut(&key))
    }

    /// It also tells a memory file its position.
    fn key_of(&self, id: Pid, fd: i32) -> Option<Key> {
        let backing = fs::metadata(format!("/proc/{id}/fd/{fd}")).ok()?;
        let (device, inode) = (backing.dev(), backing.ino());
        let (&(.., locked_byte), _) = self.open.range((device, inode, None)..(device, inode + 1, None)).next()?;
        if locked_byte.is_none() {
            return Some((device, inode, None));
        }
        let info = DescriptorInfo::read(format!("/proc/{id}/fdinfo/{fd}").as_ref())?;
        let key = (device, inode, Some(info.locked_byte));
        self.open.get(&key)?.raw.set_position(info.position);
        Some(key)
    }

    /// Adds the short writes so far to the screen's traffic.
    pub fn count_short_writes(&mut self) {
        if let Some(short_writes) = &mut self.short_writes
            && let Some(file) = self.open.values().find(|file| file.is_memory())
        {
            file.raw.count_written(short_writes.take());
        }
    }

    /// Closes on the kit what the program no longer has open. True if there was such a file.
    pub fn sweep(&mut self) -> bool {
        self.count_short_writes();
        self.forget_descriptors();
        let count = self.open.len();
        self.open.retain(|_, file| !file.is_closed());
        if !self.open.values().any(OpenFile::is_memory) {
            self.short_writes = None;
        }
        self.open.len() < count
    }

    /// The process that gets SIGIO for the kit's file with this id.
    pub fn owner_of(&self, id: i32) -> Option<Pid> {
        self.open.values().find(|file| file.raw.id() == id)?.owner
    }

    pub fn show_modules_readiness(&mut self) {
        self.open.values_mut().filter(|file| Modules::answer(&file.raw)).for_each(|file| _ = file.show_readiness());
    }

    /// Wakes the programs that poll a device which now has something to read. Gives the processes that are due a SIGIO.
    pub fn show_readiness(&mut self) -> Vec<Pid> {
        self.open
            .values_mut()
            .filter_map(|file| {
                (file.show_readiness() && file.is_async && !Modules::answer(&file.raw)).then_some(file.owner)?
            })
            .collect()
    }
}
