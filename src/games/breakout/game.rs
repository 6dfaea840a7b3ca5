//! Breakout as the arcade sees it: the rules on a clock, with their controls and their two displays.

use std::time::Duration;

use achro_devices::TouchEvent;
use achro_devices::draw::Canvas;
use serde_json::{Value, json};

use super::autopilot::Autopilot;
use super::body::{PX, Pair, X};
use super::controls::Controls;
use super::effects::Effects;
use super::map::Map;
use super::panel;
use super::rules::{Gravity, Phase, Rules, TICK_MS, Variant};
use super::screen::{Scene, View};
use super::snapshot::Snapshot;
use super::sprites::Theme;
use crate::arcade::game::{
    Button, Choices, Control, DisplayKind, Frame, Game, GameAction, Input, Panel, Repaint, RestoreError, Setting,
    Sound, Stat, Status,
};
use crate::language::Word;
use crate::random::Random;
use crate::store::Record;

const TICK: Duration = Duration::from_millis(TICK_MS);
/// Just faster than any display refreshes, so that the page flip sets the pace.
const SCREEN_FRAME: Duration = Duration::from_millis(14);
const PANEL_FRAME: Duration = Duration::from_millis(20);
/// A demo shows each map for this long before it serves.
const DEMO_WAIT_TICKS: u32 = 100;

pub struct Breakout {
    next_gravity: Gravity,
    next_own_map: Option<Map>,
    rules: Rules,
    random: Random,
    controls: Controls,
    demo: Option<Demo>,
    effects: Effects,
    view: View,
    /// The time of the rules' last tick.
    clock: Duration,
    /// The time of the last call to `tick`.
    frame: Duration,
    /// Whether the last tick changed nothing, so that none will until there is input.
    still: bool,
}

#[derive(Default)]
struct Demo {
    autopilot: Autopilot,
    waited: u32,
}

impl Breakout {
    /// With `own_map`, that map is the whole game.
    pub fn new(display: DisplayKind, own_map: Option<Map>, theme: Theme) -> Self {
        let variant = if display == DisplayKind::Panel { Variant::Panel } else { Variant::Screen };
        let rules = Rules::new(Gravity::default(), variant, own_map.clone());
        Self {
            next_gravity: rules.gravity,
            next_own_map: own_map,
            effects: Effects::new(&rules),
            rules,
            random: Random::new(0),
            controls: Controls::default(),
            demo: None,
            view: View::new(theme),
            clock: Duration::ZERO,
            frame: Duration::ZERO,
            still: true,
        }
    }

    fn begin(&mut self, rules: Rules, random: Random, demo: bool, now: Duration) {
        self.effects = Effects::new(&rules);
        (self.rules, self.random) = (rules, random);
        self.controls = Controls::default();
        self.demo = demo.then(Demo::default);
        self.view.forget();
        (self.clock, self.frame, self.still) = (now, now, false);
    }

    fn step(&mut self) -> Option<Sound> {
        let rules = &mut self.rules;
        let mut steering = self.controls.steering();
        if let Some(demo) = &mut self.demo {
            demo.waited = if rules.phase == Phase::Serving { demo.waited + 1 } else { 0 };
            if demo.waited > DEMO_WAIT_TICKS {
                rules.serve(&mut self.random);
            }
            steering = demo.autopilot.steer(rules);
        }
        let (bar, phase) = (rules.world.bar.centre[X], rules.phase);
        let contacts = rules.tick(steering, &mut self.random);
        self.effects.tick(rules, &contacts);
        let waiting = phase == Phase::Serving && self.demo.is_none() && rules.world.bar.centre[X] == bar;
        self.still = waiting || rules.is_over() && self.effects.are_still();

        let cleared = phase == Phase::Playing && rules.phase == Phase::Serving;
        if cleared || !contacts.destroyed.is_empty() {
            Some(Sound::Reward)
        } else {
            (contacts.bar || contacts.loosened > 0).then_some(Sound::Click)
        }
    }

    fn touch(&mut self, event: TouchEvent) {
        match event {
            TouchEvent::Down(at) | TouchEvent::Move(at) => {
                if let Some(x) = self.view.field_x(at) {
                    self.controls.finger(x);
                }
            }
            TouchEvent::Cancel => self.controls = Controls::default(),
            _ => {}
        }
    }
}

fn direction(control: Control) -> Option<i32> {
    match control {
        Control::Left => Some(-1),
        Control::Right => Some(1),
        _ => None,
    }
}

impl Game for Breakout {
    fn start(&mut self, seed: u64, demo: bool, now: Duration) {
        let own_map = self.next_own_map.clone();
        self.begin(Rules::new(self.next_gravity, self.rules.variant, own_map), Random::new(seed), demo, now);
    }

