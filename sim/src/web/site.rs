//! The address at which the page is served. Under `exec` it outlasts a run, so that the page can ask for another.

use std::io::{IsTerminal, Write, stderr, stdout};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::time::{Duration, Instant};

use achro_support::failure::{Failure, Result};
use achro_support::keyboard::Key;

use super::stage::{Phase, Shared};
use super::{secret, server, transcript};
use crate::action::Action;
use crate::live::Request;

const IDLE_PERIOD: Duration = Duration::from_millis(50);
/// A page that is being loaded again is away for less than this.
const RELOAD_TIME: Duration = Duration::from_secs(5);

#[derive(Default)]
pub struct Site {
    /// Only `exec` has one, since only there can the page do more than work the kit.
    pub(super) secret: Option<String>,
    run: Mutex<Option<Arc<Shared>>>,
    is_interrupted: AtomicBool,
    has_run_again: AtomicBool,
}

/// It takes the signals and the keyboard, so a process can have only one.
static LASTING: OnceLock<Arc<Site>> = OnceLock::new();

impl Site {
    /// From now on every run of this process shows at this site. The server starts with the first.
    pub fn make_lasting() -> Result<Arc<Self>> {
        transcript::start();
        let secret = Some(secret::load().map_err(no_randomness)?);
        Ok(LASTING.get_or_init(|| Arc::new(Self { secret, ..Self::default() })).clone())
    }

    pub fn lasting() -> Option<Arc<Self>> {
        LASTING.get().cloned()
    }

    pub(super) fn run(&self) -> Option<Arc<Shared>> {
        self.run.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    /// Shows this run from now on. The first one starts the server, on `port` or else on the usual or a free one.
    pub(super) fn show(self: &Arc<Self>, shared: &Arc<Shared>, port: Option<u16>) -> Result<()> {
        let listener = self.run().is_none().then(|| server::bind(port)).transpose()?;
        let previous = self.run.lock().unwrap_or_else(PoisonError::into_inner).replace(shared.clone());
        if let Some(previous) = previous {
            previous.stage().set_phase(Phase::Replaced);
        }
        if self.is_interrupted() {
            self.send(Request::Quit);
        }
        let Some((listener, address)) = listener else { return Ok(()) };
        server::start(listener, self.clone());
        // Not through `say`, which would show the secret to every tab.
        let fragment = self.secret.as_ref().map(|secret| format!("#{secret}")).unwrap_or_default();
        writeln!(stdout(), "http://{address}/{fragment}").and_then(|()| stdout().flush()).map_err(Failure::output)?;
        tell_terminal("Open that address in a browser to see the kit. Ctrl-C ends the run.");
        Ok(())
    }

    /// For a signal handler: ends this run, and allows no other.
    pub fn interrupt(&self) {
        self.is_interrupted.store(true, Ordering::SeqCst);
        self.send(Request::Quit);
    }

    pub fn is_interrupted(&self) -> bool {
        self.is_interrupted.load(Ordering::SeqCst)
    }

    pub fn type_key(&self, key: Key) {
        self.send(Request::Act(Action::Key(key)));
    }

    fn send(&self, request: Request) {
        if let Some(run) = self.run() {
            let _ = run.requests.send(request);
        }
    }

    /// Keeps a run that is over on show while somebody may be there. True if the page asks for another.
    pub fn await_next_run(&self, has_failed: bool) -> bool {
        let Some(run) = self.run() else { return false };
        let wants_another = || run.stage().wants_another_run;
        let has_tabs = || run.stage().count_tabs() > 0;
        // A short run can be over before the page that asked for it has connected again.
        let has_page = has_tabs() || self.has_run_again.load(Ordering::SeqCst);
        // Without a terminal or a page, `exec` must give its status and go.
        let is_attended = !run.stage().was_stopped && (stderr().is_terminal() || has_page);
        if is_attended && !wants_another() && !self.is_interrupted() {
            run.stage().finish(has_failed);
            tell_terminal("The program has ended. The page can run it again, until Ctrl-C.");
            let mut last_seen = Instant::now();
            while !wants_another() && !self.is_interrupted() && last_seen.elapsed() < RELOAD_TIME {
                std::thread::sleep(IDLE_PERIOD);
                run.stage().refresh(&run.kit);
                if stderr().is_terminal() || has_tabs() {
                    last_seen = Instant::now();
                }
            }
        }
        if !wants_another() || self.is_interrupted() {
            run.close(has_failed);
            return false;
        }
        self.has_run_again.store(true, Ordering::SeqCst);
        transcript::clear();
        run.stage().restart();
        true
    }
}

pub(super) fn no_randomness(error: std::io::Error) -> Failure {
    Failure::runtime(format!("Cannot make the page's secret: {error}. Are /dev and /proc mounted?"))
}

/// Says what concerns only the person at the terminal, and so stays off the page.
pub(super) fn tell_terminal(message: &str) {
    if stderr().is_terminal() {
        let _ = writeln!(stderr(), "achro: {message}");
    }
}
