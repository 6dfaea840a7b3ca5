//! The program's terminal. As on a kit's serial console, `printf` shows each line at once and `scanf` waits for keys.

use std::fs::File;
use std::io::{self, Read, Write, stderr, stdin, stdout};
use std::os::fd::{AsFd, OwnedFd};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, Mutex};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use nix::fcntl::{FcntlArg, FdFlag, OFlag, fcntl};
use nix::poll::{PollFd, PollFlags, PollTimeout, poll};
use nix::pty::{Winsize, openpty};
use nix::sys::stat::fstat;
use nix::sys::termios::{self, InputFlags, LocalFlags, OutputFlags, SetArg};

use crate::sync::lock;
use crate::terminal;
use crate::web::transcript::{self, Voice};
use achro_support::keyboard::Key;

/// `expect output` sees at least this much of the latest output.
const REMEMBERED: usize = 1 << 20;
/// How long output that is on its way is waited for, before the output so far is measured.
const CATCH_UP: Duration = Duration::from_millis(20);

/// One of achro's own outputs, which it shares with the program.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stream {
    Output,
    Errors,
}

impl Stream {
    /// Ends a line that the program has left unfinished, such as a prompt, so that achro's words get their own.
    pub fn end_line(self) {
        if self.is_mid_line().swap(false, Ordering::Relaxed) {
            let _ = self.write(b"\n");
        }
    }

    pub fn write(self, bytes: &[u8]) -> io::Result<()> {
        self.is_mid_line().store(!bytes.ends_with(b"\n"), Ordering::Relaxed);
        transcript::note(if self == Self::Output { Voice::Output } else { Voice::Errors }, bytes);
        match self {
            Self::Output => stdout().write_all(bytes).and_then(|()| stdout().flush()),
            Self::Errors => stderr().write_all(bytes),
        }
    }

    fn is_mid_line(self) -> &'static AtomicBool {
        static FLAGS: [AtomicBool; 2] = [const { AtomicBool::new(false) }; 2];
        &FLAGS[usize::from(self == Self::Errors && !is_same_file(stdout(), stderr()))]
    }
}

#[derive(Default)]
struct Printed {
    /// How many bytes came before these.
    forgotten: usize,
    bytes: Vec<u8>,
}

pub struct Console {
    master: File,
    /// Kept open, so that the program may close its terminal and open it again.
    slave: OwnedFd,
    /// Standard output, and standard error if that is apart.
    printed: Vec<Arc<Mutex<Printed>>>,
    copiers: Vec<JoinHandle<()>>,
    /// Whether the page is still to be told that what it types goes elsewhere than standard input.
    owes_note: AtomicBool,
}

pub struct Settings {
    pub echo: bool,
    /// Whether the program reads achro's own standard input, and not its terminal.
    pub shares_input: bool,
    pub columns_and_rows: (usize, usize),
}

impl Console {
    /// Also gives the streams of a `Launch`. `quit` is called when nobody reads the output any more.
    pub fn open(settings: &Settings, quit: impl Fn() + Send + 'static) -> io::Result<(Self, [OwnedFd; 4])> {
        let (columns, rows) = settings.columns_and_rows;
        let pty = openpty(&Winsize { ws_col: columns as u16, ws_row: rows as u16, ws_xpixel: 0, ws_ypixel: 0 }, None)?;
        let mut mode = termios::tcgetattr(&pty.slave)?;
        mode.output_flags.remove(OutputFlags::OPOST);
        mode.input_flags.insert(InputFlags::IUTF8);
        mode.local_flags.set(LocalFlags::ECHO, settings.echo);
        termios::tcsetattr(&pty.slave, SetArg::TCSANOW, &mode)?;
        fcntl(&pty.master, FcntlArg::F_SETFL(OFlag::O_NONBLOCK))?;
        for end in [&pty.master, &pty.slave] {
            fcntl(end, FcntlArg::F_SETFD(FdFlag::FD_CLOEXEC))?;
        }

        let mut console = Self {
            master: pty.master.into(),
            slave: pty.slave,
            printed: Vec::new(),
            copiers: Vec::new(),
            owes_note: settings.shares_input.into(),
        };
        console.copy(console.master.try_clone()?, Stream::Output, quit);
        let errors = if is_same_file(stdout(), stderr()) {
            console.slave.try_clone()?
        } else {
            let (reader, writer) = io::pipe()?;
            console.copy(OwnedFd::from(reader).into(), Stream::Errors, || ());
            writer.into()
        };
        let input =
            if settings.shares_input { stdin().as_fd().try_clone_to_owned() } else { console.slave.try_clone() };
        let streams = [console.slave.try_clone()?, input?, console.slave.try_clone()?, errors];
        Ok((console, streams))
    }

