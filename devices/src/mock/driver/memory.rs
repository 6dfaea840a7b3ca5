//! Device memory that programs can map.

use std::fmt;
use std::fs::File;
use std::io;
use std::os::unix::fs::FileExt;
use std::sync::{Arc, Mutex, OnceLock};

use nix::fcntl::{FcntlArg, SealFlag, fcntl};
use nix::sys::memfd::{MFdFlags, memfd_create};

use crate::lock;

/// Memory of a fixed length. Clones are handles to the same memory. An access beyond its end does nothing.
#[derive(Clone)]
pub struct SharedMemory(Arc<Storage>);

struct Storage {
    length: usize,
    /// The value of a byte that has not been written.
    blank: u8,
    /// The contents until another process needs them, which is much faster than a file. They end at the last byte
    /// that was written, because filling video memory would be a third of a run's start.
    bytes: Mutex<Vec<u8>>,
    file: OnceLock<File>,
}

impl SharedMemory {
    /// `length` bytes with this value.
    pub fn new(length: usize, byte: u8) -> Self {
        Self(Arc::new(Storage { length, blank: byte, bytes: Mutex::default(), file: OnceLock::new() }))
    }

    /// In bytes.
    pub fn length(&self) -> usize {
        self.0.length
    }

    /// Fills `bytes` from `offset` on.
    pub fn read(&self, offset: usize, bytes: &mut [u8]) {
        let contents = lock(&self.0.bytes);
        match self.0.file.get() {
            _ if offset.saturating_add(bytes.len()) > self.0.length => {}
            Some(file) => _ = file.read_exact_at(bytes, offset as u64),
            None => {
                let written = contents.get(offset..).unwrap_or_default();
                let (known, rest) = bytes.split_at_mut(written.len().min(bytes.len()));
                known.copy_from_slice(&written[..known.len()]);
                rest.fill(self.0.blank);
            }
        }
    }

    /// Stores `bytes` from `offset` on.
    pub fn write(&self, offset: usize, bytes: &[u8]) {
        let mut contents = lock(&self.0.bytes);
        match self.0.file.get() {
            _ if offset.saturating_add(bytes.len()) > self.0.length => {}
            Some(file) => _ = file.write_all_at(bytes, offset as u64),
            None => {
                let length = contents.len().max(offset + bytes.len());
                contents.resize(length, self.0.blank);
                contents[offset..][..bytes.len()].copy_from_slice(bytes);
            }
        }
    }

    /// The memory as a file that another process can map or write. Its length cannot change.
    pub fn file(&self) -> io::Result<&File> {
        let mut contents = lock(&self.0.bytes);
        if let Some(file) = self.0.file.get() {
            return Ok(file);
        }
        let file = File::from(memfd_create("achro", MFdFlags::MFD_CLOEXEC | MFdFlags::MFD_ALLOW_SEALING)?);
        file.write_all_at(&contents, 0)?;
        let blanks = [self.0.blank; 1 << 16];
        for offset in (contents.len()..self.0.length).step_by(blanks.len()) {
            file.write_all_at(&blanks[..blanks.len().min(self.0.length - offset)], offset as u64)?;
        }
        fcntl(&file, FcntlArg::F_ADD_SEALS(SealFlag::F_SEAL_GROW | SealFlag::F_SEAL_SHRINK | SealFlag::F_SEAL_SEAL))?;
        *contents = Vec::new();
        Ok(self.0.file.get_or_init(|| file))
    }
}

impl fmt::Debug for SharedMemory {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SharedMemory").field("length", &self.0.length).finish_non_exhaustive()
    }
}

/// A driver's answer to `mmap`.
#[derive(Debug, Clone)]
pub struct Mapping {
    /// The memory that the program gets.
    pub memory: SharedMemory,
    /// Where in it the mapping starts: a multiple of 4096.
    pub offset: usize,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bytes_that_were_never_written_are_blank_also_in_the_file() {
        let memory = SharedMemory::new(100_000, 7);
        memory.write(2, &[1, 2]);
        let ends = || {
            [0, 99_994].map(|offset| {
                let mut bytes = [0; 6];
                memory.read(offset, &mut bytes);
                bytes
            })
        };
        assert_eq!(ends(), [[7, 7, 1, 2, 7, 7], [7; 6]]);
        assert_eq!(memory.file().unwrap().metadata().unwrap().len(), 100_000);
        assert_eq!(ends(), [[7, 7, 1, 2, 7, 7], [7; 6]]);
    }
}
