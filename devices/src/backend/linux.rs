//! The real system calls, and all of this crate's unsafe code. None is newer than Linux 3.4.

#![allow(unsafe_code)]

use std::ffi::c_void;
use std::fs::{self, File};
use std::io::{self, Read};
use std::num::NonZeroUsize;
use std::os::fd::{AsFd, BorrowedFd, IntoRawFd, OwnedFd};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::ptr::NonNull;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use nix::errno::Errno;
use nix::fcntl::{self, OFlag};
use nix::poll::{PollFd, PollFlags, PollTimeout};
use nix::sys::inotify::{AddWatchFlags, InitFlags, Inotify};
use nix::sys::mman::{self, MapFlags, ProtFlags};
use nix::sys::stat::{self, Mode};
use nix::unistd;

use super::{Access, Argument, Entry, Fd, Memory, Os};
use crate::lock;

/// Longer than the longest transfer on a slow bus; so a stopped program that holds the lock cannot block others.
const BUS_TIMEOUT_MS: u32 = 250;
const TEXT_FILE_LIMIT: u64 = 1 << 20;
const MODULE_LIMIT: u64 = 16 << 20;
const EVERYONE: u32 = 0o666;
/// Actions of `syslog(2)`.
const LOG_READ_ALL: i32 = 3;
const LOG_SIZE: i32 = 10;

pub struct Linux {
    started: Instant,
    wake_reader: OwnedFd,
    wake_writer: OwnedFd,
    /// The file that programs lock around a transfer. Every user can open it, and it needs no writable disk.
    bus: Mutex<Option<File>>,
}

impl Linux {
    pub fn new() -> io::Result<Self> {
        let (wake_reader, wake_writer) = unistd::pipe2(OFlag::O_CLOEXEC | OFlag::O_NONBLOCK)?;
        let bus = Mutex::new(File::open("/proc/devices").ok());
        Ok(Self { started: Instant::now(), wake_reader, wake_writer, bus })
    }

    /// Waits until one of `files` has input, and tells whether the first one has.
    fn poll(&self, files: &[BorrowedFd], deadline: Option<Duration>) -> io::Result<bool> {
        let timeout = deadline.map_or(PollTimeout::NONE, |deadline| {
            // Rounded up: waking early would spin through the last millisecond.
            let left = deadline.saturating_sub(self.now()).saturating_add(Duration::from_nanos(999_999));
            PollTimeout::try_from(left).unwrap_or(PollTimeout::MAX)
        });
        let mut polled: Vec<_> = files.iter().map(|&file| PollFd::new(file, PollFlags::POLLIN)).collect();
        match nix::poll::poll(&mut polled, timeout) {
            Ok(_) | Err(Errno::EINTR) => Ok(polled.first().and_then(PollFd::any) == Some(true)),
            Err(errno) => Err(errno.into()),
        }
    }
}

fn borrow<'a>(fd: Fd) -> BorrowedFd<'a> {
    // SAFETY: each caller holds the `Descriptor` that owns `fd`, which closes it only when it is dropped.
    unsafe { BorrowedFd::borrow_raw(fd) }
}

/// At most `limit` bytes of a file. A pipe under that name must not make the program wait.
fn read_start(path: &str, limit: u64) -> io::Result<Vec<u8>> {
    let file = fcntl::open(path, OFlag::O_RDONLY | OFlag::O_CLOEXEC | OFlag::O_NONBLOCK, Mode::empty())?;
    let mut bytes = Vec::new();
    File::from(file).take(limit).read_to_end(&mut bytes)?;
    Ok(bytes)
}

fn retry_if_interrupted<T>(mut call: impl FnMut() -> nix::Result<T>) -> io::Result<T> {
    loop {
        match call() {
            Err(Errno::EINTR) => {}
            result => return Ok(result?),
        }
    }
}

impl Os for Linux {
    fn open(&self, path: &str, access: Access) -> io::Result<Fd> {
        let mode = match access {
            Access::Read => OFlag::O_RDONLY,
            Access::Write => OFlag::O_WRONLY,
            Access::ReadWrite => OFlag::O_RDWR,
        };
        let flags = mode | OFlag::O_CLOEXEC | OFlag::O_NONBLOCK | OFlag::O_NOCTTY;
        Ok(retry_if_interrupted(|| fcntl::open(path, flags, Mode::empty()))?.into_raw_fd())
    }

    fn close(&self, fd: Fd) {
        let _ = unistd::close(fd);
    }

    fn read(&self, fd: Fd, bytes: &mut [u8]) -> io::Result<usize> {
        retry_if_interrupted(|| unistd::read(borrow(fd), bytes))
    }

    fn write(&self, fd: Fd, bytes: &[u8]) -> io::Result<usize> {
        retry_if_interrupted(|| unistd::write(borrow(fd), bytes))
    }

