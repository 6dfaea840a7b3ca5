use std::io;
use std::time::Duration;

use crate::backend::termios::{self, TCFLSH, TCGETS, TCSETS, Termios};
use crate::backend::{Access, Argument, Backend, Node};
use crate::forward::forward;
use crate::{Error, Result};

const TIMEOUT: Duration = Duration::from_secs(1);
/// How often a write looks for room.
const WRITE_PERIOD: Duration = Duration::from_millis(10);
/// The bits in the kernel's buffer of 4 KiB. There is room again before they have all left.
const LONGEST_FULL: u32 = 4096 * 10;
const FAMILIES: [&str; 5] = ["ttySAC", "ttymxc", "ttyAMA", "ttyUSB", "ttyACM"];
/// The kits' consoles.
const CONSOLES: [&str; 2] = ["ttySAC0", "ttymxc0"];

/// A serial port at 8N1, which passes every byte as it is.
///
/// `read` waits for the first byte. After the [timeout](Self::set_timeout), it fails with `io::ErrorKind::TimedOut`.
/// Input also ends a [`Board::wait`](crate::Board::wait), so read it after each wait.
///
/// ```
/// # let kit = achro_devices::mock::MockKit::gec6818();
/// # let mut board = achro_devices::Board::detect(kit.backend())?;
/// use std::io::{Read, Write};
///
/// let mut port = board.serial_port("ttySAC2", 115_200)?;
/// port.write_all(b"AT\r\n")?;
/// kit.send("ttySAC2", "OK");
/// let mut reply = [0; 2];
/// port.read_exact(&mut reply)?;
/// assert_eq!((&reply, kit.written_to("ttySAC2")), (b"OK", b"AT\r\n".to_vec()));
/// # Ok::<(), achro_devices::Error>(())
/// ```
pub trait SerialPort: io::Read + io::Write + Send {
    /// Its file, for messages.
    fn path(&self) -> &str;

    /// The time on the board's clock.
    fn now(&self) -> Duration;

    /// Sets how long `read` waits. It starts at one second.
    fn set_timeout(&mut self, timeout: Duration);

    /// Reads what has arrived, waiting for it at most until `deadline`. Gives 0 if nothing came.
    fn read_by(&mut self, bytes: &mut [u8], deadline: Duration) -> Result<usize>;

    /// Throws away what has arrived and has not been read.
    fn discard_input(&mut self) -> Result<()>;

    /// Sets whether input ends a [`Board::wait`](crate::Board::wait). At first it does.
    fn set_waking(&mut self, is_waking: bool);
}

forward!(SerialPort {
    fn path(self: &Self) -> &str;
    fn now(self: &Self) -> Duration;
    fn set_timeout(self: &mut Self, timeout: Duration);
    fn read_by(self: &mut Self, bytes: &mut [u8], deadline: Duration) -> Result<usize>;
    fn discard_input(self: &mut Self) -> Result<()>;
    fn set_waking(self: &mut Self, is_waking: bool);
});

/// The ports in `/dev` that a module could be on.
pub(crate) fn port_names(backend: &Backend) -> Vec<String> {
    let mut names = backend.os().list("/dev");
    names.retain(|name| FAMILIES.iter().any(|family| name.starts_with(family)) && !CONSOLES.contains(&&**name));
    names.sort_unstable();
    names
}

pub(crate) struct Terminal {
    node: Node,
    baud: u32,
    timeout: Duration,
    /// When all that was written will have left.
    sent_at: Duration,
}

