//! Estimates the bytes that reach a `MemoryFile` without achro seeing them.
//!
//! The kernel counts all that a process writes, to any file. The part that came while the memory was changing is taken
//! to have gone there.

use std::collections::BTreeMap;
use std::fs::File;
use std::time::SystemTime;

use nix::unistd::Pid;

use crate::trace::process_status::ProcessStatus;

pub struct ShortWrites {
    memory: File,
    /// Each process that has opened the memory, with its count of written bytes when achro last read it.
    writers: BTreeMap<Pid, u64>,
    was_modified: bool,
}

impl ShortWrites {
    pub fn new(memory: File) -> Self {
        let counter = Self { memory, writers: BTreeMap::new(), was_modified: false };
        counter.clear_modified();
        counter
    }

    pub fn follow(&mut self, process: Pid) {
        self.writers.entry(process).or_insert_with(|| written_by(process).unwrap_or(0));
    }

    /// For a process that maps the memory: its stores also change it, and its other output would then be counted.
    pub fn ignore(&mut self, process: Pid) {
        self.writers.remove(&process);
    }

    /// The bytes since the last call.
    pub fn take(&mut self) -> u64 {
        let mut count = 0;
        self.writers.retain(|&process, last| {
            written_by(process)
                .inspect(|&total| count += total.saturating_sub(std::mem::replace(last, total)))
                .is_some()
        });
        let is_modified = self.is_modified();
        if is_modified {
            self.clear_modified();
        }
        // The last call may have cleared the sign of a write that it had not counted yet.
        let was_modified = std::mem::replace(&mut self.was_modified, is_modified);
        if is_modified || was_modified { count } else { 0 }
    }

    pub fn is_modified(&self) -> bool {
        self.memory.metadata().and_then(|file| file.modified()).ok() != Some(SystemTime::UNIX_EPOCH)
    }

    /// Each write sets the memory's modification time again.
    pub fn clear_modified(&self) {
        let _ = self.memory.set_modified(SystemTime::UNIX_EPOCH);
    }
}

fn written_by(process: Pid) -> Option<u64> {
    ProcessStatus::read(process, "io").map(|counts| counts.number("wchar"))
}
