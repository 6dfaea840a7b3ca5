//! A thread of the program, stopped at the start of a call: its memory, calls made in its name, and the reply.

use std::collections::VecDeque;
use std::ffi::{OsString, c_long};
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::path::{Path, PathBuf};

use nix::errno::Errno;
use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;

use super::filter::Filter;
use super::memory;
use super::ptrace::{self, Event};
use super::registers::{Call, Registers};
use super::wait::Wait;

pub const PAGE: u64 = 4096;
/// The bytes below the stack pointer that a function may be using.
const RED_ZONE: u64 = 128;
const SHORT_PATH: usize = 128;
const NO_CALL: c_long = -1;

/// Events that have been taken from the kernel and are still to be handled.
pub type Backlog = VecDeque<(Pid, Event)>;

pub enum Reply {
    /// The kernel makes the call as it is.
    Pass,
    Return(i64),
    /// The kernel makes another call, which may block.
    Instead(Call, Afterwards),
    Wait(Wait),
    /// A program can make this call in a loop that never sleeps, so it may be kept for a while. Then it gets this
    /// result, or without one the kernel makes the call.
    Polled(Option<i64>),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Afterwards {
    KeepResult,
    Give(i64),
}

/// What does not change between two of a thread's `exec` calls.
#[derive(Clone, Copy)]
pub struct Identity {
    pub id: Pid,
    pub process: Pid,
    /// Whether it is one of qemu's.
    pub is_emulated: bool,
}

/// A thread as it entered a call. None of these methods lets it run.
#[derive(Clone, Copy)]
pub struct Entry {
    pub id: Pid,
    registers: Registers,
}

impl Entry {
    pub fn call(&self) -> Call {
        self.registers.call()
    }

    /// The call is not made.
    pub fn skip(&self, result: i64) -> nix::Result<()> {
        ptrace::set_registers(self.id, self.registers.with_result(result), NO_CALL)
    }

    /// The thread must be stepped to the end of the other call, and there be given `end` or `repeat`.
    pub fn replace(&self, other: &Call) -> nix::Result<()> {
        ptrace::set_registers(self.id, self.registers.with_arguments(other), other.number)
    }

    /// If a signal has come between, the kernel restarts the thread's own call or fails it, as usual.
    pub fn end(&self, result: i64) -> nix::Result<()> {
        ptrace::set_registers(self.id, self.registers.with_result(result), self.call().number)
    }

    pub fn repeat(&self) -> nix::Result<()> {
        ptrace::set_registers(self.id, self.registers.rewound(&self.call()), NO_CALL)
    }
}

pub struct Thread<'a> {
    pub id: Pid,
    pub call: Call,
    pub is_emulated: bool,
    process: Pid,
    /// Whether a filter picked out the last call made by `run`.
    pub was_picked: bool,
    registers: Registers,
    scratch: u64,
    /// Set once `run` has used up the thread's own entry into the kernel.
    signal_mask: Option<u64>,
    missed_stop: bool,
    backlog: &'a mut Backlog,
}

impl<'a> Thread<'a> {
    pub fn new(Identity { id, process, is_emulated }: Identity, backlog: &'a mut Backlog) -> nix::Result<Self> {
        let registers = ptrace::registers(id)?;
        let (call, scratch) = (registers.call(), registers.stack().saturating_sub(RED_ZONE));
        let (was_picked, signal_mask, missed_stop) = Default::default();
        Ok(Self { id, call, is_emulated, process, was_picked, registers, scratch, signal_mask, missed_stop, backlog })
    }

    pub fn registers(&self) -> &Registers {
        &self.registers
    }

    /// The process that it belongs to.
    pub fn process(&self) -> Pid {
        self.process
    }

    /// One of its files in `/proc`.
    pub fn proc(&self, name: impl std::fmt::Display) -> PathBuf {
        format!("/proc/{}/{name}", self.id).into()
    }

    /// Fills as much of `bytes` as is mapped.
    pub fn read_some(&self, address: u64, bytes: &mut [u8]) -> nix::Result<usize> {
        memory::read_some(self.id, address, bytes)
    }

    pub fn read(&self, address: u64, length: usize) -> nix::Result<Vec<u8>> {
        memory::read(self.id, address, length)
    }

    pub fn read_words<const COUNT: usize>(&self, address: u64) -> nix::Result<[u64; COUNT]> {
        memory::read_words(self.id, address)
    }

    pub fn read_word(&self, address: u64) -> nix::Result<u64> {
        self.read_words(address).map(|[word]| word)
    }

    pub fn read_path(&self, address: u64) -> nix::Result<PathBuf> {
        let mut bytes = [0; libc::PATH_MAX as usize];
        // Each page of the thread's that is read takes time, and most paths are short.
        let mut count = self.read_some(address, &mut bytes[..SHORT_PATH])?;
        if !bytes[..count].contains(&0) {
            count = self.read_some(address, &mut bytes)?;
        }
        let length = bytes[..count].iter().position(|&byte| byte == 0).ok_or(Errno::ENAMETOOLONG)?;
        Ok(OsString::from_vec(bytes[..length].to_vec()).into())
    }

