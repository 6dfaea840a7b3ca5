//! `stat` for a 32-bit program, which fails with EOVERFLOW if an inode's number does not fit. A kit has no such numbers.

use std::fs::Metadata;
use std::io;
use std::mem::offset_of;
use std::os::unix::fs::MetadataExt;

use crate::linux::world::World;
use crate::trace::qemu::directories::short_inode;
use crate::trace::registers::Call;
use crate::trace::thread::{Reply, Thread};

const STATX_INODE: usize = 32;

/// Makes `call`, which fills `buffer`, if its file has such a number. The program gets the one that a listing has.
pub fn answer(
    thread: &mut Thread,
    call: Call,
    buffer: u64,
    file: impl FnOnce(&Thread) -> io::Result<Metadata>,
) -> nix::Result<Option<Reply>> {
    if !thread.is_emulated || !file(thread).is_ok_and(|file| short_inode(file.ino()) != file.ino()) {
        return Ok(None);
    }
    thread.run(call.number, &call.arguments)?;
    let is_statx = call.number == libc::SYS_statx;
    let field = buffer + if is_statx { STATX_INODE } else { offset_of!(libc::stat, st_ino) } as u64;
    thread.write(field, &short_inode(thread.read_word(field)?).to_ne_bytes()).map(|()| Some(Reply::Return(0)))
}

pub fn answer_for_descriptor(thread: &mut Thread, buffer: u64) -> nix::Result<Reply> {
    let call = thread.call;
    let file = |thread: &Thread| thread.proc(format_args!("fd/{}", call.int(0))).metadata();
    Ok(answer(thread, call, buffer, file)?.unwrap_or(Reply::Pass))
}

pub fn fstat(_: &World, thread: &mut Thread) -> nix::Result<Reply> {
    answer_for_descriptor(thread, thread.call.arguments[1])
}