    fn copy(&mut self, mut from: File, to: Stream, on_closed: impl Fn() + Send + 'static) {
        let printed = Arc::new(Mutex::new(Printed::default()));
        self.printed.push(printed.clone());
        let (mut buffer, mut is_heard) = ([0; 1 << 16], true);
        self.copiers.push(std::thread::spawn(move || {
            loop {
                let _ = poll(&mut [PollFd::new(from.as_fd(), PollFlags::POLLIN)], PollTimeout::NONE);
                let bytes = match from.read(&mut buffer) {
                    Err(error) if matches!(error.kind(), io::ErrorKind::WouldBlock | io::ErrorKind::Interrupted) => {
                        continue;
                    }
                    Ok(0) | Err(_) => return,
                    Ok(count) => &buffer[..count],
                };
                if is_heard && to.write(bytes).is_err() {
                    is_heard = false;
                    on_closed();
                }
                terminal::note_output(bytes);
                PRINTED_BYTES.fetch_add(bytes.len() as u64, Ordering::Relaxed);
                let mut printed = lock(&printed);
                printed.bytes.extend(bytes);
                if printed.bytes.len() > 2 * REMEMBERED {
                    printed.bytes.drain(..REMEMBERED);
                    printed.forgotten += REMEMBERED;
                }
            }
        }));
    }

    pub fn send(&self, key: Key) {
        if self.owes_note.swap(false, Ordering::Relaxed) {
            let note = "The program's standard input is achro's own pipe or file, so typed keys do not reach it.\n";
            transcript::note(Voice::Achro, note.as_bytes());
        }
        let mut buffer = [0; 4];
        let text = match key {
            Key::Up => "\x1b[A",
            Key::Down => "\x1b[B",
            Key::Right => "\x1b[C",
            Key::Left => "\x1b[D",
            Key::Enter => "\r",
            Key::Escape => "\x1b",
            Key::Backspace => "\x7f",
            Key::Tab => "\t",
            Key::EndOfInput => "\x04",
            Key::Char(c) => c.encode_utf8(&mut buffer),
        };
        // As on any terminal, keys are lost once thousands wait unread.
        let _ = (&self.master).write(text.as_bytes());
    }

    /// Of each stream.
    pub fn printed_lengths(&self) -> Vec<usize> {
        let is_unread = || poll(&mut [PollFd::new(self.master.as_fd(), PollFlags::POLLIN)], PollTimeout::ZERO) == Ok(1);
        let start = Instant::now();
        while is_unread() && start.elapsed() < CATCH_UP {
            std::thread::sleep(Duration::from_millis(1));
        }
        self.printed
            .iter()
            .map(|printed| lock(printed))
            .map(|printed| printed.forgotten + printed.bytes.len())
            .collect()
    }

    pub fn printed_since(&self, lengths: &[usize]) -> Vec<Vec<u8>> {
        let since = |(index, printed): (usize, &Arc<Mutex<Printed>>)| {
            let printed = lock(printed);
            let start = lengths.get(index).map_or(0, |length| length.saturating_sub(printed.forgotten));
            printed.bytes[start..].to_vec()
        };
        self.printed.iter().enumerate().map(since).collect()
    }

    /// Passes on the rest of the output, once the program is gone.
    pub fn close(self) {
        drop(self.slave);
        self.copiers.into_iter().for_each(|copier| _ = copier.join());
    }
}

static PRINTED_BYTES: AtomicU64 = AtomicU64::new(0);

/// By every program that has had a console.
pub fn printed_bytes() -> u64 {
    PRINTED_BYTES.load(Ordering::Relaxed)
}

fn is_same_file(one: impl AsFd, other: impl AsFd) -> bool {
    matches!((fstat(one), fstat(other)), (Ok(one), Ok(other)) if (one.st_dev, one.st_ino) == (other.st_dev, other.st_ino))
}
