//! The address at which the page is served. Under `exec` it outlasts a run, so that the page can ask for another.

use std::io::{IsTerminal, Write, stderr, stdout};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use achro_devices::mock::MockKit;
use achro_support::failure::{Failure, Result};
use achro_support::keyboard::Key;

use super::server::Server;
use super::stage::ShownRun;
use super::transcript;
use crate::action::Action;
use crate::live::UserRequest;
use crate::options::Options;
use crate::timeline::Timeline;

const IDLE_PERIOD: Duration = Duration::from_millis(50);
/// A page that is being loaded is away for less than this.
const LOADING_TIME: Duration = Duration::from_secs(5);

#[derive(Default)]
pub struct Site {
    /// It starts with the first run that is shown.
    server: OnceLock<Arc<Server>>,
    is_interrupted: AtomicBool,
    /// Whether a page is on its way. A short run can be over before it has connected.
    expects_page: AtomicBool,
}

/// It takes the signals and the keyboard, so a process can have only one.
static FOR_RERUNS: OnceLock<Arc<Site>> = OnceLock::new();

impl Site {
    /// From now on every run of this process shows at this site.
    pub fn keep_for_reruns() -> Arc<Self> {
        transcript::start();
        FOR_RERUNS.get_or_init(Arc::default).clone()
    }

    pub fn for_reruns() -> Option<Arc<Self>> {
        FOR_RERUNS.get().cloned()
    }

    fn run(&self) -> Option<Arc<ShownRun>> {
        self.server.get().map(|server| server.run())
    }

    /// Shows the idle kit while the first build runs, so that the page can give its errors.
    pub fn show_build(&self, kit: &MockKit, options: &Options) -> Result<()> {
        let run = Arc::new(ShownRun::new(kit, options, true, &Timeline::default(), crossbeam_channel::unbounded().0));
        run.stage().restart();
        self.show(&run, options.web.flatten())
    }

    /// Shows this run from now on. The first one starts the server, and prints its address.
    pub(super) fn show(&self, run: &Arc<ShownRun>, port: Option<u16>) -> Result<()> {
        if let Some(server) = self.server.get() {
            self.expects_page.fetch_or(server.run().stage().count_tabs() > 0, Ordering::SeqCst);
            server.replace_run(run.clone());
        } else {
            let server = Server::start(port, run.clone())?;
            let address = self.server.get_or_init(|| server).address();
            // Not through `say`, which would put the key into the page's console.
            writeln!(stdout(), "{address}").and_then(|()| stdout().flush()).map_err(Failure::output)?;
            tell_terminal("Open that whole address in a browser to see the kit. Ctrl-C ends the run.");
        }
        if self.is_interrupted() {
            self.send(UserRequest::Quit);
        }
        Ok(())
    }

    /// For a signal handler: ends this run, and allows no other.
    pub fn interrupt(&self) {
        self.is_interrupted.store(true, Ordering::SeqCst);
        self.send(UserRequest::Quit);
    }

    pub fn is_interrupted(&self) -> bool {
        self.is_interrupted.load(Ordering::SeqCst)
    }

    pub fn type_key(&self, key: Key) {
        self.send(UserRequest::Act(Action::Key(key)));
    }

    fn send(&self, request: UserRequest) {
        if let Some(run) = self.run() {
            let _ = run.requests.send(request);
        }
    }

    /// Keeps a run that is over on show while somebody may be there. True if the page asks for another.
    pub fn await_next_run(&self, has_failed: bool, options: &Options) -> bool {
        let Some(run) = self.run() else { return false };
        let is_decided = || run.stage().wants_another_run || self.is_interrupted();
        let is_watched = || stderr().is_terminal() || run.stage().count_tabs() > 0;
        // Whoever has given --web gets the time to open the page of a build that has failed.
        let expects_page = self.expects_page.load(Ordering::SeqCst) || (options.web.is_some() && !run.has_started());
        // Without a terminal or a page, `exec` must give its status and go.
        let was_stopped = run.stage().was_stopped;
        if !was_stopped && (is_watched() || expects_page) && !is_decided() {
            run.stage().finish(has_failed);
            tell_terminal(match run.has_started() {
                true => "The program has ended. The page can run it again, until Ctrl-C.",
                false => "The program has not started. The page can try again, until Ctrl-C.",
            });
            let mut last_watched = Instant::now();
            while !is_decided() && last_watched.elapsed() < LOADING_TIME {
                std::thread::sleep(IDLE_PERIOD);
                run.stage().refresh(&run.kit);
                if is_watched() {
                    last_watched = Instant::now();
                }
            }
        }
        if self.is_interrupted() || !is_decided() {
            run.close(has_failed);
            return false;
        }
        self.expects_page.store(true, Ordering::SeqCst);
        transcript::clear();
        run.stage().restart();
        true
    }
}

/// Says what concerns only the person at the terminal, and so stays off the page.
pub(super) fn tell_terminal(message: &str) {
    if stderr().is_terminal() {
        let _ = writeln!(stderr(), "achro: {message}");
    }
}