    fn ioctl(&self, fd: Fd, request: u32, argument: Argument) -> io::Result<()> {
        let value = match argument {
            Argument::Value(value) => value as *mut u8,
            Argument::Buffer(bytes) => bytes.as_mut_ptr(),
        };
        // SAFETY: the requests are the adapters' own. Each takes a plain value, or a buffer whose length is in the
        // request or fixed at that of the kernel's structure. The kernel copies bytes, so any alignment does.
        retry_if_interrupted(|| Errno::result(unsafe { libc::ioctl(fd, request as _, value) })).map(drop)
    }

    fn map(&self, fd: Fd, offset: u32, length: usize) -> io::Result<Box<dyn Memory>> {
        let size = NonZeroUsize::new(length).ok_or(Errno::EINVAL)?;
        let protection = ProtFlags::PROT_READ | ProtFlags::PROT_WRITE;
        // SAFETY: the kernel picks a free address, so no memory in use is replaced.
        let start = unsafe { mman::mmap(None, size, protection, MapFlags::MAP_SHARED, borrow(fd), offset.into()) }?;
        Ok(Box::new(Mapping { start: Mutex::new(start), length }))
    }

    fn try_lock(&self, fd: Fd) -> bool {
        // SAFETY: the call takes no memory.
        let result = Errno::result(unsafe { libc::flock(fd, libc::LOCK_EX | libc::LOCK_NB) });
        // Where the kernel has no locks, going on is better than refusing.
        result != Err(Errno::EWOULDBLOCK)
    }

    fn watch_directory(&self, directory: &str) -> io::Result<Fd> {
        let inotify = Inotify::init(InitFlags::IN_CLOEXEC | InitFlags::IN_NONBLOCK)?;
        inotify.add_watch(directory, AddWatchFlags::IN_CREATE | AddWatchFlags::IN_ATTRIB)?;
        Ok(OwnedFd::from(inotify).into_raw_fd())
    }

    fn kernel_log(&self) -> io::Result<String> {
        // SAFETY: this action takes no buffer.
        let size = Errno::result(unsafe { libc::klogctl(LOG_SIZE, std::ptr::null_mut(), 0) })?;
        // Each line gains its level and its time as text.
        let room = size.saturating_mul(2);
        let mut bytes = vec![0_u8; room as usize];
        // SAFETY: the kernel writes at most `room` bytes, which is the buffer's length.
        let length = Errno::result(unsafe { libc::klogctl(LOG_READ_ALL, bytes.as_mut_ptr().cast(), room) })?;
        bytes.truncate(length as usize);
        Ok(String::from_utf8_lossy(&bytes).into_owned())
    }

    fn read_file(&self, path: &str) -> io::Result<String> {
        Ok(String::from_utf8_lossy(&read_start(path, TEXT_FILE_LIMIT)?).into_owned())
    }

    fn list(&self, directory: &str) -> Vec<String> {
        let entries = fs::read_dir(directory).into_iter().flatten().flatten();
        entries.filter_map(|entry| entry.file_name().into_string().ok()).collect()
    }

    fn entry(&self, path: &str) -> io::Result<Entry> {
        let status = stat::stat(path)?;
        Ok(match status.st_mode & libc::S_IFMT {
            libc::S_IFCHR => Entry::Character { major: libc::major(status.st_rdev) },
            _ => Entry::Other,
        })
    }

    fn holder(&self, path: &str) -> Option<(u32, String)> {
        let holds = |id: &u32| {
            let leads_here = |fd| fs::read_link(format!("/proc/{id}/fd/{fd}")).is_ok_and(|to| to == Path::new(path));
            self.list(&format!("/proc/{id}/fd")).iter().any(leads_here)
        };
        let (names, own_id) = (self.list("/proc"), std::process::id());
        let others = names.iter().filter_map(|name| name.parse().ok()).filter(|&id| id != own_id);
        let id = others.chain([own_id]).find(holds)?;
        Some((id, self.read_file(&format!("/proc/{id}/comm")).unwrap_or_default().trim().to_owned()))
    }

    fn variable(&self, name: &str) -> Option<String> {
        std::env::var(name).ok().filter(|value| !value.is_empty())
    }

    fn word_size(&self) -> usize {
        size_of::<libc::c_long>()
    }

    fn settings_directories(&self) -> Vec<PathBuf> {
        let absolute = |name| std::env::var_os(name).map(PathBuf::from).filter(|path| path.is_absolute());
        let own = absolute("XDG_DATA_HOME").or_else(|| Some(absolute("HOME")?.join(".local/share")));
        own.into_iter().chain(["/etc".into()]).map(|directory| directory.join("achro")).collect()
    }

    fn load_module(&self, path: &str) -> io::Result<()> {
        if fs::metadata(path)?.len() > MODULE_LIMIT {
            return Err(io::Error::other("it is over the limit of 16 MiB"));
        }
        // `finit_module` is newer than Linux 3.4.
        Ok(nix::kmod::init_module(&read_start(path, MODULE_LIMIT)?, c"")?)
    }

