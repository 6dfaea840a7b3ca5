//! The arcade's state: the launcher, a game, and the menus over them. It touches no device.

mod commands;
mod input;
mod launcher;
mod panel;
#[cfg(feature = "sim")]
mod report;
mod screen;

use std::time::Duration;

use input::{Holding, Stroke};
use launcher::Launcher;

use super::beeper::Tune;
use super::controls::Held;
use super::earliest;
use super::game::{DisplayKind, Game, GameKind, RestoreError};
use super::menu::{Item, Menu, Preference};
use super::play::{Mode, Play};
use super::surface::Surface;
use crate::failure::{Failure, Result};
use crate::random::Random;
use crate::store::{Slot, Store};
use crate::text::printable;

/// Makes a game with the options of its command.
pub type Maker<'a> = Box<dyn FnOnce(DisplayKind) -> Result<Box<dyn Game>> + 'a>;

/// How far a command's options decide the game.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum OptionsGiven {
    /// Stored settings apply, and the unfinished game goes on.
    None,
    /// An option that is no level: the unfinished game goes on if it was played the same way.
    Variation,
    /// A level, a size or a file: the game is a new one.
    Level,
}

impl OptionsGiven {
    pub fn of(level_given: bool, manner_given: bool) -> Self {
        match (level_given, manner_given) {
            (true, _) => Self::Level,
            (false, true) => Self::Variation,
            (false, false) => Self::None,
        }
    }
}

/// A game named on the command line.
pub struct Request<'a> {
    pub kind: &'static GameKind,
    pub make: Maker<'a>,
    pub given: OptionsGiven,
    pub resume: Option<&'a str>,
    pub demo: bool,
}

/// The error for `--resume NAME`. With no reason, there is no such save.
pub fn cannot_resume(kind: &GameKind, name: &str, why: Option<RestoreError>) -> Failure {
    let problem = match why {
        None => "does not exist. `achro saves` lists those that do",
        Some(RestoreError::Damaged) => "is damaged, and has been set aside. Start a new game",
        Some(RestoreError::OtherDisplay) => "does not suit this kit. Resume it on the kind of kit that saved it",
    };
    Failure::usage(format!("The saved {} game \"{}\" {problem}.", kind.name, printable(name)))
}

pub struct Hall {
    look: DisplayKind,
    store: Store,
    seeded: bool,
    next_seed: u64,
    /// Like a game's clock, it leaves out stalls; but it runs on in a pause.
    now: Duration,
    launcher: Option<Launcher>,
    play: Option<Play>,
    /// The last one is on show.
    menus: Vec<Menu>,
    preferences: [bool; 2],
    /// A few words on what has just happened, and when they go.
    notice: Option<(&'static str, Duration)>,
    last_input: Duration,
    held: Option<Held<Holding>>,
    /// When the new-game switch will have been held long enough.
    new_game_at: Option<Duration>,
    stroke: Stroke,
    surface: Surface,
    /// The next time at which anything changes by itself.
    deadline: Option<Duration>,
    changed: bool,
    repaint_all: bool,
    drawn_as_over: bool,
    left: bool,
}

impl Hall {
    pub fn new(look: DisplayKind, mut store: Store, seed: u64, seeded: bool, request: Option<Request>) -> Result<Self> {
        let is_on = |preference: Preference| store.setting(preference.key()).is_none_or(|value| value != "off");
        let mut hall = Self {
            preferences: [Preference::Sound, Preference::Demos].map(is_on),
            look,
            store,
            seeded,
            next_seed: seed,
            now: Duration::ZERO,
            launcher: request.is_none().then(|| Launcher::new(seed)),
            play: None,
            menus: Vec::new(),
            notice: None,
            last_input: Duration::ZERO,
            held: None,
            new_game_at: None,
            stroke: Stroke::None,
            surface: Surface::default(),
            deadline: Some(Duration::ZERO),
            changed: true,
            repaint_all: true,
            drawn_as_over: false,
            left: false,
        };
        match request {
            Some(request) => hall.open_requested(request)?,
            None => hall.show_launcher(),
        }
        Ok(hall)
    }

    fn open_requested(&mut self, request: Request) -> Result<()> {
        let mode = if request.demo { Mode::Demo } else { Mode::Player };
        let play = Play::new(request.kind, (request.make)(self.look)?, mode);
        let Some(name) = request.resume else {
            self.open_game(play, if request.demo { OptionsGiven::Level } else { request.given });
            return Ok(());
        };
        self.open_save(play, name).map_err(|why| cannot_resume(request.kind, name, why))
    }

