//! The duel as the arcade sees it.

use std::time::Duration;

use achro_devices::draw::{Canvas, Color};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::duel::fields::{self, DuelField};
use super::duel::panel;
use super::duel::play::{DuelPlay, Players};
use super::duel::rules::{Duel, DuelTile, Outcome, Player};
use super::grid::Cell;
use super::panel::Window;
use super::screen::{DuelScreen, Skin, color_of};
use crate::arcade::game::{
    Button, Choices, DisplayKind, Frame, Game, GameAction, Input, Panel, RestoreError, Setting, Sound, Stat, Status,
};
use crate::language::Word;
use crate::random::Random;
use crate::store::Record;
use crate::ui::theme;

pub struct DuelGame {
    display: DisplayKind,
    pub next_field: DuelField,
    pub next_is_against_solver: bool,
    field: DuelField,
    play: DuelPlay,
    window: Window,
    screen: DuelScreen,
}

/// Saves that exist must keep loading, so add to this form and never change it.
#[derive(Serialize, Deserialize)]
struct Snapshot {
    duel: Duel,
    solver: bool,
    /// The next duel has the same mines.
    layout: bool,
    random: Random,
    cursor: [u8; 2],
}

impl DuelGame {
    pub fn new(display: DisplayKind, skin: Skin) -> Self {
        let field = DuelField::usual(display);
        let mut random = Random::new(0);
        let play = DuelPlay::new(Duel::new(field.deal(&mut random)), Players::TwoPeople, random, Duration::ZERO);
        let (next_field, screen) = (field.clone(), DuelScreen::new(&play, skin));
        Self { display, next_field, next_is_against_solver: false, field, play, window: Window::default(), screen }
    }

    /// Whether a saved minesweeper game is a duel.
    pub fn is_snapshot(snapshot: &Value) -> bool {
        snapshot.get("duel").is_some()
    }

    fn begin(&mut self, play: DuelPlay, field: DuelField) {
        (self.play, self.field, self.window) = (play, field, Window::default());
        self.screen.begin(&self.play);
        self.show_cursor();
    }

    fn show_cursor(&mut self) {
        self.window.follow(self.play.cursor, self.play.duel.size());
        self.screen.follow(&self.play);
    }
}

fn players(against_solver: bool) -> Players {
    if against_solver { Players::PersonAndSolver } else { Players::TwoPeople }
}

impl Game for DuelGame {
    fn start(&mut self, seed: u64, demo: bool, now: Duration) {
        let mut random = Random::new(seed);
        let duel = Duel::new(self.next_field.deal(&mut random));
        let players = if demo { Players::TwoSolvers } else { players(self.next_is_against_solver) };
        self.begin(DuelPlay::new(duel, players, random, now), self.next_field.clone());
    }

    fn input(&mut self, input: Input, now: Duration) -> Option<Sound> {
        let (before, mut sound) = ((self.play.cursor, self.play.duel.outcome()), None);
        match input {
            Input::Touch(event) => sound = self.screen.touch(event, &mut self.play, now),
            Input::Action(GameAction::GiveUp) => self.play.give_up(now),
            Input::Action(GameAction::Zoom) => self.screen.field.zoom(self.play.cursor),
            _ => {
                sound = self.play.control(input.control()?, now);
                self.screen.keys = true;
            }
        }
        // The field must not move under a finger, unless the duel is over.
        let has_moved = self.play.cursor != before.0 && !matches!(input, Input::Touch(_));
        if has_moved || self.play.duel.outcome() != before.1 {
            self.show_cursor();
        }
        sound
    }

    fn tick(&mut self, now: Duration) -> Option<Sound> {
        let is_due = self.play.deadline().is_some_and(|due| now >= due);
        let sound = self.play.tick(now);
        if is_due {
            self.show_cursor();
        }
        sound
    }

    fn deadline(&self, now: Duration) -> Option<Duration> {
        let blink = if self.display == DisplayKind::Panel { panel::deadline(&self.play, now) } else { None };
        blink.into_iter().chain(self.play.deadline()).min()
    }

    fn status(&self) -> Status {
        match self.play.duel.outcome() {
            Some(Outcome::Won(Player::Second)) if self.play.players == Players::PersonAndSolver => Status::Lost,
            Some(_) => Status::Won,
            None if self.play.duel.has_begun() => Status::Playing,
            None => Status::Ready,
        }
    }

    fn panel(&self, now: Duration) -> Panel {
        match self.display {
            DisplayKind::Panel => panel::show(&self.play, &self.window, now),
            DisplayKind::Screen => Panel { leds: panel::leds(&self.play), ..Panel::default() },
        }
    }

    fn draw(&mut self, canvas: &mut Canvas, frame: Frame) {
        self.screen.draw(canvas, &self.play, frame);
    }

