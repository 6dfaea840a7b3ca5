//! The call in which a thread sleeps in the kernel.

use std::ffi::c_long;

use nix::unistd::Pid;

use super::memory;
use super::registers::Call;

#[cfg(target_arch = "x86_64")]
const POLLS: &[c_long] = &[libc::SYS_ppoll, libc::SYS_poll];
#[cfg(target_arch = "x86_64")]
const SELECTS: &[c_long] = &[libc::SYS_pselect6, libc::SYS_select];
#[cfg(target_arch = "x86_64")]
const EPOLLS: &[c_long] = &[libc::SYS_epoll_pwait, libc::SYS_epoll_pwait2, libc::SYS_epoll_wait];
#[cfg(not(target_arch = "x86_64"))]
const POLLS: &[c_long] = &[libc::SYS_ppoll];
#[cfg(not(target_arch = "x86_64"))]
const SELECTS: &[c_long] = &[libc::SYS_pselect6];
#[cfg(not(target_arch = "x86_64"))]
const EPOLLS: &[c_long] = &[libc::SYS_epoll_pwait, libc::SYS_epoll_pwait2];

const READS: [c_long; 4] = [libc::SYS_read, libc::SYS_readv, libc::SYS_recvfrom, libc::SYS_recvmsg];
const MOST_DESCRIPTORS: usize = 1024;

pub struct Blocked {
    id: Pid,
    pub call: Call,
}

impl Blocked {
    /// None if the thread is running.
    pub fn of(id: Pid) -> Option<Self> {
        let text = std::fs::read_to_string(format!("/proc/{id}/syscall")).ok()?;
        let mut words = text.split_whitespace();
        let number = words.next()?.parse().ok()?;
        let arguments: Vec<_> =
            words.filter_map(|word| u64::from_str_radix(word.strip_prefix("0x")?, 16).ok()).collect();
        Some(Self { id, call: Call::new(number, &arguments) })
    }

    pub fn is_read(&self) -> bool {
        READS.contains(&self.call.number)
    }

    /// Whether it is `poll`, `select` or the like, on at least one descriptor.
    pub fn is_poll(&self) -> bool {
        !self.is_read() && !self.awaited_descriptors().is_empty()
    }

    /// Those on which it waits for input.
    pub fn awaited_descriptors(&self) -> Vec<i32> {
        let (call, count) = (self.call, |index| (self.call.int(index).max(0) as usize).min(MOST_DESCRIPTORS));
        let read = |index: usize, length| memory::read(self.id, call.arguments[index], length).unwrap_or_default();
        if self.is_read() {
            vec![call.int(0)]
        } else if POLLS.contains(&call.number) {
            let entries = read(0, count(1) * size_of::<libc::pollfd>());
            entries
                .as_chunks::<8>()
                .0
                .iter()
                .map(|&entry| i64::from_le_bytes(entry) as i32)
                .filter(|&fd| fd >= 0)
                .collect()
        } else if SELECTS.contains(&call.number) {
            let set = read(1, count(0).div_ceil(8));
            (0..8 * set.len()).filter(|fd| set[fd / 8] >> (fd % 8) & 1 == 1).map(|fd| fd as i32).collect()
        } else if EPOLLS.contains(&call.number) {
            let info = std::fs::read_to_string(format!("/proc/{}/fdinfo/{}", self.id, call.int(0))).unwrap_or_default();
            info.lines().filter_map(|line| line.strip_prefix("tfd:")?.split_whitespace().next()?.parse().ok()).collect()
        } else {
            Vec::new()
        }
    }
}
