//! What the people at the tabs do to the kit.

use achro_devices::draw::Point;
use achro_devices::mock::driver::{Control, Form, Input};
use achro_support::keyboard::Key;
use serde::Deserialize;

use crate::action::{Action, key_named};
use crate::live::UserRequest;
use crate::web::stage::{Held, Holder, Phase, ShownRun, Stage, is_settable};
use crate::web::transcript;

/// Longer than the 300 ms after which a touch is a hold.
const LONG_PRESS_MS: u64 = 360;

/// A message from the page, such as `{"hold": "3"}`, `{"down": [10, 20]}` or `"up"`.
#[derive(Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum PageMessage {
    /// The page has dealt with one message.
    Seen,
    /// Whether the page wants the sound.
    Listen(bool),
    /// A serial port, and bytes for the program.
    Send(String, Vec<u8>),
    Hold(String),
    /// A switch, and the key that was pressed for it. The key is text instead if the program asks for text by then.
    HoldOrType(String, String),
    Release(String),
    /// Holds a button down until it is pressed again.
    Latch(String),
    /// A setting, and its value.
    Set(String, String),
    /// A reading's name, one of its levers counted from 0, and whether that is on.
    Lever(String, u8, bool),
    Down(i32, i32),
    Move(i32, i32),
    Up,
    /// A game takes it as it is. For any other program it is a long touch.
    RightClick(i32, i32),
    Key(String),
    /// Keys, one for each character.
    Text(String),
    Pause(bool),
}

/// One tab's input. Dropping this lets go of all that the tab holds.
pub struct TabInput<'a> {
    run: &'a ShownRun,
    id: u64,
    touching: bool,
}

impl<'a> TabInput<'a> {
    pub fn new(run: &'a ShownRun) -> Self {
        let held = &mut run.stage().held;
        held.tabs_so_far += 1;
        Self { run, id: held.tabs_so_far, touching: false }
    }

    /// Ignores what the kit has no device for, and new presses unless the program runs.
    pub fn apply(&mut self, message: PageMessage) {
        // Requests are sent under this lock, so that those of two tabs arrive in the order of their counts.
        let Stage { phase, held, .. } = &mut *self.run.stage();
        let kit = &self.run.kit;
        let can_touch = !held.touched && kit.controls().contains(&Control::Pointer);
        match message {
            PageMessage::Release(button) => self.let_go(held, &button, Holder::Tab(self.id)),
            PageMessage::Up if self.touching => {
                (self.touching, held.touched) = (false, false);
                self.act(Action::Up);
            }
            PageMessage::Pause(pause) if matches!(phase, Phase::Running | Phase::Paused) => {
                *phase = if pause { Phase::Paused } else { Phase::Running };
                self.send(UserRequest::Pause(pause));
            }
            _ if *phase != Phase::Running => {}
            PageMessage::Hold(button) => self.press(held, button, Holder::Tab(self.id), None),
            PageMessage::HoldOrType(button, key) => self.press(held, button, Holder::Tab(self.id), key_named(&key)),
            PageMessage::Latch(button) => self.press(held, button, Holder::Latch(self.id), None),
            PageMessage::Set(name, value) if kit.reading(&name).is_some_and(|it| is_settable(kit, &it)) => {
                match kit.check(&Input::Set(name.clone(), value.clone())) {
                    Ok(()) => self.act(Action::Set(name, value)),
                    Err(reason) => transcript::show_failure(&format!("{name}: {reason}.")),
                }
            }
            PageMessage::Send(port, bytes)
                if !bytes.is_empty() && kit.reading(&port).is_some_and(|it| it.form == Form::Port) =>
            {
                self.act(Action::Send(port, bytes));
            }
            PageMessage::Lever(name, lever @ 0..8, is_on) => {
                let Some(reading) = kit.reading(&name).filter(|reading| reading.form == Form::Levers) else { return };
                let mask = held.levers.entry(name.clone()).or_insert(reading.bytes().first().copied().unwrap_or(0));
                *mask = *mask & !(1 << lever) | u8::from(!is_on) << lever;
                self.act(Action::Set(name, format!("{mask:#04x}")));
            }
            PageMessage::Down(x, y) if can_touch => {
                (self.touching, held.touched) = (true, true);
                self.act(Action::Down(self.on_screen(x, y)));
            }
            PageMessage::Move(x, y) if self.touching => self.act(Action::Move(self.on_screen(x, y))),
            PageMessage::RightClick(x, y) if can_touch && self.run.is_game => {
                self.act(Action::RightClick(self.on_screen(x, y)));
            }
            PageMessage::RightClick(x, y) if can_touch => {
                self.act(Action::Down(self.on_screen(x, y)));
                self.send(UserRequest::Wait(LONG_PRESS_MS));
                self.act(Action::Up);
            }
            PageMessage::Key(name) if let Some(key) = key_named(&name) => self.act(Action::Key(key)),
            PageMessage::Text(text) => {
                for character in text.chars().filter(|character| !character.is_control()) {
                    self.act(Action::Key(Key::Char(character)));
                }
            }
            _ => {}
        }
    }

