//! Opening a device, and the calls on its descriptor.

mod control;
pub mod modules;
mod outcome;
pub mod status;
mod transfer;

use std::ffi::c_long;

use nix::errno::Errno;

use super::descriptors::{self, Picked, open_ours};
use super::world::memory_file::{MemoryFile, SHORT_WRITE};
use super::world::open_files::OpenFile;
use super::world::pipe::errno;
use super::world::short_writes::ShortWrites;
use super::world::{News, World};
use crate::modules::{Modules, Operation as ModuleCall};
use crate::sync::lock;
use crate::trace::thread::{Reply, Thread};
pub use control::{Ioctl, ioctl};
use status::Layout;
use transfer::{Direction, Shape};

#[derive(Clone, Copy)]
enum Operation {
    Transfer(Direction, Shape),
    Seek,
    Control,
    Status,
    Map,
    Duplicate,
    Fcntl,
    Close,
}

const CALLS: &[(c_long, Operation)] = {
    use Direction::{Read, Write};
    use Operation::*;
    &[
        (libc::SYS_read, Transfer(Read, Shape { vectored: false, positioned: false })),
        (libc::SYS_write, Transfer(Write, Shape { vectored: false, positioned: false })),
        (libc::SYS_readv, Transfer(Read, Shape { vectored: true, positioned: false })),
        (libc::SYS_writev, Transfer(Write, Shape { vectored: true, positioned: false })),
        (libc::SYS_pread64, Transfer(Read, Shape { vectored: false, positioned: true })),
        (libc::SYS_pwrite64, Transfer(Write, Shape { vectored: false, positioned: true })),
        (libc::SYS_preadv, Transfer(Read, Shape { vectored: true, positioned: true })),
        (libc::SYS_pwritev, Transfer(Write, Shape { vectored: true, positioned: true })),
        (libc::SYS_preadv2, Transfer(Read, Shape { vectored: true, positioned: true })),
        (libc::SYS_pwritev2, Transfer(Write, Shape { vectored: true, positioned: true })),
        (libc::SYS_lseek, Seek),
        (libc::SYS_ioctl, Control),
        (libc::SYS_fstat, Status),
        (libc::SYS_mmap, Map),
        (libc::SYS_fcntl, Fcntl),
        (libc::SYS_close, Close),
        (libc::SYS_dup, Duplicate),
        (libc::SYS_dup3, Duplicate),
        #[cfg(target_arch = "x86_64")]
        (libc::SYS_dup2, Duplicate),
    ]
};

/// Calls that would move data through the pipe behind a device, each with the indexes of its descriptors. The drivers
/// have none of them, and their callers fall back on `read` and `write`.
pub const PIPE_CALLS: [(c_long, &[usize]); 4] =
    [(libc::SYS_sendfile, &[0, 1]), (libc::SYS_splice, &[0, 2]), (libc::SYS_tee, &[0, 1]), (libc::SYS_vmsplice, &[0])];

impl Operation {
    /// Which argument is the descriptor.
    fn descriptor(self) -> usize {
        if matches!(self, Self::Map) { 4 } else { 0 }
    }
}

/// Each call on a device, with the index of its argument that is the descriptor.
pub fn calls() -> impl Iterator<Item = (c_long, usize)> {
    CALLS.iter().map(|&(number, operation)| (number, operation.descriptor()))
}

/// Makes those calls come to achro for a new descriptor, and returns it to the program.
fn give(world: &World, thread: &mut Thread, fd: u64, picked: Picked) -> nix::Result<Reply> {
    descriptors::pick(world, thread, fd, picked).inspect_err(|_| _ = thread.run(libc::SYS_close, &[fd]))?;
    Ok(Reply::Return(fd as i64))
}

