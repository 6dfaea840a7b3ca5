//! Who gets each switch, key and touch: a menu, the game or the launcher.

use std::time::Duration;

use achro_devices::{SwitchEvent, TouchEvent};

use super::Hall;
use super::launcher::Launcher;
use crate::arcade::controls::{self, Held};
use crate::arcade::game::{Control, Input};
use crate::arcade::menu::{Menu, Page, UiCommand};
use crate::arcade::play::Play;
use crate::session::Key;

const NEW_GAME_HOLD: Duration = Duration::from_millis(600);
const DIRECTIONS: [Control; 4] = [Control::Up, Control::Left, Control::Down, Control::Right];

/// What repeats while it is held.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Holding {
    Direction(Control),
    Button(UiCommand),
}

/// Whose the finger on the screen is.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Stroke {
    None,
    Game,
    Button(UiCommand),
}

impl Hall {
    pub fn switch(&mut self, event: SwitchEvent) {
        match controls::of_switch(event) {
            Some(input @ Input::Press(control)) if self.notice_player() => {
                if DIRECTIONS.contains(&control) {
                    self.held = Some(Held::new(Holding::Direction(control), self.now));
                }
                self.control(input, control);
            }
            Some(input @ Input::Release(control)) => {
                self.held.take_if(|held| held.what == Holding::Direction(control));
                self.tick();
                self.new_game_at.take_if(|_| control == Control::NewGame);
                self.give_to_game(input);
            }
            _ => {}
        }
    }

    pub fn key(&mut self, key: Key) {
        if !self.notice_player() {
            return;
        }
        match (self.menus.last().map(|menu| &menu.page), key) {
            (Some(Page::Naming(_)), Key::Char(c)) => self.obey(UiCommand::Write(c)),
            (Some(Page::Naming(_)), Key::Backspace) => self.obey(UiCommand::Erase),
            (Some(Page::ConfirmNewGame), Key::Char('y' | 'Y' | 'r' | 'R')) => self.obey(UiCommand::NewGame),
            (Some(Page::ConfirmNewGame), Key::Char('n' | 'N')) => self.obey(UiCommand::Back),
            _ => controls::of_key(key).into_iter().for_each(|control| self.control(Input::Key(control), control)),
        }
    }

    pub fn touch(&mut self, event: TouchEvent) {
        match (event, self.stroke) {
            (TouchEvent::Unplugged, _) => self.lose_touch_panel(),
            (TouchEvent::Plugged, _) => self.regain_touch_panel(),
            (TouchEvent::Down(at), _) => {
                if !self.notice_player() || self.view_has_changed() {
                    return;
                }
                match self.surface.command_at(at) {
                    Some(command) => self.press_button(command),
                    None if self.menus.is_empty() && self.surface.stage.contains(at) => {
                        self.stroke = Stroke::Game;
                        self.give_to_game(Input::Touch(event));
                    }
                    None => {}
                }
            }
            (_, Stroke::Game) => {
                self.last_input = self.now;
                self.tick();
                self.give_to_game(Input::Touch(event));
                if matches!(event, TouchEvent::Up(_) | TouchEvent::Cancel) {
                    self.stroke = Stroke::None;
                }
            }
            (TouchEvent::Up(_) | TouchEvent::Drag { .. } | TouchEvent::Cancel, Stroke::Button(command)) => {
                let acted_on_press = self.held.take().is_some();
                self.stroke = Stroke::None;
                self.tick();
                if matches!(event, TouchEvent::Up(_)) && !acted_on_press && !self.view_has_changed() {
                    self.obey(command);
                }
            }
            _ => {}
        }
    }

    /// Brings all up to date for an input. False if the input has been used up, to end a demo.
    fn notice_player(&mut self) -> bool {
        let was_attracting = self.is_attracting();
        self.last_input = self.now;
        if was_attracting {
            self.show_launcher();
        }
        self.tick();
        !was_attracting
    }

    fn press_button(&mut self, command: UiCommand) {
        self.stroke = Stroke::Button(command);
        if matches!(command, UiCommand::Step(..) | UiCommand::Erase) {
            self.held = Some(Held::new(Holding::Button(command), self.now));
            self.obey(command);
        }
    }

