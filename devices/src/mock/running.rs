//! A program that runs beside its test.

use std::fmt::Debug;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::thread::JoinHandle;
use std::time::Duration;

use super::MockKit;
use super::planning::{PAUSE, PRESS};
use crate::{Board, Key};

/// Real time for the program to come to its next wait.
const PATIENCE: Duration = Duration::from_secs(20);

/// A program on a mock kit, from [`MockKit::start`]. It runs only inside the methods here, so between them the test can
/// look at the kit. Dropping this ends the program.
///
/// Each method panics if the program has panicked or returned an error.
#[derive(Debug)]
pub struct Running {
    kit: MockKit,
    thread: Option<JoinHandle<Result<(), String>>>,
}

impl MockKit {
    /// Starts a program that may loop for ever, and returns when it first waits.
    ///
    /// The program must wait through its [`Board`] or its devices, and not with `std::thread::sleep`.
    ///
    /// ```
    /// use achro_devices::{Board, Result, mock::MockKit};
    /// use std::time::Duration;
    ///
    /// fn count(board: &mut Board) -> Result<()> {
    ///     let (mut switches, mut fnd, mut presses) = (board.push_switches()?, board.fnd()?, 0);
    ///     loop {
    ///         fnd.show(presses)?;
    ///         switches.wait_for_press()?;
    ///         presses += 1;
    ///     }
    /// }
    ///
    /// let kit = MockKit::achro_em();
    /// let mut program = kit.start(count);
    /// program.press(3);
    /// program.press(3);
    /// program.wait(Duration::from_secs(60));
    /// assert_eq!(kit.fnd(), "0002");
    /// ```
    #[track_caller]
    pub fn start<E: Debug>(&self, program: impl FnOnce(&mut Board) -> Result<(), E> + Send + 'static) -> Running {
        self.clock().hold();
        let kit = self.clone();
        let thread = std::thread::spawn(move || {
            let outcome = catch_unwind(AssertUnwindSafe(|| program(&mut Board::new(kit.kind(), kit.backend()))));
            kit.clock().finish();
            outcome.unwrap_or_else(|panic| resume_unwind(panic)).map_err(|error| format!("{error:?}"))
        });
        let mut running = Running { kit: self.clone(), thread: Some(thread) };
        running.wait(Duration::ZERO);
        running
    }
}

impl Running {
    /// Lets the program run for this much of the kit's time.
    #[track_caller]
    pub fn wait(&mut self, duration: Duration) {
        if !self.kit.clock().step_within(duration, Some(PATIENCE)) {
            // It cannot be ended, so `drop` must not wait for it.
            self.thread = None;
            panic!("the program never waits. Use `board.sleep` in its loop, and not `std::thread::sleep`");
        }
        if self.has_ended()
            && let Some(thread) = self.thread.take()
            && let Err(error) = thread.join().unwrap_or_else(|panic| resume_unwind(panic))
        {
            panic!("the program has failed: {error}");
        }
    }

    /// Holds a push switch for 80 ms, and then leaves it released for 40 ms, as a script does.
    #[track_caller]
    pub fn press(&mut self, switch: usize) {
        self.kit.hold(switch);
        self.wait(PRESS);
        self.kit.release(switch);
        self.wait(PAUSE);
    }

    /// The same for a key.
    #[track_caller]
    pub fn press_key(&mut self, key: Key) {
        self.kit.hold_key(key);
        self.wait(PRESS);
        self.kit.release_key(key);
        self.wait(PAUSE);
    }

    /// Touches a screen pixel, with the times of a press.
    #[track_caller]
    pub fn tap(&mut self, x: i32, y: i32) {
        self.kit.touch(x, y);
        self.wait(PRESS);
        self.kit.lift();
        self.wait(PAUSE);
    }

    /// Whether the program has returned.
    pub fn has_ended(&self) -> bool {
        self.kit.kernel().time.is_finished
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let Some(thread) = self.thread.take() else { return };
        // Unwinding drops the program's devices, as a return would.
        self.kit.change(|kernel| kernel.time.cancelled = Some(thread.thread().id()));
        self.kit.clock().release();
        let _ = thread.join();
    }
}
