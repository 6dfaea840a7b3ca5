//! What achro has found out about the qemu processes of a run.

use std::collections::BTreeMap;
use std::fs::File;
use std::os::unix::fs::MetadataExt;
use std::sync::Arc;

use nix::unistd::Pid;

use crate::trace::qemu::cpu::Cpu;
use crate::trace::qemu::directories::Directories;
use crate::trace::qemu::sites;
use crate::trace::thread::Thread;

const MOST_FILES: usize = 256;

/// A file's device, inode, length and time of change.
type FileId = (u64, u64, u64, i64, i64);

#[derive(Default)]
pub struct Emulation {
    /// The address of each thread's processor.
    cpus: BTreeMap<Pid, u64>,
    sites: BTreeMap<FileId, Arc<[u64]>>,
    pub directories: Directories,
}

impl Emulation {
    pub fn forget(&mut self, id: Pid) {
        self.cpus.remove(&id);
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

    /// Where the file behind a descriptor loads the number of a system call.
    pub fn sites_in(&mut self, thread: &Thread, fd: i32, number: u8) -> Option<Arc<[u64]>> {
        let path = thread.proc(format_args!("fd/{fd}"));
        let file = std::fs::metadata(&path).ok().filter(std::fs::Metadata::is_file)?;
        let id = (file.dev(), file.ino(), file.len(), file.ctime(), file.ctime_nsec());
        if self.sites.len() == MOST_FILES {
            self.sites.clear();
        }
        let find = || File::open(path).map(|file| sites::find(&file, number)).unwrap_or_default().into();
        Some(self.sites.entry(id).or_insert_with(find).clone())
    }
}
