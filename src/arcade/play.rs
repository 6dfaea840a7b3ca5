//! A game in the arcade: its clock, its record and its saves.

use std::time::Duration;

use super::beeper::Tune;
use super::game::{Choices, DisplayKind, Game, GameKind, Input, RestoreError, Sound, Status};
use crate::store::{Record, Slot, Store};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    Player,
    /// `--demo`: one game, which stays on its result.
    Demo,
    /// The launcher's demos, which any input ends.
    Attract,
}

pub struct Play {
    pub kind: &'static GameKind,
    pub game: Box<dyn Game>,
    pub mode: Mode,
    pub clock: Duration,
    /// The clock stands still until the player's next move.
    pub waiting: bool,
    pub ended_at: Option<Duration>,
    pub best: Option<Record>,
    pub set_record: bool,
    pub tune: Option<Tune>,
    /// Whether the unfinished game in the store is this one.
    owns_auto_save: bool,
    settings_changed: bool,
}

impl Play {
    /// Call `start` or `resume` next.
    pub fn new(kind: &'static GameKind, game: Box<dyn Game>, mode: Mode) -> Self {
        Self {
            kind,
            game,
            mode,
            clock: Duration::ZERO,
            waiting: false,
            ended_at: None,
            best: None,
            set_record: false,
            tune: None,
            owns_auto_save: false,
            settings_changed: false,
        }
    }

    fn setting_key(&self, key: &str) -> String {
        format!("{}.{key}", self.kind.name)
    }

    pub fn load_settings(&mut self, store: &mut Store) {
        // One setting can bring others into the list.
        let mut index = 0;
        while let Some(key) = self.game.settings().get(index).map(|setting| setting.key) {
            if let Some(value) = store.setting(&self.setting_key(key)) {
                self.game.set(key, &value);
            }
            index += 1;
        }
    }

    /// Named choices go round; numbers stop at their ends.
    pub fn step_setting(&mut self, index: usize, step: i32) {
        let Some(setting) = self.game.settings().into_iter().nth(index) else { return };
        let value = match setting.choices {
            Choices::Named(names) => {
                let place = names.iter().position(|name| *name == setting.value);
                let next = place.map_or(0, |place| (place as i32 + step.signum()).rem_euclid(names.len() as i32));
                names.get(next as usize).copied().unwrap_or_default().to_owned()
            }
            Choices::Numbers(low, high) => {
                setting.value.parse().unwrap_or(low).saturating_add_signed(step).min(high).max(low).to_string()
            }
        };
        self.game.set(setting.key, &value);
        self.settings_changed = true;
    }

    fn store_settings(&mut self, store: &mut Store) {
        if std::mem::take(&mut self.settings_changed) && self.mode == Mode::Player {
            for setting in self.game.settings() {
                store.set_setting(&self.setting_key(setting.key), &setting.value);
            }
        }
    }

    pub fn start(&mut self, seed: u64, store: &mut Store) {
        self.forget_auto_save(store);
        self.store_settings(store);
        self.game.start(seed, self.mode != Mode::Player, self.clock);
        self.begin(store);
    }

    /// Whether a new game would count for the same record table. Call `start` or `resume` next.
    pub fn is_like_the_unfinished_game(&mut self, look: DisplayKind, store: &mut Store) -> bool {
        let Some(snapshot) = store.load(self.kind.name, Slot::Auto) else { return false };
        let mut unfinished = (self.kind.new)(look);
        self.game.start(0, false, self.clock);
        unfinished.restore(snapshot, self.clock).is_ok() && unfinished.table() == self.game.table()
    }

    /// Goes on with a saved game. If that cannot be, nothing has changed, and a damaged save is set aside.
    pub fn resume(&mut self, slot: Slot, store: &mut Store) -> Result<(), Option<RestoreError>> {
        let snapshot = store.load(self.kind.name, slot).ok_or(None)?;
        self.game.restore(snapshot, self.clock).inspect_err(|&why| {
            if why == RestoreError::Damaged {
                store.reject(self.kind.name, slot);
            }
        })?;
        self.owns_auto_save = matches!(slot, Slot::Auto);
        self.begin(store);
        self.wait_for_player();
        Ok(())
    }

    fn begin(&mut self, store: &mut Store) {
        self.ended_at = self.game.status().is_over().then_some(self.clock);
        (self.waiting, self.set_record) = (false, false);
        self.best = store.best(self.kind.name, &self.game.table());
    }

    /// Keeps a game that moves by itself from running away from a player who is not ready.
    pub fn wait_for_player(&mut self) {
        self.waiting = self.kind.real_time && self.is_under_way();
    }

    /// Whether the player has something to lose.
    pub fn is_under_way(&self) -> bool {
        self.mode == Mode::Player && self.game.status() == Status::Playing
    }

    pub fn advance(&mut self, elapsed: Duration) {
        self.clock += elapsed;
    }

    pub fn tick(&mut self, store: &mut Store) {
        let sound = self.game.tick(self.clock);
        self.follow(sound, store);
    }

    pub fn input(&mut self, input: Input, store: &mut Store) {
        if self.mode == Mode::Player {
            let ends_something = matches!(input, Input::Release(_) | Input::Touch(achro_devices::TouchEvent::Cancel));
            self.waiting &= ends_something;
            let sound = self.game.input(input, self.clock);
            self.follow(sound, store);
        }
    }

    fn follow(&mut self, sound: Option<Sound>, store: &mut Store) {
        let mut tune = sound.map(|sound| if sound == Sound::Click { Tune::Click } else { Tune::Reward });
        let status = self.game.status();
        let just_ended = status.is_over() && self.ended_at.is_none();
        if just_ended {
            self.ended_at = Some(self.clock);
            tune = Some(if status == Status::Won { Tune::Win } else { Tune::Lose });
        }
        if self.mode != Mode::Player {
            return;
        }
        self.tune = self.tune.max(tune);
        if just_ended {
            let table = self.game.table();
            let record = self.game.record().filter(|&record| record != Record::Score(0));
            self.set_record = record.is_some_and(|record| store.submit(self.kind.name, &table, record));
            self.best = store.best(self.kind.name, &table);
            self.forget_auto_save(store);
        }
    }

    pub fn save(&mut self, slot: Slot, store: &mut Store) -> bool {
        let stats = self.game.stats(self.clock);
        let figures = stats.iter().map(|stat| format!(", {} {}", stat.label.to_lowercase(), stat.value));
        let summary = self.game.table() + &figures.collect::<String>();
        store.save(self.kind.name, slot, &summary, self.game.snapshot(self.clock))
    }

    /// Keeps an unfinished game for the next start.
    pub fn put_away(mut self, store: &mut Store) {
        self.store_settings(store);
        if self.is_under_way() {
            self.save(Slot::Auto, store);
        }
    }

    fn forget_auto_save(&mut self, store: &mut Store) {
        if std::mem::take(&mut self.owns_auto_save) {
            store.delete(self.kind.name, Slot::Auto);
        }
    }
}
