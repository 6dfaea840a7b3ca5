//! Gives the program a descriptor of achro's, and makes the calls on a descriptor come to achro.

use std::ffi::c_long;
use std::os::fd::AsRawFd;

use nix::errno::Errno;

use super::world::World;
use super::world::memory_file::SHORT_WRITE;
use super::world::pipe::shared_path;
use crate::trace::filter::{Condition, Filter, HIGH_DESCRIPTORS};
use crate::trace::thread::Thread;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Picked {
    All,
    /// For a `MemoryFile`.
    AllButShortWrites,
}

/// Has the thread open one of achro's own files.
pub fn open_ours(world: &World, thread: &mut Thread, file: &impl AsRawFd, flags: i32) -> nix::Result<u64> {
    if let Some(handover) = &world.handover {
        return handover.open(thread, file, flags);
    }
    let path = thread.push_path(shared_path(file))?;
    thread.run(libc::SYS_openat, &[libc::AT_FDCWD as u64, path, flags as u64])
}

/// Adds a filter for the descriptor's number, unless the process has one.
pub fn pick(world: &World, thread: &mut Thread, fd: u64, picked: Picked) -> nix::Result<()> {
    let has_filter = match picked {
        Picked::All => picks_short_writes(thread, fd),
        Picked::AllButShortWrites => is_picked(thread, libc::SYS_fcntl, &[fd, libc::F_GETFD as u64]),
    };
    if has_filter {
        return Ok(());
    }
    let mut rules: Vec<_> = world.calls.rules_for_descriptor(fd as u32).collect();
    if picked == Picked::AllButShortWrites {
        for (number, conditions) in &mut rules {
            match *number {
                libc::SYS_write => conditions.push(Condition::IsAtLeast(2, SHORT_WRITE + 1)),
                libc::SYS_lseek => conditions.push(Condition::IsAtLeast(2, libc::SEEK_END as u32)),
                _ => {}
            }
        }
    }
    thread.add_filter(&Filter::new(rules)?).map_err(|_| Errno::ENOMEM)
}

/// Moves a new descriptor off a number that another device has had, since a filter cannot be removed. Programs often
/// open and close the screen and the touch panel in turn. Standard streams keep their numbers.
pub fn move_to_fast_number(thread: &mut Thread, fd: u64, closes_on_exec: bool) -> nix::Result<u64> {
    if fd <= 2 || !picks_short_writes(thread, fd) {
        return Ok(fd);
    }
    let duplicate = if closes_on_exec { libc::F_DUPFD_CLOEXEC } else { libc::F_DUPFD };
    let mut copy = fd;
    while copy < HIGH_DESCRIPTORS.into() {
        let Ok(next) = thread.run(libc::SYS_fcntl, &[fd, duplicate as u64, copy + 1]) else { break };
        copy = next;
        if !picks_short_writes(thread, copy) {
            return thread.run(libc::SYS_close, &[fd]).and(Ok(copy));
        }
        thread.run(libc::SYS_close, &[copy])?;
    }
    Ok(fd)
}

/// A seek is picked together with short writes, and this one changes nothing.
fn picks_short_writes(thread: &mut Thread, fd: u64) -> bool {
    is_picked(thread, libc::SYS_lseek, &[fd, 0, libc::SEEK_CUR as u64])
}

fn is_picked(thread: &mut Thread, number: c_long, arguments: &[u64]) -> bool {
    let _ = thread.run(number, arguments);
    thread.was_picked
}
