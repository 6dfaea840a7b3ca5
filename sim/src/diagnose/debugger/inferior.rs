//! The process that gdb debugs.
//!
//! The tracer stays in charge of it. A thread is stopped for gdb by keeping its event from the tracer, and goes on when
//! the tracer gets that event.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io;
use std::os::unix::fs::FileExt;

use gdbstub::common::{Signal, Tid};
use gdbstub::stub::MultiThreadStopReason;
use nix::unistd::Pid;

use super::registers::{COUNTER, FLAGS};
use crate::trace::process_status::ProcessStatus;
use crate::trace::ptrace::{self, Event};

pub type Stop = MultiThreadStopReason<u64>;

const INT3: u8 = 0xCC;
/// With this in its flags, a thread traps after each instruction, however the tracer resumes it.
const TRAP_FLAG: u64 = 0x100;
/// The signals at which gdb gets a thread. All others go straight to the program.
const SIGNALS: [(i32, Signal); 8] = [
    (libc::SIGABRT, Signal::SIGABRT),
    (libc::SIGBUS, Signal::SIGBUS),
    (libc::SIGFPE, Signal::SIGFPE),
    (libc::SIGILL, Signal::SIGILL),
    (libc::SIGKILL, Signal::SIGKILL),
    (libc::SIGPIPE, Signal::SIGPIPE),
    (libc::SIGSEGV, Signal::SIGSEGV),
    (libc::SIGTRAP, Signal::SIGTRAP),
];

#[derive(Clone, Copy, Default)]
pub struct Resumption {
    pub is_step: bool,
    pub passes_signal: bool,
}

pub struct Inferior {
    pub process: Pid,
    /// What gdb has asked of single threads.
    pub resumptions: BTreeMap<Pid, Resumption>,
    /// Whether the threads of which it has asked nothing stay stopped.
    pub is_locked: bool,
    is_running: bool,
    is_detached: bool,
    /// Why it has stopped, until gdb is told.
    stop: Option<Stop>,
    /// The thread whose signal gdb has seen.
    reported: Option<Pid>,
    /// Each address that has had a breakpoint, with its own byte. A child may still have it.
    originals: BTreeMap<u64, u8>,
    breakpoints: BTreeSet<u64>,
    kept: Vec<(Pid, Event)>,
    /// Events for the tracer.
    pub released: Vec<(Pid, Event)>,
    /// The threads whose next signal gdb has let through.
    passing: BTreeSet<Pid>,
}

impl Inferior {
    /// For a process that has just been loaded. It stops after its first instruction.
    pub fn new(process: Pid) -> Self {
        let _ = change_register(process, FLAGS, |flags| flags | TRAP_FLAG);
        let (resumptions, stop, reported, originals, breakpoints, kept, released, passing) = Default::default();
        let (is_locked, is_running, is_detached) = (false, true, false);
        Self {
            process,
            resumptions,
            is_locked,
            is_running,
            is_detached,
            stop,
            reported,
            originals,
            breakpoints,
            kept,
            released,
            passing,
        }
    }

