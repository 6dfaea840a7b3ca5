//! Keeps input from passing unseen: a program may look at it rarely, and a person would wait for it.

use std::collections::BTreeMap;

use achro_devices::mock::MockKit;
use achro_devices::mock::driver::{Activity, Control};

use crate::action::Action;
use crate::run::event_loop::{Tracer, idle};

const PATIENCE_MS: u64 = 2000;
/// A program that keeps a device's queue open for this long, with nothing to read, is taken to be watching it.
const QUIET_MS: u64 = 500;
/// So is one that has read it this often in vain. Once or twice is only to empty it.
const BUSY_READS: u64 = 4;
/// A program that debounces looks again within this time. One that only polls slowly still sees a press once.
const SECOND_LOOK_MS: u64 = 40;

/// When an input changed, and how often the program had read its device by then.
#[derive(Clone, Copy)]
struct Change {
    at_ms: u64,
    reads: u64,
}

impl Change {
    fn is_settled(self, now_ms: u64, reads: u64) -> bool {
        reads > self.reads || now_ms >= self.at_ms + PATIENCE_MS
    }
}

struct Hold {
    start: Change,
    /// How long it was meant to last. That is known once its release is due.
    length_ms: Option<u64>,
}

impl Hold {
    fn may_end(&mut self, now_ms: u64, reads: u64, since_last_read_ms: u64) -> bool {
        let length_ms = *self.length_ms.get_or_insert(now_ms - self.start.at_ms);
        if reads == self.start.reads + 1 {
            since_last_read_ms >= length_ms.min(SECOND_LOOK_MS)
        } else {
            self.start.is_settled(now_ms, reads)
        }
    }
}

#[derive(Default)]
pub struct InputPacing {
    holds: BTreeMap<String, Hold>,
    last_release: Option<(Control, Change)>,
    finger: Option<Change>,
    /// Since when an event has been waiting for a reader, with the count of empty reads.
    waiting: Option<Change>,
    /// Since when the device's queue has been open and empty.
    quiet_since_ms: Option<u64>,
}

impl InputPacing {
    pub fn is_ready_for(&mut self, action: &Action, kit: &MockKit, tracer: &Tracer) -> bool {
        let Some(control) = action.control() else { return true };
        let (activity, now_ms) = (kit.activity(&control), kit.now().as_millis() as u64);
        match action {
            Action::Hold(_) => {
                // Otherwise two presses would run together.
                let is_read = |(last, release): &(_, Change)| release.is_settled(now_ms, kit.activity(last).reads);
                self.last_release.as_ref().is_none_or(is_read)
                    && (!activity.has_queue || self.is_event_awaited(tracer, activity, now_ms))
            }
            Action::Release(button) => self.holds.get_mut(button).is_none_or(|hold| {
                hold.may_end(now_ms, activity.reads, kit.now().saturating_sub(activity.last_read).as_millis() as u64)
            }),
            Action::Down(_) if self.finger.is_none() => self.is_event_awaited(tracer, activity, now_ms),
            Action::Up => {
                self.finger.is_none_or(|down| down.is_settled(now_ms, activity.reads) || activity.empty_files > 0)
            }
            _ => true,
        }
    }

    /// Being open is not enough. Programs open the panel for one tap and lose what comes before they close it, or
    /// throw away what comes while they draw.
    fn is_event_awaited(&mut self, tracer: &Tracer, activity: Activity, now_ms: u64) -> bool {
        let waiting = *self.waiting.get_or_insert(Change { at_ms: now_ms, reads: activity.empty_reads });
        self.quiet_since_ms = (activity.empty_files > 0).then(|| self.quiet_since_ms.unwrap_or(now_ms));
        now_ms >= waiting.at_ms + PATIENCE_MS
            || self.quiet_since_ms.is_some_and(|since| {
                idle::may_await_event(tracer)
                    || activity.empty_reads >= waiting.reads + BUSY_READS
                    || (now_ms >= since + QUIET_MS && idle::is_at_rest(tracer))
            })
    }

    /// Call this before a blocked reader is woken, so that its read counts.
    pub fn notice(&mut self, action: &Action, kit: &MockKit) {
        let Some(control) = action.control() else { return };
        let (activity, now_ms) = (kit.activity(&control), kit.now().as_millis() as u64);
        let change = Change { at_ms: now_ms, reads: activity.reads };
        match action {
            Action::Hold(button) => _ = self.holds.insert(button.clone(), Hold { start: change, length_ms: None }),
            Action::Release(_) => self.last_release = Some((control, change)),
            Action::Down(_) => self.finger = Some(change),
            Action::Up => self.finger = None,
            _ => return,
        }
        (self.waiting, self.quiet_since_ms) = (None, None);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn hold() -> Hold {
        Hold { start: Change { at_ms: 1000, reads: 7 }, length_ms: None }
    }

    #[test]
    fn a_press_that_is_read_late_waits_a_moment_for_a_second_look() {
        let mut press = hold();
        assert!(!press.may_end(1080, 7, 90) && !press.may_end(1100, 8, 0) && !press.may_end(1139, 8, 39));
        assert!(press.may_end(1120, 9, 0) && press.may_end(1140, 8, 40));
    }

    #[test]
    fn a_short_press_stays_short_and_an_unread_one_ends() {
        let mut press = hold();
        assert!(!press.may_end(1001, 7, 0) && press.may_end(1100, 8, 1));
        assert!(!press.may_end(2999, 7, 0) && press.may_end(3000, 7, 0));
    }
}
