//! A person at a mock kit: virtual time keeps pace with real time, and a view shows the devices.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::time::{Duration, Instant};

use achro_devices::mock::MockKit;
use achro_devices::mock::driver::Control;
use crossbeam_channel::Receiver;
use nix::sys::signal::Signal;
use serde::Serialize;

use super::action::Action;
use super::harness::{Harness, Typing};
use achro_support::failure::Result;
use achro_support::keyboard::Key;

const FRAME: Duration = Duration::from_micros(16_667);
/// How long a request may wait while the program runs on this thread.
const SLICE_MS: u64 = 4;
/// After a stall of the machine, the kit loses the time and does not race to catch up.
const LONGEST_STEP: Duration = Duration::from_millis(100);
/// A click can be over sooner than any real press, and would fall between two polls.
const SHORTEST_PRESS_MS: u64 = 40;
/// A press that the program has not read yet lasts this long, since an idle program may poll slowly.
const UNREAD_PRESS_MS: u64 = 100;
const MOST_WAITING: usize = 256;

/// What the person asks for.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum UserRequest {
    Act(Action),
    /// A key that the view may turn into other actions.
    Typed(Key),
    /// Holds this button down, unless the program is known to want text by then. In that case, types the key.
    HoldOrType(String, Key),
    /// Holds later actions back for this many milliseconds of the kit's time.
    Wait(u64),
    /// While paused, the kit's time stands still and actions wait.
    Pause(bool),
    Quit,
}

/// How a program has ended by itself.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
pub struct ProgramEnd {
    pub failed: bool,
    /// As a shell would give it, if the program is a process.
    pub status: Option<u8>,
    /// The name of the signal that has killed it.
    pub signal: Option<&'static str>,
}

pub trait LiveView: Send {
    /// Shows the kit as it is now. It is called up to 60 times a second, and must not block.
    fn refresh(&mut self, kit: &MockKit);

    /// Hears whether the program wants keys as text, before each `refresh` and `translate`.
    fn set_typing(&mut self, _typing: Typing) {}

    /// What a key stands for.
    fn translate(&mut self, key: Key, _kit: &MockKit) -> Vec<Action> {
        vec![Action::Key(key)]
    }

    /// Hears that the program is about to be stopped.
    fn quit(&mut self) {}

    /// Hears that the program has ended by itself. True keeps what it left on show until the person quits.
    fn stays_after_end(&mut self, _ending: ProgramEnd, _kit: &MockKit) -> bool {
        false
    }
}

/// For a command whose own output says it all.
pub struct Unseen;

impl LiveView for Unseen {
    fn refresh(&mut self, _: &MockKit) {}
}

pub fn run(harness: &mut Harness, view: &mut dyn LiveView, requests: &Receiver<UserRequest>) -> Result<()> {
    let mut waiting = InputQueue::default();
    let (mut spent_until, mut next_frame) = (Instant::now(), Instant::now());
    let mut paused = false;
    while !harness.subject.has_ended() {
        let is_spent_live = harness.subject.takes_real_time() && !paused;
        let request = if is_spent_live { requests.try_recv().ok() } else { requests.recv_deadline(next_frame).ok() };
        let ms = spent_until.elapsed().as_millis() as u64;
        spent_until += Duration::from_millis(ms);
        if is_spent_live {
            harness.spend(if request.is_some() { 0 } else { SLICE_MS });
        } else if !paused {
            harness.spend(ms.min(LONGEST_STEP.as_millis() as u64));
        }
        view.set_typing(harness.subject.typing());
        match request {
            Some(UserRequest::Quit) => {
                view.quit();
                return Ok(());
            }
            Some(UserRequest::Pause(pause)) => {
                paused = pause;
                harness.subject.set_paused(pause);
            }
            Some(request) => waiting.requests.push_back(request),
            None => {}
        }
        let kit = harness.kit.clone();
        let reads = |button: &str| kit.activity(&Control::Button(button.into())).reads;
        while let Some(request) =
            waiting.next_due(harness.elapsed_ms(), paused, reads, |action| harness.subject.is_ready_for(action))
        {
            let typing = harness.subject.typing();
            view.set_typing(typing);
            match request {
                UserRequest::Act(action) => harness.act(&[action]),
                UserRequest::Typed(key) => waiting.put_first(view.translate(key, &kit)),
                UserRequest::HoldOrType(button, key) if typing == Typing::Known(true) => {
                    waiting.never_held.insert(button);
                    waiting.put_first(vec![Action::Key(key)]);
                }
                UserRequest::HoldOrType(button, _) => waiting.put_first(vec![Action::Hold(button)]),
                UserRequest::Wait(_) | UserRequest::Pause(_) | UserRequest::Quit => {}
            }
        }
        if Instant::now() >= next_frame {
            view.refresh(&harness.kit);
            next_frame = (next_frame + FRAME).max(Instant::now());
        }
    }
    harness.note_progress();
    view.refresh(&harness.kit);
    let status = harness.subject.process().and_then(|process| process.exit_status());
    let failed = harness.subject.has_failed() || status.is_some_and(|status| status != 0);
    let signal = harness.subject.process().and_then(|process| process.fatal_signal());
    let signal = signal.and_then(|number| Signal::try_from(number).ok()).map(Signal::as_str);
    if view.stays_after_end(ProgramEnd { failed, status, signal }, &harness.kit) {
        while requests.recv_timeout(FRAME) != Ok(UserRequest::Quit) {
            if harness.subject.takes_real_time() {
                // The devices go on, and play what sound they still hold.
                harness.spend(0);
            }
            view.refresh(&harness.kit);
        }
    }
    Ok(())
}

