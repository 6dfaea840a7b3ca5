//! Sleeps, and the calls that wait with a timeout. The kernel waits with none, and achro ends the call at its deadline.
//!
//! Calls that fail with EINTR at any signal come here even with no timeout. A traced thread gets the signals that it
//! ignores too, and only a handler may break the call.

use std::time::Duration;

use nix::errno::Errno;

use crate::linux::world::World;
use crate::linux::world::clocks::Clock;
use crate::sync::lock;
use crate::trace::thread::{Reply, Thread};
use crate::trace::wait::{Deadline, ERESTARTNOINTR, ERESTARTSYS, Purpose, Unit, Wait};

const EAGAIN: i64 = -(libc::EAGAIN as i64);
const ETIMEDOUT: i64 = -(libc::ETIMEDOUT as i64);
const FUTEX_LOCK_PI2: i32 = 13;
/// `select` looks at no more bits than this in a set of the C library.
const MOST_SELECTED: usize = libc::FD_SETSIZE;

#[derive(Clone, Copy)]
enum Timeout {
    Never,
    After(Duration),
    Until(Clock, Duration),
}

impl Timeout {
    fn in_milliseconds(ms: i32) -> Self {
        u64::try_from(ms).map_or(Self::Never, |ms| Self::After(Duration::from_millis(ms)))
    }

    /// From the `timespec` to which an argument points. With a clock, that is a time on it.
    fn behind(thread: &Thread, index: usize, clock: Option<Clock>) -> nix::Result<Self> {
        let address @ 1.. = thread.call.arguments[index] else { return Ok(Self::Never) };
        let time = Unit::Nanoseconds.decode(thread.read_words(address)?).ok_or(Errno::EINVAL)?;
        Ok(clock.map_or(Self::After(time), |clock| Self::Until(clock, time)))
    }

    /// A timeout of zero only looks, so the kernel can make the call as it is.
    fn reply(self, world: &World, wait: impl FnOnce(Option<Deadline>) -> Wait) -> nix::Result<Reply> {
        let clocks = lock(&world.clocks);
        Ok(match self {
            Self::Never => Reply::Wait(wait(None)),
            Self::After(Duration::ZERO) => Reply::Polled(None),
            Self::After(time) => Reply::Wait(wait(Some(clocks.after(time)))),
            Self::Until(clock, time) => Reply::Wait(wait(Some(clocks.until(clock, time)))),
        })
    }
}

/// The thread's call with another value for its timeout.
fn untimed(thread: &Thread, index: usize, never: u64) -> Purpose {
    let mut call = thread.call;
    call.arguments[index] = never;
    Purpose::Call(call)
}

fn remainder(address: u64, unit: Unit) -> Option<(u64, Unit)> {
    (address != 0).then_some((address, unit))
}

pub fn give_way(_: &World, _: &mut Thread) -> nix::Result<Reply> {
    Ok(Reply::Polled(None))
}

fn sleep(world: &World, timeout: Timeout, remainder: Option<(u64, Unit)>) -> nix::Result<Reply> {
    match timeout {
        Timeout::Never => Err(Errno::EFAULT),
        Timeout::After(Duration::ZERO) => Ok(Reply::Polled(Some(0))),
        _ => timeout.reply(world, |deadline| Wait { remainder, ..Wait::new(Purpose::Nothing, deadline, Some(0)) }),
    }
}

pub fn nanosleep(world: &World, thread: &mut Thread) -> nix::Result<Reply> {
    sleep(world, Timeout::behind(thread, 0, None)?, remainder(thread.call.arguments[1], Unit::Nanoseconds))
}

pub fn clock_nanosleep(world: &World, thread: &mut Thread) -> nix::Result<Reply> {
    let clock = Clock::with_id(thread.call.int(0)).filter(|&clock| clock != Clock::Cpu);
    match (clock, thread.call.int(1) & libc::TIMER_ABSTIME) {
        (None, _) => Ok(Reply::Pass),
        (_, 0) => {
            sleep(world, Timeout::behind(thread, 2, None)?, remainder(thread.call.arguments[3], Unit::Nanoseconds))
        }
        _ => sleep(world, Timeout::behind(thread, 2, clock)?, None),
    }
}

#[cfg(target_arch = "x86_64")]
pub fn poll(world: &World, thread: &mut Thread) -> nix::Result<Reply> {
    let purpose = if thread.call.int(1) == 0 { Purpose::Nothing } else { untimed(thread, 2, u64::MAX) };
    Timeout::in_milliseconds(thread.call.int(2)).reply(world, |deadline| Wait::new(purpose, deadline, Some(0)))
}

