//! `achro exec`: an unmodified Linux program on a mock kit.
//!
//! A seccomp filter picks out the few calls that may concern the kit, and stops the thread for achro, which traces it.
//! achro answers from the driver models, changes the call, or lets it pass. Tracing, unlike seccomp's notifications,
//! can change a path or turn an `execve` into one of qemu-arm, never lets a signal break a call that would not block,
//! and has the kernel kill every process if achro dies.

mod console;
mod device_calls;
mod family;
mod files;
mod filter;
mod kernel;
mod pacing;
mod path_calls;
mod program;
mod registers;
mod status;
mod subject;
mod thread;
mod tracer;
mod transfer;
mod tree;

use std::collections::BTreeSet;
use std::ffi::{CString, OsStr, OsString};
use std::fmt::Display;
use std::io::{IsTerminal, stdin};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use achro_devices::mock::{MockKit, Severity};
use console::{Console, Settings, Stream};
use family::Family;
use files::Files;
use kernel::Launch;
use nix::errno::Errno;
use subject::Running;
use tracer::Refusal;
use tree::{Mapping, Tree};

use super::action::Action;
use super::live::Request;
use crate::front_end::{FrontEnd, InputSource};
use crate::options::Options;
use crate::terminal::{self, has_terminal, restore_terminal};
use achro_devices::support::failure::{self, Failure, Result};
use achro_devices::support::shown;
use achro_devices::support::{Guard, keyboard};

/// Before this, a call that the filter has picked out cannot be followed in the same way.
const OLDEST_KERNEL: (u32, u32) = (4, 8);
const MOST_WARNINGS: usize = 64;

pub struct Job<'a> {
    /// The program and its arguments.
    pub command: &'a [OsString],
    /// Folders of the board's, each with the one that stands for it.
    pub paths: &'a [(PathBuf, PathBuf)],
    pub lenient: bool,
}

/// What the tracer and the front end share.
struct World {
    kit: MockKit,
    tree: Tree,
    files: Mutex<Files>,
    family: Family,
    /// Set if achro has stopped the program before it ended by itself.
    stopped: OnceLock<()>,
    warnings: Mutex<BTreeSet<String>>,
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
        kit.clock().follow_wall_clock();
        let (files, family, stopped, warnings) = Default::default();
        Ok(Self { kit: kit.clone(), tree, files, family, stopped, warnings })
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
    check_kernel(&std::fs::read_to_string("/proc/sys/kernel/osrelease").unwrap_or_default())?;
    let world = Arc::new(World::new(&kit, job)?);
    let program = program::find(&job.command[0], &world.tree)?;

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
    let launch = Launch { program: c_string(program.as_os_str()), arguments, environment: environment(), streams };
    let tracer = tracer::start(world.clone(), launch).map_err(|refusal| explain(&refusal, &program))?;
    start_ticking(&world);
    let running = Running::new(world.clone(), tracer, console, options.script.is_some());
    let driven = front_end.drive(kit, Box::new(running));
    drop(guard);
    let verdict = verdict(&world, job.lenient);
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
    let world = Arc::downgrade(world);
    let tick = move || {
        let world = world.upgrade()?;
        let period = world.kit.tick()?;
        lock(&world.files).show_readiness();
        Some(period)
    };
    std::thread::spawn(move || {
        while let Some(period) = tick() {
            std::thread::sleep(period);
        }
    });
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

fn environment() -> Vec<CString> {
    // The leak check of -fsanitize=address traces its own process, which fails for one that is traced already.
    let no_leak_check = std::env::var_os("LSAN_OPTIONS").is_none().then(|| c"LSAN_OPTIONS=detect_leaks=0".into());
    std::env::vars_os().map(|(name, value)| c_string(&[name, value].join("=".as_ref()))).chain(no_leak_check).collect()
}

fn check_kernel(release: &str) -> Result<()> {
    let mut numbers = release.trim().split(['.', '-']).map(str::parse::<u32>);
    match (numbers.next(), numbers.next()) {
        (Some(Ok(major)), Some(Ok(minor))) if (major, minor) >= OLDEST_KERNEL => Ok(()),
        (Some(Ok(major)), Some(Ok(minor))) => Err(Failure::runtime(format!(
            "exec needs Linux {}.{} or newer, and this is {major}.{minor}. Use a newer system; on Windows, WSL 2.",
            OLDEST_KERNEL.0, OLDEST_KERNEL.1
        ))),
        _ => Err(Failure::runtime("exec needs /proc, and cannot read it. Mount it with `mount -t proc proc /proc`.")),
    }
}

fn explain(refusal: &Refusal, program: &Path) -> Failure {
    match refusal {
        Refusal::Ptrace(errno) => Failure::runtime(format!(
            "exec must trace the program, and the system refuses: {}.\nRun achro outside a debugger and outside another exec, \
             with kernel.yama.ptrace_scope at 0 or 1, and with ptrace allowed in a container.",
            errno.desc()
        )),
        Refusal::Seccomp => Failure::runtime(
            "exec needs seccomp filters, and this kernel refuses them. Use one with CONFIG_SECCOMP_FILTER.",
        ),
        Refusal::Exec(Errno::ENOENT) => Failure::usage(format!(
            "{} cannot be run, because its interpreter or loader is missing. Check its #! line, or link with -static.",
            shown(program)
        )),
        Refusal::Exec(errno) => {
            Failure::usage(format!("{} cannot be run: {}. Check the file.", shown(program), errno.desc()))
        }
    }
}

/// Gives one warning for each kind of sloppy call, and the exit status.
fn verdict(world: &World, lenient: bool) -> Result<()> {
    let calls = |count: u64| format!("{count} call{}", if count == 1 { "" } else { "s" });
    let (fatal, others): (Vec<_>, Vec<_>) =
        world.kit.faults().into_iter().partition(|fault| fault.severity == Severity::CorruptsKernel);
    others.iter().for_each(|fault| tell(format_args!("warning: {fault} ({})", calls(fault.count))));
    if !fatal.is_empty() {
        let summary = format!(
            "{} would have corrupted a stock kit's kernel.",
            calls(fatal.iter().map(|fault| fault.count).sum())
        );
        if !lenient {
            return Err(Failure::runtime(format!(
                "{summary} Use the driver's length; for a rebuilt driver, add --lenient."
            )));
        }
        tell(format_args!("warning: {summary}"));
    }
    match world.family.ending().filter(|_| world.stopped.get().is_none()).map_or(0, family::Ending::status) {
        0 => Ok(()),
        status => Err(Failure::silent(status)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_old_kernel_is_named_with_the_one_that_is_needed() {
        assert!(
            check_kernel("4.4.0-19041-Microsoft\n")
                .unwrap_err()
                .message
                .contains("Linux 4.8 or newer, and this is 4.4")
        );
        assert_eq!((check_kernel("4.8.0"), check_kernel("4.15-rc1"), check_kernel("6.1.0+")), (Ok(()), Ok(()), Ok(())));
    }
}
