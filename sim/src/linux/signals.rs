//! The calls that send a signal. Course programs call `killall`, so these reach only the run's own processes.

use std::ffi::c_long;
use std::fs;
use std::sync::atomic::Ordering;

use nix::errno::Errno;
use nix::unistd::{Pid, getpgid, gettid};

use super::world::World;
use crate::trace::process_status::ProcessStatus;
use crate::trace::thread::{Reply, Thread};

/// A flag of `pidfd_send_signal`.
const TO_PROCESS_GROUP: i32 = 4;

pub const F_SETOWN_EX: i32 = 15;

pub const CALLS: [c_long; 6] = [
    libc::SYS_kill,
    libc::SYS_tkill,
    libc::SYS_tgkill,
    libc::SYS_rt_sigqueueinfo,
    libc::SYS_rt_tgsigqueueinfo,
    libc::SYS_pidfd_send_signal,
];

pub fn answer(world: &World, thread: &mut Thread) -> nix::Result<Reply> {
    if thread.call.int(if thread.call.number == libc::SYS_tgkill { 2 } else { 1 }) == libc::SIGKILL {
        world.crashes.note_kill(thread);
    }
    // A process in a pid namespace of its own, as in the sandbox, cannot name one outside it.
    if fs::read_link(thread.proc("ns/pid")).ok() != fs::read_link("/proc/self/ns/pid").ok() {
        return Ok(Reply::Pass);
    }
    let call = thread.call;
    match (call.number, call.int(0)) {
        (libc::SYS_kill, -1) => send_to_many(thread, None),
        (libc::SYS_kill, 0) => send_to_many(thread, Some(getpgid(Some(thread.id))?)),
        (libc::SYS_kill, group @ ..0) => send_to_many(thread, Some(Pid::from_raw(group.saturating_neg()))),
        (libc::SYS_pidfd_send_signal, fd) => match process_behind(thread, fd) {
            Some(id) if call.int(3) & TO_PROCESS_GROUP != 0 => send_to_many(thread, Some(id)),
            Some(id) => send_to_one(world, id),
            None => Ok(Reply::Pass),
        },
        // The kernel has the right error.
        (_, ..=0) => Ok(Reply::Pass),
        (_, id) => send_to_one(world, Pid::from_raw(id)),
    }
}

/// For a call that asks the kernel to signal the program later.
pub fn note_owner(world: &World, _: &mut Thread) -> nix::Result<Reply> {
    world.has_unseen_signals.store(true, Ordering::Relaxed);
    Ok(Reply::Pass)
}

fn send_to_one(world: &World, id: Pid) -> nix::Result<Reply> {
    let status = ProcessStatus::of(id).ok_or(Errno::ESRCH)?;
    if is_in_run(&status) {
        return Ok(Reply::Pass);
    }
    let name = achro_support::printable(status.text("Name"));
    world
        .advice
        .add(format!("a signal to {name} was refused: a program may signal only the processes of its own run."));
    Err(Errno::EPERM)
}

/// Signals a process group, or without one every other process.
fn send_to_many(thread: &mut Thread, group: Option<Pid>) -> nix::Result<Reply> {
    let sender = thread.process();
    let is_target = |&id: &Pid| group.map_or(id != sender, |group| getpgid(Some(id)) == Ok(group));
    let entries = fs::read_dir("/proc").into_iter().flatten().flatten();
    let ids = entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok()).map(Pid::from_raw);
    let (mut ours, others): (Vec<_>, Vec<_>) = ids.filter(is_target).filter_map(ProcessStatus::of).partition(is_in_run);
    if ours.is_empty() {
        return Err(if others.is_empty() { Errno::ESRCH } else { Errno::EPERM });
    } else if others.is_empty() && group.is_some() {
        return Ok(Reply::Pass);
    }
    // The signal may end the sender, so it comes last.
    ours.sort_by_key(|status| status.process() == sender);
    let signal = thread.call.arguments[1];
    for status in ours {
        if thread.run(libc::SYS_kill, &[status.process().as_raw() as u64, signal]) == Err(Errno::EINVAL) {
            return Err(Errno::EINVAL);
        }
    }
    Ok(Reply::Return(0))
}

/// The kernel is asked, because achro may not have heard yet of a process that was just born.
fn is_in_run(status: &ProcessStatus) -> bool {
    let is_traced_here = |status: &ProcessStatus| status.id("TracerPid") == gettid();
    // A child that has ended is no longer traced, but its parent may signal it until it waits for it.
    is_traced_here(status)
        || (status.text("State").starts_with('Z')
            && ProcessStatus::of(status.id("PPid")).is_some_and(|parent| is_traced_here(&parent)))
}

/// The process that a pidfd, or a descriptor of its folder in `/proc`, stands for.
fn process_behind(thread: &Thread, fd: i32) -> Option<Pid> {
    let info = fs::read_to_string(thread.proc(format_args!("fdinfo/{fd}"))).ok()?;
    let link = fs::read_link(thread.proc(format_args!("fd/{fd}"))).ok()?;
    let number = info.lines().find_map(|line| line.strip_prefix("Pid:")).or(link.to_str()?.strip_prefix("/proc/"))?;
    number.trim().parse().ok().filter(|&id| id > 0).map(Pid::from_raw)
}