pub fn ppoll(world: &World, thread: &mut Thread) -> nix::Result<Reply> {
    let remainder = remainder(thread.call.arguments[2], Unit::Nanoseconds);
    Timeout::behind(thread, 2, None)?
        .reply(world, |deadline| Wait { remainder, ..Wait::new(untimed(thread, 2, 0), deadline, Some(0)) })
}

pub fn select(world: &World, thread: &mut Thread) -> nix::Result<Reply> {
    let [_, sets @ .., address, _] = thread.call.arguments;
    let (timeout, unit) = if thread.call.number == libc::SYS_pselect6 {
        (Timeout::behind(thread, 4, None)?, Unit::Nanoseconds)
    } else {
        // Only this call takes a million microseconds or more.
        let [seconds, micros] = thread.read_words(address)?;
        let time = [seconds.wrapping_add_signed(micros as i64 / 1_000_000), (micros as i64 % 1_000_000) as u64];
        (Timeout::After(Unit::Microseconds.decode(time).ok_or(Errno::EINVAL)?), Unit::Microseconds)
    };
    let length = (thread.call.int(0).max(0) as usize).min(MOST_SELECTED).div_ceil(64) * 8;
    let cleared = sets.into_iter().filter(|&set| set != 0).map(|set| (set, length)).collect();
    let remainder = remainder(address, unit);
    timeout.reply(world, |deadline| Wait { remainder, cleared, ..Wait::new(untimed(thread, 4, 0), deadline, Some(0)) })
}

pub fn epoll_wait(world: &World, thread: &mut Thread) -> nix::Result<Reply> {
    Timeout::in_milliseconds(thread.call.int(3))
        .reply(world, |deadline| Wait::new(untimed(thread, 3, u64::MAX), deadline, Some(0)))
}

/// For a call whose argument with this index points to how long it may wait.
fn wait_at_most(world: &World, thread: &Thread, index: usize, on_timeout: i64) -> nix::Result<Reply> {
    Timeout::behind(thread, index, None)?
        .reply(world, |deadline| Wait::new(untimed(thread, index, 0), deadline, Some(on_timeout)))
}

pub fn epoll_pwait2(world: &World, thread: &mut Thread) -> nix::Result<Reply> {
    wait_at_most(world, thread, 3, 0)
}

pub fn semtimedop(world: &World, thread: &mut Thread) -> nix::Result<Reply> {
    wait_at_most(world, thread, 3, EAGAIN)
}

pub fn semop(_: &World, thread: &mut Thread) -> nix::Result<Reply> {
    Ok(Reply::Wait(Wait::new(Purpose::Call(thread.call), None, None)))
}

pub fn sigtimedwait(world: &World, thread: &mut Thread) -> nix::Result<Reply> {
    wait_at_most(world, thread, 2, EAGAIN)
}

pub fn message_queue(world: &World, thread: &mut Thread) -> nix::Result<Reply> {
    Timeout::behind(thread, 4, Some(Clock::Date))?.reply(world, |deadline| Wait {
        on_signal: ERESTARTSYS,
        ..Wait::new(untimed(thread, 4, 0), deadline, Some(ETIMEDOUT))
    })
}

/// Those whose timeout is a time on a clock, with each choice of flags. The others have none, except `FUTEX_WAIT`.
pub fn futex_deadline_operations() -> impl Iterator<Item = u32> {
    let flags = [0, libc::FUTEX_PRIVATE_FLAG].into_iter().flat_map(|flag| [flag, flag | libc::FUTEX_CLOCK_REALTIME]);
    let operations = [libc::FUTEX_WAIT_BITSET, libc::FUTEX_WAIT_REQUEUE_PI, libc::FUTEX_LOCK_PI, FUTEX_LOCK_PI2];
    flags.flat_map(move |flags| operations.map(|operation| (operation | flags) as u32))
}

pub fn futex(world: &World, thread: &mut Thread) -> nix::Result<Reply> {
    let operation = thread.call.int(1) & libc::FUTEX_CMD_MASK;
    let clock = match operation {
        libc::FUTEX_WAIT => return wait_at_most(world, thread, 3, ETIMEDOUT),
        _ if operation == libc::FUTEX_LOCK_PI || thread.call.int(1) & libc::FUTEX_CLOCK_REALTIME != 0 => Clock::Date,
        _ => Clock::Uptime,
    };
    Timeout::behind(thread, 3, Some(clock))?.reply(world, |deadline| {
        let wait = Wait::new(untimed(thread, 3, 0), deadline, Some(ETIMEDOUT));
        if operation == libc::FUTEX_WAIT_BITSET { wait } else { Wait { on_signal: ERESTARTNOINTR, ..wait } }
    })
}
