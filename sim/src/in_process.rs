//! A Rust program that shows its own mock kit.

use std::sync::{Arc, OnceLock};
use std::time::Duration;

use achro_devices::mock::MockKit;
use achro_devices::{Board, Error, ErrorKind};
use achro_support::failure::{self, tell};
use achro_support::keyboard;

use crate::front_end::FrontEnd;
use crate::harness::Subject;
use crate::options::Options;
use crate::terminal::{has_terminal, restore_terminal};

/// Runs `program` on the real kit if this machine is one, and otherwise on `kit`.
///
/// A mock Achro kit shows in the terminal, where the keys 0 to 8 press its switches. A mock GEC6818 shows in the
/// browser, at the address that is printed, and so does any kit when there is no terminal. Time is real. Ctrl-C ends
/// the program as [`Board::stop_on_exit`] does.
///
/// The terminal's view takes the keyboard. If your program reads standard input, use [`run_in_browser`].
pub fn run<E: From<Error>>(kit: MockKit, program: impl FnOnce(&mut Board) -> Result<(), E>) -> Result<(), E> {
    start(kit, !has_terminal(), program)
}

/// Like [`run`], but a mock kit always shows in the browser.
pub fn run_in_browser<E: From<Error>>(
    kit: MockKit,
    program: impl FnOnce(&mut Board) -> Result<(), E>,
) -> Result<(), E> {
    start(kit, true, program)
}

fn start<E: From<Error>>(
    kit: MockKit,
    in_browser: bool,
    program: impl FnOnce(&mut Board) -> Result<(), E>,
) -> Result<(), E> {
    match Board::open() {
        Err(error) if error.kind() == ErrorKind::NoBoard => {}
        found => return program(&mut found?),
    }
    let mut board = Board::new(kit.kind(), kit.backend());
    // A program with a signal handler of its own ends through that.
    let _ = board.stop_on_exit();
    let _restorer = TerminalRestorer::new();
    let command = std::env::args_os().map(|word| word.to_string_lossy().into_owned()).collect::<Vec<_>>().join(" ");
    let options = Options { prefers_browser: in_browser, command, ..Options::default() };
    let front_end = FrontEnd::open(&options, &kit).map_err(Error::from)?;

    kit.clock().follow_wall_clock();
    let has_failed = Arc::new(OnceLock::new());
    let (shown_kit, subject) = (kit.clone(), InProcess { kit: kit.clone(), has_failed: has_failed.clone() });
    let view = std::thread::spawn(move || front_end.drive(shown_kit, Box::new(subject)));
    let outcome = program(&mut board);
    kit.faults().iter().for_each(tell);
    let _ = has_failed.set(outcome.is_err());
    let _ = view.join();
    outcome
}

/// Gives the terminal back after a return, a panic or `std::process::exit`.
struct TerminalRestorer;

extern "C" fn restore() {
    keyboard::restore();
    restore_terminal();
}

impl TerminalRestorer {
    #[allow(unsafe_code)]
    fn new() -> Self {
        // SAFETY: `restore` takes no arguments, lives as long as the process, and does not unwind.
        unsafe { libc::atexit(restore) };
        Self
    }
}

impl Drop for TerminalRestorer {
    fn drop(&mut self) {
        restore();
    }
}

struct InProcess {
    kit: MockKit,
    /// Set when the program has returned.
    has_failed: Arc<OnceLock<bool>>,
}

impl Subject for InProcess {
    fn spend(&mut self, _: Duration) {
        self.kit.tick();
    }

    fn set_paused(&mut self, is_paused: bool) {
        if is_paused { self.kit.clock().hold() } else { self.kit.clock().follow_wall_clock() }
    }

    fn has_ended(&mut self) -> bool {
        self.has_failed.get().is_some()
    }

    fn has_failed(&mut self) -> bool {
        self.has_failed.get() == Some(&true)
    }

    fn stop(&mut self) -> failure::Result<()> {
        Ok(())
    }
}