pub fn open(world: &World, thread: &mut Thread, path: &str, flags: i32) -> nix::Result<Reply> {
    const EXCLUSIVE: i32 = libc::O_CREAT | libc::O_EXCL;
    if flags & libc::O_DIRECTORY != 0 {
        return Err(Errno::ENOTDIR);
    } else if flags & EXCLUSIVE == EXCLUSIVE {
        return Err(Errno::EEXIST);
    }
    world.sweep();
    let mut files = lock(&world.files);
    let raw = match modules::open(world, thread, path, flags).map_err(errno)? {
        Ok(raw) => raw,
        Err(reply) => return Ok(reply),
    };
    let (number, access) = (files.next_number(), (flags & libc::O_ACCMODE).min(libc::O_RDWR));
    raw.set_nonblocking(flags & libc::O_NONBLOCK != 0);
    world.note(News::Changed);
    if let Some(file) = raw.host_file() {
        lock(&world.outside).has_real_port = true;
        let kept = flags & (libc::O_CLOEXEC | libc::O_NONBLOCK);
        return open_ours(world, thread, &*file, access | kept | libc::O_NOCTTY).map(|fd| Reply::Return(fd as i64));
    }
    if let Some(memory) = raw.plain_memory().filter(|_| access != libc::O_RDONLY) {
        // A device ignores O_APPEND and O_TRUNC.
        let kept = flags & (libc::O_CLOEXEC | libc::O_NONBLOCK);
        let fd = open_ours(world, thread, memory.file().map_err(errno)?, access | kept)?;
        let fd = descriptors::move_to_fast_number(thread, fd, flags & libc::O_CLOEXEC != 0)?;
        let memory_file = MemoryFile::new(memory, thread, fd, number)?;
        files.add(OpenFile::on_memory(raw, number, access, memory_file))?;
        if let Some(short_writes) = &mut files.short_writes {
            short_writes.follow(thread.process());
        }
        return give(world, thread, fd, Picked::AllButShortWrites);
    }
    let (file, other_end) = OpenFile::on_pipe(raw, number, access)?;
    let fd =
        open_ours(world, thread, &other_end, access | flags & (libc::O_CLOEXEC | libc::O_NONBLOCK | libc::O_APPEND))?;
    files.add(file)?;
    give(world, thread, fd, Picked::All)
}

pub fn refuse_pipe_call(world: &World, thread: &mut Thread) -> nix::Result<Reply> {
    let (call, mut files) = (thread.call, lock(&world.files));
    let mut descriptors = PIPE_CALLS.iter().filter(|&&(number, _)| number == call.number).flat_map(|call| call.1);
    let is_on_device = descriptors.any(|&index| files.find(thread, call.int(index)).is_some());
    if is_on_device { Err(Errno::EINVAL) } else { Ok(Reply::Pass) }
}

/// For a call that may close a device's descriptor without `close`.
pub fn forget_descriptors(world: &World, _: &mut Thread) -> nix::Result<Reply> {
    lock(&world.files).forget_descriptors();
    Ok(Reply::Pass)
}

/// A process's end is the last moment for this.
pub fn count_short_writes(world: &World, _: &mut Thread) -> nix::Result<Reply> {
    lock(&world.files).count_short_writes();
    Ok(Reply::Pass)
}

/// No filter picks out a short write to the screen. This tells whether the call that a thread enters is one.
pub fn is_short_write(world: &World, thread: &Thread) -> bool {
    thread.call.number == libc::SYS_write
        && thread.call.arguments[2] <= SHORT_WRITE.into()
        && lock(&world.files).find(thread, thread.call.int(0)).is_some_and(|file| file.is_memory())
}

