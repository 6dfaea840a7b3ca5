//! `bind` and `connect`, whose address may be a path on the kit.

use std::ffi::{OsStr, c_long};
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use nix::errno::Errno;

use crate::files::tree::{Intent, Place};
use crate::linux::world::World;
use crate::trace::thread::{Afterwards, Reply, Thread};

const FAMILY: [u8; 2] = (libc::AF_UNIX as u16).to_ne_bytes();
const LONGEST_ADDRESS: usize = size_of::<libc::sockaddr_un>();

pub const CALLS: [c_long; 2] = [libc::SYS_bind, libc::SYS_connect];

pub fn answer(world: &World, thread: &mut Thread) -> nix::Result<Reply> {
    let mut call = thread.call;
    // The kernel has the right error for an address that cannot be read.
    let address = thread.read(call.arguments[1], (call.int(2) as usize).min(LONGEST_ADDRESS)).unwrap_or_default();
    let name = address.strip_prefix(&FAMILY).and_then(|name| name.split(|&byte| byte == 0).next());
    let Some(path) = name.map(|name| Path::new(OsStr::from_bytes(name))).filter(|path| path.is_absolute()) else {
        return Ok(Reply::Pass);
    };
    let intent = if call.number == libc::SYS_bind { Intent::Create } else { Intent::Look };
    let Place::Moved(moved) = world.tree.resolve("/".as_ref(), path, call.number == libc::SYS_connect, intent) else {
        return Ok(Reply::Pass);
    };
    let address = [&FAMILY, moved.as_os_str().as_bytes()].concat();
    if address.len() > LONGEST_ADDRESS {
        return Err(Errno::ENAMETOOLONG);
    }
    (call.arguments[1], call.arguments[2]) = (thread.push(&address)?, address.len() as u64);
    Ok(Reply::Instead(call, Afterwards::KeepResult))
}
