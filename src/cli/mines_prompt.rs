//! `achro mines --prompt`: the timer, the records and the saves around the text game.

use std::io;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use super::Options;
use crate::arcade::game::RestoreError;
use crate::arcade::{OptionsGiven, cannot_resume};
use crate::failure::{Failure, Result, say, tell};
use crate::games::mines::KIND;
use crate::games::mines::prompt::{self, Event};
use crate::games::mines::round::Round;
use crate::games::mines::rules::{Minefield, Status};
use crate::random;
use crate::store::{Slot, Store};

/// The game as of its last move. The signal thread saves it while the main one waits for a line.
struct Sitting {
    round: Round,
    began: Instant,
    store: Store,
    /// Whether the unfinished game in the store is this one.
    owns_auto_save: bool,
}

/// Plays `fresh`, unless there is a game to go on with.
pub fn run(fresh: Minefield, given: OptionsGiven, resume: Option<&str>, options: &Options) -> Result<()> {
    if options.is_replayable() {
        return Err(Failure::usage("The prompt takes its moves from standard input. Leave out --script and --record."));
    }
    let mut store = Store::open(options.game_data_dir());
    let fresh = Round::new(fresh, options.seed.unwrap_or_else(random::fresh_seed));
    let restored = match resume {
        Some(name) => Some(load(&mut store, Slot::Named(name)).map_err(|why| cannot_resume(&KIND, name, why))?),
        None if given == OptionsGiven::Level || options.seed.is_some() => None,
        None => load(&mut store, Slot::Auto)
            .ok()
            .filter(|round| given == OptionsGiven::None || round.table() == fresh.table()),
    };
    let owns_auto_save = restored.is_some() && resume.is_none();
    if owns_auto_save {
        say("This is your unfinished game. For a new one, start with --level NAME.")?;
    }
    let round = restored.unwrap_or(fresh);
    let (mut field, mut random) = (round.field.clone(), round.random.clone());
    let sitting = Arc::new(Mutex::new(Sitting { round, began: Instant::now(), store, owns_auto_save }));

    let signalled = sitting.clone();
    let watching = ctrlc::set_handler(move || {
        let mut sitting = lock(&signalled);
        sitting.put_away();
        std::process::exit(0);
    });
    if let Err(error) = watching {
        log::warn!("Cannot watch for signals: {error}. Leave with quit to save the game.");
    }
    let mut follow = |event, field: &Minefield| lock(&sitting).follow(event, field);
    let played = prompt::play(&mut field, &mut random, &mut io::stdin().lock(), &mut io::stdout(), &mut follow);
    lock(&sitting).put_away();
    played
}

fn lock(sitting: &Mutex<Sitting>) -> MutexGuard<'_, Sitting> {
    sitting.lock().unwrap_or_else(PoisonError::into_inner)
}

fn load(store: &mut Store, slot: Slot) -> Result<Round, Option<RestoreError>> {
    Round::restore(store.load(KIND.name, slot).ok_or(None)?, Duration::ZERO).ok_or_else(|| {
        store.reject(KIND.name, slot);
        Some(RestoreError::Damaged)
    })
}

impl Sitting {
    fn follow(&mut self, event: Event, field: &Minefield) {
        self.round.hinted |= event == Event::Hinted;
        self.round.field.clone_from(field);
        self.round.moved(self.began.elapsed());
        if !field.is_over() {
            return;
        }
        if self.owns_auto_save {
            self.store.delete(KIND.name, Slot::Auto);
        }
        let table = self.round.table();
        if let Some(time) = self.round.record().filter(|&time| self.store.submit(KIND.name, &table, time)) {
            tell(format!("{time} is a new record for {table}."));
        }
    }

    fn put_away(&mut self) {
        let (round, now) = (&self.round, self.began.elapsed());
        if round.field.status() == Status::Playing {
            let summary = format!("{}, mines {}, time {}", round.table(), round.field.mines_left(), round.clock(now));
            self.store.save(KIND.name, Slot::Auto, &summary, round.snapshot(now));
        }
    }
}
