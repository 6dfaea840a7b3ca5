//! achro's own standard output and error, which it shares with a program.

use std::fmt::Display;
use std::io::{self, Write, stderr, stdout};
use std::os::fd::AsFd;
use std::sync::atomic::{AtomicBool, Ordering};

use achro_support::failure;
use nix::sys::stat::fstat;

use crate::web::transcript::{self, Voice};

/// Prints achro's own words, on a line of their own.
pub fn tell(message: impl Display) {
    Stream::Errors.end_line();
    failure::tell(message);
}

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
        &FLAGS[usize::from(self == Self::Errors && !are_streams_joined())]
    }
}

/// Whether both go to the same file.
pub fn are_streams_joined() -> bool {
    let identity = |stream: &dyn AsFd| fstat(stream).ok().map(|file| (file.st_dev, file.st_ino));
    identity(&stdout()).is_some_and(|output| Some(output) == identity(&stderr()))
}