    fn stats(&self, _now: Duration) -> Vec<Stat> {
        let keys =
            if self.play.players == Players::PersonAndSolver { ["you", "solver"] } else { ["player-1", "player-2"] };
        let stat = |player: Player| {
            let index = player as usize;
            Stat { color: Some(color_of(player)), ..Stat::new(keys[index], &self.play.duel.points()[index]) }
        };
        vec![stat(Player::First), stat(Player::Second), Stat::new("goal", &self.play.duel.points_to_win())]
    }

    fn buttons(&self) -> Vec<Button> {
        let concede = Button { label: Word::Concede, ..Button::GIVE_UP };
        let mut buttons = if self.status() == Status::Playing { vec![concede] } else { Vec::new() };
        if self.display == DisplayKind::Screen {
            buttons.extend(self.screen.field.zoom_button());
        }
        buttons
    }

    fn headline(&self) -> Option<(Word, Color)> {
        match self.play.duel.outcome()? {
            Outcome::Draw => Some((Word::Draw, theme::TEXT)),
            _ if self.play.players == Players::PersonAndSolver => None,
            Outcome::Won(Player::First) => Some((Word::FirstWins, color_of(Player::First))),
            Outcome::Won(Player::Second) => Some((Word::SecondWins, color_of(Player::Second))),
        }
    }

    fn who_would_give_up(&self) -> Option<u8> {
        (self.play.players == Players::TwoPeople).then(|| self.play.duel.turn().number())
    }

    fn habits(&self) -> Vec<(&'static str, &'static str)> {
        vec![self.screen.field.zoom_habit()]
    }

    fn setup_title(&self) -> Word {
        Word::Duel
    }

    fn settings(&self) -> Vec<Setting> {
        let setting = |key, label, value, names| Setting { key, label, value, choices: Choices::Named(names) };
        let opponent = if self.next_is_against_solver { "solver" } else { "friend" };
        vec![
            setting("opponent", Word::Opponent, opponent.to_owned(), &["friend", "solver"]),
            setting("duel-field", Word::Field, self.next_field.name(), &fields::NAMES),
        ]
    }

    fn set(&mut self, key: &str, value: &str) {
        match (key, DuelField::named(value)) {
            ("opponent", _) => self.next_is_against_solver = value == "solver",
            ("zoom", _) => self.screen.field.zoom_wanted = value == "on",
            ("duel-field", Some(field)) => self.next_field = field,
            _ => {}
        }
    }

    fn table(&self) -> String {
        let opponent = if self.play.players == Players::PersonAndSolver { " solver" } else { "" };
        format!("duel {}{opponent}", self.field.name())
    }

    fn record(&self) -> Option<Record> {
        None
    }

    fn state(&self) -> Value {
        let DuelPlay { duel, cursor, .. } = &self.play;
        let found = |player| {
            let cells = duel.size().cells().filter(|&cell| duel.tile(cell) == DuelTile::Found(player));
            cells.map(|cell| [cell.row, cell.column]).collect::<Vec<_>>()
        };
        let mut state = json!({
            "rows": duel.size().spell(&|cell| duel.tile(cell).symbol()),
            "mines_left": duel.mines_left(),
            "hinted": false,
            "turn": duel.turn().number(),
            "points": duel.points(),
            "found": [found(Player::First), found(Player::Second)],
        });
        if let Some(outcome) = duel.outcome() {
            state["winner"] = if let Outcome::Won(winner) = outcome { winner.number() } else { 0 }.into();
        }
        if self.display == DisplayKind::Panel || self.screen.shows_cursor(&self.play) {
            state["cursor"] = json!([cursor.row, cursor.column]);
        }
        if self.display == DisplayKind::Screen {
            state["grid"] = self.screen.field.grid();
        }
        state
    }

    fn snapshot(&self, _now: Duration) -> Value {
        let DuelPlay { duel, players, random, cursor, .. } = &self.play;
        json!(Snapshot {
            duel: duel.clone(),
            solver: *players == Players::PersonAndSolver,
            layout: matches!(self.field, DuelField::Given(_)),
            random: random.clone(),
            cursor: [cursor.row as u8, cursor.column as u8],
        })
    }

    fn restore(&mut self, snapshot: Value, now: Duration) -> Result<(), RestoreError> {
        let Snapshot { duel, solver, layout, random, cursor: [row, column] } =
            serde_json::from_value(snapshot).map_err(|_| RestoreError::Damaged)?;
        let cursor = Cell::new(row.into(), column.into());
        if !duel.size().contains(cursor) {
            return Err(RestoreError::Damaged);
        }
        let field = if layout {
            DuelField::Given(duel.layout().clone())
        } else {
            DuelField::Random { size: duel.size(), mines: duel.mines() }
        };
        let mut play = DuelPlay::new(duel, players(solver), random, now);
        play.cursor = cursor;
        self.begin(play, field);
        Ok(())
    }

    fn adopt_settings(&mut self) {
        self.next_field = self.field.clone();
        self.next_is_against_solver = self.play.players == Players::PersonAndSolver;
    }
}
