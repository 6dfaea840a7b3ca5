//! `achro exec`: an unmodified Linux program on a mock kit.
//!
//! A seccomp filter picks out the few calls that may concern the kit, and stops the thread for achro, which traces it.
//! achro answers from the driver models, changes the call, or lets it pass. Tracing, unlike seccomp's notifications,
//! can change a path or turn an `execve` into one of qemu-arm, never lets a signal break a call that would not block,
//! and has the kernel kill every process if achro dies.

mod build;
mod console;
mod launch;
mod limits;
mod optional;
mod pacing;
pub(crate) mod processes;
mod requirements;
mod rerun;
mod serve;
mod subject;
mod tracer;
mod verdict;

use std::collections::BTreeSet;
use std::fmt::Display;
use std::io::{IsTerminal, stdin};
use std::path::Path;
use std::sync::{Arc, Mutex, OnceLock};

use crate::diagnose::debugger::Debugger;
use crate::diagnose::hints::{Advice, Foreign};
use crate::files::fallback::Fallback;
pub use crate::files::sandbox::check as check_sandbox;
use crate::files::tree::Tree;
use crate::job::Job;
use crate::linux::devices::handover::Handover;
use crate::linux::devices::open_files::Files;
use crate::linux::wall_clock::WallClock;
use achro_devices::mock::MockKit;
use console::{Console, Settings, Stream};
use limits::Meter;
pub use optional::{OptionalProgram, missing_programs};
use processes::Processes;
pub use rerun::run_on_request;
pub use serve::serve;
use subject::Running;

use crate::files::{program, scratch};
use crate::front_end::{FrontEnd, InputSource};
use crate::options::Options;
use crate::sync::lock;
use crate::terminal::{self, has_terminal, restore_terminal};
use crate::web::Site;
use achro_support::Guard;
use achro_support::failure::{self, Failure, Result};

/// How often to look whether a device has started to change by itself. Opening one does not wait for this.
const IDLE_TICK: std::time::Duration = std::time::Duration::from_millis(10);
const LONGEST_CLEAN_UP_MS: usize = 2000;
const MOST_WARNINGS: usize = 64;

/// What the tracer and the front end share.
pub(crate) struct World {
    pub kit: MockKit,
    pub tree: Tree,
    pub fallback: Fallback,
    pub foreign: Mutex<Foreign>,
    /// Only in a sandbox.
    pub handover: Option<Handover>,
    pub advice: Advice,
    pub files: Mutex<Files>,
    processes: Processes,
    wall_clock: Option<WallClock>,
    pub debugger: Option<Debugger>,
    /// Set if achro has stopped the program before it ended by itself.
    stopped: OnceLock<()>,
    warnings: Mutex<BTreeSet<String>>,
    /// The thread of `start_ticking`.
    pub ticker: OnceLock<std::thread::Thread>,
}

impl World {
    fn new(kit: &MockKit, job: &Job, tree: Tree, program: &Path) -> Result<Self> {
        let handover = job.sandbox.then(|| Handover::new(tree.scratch.path())).transpose();
        kit.clock().follow_wall_clock();
        Ok(Self {
            kit: kit.clone(),
            fallback: Fallback::new(&tree, program),
            foreign: Mutex::new(Foreign::new(job, kit.kind(), program)),
            debugger: job.gdb.map(|port| Debugger::bind(port, &tree, program)).transpose()?,
            tree,
            handover: handover.map_err(scratch::cannot_write)?,
            advice: Advice::default(),
            files: Mutex::default(),
            processes: Processes::new(job.time_limit.is_some()),
            wall_clock: job.clock.map(WallClock::new),
            stopped: OnceLock::new(),
            warnings: Mutex::default(),
            ticker: OnceLock::new(),
        })
    }

    pub fn warn_once(&self, message: String) {
        let mut warnings = lock(&self.warnings);
        if warnings.len() < MOST_WARNINGS && warnings.insert(message.clone()) {
            tell(message);
        }
    }
}

pub(crate) fn tell(message: impl Display) {
    Stream::Errors.end_line();
    failure::tell(message);
}

