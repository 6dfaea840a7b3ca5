//! gdb's requests, as the `gdbstub` crate hands them over.

use std::convert::Infallible;
use std::fs::File;
use std::os::unix::fs::FileExt;

use gdbstub::common::{Signal, Tid};
use gdbstub::target::ext::auxv::{Auxv, AuxvOps};
use gdbstub::target::ext::base::BaseOps;
use gdbstub::target::ext::base::multithread::{
    MultiThreadBase, MultiThreadResume, MultiThreadResumeOps, MultiThreadSchedulerLocking,
    MultiThreadSchedulerLockingOps, MultiThreadSingleStep, MultiThreadSingleStepOps,
};
use gdbstub::target::ext::breakpoints::{Breakpoints, BreakpointsOps, SwBreakpoint, SwBreakpointOps};
use gdbstub::target::{Target, TargetResult};
use nix::unistd::Pid;

use super::inferior::{Inferior, Resumption, tid};
use super::registers::{Packet, X86_64};

fn pid(id: Tid) -> Pid {
    Pid::from_raw(id.get() as i32)
}

impl Target for Inferior {
    type Arch = X86_64;
    type Error = Infallible;

    fn base_ops(&mut self) -> BaseOps<'_, X86_64, Infallible> {
        BaseOps::MultiThread(self)
    }

    fn support_breakpoints(&mut self) -> Option<BreakpointsOps<'_, Self>> {
        Some(self)
    }

    fn support_auxv(&mut self) -> Option<AuxvOps<'_, Self>> {
        Some(self)
    }
}

impl MultiThreadBase for Inferior {
    fn read_registers(&mut self, registers: &mut Packet, id: Tid) -> TargetResult<(), Self> {
        Packet::read(pid(id)).map(|read| *registers = read).map_err(|_| ().into())
    }

    fn write_registers(&mut self, registers: &Packet, id: Tid) -> TargetResult<(), Self> {
        registers.write(pid(id)).map_err(|_| ().into())
    }

    fn read_addrs(&mut self, start: u64, bytes: &mut [u8], _: Tid) -> TargetResult<usize, Self> {
        Ok(self.read(start, bytes)?)
    }

    fn write_addrs(&mut self, start: u64, bytes: &[u8], _: Tid) -> TargetResult<(), Self> {
        Ok(self.memory()?.write_all_at(bytes, start)?)
    }

    fn list_active_threads(&mut self, each: &mut dyn FnMut(Tid)) -> Result<(), Infallible> {
        self.threads().into_iter().map(tid).for_each(each);
        Ok(())
    }

    fn support_resume(&mut self) -> Option<MultiThreadResumeOps<'_, Self>> {
        Some(self)
    }
}

impl MultiThreadResume for Inferior {
    fn resume(&mut self) -> Result<(), Infallible> {
        Inferior::resume(self);
        Ok(())
    }

    fn clear_resume_actions(&mut self) -> Result<(), Infallible> {
        (self.resumptions, self.is_locked) = Default::default();
        Ok(())
    }

    fn set_resume_action_continue(&mut self, id: Tid, signal: Option<Signal>) -> Result<(), Infallible> {
        self.resumptions.insert(pid(id), Resumption { is_step: false, passes_signal: signal.is_some() });
        Ok(())
    }

    fn support_single_step(&mut self) -> Option<MultiThreadSingleStepOps<'_, Self>> {
        Some(self)
    }

    fn support_scheduler_locking(&mut self) -> Option<MultiThreadSchedulerLockingOps<'_, Self>> {
        Some(self)
    }
}

impl MultiThreadSingleStep for Inferior {
    fn set_resume_action_step(&mut self, id: Tid, signal: Option<Signal>) -> Result<(), Infallible> {
        self.resumptions.insert(pid(id), Resumption { is_step: true, passes_signal: signal.is_some() });
        Ok(())
    }
}

impl MultiThreadSchedulerLocking for Inferior {
    fn set_resume_action_scheduler_lock(&mut self) -> Result<(), Infallible> {
        self.is_locked = true;
        Ok(())
    }
}

impl Breakpoints for Inferior {
    fn support_sw_breakpoint(&mut self) -> Option<SwBreakpointOps<'_, Self>> {
        Some(self)
    }
}

impl SwBreakpoint for Inferior {
    fn add_sw_breakpoint(&mut self, address: u64, _: usize) -> TargetResult<bool, Self> {
        Ok(self.add_breakpoint(address).is_ok())
    }

    fn remove_sw_breakpoint(&mut self, address: u64, _: usize) -> TargetResult<bool, Self> {
        Ok(self.remove_breakpoint(address).is_ok())
    }
}

/// From this gdb learns where the program and its loader are.
impl Auxv for Inferior {
    fn get_auxv(&self, offset: u64, length: usize, bytes: &mut [u8]) -> TargetResult<usize, Self> {
        let length = length.min(bytes.len());
        Ok(File::open(format!("/proc/{}/auxv", self.process))?.read_at(&mut bytes[..length], offset)?)
    }
}
