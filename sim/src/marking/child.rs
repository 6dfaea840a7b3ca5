//! One job, in a child process.

use std::io::{self, PipeReader, Read, Write};
use std::net::Shutdown;
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command, ExitStatus};
use std::time::{Duration, Instant};

use achro_support::failure::{Blame, Failure};
use achro_support::shown;
use nix::poll::{PollFd, PollFlags, poll};
use nix::sys::signal::{Signal, kill};
use nix::sys::statvfs::statvfs;
use nix::unistd::Pid;

use crate::job::Job;
use crate::outcome::Outcome;

/// How many bytes of its output are kept from the start, and from the end.
const KEPT: usize = 4096;
const LOOK_EVERY_MS: u16 = 50;
/// A job keeps to its time limit by itself. One that has not ended this much later is killed.
const OVERTIME: Duration = Duration::from_secs(30);
/// After a request to stop, a run gives the program two seconds.
const GRACE: Duration = Duration::from_secs(5);
/// A compiler deletes what it could not finish, so a disk that was full may have this much room a moment later.
const LEAST_FREE_MIB: u64 = 32;
const LEAST_FREE_FILES: u64 = 1000;

pub struct Finished {
    pub outcome: Outcome,
    /// All that it has printed, without the middle of a long text.
    pub output: Vec<u8>,
    /// Set if the disk was nearly full meanwhile, which may be why the job or a check has failed.
    pub shortage: Option<Failure>,
}

/// Does the job with `temporary` as its TMPDIR. None if `must_stop` has ended it.
pub fn perform(job: &Job, temporary: &Path, must_stop: impl Fn() -> bool) -> Option<Finished> {
    let mut watcher = Watcher { temporary, output: Vec::new(), has_gap: false, shortage: None, was_stopped: false };
    let outcome = watcher.perform(job, must_stop).unwrap_or_else(|error| {
        Failure::runtime(format!("achro cannot start a run: {error}. Try fewer --jobs.")).blaming(Blame::Machine).into()
    });
    if watcher.has_gap {
        watcher.output.splice(KEPT..KEPT, crate::results::GAP.bytes());
    }
    (!watcher.was_stopped).then_some(Finished { outcome, output: watcher.output, shortage: watcher.shortage })
}

struct Watcher<'a> {
    temporary: &'a Path,
    output: Vec<u8>,
    has_gap: bool,
    shortage: Option<Failure>,
    was_stopped: bool,
}

impl Watcher<'_> {
    fn perform(&mut self, job: &Job, must_stop: impl Fn() -> bool) -> io::Result<Outcome> {
        let ((reader, writer), (mut socket, childs_socket)) = (io::pipe()?, UnixStream::pair()?);
        let request = serde_json::to_vec(job)?;
        // This is still achro after an upgrade has replaced the file.
        let child = Command::new("/proc/self/exe")
            .arg0("achro")
            .arg("run-job")
            .env("TMPDIR", self.temporary)
            .stdin(OwnedFd::from(childs_socket))
            .stdout(writer.try_clone()?)
            .stderr(writer)
            // Ctrl-C must not reach the program, or its end would count against it.
            .process_group(0)
            .spawn()?;
        // A child that cannot take its job gives no outcome, which is reported below.
        let _ = socket.write_all(&request).and_then(|()| socket.shutdown(Shutdown::Write));
        let status = self.watch(child, reader, job.time_limit.unwrap_or_default() + OVERTIME, must_stop)?;
        socket.set_nonblocking(true)?;
        let mut answer = Vec::new();
        let _ = socket.read_to_end(&mut answer);
        Ok(serde_json::from_slice(&answer).unwrap_or_else(|_| {
            let message = format!("achro's own process for this run has ended early, with {status}. Try again.");
            Failure::runtime(message).blaming(Blame::Machine).into()
        }))
    }

    fn watch(
        &mut self,
        mut child: Child,
        mut pipe: PipeReader,
        longest: Duration,
        must_stop: impl Fn() -> bool,
    ) -> io::Result<ExitStatus> {
        let (mut deadline, mut buffer) = (Instant::now() + longest, [0; 1 << 14]);
        loop {
            if !self.was_stopped && must_stop() {
                let _ = kill(Pid::from_raw(child.id() as i32), Signal::SIGTERM);
                (deadline, self.was_stopped) = (Instant::now() + GRACE, true);
            }
            if Instant::now() > deadline {
                child.kill()?;
                return child.wait();
            }
            let ended = child.try_wait()?;
            self.shortage = self.shortage.take().or_else(|| shortage(self.temporary));
            let is_readable = poll(&mut [PollFd::new(pipe.as_fd(), PollFlags::POLLIN)], LOOK_EVERY_MS) == Ok(1);
            let count = if is_readable { pipe.read(&mut buffer)? } else { 0 };
            self.keep(&buffer[..count]);
            match ended {
                Some(status) if count == 0 => return Ok(status),
                // The pipe closes a moment before the process ends.
                None if is_readable && count == 0 => std::thread::sleep(Duration::from_millis(1)),
                _ => {}
            }
        }
    }

    fn keep(&mut self, more: &[u8]) {
        self.output.extend(more);
        if self.output.len() > 2 * KEPT {
            self.output.drain(KEPT..self.output.len() - KEPT);
            self.has_gap = true;
        }
    }
}

/// A failure if the disk of this temporary folder is nearly full.
pub fn shortage(folder: &Path) -> Option<Failure> {
    let disk = statvfs(folder).ok()?;
    let free_mib = disk.blocks_available().saturating_mul(disk.fragment_size()) >> 20;
    // Some file systems do not count, and say 0 of 0.
    let is_short = (disk.blocks() > 0 && free_mib < LEAST_FREE_MIB)
        || (disk.files() > 0 && disk.files_available() < LEAST_FREE_FILES);
    is_short.then(|| no_space(format_args!("it has room for only {free_mib} MiB or {} files", disk.files_available())))
}

pub fn no_space(cause: impl std::fmt::Display) -> Failure {
    let folder = shown(&std::env::temp_dir());
    let message = format!("achro cannot work in {folder}: {cause}. Set TMPDIR to a folder with free space.");
    Failure::runtime(message).blaming(Blame::Machine)
}
