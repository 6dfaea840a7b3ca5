//! The rules on a clock.

use std::time::Duration;

use super::autopilot::Autopilot;
use super::field::{Direction, Size};
use super::rules::{End, Snake, Step};
use super::speed::Speed;
use crate::arcade::game::{Sound, Status};
use crate::random::Random;

/// One game, from its start to its end.
pub struct Round {
    pub snake: Snake,
    pub random: Random,
    pub speed: Speed,
    pub pilot: Option<Autopilot>,
    /// `None` before the first move and after the last.
    pub next_step: Option<Duration>,
    /// When the status last changed.
    pub since: Duration,
}

impl Round {
    pub fn new(size: Size, speed: Speed, seed: u64, now: Duration) -> Self {
        let mut random = Random::new(seed);
        Self { snake: Snake::new(size, &mut random), random, speed, pilot: None, next_step: None, since: now }
    }

    pub fn status(&self) -> Status {
        match (self.snake.end(), self.next_step) {
            (Some(End::Filled), _) => Status::Won,
            (Some(_), _) => Status::Lost,
            (None, Some(_)) => Status::Playing,
            (None, None) => Status::Ready,
        }
    }

    pub fn is_demo(&self) -> bool {
        self.pilot.is_some()
    }

    pub fn steer(&mut self, direction: Direction, now: Duration) -> Option<Sound> {
        self.snake.turn(direction);
        if self.status() != Status::Ready || direction == self.snake.heading().opposite() {
            return None;
        }
        (self.next_step, self.since) = (Some(now), now);
        self.tick(now)
    }

    pub fn give_up(&mut self, now: Duration) {
        if self.next_step.take().is_some() {
            self.snake.give_up();
            self.since = now;
        }
    }

    pub fn tick(&mut self, now: Duration) -> Option<Sound> {
        let mut sound = None;
        while let Some(due) = self.next_step.filter(|&due| due <= now) {
            if let Some(pilot) = &mut self.pilot {
                self.snake.turn(pilot.decide(&self.snake));
            }
            // From when it was due, not from now, so that late wake-ups do not add up.
            self.next_step = Some(due + self.speed.step());
            match self.snake.step(&mut self.random) {
                Step::Moved => {}
                Step::Ate => sound = Some(Sound::Reward),
                Step::Ended(_) => (self.next_step, self.since) = (None, due),
            }
        }
        sound
    }
}
