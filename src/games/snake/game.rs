//! Snake in the arcade: the controls, settings and saves.

use std::time::Duration;

use achro_devices::draw::Canvas;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::autopilot::Autopilot;
use super::field::{Direction, Size};
use super::panel;
use super::round::Round;
use super::rules::{Snake, Snapshot};
use super::screen::Screen;
use super::speed::{self, Speed};
use crate::arcade::game::{
    Button, Choices, Control, DisplayKind, Frame, Game, GameAction, Input, Panel, RestoreError, Setting, Sound, Stat,
    Status,
};
use crate::language::Word;
use crate::random::Random;
use crate::store::Record;

/// The menu's fields. Each has an even number of cells, so that it can be filled by skill alone.
const SIZES: [&str; 5] = ["7x10", "12x12", "18x18", "28x16", "40x24"];

pub struct SnakeGame {
    display: DisplayKind,
    next_size: Size,
    next_speed: Speed,
    round: Round,
    screen: Screen,
}

/// The stored form of a round.
#[derive(Serialize, Deserialize)]
struct Saved {
    snake: Snapshot,
    random: Random,
    step_ms: Speed,
}

impl SnakeGame {
    pub fn new(display: DisplayKind, next_size: Size, next_speed: Speed) -> Self {
        let round = Round::new(next_size, next_speed, 0, Duration::ZERO);
        Self { display, next_size, next_speed, round, screen: Screen::default() }
    }
}

impl Game for SnakeGame {
    fn start(&mut self, seed: u64, demo: bool, now: Duration) {
        self.round = Round::new(self.next_size, self.next_speed, seed, now);
        self.screen = Screen::default();
        if demo {
            self.round.pilot = Autopilot::new(&self.round.snake);
            self.round.next_step = Some(now + self.next_speed.step());
        }
    }

    fn input(&mut self, input: Input, now: Duration) -> Option<Sound> {
        if input == Input::Action(GameAction::GiveUp) {
            self.round.give_up(now);
        }
        // A held switch does not repeat: it would undo the turn of a second one.
        let direction = match input {
            Input::Press(control) | Input::Key(control) => direction_of(control),
            Input::Touch(event) => self.screen.touch(event),
            _ => None,
        };
        self.round.steer(direction?, now)
    }

    fn tick(&mut self, now: Duration) -> Option<Sound> {
        self.round.tick(now)
    }

    fn deadline(&self, now: Duration) -> Option<Duration> {
        let blink = if self.display == DisplayKind::Panel { panel::next_blink(&self.round, now) } else { None };
        blink.into_iter().chain(self.round.next_step).min()
    }

    fn status(&self) -> Status {
        self.round.status()
    }

    fn panel(&self, now: Duration) -> Panel {
        match self.display {
            DisplayKind::Panel => panel::show(&self.round, now),
            DisplayKind::Screen => Panel { leds: panel::progress(&self.round.snake, 4), ..Panel::default() },
        }
    }

    fn draw(&mut self, canvas: &mut Canvas, frame: Frame) {
        self.screen.draw(canvas, frame, &self.round);
    }

    fn stats(&self, _now: Duration) -> Vec<Stat> {
        let snake = &self.round.snake;
        let mut stats = vec![Stat::new("score", &snake.score()), Stat::new("length", &snake.body().len())];
        if snake.end().is_some() {
            stats.push(Stat::new("steps", &snake.steps()));
        }
        stats
    }

    fn buttons(&self) -> Vec<Button> {
        if self.status() == Status::Playing { vec![Button::GIVE_UP] } else { Vec::new() }
    }

    fn settings(&self) -> Vec<Setting> {
        let setting = |key, label, value, names| Setting { key, label, value, choices: Choices::Named(names) };
        let mut settings = vec![setting("speed", Word::Speed, self.next_speed.to_string(), &speed::NAMES)];
        if self.display == DisplayKind::Screen {
            settings.push(setting("size", Word::Field, self.next_size.to_string(), &SIZES));
        }
        settings
    }

    fn set(&mut self, key: &str, value: &str) {
        match key {
            "speed" => self.next_speed = value.parse().unwrap_or(self.next_speed),
            "size" => self.next_size = value.parse().unwrap_or(self.next_size),
            _ => {}
        }
    }

    fn table(&self) -> String {
        format!("{} {}", self.round.snake.size(), self.round.speed)
    }

    fn record(&self) -> Option<Record> {
        let snake = &self.round.snake;
        (snake.end().is_some() && !self.round.is_demo()).then(|| Record::Score(snake.score()))
    }

    fn state(&self) -> Value {
        let snake = &self.round.snake;
        let body = Vec::from(snake.body().clone());
        json!({ "score": snake.score(), "steps": snake.steps(), "body": body, "food": snake.food() })
    }

    fn snapshot(&self, _now: Duration) -> Value {
        let Round { snake, random, speed, .. } = &self.round;
        json!(snake.snapshot().map(|snake| Saved { snake, random: random.clone(), step_ms: *speed }))
    }

    fn restore(&mut self, snapshot: Value, now: Duration) -> Result<(), RestoreError> {
        let Saved { snake, random, step_ms: speed } =
            serde_json::from_value(snapshot).map_err(|_| RestoreError::Damaged)?;
        let snake = Snake::restore(snake).map_err(|_| RestoreError::Damaged)?;
        self.round = Round { snake, random, speed, pilot: None, next_step: Some(now + speed.step()), since: now };
        self.screen = Screen::default();
        Ok(())
    }

    fn adopt_settings(&mut self) {
        (self.next_size, self.next_speed) = (self.round.snake.size(), self.round.speed);
    }
}

fn direction_of(control: Control) -> Option<Direction> {
    match control {
        Control::Up => Some(Direction::Up),
        Control::Left => Some(Direction::Left),
        Control::Down => Some(Direction::Down),
        Control::Right => Some(Direction::Right),
        _ => None,
    }
}

#[cfg(test)]
#[path = "game_tests.rs"]
mod tests;
