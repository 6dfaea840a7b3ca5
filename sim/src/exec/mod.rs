//! `achro exec`: an unmodified Linux program on a mock kit.
//!
//! A seccomp filter picks out the few calls that may concern the kit, and stops the thread for achro, which traces it.
//! achro answers from the driver models, changes the call, or lets it pass. Tracing, unlike seccomp's notifications,
//! can change a path or turn an `execve` into one of qemu-arm, never lets a signal break a call that would not block,
//! and has the kernel kill every process if achro dies.

mod arm;
mod console;
mod crash;
mod device_calls;
mod family;
mod files;
mod filter;
mod job;
mod kernel;
mod pacing;
mod path_calls;
mod program;
mod registers;
mod requirements;
mod status;
mod subject;
mod thread;
mod tracer;
mod transfer;
mod tree;
mod verdict;
mod wall_clock;

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::{CString, OsStr};
use std::fmt::Display;
use std::io::{IsTerminal, stdin};
use std::os::unix::ffi::OsStrExt;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use achro_devices::mock::MockKit;
use console::{Console, Settings, Stream};
use family::Family;
use files::Files;
pub use job::Job;
use kernel::Launch;
use subject::Running;
use tree::{Mapping, Tree};
use wall_clock::WallClock;

use super::action::Action;
use super::live::Request;
use crate::front_end::{FrontEnd, InputSource};
use crate::options::Options;
use crate::terminal::{self, has_terminal, restore_terminal};
use achro_devices::support::failure::{self, Failure, Result};
use achro_devices::support::shown;
use achro_devices::support::{Guard, keyboard};

/// How often to look whether a device has started to change by itself. Opening one does not wait for this.
const IDLE_TICK: std::time::Duration = std::time::Duration::from_millis(500);
const MOST_WARNINGS: usize = 64;

/// What the tracer and the front end share.
struct World {
    kit: MockKit,
    tree: Tree,
    files: Mutex<Files>,
    family: Family,
    wall_clock: Option<WallClock>,
    /// Set if achro has stopped the program before it ended by itself.
    stopped: OnceLock<()>,
    warnings: Mutex<BTreeSet<String>>,
    /// The thread of `start_ticking`.
    ticker: OnceLock<std::thread::Thread>,
}

impl World {
    fn new(kit: &MockKit, job: &Job) -> Result<Self> {
        let mappings = job.paths.iter().cloned().map(|(board, host)| Mapping { board, host }).collect();
        let tree = Tree::new(kit, mappings).map_err(|error| {
            let folder = shown(&std::env::temp_dir());
            Failure::runtime(format!(
                "{folder}: cannot make a temporary folder: {error}. Set TMPDIR to one that you can write to."
            ))
        })?;
        let wall_clock = job.clock.map(WallClock::new);
        kit.clock().follow_wall_clock();
        let (files, family, stopped, warnings, ticker) = Default::default();
        Ok(Self { kit: kit.clone(), wall_clock, tree, files, family, stopped, warnings, ticker })
    }

    fn warn_once(&self, message: String) {
        let mut warnings = lock(&self.warnings);
        if warnings.len() < MOST_WARNINGS && warnings.insert(message.clone()) {
            tell(message);
        }
    }
}

fn tell(message: impl Display) {
    Stream::Errors.end_line();
    failure::tell(message);
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

pub fn run(kit: MockKit, options: &Options, job: &Job) -> Result<()> {
    requirements::check()?;
    let world = Arc::new(World::new(&kit, job)?);
    let program = program::find(&job.command[0], &job.project, &world.tree)?;

    // The front end takes the keyboard, so the guard that gives it back must follow at once.
    let mut front_end = FrontEnd::open(options, &kit)?;
    let guard = Guard::install(&kit.backend(), false, restore_terminal, front_end.quitter())?;
    let opened =
        console_settings(options, &kit, &front_end).map(|settings| Console::open(&settings, front_end.quitter()));
    let no_terminal =
        |error| Failure::runtime(format!("Cannot open a terminal for the program: {error}. Is /dev/pts mounted?"));
    let (console, streams) = opened.transpose().map_err(no_terminal)?.unzip();

    front_end.preset(&kit);
    let arguments = job.command.iter().map(|argument| c_string(argument)).collect();
    let launch = Launch {
        program: c_string(program.as_os_str()),
        arguments,
        environment: environment(job),
        folder: c_string(job.project.as_os_str()),
        streams,
    };
    let tracer = tracer::start(world.clone(), launch).map_err(|refusal| requirements::explain(&refusal, &program))?;
    start_ticking(&world);
    let running = Running::new(world.clone(), tracer, console, options.script.is_some());
    let driven = front_end.drive(kit, Box::new(running));
    drop(guard);
    let verdict = verdict::give(&world, job.lenient);
    if let (Err(_), Err(failure)) = (&driven, &verdict)
        && !failure.message.is_empty()
    {
        tell(failure);
    }
    driven.and(verdict).inspect_err(|failure| {
        if !failure.message.is_empty() {
            Stream::Errors.end_line();
        }
    })
}

/// Keeps up the devices that change without a call, for as long as the run lasts.
fn start_ticking(world: &Arc<World>) {
    let weak = Arc::downgrade(world);
    let tick = move || {
        let world = weak.upgrade()?;
        let period = world.kit.tick().unwrap_or(IDLE_TICK);
        lock(&world.files).show_readiness();
        Some(period)
    };
    let ticker = std::thread::spawn(move || {
        while let Some(period) = tick() {
            std::thread::park_timeout(period);
        }
    });
    world.ticker.get_or_init(|| ticker.thread().clone()).unpark();
}

/// None where nothing is shown or typed: then the program has achro's own streams.
fn console_settings(options: &Options, kit: &MockKit, front_end: &FrontEnd) -> Option<Settings> {
    let in_browser = options.is_in_browser(kit);
    let is_redirected = std::fs::metadata("/dev/stdin").is_ok_and(|input| {
        use std::os::unix::fs::FileTypeExt;
        !input.file_type().is_char_device()
    });
    let (columns, rows) = terminal::size();
    match &front_end.source {
        InputSource::Script(script) => {
            Some(Settings { echo: false, shares_input: is_redirected && !script.types, columns_and_rows: (80, 24) })
        }
        InputSource::Live(_) if in_browser => {
            let requests = front_end.requests.0.clone();
            keyboard::listen(move |key| _ = requests.send(Request::Act(Action::Key(key))));
            Some(Settings {
                echo: stdin().is_terminal(),
                shares_input: is_redirected,
                columns_and_rows: (columns, rows),
            })
        }
        InputSource::Live(_) => has_terminal().then(|| {
            let columns_and_rows = (columns, rows.saturating_sub(terminal::height(kit)).max(2));
            Settings { echo: true, shares_input: !stdin().is_terminal(), columns_and_rows }
        }),
    }
}

fn c_string(text: &OsStr) -> CString {
    // These come from the system, and so hold no NUL.
    CString::new(text.as_bytes()).unwrap_or_default()
}

fn environment(job: &Job) -> Vec<CString> {
    // The leak check of -fsanitize=address traces its own process, which fails for one that is traced already.
    let mut variables = BTreeMap::from([("LSAN_OPTIONS".into(), "detect_leaks=0".into())]);
    variables.extend(std::env::vars_os().chain(job.environment.iter().cloned()));
    if job.clock.is_some() {
        variables.insert("TZ".into(), "UTC".into());
    }
    variables.into_iter().map(|(name, value)| c_string(&[name, value].join("=".as_ref()))).collect()
}
