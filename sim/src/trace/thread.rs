//! A thread of the program, stopped at the start of a call: its memory, calls made in its name, and the reply.

use std::collections::VecDeque;
use std::ffi::{OsString, c_long};
use std::io::{IoSlice, IoSliceMut};
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::path::{Path, PathBuf};

use nix::errno::Errno;
use nix::sys::signal::{Signal, kill};
use nix::sys::uio::{RemoteIoVec, process_vm_readv, process_vm_writev};
use nix::unistd::Pid;

use super::filter::Instruction;
use super::process_status::ProcessStatus;
use super::ptrace::{self, Event};
use super::registers::{Call, Registers};

pub const PAGE: u64 = 4096;
/// The bytes below the stack pointer that a function may be using.
const RED_ZONE: u64 = 128;
const NO_CALL: c_long = -1;

/// Events that have been taken from the kernel and are still to be handled.
pub type Backlog = VecDeque<(Pid, Event)>;

pub enum Reply {
    /// The kernel makes the call as it is.
    Pass,
    Return(i64),
    /// The kernel makes another call, which may block.
    Instead(Call, Afterwards),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Afterwards {
    KeepResult,
    /// The other call only spends the time that the hardware would take.
    Succeed,
    /// The other call waits until the device has something to read. If it succeeds, the thread makes its own again.
    TryAgain,
    /// The other call waits for room in a device's buffer. Then the thread makes its own again.
    Repeat,
    /// The other call waits while a device uses what it was given. Then the thread's own gives this result.
    Give(i64),
}

/// A thread that is inside a call that was made `Instead`.
pub struct ReplacedCall {
    registers: Registers,
    pub afterwards: Afterwards,
}

impl ReplacedCall {
    pub fn end(self, id: Pid) -> nix::Result<()> {
        let (result, call) = (ptrace::registers(id)?.result(), self.registers.call());
        match self.afterwards {
            Afterwards::Succeed => ptrace::set_registers(id, self.registers.with_result(0), NO_CALL),
            Afterwards::Give(result) => ptrace::set_registers(id, self.registers.with_result(result), NO_CALL),
            Afterwards::Repeat => ptrace::set_registers(id, self.registers.rewound(&call), NO_CALL),
            Afterwards::TryAgain if result > 0 => ptrace::set_registers(id, self.registers.rewound(&call), NO_CALL),
            // If a signal has come between, the kernel restarts the thread's own call or fails it, as usual.
            _ => ptrace::set_registers(id, self.registers.with_result(result), call.number),
        }
    }
}

pub struct Thread<'a> {
    pub id: Pid,
    pub call: Call,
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
    pub fn new(id: Pid, backlog: &'a mut Backlog) -> nix::Result<Self> {
        let registers = ptrace::registers(id)?;
        let (call, scratch) = (registers.call(), registers.stack().saturating_sub(RED_ZONE));
        Ok(Self { id, call, was_picked: false, registers, scratch, signal_mask: None, missed_stop: false, backlog })
    }

    pub fn registers(&self) -> &Registers {
        &self.registers
    }

    /// The process that it belongs to.
    pub fn process(&self) -> Pid {
        ProcessStatus::of(self.id).map_or(self.id, |status| status.process())
    }

    /// One of its files in `/proc`.
    pub fn proc(&self, name: impl std::fmt::Display) -> PathBuf {
        format!("/proc/{}/{name}", self.id).into()
    }

    /// Fills as much of `bytes` as is mapped.
    pub fn read_some(&self, address: u64, bytes: &mut [u8]) -> nix::Result<usize> {
        let span = RemoteIoVec { base: address as usize, len: bytes.len() };
        process_vm_readv(self.id, &mut [IoSliceMut::new(bytes)], &[span])
    }

    pub fn read(&self, address: u64, length: usize) -> nix::Result<Vec<u8>> {
        let mut bytes = vec![0; length];
        (self.read_some(address, &mut bytes)? == length).then_some(bytes).ok_or(Errno::EFAULT)
    }

    pub fn read_word(&self, address: u64) -> nix::Result<u64> {
        Ok(u64::from_ne_bytes(self.read(address, 8)?.try_into().map_err(|_| Errno::EFAULT)?))
    }

    pub fn read_path(&self, address: u64) -> nix::Result<PathBuf> {
        let mut bytes = [0; libc::PATH_MAX as usize];
        let count = self.read_some(address, &mut bytes)?;
        let length = bytes[..count].iter().position(|&byte| byte == 0).ok_or(Errno::ENAMETOOLONG)?;
        Ok(OsString::from_vec(bytes[..length].to_vec()).into())
    }

    pub fn write(&self, address: u64, bytes: &[u8]) -> nix::Result<()> {
        let span = RemoteIoVec { base: address as usize, len: bytes.len() };
        let count = process_vm_writev(self.id, &[IoSlice::new(bytes)], &[span])?;
        (count == bytes.len()).then_some(()).ok_or(Errno::EFAULT)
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
        self.push(&words.iter().flat_map(|word| word.to_ne_bytes()).collect::<Vec<_>>())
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
            ptrace::step(self.id)?;
            match self.next_event()? {
                Event::Boundary => boundaries -= 1,
                Event::Filtered => self.was_picked = true,
                Event::Signal(libc::SIGSTOP) | Event::Suspended => self.missed_stop = true,
                // Only a fault gets past the mask, and it would come again for ever.
                Event::Signal(_) => return Err(Errno::EFAULT),
                _ => {}
            }
        }
        match ptrace::registers(self.id)?.result() {
            error @ -4095..0 => Err(Errno::from_raw(-error as i32)),
            result => Ok(result as u64),
        }
    }

    /// Adds a filter for its whole process, and for the processes that this starts.
    pub fn add_filter(&mut self, filter: &[Instruction]) -> nix::Result<()> {
        let code = self.push(&filter.iter().flat_map(|instruction| instruction.to_bytes()).collect::<Vec<_>>())?;
        let header = self.push_words(&[filter.len() as u64, code])?;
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

    /// Lets the thread go on. A replaced call must be ended at its next boundary.
    pub fn reply(self, reply: Reply) -> nix::Result<Option<ReplacedCall>> {
        let Self { id, registers, call, .. } = self;
        self.check_alive()?;
        if let Some(mask) = self.signal_mask {
            ptrace::swap_signal_mask(id, mask)?;
        }
        if self.missed_stop {
            kill(id, Signal::SIGSTOP)?;
        }
        match reply {
            Reply::Return(result) => ptrace::set_registers(id, registers.with_result(result), NO_CALL)?,
            _ if self.signal_mask.is_some() => ptrace::set_registers(id, registers.rewound(&call), NO_CALL)?,
            Reply::Pass => {}
            Reply::Instead(other, afterwards) => {
                ptrace::set_registers(id, registers.with_arguments(&other), other.number)?;
                return ptrace::step(id).map(|()| Some(ReplacedCall { registers, afterwards }));
            }
        }
        ptrace::resume(id, 0).map(|()| None)
    }
}
