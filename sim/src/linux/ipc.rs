//! System V semaphores, shared memory and queues. On a kit a program is root, so it often makes them with no
//! permissions at all. Here it would then be locked out of its own.

use std::ffi::c_long;

use super::world::World;
use crate::trace::thread::{Afterwards, Reply, Thread};

const OWNER_READS_AND_WRITES: u64 = 0o600;

pub const CALLS: [c_long; 3] = [libc::SYS_semget, libc::SYS_shmget, libc::SYS_msgget];

pub fn answer(_: &World, thread: &mut Thread) -> nix::Result<Reply> {
    let mut call = thread.call;
    let flags = if call.number == libc::SYS_msgget { 1 } else { 2 };
    if call.int(0) != libc::IPC_PRIVATE && call.int(flags) & libc::IPC_CREAT == 0 {
        return Ok(Reply::Pass);
    }
    call.arguments[flags] |= OWNER_READS_AND_WRITES;
    Ok(Reply::Instead(call, Afterwards::KeepResult))
}
