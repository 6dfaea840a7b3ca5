//! The program's terminal. As on a kit's serial console, `printf` shows each line at once and `scanf` waits for keys.

use std::fs::File;
use std::io::{self, Read, Write, stdin};
use std::os::fd::{AsFd, OwnedFd};

use nix::fcntl::{FcntlArg, FdFlag, OFlag, fcntl};
use nix::poll::{PollFd, PollFlags, PollTimeout, poll};
use nix::pty::{Winsize, openpty};
use nix::sys::termios::{self, InputFlags, LocalFlags, OutputFlags, SetArg};

use crate::output::{Stream, are_streams_joined};
use crate::terminal;
use crate::web::transcript::{self, Voice};
use achro_support::keyboard::Key;

/// `expect output` sees at least this much of the latest output.
const REMEMBERED: usize = 1 << 20;
/// At most this many reads of a stream are made in one go, so that a flood of output does not keep the loop.
const MOST_READS: usize = 64;

/// One stream of the program's.
struct Output {
    source: File,
    target: Stream,
    /// How many bytes came before these.
    forgotten: usize,
    bytes: Vec<u8>,
    /// Until nobody reads the target any more.
    is_heard: bool,
}

impl Output {
    fn new(source: File, target: Stream) -> Self {
        Self { source, target, forgotten: 0, bytes: Vec::new(), is_heard: true }
    }

    /// False if there was nothing.
    fn pass_on(&mut self) -> bool {
        let mut buffer = [0; 1 << 12];
        let Ok(count @ 1..) = self.source.read(&mut buffer) else { return false };
        let bytes = &buffer[..count];
        self.is_heard = self.is_heard && self.target.write(bytes).is_ok();
        terminal::note_output(bytes);
        self.bytes.extend(bytes);
        if self.bytes.len() > 2 * REMEMBERED {
            self.bytes.drain(..REMEMBERED);
            self.forgotten += REMEMBERED;
        }
        true
    }
}

pub struct Console {
    master: File,
    /// Kept open, so that the program may close its terminal and open it again.
    slave: OwnedFd,
    /// The program's end of standard error.
    errors: OwnedFd,
    /// Standard output, and standard error if that is apart.
    outputs: Vec<Output>,
    shares_input: bool,
    /// Whether the page has been told that what it types goes elsewhere than standard input.
    has_noted_input: bool,
    /// Called when nobody reads the output any more.
    quit: Option<Box<dyn Fn() + Send>>,
}

pub struct Settings {
    pub echo: bool,
    /// Whether the program reads achro's own standard input, and not its terminal.
    pub shares_input: bool,
    pub columns_and_rows: (usize, usize),
}

impl Console {
    pub fn open(settings: &Settings, quit: impl Fn() + Send + 'static) -> io::Result<Self> {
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

        let (master, slave) = (File::from(pty.master), pty.slave);
        let mut outputs = vec![Output::new(master.try_clone()?, Stream::Output)];
        let errors = if are_streams_joined() {
            slave.try_clone()?
        } else {
            let (reader, writer) = io::pipe()?;
            fcntl(&reader, FcntlArg::F_SETFL(OFlag::O_NONBLOCK))?;
            outputs.push(Output::new(OwnedFd::from(reader).into(), Stream::Errors));
            writer.into()
        };
        let shares_input = settings.shares_input;
        Ok(Self { master, slave, errors, outputs, shares_input, has_noted_input: false, quit: Some(Box::new(quit)) })
    }

    /// For a `Launch`.
    pub fn streams(&self) -> io::Result<[OwnedFd; 4]> {
        let input = if self.shares_input { stdin().as_fd().try_clone_to_owned() } else { self.slave.try_clone() };
        Ok([self.slave.try_clone()?, input?, self.slave.try_clone()?, self.errors.try_clone()?])
    }

    /// Passes on what the program has printed; false if there was nothing. A terminal hands bytes over in a worker of
    /// the kernel, and a poll that finds none waits for that first.
    pub fn pass_on(&mut self) -> bool {
        let sources = self.outputs.iter().map(|output| PollFd::new(output.source.as_fd(), PollFlags::POLLIN));
        if poll(&mut sources.collect::<Vec<_>>(), PollTimeout::ZERO) == Ok(0) {
            return false;
        }
        let reads = |output: &mut Output| (0..MOST_READS).take_while(|_| output.pass_on()).count();
        let has_output = self.outputs.iter_mut().map(reads).sum::<usize>() > 0;
        if let Some(quit) = self.quit.take_if(|_| !self.outputs[0].is_heard) {
            quit();
        }
        has_output
    }

    /// Whether the program's standard input is a pipe from outside the run that has nothing in it yet.
    pub fn has_outside_input(&self) -> bool {
        self.shares_input && !is_readable(stdin())
    }

    pub fn send(&mut self, key: Key) {
        if self.shares_input && !std::mem::replace(&mut self.has_noted_input, true) {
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
        let _ = self.master.write(text.as_bytes());
        // This too waits for the kernel's worker, so a thread that reads the key is awake from here on.
        is_readable(&self.slave);
    }

    /// Of each stream.
    pub fn printed_lengths(&self) -> Vec<usize> {
        self.outputs.iter().map(|output| output.forgotten + output.bytes.len()).collect()
    }

    pub fn printed_bytes(&self) -> u64 {
        self.printed_lengths().into_iter().sum::<usize>() as u64
    }

    pub fn printed_since(&self, lengths: &[usize]) -> Vec<Vec<u8>> {
        let since = |(index, output): (usize, &Output)| {
            let start = lengths.get(index).map_or(0, |length| length.saturating_sub(output.forgotten));
            output.bytes[start..].to_vec()
        };
        self.outputs.iter().enumerate().map(since).collect()
    }
}

/// Also at its end.
fn is_readable(file: impl AsFd) -> bool {
    poll(&mut [PollFd::new(file.as_fd(), PollFlags::POLLIN)], PollTimeout::ZERO) == Ok(1)
}
