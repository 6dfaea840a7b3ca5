//! The rules of snake. They see no clock: the caller says when to step.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

use super::field::{Cell, Direction, Size};
use crate::random::Random;

const START_LENGTH: u8 = 3;
const POINTS_PER_FOOD: u32 = 100;
const QUEUED_TURNS: usize = 2;

/// How a game ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum End {
    Filled,
    HitWall,
    HitBody,
    GaveUp,
}

/// What one step did.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Step {
    Moved,
    Ate,
    Ended(End),
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Snake {
    size: Size,
    /// Head first.
    body: VecDeque<Cell>,
    /// `None` only on a full field.
    food: Option<Cell>,
    heading: Direction,
    turns: VecDeque<Direction>,
    steps: u32,
    end: Option<End>,
}

/// An unfinished game as it is stored. Later releases must go on reading these fields.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Snapshot {
    size: Size,
    body: Vec<Cell>,
    food: Cell,
    steps: u32,
}

impl Snake {
    pub fn new(size: Size, random: &mut Random) -> Self {
        let (row, column) = ((size.rows() - 1) / 2, (size.columns() - 1) / 2);
        let body = (row..row + START_LENGTH).map(|row| Cell(row, column)).collect();
        let mut snake =
            Self { size, body, food: None, heading: Direction::Up, turns: VecDeque::new(), steps: 0, end: None };
        snake.drop_food(random);
        snake
    }

    /// Takes up a stored game, or says why no game could have come to that position.
    pub fn restore(Snapshot { size, body, food, steps }: Snapshot) -> Result<Self, &'static str> {
        let mut taken = vec![false; size.area()];
        for &cell in body.iter().chain([&food]) {
            if !size.contains(cell) {
                return Err("a cell lies outside the field");
            }
            if std::mem::replace(&mut taken[size.index(cell)], true) {
                return Err("a cell is taken twice");
            }
        }
        if body.len() < START_LENGTH.into() {
            return Err("the snake is too short");
        }
        let joined = body.windows(2).all(|pair| pair[0].toward(pair[1]).is_some());
        let (Some(heading), true) = (body[1].toward(body[0]), joined) else { return Err("the snake is in pieces") };
        Ok(Self { size, body: body.into(), food: Some(food), heading, turns: VecDeque::new(), steps, end: None })
    }

    /// The game to store, unless it is over. Queued turns are left out: a resumed game waits for a new one.
    pub fn snapshot(&self) -> Option<Snapshot> {
        let (Some(food), None) = (self.food, self.end) else { return None };
        Some(Snapshot { size: self.size, body: self.body.iter().copied().collect(), food, steps: self.steps })
    }

    pub fn size(&self) -> Size {
        self.size
    }

    /// Head first.
    pub fn body(&self) -> &VecDeque<Cell> {
        &self.body
    }

    pub fn head(&self) -> Cell {
        self.body[0]
    }

    pub fn food(&self) -> Option<Cell> {
        self.food
    }

    /// The direction of the last step, a fatal one included.
    pub fn heading(&self) -> Direction {
        self.heading
    }

    pub fn steps(&self) -> u32 {
        self.steps
    }

    pub fn end(&self) -> Option<End> {
        self.end
    }

    pub fn score(&self) -> u32 {
        (self.body.len() as u32 - u32::from(START_LENGTH)) * POINTS_PER_FOOD
    }

    /// Queues a turn for a coming step. A repeat, a reversal and a third turn are dropped.
    pub fn turn(&mut self, direction: Direction) {
        let last = self.turns.back().copied().unwrap_or(self.heading);
        if direction != last && direction != last.opposite() && self.turns.len() < QUEUED_TURNS {
            self.turns.push_back(direction);
        }
    }

    /// Moves one cell. A crash leaves the snake where it was, facing what it hit.
    pub fn step(&mut self, random: &mut Random) -> Step {
        if let Some(end) = self.end {
            return Step::Ended(end);
        }
        self.heading = self.turns.pop_front().unwrap_or(self.heading);
        let Some(next) = self.size.neighbour(self.head(), self.heading) else {
            return self.finish(End::HitWall);
        };
        if self.body.contains(&next) {
            return self.finish(End::HitBody);
        }
        self.steps = self.steps.saturating_add(1);
        self.body.push_front(next);
        if self.food != Some(next) {
            self.body.pop_back();
            return Step::Moved;
        }
        self.drop_food(random);
        if self.food.is_some() { Step::Ate } else { self.finish(End::Filled) }
    }

    pub fn give_up(&mut self) {
        self.end.get_or_insert(End::GaveUp);
    }

    fn finish(&mut self, end: End) -> Step {
        self.end = Some(end);
        Step::Ended(end)
    }

    fn drop_food(&mut self, random: &mut Random) {
        let size = self.size;
        let mut taken = vec![false; size.area()];
        for &cell in &self.body {
            taken[size.index(cell)] = true;
        }
        let choice = random.below(size.area() - self.body.len());
        self.food = size.cells().filter(|&cell| !taken[size.index(cell)]).nth(choice);
    }
}

#[cfg(test)]
#[path = "rules_tests.rs"]
mod tests;
