//! Gives a thread in the sandbox one of achro's open files. It cannot see achro in `/proc`, so a socket carries it.

use std::fs::File;
use std::io::{self, IoSlice};
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::net::UnixListener;
use std::path::Path;

use nix::errno::Errno;
use nix::fcntl::{FcntlArg, OFlag, fcntl, open};
use nix::sys::socket::{ControlMessage, MsgFlags, sendmsg};
use nix::sys::stat::Mode;

use super::pipe::{errno, shared_path};
use crate::trace::thread::Thread;

const NAME: &str = "socket";
/// A control message with one descriptor: its header, and its whole length.
const HEADER: usize = size_of::<libc::cmsghdr>();
const CONTROL: usize = HEADER + 8;

pub struct Handover(UnixListener);

impl Handover {
    pub fn new(scratch: &Path) -> io::Result<Self> {
        // A socket's path must be short, and that of the temporary folder need not be.
        let folder = File::open(scratch)?;
        let listener = UnixListener::bind(shared_path(&folder).join(NAME))?;
        listener.set_nonblocking(true)?;
        Ok(Self(listener))
    }

    /// As if the thread had opened `file` with `flags`: it gets its lowest free descriptor.
    pub fn open(&self, thread: &mut Thread, file: &impl AsRawFd, flags: i32) -> nix::Result<u64> {
        // A real serial port could block achro in `open`.
        let wanted = OFlag::from_bits_retain(flags);
        let opened = open(&shared_path(file), wanted | OFlag::O_CLOEXEC | OFlag::O_NONBLOCK, Mode::empty())?;
        fcntl(&opened, FcntlArg::F_SETFL(wanted))?;
        let kind = libc::SOCK_STREAM | libc::SOCK_NONBLOCK | libc::SOCK_CLOEXEC;
        let socket = thread.run(libc::SYS_socket, &[libc::AF_UNIX as u64, kind as u64])?;
        let placed = self.carry(thread, socket, &opened).and_then(|received| {
            let placed = thread.run(libc::SYS_dup3, &[received, socket, (flags & libc::O_CLOEXEC) as u64]);
            thread.run(libc::SYS_close, &[received]).and(placed)
        });
        placed.inspect_err(|_| _ = thread.run(libc::SYS_close, &[socket]))
    }

    /// Gives the thread's number for the file.
    fn carry(&self, thread: &mut Thread, socket: u64, file: &OwnedFd) -> nix::Result<u64> {
        // A thread that was killed in here has left its connection waiting.
        self.0.incoming().take(libc::SOMAXCONN as usize).take_while(Result::is_ok).for_each(drop);
        let path = format!("{}/{NAME}\0", crate::files::sandbox::SCRATCH);
        let address = [&(libc::AF_UNIX as u16).to_ne_bytes(), path.as_bytes()].concat();
        let pushed = thread.push(&address)?;
        thread.run(libc::SYS_connect, &[socket, pushed, address.len() as u64])?;

        let (connection, _) = self.0.accept().map_err(errno)?;
        let files = [file.as_raw_fd()];
        let flags = MsgFlags::MSG_DONTWAIT | MsgFlags::MSG_NOSIGNAL;
        sendmsg::<()>(
            connection.as_raw_fd(),
            &[IoSlice::new(&[0])],
            &[ControlMessage::ScmRights(&files)],
            flags,
            None,
        )?;

        let (byte, control) = (thread.push(&[0])?, thread.push(&[0; CONTROL])?);
        let vector = thread.push_words(&[byte, 1])?;
        let message = thread.push_words(&[0, 0, vector, 1, control, CONTROL as u64, 0])?;
        thread.run(libc::SYS_recvmsg, &[socket, message, libc::MSG_CMSG_CLOEXEC as u64])?;
        // The kernel drops the file if the thread has no descriptor left for it.
        if thread.read_word(control)? == 0 {
            return Err(Errno::EMFILE);
        }
        Ok(thread.read_word(control + HEADER as u64)? & u64::from(u32::MAX))
    }
}
