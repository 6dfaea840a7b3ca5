//! Keys from standard input, wherever that is a foreground terminal.

use std::io::{IsTerminal, stdin};
use std::os::fd::AsFd;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use nix::errno::Errno;
use nix::poll::{PollFd, PollFlags, poll};
use nix::sys::signal::{SigSet, Signal};
use nix::sys::termios::{self, LocalFlags, SetArg, SpecialCharacterIndices, Termios};
use nix::unistd;

const ESCAPE: u8 = 0x1B;
/// How long the rest of an arrow key's sequence may take on a serial line.
const SEQUENCE_MS: u8 = 30;
const DISABLED: u8 = 0;
/// A shell can bring a running job to the foreground without any signal.
const BACKGROUND_CHECK: Duration = Duration::from_millis(200);

static ORIGINAL_MODE: Mutex<Option<Termios>> = Mutex::new(None);
static WAS_RECLAIMED: AtomicBool = AtomicBool::new(false);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Key {
    Up,
    Down,
    Left,
    Right,
    Enter,
    Escape,
    Backspace,
    Tab,
    /// Ctrl-D.
    EndOfInput,
    Char(char),
}

/// Hands each key to `deliver`, from a thread of its own, until `restore`. False if there is no keyboard.
pub fn listen(deliver: impl Fn(Key) + Send + 'static) -> bool {
    if !stdin().is_terminal() || is_in_foreground() != Ok(true) {
        return false;
    }
    let Ok(original) = termios::tcgetattr(stdin()) else { return false };
    let mut mode = original.clone();
    mode.local_flags.remove(LocalFlags::ICANON | LocalFlags::ECHO);
    // Ctrl-C stays a signal. Ctrl-Z and Ctrl-\ would skip the way out, and Ctrl-S is too near the S key.
    mode.input_flags.remove(termios::InputFlags::IXON);
    use SpecialCharacterIndices::{VMIN, VQUIT, VSUSP, VTIME};
    for (index, value) in [(VMIN, 1), (VTIME, 0), (VSUSP, DISABLED), (VQUIT, DISABLED)] {
        mode.control_chars[index as usize] = value;
    }
    if let Ok(mut saved) = ORIGINAL_MODE.lock() {
        *saved = Some(original);
    }
    let after_stop = mode.clone();
    super::on_signal(libc::SIGCONT, move || reclaim(&after_stop));
    termios::tcsetattr(stdin(), SetArg::TCSANOW, &mode).is_ok()
        && std::thread::Builder::new().spawn(move || read_keys(&mode, &deliver)).is_ok()
}

/// Puts the terminal back as `listen` found it.
pub fn restore() {
    if let Some(original) = ORIGINAL_MODE.lock().ok().and_then(|mut saved| saved.take()) {
        // A program that has been moved to the background would otherwise be stopped here.
        let _ = SigSet::from(Signal::SIGTTOU).thread_block();
        let _ = termios::tcsetattr(stdin(), SetArg::TCSANOW, &original);
    }
}

/// Whether the program has been stopped or in the background since the last call. A shell may then have used the terminal.
pub fn take_was_away() -> bool {
    WAS_RECLAIMED.swap(false, Ordering::Relaxed)
}

fn is_in_foreground() -> nix::Result<bool> {
    Ok(unistd::tcgetpgrp(stdin())? == unistd::getpgrp())
}

/// Waits until the terminal is ours, and undoes what a shell did to it while the program was stopped.
fn reclaim(mode: &Termios) {
    while is_in_foreground() == Ok(false) {
        std::thread::sleep(BACKGROUND_CHECK);
    }
    // Holding the lock keeps this from undoing `restore`.
    if let Ok(original) = ORIGINAL_MODE.lock()
        && original.is_some()
    {
        let _ = termios::tcsetattr(stdin(), SetArg::TCSANOW, mode);
        WAS_RECLAIMED.store(true, Ordering::Relaxed);
    }
}

fn read_keys(mode: &Termios, deliver: &dyn Fn(Key)) {
    // In the background a read then fails, and does not stop the program.
    let _ = SigSet::from(Signal::SIGTTIN).thread_block();
    let (input, mut pending, mut buffer) = (stdin(), Vec::new(), [0; 64]);
    loop {
        match unistd::read(&input, &mut buffer) {
            Err(Errno::EINTR) => continue,
            Err(Errno::EIO) if is_in_foreground() == Ok(false) => reclaim(mode),
            Ok(0) | Err(_) => return,
            Ok(count) => pending.extend(&buffer[..count]),
        }
        while !pending.is_empty() {
            let more_comes = || poll(&mut [PollFd::new(input.as_fd(), PollFlags::POLLIN)], SEQUENCE_MS) == Ok(1);
            let (key, length) = match decode(&pending) {
                Some(decoded) => decoded,
                None if more_comes() => break,
                None => ((pending == [ESCAPE]).then_some(Key::Escape), pending.len()),
            };
            pending.drain(..length);
            if let Some(key) = key {
                deliver(key);
            }
        }
    }
}

/// The key at the start of `bytes`, if it is one that matters, and its length. None while it is incomplete.
fn decode(bytes: &[u8]) -> Option<(Option<Key>, usize)> {
    Some(match bytes {
        [] | [ESCAPE] => return None,
        [ESCAPE, b'[' | b'O', rest @ ..] => {
            let end = rest.iter().position(|byte| !(0x20..0x40).contains(byte))?;
            let arrows = [Key::Up, Key::Down, Key::Right, Key::Left];
            (arrows.get(usize::from(rest[end].wrapping_sub(b'A'))).copied(), end + 3)
        }
        [ESCAPE, ..] => (Some(Key::Escape), 1),
        [b'\r' | b'\n', ..] => (Some(Key::Enter), 1),
        [b'\t', ..] => (Some(Key::Tab), 1),
        [0x04, ..] => (Some(Key::EndOfInput), 1),
        [0x08 | 0x7F, ..] => (Some(Key::Backspace), 1),
        [first, ..] => {
            let length = first.leading_ones().clamp(1, 4) as usize;
            match str::from_utf8(bytes.get(..length)?) {
                Ok(text) => {
                    (text.chars().find(|&c| !c.is_control() && c != char::REPLACEMENT_CHARACTER).map(Key::Char), length)
                }
                Err(_) => (None, 1),
            }
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sequences_become_keys() {
        assert_eq!(decode(b"\x1b[Aq"), Some((Some(Key::Up), 3)));
        assert_eq!(decode(b"\x1bOD"), Some((Some(Key::Left), 3)));
        assert_eq!(decode(b"\x1b[1;5C"), Some((Some(Key::Right), 6)));
        assert_eq!(decode("雷".as_bytes()), Some((Some(Key::Char('雷')), 3)));
    }

    #[test]
    fn other_sequences_are_skipped_whole_and_partial_ones_wait() {
        assert_eq!(decode(b"\x1b[15~"), Some((None, 5)));
        assert_eq!(decode(b"\x1b["), None);
        assert_eq!(decode(&"雷".as_bytes()[..2]), None);
    }
}
