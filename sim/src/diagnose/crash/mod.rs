//! Where a program crashed: its function and line, as far as the binary has them.

mod image;
#[cfg(target_arch = "x86_64")]
mod unwind;

use achro_support::printable;
use image::Image;

use crate::trace::qemu::cpu::Cpu;
use crate::trace::thread::Thread;

/// The signals that a program brings on itself, at a place worth naming.
const FAULTS: [i32; 5] = [libc::SIGSEGV, libc::SIGBUS, libc::SIGFPE, libc::SIGILL, libc::SIGABRT];

/// For a thread that is about to take `signal`. If it will die of that, this says where it is.
pub fn report(thread: &Thread, signal: i32) -> Option<String> {
    locate(thread, signal).map(|place| format!("the crash is in {}.", printable(&place)))
}

fn locate(thread: &Thread, signal: i32) -> Option<String> {
    if !FAULTS.contains(&signal) || is_handled(thread, signal) {
        return None;
    }
    let frames = frames(thread);
    let mut places = frames.iter().map(|&address| Image::at(thread, address).map(|image| image.describe(address)));
    let first = places.next()??;
    Some(match places.flatten().find(|place| first.line.is_none() && place.is_own) {
        Some(caller) if !first.is_own || caller.line.is_some() => format!("{first}, called from {caller}"),
        _ => first.to_string(),
    })
}

fn is_handled(thread: &Thread, signal: i32) -> bool {
    let status = std::fs::read_to_string(thread.proc("status")).unwrap_or_default();
    let mask = status.lines().find_map(|line| u64::from_str_radix(line.strip_prefix("SigCgt:")?.trim(), 16).ok());
    mask.is_some_and(|mask| mask >> (signal - 1) & 1 == 1)
}

/// The address of the instruction, and then one inside each call that led to it.
fn frames(thread: &Thread) -> Vec<u64> {
    if thread.is_emulated {
        let is_running = |cpu: &Cpu| Image::at(thread, cpu.counter_and_link()[0]).is_some();
        let Some([counter, link]) = Cpu::find(thread, is_running).map(|cpu| cpu.counter_and_link()) else {
            return Vec::new();
        };
        return vec![counter, link - 2];
    }
    #[cfg(target_arch = "x86_64")]
    return unwind::frames(thread);
    #[cfg(not(target_arch = "x86_64"))]
    vec![thread.registers().counter()]
}
