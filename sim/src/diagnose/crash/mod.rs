//! How a program has crashed: its function and line, as far as the binary has them, and the cause.

mod arm;
mod image;
#[cfg(target_arch = "x86_64")]
mod unwind;

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::sync::{Mutex, OnceLock};
use std::time::{Duration, Instant};

use achro_devices::mock::MockKit;
use achro_support::printable;
use image::{Image, Mapping};

use crate::sync::lock;
use crate::trace::process_status::ProcessStatus;
use crate::trace::ptrace;
use crate::trace::thread::Thread;

/// The signals that a program brings on itself, at a place worth naming.
const FAULTS: [i32; 5] = [libc::SIGSEGV, libc::SIGBUS, libc::SIGFPE, libc::SIGILL, libc::SIGABRT];

/// An address further from the screen's memory is not taken for a wrong pixel.
const NEAR_SCREEN: u64 = 1 << 20;
/// A program dies of a SIGKILL within this time.
const KILL_DELAY: Duration = Duration::from_secs(2);

#[derive(Default)]
pub struct Crashes {
    /// The address of the last fault. qemu takes the signal first, and only later ends itself with it.
    fault: Mutex<Option<u64>>,
    /// The last process of the run that has sent a SIGKILL.
    killer: Mutex<Option<(String, Instant)>>,
    sender: OnceLock<String>,
}

impl Crashes {
    /// For a thread that is about to take `signal`.
    pub fn note_signal(&self, thread: &Thread, signal: i32) {
        if [libc::SIGSEGV, libc::SIGBUS].contains(&signal) {
            let cause = ptrace::signal_cause(thread.id).ok();
            *lock(&self.fault) = cause.filter(|&(code, _)| code > 0).map(|(_, address)| address);
        }
    }

    /// If the thread will die of `signal`, this says where it is.
    pub fn report(&self, kit: &MockKit, thread: &Thread, signal: i32) -> Option<String> {
        let is_handled = || ProcessStatus::of(thread.id).is_some_and(|status| status.has_signal("SigCgt", signal));
        if !FAULTS.contains(&signal) || is_handled() {
            return None;
        }
        let place = locate(thread, signal).map(|place| format!("the crash is in {}.", printable(&place)));
        let overrun = lock(&self.fault).take().and_then(|address| explain_overrun(kit, thread, address));
        place.into_iter().chain(overrun).reduce(|place, overrun| format!("{place} {overrun}"))
    }

    pub fn note_kill(&self, sender: &Thread) {
        let name = ProcessStatus::of(sender.process()).map(|status| printable(status.text("Name")));
        *lock(&self.killer) = name.map(|name| (name, Instant::now()));
    }

    /// For a program that has just died of SIGKILL. It continues "killed by SIGKILL".
    pub fn sender_of_kill(&self) -> &str {
        self.sender.get_or_init(|| match &*lock(&self.killer) {
            Some((name, time)) if time.elapsed() < KILL_DELAY => format!(" from {name}"),
            _ => " from outside the run, as when memory runs out".into(),
        })
    }
}

fn explain_overrun(kit: &MockKit, thread: &Thread, address: u64) -> Option<String> {
    let display = kit.display()?;
    let inode = display.memory().file().ok()?.metadata().ok()?.ino();
    let maps = fs::read_to_string(thread.proc("maps")).ok()?;
    let mut screens =
        Mapping::all(&maps).filter(|mapping| mapping.inode == inode && mapping.path.starts_with("/memfd:"));
    let where_to = screens.find_map(|Mapping { range, .. }| {
        let after = address.checked_sub(range.end).map(|bytes| (bytes, "past the end"));
        let before =
            range.start.checked_sub(address).filter(|&bytes| bytes > 0).map(|bytes| (bytes, "before the start"));
        after.or(before).filter(|&(bytes, _)| bytes < NEAR_SCREEN)
    });
    let ((bytes, side), size) = (where_to?, display.size());
    Some(format!(
        "The address is {bytes} bytes {side} of the screen's mapping. Check the length in mmap, and keep x below {} and y \
         below {}.",
        size.width, size.height
    ))
}

fn locate(thread: &Thread, signal: i32) -> Option<String> {
    let frames = frames(thread, signal);
    let mut places = frames.iter().map(|&address| Image::at(thread, address).map(|image| image.describe(address)));
    let first = places.next()??;
    Some(match places.flatten().find(|place| first.line.is_none() && place.is_own) {
        Some(caller) if !first.is_own || caller.line.is_some() => format!("{first}, called from {caller}"),
        _ => first.to_string(),
    })
}

/// The address of the instruction, and then one inside each call that led to it.
fn frames(thread: &Thread, signal: i32) -> Vec<u64> {
    if thread.is_emulated {
        return arm::frames(thread, signal);
    }
    #[cfg(target_arch = "x86_64")]
    return unwind::frames(thread);
    #[cfg(not(target_arch = "x86_64"))]
    vec![thread.registers().counter()]
}
