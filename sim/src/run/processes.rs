//! The program's processes and threads, as other threads of achro see them.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::c_long;
use std::fs;
use std::sync::{Mutex, OnceLock};

use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;

use super::limits::{Meter, ProcessCounter};
use crate::sync::lock;
use crate::trace::thread::Afterwards;

#[cfg(target_arch = "x86_64")]
const OLD_POLLS: &[c_long] = &[libc::SYS_poll, libc::SYS_select, libc::SYS_epoll_wait];
#[cfg(not(target_arch = "x86_64"))]
const OLD_POLLS: &[c_long] = &[];
const POLLS: &[c_long] = &[libc::SYS_ppoll, libc::SYS_pselect6, libc::SYS_epoll_pwait];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Ending {
    Exited(u8),
    Killed(i32),
}

impl Ending {
    /// As a shell would give it.
    pub fn status(self) -> u8 {
        match self {
            Self::Exited(status) => status,
            Self::Killed(signal) => 128 + signal as u8,
        }
    }
}

#[derive(Default)]
pub struct Processes {
    /// Each with what follows its replaced call, if it is in one.
    threads: Mutex<BTreeMap<Pid, Option<Afterwards>>>,
    /// The sandbox's own processes. They are traced and killed too, but are no part of the program.
    helpers: Mutex<BTreeSet<Pid>>,
    counter: Option<Mutex<ProcessCounter>>,
    /// The limit for which it was killed.
    breach: OnceLock<String>,
    killed: OnceLock<()>,
    ending: OnceLock<Ending>,
}

impl Processes {
    pub fn new(has_limits: bool) -> Self {
        Self { counter: has_limits.then(Default::default), ..Self::default() }
    }

    pub fn note(&self, id: Pid, afterwards: Option<Afterwards>) {
        if lock(&self.helpers).contains(&id) || lock(&self.threads).insert(id, afterwards).is_some() {
            return;
        }
        let count = lock(&self.threads).len();
        if self.killed.get().is_some() {
            let _ = kill(id, Signal::SIGKILL);
        } else if let Some(Err(breach)) = self.counter.as_ref().map(|counter| lock(counter).admit(id, count)) {
            self.kill_for(breach);
        }
    }

    /// `id` is about to become the program, so the others so far are the sandbox's.
    pub fn begin_with(&self, id: Pid) {
        let threads = std::mem::replace(&mut *lock(&self.threads), BTreeMap::from([(id, None)]));
        *lock(&self.helpers) = threads.into_keys().filter(|&other| other != id).collect();
    }

    pub fn remove(&self, id: Pid) {
        lock(&self.threads).remove(&id);
        lock(&self.helpers).remove(&id);
    }

    /// Kills every process if they have passed a limit. `output` is how many bytes they have printed.
    pub fn measure(&self, meter: &mut Meter, output: u64) {
        let threads: Vec<_> = self.threads().into_keys().collect();
        if let Err(breach) = meter.check(&threads, output)
            && !threads.is_empty()
        {
            self.kill_for(breach);
        }
    }

    fn kill_for(&self, breach: String) {
        let _ = self.breach.set(breach);
        self.kill();
    }

    /// It continues "it was stopped: ".
    pub fn breach(&self) -> Option<String> {
        self.breach.get().cloned()
    }

    pub fn note_ending(&self, ending: Ending) {
        let _ = self.ending.set(ending);
    }

    /// How the first process has ended.
    pub fn ending(&self) -> Option<Ending> {
        self.ending.get().copied()
    }

    /// Sends a signal to each process, once.
    pub fn signal(&self, signal: Signal) {
        for &id in lock(&self.threads).keys().filter(|&&id| read(id, "status").contains(&format!("\nTgid:\t{id}\n"))) {
            let _ = kill(id, signal);
        }
    }

    /// Kills every process, and any that is just starting.
    pub fn kill(&self) {
        let _ = self.killed.set(());
        lock(&self.threads).keys().for_each(|&id| _ = kill(id, Signal::SIGKILL));
        lock(&self.helpers).iter().for_each(|&id| _ = kill(id, Signal::SIGKILL));
    }

    /// Whether every thread waits for something. One that waits for a page flip is still at work.
    pub fn is_asleep(&self) -> bool {
        self.threads().into_iter().all(|(id, afterwards)| afterwards != Some(Afterwards::Succeed) && sleeps(id))
    }

    /// Whether a thread is blocked in a read of a device, or in a poll of anything.
    pub fn may_await_event(&self) -> bool {
        self.threads().into_iter().any(|(id, afterwards)| afterwards == Some(Afterwards::TryAgain) && sleeps(id))
            || self.is_blocked_in(|number, _| POLLS.contains(&number) || OLD_POLLS.contains(&number))
    }

    pub fn is_reading_standard_input(&self) -> bool {
        self.is_blocked_in(|number, fd| [libc::SYS_read, libc::SYS_readv].contains(&number) && fd == "0x0")
    }

    /// `matches` is given a call's number and its first argument.
    fn is_blocked_in(&self, matches: impl Fn(c_long, &str) -> bool) -> bool {
        self.threads().into_keys().any(|id| {
            let call = read(id, "syscall");
            let mut words = call.split(' ');
            words
                .next()
                .and_then(|number| number.parse().ok())
                .zip(words.next())
                .is_some_and(|(number, first)| matches(number, first))
        })
    }

    pub fn threads(&self) -> BTreeMap<Pid, Option<Afterwards>> {
        lock(&self.threads).clone()
    }
}

fn sleeps(id: Pid) -> bool {
    read(id, "stat").rsplit_once(") ").is_some_and(|(_, rest)| rest.starts_with(['S', 'Z']))
}

fn read(id: Pid, name: &str) -> String {
    String::from_utf8_lossy(&fs::read(format!("/proc/{id}/{name}")).unwrap_or_default()).into_owned()
}