    pub(super) fn tick_held_inputs(&mut self) {
        if self.new_game_at.take_if(|due| self.now >= *due).is_some() {
            self.obey(UiCommand::NewGame);
        }
        if let Some(held) = &mut self.held
            && held.fires(self.now)
        {
            self.last_input = self.now;
            match held.what {
                Holding::Direction(control) => self.control(Input::Repeat(control), control),
                Holding::Button(command) => self.obey(command),
            }
        }
    }

    fn control(&mut self, input: Input, control: Control) {
        let under_way = self.play.as_ref().is_some_and(Play::is_under_way);
        match (control, &mut self.play) {
            (Control::Leave, None) if !self.menus.is_empty() => self.obey(UiCommand::Back),
            (Control::Leave, _) => self.obey(UiCommand::Leave),
            (Control::NewGame, Some(_)) if under_way && matches!(input, Input::Press(_)) => {
                self.new_game_at = Some(self.now + NEW_GAME_HOLD);
            }
            (Control::NewGame, Some(_)) => self.obey(UiCommand::AskNewGame),
            _ if !self.menus.is_empty() => self.control_menu(control),
            (Control::Pause, Some(play)) if play.waiting => play.waiting = false,
            (Control::Pause, Some(_)) => self.obey(UiCommand::OpenPause),
            (Control::Select, Some(play)) if play.ended_at.is_some() => self.obey(UiCommand::NewGame),
            (_, Some(_)) => self.give_to_game(input),
            (_, None) => self.control_launcher(control),
        }
    }

    fn control_launcher(&mut self, control: Control) {
        let Some(launcher) = &mut self.launcher else { return };
        match control {
            Control::Select => {
                let selected = launcher.selected();
                self.obey(selected);
            }
            Control::Pause => self.obey(UiCommand::OpenOptions),
            _ => launcher.cursor = moved(launcher.cursor, control, Launcher::entries().len()),
        }
    }

    fn control_menu(&mut self, control: Control) {
        let items = self.items();
        let Some(Menu { page, cursor }) = self.menus.last_mut() else { return };
        match (control, page, items[(*cursor).min(items.len() - 1)].command) {
            (Control::Pause, ..) => self.obey(UiCommand::Back),
            (Control::Select, _, command) => self.obey(command),
            (Control::Up, Page::Naming(naming), _) => naming.turn(1),
            (Control::Down, Page::Naming(naming), _) => naming.turn(-1),
            (Control::Left, Page::Naming(naming), _) => naming.erase(),
            (Control::Right, Page::Naming(naming), _) => naming.append('a'),
            (Control::Left, _, UiCommand::Step(index, _)) => self.obey(UiCommand::Step(index, -1)),
            (Control::Right, _, command @ UiCommand::Step(..)) => self.obey(command),
            _ => *cursor = moved(*cursor, control, items.len()),
        }
    }

    pub(super) fn give_to_game(&mut self, input: Input) {
        if let Some(play) = self.play.as_mut().filter(|_| self.menus.is_empty()) {
            play.input(input, &mut self.store);
        }
    }

    /// Call this before the view changes: the game must not go on thinking that something is held.
    pub(super) fn change_view(&mut self) {
        self.end_stroke();
        DIRECTIONS.into_iter().for_each(|control| self.give_to_game(Input::Release(control)));
        (self.held, self.new_game_at, self.notice) = (None, None, None);
        (self.repaint_all, self.changed) = (true, true);
    }

    pub(super) fn end_stroke(&mut self) {
        match std::mem::replace(&mut self.stroke, Stroke::None) {
            Stroke::Game => self.give_to_game(Input::Touch(TouchEvent::Cancel)),
            Stroke::Button(_) => self.held = None,
            Stroke::None => {}
        }
    }

    fn lose_touch_panel(&mut self) {
        log::warn!("The touch panel is gone. Check its cable: the game waits for it.");
        self.tick();
        if !self.is_attracting() {
            self.open_menu(Page::Unplugged);
        }
    }

    fn regain_touch_panel(&mut self) {
        // A key may have opened another menu over it.
        if let Some(place) = self.menus.iter().position(|menu| matches!(menu.page, Page::Unplugged)) {
            self.change_view();
            self.menus.remove(place);
            self.play.iter_mut().filter(|_| self.menus.is_empty()).for_each(Play::wait_for_player);
        }
    }
}

/// A cursor after a control, going round at the ends.
fn moved(cursor: usize, control: Control, count: usize) -> usize {
    match control {
        Control::Up | Control::Left => (cursor + count - 1) % count,
        Control::Down | Control::Right => (cursor + 1) % count,
        _ => cursor,
    }
}
