//! The process in which the modules run. It runs only while achro waits for its next request.

use std::fs::File;
use std::io::{self, Read, Write};
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command};
use std::time::Duration;

/// Even an endless loop makes a request for each millisecond's work, so this is only for code that is not C.
const PATIENCE: Duration = Duration::from_secs(30);

/// What a task asks for. runtime.c has the same structure.
pub struct Request {
    /// The address of the code that asks.
    pub place: u64,
    pub arguments: [u64; 6],
    pub name: String,
}

pub struct Process {
    child: Child,
    socket: UnixStream,
}

impl Process {
    /// Returns when the runtime is ready.
    pub fn start(mut command: Command, memory: &File) -> io::Result<Self> {
        let (socket, other_end) = UnixStream::pair()?;
        socket.set_read_timeout(Some(PATIENCE))?;
        socket.set_write_timeout(Some(PATIENCE))?;
        // In a group of its own, it outlives Ctrl-C, so that the modules can be unloaded.
        command.stdin(OwnedFd::from(other_end)).stdout(memory.try_clone()?).process_group(0);
        let mut process = Self { child: command.spawn()?, socket };
        drop(command);
        process.next_request().map(|_| process)
    }

    /// Starts `function` as the task in `slot`. With no function, that task goes on, and the first argument is its answer.
    pub fn run(&mut self, slot: u64, function: u64, arguments: [u64; 6]) -> io::Result<Request> {
        let words = [slot, function].into_iter().chain(arguments);
        self.socket.write_all(&words.flat_map(u64::to_le_bytes).collect::<Vec<_>>())?;
        self.next_request()
    }

    fn next_request(&mut self) -> io::Result<Request> {
        let mut bytes = [0; 7 * 8 + 32];
        self.socket.read_exact(&mut bytes)?;
        let (words, name) = bytes.split_at(7 * 8);
        let [place, arguments @ ..]: [u64; 7] = std::array::from_fn(|n| u64::from_le_bytes(words.as_chunks().0[n]));
        let name = String::from_utf8_lossy(name.split(|&byte| byte == 0).next().unwrap_or_default()).into();
        Ok(Request { place, arguments, name })
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        // The run's loop may have waited for it already, and then its id is not ours to signal.
        if let Ok(None) = self.child.try_wait() {
            let _ = self.child.kill().and_then(|()| self.child.wait());
        }
    }
}