    fn input(&mut self, input: Input, _now: Duration) -> Option<Sound> {
        self.still = false;
        match input {
            Input::Touch(event) => self.touch(event),
            Input::Action(GameAction::GiveUp) => self.rules.give_up(),
            Input::Press(control) if let Some(way) = direction(control) => self.controls.press(way, &self.rules),
            Input::Release(control) if let Some(way) = direction(control) => self.controls.release(way, &self.rules),
            Input::Key(control) if let Some(way) = direction(control) => self.controls.key(way, &mut self.rules),
            _ => {}
        }
        let serves = matches!(
            input,
            Input::Press(Control::Select) | Input::Key(Control::Select) | Input::Touch(TouchEvent::Down(_))
        );
        (serves && self.rules.phase == Phase::Serving).then(|| {
            self.rules.serve(&mut self.random);
            Sound::Click
        })
    }

    fn tick(&mut self, now: Duration) -> Option<Sound> {
        let mut sound = None;
        while !self.still && self.clock + TICK <= now {
            self.clock += TICK;
            sound = sound.max(self.step());
        }
        if self.still {
            self.clock = now;
        }
        self.frame = now;
        sound
    }

    fn deadline(&self, now: Duration) -> Option<Duration> {
        let next = match self.rules.variant {
            Variant::Screen => self.frame + SCREEN_FRAME,
            Variant::Panel => self.frame + PANEL_FRAME,
        };
        (!self.still).then(|| next.max(now + Duration::from_millis(1)))
    }

    fn status(&self) -> Status {
        match self.rules.phase {
            // Between two maps there is a game to save or to lose.
            Phase::Serving if self.rules.map_number() == 1 => Status::Ready,
            Phase::Serving | Phase::Playing => Status::Playing,
            Phase::Won => Status::Won,
            Phase::Lost => Status::Lost,
        }
    }

    fn panel(&self, now: Duration) -> Panel {
        match self.rules.variant {
            Variant::Panel => panel::panel(&self.rules, now),
            Variant::Screen => Panel { leds: self.rules.map_number(), ..Panel::default() },
        }
    }

    fn draw(&mut self, canvas: &mut Canvas, frame: Frame) {
        let Frame { repaint, now, language, .. } = frame;
        if repaint == Repaint::All {
            self.view.forget();
        }
        let into_tick = now.saturating_sub(self.clock).div_duration_f32(TICK).min(1.0);
        self.view.draw(
            canvas,
            &Scene { rules: &self.rules, effects: &self.effects, into_tick, demo: self.demo.is_some(), language },
        );
    }

    fn stats(&self, _now: Duration) -> Vec<Stat> {
        let mut stats =
            vec![Stat::new("score", &self.rules.score), Stat::new("bricks", &self.rules.world.bricks_left())];
        if self.rules.is_over() {
            stats.push(Stat::new("gravity", &self.rules.gravity.name()));
        }
        stats
    }

    fn buttons(&self) -> Vec<Button> {
        if self.status() == Status::Playing { vec![Button::GIVE_UP] } else { Vec::new() }
    }

    fn settings(&self) -> Vec<Setting> {
        let value = self.next_gravity.name().to_owned();
        vec![Setting { key: "gravity", label: Word::GravitySetting, value, choices: Choices::Named(&Gravity::NAMES) }]
    }

    fn set(&mut self, key: &str, value: &str) {
        if key == "gravity"
            && let Some(gravity) = Gravity::ALL.into_iter().find(|gravity| gravity.name() == value)
        {
            self.next_gravity = gravity;
        }
    }

    fn table(&self) -> String {
        let display = if self.rules.variant == Variant::Panel { " panel" } else { "" };
        let gravity = self.rules.gravity.name();
        match self.rules.stage {
            Some(_) => format!("{gravity}{display}"),
            None => format!("{gravity}{display} map {:08x}", self.rules.map.fingerprint()),
        }
    }

    fn record(&self) -> Option<Record> {
        (self.rules.is_over() && self.demo.is_none() && self.rules.score > 0).then_some(Record::Score(self.rules.score))
    }

    fn state(&self) -> Value {
        let pixels = |centre: Pair| centre.map(|length| f64::from(length) / f64::from(PX));
        json!({
            "score": self.rules.score,
            "bricks": self.rules.world.bricks_left(),
            "ball": pixels(self.rules.world.ball.centre),
            "bar": pixels(self.rules.world.bar.centre),
            "map": self.rules.map_number(),
            "gravity": self.rules.gravity,
        })
    }

    fn snapshot(&self, _now: Duration) -> Value {
        json!(Snapshot::new(&self.rules, &self.random))
    }

    fn restore(&mut self, snapshot: Value, now: Duration) -> Result<(), RestoreError> {
        let restored = serde_json::from_value(snapshot).ok().and_then(Snapshot::restore);
        let (rules, random) = restored.ok_or(RestoreError::Damaged)?;
        if rules.variant != self.rules.variant {
            return Err(RestoreError::OtherDisplay);
        }
        self.begin(rules, random, false, now);
        Ok(())
    }

    fn adopt_settings(&mut self) {
        self.next_gravity = self.rules.gravity;
        self.next_own_map = self.rules.stage.is_none().then(|| self.rules.map.clone());
    }
}
