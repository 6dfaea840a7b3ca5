//! Switches and keys.

use std::time::Duration;

use achro_devices::SwitchEvent;

use crate::arcade::active::ActiveGame;
use crate::arcade::controls::{self, Repeater};
use crate::arcade::game::{Control, Input};
use crate::arcade::menu::{Item, Page, Question, UiCommand, moved_cursor};
use crate::arcade::state::State;
use crate::arcade::{commands, earliest};
use crate::language::Language;
use crate::session::Key;

const NEW_GAME_HOLD: Duration = Duration::from_millis(600);
/// After too short a press, the LCD says for this long that the switch must be held.
const REMINDER_TIME: Duration = Duration::from_millis(1500);
/// A second press this soon is the second half of a double click.
const DOUBLE_PRESS_TIME: Duration = Duration::from_millis(500);

#[derive(Default)]
pub struct Buttons {
    /// The direction whose switch is down.
    held: Option<(Control, Repeater)>,
    /// When the new-game switch will have been held long enough.
    new_game_at: Option<Duration>,
    reminder_until: Option<Duration>,
    /// The last press, if it has just led back to the launcher, and when. A second one would exit, or open the game again.
    left_by: Option<(Control, Duration)>,
    /// The number of the view in which these switches went down.
    view: u32,
}

impl Buttons {
    pub fn switch(&mut self, event: SwitchEvent, state: &mut State) {
        match controls::of_switch(event) {
            Some(input @ Input::Press(control)) if state.accept_input() => {
                if self.left_by.take().is_some_and(|(last, at)| last == control && state.now < at + DOUBLE_PRESS_TIME) {
                    return;
                }
                self.reminder_until = None;
                if Control::DIRECTIONS.contains(&control) {
                    self.held = Some((control, Repeater::new(state.now)));
                }
                let may_leave = control == Control::Leave || state.active.is_some();
                self.control(input, control, state);
                if may_leave && state.active.is_none() && state.menus.is_empty() {
                    self.left_by = Some((control, state.now));
                }
            }
            Some(input @ Input::Release(control)) => {
                self.held.take_if(|(held, _)| *held == control);
                if control == Control::NewGame && self.new_game_at.take().is_some() {
                    self.reminder_until = Some(state.now + REMINDER_TIME);
                }
                state.give_to_game(input);
            }
            _ => {}
        }
    }

    pub fn key(&mut self, key: Key, state: &mut State) {
        if !state.accept_input() {
            return;
        }
        let command = match (state.menus.page(), key) {
            (Some(Page::Naming(_)), Key::Char(c)) => UiCommand::Write(c),
            (Some(Page::Naming(_)), Key::Backspace) => UiCommand::Erase,
            (Some(Page::Confirm(question)), Key::Char('y' | 'Y'))
            | (Some(Page::Confirm(question @ Question::NewGame(_))), Key::Char('r' | 'R')) => question.yes(),
            (Some(Page::Confirm(_)), Key::Char('n' | 'N')) => UiCommand::Back,
            _ => {
                if let Some(control) = controls::of_key(key) {
                    self.control(Input::Key(control), control, state);
                }
                return;
            }
        };
        commands::run(state, command);
    }

    /// A switch that went down in one view does not go on acting in the next.
    pub fn follow_view(&mut self, state: &State) {
        if self.view != state.view().number {
            *self = Self { view: state.view().number, left_by: self.left_by, ..Self::default() };
        }
    }

    pub fn tick(&mut self, state: &mut State) {
        self.reminder_until.take_if(|until| state.now >= *until);
        if self.new_game_at.take_if(|due| state.now >= *due).is_some() {
            commands::run(state, UiCommand::NewGame(None));
        } else if let Some((control, repeater)) = &mut self.held
            && repeater.fires(state.now)
        {
            let control = *control;
            state.last_input = state.now;
            self.control(Input::Repeat(control), control, state);
        }
    }

    pub fn deadline(&self) -> Option<Duration> {
        earliest([self.new_game_at, self.reminder_until, self.held.as_ref().map(|(_, repeater)| repeater.due)])
    }

    /// Whether the player is told to hold the new-game switch.
    pub fn asks_for_hold(&self) -> bool {
        self.new_game_at.is_some() || self.reminder_until.is_some()
    }

    fn control(&mut self, input: Input, control: Control, state: &mut State) {
        let under_way = state.active.as_ref().is_some_and(ActiveGame::is_under_way);
        let command = match (control, &state.active) {
            (Control::Leave, None) if !state.menus.is_empty() => Some(UiCommand::Back),
            (Control::Leave, _) => Some(UiCommand::Leave),
            (Control::NewGame, Some(_)) if under_way && matches!(input, Input::Press(_)) => {
                self.new_game_at = Some(state.now + NEW_GAME_HOLD);
                None
            }
            (Control::NewGame, Some(_)) => Some(UiCommand::AskNewGame(None)),
            _ if !state.menus.is_empty() => self.control_menu(control, state),
            (Control::Pause, Some(_)) => Some(UiCommand::OpenPause),
            (Control::Select, Some(active)) if active.ending.is_some() => Some(UiCommand::NewGame(None)),
            (_, Some(_)) => {
                state.give_to_game(input);
                None
            }
            (Control::Pause, None) => Some(UiCommand::OpenSettings),
            (_, None) => state.launcher.as_mut().and_then(|launcher| {
                launcher.move_cursor(control);
                (control == Control::Select).then(|| launcher.selected())
            }),
        };
        if let Some(command) = command {
            commands::run(state, command);
        }
    }

    fn control_menu(&self, control: Control, state: &mut State) -> Option<UiCommand> {
        let items = state.items(Language::English);
        let cursor = state.menus.top()?.cursor.min(items.len() - 1);
        let step = self.held.as_ref().map_or(1, |(_, repeater)| repeater.step());
        match (control, state.menus.naming_mut(), items[cursor].command) {
            (Control::Pause, ..) => return Some(UiCommand::Back),
            (Control::Select, _, command) => return Some(command),
            (Control::Up, Some(naming), _) => naming.turn(1),
            (Control::Down, Some(naming), _) => naming.turn(-1),
            (Control::Left, Some(naming), _) => naming.erase(),
            (Control::Right, Some(naming), _) => naming.append('a'),
            (Control::Left, _, UiCommand::Step(index, _)) => return Some(UiCommand::Step(index, -step)),
            (Control::Right, _, UiCommand::Step(index, _)) => return Some(UiCommand::Step(index, step)),
            _ => state.menus.set_cursor(moved_cursor(cursor, control, items.len(), Item::way_out(&items)), state.now),
        }
        None
    }
}
