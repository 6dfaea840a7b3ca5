//! A mock kit in the browser.
//!
//! The view only brings a shared `Stage` up to date. Each tab has a thread that sends what is new on the stage, as
//! fast as that tab takes it. So nothing queues, and no tab can hold up the kit or another tab.

pub mod command_state;
mod server;
mod site;
mod stage;
pub mod transcript;

use std::io::{IsTerminal, stderr};
use std::sync::Arc;

use achro_devices::mock::MockKit;
use achro_support::failure::Result;
use achro_support::keyboard;
use crossbeam_channel::Sender;
pub use site::Site;
use stage::ShownRun;

use crate::action::Action;
use crate::harness::Typing;
use crate::live::{LiveView, ProgramEnd, UserRequest};
use crate::options::Options;
use crate::timeline::Timeline;

pub struct PageView {
    run: Arc<ShownRun>,
    /// Whether the result stays on show when the program has ended well.
    keeps_result: bool,
    /// Whether the site outlasts the run, and decides what follows it.
    has_reruns: bool,
}

/// Shows the kit at the site for reruns, or else starts a server and prints its address.
pub fn open(options: &Options, kit: &MockKit, timeline: &Timeline, requests: Sender<UserRequest>) -> Result<PageView> {
    transcript::start();
    transcript::set_region(crate::printed::region_of(&options.language, kit));
    let has_reruns = Site::for_reruns().is_some();
    let run = Arc::new(ShownRun::new(kit, options, has_reruns, timeline, requests.clone()));
    Site::for_reruns().unwrap_or_default().show(&run, options.web.flatten())?;
    // A dialog asks its questions in the terminal, so they can be answered there too.
    if options.takes_keys {
        keyboard::listen(move |key| _ = requests.send(UserRequest::Act(Action::Key(key))));
    }
    // A game blanks the kit. Without a terminal or `--web`, nobody may be there to look and to end the run.
    let keeps_result = !has_reruns && !options.is_game && (options.web.is_some() || stderr().is_terminal());
    Ok(PageView { run, keeps_result, has_reruns })
}

impl LiveView for PageView {
    fn refresh(&mut self, kit: &MockKit) {
        self.run.stage().refresh(kit);
    }

    fn set_typing(&mut self, typing: Typing) {
        let (Typing::Known(is_typing) | Typing::Guessed(is_typing)) = typing;
        self.run.stage().panel.typing = is_typing;
    }

    fn stays_after_end(&mut self, ending: ProgramEnd, kit: &MockKit) -> bool {
        let mut stage = self.run.stage();
        stage.panel.ending = Some(ending);
        // The last screen must be noted before a tab hears of the end, and saves the run as a script.
        stage.refresh(kit);
        drop(stage);
        // A failure must be reported at once.
        let stays = self.keeps_result && !ending.failed;
        if stays {
            self.run.stage().finish(false);
            site::tell_terminal("The program has finished. The browser shows its result until Ctrl-C.");
        }
        stays
    }

    fn quit(&mut self) {
        self.run.stage().was_stopped = true;
    }
}

impl Drop for PageView {
    fn drop(&mut self) {
        if !self.has_reruns {
            self.run.close(false);
        }
    }
}
