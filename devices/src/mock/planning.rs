//! What a test plans for later, and the check that it happened.

use std::panic::Location;
use std::time::Duration;

use super::MockKit;
use super::time::Timer;

/// A press is held for this long, and the next one comes after the pause. Scripts use the same times.
pub(super) const PRESS: Duration = Duration::from_millis(80);
pub(super) const PAUSE: Duration = Duration::from_millis(40);

impl MockKit {
    /// Runs `action` once the program has waited or slept for `delay` from now.
    ///
    /// If the program ends sooner, the action never runs, and neither does an assertion in it. So end such a test with
    /// [`assert_all_ran`](Self::assert_all_ran).
    #[track_caller]
    pub fn after(&self, delay: Duration, action: impl FnOnce(&MockKit) + Send + 'static) {
        self.plan(delay, Some(Location::caller()), action);
    }

    pub(super) fn plan(
        &self,
        delay: Duration,
        planned_at: Option<&'static Location<'static>>,
        action: impl FnOnce(&MockKit) + Send + 'static,
    ) {
        self.change(|kernel| {
            let time = kernel.time.now().saturating_add(delay);
            kernel.time.schedule(Timer { time, action: Box::new(action), planned_at });
        });
    }

    /// Presses these switches one after another, as a script does: each is held for 80 ms and released for 40 ms.
    /// They follow the presses of an earlier call.
    ///
    /// ```
    /// use achro_devices::{Board, mock::MockKit};
    ///
    /// let kit = MockKit::achro_em();
    /// let mut switches = Board::detect(kit.backend())?.push_switches()?;
    /// kit.press_in_turn([4, 4, 2]);
    /// for expected in [4, 4, 2] {
    ///     assert_eq!(switches.wait_for_press()?, expected);
    /// }
    /// kit.assert_all_ran();
    /// # Ok::<(), achro_devices::Error>(())
    /// ```
    #[track_caller]
    pub fn press_in_turn(&self, switches: impl IntoIterator<Item = usize>) {
        for switch in switches {
            let delay = self.change(|kernel| {
                let now = kernel.time.now();
                // The program first sees the switches at rest.
                let start = kernel.time.presses_end.max(now + PAUSE);
                kernel.time.presses_end = start + PRESS + PAUSE;
                start - now
            });
            self.after(delay, move |kit| kit.press(switch));
        }
    }

    /// Panics if something planned with [`after`](Self::after) or [`press_in_turn`](Self::press_in_turn) has not run.
    /// The message says where it was planned.
    #[track_caller]
    pub fn assert_all_ran(&self) {
        let describe = |timer: &Timer| Some(format!("\n  {}, planned for {:?}", timer.planned_at?, timer.time));
        let left: String = self.kernel().time.timers.iter().rev().filter_map(describe).collect();
        assert!(left.is_empty(), "the program stopped waiting at {:?}, so these never ran:{left}", self.now());
    }
}
