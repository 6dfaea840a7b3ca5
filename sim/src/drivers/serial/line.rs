//! A pseudo-terminal. The program gets one end as its serial port, so the kernel itself looks after termios.

use std::fs::File;
use std::io::{self, Read, Write};
use std::os::fd::AsFd;
use std::os::unix::fs::OpenOptionsExt;
use std::path::Path;
use std::sync::Arc;

use nix::fcntl::OFlag;
use nix::poll::{PollFd, PollFlags, poll};
use nix::pty::{PtyMaster, grantpt, posix_openpt, ptsname_r, unlockpt};
use nix::sys::termios::{self, ControlFlags, FlushArg, SetArg};

/// A handle by which a terminal can be opened. It does not itself count as open.
pub fn handle(path: &Path) -> io::Result<Arc<File>> {
    File::options().read(true).custom_flags(libc::O_PATH).open(path).map(Arc::new)
}

fn events(file: impl AsFd) -> PollFlags {
    let mut files = [PollFd::new(file.as_fd(), PollFlags::POLLIN)];
    poll(&mut files, 0_u8).ok().and(files[0].revents()).unwrap_or(PollFlags::empty())
}

pub struct Line {
    master: PtyMaster,
    path: String,
    pub handle: Arc<File>,
}

impl Line {
    /// Raw, at 9600 8N1, because some programs never set their port up.
    pub fn new() -> io::Result<Self> {
        let master = posix_openpt(OFlag::O_RDWR | OFlag::O_NOCTTY | OFlag::O_NONBLOCK | OFlag::O_CLOEXEC)?;
        grantpt(&master).and_then(|()| unlockpt(&master))?;
        let path = ptsname_r(&master)?;
        let line = Self { handle: handle(path.as_ref())?, master, path };
        let end = line.programs_end()?;
        let mut settings = termios::tcgetattr(&end)?;
        termios::cfmakeraw(&mut settings);
        // The libc crate ties `cfsetspeed` to a symbol version, with which a static program does not link.
        settings.control_flags -= ControlFlags::CBAUD;
        settings.control_flags |=
            ControlFlags::from_bits_retain(libc::B9600) | ControlFlags::CLOCAL | ControlFlags::CREAD;
        termios::tcsetattr(&end, SetArg::TCSANOW, &settings)?;
        Ok(line)
    }

    fn programs_end(&self) -> io::Result<File> {
        File::options().read(true).custom_flags(libc::O_NOCTTY | libc::O_NONBLOCK).open(&self.path)
    }

    pub fn is_open(&self) -> bool {
        !events(&self.master).contains(PollFlags::POLLHUP)
    }

    pub fn has_unread(&self) -> bool {
        self.programs_end().is_ok_and(|end| events(end).contains(PollFlags::POLLIN))
    }

    pub fn drop_unread(&self) {
        let _ = self.programs_end().map(|end| termios::tcflush(end, FlushArg::TCIFLUSH));
    }

    /// Some of what the program has written.
    pub fn receive(&mut self) -> Vec<u8> {
        let mut bytes = [0; 4096];
        let count = self.master.read(&mut bytes).unwrap_or(0);
        bytes[..count].to_vec()
    }

    /// Gives the count of bytes that there was room for.
    pub fn send(&mut self, bytes: &[u8]) -> usize {
        self.master.write(bytes).unwrap_or(0)
    }
}
