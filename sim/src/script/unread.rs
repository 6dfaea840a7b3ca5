//! Presses and taps that the program never reads. A script that goes on after one checks less than it seems to.

use achro_devices::mock::MockKit;
use achro_devices::mock::driver::Control;

use super::source::Location;
use crate::action::Action;

/// More than this many wait only in a queue that nobody reads, and that has long overflowed.
const MOST_WATCHED: usize = 64;

struct Press {
    line: Location,
    control: Control,
    /// How often its device had been read before it.
    reads: u64,
    is_held: bool,
}

#[derive(Default)]
pub struct UnreadInputs {
    presses: Vec<Press>,
}

impl UnreadInputs {
    /// Call this just before the actions are first done.
    pub fn watch(&mut self, line: &Location, actions: &[Action], kit: &MockKit) {
        for action in actions {
            let Some(control) = action.control() else { continue };
            let same = |press: &&mut Press| press.is_held && press.control == control;
            match action {
                Action::Hold(_) | Action::Down(_) if self.presses.len() < MOST_WATCHED => {
                    let (line, reads) = (line.clone(), kit.activity(&control).reads);
                    self.presses.push(Press { line, reads, control, is_held: true });
                }
                Action::Release(_) | Action::Up => {
                    self.presses.iter_mut().filter(same).for_each(|press| press.is_held = false)
                }
                _ => {}
            }
        }
    }

    /// The line and the kind of each input that can no longer be read. At the end, that is all that are unread.
    pub fn take_lost(&mut self, kit: &MockKit, is_end: bool) -> Vec<(Location, &'static str)> {
        let mut lost = Vec::new();
        self.presses.retain(|press| {
            let activity = kit.activity(&press.control);
            let is_there = if activity.has_queue { activity.ready_files > 0 } else { press.is_held };
            let is_unread = activity.reads == press.reads;
            if is_unread && (is_end || !is_there) {
                lost.push((press.line.clone(), if press.control == Control::Pointer { "touch" } else { "press" }));
                return false;
            }
            is_unread
        });
        lost.dedup();
        lost
    }
}
