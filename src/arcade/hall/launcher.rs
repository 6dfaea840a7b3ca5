//! The launcher, and the demos that it shows when it is left alone.

use std::time::Duration;

use super::Hall;
use crate::arcade::menu::{Preference, UiCommand};
use crate::arcade::play::{Mode, Play};
use crate::games;
use crate::random::Random;
use crate::store::Record;

const IDLE: Duration = Duration::from_secs(60);
/// A game that was walked away from, and that is not running, gives way to the launcher after this time.
const ABANDONED: Duration = Duration::from_secs(10 * 60);
const LONGEST_DEMO: Duration = Duration::from_secs(45);
const DEMO_RESULT: Duration = Duration::from_secs(3);

pub struct Launcher {
    /// A place among `entries`.
    pub cursor: usize,
    /// For each game, the record that its next game will be up against.
    pub records: Vec<(String, Option<Record>)>,
    demo_seeds: Random,
    demos_shown: usize,
}

impl Launcher {
    pub fn new(seed: u64) -> Self {
        Self { cursor: 0, records: Vec::new(), demo_seeds: Random::new(seed), demos_shown: 0 }
    }

    pub fn entries() -> Vec<UiCommand> {
        (0..games::ALL.len()).map(UiCommand::Launch).chain([UiCommand::OpenOptions, UiCommand::Leave]).collect()
    }

    pub fn selected(&self) -> UiCommand {
        Self::entries()[self.cursor]
    }
}

impl Hall {
    pub(super) fn new_play(&self, index: usize, mode: Mode) -> Play {
        let kind = games::ALL[index];
        Play::new(kind, (kind.new)(self.look), mode)
    }

    pub(super) fn show_launcher(&mut self) {
        self.change_view();
        self.put_game_away();
        self.menus.clear();
        let record = |index| {
            let mut play = self.new_play(index, Mode::Player);
            if !self.seeded {
                play.load_settings(&mut self.store);
            }
            play.start(0, &mut self.store);
            (play.game.table(), play.best)
        };
        let records = (0..games::ALL.len()).map(record).collect();
        if let Some(launcher) = &mut self.launcher {
            launcher.records = records;
        }
    }

    pub(super) fn is_attracting(&self) -> bool {
        self.play.as_ref().is_some_and(|play| play.mode == Mode::Attract)
    }

    pub(super) fn launcher_deadline(&self) -> Option<Duration> {
        self.launcher.as_ref().filter(|_| self.preferences[Preference::Demos as usize] && !games::ALL.is_empty())?;
        match &self.play {
            None => Some(self.last_input + IDLE),
            Some(play) if play.mode == Mode::Attract => {
                let end = play.ended_at.map_or(LONGEST_DEMO, |ended| ended + DEMO_RESULT);
                Some(self.now + end.saturating_sub(play.clock))
            }
            Some(_) if self.running().is_some_and(Play::is_under_way) => None,
            Some(_) => Some(self.last_input + ABANDONED),
        }
    }

    pub(super) fn tick_launcher(&mut self) {
        if self.launcher_deadline().is_none_or(|deadline| self.now < deadline) {
            return;
        }
        let Some(launcher) = &mut self.launcher else { return };
        let (index, seed) = (launcher.demos_shown % games::ALL.len(), launcher.demo_seeds.seed());
        launcher.demos_shown += 1;
        self.put_game_away();
        let mut demo = self.new_play(index, Mode::Attract);
        demo.start(seed, &mut self.store);
        self.show_game(demo);
    }
}
