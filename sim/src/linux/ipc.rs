//! System V semaphores, shared memory and queues, and POSIX queues. Each run has its own, and leaves none.
//!
//! A namespace would need rights that not every system gives. So the run's keys and names are changed to ones that no
//! other run has.

use std::ffi::CString;
use std::os::unix::ffi::OsStrExt;

use nix::errno::Errno;

use super::world::World;
use crate::sync::lock;
use crate::trace::thread::{Afterwards, Reply, Thread};

/// On a kit a program is root, so it often makes these with no permissions at all, or with all for everybody.
const PERMISSIONS: u64 = 0o777;
const OWNER_ONLY: u64 = 0o700;

/// `semget`, `shmget` and `msgget`.
pub fn get(world: &World, thread: &mut Thread) -> nix::Result<Reply> {
    let mut call = thread.call;
    let (flags, control) = match call.number {
        libc::SYS_semget => (2, libc::SYS_semctl),
        libc::SYS_shmget => (2, libc::SYS_shmctl),
        _ => (1, libc::SYS_msgctl),
    };
    call.arguments[flags] = call.arguments[flags] & !PERMISSIONS | OWNER_ONLY;
    if world.tree.mounts.is_sandbox() {
        return Ok(Reply::Instead(call, Afterwards::KeepResult));
    }
    // IPC_PRIVATE is 0, and no other key may become that.
    let (key, salt) = (call.int(0) as u32, world.ipc.salt);
    call.arguments[0] = if key == 0 || key == salt { key } else { key ^ salt }.into();
    let id = thread.run(call.number, &call.arguments)?;
    lock(&world.ipc.objects).insert((control, id as i32), false);
    Ok(Reply::Return(id as i64))
}

/// `semctl`, `shmctl` and `msgctl` with IPC_RMID. `ipcrm -a` would remove the user's other objects too.
pub fn remove(world: &World, thread: &mut Thread) -> nix::Result<Reply> {
    if !world.tree.mounts.is_sandbox() {
        *lock(&world.ipc.objects).get_mut(&(thread.call.number, thread.call.int(0))).ok_or(Errno::EINVAL)? = true;
    }
    Ok(Reply::Pass)
}

/// `mq_open` and `mq_unlink`.
pub fn name_queue(world: &World, thread: &mut Thread) -> nix::Result<Reply> {
    let mut call = thread.call;
    call.arguments[2] = OWNER_ONLY;
    let name = thread.read_path(call.arguments[0])?;
    if !world.tree.mounts.is_sandbox() && !name.as_os_str().is_empty() {
        let name = [format!("achro-{:08x}-", world.ipc.salt).as_bytes(), name.as_os_str().as_bytes()].concat();
        let name = CString::new(name).map_err(|_| Errno::EINVAL)?;
        call.arguments[0] = thread.push(name.as_bytes_with_nul())?;
        lock(&world.ipc.queues).insert(name);
    }
    Ok(Reply::Instead(call, Afterwards::KeepResult))
}
