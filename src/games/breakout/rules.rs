//! One game of breakout: the maps in turn, the serve, the bar's controls, the score and the end.

use serde::{Deserialize, Serialize};

use super::body::{PX, WIDTH, X};
use super::map::Map;
use super::physics::{Contacts, World};
use crate::random::Random;

pub const TICK_MS: u64 = 10;
pub const HELD_SPEED: i32 = 6 * PX;
const FINGER_SPEED: i32 = 12 * PX;
const KEY_PUSH: i32 = 10 * PX;
/// A flood of key presses cannot make the bar faster than this.
pub const BAR_CAP: i32 = 100 * PX;
/// After this many returns in a row that meet no brick, the ball may be in a loop, and leaves at a new angle.
const IDLE_RETURNS: u8 = 4;

const SCREEN_MAPS: [(&str, &str); 5] = [
    ("rainbow", include_str!("maps/screen-rainbow.txt")),
    ("heart", include_str!("maps/screen-heart.txt")),
    ("balloons", include_str!("maps/screen-balloons.txt")),
    ("chip", include_str!("maps/screen-chip.txt")),
    ("sailing", include_str!("maps/screen-sailing.txt")),
];
const PANEL_MAPS: [(&str, &str); 5] = [
    ("wall", include_str!("maps/panel-wall.txt")),
    ("pyramid", include_str!("maps/panel-pyramid.txt")),
    ("checkers", include_str!("maps/panel-checkers.txt")),
    ("heart", include_str!("maps/panel-heart.txt")),
    ("castle", include_str!("maps/panel-castle.txt")),
];

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Gravity {
    Easy,
    #[default]
    Normal,
    Hard,
}

impl Gravity {
    pub const ALL: [Self; 3] = [Self::Easy, Self::Normal, Self::Hard];
    pub const NAMES: [&str; 3] = ["easy", "normal", "hard"];

    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize]
    }

    fn acceleration(self) -> i32 {
        [PX / 200, PX / 100, PX / 50][self as usize]
    }
}

/// The display that a game is made for, which sets the bar's width and the built-in maps.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Variant {
    Panel,
    Screen,
}

impl Variant {
    fn bar_width(self) -> i32 {
        match self {
            Self::Panel => 2 * (WIDTH / 7),
            Self::Screen => 60 * PX,
        }
    }

    fn maps(self) -> &'static [(&'static str, &'static str)] {
        match self {
            Self::Panel => &PANEL_MAPS,
            Self::Screen => &SCREEN_MAPS,
        }
    }

    /// A key; the screen shows its word.
    pub fn map_name(self, stage: usize) -> &'static str {
        self.maps()[stage].0
    }

    /// The built-in map of that number, from 0.
    pub fn map(self, stage: usize) -> Option<Map> {
        Map::parse(self.maps().get(stage)?.1).ok()
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Phase {
    /// The ball rides on the bar, at the start of each map.
    Serving,
    Playing,
    Won,
    Lost,
}

/// What drives the bar during a tick.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Steering {
    /// Nothing but what is left of the key presses.
    #[default]
    Coast,
    /// A switch: -1 for left, 1 for right.
    Held(i32),
    /// A finger at this x.
    Finger(i32),
}

#[derive(Debug, Clone)]
pub struct Rules {
    pub gravity: Gravity,
    pub variant: Variant,
    pub map: Map,
    /// Which built-in map this is, from 0. The player's own map has none, and is the whole game.
    pub stage: Option<usize>,
    pub phase: Phase,
    pub score: u32,
    pub world: World,
    pub idle_returns: u8,
}

impl Rules {
    /// A game of the player's own map, or else of the built-in ones.
    pub fn new(gravity: Gravity, variant: Variant, own_map: Option<Map>) -> Self {
        let stage = own_map.is_none().then_some(0);
        let map = own_map.or_else(|| variant.map(0)).expect("the built-in maps are valid");
        let world = World::new(&map, gravity.acceleration(), variant.bar_width());
        Self { gravity, variant, map, stage, phase: Phase::Serving, score: 0, world, idle_returns: 0 }
    }

    pub fn stages(&self) -> usize {
        self.stage.map_or(1, |_| self.variant.maps().len())
    }

    /// Which map this is, from 1.
    pub fn map_number(&self) -> usize {
        self.stage.unwrap_or(0) + 1
    }

    pub fn is_over(&self) -> bool {
        matches!(self.phase, Phase::Won | Phase::Lost)
    }

    pub fn serve(&mut self, random: &mut Random) {
        if self.phase == Phase::Serving {
            self.phase = Phase::Playing;
            self.world.ball.speed = [self.seeded_sideways_speed(random), -self.world.cap()];
        }
    }

    /// From 0.2 to 0.5 of the top speed, to either side.
    fn seeded_sideways_speed(&self, random: &mut Random) -> i32 {
        let speed = (f64::from(self.world.cap()) * (0.2 + 0.3 * random.fraction())) as i32;
        if random.below(2) == 0 { -speed } else { speed }
    }

    /// A key press: -1 for left, 1 for right.
    pub fn push_bar(&mut self, direction: i32) {
        let speed = &mut self.world.bar.speed[X];
        *speed = (*speed + direction * KEY_PUSH).clamp(-BAR_CAP, BAR_CAP);
    }

    pub fn give_up(&mut self) {
        if !self.is_over() {
            self.phase = Phase::Lost;
        }
    }

    /// Lets 10 ms pass.
    pub fn tick(&mut self, steering: Steering, random: &mut Random) -> Contacts {
        if self.is_over() {
            return Contacts::default();
        }
        let bar = &mut self.world.bar;
        match steering {
            Steering::Coast => {}
            Steering::Held(direction) => bar.speed[X] = direction * HELD_SPEED,
            // Half the way each tick smooths over a touch panel's coarse and uneven reports.
            Steering::Finger(x) => bar.speed[X] = ((x - bar.centre[X]) / 2).clamp(-FINGER_SPEED, FINGER_SPEED),
        }
        let contacts = if self.phase == Phase::Serving {
            self.world.carry_ball();
            Contacts::default()
        } else {
            self.play(random)
        };
        let speed = &mut self.world.bar.speed[X];
        *speed = if steering == Steering::Coast { *speed * 4 / 5 } else { 0 };
        contacts
    }

    fn play(&mut self, random: &mut Random) -> Contacts {
        let mut contacts = self.world.tick();
        self.score = self.score.saturating_add(contacts.with_bricks());
        if contacts.with_bricks() > 0 {
            self.idle_returns = 0;
        } else if contacts.bar && self.idle_returns < IDLE_RETURNS {
            self.idle_returns += 1;
        } else if contacts.bar {
            self.idle_returns = 0;
            self.world.ball.speed[X] = self.seeded_sideways_speed(random).abs() * self.world.ball.speed[X].signum();
        }
        if self.world.bricks_left() == 0 {
            self.next_map();
            // They were indices into the map that has just ended.
            contacts.destroyed.clear();
        } else if self.world.ball.has_passed_the_floor() {
            self.phase = Phase::Lost;
        }
        contacts
    }

    fn next_map(&mut self) {
        let stage = self.stage.map(|stage| stage + 1);
        let Some(map) = stage.and_then(|stage| self.variant.map(stage)) else {
            self.phase = Phase::Won;
            return;
        };
        let bar_x = self.world.bar.centre[X];
        *self = Self { stage, score: self.score, ..Self::new(self.gravity, self.variant, Some(map)) };
        self.world.bar.centre[X] = bar_x;
        self.world.carry_ball();
    }
}

#[cfg(test)]
#[path = "rules_tests.rs"]
mod tests;