pub fn answer(world: &World, thread: &mut Thread) -> nix::Result<Reply> {
    let (call, mut files) = (thread.call, lock(&world.files));
    let Some(&(_, operation)) = CALLS.iter().find(|&&(number, _)| number == call.number) else {
        return Ok(Reply::Pass);
    };
    let fd = call.int(operation.descriptor());
    if matches!(operation, Operation::Transfer(Direction::Write, _))
        && files.short_writes.as_ref().is_some_and(ShortWrites::is_modified)
    {
        // achro's own write to the memory will hide that it has changed.
        files.count_short_writes();
    }
    let Some(file) = files.find(thread, fd) else { return Ok(Reply::Pass) };
    if matches!(operation, Operation::Close) {
        drop(files);
        thread.run(libc::SYS_close, &[fd as u64])?;
        world.sweep();
        return Ok(Reply::Return(0));
    } else if !file.is_memory() {
        return operate(world, thread, file, operation);
    }
    let position = file.raw.position();
    let reply = operate(world, thread, file, operation)?;
    // The kernel keeps the position of a memory file.
    if file.raw.position() != position {
        thread.run(libc::SYS_lseek, &[fd as u64, file.raw.position() as u64, libc::SEEK_SET as u64])?;
    }
    match (operation, &mut files.short_writes) {
        (Operation::Map, Some(short_writes)) => short_writes.ignore(thread.process()),
        (Operation::Transfer(Direction::Write, _), Some(short_writes)) => short_writes.clear_modified(),
        _ => {}
    }
    Ok(reply)
}

fn operate(world: &World, thread: &mut Thread, file: &mut OpenFile, operation: Operation) -> nix::Result<Reply> {
    let call = thread.call;
    match operation {
        Operation::Transfer(direction, shape) if Modules::answer(&file.raw) => {
            Ok(modules::call(world, thread, &file.raw, &transfer::for_module(thread, direction, shape)?))
        }
        Operation::Seek if Modules::answer(&file.raw) => {
            Ok(modules::call(world, thread, &file.raw, &ModuleCall::Seek(call.arguments[1] as i64, call.int(2))))
        }
        Operation::Transfer(direction, shape) => transfer::answer(world, thread, file, direction, shape),
        Operation::Seek => seek(file, call.arguments[1] as i64, call.int(2)),
        Operation::Control => {
            // A native program's, or one that qemu has put in the host's layout.
            let (fd, request, value) = (call.int(0), call.int(1) as u32, call.arguments[2]);
            control::answer(world, thread, file, &Ioctl { fd, request, value, base: 0, word_size: size_of::<c_long>() })
        }
        Operation::Status => status::answer(world, thread, file.raw.node(), Layout::Stat, call.arguments[1]),
        Operation::Map if call.int(3) & libc::MAP_ANONYMOUS != 0 => Ok(Reply::Pass),
        Operation::Map => map(world, thread, file),
        Operation::Fcntl if ![libc::F_DUPFD, libc::F_DUPFD_CLOEXEC].contains(&call.int(1)) => {
            control::fcntl(world, thread, file)
        }
        Operation::Close => Ok(Reply::Pass),
        Operation::Fcntl | Operation::Duplicate => {
            let copy = thread.run(call.number, &call.arguments)?;
            let picked = if file.is_memory() { Picked::AllButShortWrites } else { Picked::All };
            give(world, thread, copy, picked)
        }
    }
}

fn seek(file: &OpenFile, offset: i64, whence: i32) -> nix::Result<Reply> {
    let length = file.raw.node().length.ok_or(Errno::ESPIPE)?;
    let start = match whence {
        libc::SEEK_SET => 0,
        libc::SEEK_CUR => file.raw.position() as i64,
        libc::SEEK_END => length as i64,
        _ => return Err(Errno::EINVAL),
    };
    let position = start.checked_add(offset).filter(|&position| position >= 0).ok_or(Errno::EINVAL)?;
    file.raw.set_position(position as usize);
    Ok(Reply::Return(position))
}

fn map(world: &World, thread: &mut Thread, file: &OpenFile) -> nix::Result<Reply> {
    let mut arguments @ [_, length, _, _, _, offset] = thread.call.arguments;
    let mapping = file.raw.map(offset, length as usize).map_err(errno)?;
    world.note(News::Changed);
    arguments[4] = open_ours(world, thread, mapping.memory.file().map_err(errno)?, file.access | libc::O_CLOEXEC)?;
    arguments[5] = mapping.offset as u64;
    let address = thread.run(libc::SYS_mmap, &arguments);
    thread.run(libc::SYS_close, &[arguments[4]])?;
    Ok(Reply::Return(address? as i64))
}
