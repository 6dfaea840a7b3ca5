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
use nix::poll::{PollFd, PollFlags, poll};
use nix::sys::signal::{Signal, kill};
use nix::sys::wait::{Id, WaitPidFlag, WaitStatus, waitid};
use nix::unistd::Pid;

use super::shortage;
use crate::job::{Job, TestStep};
use crate::outcome::Outcome;

/// How many bytes of its output are kept from the start, and from the end.
const KEPT: usize = 4096;
const LOOK_EVERY_MS: u16 = 50;
/// A job keeps to its time limit by itself. One that has not ended this much later is killed.
const OVERTIME: Duration = Duration::from_secs(30);
/// After a request to stop, a run gives the program two seconds.
const GRACE: Duration = Duration::from_secs(5);

pub struct Finished {
    pub outcome: Outcome,
    /// All that it has printed, without the middle of a long text.
    pub output: Vec<u8>,
    /// Set if the computer was short of disk space or CPU time, which may be why the job or a check has failed.
    pub shortage: Option<Failure>,
}

/// Does the job with `temporary` as its TMPDIR. None if `must_stop` has ended it.
pub fn perform(job: &Job, temporary: &Path, must_stop: impl Fn() -> bool) -> Option<Finished> {
    let mut watcher =
        Watcher { temporary, output: Vec::new(), has_gap: false, shortage: None, is_late: false, was_stopped: false };
    let mut outcome = watcher.perform(job, must_stop).unwrap_or_else(|error| {
        Failure::runtime(format!("achro cannot start a run: {error}. Try fewer --jobs.")).blaming(Blame::Machine).into()
    });
    // In virtual time even a program that hangs gets to the script's end, so it is achro that was too slow.
    let is_virtual = !job.real_time && matches!(job.test, Some(TestStep::Check { .. }));
    if let Some(problem) = outcome.problem.as_mut().filter(|_| is_virtual && watcher.is_late) {
        problem.message += " Mark again with a longer --timeout, or with --real-time.";
        problem.blame = if problem.blame == Blame::Program { Blame::Unknown } else { problem.blame };
    }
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
    /// Whether it has used up its time.
    is_late: bool,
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
        let status = self.watch(child, reader, job.time_limit.unwrap_or_default(), must_stop)?;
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
        time_limit: Duration,
        must_stop: impl Fn() -> bool,
    ) -> io::Result<ExitStatus> {
        let (id, start) = (Pid::from_raw(child.id() as i32), Instant::now());
        let (mut deadline, mut buffer) = (start + time_limit + OVERTIME, [0; 1 << 14]);
        while Instant::now() < deadline {
            if !self.was_stopped && must_stop() {
                let _ = kill(id, Signal::SIGTERM);
                (deadline, self.was_stopped) = (Instant::now() + GRACE, true);
            }
            // It stays in /proc until `wait`.
            let flags = WaitPidFlag::WEXITED | WaitPidFlag::WNOHANG | WaitPidFlag::WNOWAIT;
            let has_ended = waitid(Id::Pid(id), flags) != Ok(WaitStatus::StillAlive);
            self.shortage = self.shortage.take().or_else(|| shortage::of_space(self.temporary));
            let is_readable = poll(&mut [PollFd::new(pipe.as_fd(), PollFlags::POLLIN)], LOOK_EVERY_MS) == Ok(1);
            let count = if is_readable { pipe.read(&mut buffer)? } else { 0 };
            self.keep(&buffer[..count]);
            if has_ended && count == 0 {
                break;
            } else if is_readable && count == 0 {
                // The pipe closes a moment before the process ends.
                std::thread::sleep(Duration::from_millis(1));
            }
        }
        self.is_late = start.elapsed() > time_limit;
        if self.is_late {
            self.shortage = self.shortage.take().or_else(|| shortage::of_cpu(id, start.elapsed()));
        }
        child.kill()?;
        child.wait()
    }

    fn keep(&mut self, more: &[u8]) {
        self.output.extend(more);
        if self.output.len() > 2 * KEPT {
            self.output.drain(KEPT..self.output.len() - KEPT);
            self.has_gap = true;
        }
    }
}
