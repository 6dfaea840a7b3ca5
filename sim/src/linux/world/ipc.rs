//! The System V objects and POSIX queues that a run has made. They are removed with it.

#![allow(unsafe_code)]

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::{CString, c_long};
use std::hash::{BuildHasher, RandomState};
use std::sync::Mutex;

use crate::sync::lock;

pub struct Ipc {
    /// What makes its keys and names differ from those of other runs.
    pub salt: u32,
    /// Each by the call that removes it and its id, with whether the program has done that.
    pub objects: Mutex<BTreeMap<(c_long, i32), bool>>,
    pub queues: Mutex<BTreeSet<CString>>,
}

impl Default for Ipc {
    fn default() -> Self {
        Self { salt: RandomState::new().hash_one(0) as u32, objects: Mutex::default(), queues: Mutex::default() }
    }
}

impl Drop for Ipc {
    fn drop(&mut self) {
        for (&(control, id), _) in lock(&self.objects).iter().filter(|(_, is_removed)| !**is_removed) {
            // SAFETY: IPC_RMID is 0 in whichever place the call has its command, and takes no buffer.
            unsafe { libc::syscall(control, c_long::from(id), 0_usize, 0_usize, 0_usize) };
        }
        for name in lock(&self.queues).iter() {
            // SAFETY: the name ends with a NUL, and outlives the call.
            unsafe { libc::syscall(libc::SYS_mq_unlink, name.as_ptr()) };
        }
    }
}
