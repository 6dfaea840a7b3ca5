//! What `stat` says about a device file.

use std::mem::offset_of;

use achro_devices::mock::driver::Node;

use crate::linux::world::World;
use crate::linux::world::clocks::Clock;
use crate::sync::lock;
use crate::trace::thread::{PAGE, Reply, Thread};

/// Byte offsets in `struct statx`, which not every C library declares.
mod statx {
    pub const LENGTH: usize = 256;
    pub const MASK: usize = 0;
    pub const BASIC_STATS: u32 = 0x7FF;
    pub const BLOCK_SIZE: usize = 4;
    pub const LINKS: usize = 16;
    pub const MODE: usize = 28;
    pub const INODE: usize = 32;
    pub const SIZE: usize = 40;
    pub const MODIFIED: usize = 112;
    pub const MAJOR: usize = 128;
    pub const MINOR: usize = 132;
}

#[derive(Clone, Copy)]
pub enum Layout {
    Stat,
    Statx,
}

pub fn answer(world: &World, thread: &Thread, node: &Node, layout: Layout, address: u64) -> nix::Result<Reply> {
    let mode = if node.numbers.is_some() { libc::S_IFCHR } else { libc::S_IFREG } | 0o666;
    let (major, minor) = node.numbers.unwrap_or_default();
    let (size, inode) = (node.length.unwrap_or(0) as u32, world.tree.number_of(&node.path));
    let now = lock(&world.clocks).read(Clock::Date).as_secs() as u32;
    // Both hosts are little-endian, so 32 bits serve for the wider fields too.
    let (length, fields) = match layout {
        Layout::Stat => (
            size_of::<libc::stat>(),
            vec![
                (offset_of!(libc::stat, st_ino), inode),
                (offset_of!(libc::stat, st_nlink), 1),
                (offset_of!(libc::stat, st_mode), mode),
                (offset_of!(libc::stat, st_rdev), libc::makedev(major, minor) as u32),
                (offset_of!(libc::stat, st_size), size),
                (offset_of!(libc::stat, st_blksize), PAGE as u32),
                (offset_of!(libc::stat, st_mtime), now),
            ],
        ),
        Layout::Statx => (
            statx::LENGTH,
            vec![
                (statx::MASK, statx::BASIC_STATS),
                (statx::INODE, inode),
                (statx::LINKS, 1),
                (statx::MODE, mode),
                (statx::MAJOR, major),
                (statx::MINOR, minor),
                (statx::SIZE, size),
                (statx::BLOCK_SIZE, PAGE as u32),
                (statx::MODIFIED, now),
            ],
        ),
    };
    let mut bytes = vec![0; length];
    fields.into_iter().for_each(|(offset, value)| bytes[offset..][..4].copy_from_slice(&value.to_le_bytes()));
    thread.write(address, &bytes).map(|()| Reply::Return(0))
}
