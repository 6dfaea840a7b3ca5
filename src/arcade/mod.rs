//! All that the games share. This file is the one loop that owns the devices; the `hall` decides what they show.

mod beeper;
pub mod controls;
mod devices;
pub mod game;
mod hall;
mod menu;
mod naming;
mod play;
#[cfg(all(test, feature = "sim"))]
mod storm_tests;
mod surface;

use std::time::Duration;

use achro_devices::Board;
use devices::Devices;
use game::DisplayKind;
use hall::Hall;
pub use hall::{OptionsGiven, Request, cannot_resume};

use crate::failure::Result;
use crate::session::{Message, Session};
use crate::store::Store;

/// Runs the launcher, or just the game in `request`. With `seeded`, nothing stored shapes a game.
pub fn run(session: &mut Session, store: Store, seeded: bool, request: Option<Request>) -> Result<()> {
    let mut board = session.board()?;
    let mut hall = Hall::new(devices::display_of(&board), store, session.seed, seeded, request)?;
    let mut devices = Devices::open(&mut board)?;
    let played = play(session, &board, &mut devices, &mut hall);
    // Saving can take long on a slow card, and the buzzer should not wait for it.
    board.stopper().blank();
    #[cfg(feature = "sim")]
    {
        let mut state = hall.state();
        state["left"] = true.into();
        session.last_state = Some(state);
    }
    hall.close();
    played
}

fn play(session: &Session, board: &Board, devices: &mut Devices, hall: &mut Hall) -> Result<()> {
    let mut clock = Clock::new(board.now(), hall.look());
    loop {
        hall.advance(clock.take_elapsed(board.now()));
        devices.read(board, hall)?;
        #[cfg(feature = "sim")]
        let mut reports = Vec::new();
        while let Some(message) = session.message() {
            match message {
                Message::Quit => return Ok(()),
                Message::Key(key) => hall.key(key),
                #[cfg(feature = "sim")]
                Message::Report(answer) => reports.push(answer),
            }
        }
        if hall.has_left() {
            return Ok(());
        }
        devices.write(board, hall)?;
        #[cfg(feature = "sim")]
        reports.into_iter().for_each(|answer| _ = answer.send(hall.state()));
        clock.deadline = earliest([hall.time_to_deadline().map(|wait| clock.last + wait), devices.deadline()]);
        board.wait(clock.deadline)?;
    }
}

fn earliest<const COUNT: usize>(times: [Option<Duration>; COUNT]) -> Option<Duration> {
    times.into_iter().flatten().min()
}

/// Measures the time between turns of the loop, less any stall, so that no game races to catch up.
struct Clock {
    last: Duration,
    deadline: Option<Duration>,
    /// How late a turn may be and still count in full.
    tolerance: Duration,
}

impl Clock {
    fn new(now: Duration, look: DisplayKind) -> Self {
        // The slowest FPGA bus takes 170 ms for the LCD and a poll.
        let tolerance = Duration::from_millis(if look == DisplayKind::Panel { 250 } else { 100 });
        Self { last: now, deadline: None, tolerance }
    }

    fn take_elapsed(&mut self, now: Duration) -> Duration {
        let stalled_at =
            self.deadline.map(|deadline| deadline.max(self.last)).filter(|&due| now > due + self.tolerance);
        stalled_at.unwrap_or(now).saturating_sub(std::mem::replace(&mut self.last, now))
    }
}
