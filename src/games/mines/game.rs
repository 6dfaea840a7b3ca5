//! Minesweeper as the arcade sees it.

use std::time::Duration;

use achro_devices::DotFrame;
use achro_devices::draw::Canvas;
use serde_json::{Value, json};

use super::duel_game::DuelGame;
use super::level::Level;
use super::panel::{self, Window};
use super::play::Play;
use super::round::Round;
use super::rules::Minefield;
use super::screen::{self, Screen, Skin};
use super::settings::Settings;
use crate::arcade::game::{
    Button, DisplayKind, Frame, Game, GameAction, GameKind, Input, Panel, RestoreError, Setting, Sound, Stat, Status,
};
use crate::language::Word;
use crate::store::Record;
use crate::ui::Icon;

pub static KIND: GameKind = GameKind {
    name: "mines",
    title: Word::Minesweeper,
    real_time: false,
    picture: DotFrame::from_bytes([
        0b0011000, //
        0b0011110, //
        0b0011111, //
        0b0011110, //
        0b0011000, //
        0b0010000, //
        0b0010000, //
        0b0010000, //
        0b0111000, //
        0b1111100,
    ]),
    draw_card: screen::draw_card,
    new: |display| {
        vec![Box::new(Mines::new(display, Skin::default())), Box::new(DuelGame::new(display, Skin::default()))]
    },
};

pub struct Mines {
    display: DisplayKind,
    settings: Settings,
    play: Play,
    window: Window,
    screen: Screen,
}

impl Mines {
    pub fn new(display: DisplayKind, skin: Skin) -> Self {
        let settings = Settings::new(Self::usual_level(display));
        let play = Play::new(Round::new(settings.field(), 0), false, Duration::ZERO);
        Self { display, screen: Screen::new(&play, skin), settings, play, window: Window::default() }
    }

    pub fn usual_level(display: DisplayKind) -> Level {
        if display == DisplayKind::Panel { Level::Matrix } else { Level::Wide }
    }

    /// Makes the next game like `field`.
    pub fn adopt(&mut self, field: &Minefield) {
        self.settings.adopt(field);
    }

    fn begin(&mut self, play: Play) {
        self.play = play;
        self.window = Window::default();
        self.window.follow(self.play.round.cursor, self.play.round.field.size());
        self.screen.begin(&self.play);
    }

    fn apply(&mut self, input: Input, now: Duration) -> Option<Sound> {
        match input {
            Input::Touch(event) => return self.screen.touch(event, &mut self.play, now),
            Input::Action(GameAction::SwapTool) => self.screen.swap_tool(),
            Input::Action(GameAction::Zoom) => self.screen.field.zoom(self.play.round.cursor),
            Input::Action(GameAction::GiveUp) => self.play.give_up(now),
            Input::Action(GameAction::Hint) => {
                self.play.ask_for_hint(now);
                self.show_cursor();
            }
            _ => {
                let control = input.control()?;
                self.screen.use_keys(&self.play);
                let sound = self.play.control(control, now);
                self.show_cursor();
                return sound;
            }
        }
        None
    }

    fn show_cursor(&mut self) {
        match self.display {
            DisplayKind::Panel => self.window.follow(self.play.round.cursor, self.play.round.field.size()),
            DisplayKind::Screen => self.screen.bring_into_view(&self.play),
        }
    }
}

impl Game for Mines {
    fn start(&mut self, seed: u64, demo: bool, now: Duration) {
        self.begin(Play::new(Round::new(self.settings.field(), seed), demo, now));
    }

    fn input(&mut self, input: Input, now: Duration) -> Option<Sound> {
        let ending = self.play.ending;
        let sound = self.apply(input, now);
        if self.play.ending != ending {
            self.screen.field.show_whole_field();
        }
        sound
    }

    fn tick(&mut self, now: Duration) -> Option<Sound> {
        if self.play.is_demo() {
            self.play.tick(now);
            self.show_cursor();
        }
        None
    }