    fn press(&self, held: &mut Held, button: String, holder: Holder, key: Option<Key>) {
        if let Some(latch) = held.latch_of(&button) {
            return self.let_go(held, &button, latch);
        } else if !self.run.kit.controls().contains(&Control::Button(button.clone())) {
            return;
        }
        let holders = held.buttons.entry(button.clone()).or_default();
        if holders.insert(holder) && holders.len() == 1 {
            match key {
                Some(key) => self.send(UserRequest::HoldOrType(button, key)),
                None => self.act(Action::Hold(button)),
            }
        }
    }

    fn let_go(&self, held: &mut Held, button: &str, holder: Holder) {
        let Some(holders) = held.buttons.get_mut(button) else { return };
        if holders.remove(&holder) && holders.is_empty() {
            self.act(Action::Release(button.to_owned()));
        }
    }

    fn on_screen(&self, x: i32, y: i32) -> Point {
        let size = self.run.kit.display().map(|display| display.size()).unwrap_or_default();
        Point::new(x.min(size.width as i32 - 1).max(0), y.min(size.height as i32 - 1).max(0))
    }

    fn act(&self, action: Action) {
        self.send(UserRequest::Act(action));
    }

    fn send(&self, request: UserRequest) {
        let _ = self.run.requests.send(request);
    }
}

impl Drop for TabInput<'_> {
    fn drop(&mut self) {
        self.apply(PageMessage::Up);
        let held = &mut self.run.stage().held;
        for button in Vec::from_iter(held.buttons.keys().cloned()) {
            self.let_go(held, &button, Holder::Tab(self.id));
            self.let_go(held, &button, Holder::Latch(self.id));
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use achro_devices::mock::MockKit;
    use proptest::prelude::*;

    use super::*;
    use crate::options::Options;
    use crate::timeline::Timeline;

    fn message() -> impl Strategy<Value = String> {
        let patterns = [
            r#"\{"(hold|release|latch)":"(-?[0-9]{1,2}|1|2)"\}"#,
            r#"\{"(down|move|right_click)":\[-?[1-9][0-9]{0,10},-?[1-9][0-9]{0,3}\]\}"#,
            r#"\{"lever":\["(dip|led)",[0-9]{1,2},(true|false)\]\}|\{"pause":(true|false)\}|"up"|\{"key":".{0,3}"\}"#,
            ".{0,20}",
        ];
        prop::strategy::Union::new(patterns.map(|pattern| prop::string::string_regex(pattern).unwrap()))
    }

    proptest! {
        #[test]
        fn whatever_two_tabs_send_stays_on_the_kit_and_is_let_go(
            has_screen: bool,
            messages in prop::collection::vec((0..2_usize, message()), 0..40),
        ) {
            let kit = if has_screen { MockKit::gec6818() } else { MockKit::achro_em() };
            let (sender, requests) = crossbeam_channel::unbounded();
            let run = ShownRun::new(&kit, &Options::default(), false, &Timeline::default(), sender);
            let mut tabs = [TabInput::new(&run), TabInput::new(&run)];
            for (tab, message) in messages {
                serde_json::from_str(&message).into_iter().for_each(|input| tabs[tab].apply(input));
            }
            drop(tabs);
            let (mut held, mut touching) = (BTreeSet::new(), false);
            for request in requests.try_iter() {
                let UserRequest::Act(action) = request else { continue };
                prop_assert!(action.input().is_none_or(|input| kit.check(&input).is_ok()));
                match action {
                    Action::Hold(switch) => prop_assert!(held.insert(switch)),
                    Action::Release(switch) => prop_assert!(held.remove(&switch)),
                    Action::Down(at) | Action::Move(at) => {
                        prop_assert!((0..800).contains(&at.x) && (0..480).contains(&at.y));
                        prop_assert_eq!(std::mem::replace(&mut touching, true), action == Action::Move(at));
                    }
                    Action::Up => prop_assert!(std::mem::take(&mut touching)),
                    _ => {}
                }
            }
            prop_assert_eq!((held, touching), (BTreeSet::new(), false));
        }
    }
}
