//! A mock kit in the browser.
//!
//! The view only brings a shared `Stage` up to date. Each tab has a thread that sends what is new on the stage, as
//! fast as that tab takes it. So nothing queues, and no tab can hold up the kit or another tab.

mod commands;
mod files;
mod hello;
mod http;
mod input;
mod journal;
mod log;
mod pictures;
mod screen;
mod secret;
mod server;
mod site;
mod sound;
mod stage;
mod tab;
pub mod transcript;

use std::io::{IsTerminal, stderr};
use std::sync::Arc;

use achro_devices::mock::MockKit;
use achro_support::failure::Result;
use achro_support::keyboard;
use crossbeam_channel::Sender;
pub use site::Site;
use stage::Shared;

use crate::action::Action;
use crate::harness::Typing;
use crate::live::{Ending, Request, View};
use crate::options::Options;

pub struct Web {
    shared: Arc<Shared>,
    /// Whether the result stays on show when the program has ended well.
    keeps_result: bool,
    /// Whether a lasting site decides what follows the run.
    is_lasting: bool,
}

/// Shows the kit at the lasting site, or else starts a server and prints its address.
pub fn open(options: &Options, kit: &MockKit, requests: Sender<Request>) -> Result<Web> {
    transcript::start();
    let is_lasting = Site::lasting().is_some();
    let challenge = is_lasting.then(secret::random).transpose().map_err(site::no_randomness)?;
    let shared = Arc::new(Shared::new(kit, options, challenge, requests.clone()));
    Site::lasting().unwrap_or_default().show(&shared, options.web.flatten())?;
    // A dialog asks its questions in the terminal, so they can be answered there too.
    if options.takes_keys {
        keyboard::listen(move |key| _ = requests.send(Request::Act(Action::Key(key))));
    }
    // A game blanks the kit. Without a terminal or `--web`, nobody may be there to look and to end the run.
    let keeps_result = !is_lasting && !options.is_game && (options.web.is_some() || stderr().is_terminal());
    Ok(Web { shared, keeps_result, is_lasting })
}

impl View for Web {
    fn refresh(&mut self, kit: &MockKit) {
        self.shared.stage().refresh(kit);
    }

    fn set_typing(&mut self, typing: Typing) {
        let (Typing::Known(is_typing) | Typing::Guessed(is_typing)) = typing;
        self.shared.stage().panel.typing = is_typing;
    }

    fn notice(&mut self, action: &Action, kit: &MockKit) {
        self.shared.stage().note_input(action, kit);
    }

    fn stays_after_end(&mut self, ending: Ending) -> bool {
        self.shared.stage().panel.ending = Some(ending);
        // A failure must be reported at once.
        let stays = self.keeps_result && !ending.failed;
        if stays {
            self.shared.stage().finish(false);
            site::tell_terminal("The program has finished. The browser shows its result until Ctrl-C.");
        }
        stays
    }

    fn quit(&mut self) {
        self.shared.stage().was_stopped = true;
    }
}

impl Drop for Web {
    fn drop(&mut self) {
        if !self.is_lasting {
            self.shared.close(false);
        }
    }
}
