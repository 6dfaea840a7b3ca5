//! `ioctl` and `fcntl` on a device.

use std::io;

use achro_devices::mock::driver::Argument;

use super::{modules, outcome};
use crate::linux::signals::F_SETOWN_EX;
use crate::linux::world::World;
use crate::linux::world::open_files::OpenFile;
use crate::linux::world::pipe::errno;
use crate::modules::{Modules, Operation};
use crate::sync::lock;
use crate::trace::thread::{Reply, Thread};

/// The kernel answers these for any file.
const FIONBIO: u32 = 0x5421;
const FIONCLEX: u32 = 0x5450;
const FIOCLEX: u32 = 0x5451;
const FIOASYNC: u32 = 0x5452;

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
        Some(file) => answer(world, thread, file, ioctl),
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

pub fn answer(world: &World, thread: &mut Thread, file: &mut OpenFile, ioctl: &Ioctl) -> nix::Result<Reply> {
    let is_on = || thread.read(ioctl.base + ioctl.value, size_of::<i32>()).map(|bytes| bytes != [0; 4]);
    match ioctl.request {
        FIOASYNC => Ok(set_async(world, thread, file, ioctl.fd, is_on()?)),
        FIONBIO => is_on().map(|is_on| file.raw.set_nonblocking(is_on)).map(|()| Reply::Pass),
        FIOCLEX | FIONCLEX => Ok(Reply::Pass),
        request if Modules::answer(&file.raw) => {
            // The kernel has started the call again, but qemu has yet to run the program's handler.
            let is_early = world.modules.as_ref().is_some_and(|link| lock(&link.broken_ioctls).remove(&thread.id));
            if is_early && ioctl.base != 0 {
                return Ok(Reply::Return(crate::trace::wait::ERESTARTSYS));
            }
            modules::check_processor(world, thread);
            Ok(modules::call(world, thread, &file.raw, &Operation::Control(request, ioctl.value)))
        }
        _ => {
            file.raw.set_word_size(ioctl.word_size);
            let result = file.raw.ioctl(request_of(thread, ioctl), &mut Remote { thread, ioctl }).map_err(errno);
            Ok(outcome::reply(world, file, result, outcome::polled))
        }
    }
}

fn set_async(world: &World, thread: &Thread, file: &mut OpenFile, fd: i32, is_on: bool) -> Reply {
    if file.is_async != is_on && Modules::answer(&file.raw) {
        match modules::call(world, thread, &file.raw, &Operation::Notify(fd, is_on)) {
            reply @ Reply::Polled(Some(..0)) => return reply,
            reply @ Reply::Wait(_) => {
                file.is_async = is_on;
                return reply;
            }
            _ => {}
        }
    }
    file.is_async = is_on;
    Reply::Return(0)
}

/// Any `fcntl` that makes no copy of the descriptor.
pub fn fcntl(world: &World, thread: &mut Thread, file: &mut OpenFile) -> nix::Result<Reply> {
    let ([fd, command, ..], flags) = (thread.call.arguments, thread.call.int(2));
    match command as i32 {
        libc::F_SETFL => {
            thread.run(libc::SYS_fcntl, &[fd, command, (flags & !libc::O_ASYNC) as u64])?;
            file.raw.set_nonblocking(flags & libc::O_NONBLOCK != 0);
            Ok(set_async(world, thread, file, fd as i32, flags & libc::O_ASYNC != 0))
        }
        libc::F_GETFL if file.is_async => thread
            .run(libc::SYS_fcntl, &[fd, command])
            .map(|flags| Reply::Return(flags as i64 | i64::from(libc::O_ASYNC))),
        libc::F_SETOWN | F_SETOWN_EX => {
            // Programs name themselves. The kernel is told too, for F_GETOWN.
            file.owner = (flags != 0).then(|| thread.process());
            let arguments = thread.call.arguments;
            thread.run(libc::SYS_fcntl, &arguments).map(|_| Reply::Return(0))
        }
        _ => Ok(Reply::Pass),
    }
}
