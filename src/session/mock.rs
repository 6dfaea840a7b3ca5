//! One of achro's own commands on a mock kit, in lock step with its front end.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use achro_devices::draw::Point;
use achro_devices::mock::MockKit;
use achro_sim::host::{FrontEnd, Signal, Subject, Typing, restore_terminal};
use achro_support::Guard;
use serde_json::Value;

use super::{Key, Message, Options, Outbox, Program, Purpose, Session, mock_options};
use crate::failure::{Failure, Result, tell};

pub fn run(options: &Options, purpose: Purpose, seed: u64, program: Program) -> Result<()> {
    let kit = mock_options::kit(options)?;
    let mut front_end = FrontEnd::open(&mock_options::front_end(options, purpose, seed), &kit)?;
    let kind = (purpose != Purpose::Inspection).then(|| kit.kind());
    let (mut session, outbox) = Session::new(kit.backend(), kind, seed, options);
    let _guard =
        Guard::install(session.backend.clean_up(purpose == Purpose::Game), restore_terminal, front_end.quitter())?;

    if purpose == Purpose::Tool {
        front_end.preset(&kit);
    }
    kit.clock().hold();
    let ending = Arc::new(OnceLock::new());
    let subject =
        Box::new(OwnCommand { kit: kit.clone(), outbox, ending: ending.clone(), is_typing: session.is_typing.clone() });
    let driven_kit = kit.clone();
    let driver = std::thread::spawn(move || front_end.drive(driven_kit, subject));

    // A closed standard output ends a command with status 0, and must not hide a script's failure.
    let ran = program(&mut session).or_else(|failure| if failure.status == 0 { Ok(()) } else { Err(failure) });
    if let Err(failure) = &ran {
        FrontEnd::show_failure(failure);
    }
    let _ = ending.set(Ending { failed: ran.is_err(), last_state: session.last_state.take() });
    kit.clock().finish();
    let driven = driver.join().unwrap_or(Err(Failure::silent(1)));
    kit.faults().iter().for_each(tell);
    ran.and(driven)
}

struct Ending {
    failed: bool,
    last_state: Option<Value>,
}

struct OwnCommand {
    kit: MockKit,
    outbox: Outbox,
    ending: Arc<OnceLock<Ending>>,
    is_typing: Arc<AtomicBool>,
}

impl Subject for OwnCommand {
    fn spend(&mut self, time: Duration) {
        self.kit.clock().step(time);
    }

    fn key(&mut self, key: Key) {
        self.outbox.send(Message::Key(key));
    }

    fn right_click(&mut self, at: Point) {
        self.outbox.send(Message::RightClick(at));
    }

    fn signal(&mut self, _: Signal) {
        self.outbox.send(Message::Quit);
    }

    fn typing(&mut self) -> Typing {
        Typing::Known(self.is_typing.load(Ordering::Relaxed))
    }

    fn state(&mut self) -> Option<Value> {
        let (sender, answer) = crossbeam_channel::bounded(1);
        self.outbox.send(Message::Report(sender));
        self.spend(Duration::ZERO);
        answer.try_recv().ok().or_else(|| self.ending.get()?.last_state.clone())
    }

    fn has_ended(&mut self) -> bool {
        self.ending.get().is_some()
    }

    fn has_failed(&mut self) -> bool {
        self.ending.get().is_some_and(|ending| ending.failed)
    }

    fn stop(&mut self) -> Result<()> {
        self.outbox.send(Message::Quit);
        self.kit.clock().release();
        Ok(())
    }
}