impl Terminal {
    pub fn open(backend: &Backend, name: &str, baud: u32) -> Result<Self> {
        let Some((_, rate)) = termios::rates().find(|&(known, _)| known == baud) else {
            let rates: Vec<_> = termios::rates().map(|(baud, _)| baud.to_string()).collect();
            return Err(Error::invalid(format!("A port cannot run at {baud} baud. Use one of: {}.", rates.join(", "))));
        };
        let path = if name.contains('/') { name.to_owned() } else { format!("/dev/{name}") };
        // The kernel would make the user's own console unreadable.
        if CONSOLES.iter().any(|console| path.strip_prefix("/dev/") == Some(console)) {
            return Err(Error::invalid(format!("{path} is the kit's console. Put the module on another port.")));
        }
        let remedy = match port_names(backend).join(", ") {
            names if names.is_empty() => "This board has no serial port. Plug in a USB adapter.".to_owned(),
            names => format!("The ports are: {names}."),
        };
        let node = Node::open(backend, &path, Access::ReadWrite, &remedy)?;
        if let Err(error) = node.query::<{ Termios::LENGTH }>(TCGETS) {
            let is_other_file = matches!(error.errno(), Some(libc::ENOTTY | libc::EINVAL));
            return Err(if is_other_file {
                Error::invalid(format!("{path} is not a serial port. {remedy}"))
            } else {
                error
            });
        }
        // Two readers would each get some of the bytes.
        node.lock()?;
        node.ioctl(TCSETS, Argument::Buffer(&mut Termios::raw(rate).to_bytes()))?;
        node.watch();
        Ok(Self { node, baud, timeout: TIMEOUT, sent_at: Duration::ZERO })
    }

    fn timed_out(&self, problem: &str) -> io::Error {
        let message = format!("{} {problem}. Check the wires, and that both ends use {} baud.", self.path(), self.baud);
        io::Error::new(io::ErrorKind::TimedOut, message)
    }

    fn time_of(&self, bits: u32) -> Duration {
        Duration::from_secs(bits.into()) / self.baud
    }
}

impl SerialPort for Terminal {
    fn path(&self) -> &str {
        &self.node.path
    }

    fn now(&self) -> Duration {
        self.node.backend.os().now()
    }

    fn set_timeout(&mut self, timeout: Duration) {
        self.timeout = timeout;
    }

    fn read_by(&mut self, bytes: &mut [u8], deadline: Duration) -> Result<usize> {
        while !bytes.is_empty() {
            let count = self.node.read_available(bytes).map_err(|error| {
                error.reworded(
                    &format!("{} cannot be read", self.path()),
                    "If it is a USB adapter, plug it in and open it again.",
                )
            })?;
            if count > 0 || self.now() >= deadline {
                return Ok(count);
            }
            self.node.backend.wait_for_input(&[self.node.fd()], Some(deadline).filter(|&end| end != Duration::MAX))?;
        }
        Ok(0)
    }

    fn discard_input(&mut self) -> Result<()> {
        self.node.ioctl(TCFLSH, Argument::Value(libc::TCIFLUSH as usize))
    }

    fn set_waking(&mut self, is_waking: bool) {
        self.node.set_watched(is_waking);
    }
}

impl io::Read for Terminal {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        match self.read_by(bytes, self.now().saturating_add(self.timeout)).map_err(io::Error::other)? {
            0 if !bytes.is_empty() => Err(self.timed_out(&format!("has sent nothing for {:?}", self.timeout))),
            count => Ok(count),
        }
    }
}

impl io::Write for Terminal {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let end = self.now() + self.time_of(LONGEST_FULL) + TIMEOUT;
        loop {
            let count = self.node.write_some(bytes).map_err(io::Error::other)?;
            if count > 0 || bytes.is_empty() {
                self.sent_at = self.sent_at.max(self.now()) + self.time_of(10 * count as u32);
                return Ok(count);
            } else if self.now() >= end {
                return Err(self.timed_out("takes no more bytes"));
            }
            self.node.backend.os().sleep(WRITE_PERIOD);
        }
    }

    /// Waits until the bytes have left. It goes by the baud rate, because `tcdrain` can wait for ever.
    fn flush(&mut self) -> io::Result<()> {
        self.node.backend.os().sleep(self.sent_at.saturating_sub(self.now()));
        Ok(())
    }
}
