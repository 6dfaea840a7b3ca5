//! Which keys work the kit, and which are typed into the program.

use achro_devices::mock::MockKit;
use achro_devices::mock::driver::{Form, Reading};
use achro_support::keyboard::Key;

use crate::action::Action;
use crate::harness::Typing;

/// These stand for a kit's named buttons, in their order. A numbered button has its digit.
const SHORTCUTS: [char; 5] = ['[', ']', '=', '-', '\\'];
/// For the RESET button, which is a device of its own.
const RESET: char = '`';
/// Before a button's key: holds it down, or lets it go.
pub const LATCH: char = '+';
/// Before a digit: flips that lever.
pub const FLIP: char = '*';

/// The key for a button, given its name and its place on its device.
pub fn shortcut(name: &str, index: usize) -> Option<char> {
    match name.parse() {
        Ok(digit @ '0'..='9') => Some(digit),
        _ if name == "reset" => Some(RESET),
        _ => SHORTCUTS.get(index).copied(),
    }
}

pub struct Keys {
    program: Typing,
    /// The person's choice, which stands until the guess changes.
    is_typing: bool,
    pub prefix: Option<char>,
}

impl Default for Keys {
    fn default() -> Self {
        Self { program: Typing::Known(false), is_typing: false, prefix: None }
    }
}

impl Keys {
    pub fn set_typing(&mut self, typing: Typing) {
        if std::mem::replace(&mut self.program, typing) != typing {
            let (Typing::Known(is_typing) | Typing::Guessed(is_typing)) = typing;
            (self.is_typing, self.prefix) = (is_typing, None);
        }
    }

    /// Whether all keys go to the program; none if the person has no say in that.
    pub fn choice(&self) -> Option<bool> {
        matches!(self.program, Typing::Guessed(_)).then_some(self.is_typing)
    }

    pub fn translate(&mut self, key: Key, kit: &MockKit) -> Vec<Action> {
        let prefix = self.prefix.take();
        match key {
            Key::Tab if self.choice().is_some() => {
                self.is_typing = !self.is_typing;
                return Vec::new();
            }
            Key::Char(c @ (LATCH | FLIP)) if !self.is_typing && prefix.is_none() => {
                self.prefix = Some(c);
                return Vec::new();
            }
            Key::Char(c) if !self.is_typing => {
                if let Some(actions) = kit.readings().iter().find_map(|reading| actions_on(reading, prefix, c)) {
                    return actions;
                }
            }
            _ => {}
        }
        prefix.map(Key::Char).into_iter().chain([key]).map(Action::Key).collect()
    }
}

fn actions_on(reading: &Reading, prefix: Option<char>, key: char) -> Option<Vec<Action>> {
    match (&reading.form, prefix) {
        (Form::Levers, Some(FLIP)) => {
            let lever = key.to_digit(10).filter(|lever| (1..=8).contains(lever))? - 1;
            let mask = reading.bytes().first()? ^ 1 << lever;
            Some(vec![Action::Set(reading.name.clone(), format!("{mask:#04x}"))])
        }
        (Form::Buttons(names), None | Some(LATCH)) => {
            let index = (0..names.len()).find(|&index| shortcut(&names[index], index) == Some(key))?;
            let (hold, release) = (Action::Hold(names[index].clone()), Action::Release(names[index].clone()));
            Some(match prefix {
                _ if reading.states()[index] && prefix.is_some() => vec![release],
                Some(_) => vec![hold],
                None => vec![hold, release],
            })
        }
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The script lines for what is typed. The kit takes each at once.
    fn lines(keys: &mut Keys, typed: &str) -> Vec<String> {
        let (kit, mut lines) = (MockKit::achro_imx6q(), Vec::new());
        for c in typed.chars() {
            for action in keys.translate(if c == '\t' { Key::Tab } else { Key::Char(c) }, &kit) {
                kit.input_together(action.input().as_slice()).unwrap();
                lines.push(action.to_string());
            }
        }
        lines
    }

    #[test]
    fn keys_press_latch_and_flip() {
        let typed = |text| lines(&mut Keys::default(), text);
        assert_eq!(typed("3="), ["hold 3", "release 3", "hold vol+", "release vol+"]);
        assert_eq!(typed("\\`"), ["hold home", "release home", "hold reset", "release reset"]);
        assert_eq!(typed("+2+3+2"), ["hold 2", "hold 3", "release 2"]);
        assert_eq!(typed("*1*8*1"), ["set dip 0xfe", "set dip 0x7e", "set dip 0x7f"]);
        assert_eq!(typed("9+a*9"), ["key 9", "type +", "key a", "type \"*\"", "key 9"]);
    }

    #[test]
    fn tab_corrects_a_guess_until_the_guess_changes() {
        let mut keys = Keys::default();
        keys.set_typing(Typing::Guessed(true));
        assert_eq!(lines(&mut keys, "1+\t1"), ["key 1", "type +", "hold 1", "release 1"]);
        keys.set_typing(Typing::Guessed(true));
        assert_eq!(keys.choice(), Some(false));
        keys.set_typing(Typing::Known(true));
        assert_eq!(lines(&mut keys, "\t1"), ["key tab", "key 1"]);
    }
}