    fn deadline(&self, now: Duration) -> Option<Duration> {
        let display = match self.display {
            DisplayKind::Panel => panel::deadline(&self.play, now),
            DisplayKind::Screen => self.screen.deadline(&self.play, now),
        };
        [display, self.play.deadline(), self.play.round.next_second(now)].into_iter().flatten().min()
    }

    fn status(&self) -> Status {
        self.play.round.field.status()
    }

    fn panel(&self, now: Duration) -> Panel {
        match self.display {
            DisplayKind::Panel => panel::show(&self.play, &self.window, now),
            DisplayKind::Screen => Panel { leds: self.play.number_at_cursor(), ..Panel::default() },
        }
    }

    fn draw(&mut self, canvas: &mut Canvas, frame: Frame) {
        self.screen.draw(canvas, &self.play, frame);
    }

    fn stats(&self, now: Duration) -> Vec<Stat> {
        let round = &self.play.round;
        let mines = Stat::new("mines", &round.field.mines_left());
        match round.result() {
            None => vec![mines, Stat::new("time", &round.clock(now))],
            Some((time, three_bv)) => vec![mines, Stat::new("time", &time), Stat::new("3BV", &three_bv)],
        }
    }

    fn buttons(&self) -> Vec<Button> {
        let (status, on_screen) = (self.status(), self.display == DisplayKind::Screen);
        let flagging = self.screen.flagging;
        let (tool, tool_name) = if flagging { (Icon::Flag, Word::Flag) } else { (Icon::Dig, Word::Dig) };
        let button = |icon, label, action, active| Button { icon, label, action, active };
        // The column grows upward. Give up comes first, so that it moves no other and is far from the busiest.
        let mut buttons = Vec::new();
        if status == Status::Playing {
            buttons.push(Button::GIVE_UP);
        }
        if !status.is_over() {
            buttons.push(button(Icon::Hint, Word::Hint, GameAction::Hint, false));
        }
        if on_screen {
            buttons.extend(self.screen.field.zoom_button());
        }
        if on_screen && !status.is_over() {
            buttons.push(button(tool, tool_name, GameAction::SwapTool, flagging));
        }
        buttons
    }

    fn habits(&self) -> Vec<(&'static str, &'static str)> {
        vec![("tool", if self.screen.flagging { "flag" } else { "dig" }), self.screen.field.zoom_habit()]
    }

    fn settings(&self) -> Vec<Setting> {
        self.settings.list()
    }

    fn set(&mut self, key: &str, value: &str) {
        match key {
            "tool" => self.screen.flagging = value == "flag",
            "zoom" => self.screen.field.zoom_wanted = value == "on",
            _ => self.settings.set(key, value),
        }
    }

    fn table(&self) -> String {
        self.play.round.table()
    }

    fn record(&self) -> Option<Record> {
        if self.play.is_demo() { None } else { self.play.round.record() }
    }

    fn hidden_deal(&self) -> Option<String> {
        self.play.round.hidden_deal()
    }

    fn has_revealed(&self, snapshot: &Value) -> bool {
        self.play.round.has_revealed(snapshot)
    }

    fn state(&self) -> Value {
        let Round { field, cursor, hinted, .. } = &self.play.round;
        let mut state = json!({ "rows": field.rows(), "mines_left": field.mines_left(), "hinted": hinted });
        if self.display == DisplayKind::Panel || self.screen.shows_cursor(&self.play) {
            state["cursor"] = json!([cursor.row, cursor.column]);
        }
        if self.display == DisplayKind::Screen {
            state["grid"] = self.screen.field.grid();
        }
        if let Some(cell) = self.play.hint().map(|hint| hint.cell()) {
            state["hint"] = json!([cell.row, cell.column]);
        }
        state
    }

    fn snapshot(&self, now: Duration) -> Value {
        self.play.round.snapshot(now)
    }

    fn restore(&mut self, snapshot: Value, now: Duration) -> Result<(), RestoreError> {
        let round = Round::restore(snapshot, now).ok_or(RestoreError::Damaged)?;
        self.begin(Play::new(round, false, now));
        Ok(())
    }

    fn adopt_settings(&mut self) {
        self.settings.adopt(&self.play.round.field);
    }
}
