//! A mock kit in the browser.
//!
//! The view only brings a shared `Stage` up to date. Each tab has a thread that sends what is new on the stage, as
//! fast as that tab takes it. So nothing queues, and no tab can hold up the kit or another tab.

mod files;
mod hello;
mod http;
mod input;
mod log;
mod screen;
mod server;
mod stage;
mod tab;

use std::io::{IsTerminal, stderr};
use std::sync::Arc;
use std::time::{Duration, Instant};

use achro_devices::mock::MockKit;
use crossbeam_channel::Sender;
use stage::{Phase, Shared};

use super::action::Action;
use super::harness::Typing;
use super::live::{Request, View};
use crate::options::Options;
use achro_devices::support::failure::{Result, say, tell};
use achro_devices::support::keyboard;

/// How long the program's end waits for the tabs to hear of it.
const LAST_MESSAGE_TIME: Duration = Duration::from_secs(1);

pub struct Web {
    shared: Arc<Shared>,
    /// Whether the result stays on show when the program has ended well.
    keeps_result: bool,
}

/// Starts the server and prints its address. Unless `--web` names a port, it takes the usual one or a free one.
pub fn open(options: &Options, kit: &MockKit, requests: Sender<Request>) -> Result<Web> {
    let (listener, address) = server::bind(options.web.flatten())?;
    let shared = Arc::new(Shared::new(kit, options, requests.clone()));
    server::start(listener, shared.clone());
    say(format_args!("http://{address}/"))?;
    if stderr().is_terminal() {
        tell("Open that address in a browser to see the kit. Ctrl-C ends the run.");
    }
    // A dialog asks its questions in the terminal, so they can be answered there too.
    if options.takes_keys {
        keyboard::listen(move |key| _ = requests.send(Request::Act(Action::Key(key))));
    }
    // A game blanks the kit. Without a terminal or `--web`, nobody may be there to look and to end the run.
    let keeps_result = !options.is_game && (options.web.is_some() || stderr().is_terminal());
    Ok(Web { shared, keeps_result })
}

impl View for Web {
    fn refresh(&mut self, kit: &MockKit) {
        self.shared.stage().refresh(kit);
    }

    fn set_typing(&mut self, typing: Typing) {
        let (Typing::Known(is_typing) | Typing::Guessed(is_typing)) = typing;
        self.shared.stage().panel.typing = is_typing;
    }

    fn stays_after_end(&mut self, failed: bool) -> bool {
        // A failure must be reported at once.
        let stays = self.keeps_result && !failed;
        self.shared.stage().phase = match (stays, failed) {
            (true, _) => Phase::Finished,
            (_, true) => Phase::Failed,
            _ => Phase::Ended,
        };
        if stays && stderr().is_terminal() {
            tell("The program has finished. The browser shows its result until Ctrl-C.");
        }
        stays
    }
}

impl Drop for Web {
    fn drop(&mut self) {
        self.shared.stage().end();
        let deadline = Instant::now() + LAST_MESSAGE_TIME;
        while self.shared.stage().wake_tabs() > 0 && Instant::now() < deadline {
            std::thread::sleep(Duration::from_millis(5));
        }
    }
}