    pub fn threads(&self) -> Vec<Pid> {
        let entries = fs::read_dir(format!("/proc/{}/task", self.process)).into_iter().flatten().flatten();
        let ids = entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok()).map(Pid::from_raw);
        ids.filter(|&id| ProcessStatus::of(id).is_some_and(|status| !status.text("State").starts_with(['Z', 'X'])))
            .collect()
    }

    /// What the tracer is to handle now in place of an event, if anything.
    pub fn intercept(&mut self, id: Pid, mut event: Event) -> Option<Event> {
        match event {
            Event::Exited(_) | Event::Killed(_) => {
                self.note_end(id, event);
                return Some(event);
            }
            Event::Signal(_) if self.passing.remove(&id) => return Some(event),
            _ => {}
        }
        let is_own = ProcessStatus::of(id).is_some_and(|status| status.process() == self.process);
        let is_trap = event == Event::Signal(libc::SIGTRAP);
        let breakpoint = is_trap.then(|| self.undo_breakpoint(id, is_own)).flatten();
        let has_stepped = is_trap && end_step(id);
        if !is_own || self.is_detached {
            return Some(if breakpoint.is_some() || has_stepped { Event::Other } else { event });
        } else if event == Event::Executed {
            self.breakpoints.clear();
        }
        let is_free = self.is_running && (!self.is_locked || self.resumptions.contains_key(&id));
        let stop = match event {
            _ if breakpoint.is_some() => Some(Stop::SwBreak(tid(id))),
            Event::Signal(signal) => for_gdb(signal).map(|signal| Stop::SignalWithThread { tid: tid(id), signal }),
            _ => None,
        };
        let is_wanted = breakpoint.is_none_or(|address| self.breakpoints.contains(&address));
        if breakpoint.is_some() || has_stepped {
            // The program knows nothing of it. A thread that has come second will reach its breakpoint again.
            event = Event::Other;
        }
        match stop.filter(|_| is_free && is_wanted) {
            Some(stop) => self.halt(stop, Some(id)),
            None if is_free => return Some(event),
            None => {}
        }
        self.kept.push((id, event));
        None
    }

    fn note_end(&mut self, id: Pid, event: Event) {
        self.kept.retain(|&(other, _)| other != id);
        match event {
            Event::Exited(status) if id == self.process => self.stop = Some(Stop::Exited(status)),
            Event::Killed(signal) if id == self.process => {
                self.stop = Some(Stop::Terminated(for_gdb(signal).unwrap_or(Signal::SIGTERM)));
            }
            _ => {}
        }
    }

    /// If a thread has trapped at a breakpoint, this moves it back there. A child's copy of the breakpoint is removed.
    fn undo_breakpoint(&self, id: Pid, is_own: bool) -> Option<u64> {
        let address = ptrace::registers(id).ok()?.0[COUNTER].wrapping_sub(1);
        let original = *self.originals.get(&address).filter(|_| ptrace::is_from_kernel(id))?;
        if !is_own {
            memory(id).and_then(|memory| memory.write_all_at(&[original], address)).ok()?;
        }
        change_register(id, COUNTER, |_| address).ok().map(|()| address)
    }

    /// Stops every thread.
    pub fn halt(&mut self, stop: Stop, thread: Option<Pid>) {
        (self.is_running, self.stop, self.reported) = (false, Some(stop), thread);
    }

    /// Why it has stopped, once all its threads have.
    pub fn take_stop(&mut self) -> Option<Stop> {
        self.stop?;
        let mut running = self.threads();
        // The tracer may be holding a thread that has stopped, and will let it go.
        running.retain(|&id| self.kept.iter().all(|&(kept, _)| kept != id));
        running.iter().for_each(|&id| _ = ptrace::interrupt(id));
        running.iter().all(|&id| ptrace::registers(id).is_ok()).then(|| self.stop.take())?
    }

    pub fn resume(&mut self) {
        self.is_running = true;
        for id in self.threads() {
            let is_step = self.resumptions.get(&id).is_some_and(|resumption| resumption.is_step);
            let _ = change_register(id, FLAGS, |flags| if is_step { flags | TRAP_FLAG } else { flags & !TRAP_FLAG });
        }
        for (id, mut event) in std::mem::take(&mut self.kept) {
            let resumption = self.resumptions.get(&id);
            if self.is_locked && resumption.is_none() {
                self.kept.push((id, event));
                continue;
            } else if self.reported.take_if(|reported| *reported == id).is_some() && event != Event::Other {
                match resumption.is_some_and(|resumption| resumption.passes_signal) {
                    true => _ = self.passing.insert(id),
                    false => event = Event::Other,
                }
            }
            self.released.push((id, event));
        }
    }

    /// Lets it run as if there had been no debugger.
    pub fn detach(&mut self) {
        self.breakpoints.clone().into_iter().for_each(|address| _ = self.remove_breakpoint(address));
        (self.resumptions, self.is_locked, self.reported) = Default::default();
        self.is_detached = true;
        self.resume();
    }

    pub fn memory(&self) -> io::Result<File> {
        memory(self.threads().first().copied().unwrap_or(self.process))
    }

    pub fn add_breakpoint(&mut self, address: u64) -> io::Result<()> {
        if !self.breakpoints.contains(&address) {
            let (memory, mut original) = (self.memory()?, [0]);
            memory.read_exact_at(&mut original, address).and_then(|()| memory.write_all_at(&[INT3], address))?;
            self.originals.insert(address, original[0]);
            self.breakpoints.insert(address);
        }
        Ok(())
    }

    pub fn remove_breakpoint(&mut self, address: u64) -> io::Result<()> {
        match self.breakpoints.take(&address).and_then(|address| self.originals.get(&address)) {
            Some(&original) => self.memory()?.write_all_at(&[original], address),
            None => Ok(()),
        }
    }

    /// Memory as it is without breakpoints.
    pub fn read(&self, start: u64, bytes: &mut [u8]) -> io::Result<usize> {
        let count = self.memory()?.read_at(bytes, start)?;
        for address in self.breakpoints.range(start..start.saturating_add(count as u64)) {
            bytes[(address - start) as usize] = self.originals[address];
        }
        Ok(count)
    }
}

/// Unlike `process_vm_writev`, this can write to code.
fn memory(id: Pid) -> io::Result<File> {
    File::options().read(true).write(true).open(format!("/proc/{id}/mem"))
}

/// False if the thread was not making a step.
fn end_step(id: Pid) -> bool {
    ptrace::registers(id).is_ok_and(|registers| registers.0[FLAGS] & TRAP_FLAG != 0)
        && change_register(id, FLAGS, |flags| flags & !TRAP_FLAG).is_ok()
}

fn change_register(id: Pid, index: usize, change: impl FnOnce(u64) -> u64) -> nix::Result<()> {
    let mut registers = ptrace::registers(id)?;
    registers.0[index] = change(registers.0[index]);
    ptrace::set_registers(id, registers, registers.call().number)
}

fn for_gdb(signal: i32) -> Option<Signal> {
    SIGNALS.iter().find(|known| known.0 == signal).map(|known| known.1)
}

pub fn tid(id: Pid) -> Tid {
    Tid::new(id.as_raw() as usize).unwrap_or(Tid::MIN)
}
