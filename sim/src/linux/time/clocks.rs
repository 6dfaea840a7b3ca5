//! Reading and setting the time.

use std::time::Duration;

use nix::errno::Errno;

use crate::linux::world::World;
use crate::linux::world::clocks::Clock;
use crate::sync::lock;
use crate::trace::thread::{Reply, Thread};
use crate::trace::wait::Unit;

/// `time`, `gettimeofday`, `clock_gettime` and `clock_gettime64` on ARM.
const ARM_READS: [u32; 4] = [13, 78, 263, 403];
/// The unit of `times`.
const TICK_MS: u128 = 10;

fn read(world: &World, thread: &Thread, clock: Clock) -> Duration {
    let mut clocks = lock(&world.clocks);
    // qemu's own reads must not start the date.
    let is_first = clock == Clock::Date
        && (clocks.is_date_waiting() || clocks.first_date.is_none())
        && (!thread.is_emulated || lock(&world.emulation).cpu_in(thread, &ARM_READS).is_some());
    if is_first && clocks.is_date_waiting() {
        clocks.start_date();
    }
    let time = clocks.read(clock);
    if is_first {
        clocks.first_date.get_or_insert(time.as_secs() as i64);
    }
    time
}

pub fn clock_gettime(world: &World, thread: &mut Thread) -> nix::Result<Reply> {
    let clock = Clock::with_id(thread.call.int(0));
    let (Some(clock), address @ 1..) = (clock, thread.call.arguments[1]) else { return Ok(Reply::Pass) };
    thread.write_words(address, &Unit::Nanoseconds.encode(read(world, thread, clock)))?;
    Ok(Reply::Polled(Some(0)))
}

pub fn gettimeofday(world: &World, thread: &mut Thread) -> nix::Result<Reply> {
    let [time, zone, ..] = thread.call.arguments;
    thread.write_words(time, &Unit::Microseconds.encode(read(world, thread, Clock::Date)))?;
    thread.write_words(zone, &[0]).map(|()| Reply::Polled(Some(0)))
}

#[cfg(target_arch = "x86_64")]
pub fn time(world: &World, thread: &mut Thread) -> nix::Result<Reply> {
    let seconds = read(world, thread, Clock::Date).as_secs();
    thread.write_words(thread.call.arguments[0], &[seconds]).map(|()| Reply::Polled(Some(seconds as i64)))
}

pub fn times(world: &World, thread: &mut Thread) -> nix::Result<Reply> {
    let [cpu, uptime] =
        [Clock::Cpu, Clock::Uptime].map(|clock| (read(world, thread, clock).as_millis() / TICK_MS) as u64);
    thread.write_words(thread.call.arguments[0], &[cpu, 0, 0, 0]).map(|()| Reply::Polled(Some(uptime as i64)))
}

pub fn sysinfo(world: &World, thread: &mut Thread) -> nix::Result<Reply> {
    let address = thread.call.arguments[0];
    thread.run(libc::SYS_sysinfo, &[address])?;
    thread.write_words(address, &[read(world, thread, Clock::Uptime).as_secs()]).map(|()| Reply::Return(0))
}

/// A program is root on a kit. It sets the kit's date, and never this machine's.
fn set_date(world: &World, thread: &Thread, address: u64, unit: Unit) -> nix::Result<Reply> {
    world.set_date(unit.decode(thread.read_words(address)?).ok_or(Errno::EINVAL)?);
    Ok(Reply::Return(0))
}

pub fn clock_settime(world: &World, thread: &mut Thread) -> nix::Result<Reply> {
    match thread.call.int(0) {
        libc::CLOCK_REALTIME => set_date(world, thread, thread.call.arguments[1], Unit::Nanoseconds),
        _ => Err(Errno::EINVAL),
    }
}

pub fn settimeofday(world: &World, thread: &mut Thread) -> nix::Result<Reply> {
    match thread.call.arguments[0] {
        0 => Ok(Reply::Return(0)),
        address => set_date(world, thread, address, Unit::Microseconds),
    }
}

pub fn refuse_adjustment(world: &World, _: &mut Thread) -> nix::Result<Reply> {
    world.advice.add("the mock kit's clock cannot be adjusted with adjtimex. Set it with settimeofday.".into());
    Err(Errno::EPERM)
}
