//! A limit on how long `waitpid` blocks. It has none of its own, and it is by far the fastest way to hear of a stop.

#![allow(unsafe_code)]

use std::ffi::c_int;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use nix::errno::Errno;
use nix::sys::signal::{SaFlags, SigAction, SigEvent, SigHandler, SigSet, SigevNotify, Signal, sigaction};
use nix::sys::time::TimeSpec;
use nix::unistd::{Pid, gettid};

use super::ptrace::{self, Event};

/// Nothing else uses it. It is blocked outside `wait`, so it breaks no other call.
const SIGNAL: Signal = Signal::SIGURG;
/// The alarm goes on ringing at this period, so a ring that comes just before `waitpid` blocks delays it by no more.
pub const PERIOD: Duration = Duration::from_millis(1);

static HAS_RUNG: AtomicBool = AtomicBool::new(false);

extern "C" fn ring(_: c_int) {
    HAS_RUNG.store(true, Ordering::Relaxed);
}

/// It serves the thread that has made it.
pub struct Alarm {
    timer: c_int,
}

impl Alarm {
    pub fn new() -> nix::Result<Self> {
        SigSet::from(SIGNAL).thread_block()?;
        let action = SigAction::new(SigHandler::Handler(ring), SaFlags::empty(), SigSet::empty());
        let target = SigevNotify::SigevThreadId { signal: SIGNAL, thread_id: gettid().as_raw(), si_value: 0 };
        let (event, mut timer) = (SigEvent::new(target).sigevent(), 0);
        // SAFETY: the handler only stores to an atomic. `event` and `timer` are what the call takes, and outlive it.
        Errno::result(unsafe {
            sigaction(SIGNAL, &action)?;
            libc::syscall(libc::SYS_timer_create, libc::CLOCK_MONOTONIC, &raw const event, &raw mut timer)
        })?;
        let alarm = Self { timer };
        alarm.ring_in(PERIOD);
        Ok(alarm)
    }

    pub fn ring_in(&self, time: Duration) {
        // Zero would stop it.
        let [it_interval, it_value] =
            [PERIOD, time.max(Duration::from_nanos(1))].map(|time| *TimeSpec::from(time).as_ref());
        let setting = libc::itimerspec { it_interval, it_value };
        // SAFETY: the call only reads `setting`.
        unsafe { libc::syscall(libc::SYS_timer_settime, self.timer, 0, &raw const setting, 0_usize) };
    }

    /// The next event of any child; none if the alarm rings first.
    pub fn wait(&self) -> Option<(Pid, Event)> {
        let signals = SigSet::from(SIGNAL);
        let _ = signals.thread_unblock();
        let mut event = None;
        if !HAS_RUNG.load(Ordering::Relaxed) {
            match ptrace::wait_once(true) {
                Err(Errno::ECHILD) => nix::unistd::pause(),
                found => event = found.ok().flatten(),
            }
        }
        let _ = signals.thread_block();
        if event.is_none() {
            HAS_RUNG.store(false, Ordering::Relaxed);
        }
        event
    }
}

impl Drop for Alarm {
    fn drop(&mut self) {
        // SAFETY: it touches no memory.
        unsafe { libc::syscall(libc::SYS_timer_delete, self.timer) };
    }
}
