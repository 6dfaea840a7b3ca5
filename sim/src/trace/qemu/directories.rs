//! Directory entries that fit a 32-bit program.
//!
//! To a 64-bit process such as qemu, ext4 gives 64-bit positions in a directory. `readdir` and `scandir` then fail with
//! EOVERFLOW in a program built without large-file support, as course programs are. So each wide position is replaced
//! by a short one, which is changed back if the program seeks to it.

use std::collections::VecDeque;
use std::mem::offset_of;

use libc::dirent64;

use crate::trace::registers::Call;
use crate::trace::thread::{Afterwards, Reply, Thread};

/// Short positions are numbered from here, so that a filter can tell a seek to one from most other seeks.
pub const FIRST_SHORT: u64 = 0x7000_0000;
const SHORT_COUNT: u64 = 0x0fff_ffff;
/// A seek works for this many of the latest entries.
const MOST_POSITIONS: usize = 1 << 16;

#[derive(Default)]
pub struct Directories {
    /// Each short position with the true one.
    positions: VecDeque<(u64, u64)>,
    issued: u64,
}

impl Directories {
    pub fn list(&mut self, thread: &mut Thread) -> nix::Result<Reply> {
        let arguments @ [_, address, ..] = thread.call.arguments;
        let length = thread.run(libc::SYS_getdents64, &arguments)?;
        let mut entries = thread.read(address, length as usize)?;
        let mut rest = &mut entries[..];
        while let Some(&[low, high]) = rest.get(offset_of!(dirent64, d_reclen)..offset_of!(dirent64, d_type)) {
            let size = usize::from(u16::from_ne_bytes([low, high])).max(offset_of!(dirent64, d_name));
            let Some((entry, others)) = rest.split_at_mut_checked(size) else { break };
            change_field(entry, offset_of!(dirent64, d_ino), short_inode);
            change_field(entry, offset_of!(dirent64, d_off), |position| self.shorten(position));
            rest = others;
        }
        thread.write(address, &entries)?;
        Ok(Reply::Return(length as i64))
    }

    /// For a seek from the start. None unless it is to a short position in a directory.
    pub fn seek(&self, thread: &Thread) -> Option<Reply> {
        let [fd, wanted, whence, ..] = thread.call.arguments;
        let &(_, position) = self.positions.iter().rfind(|(short, _)| *short == wanted)?;
        let call = Call::new(libc::SYS_lseek, &[fd, position, whence]);
        let is_directory = thread.proc(format_args!("fd/{}", thread.call.int(0))).is_dir();
        is_directory.then_some(Reply::Instead(call, Afterwards::Give(wanted as i64)))
    }

    fn shorten(&mut self, position: u64) -> u64 {
        if position < FIRST_SHORT {
            return position;
        }
        if self.positions.len() == MOST_POSITIONS {
            self.positions.pop_front();
        }
        let short = FIRST_SHORT + self.issued % SHORT_COUNT;
        self.issued += 1;
        self.positions.push_back((short, position));
        short
    }
}

/// Never 0, which marks a deleted entry.
pub fn short_inode(inode: u64) -> u64 {
    if inode > u32::MAX.into() { u64::from(inode as u32 | 1 << 31) } else { inode }
}

fn change_field(entry: &mut [u8], offset: usize, change: impl FnOnce(u64) -> u64) {
    if let Some(field) = entry[offset..].first_chunk_mut() {
        *field = change(u64::from_ne_bytes(*field)).to_ne_bytes();
    }
}
