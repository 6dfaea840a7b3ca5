//! Every `ioctl` of an ARM program, under a qemu-arm that drops the requests it does not know.
//!
//! When qemu maps a program or a library, achro changes the call's number in that private copy to [`CARRIER`], which
//! qemu passes to the kernel. achro sees it there, and takes the arguments from the emulated processor. If the call is
//! not for a mock device, achro puts the true number back in the register and has qemu make the call again.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::os::unix::fs::{FileExt, MetadataExt};
use std::sync::Arc;

use crate::trace::qemu::cpu::Cpu;
use crate::trace::qemu::directories::Directories;
use crate::trace::qemu::{GUEST_BASE, sites};
use nix::errno::Errno;
use nix::unistd::Pid;

use super::devices::{self, Ioctl};
use crate::diagnose::crash;
use crate::files::program;
use crate::run::World;
use crate::trace::filter::{self, Condition};
use crate::trace::thread::{Reply, Thread};

const IOCTL: u8 = 54;
/// `setresgid` for 16-bit ids, which no C library for the kits uses.
const CARRIER: u8 = 170;
/// The same for 32-bit ids.
const SETRESGID32: u32 = 210;
/// The errno at which qemu goes back to the program's `svc` instruction.
const RESTART: i64 = 512;
const MOST_FILES: usize = 256;

/// A file's device, inode, length and time of change.
type FileId = (u64, u64, u64, i64, i64);

#[derive(Default)]
pub struct Emulation {
    /// Processes that have just become qemu, and whose `mmap` calls do not come to achro yet.
    unwatched: BTreeSet<Pid>,
    /// The address of each thread's processor.
    cpus: BTreeMap<Pid, u64>,
    sites: BTreeMap<FileId, Arc<[u64]>>,
    directories: Directories,
}

impl Emulation {
    pub fn note_exec(&mut self, thread: &Thread) {
        self.forget(thread.id);
        if program::is_emulated(thread) {
            self.unwatched.insert(thread.id);
        }
    }

    pub fn forget(&mut self, id: Pid) {
        self.unwatched.remove(&id);
        self.cpus.remove(&id);
    }

    /// None for a call that is nothing special to qemu.
    pub fn answer(&mut self, world: &World, thread: &mut Thread) -> nix::Result<Option<Reply>> {
        if self.unwatched.remove(&thread.id) {
            let of_a_file = Condition::LacksBit(3, libc::MAP_ANONYMOUS as u32);
            let rules = [
                filter::rule(libc::SYS_mmap, &[of_a_file]),
                filter::rule(libc::SYS_setresgid, &[]),
                filter::rule(libc::SYS_kill, &[]),
                Directories::rules(),
            ];
            // The thread then makes its own call again.
            return thread.add_filter(&filter::of_rules(rules.concat())).map(|()| Some(Reply::Pass));
        }
        match thread.call.number {
            libc::SYS_setresgid if program::is_emulated(thread) => self.ioctl(world, thread).map(Some),
            libc::SYS_mmap if program::is_emulated(thread) => self.map(thread),
            libc::SYS_getdents64 if program::is_emulated(thread) => self.directories.list(thread).map(Some),
            libc::SYS_lseek => Ok(self.directories.seek(thread).filter(|_| program::is_emulated(thread))),
            // This is how qemu ends itself when the program has crashed.
            libc::SYS_kill
                if program::is_emulated(thread)
                    && thread.proc(format_args!("task/{}", thread.call.int(0))).exists() =>
            {
                crash::report(thread, thread.call.int(1)).into_iter().for_each(|line| world.warn_once(line));
                Ok(None)
            }
            _ => Ok(None),
        }
    }

    /// The emulated processor of a thread that is in one of these system calls of the ARM program.
    pub fn cpu_in(&mut self, thread: &Thread, numbers: &[u32]) -> Option<Cpu> {
        let is_in_call = |cpu: &Cpu| numbers.contains(&cpu.call_number());
        if let Some(known) = self.cpus.get(&thread.id).and_then(|&address| Cpu::at(thread, address)) {
            return Some(known).filter(is_in_call);
        }
        let cpu = Cpu::find(thread, is_in_call)?;
        self.cpus.insert(thread.id, cpu.address);
        Some(cpu)
    }

    fn ioctl(&mut self, world: &World, thread: &mut Thread) -> nix::Result<Reply> {
        // Without the processor, the kernel must not get the call: as root, it would change the group.
        let cpu = self.cpu_in(thread, &[CARRIER.into(), SETRESGID32]).ok_or(Errno::ENOSYS)?;
        if cpu.call_number() == SETRESGID32 {
            return Ok(Reply::Pass);
        }
        let [fd, request, value, ..] = cpu.registers;
        let ioctl = Ioctl { fd: fd as i32, request, value: value.into(), base: GUEST_BASE, word_size: 4 };
        match devices::ioctl(world, thread, &ioctl)? {
            Reply::Pass => cpu.set_call_number(thread, IOCTL.into()).map(|()| Reply::Return(-RESTART)),
            reply => Ok(reply),
        }
    }

    fn map(&mut self, thread: &mut Thread) -> nix::Result<Option<Reply>> {
        let arguments @ [_, length, _, _, _, offset] = thread.call.arguments;
        let is_private_file =
            thread.call.int(3) & (libc::MAP_PRIVATE | libc::MAP_SHARED | libc::MAP_ANONYMOUS) == libc::MAP_PRIVATE;
        let sites = if is_private_file { self.sites_in(thread, thread.call.int(4)) } else { None };
        let mapped = sites.iter().flat_map(|sites| sites.iter());
        let places: Vec<_> =
            mapped.filter_map(|site| site.checked_sub(offset)).filter(|&place| place < length).collect();
        if places.is_empty() {
            return Ok(None);
        }
        let address = thread.run(libc::SYS_mmap, &arguments)?;
        // Unlike `process_vm_writev`, this can write to a read-only mapping. The file itself does not change.
        if let Ok(memory) = File::options().write(true).open(thread.proc("mem")) {
            for place in places {
                let _ = memory.write_at(&[CARRIER], address + place);
            }
        }
        Ok(Some(Reply::Return(address as i64)))
    }

    fn sites_in(&mut self, thread: &Thread, fd: i32) -> Option<Arc<[u64]>> {
        let path = thread.proc(format_args!("fd/{fd}"));
        let file = std::fs::metadata(&path).ok().filter(std::fs::Metadata::is_file)?;
        let id = (file.dev(), file.ino(), file.len(), file.ctime(), file.ctime_nsec());
        if self.sites.len() == MOST_FILES {
            self.sites.clear();
        }
        let find = || File::open(path).map(|file| sites::find(&file, IOCTL)).unwrap_or_default().into();
        Some(self.sites.entry(id).or_insert_with(find).clone())
    }
}
