//! The calls on timers: `alarm` and `setitimer`, POSIX timers, and `timerfd`.

use std::os::unix::fs::MetadataExt;
use std::time::Duration;

use nix::errno::Errno;
use nix::unistd::Pid;

use crate::linux::descriptors;
use crate::linux::world::World;
use crate::linux::world::clocks::{Clock, Clocks};
use crate::linux::world::pipe::{Pipe, errno};
use crate::linux::world::timers::{Effect, Key, Timer, Timers};
use crate::sync::lock;
use crate::trace::process_status::ProcessStatus;
use crate::trace::thread::{Reply, Thread};
use crate::trace::wait::{Deadline, Unit};

const LAST_SIGNAL: i32 = 64;

/// A timer's interval and the time that it has left, as `struct itimerval` or `struct itimerspec`.
fn setting(timer: &Timer, clocks: &Clocks, unit: Unit) -> Vec<u64> {
    // Zero would say that it is stopped.
    let left = timer.due.map_or(Duration::ZERO, |due| clocks.left(due).max(Duration::from_micros(1)));
    [unit.encode(timer.interval), unit.encode(left)].concat()
}

/// The interval, and the first time unless that is zero.
fn read_setting(thread: &Thread, address: u64, unit: Unit) -> nix::Result<(Duration, Option<Duration>)> {
    let [a, b, c, d] = thread.read_words(address)?;
    let (interval, first) = unit.decode([a, b]).zip(unit.decode([c, d])).ok_or(Errno::EINVAL)?;
    Ok((interval, Some(first).filter(|first| !first.is_zero())))
}

/// Sets the process's one interval timer, and gives its old setting.
fn set_alarm(world: &World, process: Pid, interval: Duration, first: Option<Duration>) -> Vec<u64> {
    let (mut timers, clocks) = (lock(&world.timers), lock(&world.clocks));
    let timer = timers.alarm(process);
    let old = setting(timer, &clocks, Unit::Microseconds);
    timer.set(first.map(|first| clocks.after(first)), interval);
    old
}

#[cfg(target_arch = "x86_64")]
pub fn alarm(world: &World, thread: &mut Thread) -> nix::Result<Reply> {
    let first = Some(Duration::from_secs((thread.call.int(0) as u32).into())).filter(|first| !first.is_zero());
    let old = set_alarm(world, thread.process(), Duration::ZERO, first);
    let (seconds, micros) = (old[2], old[3]);
    Ok(Reply::Return((seconds + u64::from(micros >= 500_000 || (seconds == 0 && micros > 0))) as i64))
}

pub fn setitimer(world: &World, thread: &mut Thread) -> nix::Result<Reply> {
    let [_, new, old, ..] = thread.call.arguments;
    let (interval, first) = if new == 0 { Default::default() } else { read_setting(thread, new, Unit::Microseconds)? };
    thread.write_words(old, &set_alarm(world, thread.process(), interval, first)).map(|()| Reply::Return(0))
}

pub fn getitimer(world: &World, thread: &mut Thread) -> nix::Result<Reply> {
    let setting = setting(lock(&world.timers).alarm(thread.process()), &lock(&world.clocks), Unit::Microseconds);
    thread.write_words(thread.call.arguments[1], &setting).map(|()| Reply::Return(0))
}

pub fn create(world: &World, thread: &mut Thread) -> nix::Result<Reply> {
    let [_, event, address, ..] = thread.call.arguments;
    let (clock, process) = (Clock::with_id(thread.call.int(0)).ok_or(Errno::EINVAL)?, thread.process());
    let mut timers = lock(&world.timers);
    let id = timers.free_id(process).ok_or(Errno::EAGAIN)?;
    let effect = if event == 0 {
        Effect::Signal { signal: libc::SIGALRM, value: id as u64, thread: None }
    } else {
        // `struct sigevent`: the value; the signal and the kind; the thread.
        let [value, how, target] = thread.read_words(event)?;
        match (how as i32, (how >> 32) as i32) {
            (_, libc::SIGEV_NONE) => Effect::Nothing,
            (signal @ 1..=LAST_SIGNAL, libc::SIGEV_SIGNAL) => Effect::Signal { signal, value, thread: None },
            (signal @ 1..=LAST_SIGNAL, libc::SIGEV_THREAD_ID) => {
                Effect::Signal { signal, value, thread: Some(sibling(thread, target as i32).ok_or(Errno::EINVAL)?) }
            }
            _ => return Err(Errno::EINVAL),
        }
    };
    thread.write(address, &id.to_ne_bytes())?;
    timers.add(Key::Posix(process, id), Timer::new(clock, effect));
    Ok(Reply::Return(0))
}

