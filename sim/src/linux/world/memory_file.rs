//! A device whose memory the program writes as a plain file: the screen.
//!
//! A round trip to achro for each pixel would take a hundred times as long. So the program's descriptor is the memory
//! itself, and its short writes and its seeks go straight to the kernel. All other calls still come to achro.

use std::path::Path;

use achro_devices::mock::driver::SharedMemory;
use nix::fcntl::{FcntlArg, fcntl};

use crate::trace::thread::Thread;

/// The most bytes in a write that achro does not see.
pub const SHORT_WRITE: u32 = 64;

/// One `open` of the memory. All of them share an inode, so each holds a lock on a byte of its own, far past the end.
/// The kernel shows that lock in `fdinfo`, and drops it at the last close.
pub struct MemoryFile {
    pub memory: SharedMemory,
    pub locked_byte: i64,
}

impl MemoryFile {
    /// `fd` is the thread's new descriptor for `memory`. `number` is different for each `open`.
    pub fn new(memory: SharedMemory, thread: &mut Thread, fd: u64, number: u32) -> nix::Result<Self> {
        let locked_byte = (1 << 40) + i64::from(number);
        // `struct flock`: the type with SEEK_SET, the start, the length and no process.
        let lock = thread.push_words(&[libc::F_WRLCK as u64, locked_byte as u64, 1, 0])?;
        thread.run(libc::SYS_fcntl, &[fd, libc::F_OFD_SETLK as u64, lock])?;
        Ok(Self { memory, locked_byte })
    }

    pub fn is_closed(&self) -> bool {
        let mut lock =
            libc::flock { l_type: libc::F_WRLCK as _, l_whence: 0, l_start: self.locked_byte, l_len: 1, l_pid: 0 };
        let is_asked = self.memory.file().is_ok_and(|file| fcntl(file, FcntlArg::F_OFD_GETLK(&mut lock)).is_ok());
        is_asked && lock.l_type == libc::F_UNLCK as i16
    }
}

/// What the kernel keeps for a descriptor of the memory.
pub struct DescriptorInfo {
    pub position: usize,
    pub locked_byte: i64,
}

impl DescriptorInfo {
    /// `path` is its file in `/proc/PID/fdinfo`.
    pub fn read(path: &Path) -> Option<Self> {
        let text = std::fs::read_to_string(path).ok()?;
        let last_word = |line: &str| line.split_whitespace().last()?.parse::<i64>().ok();
        let position = text.lines().find(|line| line.starts_with("pos:")).and_then(last_word)?;
        let locked_byte = text.lines().filter(|line| line.contains("OFDLCK")).filter_map(last_word).max()?;
        Some(Self { position: position as usize, locked_byte })
    }
}
