//! Opening a device, and the calls on its descriptor.

mod descriptor_filter;
pub mod handover;
mod memory_file;
pub mod open_files;
mod short_writes;
pub mod status;
mod transfer;

use std::ffi::c_long;
use std::io;
use std::time::Duration;

use achro_devices::mock::driver::Argument;
use nix::errno::Errno;

use crate::run::World;
use crate::sync::lock;
use crate::trace::thread::{Afterwards, Reply, Thread};
use descriptor_filter::Picked;
use memory_file::MemoryFile;
use open_files::{OpenFile, errno, shared_path};
use short_writes::ShortWrites;
use status::Layout;
use transfer::{Direction, Shape};

/// The kernel answers these for any file: FIONBIO, FIONCLEX, FIOCLEX and FIOASYNC.
const GENERIC_REQUESTS: [u32; 4] = [0x5421, 0x5450, 0x5451, 0x5452];

#[derive(Clone, Copy)]
enum Operation {
    Transfer(Direction, Shape),
    Seek,
    Control,
    Status,
    Map,
    Duplicate,
    Fcntl,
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

/// Makes the calls above come to achro for a new descriptor, and returns it to the program.
fn give(thread: &mut Thread, fd: u64, picked: Picked) -> nix::Result<Reply> {
    let calls = CALLS.iter().map(|&(number, operation)| (number, operation.descriptor()));
    descriptor_filter::descriptor(thread, fd, calls, picked).map(|()| Reply::Return(fd as i64))
}

pub fn open(world: &World, thread: &mut Thread, path: &str, flags: i32) -> nix::Result<Reply> {
    const EXCLUSIVE: i32 = libc::O_CREAT | libc::O_EXCL;
    if flags & libc::O_DIRECTORY != 0 {
        return Err(Errno::ENOTDIR);
    } else if flags & EXCLUSIVE == EXCLUSIVE {
        return Err(Errno::EEXIST);
    }
    let mut files = lock(&world.files);
    files.sweep();
    let raw = world.kit.open(path, flags).map_err(errno)?;
    let access = (flags & libc::O_ACCMODE).min(libc::O_RDWR);
    // The device may have started to change by itself.
    if let Some(ticker) = world.ticker.get() {
        ticker.unpark();
    }
    if let Some(file) = raw.host_file() {
        let kept = flags & (libc::O_CLOEXEC | libc::O_NONBLOCK);
        return open_ours(world, thread, &*file, access | kept | libc::O_NOCTTY).map(|fd| Reply::Return(fd as i64));
    }
    if let Some(memory) = raw.plain_memory().filter(|_| access != libc::O_RDONLY) {
        // A device ignores O_APPEND and O_TRUNC.
        let kept = flags & (libc::O_CLOEXEC | libc::O_NONBLOCK);
        let fd = open_ours(world, thread, memory.file().map_err(errno)?, access | kept)?;
        let fd = descriptor_filter::move_to_fast_number(thread, fd, flags & libc::O_CLOEXEC != 0)?;
        let memory_file = MemoryFile::new(memory, thread, fd, files.next_number())?;
        files.add(OpenFile::on_memory(raw, access, memory_file))?;
        if let Some(short_writes) = &mut files.short_writes {
            short_writes.follow(thread.process());
        }
        return give(thread, fd, Picked::AllButShortWrites);
    }
    let (file, other_end) = OpenFile::on_pipe(raw, access)?;
    let fd =
        open_ours(world, thread, &other_end, access | flags & (libc::O_CLOEXEC | libc::O_NONBLOCK | libc::O_APPEND))?;
    files.add(file)?;
    give(thread, fd, Picked::All)
}

/// Has the thread open one of achro's own files.
fn open_ours(world: &World, thread: &mut Thread, file: &impl std::os::fd::AsRawFd, flags: i32) -> nix::Result<u64> {
    if let Some(handover) = &world.handover {
        return handover.open(thread, file, flags);
    }
    let path = thread.push_path(shared_path(file))?;
    thread.run(libc::SYS_openat, &[libc::AT_FDCWD as u64, path, flags as u64])
}

pub fn answer(world: &World, thread: &mut Thread) -> nix::Result<Reply> {
    let (call, mut files) = (thread.call, lock(&world.files));
    let Some(&(_, operation)) = CALLS.iter().find(|&&(number, _)| number == call.number) else {
        if [libc::SYS_close, libc::SYS_exit_group].contains(&call.number) {
            files.count_short_writes();
        }
        let descriptors = PIPE_CALLS.iter().find(|&&(number, _)| number == call.number).map_or(&[][..], |call| call.1);
        let on_device = descriptors.iter().any(|&index| files.find(thread, call.int(index)).is_some());
        return if on_device { Err(Errno::EINVAL) } else { Ok(Reply::Pass) };
    };
    let fd = call.int(operation.descriptor());
    if matches!(operation, Operation::Transfer(Direction::Write, _))
        && files.short_writes.as_ref().is_some_and(ShortWrites::is_modified)
    {
        // achro's own write to the memory will hide that it has changed.
        files.count_short_writes();
    }
    let Some(file) = files.find(thread, fd) else { return Ok(Reply::Pass) };
    if !file.is_memory() {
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
        Operation::Transfer(direction, shape) => transfer::answer(thread, file, direction, shape),
        Operation::Seek => seek(file, call.arguments[1] as i64, call.int(2)),
        Operation::Control => {
            // A native program's, or one that qemu has put in the host's layout.
            let (fd, request, value) = (call.int(0), call.int(1) as u32, call.arguments[2]);
            control(thread, file, &Ioctl { fd, request, value, base: 0, word_size: size_of::<c_long>() })
        }
        Operation::Status => status::answer(world, thread, file.raw.node(), Layout::Stat, call.arguments[1]),
        Operation::Map if call.int(3) & libc::MAP_ANONYMOUS != 0 => Ok(Reply::Pass),
        Operation::Map => map(world, thread, file),
        Operation::Fcntl if ![libc::F_DUPFD, libc::F_DUPFD_CLOEXEC].contains(&call.int(1)) => Ok(Reply::Pass),
        Operation::Fcntl | Operation::Duplicate => {
            let copy = thread.run(call.number, &call.arguments)?;
            let picked = if file.is_memory() { Picked::AllButShortWrites } else { Picked::All };
            give(thread, copy, picked)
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

pub struct Ioctl {
    pub fd: i32,
    pub request: u32,
    pub value: u64,
    /// Where the caller's address 0 is in its process.
    pub base: u64,
    pub word_size: usize,
}

/// An `ioctl`'s argument, in the program's memory.
struct Remote<'a, 'b> {
    thread: &'a Thread<'b>,
    ioctl: &'a Ioctl,
}

impl Argument for Remote<'_, '_> {
    fn value(&self) -> usize {
        // A program that passes an `int` leaves the upper half of the register as it was.
        self.ioctl.value as u32 as usize
    }

    fn read(&mut self, bytes: &mut [u8]) -> io::Result<()> {
        bytes.copy_from_slice(&self.thread.read(self.ioctl.base + self.ioctl.value, bytes.len())?);
        Ok(())
    }

    fn write(&mut self, bytes: &[u8]) -> io::Result<()> {
        Ok(self.thread.write(self.ioctl.base + self.ioctl.value, bytes)?)
    }
}

/// `Pass` if it is not for a device to answer.
pub fn ioctl(world: &World, thread: &mut Thread, ioctl: &Ioctl) -> nix::Result<Reply> {
    match lock(&world.files).find(thread, ioctl.fd) {
        Some(file) => control(thread, file, ioctl),
        None => Ok(Reply::Pass),
    }
}

/// MPlayer always sets the screen's mode, and the user could do nothing about the warning. It takes the mode as it is.
fn request_of(thread: &Thread, ioctl: &Ioctl) -> u32 {
    const FBIOGET_VSCREENINFO: u32 = 0x4600;
    const FBIOPUT_VSCREENINFO: u32 = 0x4601;
    let is_mplayer = || std::fs::read(thread.proc("comm")).is_ok_and(|name| name == b"mplayer\n");
    if ioctl.request == FBIOPUT_VSCREENINFO && is_mplayer() { FBIOGET_VSCREENINFO } else { ioctl.request }
}

fn control(thread: &mut Thread, file: &mut OpenFile, ioctl: &Ioctl) -> nix::Result<Reply> {
    if GENERIC_REQUESTS.contains(&ioctl.request) {
        return Ok(Reply::Pass);
    }
    file.raw.set_word_size(ioctl.word_size);
    let result = file.raw.ioctl(request_of(thread, ioctl), &mut Remote { thread, ioctl }).map_err(errno);
    file.show_readiness();
    match (result, file.raw.delay()) {
        (Err(Errno::EAGAIN), _) => transfer::wait_until_ready(thread, ioctl.fd as u64),
        (Err(errno), _) => Err(errno),
        (Ok(result), Duration::ZERO) => Ok(Reply::Return(result as i64)),
        (Ok(_), delay) => transfer::sleep(thread, delay, Afterwards::Succeed),
    }
}

fn map(world: &World, thread: &mut Thread, file: &OpenFile) -> nix::Result<Reply> {
    let mut arguments @ [_, length, _, _, _, offset] = thread.call.arguments;
    let mapping = file.raw.map(offset, length as usize).map_err(errno)?;
    arguments[4] = open_ours(world, thread, mapping.memory.file().map_err(errno)?, file.access | libc::O_CLOEXEC)?;
    arguments[5] = mapping.offset as u64;
    let address = thread.run(libc::SYS_mmap, &arguments);
    thread.run(libc::SYS_close, &[arguments[4]])?;
    Ok(Reply::Return(address? as i64))
}
