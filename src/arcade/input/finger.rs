//! The finger on the screen: on a button, or on the game.

use std::time::Duration;

use achro_devices::TouchEvent;
use achro_devices::draw::{Point, Rectangle};

use crate::arcade::commands;
use crate::arcade::controls::Repeater;
use crate::arcade::game::Input;
use crate::arcade::menu::{Page, UiCommand};
use crate::arcade::screen::ScreenView;
use crate::arcade::state::{State, ViewId};
use crate::ui::Sides;

/// A second touch this soon and this near, in pixels at 800x480, is the second half of a double tap.
const DOUBLE_TAP_TIME: Duration = Duration::from_millis(350);
const DOUBLE_TAP_DISTANCE: i32 = 40;
/// A finger this far outside a button is still on it.
const BUTTON_MARGIN: i32 = 6;

enum Stroke {
    Game,
    Button {
        command: UiCommand,
        area: Rectangle,
        is_inside: bool,
        /// For a button that acts at once and then repeats. Any other acts when the finger lifts.
        repeater: Option<Repeater>,
    },
}

/// The latest touch that was not ignored, and what it met.
struct LastTouch {
    at: Point,
    view: ViewId,
    command: Option<UiCommand>,
    /// The time of its latest event.
    time: Duration,
}

#[derive(Default)]
pub struct Finger {
    stroke: Option<Stroke>,
    last: Option<LastTouch>,
}

impl Finger {
    pub fn touch(&mut self, event: TouchEvent, state: &mut State, screen: &ScreenView) {
        match event {
            TouchEvent::Unplugged => lose_touch_panel(state),
            TouchEvent::Plugged => regain_touch_panel(state),
            // The screen does not yet show what this touch would act on.
            _ if screen.is_out_of_date(state) => {}
            TouchEvent::Down(at) => self.put_down(at, state, screen),
            TouchEvent::RightClick(at) => {
                if state.accept_input() && screen.layout().stage.contains(at) {
                    state.give_to_game(Input::Touch(event));
                }
            }
            _ => self.go_on(event, state),
        }
    }

    /// After a key, the next touch is never the second half of a double tap.
    pub fn note_key(&mut self) {
        if self.stroke.is_none() {
            self.last = None;
        }
    }

    /// A touch that the arcade has dealt with itself. It may be the first half of a double tap.
    pub fn note_touch(&mut self, at: Point, state: &State) {
        self.last = Some(LastTouch { at, view: state.view(), command: None, time: state.now });
    }

    fn put_down(&mut self, at: Point, state: &mut State, screen: &ScreenView) {
        self.stroke = None;
        if self.is_stray_second_tap(at, state, screen) {
            return;
        }
        let button = screen.button_at(at);
        self.last = Some(LastTouch { at, view: state.view(), command: button.map(|it| it.0), time: state.now });
        if !state.accept_input() {
            return;
        }
        if let Some((command, area)) = button {
            let repeats = matches!(command, UiCommand::Step(..) | UiCommand::Erase);
            let margin = screen.layout().px(BUTTON_MARGIN);
            let (area, repeater) = (area.inset(-margin, -margin), repeats.then(|| Repeater::new(state.now)));
            self.stroke = Some(Stroke::Button { command, area, is_inside: true, repeater });
            if repeats {
                commands::run(state, command);
            }
        } else if state.menus.is_empty() && screen.layout().stage.contains(at) {
            self.stroke = Some(Stroke::Game);
            state.give_to_game(Input::Touch(TouchEvent::Down(at)));
        }
    }

    /// Whether this is the second half of a double tap whose first half changed what is under the finger.
    fn is_stray_second_tap(&self, at: Point, state: &State, screen: &ScreenView) -> bool {
        self.last.as_ref().is_some_and(|last| {
            let (way, near) = (at - last.at, screen.layout().px(DOUBLE_TAP_DISTANCE));
            let is_near = way.x.abs() < near && way.y.abs() < near && way.x * way.x + way.y * way.y < near * near;
            let has_changed = last.view != state.view() || last.command != screen.button_at(last.at).map(|it| it.0);
            is_near && has_changed && state.now < last.time + DOUBLE_TAP_TIME
        })
    }

    fn go_on(&mut self, event: TouchEvent, state: &mut State) {
        let (Some(stroke), Some(last)) = (&mut self.stroke, &mut self.last) else { return };
        (state.last_input, last.time) = (state.now, state.now);
        match (stroke, event) {
            (Stroke::Game, _) => state.give_to_game(Input::Touch(event)),
            (Stroke::Button { area, is_inside, .. }, TouchEvent::Move(at)) => *is_inside = area.contains(at),
            (Stroke::Button { command, is_inside: true, repeater: None, .. }, TouchEvent::Up(_)) => {
                commands::run(state, *command);
            }
            (Stroke::Button { .. }, TouchEvent::Drag { .. }) => self.stroke = None,
            _ => {}
        }
        if matches!(event, TouchEvent::Up(_) | TouchEvent::Cancel) {
            self.stroke = None;
        }
    }

    /// A stroke that began in one view does not go on in the next.
    pub fn follow_view(&mut self, state: &State) {
        if self.last.as_ref().is_some_and(|last| last.view != state.view()) {
            self.stroke = None;
        }
    }

    pub fn tick(&mut self, state: &mut State) {
        if let Some(Stroke::Button { command, is_inside, repeater: Some(repeater), .. }) = &mut self.stroke
            && repeater.fires(state.now)
            && *is_inside
        {
            state.last_input = state.now;
            let command = match *command {
                UiCommand::Step(index, way) => UiCommand::Step(index, way * repeater.step()),
                other => other,
            };
            commands::run(state, command);
        }
    }

    pub fn deadline(&self) -> Option<Duration> {
        match &self.stroke {
            Some(Stroke::Button { repeater: Some(repeater), .. }) => Some(repeater.due),
            _ => None,
        }
    }

    /// The button that is shown as pressed.
    pub fn pressed(&self) -> Option<UiCommand> {
        match self.stroke {
            Some(Stroke::Button { command, is_inside: true, .. }) => Some(command),
            _ => None,
        }
    }
}

fn lose_touch_panel(state: &mut State) {
    log::warn!("The touch panel is gone. Check its cable: the game waits for it.");
    if !state.is_attracting() {
        state.open_menu(Page::Unplugged);
    }
}

fn regain_touch_panel(state: &mut State) {
    if state.menus.has_page_like(&Page::Unplugged) {
        state.leave_view();
        state.menus.close_unplugged();
        if let Some(active) = &mut state.active {
            active.wait_for_move();
        }
    }
}
