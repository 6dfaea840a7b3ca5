//! How a command gets its board, real or mock, together with keys and signals.

#[cfg(feature = "sim")]
mod mock;
#[cfg(feature = "sim")]
pub mod mock_options;
mod options;
#[cfg(feature = "sim")]
mod replay;

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use achro_devices::{Backend, Board, BoardKind, Device, Orientation, Waker};
use achro_support::Guard;
pub use achro_support::keyboard::{self, Key};
use crossbeam_channel::{Receiver, Sender};
#[cfg(feature = "sim")]
pub use options::KitName;
pub use options::Options;

use crate::failure::{Failure, Result, tell};

/// What a command needs around it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    /// It takes keys, and must be seen. A panic blanks the displays.
    Game,
    /// It takes keys.
    Dialog,
    Tool,
    /// It looks at the system itself, so it runs without a kit and never falls back to a mock.
    Inspection,
}

impl Purpose {
    pub fn takes_keys(self) -> bool {
        matches!(self, Self::Game | Self::Dialog)
    }
}

/// What other threads have to say to the command.
pub enum Message {
    /// A signal, or the end of the script.
    Quit,
    Key(Key),
    /// At this pixel of a mock kit's display.
    #[cfg(feature = "sim")]
    RightClick(achro_devices::draw::Point),
    /// `print state`. A command that is no game drops it.
    #[cfg(feature = "sim")]
    Report(Sender<serde_json::Value>),
}

/// The command itself.
pub type Program<'a> = Box<dyn FnOnce(&mut Session) -> Result<()> + 'a>;

pub struct Session {
    pub backend: Backend,
    /// None only for an inspection without `--board`.
    pub kind: Option<BoardKind>,
    /// `--seed`, or a fresh one.
    pub seed: u64,
    /// What `print state` gives after the command has ended.
    #[cfg(feature = "sim")]
    pub last_state: Option<serde_json::Value>,
    data_dir: Option<PathBuf>,
    rotate: Option<Orientation>,
    inbox: Receiver<Message>,
    is_typing: Arc<AtomicBool>,
}

/// Sends to a session, and wakes it.
#[derive(Clone)]
pub struct Outbox {
    sender: Sender<Message>,
    waker: Waker,
}

impl Outbox {
    pub fn send(&self, message: Message) {
        let _ = self.sender.send(message);
        self.waker.wake();
    }
}

impl Session {
    pub fn new(backend: Backend, kind: Option<BoardKind>, seed: u64, options: &Options) -> (Self, Outbox) {
        let (sender, inbox) = crossbeam_channel::unbounded();
        let outbox = Outbox { sender, waker: backend.waker() };
        let session = Self {
            backend,
            kind,
            seed,
            #[cfg(feature = "sim")]
            last_state: None,
            data_dir: options.data_dir.clone(),
            rotate: options.rotate,
            inbox,
            is_typing: Arc::default(),
        };
        (session, outbox)
    }

    pub fn board(&self) -> Result<Board> {
        let backend = self.backend.clone();
        let board =
            self.kind.map_or_else(|| Board::detect(self.backend.clone()), |kind| Ok(Board::new(kind, backend)))?;
        let board = match &self.data_dir {
            Some(directory) => board.with_data_dir(directory),
            None => board,
        };
        match self.rotate {
            Some(orientation) => rotate(board, orientation),
            None => Ok(board),
        }
    }

    /// Says whether text is being typed, so that a mock kit's terminal passes digits on and does not press switches.
    pub fn set_typing(&self, is_typing: bool) {
        self.is_typing.store(is_typing, Ordering::Relaxed);
    }

    /// The next message, if one is there. Each one also ends a `Board::wait`, so take them all before waiting again.
    pub fn message(&self) -> Option<Message> {
        self.inbox.try_recv().ok()
    }

    /// Takes the messages, ignoring keys.
    pub fn is_told_to_quit(&self) -> bool {
        self.inbox.try_iter().any(|message| matches!(message, Message::Quit))
    }

    /// Lets time pass, ignoring keys. False means that the command is to quit. No touch panel may be open.
    pub fn sleep(&self, board: &Board, duration: Duration) -> Result<bool> {
        let end = board.now().saturating_add(duration);
        while board.now() < end {
            if self.is_told_to_quit() {
                return Ok(false);
            }
            board.wait(Some(end))?;
        }
        Ok(true)
    }
}

/// Applies `--rotate`, and remembers it.
fn rotate(board: Board, orientation: Orientation) -> Result<Board> {
    if !board.kind().devices().contains(&Device::Screen) {
        return Err(Failure::usage(format!("The {} has no screen to turn. Leave out --rotate.", board.kind())));
    }
    if let Err(error) = board.save_orientation(orientation) {
        tell(format!("The rotation is not remembered. {error} --data-dir names one."));
    }
    Ok(board.with_orientation(orientation))
}

/// Runs `program` on the devices that the options ask for.
pub fn run(options: &Options, purpose: Purpose, program: impl FnOnce(&mut Session) -> Result<()>) -> Result<()> {
    start(options, purpose, Box::new(program))
}

fn start(options: &Options, purpose: Purpose, program: Program) -> Result<()> {
    let seed = options.seed.unwrap_or_else(crate::random::fresh_seed);
    if options.wants_mock() {
        #[cfg(feature = "sim")]
        return mock::run(options, purpose, seed, program);
        #[cfg(not(feature = "sim"))]
        return Err(Failure::usage("This build for the kits has no mock devices. Use them in a desktop build."));
    }
    let backend = Backend::linux()?;
    let kind = match options.board {
        Some(name) => Some(name.into()),
        None if purpose == Purpose::Inspection => None,
        None => match Board::detect(backend.clone()) {
            #[cfg(feature = "sim")]
            Err(error) if error.kind() == achro_devices::ErrorKind::NoBoard && achro_sim::host::has_terminal() => {
                tell("No kit found, so this is a mock Achro-EM. `achro detect` says why.");
                let options = Options { mock: Some(KitName::AchroEm), ..options.clone() };
                return mock::run(&options, purpose, seed, program);
            }
            found => Some(found?.kind()),
        },
    };
    let (mut session, outbox) = Session::new(backend, kind, seed, options);
    let keys = outbox.clone();
    let _guard =
        Guard::install(session.backend.clean_up(purpose == Purpose::Game), || (), move || outbox.send(Message::Quit))?;
    if purpose.takes_keys() {
        keyboard::listen(move |key| keys.send(Message::Key(key)));
    }
    program(&mut session)
}