    pub fn write(&self, address: u64, bytes: &[u8]) -> nix::Result<()> {
        memory::write(self.id, address, bytes)
    }

    /// A null address means that the program does not want them.
    pub fn write_words(&self, address: u64, words: &[u64]) -> nix::Result<()> {
        if address == 0 { Ok(()) } else { self.write(address, &memory::bytes_of(words)) }
    }

    /// Puts bytes below its stack for the length of this call, and gives their address.
    pub fn push(&mut self, bytes: &[u8]) -> nix::Result<u64> {
        self.scratch = self.scratch.saturating_sub(bytes.len().max(16) as u64) & !15;
        if self.write(self.scratch, bytes).is_err() {
            // Only a write by the thread itself makes its stack grow.
            self.run(libc::SYS_clock_gettime, &[libc::CLOCK_MONOTONIC as u64, self.scratch])?;
            self.write(self.scratch, bytes)?;
        }
        Ok(self.scratch)
    }

    pub fn push_words(&mut self, words: &[u64]) -> nix::Result<u64> {
        self.push(&memory::bytes_of(words))
    }

    pub fn push_path(&mut self, path: impl AsRef<Path>) -> nix::Result<u64> {
        self.push(&[path.as_ref().as_os_str().as_bytes(), &[0]].concat())
    }

    /// Has the thread make a call that does not block, and gives its result.
    pub fn run(&mut self, number: c_long, arguments: &[u64]) -> nix::Result<u64> {
        self.check_alive()?;
        let call = Call::new(number, arguments);
        let mut boundaries = if self.signal_mask.is_none() {
            // A signal's handler would run with these registers.
            self.signal_mask = Some(ptrace::swap_signal_mask(self.id, u64::MAX)?);
            ptrace::set_registers(self.id, self.registers.with_arguments(&call), number).map(|()| 1)?
        } else {
            ptrace::set_registers(self.id, self.registers.rewound(&call), NO_CALL).map(|()| 2)?
        };
        self.was_picked = false;
        while boundaries > 0 {
            match self.step()? {
                Event::Boundary => boundaries -= 1,
                Event::Filtered => self.was_picked = true,
                _ => {}
            }
        }
        match ptrace::registers(self.id)?.result() {
            error @ -4095..0 => Err(Errno::from_raw(-error as i32)),
            result => Ok(result as u64),
        }
    }

    fn step(&mut self) -> nix::Result<Event> {
        ptrace::step(self.id, 0)?;
        let event = self.next_event()?;
        match event {
            Event::Signal(libc::SIGSTOP) | Event::Suspended => self.missed_stop = true,
            // Only a fault gets past the mask, and it would come again for ever.
            Event::Signal(_) => return Err(Errno::EFAULT),
            _ => {}
        }
        Ok(event)
    }

    /// Adds a filter for its whole process, and for the processes that this starts.
    pub fn add_filter(&mut self, filter: &Filter) -> nix::Result<()> {
        let code = self.push(&filter.to_bytes())?;
        let header = self.push_words(&[filter.0.len() as u64, code])?;
        match self
            .run(libc::SYS_seccomp, &[libc::SECCOMP_SET_MODE_FILTER.into(), libc::SECCOMP_FILTER_FLAG_TSYNC, header])
        {
            Ok(0) => Ok(()),
            _ => Err(Errno::ENOMEM),
        }
    }

    /// A stopped thread has a further event only if it is gone, and its id may be another's by now.
    fn check_alive(&self) -> nix::Result<()> {
        if self.backlog.iter().any(|&(id, _)| id == self.id) { Err(Errno::ESRCH) } else { Ok(()) }
    }

    /// Waits for every thread, because the end of a main thread is not reported before that of the others.
    fn next_event(&mut self) -> nix::Result<Event> {
        loop {
            let (id, event) = ptrace::wait(true).ok_or(Errno::ESRCH)?;
            let is_gone = matches!(event, Event::Exited(_) | Event::Killed(_) | Event::Executed);
            if id == self.id && !is_gone {
                return Ok(event);
            }
            self.backlog.push_back((id, event));
            if id == self.id {
                return Err(Errno::ESRCH);
            }
        }
    }

    /// Undoes what `run` has changed. Unless the reply is a plain result, the thread is back at the entry of its call,
    /// so that no handler is asked twice.
    pub fn finish(mut self, reply: &Reply) -> nix::Result<Entry> {
        let entry = Entry { id: self.id, registers: self.registers };
        self.check_alive()?;
        if let Some(mask) = self.signal_mask {
            if !matches!(reply, Reply::Return(_)) {
                entry.repeat()?;
                while self.step()? != Event::Filtered {}
            }
            ptrace::swap_signal_mask(self.id, mask)?;
        }
        if self.missed_stop {
            kill(self.id, Signal::SIGSTOP)?;
        }
        Ok(entry)
    }
}