/// Actions in their order, each held back until a wait is over and its switch has stayed as it is for long enough.
#[derive(Default)]
struct InputQueue {
    requests: VecDeque<UserRequest>,
    resume_at_ms: u64,
    /// When each button last changed, and how often its device had been read by then.
    changes: BTreeMap<String, (u64, u64)>,
    /// Buttons whose key was typed instead, so that their next release is dropped.
    never_held: BTreeSet<String>,
}

impl InputQueue {
    fn put_first(&mut self, actions: Vec<Action>) {
        actions.into_iter().rev().for_each(|action| self.requests.push_front(UserRequest::Act(action)));
    }

    fn next_due(
        &mut self,
        now_ms: u64,
        paused: bool,
        reads: impl Fn(&str) -> u64,
        mut is_ready_for: impl FnMut(&Action) -> bool,
    ) -> Option<UserRequest> {
        loop {
            // A flood is hurried through. Dropping part of it could lose a release.
            let patient = self.requests.len() <= MOST_WAITING;
            if patient && (paused || now_ms < self.resume_at_ms) {
                return None;
            }
            let next = self.requests.front()?;
            if patient && matches!(next, UserRequest::Act(action) if !is_ready_for(action)) {
                return None;
            }
            // A press may open a prompt, so what a key means is known only when the program has read that press.
            let is_key =
                matches!(next, UserRequest::Typed(_) | UserRequest::HoldOrType(..) | UserRequest::Act(Action::Key(_)));
            let is_unread = |(button, &(at_ms, reads_then)): (&String, &(u64, u64))| {
                now_ms < at_ms + UNREAD_PRESS_MS && reads(button) == reads_then
            };
            if patient && is_key && self.changes.iter().any(is_unread) {
                return None;
            }
            if matches!(next, UserRequest::Act(Action::Release(button)) if self.never_held.remove(button)) {
                self.requests.pop_front();
                continue;
            }
            if let UserRequest::Act(Action::Hold(button) | Action::Release(button)) = next {
                let reads = reads(button);
                let is_too_soon = self.changes.get(button).is_some_and(|&(at_ms, reads_then)| {
                    now_ms < at_ms + if reads > reads_then { SHORTEST_PRESS_MS } else { UNREAD_PRESS_MS }
                });
                if patient && is_too_soon {
                    return None;
                }
                self.changes.insert(button.clone(), (now_ms, reads));
            }
            match self.requests.pop_front()? {
                UserRequest::Wait(ms) => self.resume_at_ms = now_ms + ms,
                request => return Some(request),
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_wait_and_a_pause_hold_actions_back() {
        let mut waiting = InputQueue::default();
        waiting.requests.extend([UserRequest::Wait(400), UserRequest::Act(Action::Up)]);
        assert_eq!(waiting.next_due(100, false, |_| 0, |_| true), None);
        assert_eq!(waiting.next_due(499, false, |_| 0, |_| true), None);
        assert_eq!(waiting.next_due(500, true, |_| 0, |_| true), None);
        assert_eq!(waiting.next_due(500, false, |_| 0, |_| true), Some(UserRequest::Act(Action::Up)));
    }

    #[test]
    fn a_click_lasts_longer_while_the_program_has_not_read_it() {
        for (reads, length_ms) in [(1, 40), (0, 100)] {
            let mut waiting = InputQueue::default();
            waiting.requests.extend([Action::Hold("2".into()), Action::Release("2".into())].map(UserRequest::Act));
            waiting.next_due(0, false, |_| 0, |_| true).unwrap();
            assert_eq!(
                (0..999).find(|&ms| waiting.next_due(ms, false, |_| reads, |_| true).is_some()),
                Some(length_ms)
            );
        }
    }

    #[test]
    fn a_key_waits_until_the_press_before_it_has_been_read() {
        let (mut waiting, key) = (InputQueue::default(), UserRequest::Typed(Key::Char('q')));
        waiting.requests.extend([UserRequest::Act(Action::Hold("2".into())), key.clone()]);
        waiting.next_due(0, false, |_| 0, |_| true).unwrap();
        assert_eq!(waiting.next_due(10, false, |_| 0, |_| true), None);
        assert_eq!(waiting.next_due(10, false, |_| 1, |_| true), Some(key));
    }

    #[test]
    fn a_flood_stays_bounded_and_loses_nothing() {
        let (mut waiting, mut done) = (InputQueue::default(), Vec::new());
        let flood = vec![[Action::Hold("2".into()), Action::Release("2".into())]; 1000].concat();
        for action in flood.clone() {
            waiting.requests.push_back(UserRequest::Act(action));
            done.extend(std::iter::from_fn(|| waiting.next_due(0, false, |_| 0, |_| true)));
            assert!(waiting.requests.len() <= MOST_WAITING);
        }
        done.extend((0..40_000).filter_map(|now_ms| waiting.next_due(now_ms, false, |_| 0, |_| true)));
        assert_eq!(done, flood.into_iter().map(UserRequest::Act).collect::<Vec<_>>());
    }
}