    fn make_node(&self, path: &str, major: u32) -> io::Result<()> {
        match fs::remove_file(path) {
            Err(error) if error.kind() != io::ErrorKind::NotFound => Err(error),
            _ => Ok(stat::mknod(path, stat::SFlag::S_IFCHR, Mode::empty(), libc::makedev(major, 0))?),
        }
    }

    fn share(&self, path: &str) -> io::Result<bool> {
        let is_private = fs::metadata(path)?.permissions().mode() & EVERYONE != EVERYONE;
        if is_private {
            fs::set_permissions(path, fs::Permissions::from_mode(EVERYONE))?;
        }
        Ok(is_private)
    }

    fn with_bus(&self, transfer: &mut dyn FnMut()) {
        let bus = lock(&self.bus);
        let Some(file) = &*bus else { return transfer() };
        for _ in 0..BUS_TIMEOUT_MS {
            match file.try_lock() {
                Err(fs::TryLockError::WouldBlock) => self.sleep(Duration::from_millis(1)),
                _ => break,
            }
        }
        transfer();
        let _ = file.unlock();
    }

    fn now(&self) -> Duration {
        self.started.elapsed()
    }

    fn sleep(&self, duration: Duration) {
        std::thread::sleep(duration);
    }

    fn wait(&self, fds: &[Fd], deadline: Option<Duration>) -> io::Result<()> {
        let files: Vec<_> = [self.wake_reader.as_fd()].into_iter().chain(fds.iter().map(|&fd| borrow(fd))).collect();
        if self.poll(&files, deadline)? {
            let _ = unistd::read(&self.wake_reader, &mut [0; 64]);
        }
        Ok(())
    }

    fn wake(&self) {
        // If the pipe is full, a wake-up is already pending.
        let _ = unistd::write(&self.wake_writer, &[0]);
    }

    fn wait_for_input(&self, fds: &[Fd], deadline: Option<Duration>) -> io::Result<()> {
        self.poll(&fds.iter().map(|&fd| borrow(fd)).collect::<Vec<_>>(), deadline).map(drop)
    }

    fn after(&self, delay: Duration, action: Box<dyn FnOnce() + Send>) -> io::Result<()> {
        let timer = move || {
            std::thread::sleep(delay);
            action();
        };
        std::thread::Builder::new().spawn(timer).map(drop)
    }
}

struct Mapping {
    start: Mutex<NonNull<c_void>>,
    length: usize,
}

// SAFETY: a mapping belongs to the process, not to a thread.
unsafe impl Send for Mapping {}
// SAFETY: every access holds the mutex.
unsafe impl Sync for Mapping {}

impl Mapping {
    fn holds(&self, offset: usize, length: usize) -> bool {
        offset.checked_add(length).is_some_and(|end| end <= self.length)
    }
}

impl Memory for Mapping {
    fn read(&self, offset: usize, bytes: &mut [u8]) {
        if self.holds(offset, bytes.len()) {
            let start = lock(&self.start);
            // SAFETY: the range is inside the mapping, and no reference into the mapping exists to overlap it.
            unsafe { start.cast::<u8>().add(offset).as_ptr().copy_to_nonoverlapping(bytes.as_mut_ptr(), bytes.len()) }
        }
    }

    fn write(&self, offset: usize, bytes: &[u8]) {
        if self.holds(offset, bytes.len()) {
            let start = lock(&self.start);
            // SAFETY: as for `read`.
            unsafe { start.cast::<u8>().add(offset).as_ptr().copy_from_nonoverlapping(bytes.as_ptr(), bytes.len()) }
        }
    }
}

impl Drop for Mapping {
    fn drop(&mut self) {
        // SAFETY: this is the range that `mmap` gave, and nothing else points into it.
        let _ = unsafe { mman::munmap(*lock(&self.start), self.length) };
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_timer_runs_beside_the_program_and_its_wake_outlasts_a_wait_for_input() {
        let os = std::sync::Arc::new(Linux::new().unwrap());
        let (done_tx, done_rx) = std::sync::mpsc::channel();
        let for_timer = os.clone();
        let action = move || {
            for_timer.wake();
            done_tx.send(for_timer.now()).unwrap();
        };
        os.after(Duration::from_millis(20), Box::new(action)).unwrap();
        assert!(done_rx.recv().unwrap() >= Duration::from_millis(20));

        let is_woken = || os.poll(&[os.wake_reader.as_fd()], Some(Duration::ZERO)).unwrap();
        os.wait_for_input(&[], Some(Duration::ZERO)).unwrap();
        assert!(is_woken());
        os.wait(&[], None).unwrap();
        assert!(!is_woken());
    }
}
