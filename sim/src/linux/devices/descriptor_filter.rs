//! Makes the calls on a device's descriptor come to achro.

use std::ffi::c_long;

use nix::errno::Errno;

use super::memory_file::SHORT_WRITE;
use crate::trace::filter::{self, Condition, HIGH_DESCRIPTORS, Instruction};
use crate::trace::thread::Thread;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Picked {
    All,
    /// For a `MemoryFile`.
    AllButShortWrites,
}

/// Adds a filter for the descriptor's number, unless the process has one. It closes the descriptor if that fails.
/// Each call comes with the index of its argument that is the descriptor.
pub fn descriptor(
    thread: &mut Thread,
    fd: u64,
    calls: impl Iterator<Item = (c_long, usize)>,
    picked: Picked,
) -> nix::Result<()> {
    let has_filter = match picked {
        Picked::All => picks_short_writes(thread, fd),
        Picked::AllButShortWrites => is_picked(thread, libc::SYS_fcntl, &[fd, libc::F_GETFD as u64]),
    };
    if !has_filter && thread.add_filter(&filter::of_rules(rules(fd as u32, calls, picked))).is_err() {
        return thread.run(libc::SYS_close, &[fd]).and(Err(Errno::ENOMEM));
    }
    Ok(())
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

fn rules(fd: u32, calls: impl Iterator<Item = (c_long, usize)>, picked: Picked) -> Vec<Instruction> {
    let mut code = Vec::new();
    for (number, index) in calls {
        let mut conditions = vec![filter::is_descriptor(index, fd)];
        match (picked, number) {
            (Picked::AllButShortWrites, libc::SYS_write) => conditions.push(Condition::IsAtLeast(2, SHORT_WRITE + 1)),
            (Picked::AllButShortWrites, libc::SYS_lseek) => {
                conditions.push(Condition::IsAtLeast(2, libc::SEEK_END as u32))
            }
            _ => {}
        }
        code.extend(filter::rule(number, &conditions));
    }
    if picked == Picked::AllButShortWrites {
        // These are the last moments at which short writes can be counted.
        code.extend(filter::rule(libc::SYS_close, &[filter::is_descriptor(0, fd)]));
        code.extend(filter::rule(libc::SYS_exit_group, &[]));
    }
    code
}
