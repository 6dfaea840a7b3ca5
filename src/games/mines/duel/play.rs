//! A duel as it is played on either display: the cursor, and the solver's turns.

use std::time::Duration;

use super::opponent::View;
use super::rules::{Duel, Pick, Player};
use crate::arcade::game::{Control, Sound};
use crate::games::mines::grid::Cell;
use crate::games::mines::play::next_to;
use crate::random::Random;

/// The solver waits, points, waits and picks, so that a person can follow it.
const SOLVER_BEAT: Duration = Duration::from_millis(400);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Players {
    TwoPeople,
    /// The solver is the second player.
    PersonAndSolver,
    /// A demo.
    TwoSolvers,
}

pub struct DuelPlay {
    pub duel: Duel,
    pub players: Players,
    pub random: Random,
    /// It follows every pick, so that the other player sees where that was.
    pub cursor: Cell,
    /// Counts changes to the field.
    pub revision: u32,
    /// When the cursor was last moved or used.
    pub pointed_at: Duration,
    /// The solver is pointing at the cursor's cell, and picks it next.
    solver_has_chosen: bool,
}

impl DuelPlay {
    pub fn new(duel: Duel, players: Players, random: Random, now: Duration) -> Self {
        let cursor = Cell::new(duel.size().rows / 2, duel.size().columns / 2);
        Self { duel, players, random, cursor, revision: 0, pointed_at: now, solver_has_chosen: false }
    }

    pub fn is_solver(&self, player: Player) -> bool {
        match self.players {
            Players::TwoPeople => false,
            Players::PersonAndSolver => player == Player::Second,
            Players::TwoSolvers => true,
        }
    }

    pub fn is_solver_to_move(&self) -> bool {
        self.duel.outcome().is_none() && self.is_solver(self.duel.turn())
    }

    pub fn control(&mut self, control: Control, now: Duration) -> Option<Sound> {
        if control == Control::Select {
            return self.pick(self.cursor, now);
        }
        if !self.is_solver_to_move() {
            (self.cursor, self.pointed_at) = (next_to(self.cursor, control, self.duel.size())?, now);
        }
        None
    }

    /// A person's pick.
    pub fn pick(&mut self, cell: Cell, now: Duration) -> Option<Sound> {
        if self.is_solver_to_move() { None } else { self.apply(cell, now) }
    }

    fn apply(&mut self, cell: Cell, now: Duration) -> Option<Sound> {
        let pick = self.duel.pick(cell)?;
        (self.cursor, self.pointed_at, self.revision) = (cell, now, self.revision.wrapping_add(1));
        Some(if pick == Pick::Mine { Sound::Reward } else { Sound::Click })
    }

    /// Between two people, the one whose turn it is gives up.
    pub fn give_up(&mut self, now: Duration) {
        self.duel.give_up(if self.players == Players::TwoPeople { self.duel.turn() } else { Player::First });
        (self.pointed_at, self.revision) = (now, self.revision.wrapping_add(1));
    }

    /// When the solver next points or picks.
    pub fn deadline(&self) -> Option<Duration> {
        self.is_solver_to_move().then(|| self.pointed_at + SOLVER_BEAT)
    }

    pub fn tick(&mut self, now: Duration) -> Option<Sound> {
        if now < self.deadline()? {
            return None;
        }
        if std::mem::take(&mut self.solver_has_chosen) {
            return self.apply(self.cursor, now);
        }
        self.cursor = View::of(&self.duel).best_pick(&mut self.random)?;
        (self.pointed_at, self.solver_has_chosen) = (now, true);
        None
    }
}