    /// Goes on with the unfinished game, or starts one.
    fn open_game(&mut self, mut play: Play, given: OptionsGiven) {
        let may_resume = match given {
            _ if self.seeded => false,
            OptionsGiven::None => {
                play.load_settings(&mut self.store);
                true
            }
            OptionsGiven::Variation => play.is_like_the_unfinished_game(self.look, &mut self.store),
            OptionsGiven::Level => false,
        };
        if !may_resume || play.resume(Slot::Auto, &mut self.store).is_err() {
            play.start(self.take_seed(), &mut self.store);
        }
        self.show_game(play);
    }

    fn open_save(&mut self, mut play: Play, name: &str) -> Result<(), Option<RestoreError>> {
        play.load_settings(&mut self.store);
        play.resume(Slot::Named(name), &mut self.store)?;
        self.show_game(play);
        Ok(())
    }

    fn show_game(&mut self, play: Play) {
        log::info!("playing {}, {}", play.kind.name, play.game.table());
        self.change_view();
        self.menus.clear();
        self.play = Some(play);
    }

    /// The first game gets the run's own seed, so that `--seed` means the same in every command.
    fn take_seed(&mut self) -> u64 {
        let following = Random::new(!self.next_seed).seed();
        std::mem::replace(&mut self.next_seed, following)
    }

    pub fn look(&self) -> DisplayKind {
        self.look
    }

    /// The game, unless something is holding it up.
    fn running(&self) -> Option<&Play> {
        self.play.as_ref().filter(|play| !play.waiting && self.menus.is_empty())
    }

    fn is_over(&self) -> bool {
        self.play.as_ref().is_some_and(|play| play.ended_at.is_some())
    }

    fn items(&self) -> Vec<Item> {
        self.menus.last().map(|menu| menu.page.items(self.play.as_ref(), self.preferences)).unwrap_or_default()
    }

    pub fn advance(&mut self, elapsed: Duration) {
        self.now += elapsed;
        let is_running = self.running().is_some();
        self.play.iter_mut().filter(|_| is_running).for_each(|play| play.advance(elapsed));
        if self.deadline.is_some_and(|deadline| self.now >= deadline) {
            self.tick();
        }
    }

    /// Does all that is due. Every input starts with this too.
    fn tick(&mut self) {
        self.changed = true;
        if self.running().is_some()
            && let Some(play) = &mut self.play
        {
            play.tick(&mut self.store);
        }
        self.notice.take_if(|&mut (_, until)| self.now >= until);
        self.tick_held_inputs();
        self.tick_launcher();
    }

    /// Whether there may be something new to show.
    pub fn take_changed(&mut self) -> bool {
        if self.changed {
            let game = self
                .running()
                .and_then(|play| Some(self.now + play.game.deadline(play.clock)?.saturating_sub(play.clock)));
            let (held, notice) = (self.held.as_ref().map(|held| held.due), self.notice.map(|(_, until)| until));
            let soonest =
                earliest([game, held, notice, self.new_game_at, self.launcher_deadline(), self.panel_deadline()]);
            // A deadline that is not in the future would spin the loop.
            self.deadline = soonest
                .map(|deadline| if deadline > self.now { deadline } else { self.now + Duration::from_millis(1) });
        }
        std::mem::take(&mut self.changed)
    }

    pub fn time_to_deadline(&self) -> Option<Duration> {
        self.deadline.map(|deadline| deadline.saturating_sub(self.now))
    }

    /// Whether the screen no longer shows what a touch would act on.
    pub fn view_has_changed(&self) -> bool {
        self.repaint_all || self.drawn_as_over != self.is_over()
    }

    pub fn take_tune(&mut self) -> Option<Tune> {
        self.play.as_mut()?.tune.take().filter(|_| self.preferences[Preference::Sound as usize])
    }

    pub fn has_left(&self) -> bool {
        self.left
    }

    /// Stores an unfinished game.
    pub fn close(mut self) {
        self.put_game_away();
    }

    fn put_game_away(&mut self) {
        if let Some(play) = self.play.take() {
            play.put_away(&mut self.store);
        }
    }
}