/// The thread of the same process that knows itself by this id.
fn sibling(thread: &Thread, own_id: i32) -> Option<Pid> {
    let entries = std::fs::read_dir(thread.proc("task")).ok()?.flatten();
    let mut ids = entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok()).map(Pid::from_raw);
    ids.find(|&id| ProcessStatus::of(id).and_then(|status| status.own_id()) == Some(own_id))
}

/// The descriptor is a pipe, in which achro keeps the count of expirations.
pub fn create_descriptor(world: &World, thread: &mut Thread) -> nix::Result<Reply> {
    let (clock, flags) = (Clock::with_id(thread.call.int(0)).ok_or(Errno::EINVAL)?, thread.call.int(1));
    if flags & !(libc::TFD_CLOEXEC | libc::TFD_NONBLOCK) != 0 {
        return Err(Errno::EINVAL);
    }
    let (pipe, other_end) = Pipe::new(libc::O_RDONLY)?;
    let key = Key::Descriptor(pipe.file().metadata().map_err(errno)?.ino());
    let fd = descriptors::open_ours(world, thread, &other_end, libc::O_RDONLY | flags)?;
    lock(&world.timers).add(key, Timer::new(clock, Effect::Count(pipe)));
    Ok(Reply::Return(fd as i64))
}

/// The timer that the call's first argument names.
fn find<'a>(timers: &'a mut Timers, thread: &Thread) -> nix::Result<&'a mut Timer> {
    let key = match thread.call.number {
        libc::SYS_timerfd_settime | libc::SYS_timerfd_gettime => {
            let file = thread.proc(format_args!("fd/{}", thread.call.int(0))).metadata();
            Key::Descriptor(file.map_err(|_| Errno::EBADF)?.ino())
        }
        _ => Key::Posix(thread.process(), thread.call.int(0)),
    };
    timers.get(key).ok_or(Errno::EINVAL)
}

pub fn settime(world: &World, thread: &mut Thread) -> nix::Result<Reply> {
    let [_, _, new, old, ..] = thread.call.arguments;
    let (mut timers, clocks) = (lock(&world.timers), lock(&world.clocks));
    let (timer, (interval, first)) = (find(&mut timers, thread)?, read_setting(thread, new, Unit::Nanoseconds)?);
    thread.write_words(old, &setting(timer, &clocks, Unit::Nanoseconds))?;
    let is_absolute = thread.call.int(1) & libc::TIMER_ABSTIME != 0;
    let due = |first| -> Deadline { if is_absolute { clocks.until(timer.clock, first) } else { clocks.after(first) } };
    timer.set(first.map(due), interval);
    Ok(Reply::Return(0))
}

pub fn gettime(world: &World, thread: &mut Thread) -> nix::Result<Reply> {
    let setting = setting(find(&mut lock(&world.timers), thread)?, &lock(&world.clocks), Unit::Nanoseconds);
    thread.write_words(thread.call.arguments[1], &setting).map(|()| Reply::Return(0))
}

pub fn getoverrun(world: &World, thread: &mut Thread) -> nix::Result<Reply> {
    Ok(Reply::Return(find(&mut lock(&world.timers), thread)?.overruns.min(i32::MAX as u64) as i64))
}

pub fn delete(world: &World, thread: &mut Thread) -> nix::Result<Reply> {
    let key = Key::Posix(thread.process(), thread.call.int(0));
    lock(&world.timers).remove(key).map(|_| Reply::Return(0)).ok_or(Errno::EINVAL)
}
