//! One `achro exec`, as a child process.

use std::ffi::OsString;
use std::io::{self, PipeReader, Read};
use std::os::fd::AsFd;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use achro_support::failure::{Failure, Result};
use achro_support::{printable, shown};
use nix::poll::{PollFd, PollFlags, poll};
use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;

use super::Request;
use super::outcome::Ending;
use super::suite::Suite;

/// How many bytes of its output are kept from the start, and from the end.
const KEPT: usize = 4096;
const LOOK_EVERY_MS: u16 = 50;
/// `exec` keeps to the time limit by itself. One that has not ended this much later is killed.
const OVERTIME: Duration = Duration::from_secs(30);
/// After a request to stop, `exec` gives the program two seconds.
const GRACE: Duration = Duration::from_secs(5);

pub fn no_space(error: io::Error) -> Failure {
    let folder = shown(&std::env::temp_dir());
    Failure::runtime(format!("{folder}: cannot keep the results: {error}. Set TMPDIR to a folder with free space."))
}

pub struct Finished {
    pub status: ExitStatus,
    pub output: String,
    pub was_stopped: bool,
}

impl Finished {
    /// achro's last message says why it has ended.
    pub fn ending(self) -> Ending {
        let start =
            self.output.rfind("\nachro: ").map(|end| end + 1).or(self.output.starts_with("achro: ").then_some(0));
        match start.filter(|_| self.status.code().is_some()) {
            Some(start) => {
                let lines = self.output[start + "achro: ".len()..].lines().take(4);
                let reason = lines.map(printable).collect::<Vec<_>>().join("\n");
                Ending { reason, output: self.output[..start].to_owned() }
            }
            None => Ending { reason: format!("the run has ended early, with {}.", self.status), output: self.output },
        }
    }
}

/// Runs `achro exec` with the request's options and these, until it ends or `must_stop`.
pub fn exec(suite: &Suite, request: &Request, options: &[OsString], must_stop: impl Fn() -> bool) -> Result<Finished> {
    let failed = |error| Failure::runtime(format!("Cannot run `achro exec`: {error}. Try fewer --jobs."));
    // What a killed run leaves among the temporary files goes with this folder.
    let scratch = tempfile::tempdir_in(suite.work.path()).map_err(no_space)?;
    let (reader, writer) = io::pipe().map_err(failed)?;
    let child = Command::new(std::env::current_exe().map_err(failed)?)
        .arg("exec")
        .args(&request.exec_options)
        .args(options)
        .arg(format!("--limits={}", request.timeout.as_secs()))
        .arg("--")
        .args(&request.command)
        .env("TMPDIR", scratch.path())
        .stdin(Stdio::null())
        .stdout(writer.try_clone().map_err(failed)?)
        .stderr(writer)
        // Ctrl-C must not reach the program, or its end would count against it.
        .process_group(0)
        .spawn()
        .map_err(failed)?;
    watch(child, reader, request.timeout + OVERTIME, must_stop).map_err(failed)
}

fn watch(
    mut child: Child,
    mut pipe: PipeReader,
    longest: Duration,
    must_stop: impl Fn() -> bool,
) -> io::Result<Finished> {
    let (mut deadline, mut was_stopped, mut output) = (Instant::now() + longest, false, Output::default());
    let mut buffer = [0; 1 << 14];
    let status = loop {
        if !was_stopped && must_stop() {
            let _ = kill(Pid::from_raw(child.id() as i32), Signal::SIGTERM);
            (deadline, was_stopped) = (Instant::now() + GRACE, true);
        }
        if Instant::now() > deadline {
            child.kill()?;
            break child.wait()?;
        }
        let ended = child.try_wait()?;
        let is_readable = poll(&mut [PollFd::new(pipe.as_fd(), PollFlags::POLLIN)], LOOK_EVERY_MS) == Ok(1);
        let count = if is_readable { pipe.read(&mut buffer)? } else { 0 };
        output.extend(&buffer[..count]);
        match ended {
            Some(status) if count == 0 => break status,
            // The pipe closes a moment before the process ends.
            None if is_readable && count == 0 => std::thread::sleep(Duration::from_millis(1)),
            _ => {}
        }
    };
    Ok(Finished { status, output: output.into_text(), was_stopped })
}

#[derive(Default)]
struct Output {
    bytes: Vec<u8>,
    has_gap: bool,
}

impl Output {
    fn extend(&mut self, more: &[u8]) {
        self.bytes.extend(more);
        if self.bytes.len() > 2 * KEPT {
            self.bytes.drain(KEPT..self.bytes.len() - KEPT);
            self.has_gap = true;
        }
    }

    fn into_text(mut self) -> String {
        if self.has_gap {
            self.bytes.splice(KEPT..KEPT, crate::results::GAP.bytes());
        }
        String::from_utf8_lossy(&self.bytes).into_owned()
    }
}
