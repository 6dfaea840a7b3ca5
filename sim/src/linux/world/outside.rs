//! Whether the program talks to something outside the run. That lives in real time, so the run then does too.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::PathBuf;

use nix::unistd::Pid;

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Address {
    /// On this machine.
    Port(u16),
    Unix(Vec<u8>),
    Remote,
}

#[derive(Default)]
pub struct Outside {
    pub has_real_port: bool,
    bound: BTreeSet<Address>,
    /// Bound ports that no process of the run has called, each with its process. Their clients must be outside.
    uncalled: BTreeMap<u16, Pid>,
    /// The inode of each socket that leads outside, with the file in `/proc` at which it was last seen.
    sockets: BTreeMap<u64, PathBuf>,
}

impl Outside {
    pub fn note_bound(&mut self, address: Address, process: Pid) {
        if let Address::Port(port) = address {
            self.uncalled.insert(port, process);
        }
        self.bound.insert(address);
    }

    /// `socket` is the descriptor's file in `/proc`.
    pub fn note_called(&mut self, address: &Address, socket: PathBuf) {
        if let Address::Port(port) = address {
            self.uncalled.remove(port);
        }
        if let Some(file) = socket.metadata().ok().filter(|_| !self.bound.contains(address)) {
            self.sockets.insert(file.ino(), socket);
        }
    }

    pub fn is_talking(&mut self, threads: impl Iterator<Item = Pid> + Clone) -> bool {
        self.uncalled.retain(|_, owner| threads.clone().any(|id| id == *owner));
        self.sockets.retain(|&inode, place| {
            let is_socket = |path: &PathBuf| path.metadata().is_ok_and(|file| file.ino() == inode);
            // A child may have it now, or another descriptor.
            let folders = threads.clone().filter_map(|id| fs::read_dir(format!("/proc/{id}/fd")).ok());
            let mut descriptors = folders.flatten().flatten().map(|entry| entry.path());
            is_socket(place) || descriptors.find(is_socket).map(|found| *place = found).is_some()
        });
        self.has_real_port || !self.uncalled.is_empty() || !self.sockets.is_empty()
    }
}