pub fn run(kit: MockKit, options: &Options, job: &Job) -> Result<()> {
    requirements::check(job)?;
    let script = options.script.iter().filter_map(|script| script.canonicalize().ok());
    let job = &Job { hidden: job.hidden.iter().cloned().chain(script).collect(), ..job.clone() };
    let built = build::prepare(job)?;
    let job = &Job { command: built.command.clone(), ..job.clone() };
    let tree = Tree::new(&kit, job, &built.folder)?;
    drop(built);
    let program = program::find(&job.command[0], &tree)?;
    let mut world = Arc::new(World::new(&kit, job, tree, &program)?);
    let result = run_in(&world, options, job, &program);
    // Another thread may be using the world for a moment, and achro must not exit before its files are deleted.
    for _ in 0..LONGEST_CLEAN_UP_MS {
        let Err(shared) = Arc::try_unwrap(world) else { break };
        world = shared;
        std::thread::sleep(std::time::Duration::from_millis(1));
    }
    result
}

fn run_in(world: &Arc<World>, options: &Options, job: &Job, program: &Path) -> Result<()> {
    let kit = world.kit.clone();
    // The front end takes the keyboard, so the guard that gives it back must follow at once.
    let mut front_end = FrontEnd::open(options, &kit)?;
    let install_guard = || Guard::install(kit.backend().clean_up(false), restore_terminal, front_end.quitter());
    let guard = Site::lasting().is_none().then(install_guard).transpose()?;
    let opened =
        console_settings(options, &kit, &front_end).map(|settings| Console::open(&settings, front_end.quitter()));
    let no_terminal =
        |error| Failure::runtime(format!("Cannot open a terminal for the program: {error}. Is /dev/pts mounted?"));
    let (console, streams) = opened.transpose().map_err(no_terminal)?.unzip();

    front_end.preset(&kit);
    let launch = launch::describe_run(job, &world.tree, program, streams)?;
    start_measuring(world, job);
    let tracer = match tracer::start(world.clone(), launch) {
        Ok(tracer) => tracer,
        Err(refusal) => {
            // bubblewrap has said why.
            if let Some(console) = console.filter(|_| job.sandbox) {
                console.close();
            }
            return Err(requirements::explain(&refusal, program));
        }
    };
    start_ticking(world);
    let running = Running::new(world.clone(), tracer, console, options.script.is_some());
    let driven = front_end.drive(kit, Box::new(running));
    drop(guard);
    let verdict = verdict::give(world, job.lenient);
    verdict::advise(world, driven.is_err(), options.script.is_some());
    if let (Err(_), Err(failure)) = (&driven, &verdict)
        && !failure.message.is_empty()
    {
        tell(failure);
    }
    world.tree.check().and(driven).and(verdict).inspect_err(|failure| {
        if !failure.message.is_empty() {
            Stream::Errors.end_line();
        }
    })
}

/// Keeps the run within the job's limits, if it has any.
fn start_measuring(world: &Arc<World>, job: &Job) {
    let Some(time_limit) = job.time_limit else { return };
    let in_place = (!job.sandbox && job.test.is_none()).then(|| job.project.clone());
    let mut meter = Meter::new(time_limit, in_place.into_iter().chain([world.tree.scratch.path().into()]).collect());
    let (weak, printed_before) = (Arc::downgrade(world), console::printed_bytes());
    std::thread::spawn(move || {
        while let Some(world) = weak.upgrade() {
            // Once the script is over, its verdict stands.
            if world.stopped.get().is_some() {
                return;
            }
            meter.allow(world.tree.copied_bytes());
            world.processes.measure(&mut meter, console::printed_bytes() - printed_before);
            drop(world);
            std::thread::sleep(limits::PERIOD);
        }
    });
}

/// Keeps up the devices that change without a call, for as long as the run lasts.
fn start_ticking(world: &Arc<World>) {
    let weak = Arc::downgrade(world);
    let tick = move || {
        let world = weak.upgrade()?;
        let period = world.kit.tick().map_or(IDLE_TICK, |next| next.saturating_sub(world.kit.now()).min(IDLE_TICK));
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
            Some(Settings { echo: true, shares_input: is_redirected, columns_and_rows: (columns, rows) })
        }
        InputSource::Live(_) => has_terminal().then(|| {
            let columns_and_rows = (columns, rows.saturating_sub(terminal::height(kit)).max(2));
            Settings { echo: true, shares_input: !stdin().is_terminal(), columns_and_rows }
        }),
    }
}
