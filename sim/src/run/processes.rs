//! The processes of a run or a build: their limits, and signals to them all.

use std::collections::BTreeSet;
use std::sync::{Mutex, OnceLock};

use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;

use super::limits::{Meter, ProcessCounter};
use crate::sync::lock;
use crate::trace::ending::Ending;
use crate::trace::process_status::ProcessStatus;

#[derive(Default)]
pub struct Processes {
    threads: Mutex<BTreeSet<Pid>>,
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

    pub fn note(&self, id: Pid) {
        if lock(&self.helpers).contains(&id) || !lock(&self.threads).insert(id) {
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
        let threads = std::mem::replace(&mut *lock(&self.threads), BTreeSet::from([id]));
        *lock(&self.helpers) = threads.into_iter().filter(|&other| other != id).collect();
    }

    pub fn remove(&self, id: Pid) {
        lock(&self.threads).remove(&id);
        lock(&self.helpers).remove(&id);
    }

    /// Kills every process if they have passed a limit. `output` is how many bytes they have printed.
    pub fn measure(&self, meter: &mut Meter, output: u64) {
        let threads: Vec<_> = lock(&self.threads).iter().copied().collect();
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
        for &id in lock(&self.threads).iter().filter(|&&id| ProcessStatus::of(id).is_some_and(|it| it.process() == id))
        {
            let _ = kill(id, signal);
        }
    }

    /// Kills every process, and any that is just starting.
    pub fn kill(&self) {
        let _ = self.killed.set(());
        lock(&self.threads).iter().for_each(|&id| _ = kill(id, Signal::SIGKILL));
        lock(&self.helpers).iter().for_each(|&id| _ = kill(id, Signal::SIGKILL));
    }
}
