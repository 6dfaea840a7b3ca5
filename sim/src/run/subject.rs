//! The running program, as a front end sees it.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::fs::File;
use std::io;
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use achro_devices::mock::Severity;
use achro_devices::mock::driver::Control;
use achro_support::failure::{Blame, Failure, Result};
use achro_support::keyboard::Key;
use nix::sys::signal::Signal;

use super::console::Console;
use super::event_loop::{EventLoop, Until};
use super::limits::Meter;
use super::modules;
use super::pacing::InputPacing;
use super::tracer::{Refusal, Tracer};
use super::verdict::{self, End};
use super::{idle, launch, requirements};
use crate::action::Action;
use crate::harness::{Process, Subject, Typing};
use crate::job::Job;
use crate::linux::world::modules::ModuleLink;
use crate::linux::world::{News, World};
use crate::modules::Order;
use crate::output::{Stream, tell};
use crate::sync::lock;
use crate::trace::alarm::Alarm;
use crate::trace::ending::Ending;

/// The longest that a script waits for a busy program to start.
const START: Duration = Duration::from_secs(1);
/// How long the program has to clean up when it is stopped.
const GRACE: Duration = Duration::from_secs(2);
/// A child that outlives the program by less is not worth a word.
const LINGERING: Duration = Duration::from_millis(200);
/// How often it is judged whether the program wants digits as text.
const FOCUS_PERIOD: Duration = Duration::from_millis(100);
const SLOWEST_POLL: Duration = Duration::from_secs(3);

pub struct Running {
    world: Arc<World>,
    job: Job,
    program: PathBuf,
    event_loop: EventLoop,
    is_scripted: bool,
    pacing: InputPacing,
    failing: BTreeSet<String>,
    /// Whether achro has stopped the program before it ended by itself.
    was_stopped: bool,
    tell_of_children_at: Option<Duration>,
    end: Arc<OnceLock<End>>,
    focus: Focus,
}

/// Digits are text for a program that waits for input, unless another of its threads polls the switches.
#[derive(Default)]
struct Focus {
    next_look: Duration,
    wants_text: bool,
    button_reads: u64,
    /// Until when the program counts as polling the switches.
    polls_until: Duration,
}

fn start_tracer(world: &Arc<World>, job: &Job, program: &Path, console: &mut Option<Console>) -> Result<Tracer> {
    let streams = console.as_ref().map(Console::streams).transpose();
    let streams =
        streams.map_err(|error| Failure::runtime(format!("Cannot give the program its terminal: {error}.")))?;
    let launch = launch::describe_run(job, &world.tree, program, streams)?;
    Tracer::start(world.clone(), launch, job.time_limit.is_some()).map_err(|refusal| {
        // bubblewrap has said why.
        console.as_mut().map(Console::pass_on);
        requirements::explain(&refusal, program)
    })
}

impl Running {
    /// Only this thread can drive it. Its `stop` fills `end`.
    pub fn start(
        world: Arc<World>,
        job: &Job,
        program: &Path,
        mut console: Option<Console>,
        is_scripted: bool,
        end: Arc<OnceLock<End>>,
    ) -> Result<Self> {
        let in_place = (!job.sandbox && job.test.is_none()).then(|| job.project.clone());
        let folders = in_place.into_iter().chain([world.tree.scratch.path().into()]).collect();
        let meter = job.time_limit.map(|time_limit| Meter::new(time_limit, folders));
        let alarm = Alarm::new().map_err(|errno| requirements::explain(&Refusal::Ptrace(errno), program))?;
        let tracer = start_tracer(&world, job, program, &mut console)?;
        let mut running = Self {
            event_loop: EventLoop::new(world.clone(), tracer, console, meter, alarm),
            world,
            job: job.clone(),
            program: program.into(),
            is_scripted,
            pacing: InputPacing::default(),
            failing: BTreeSet::new(),
            was_stopped: false,
            tell_of_children_at: None,
            end,
            focus: Focus::default(),
        };
        running.await_start();
        Ok(running)
    }

    fn await_start(&mut self) {
        if self.is_scripted {
            self.event_loop.run(START, Until::Idle);
        }
    }

    fn tracer(&mut self) -> &mut Tracer {
        &mut self.event_loop.tracer
    }

    /// That of the first process.
    fn ending(&self) -> Option<Ending> {
        self.event_loop.tracer.processes.ending()
    }

    fn breach(&self) -> Option<String> {
        self.event_loop.tracer.processes.breach()
    }

    fn run(&mut self, time: Duration, until: Until) -> Duration {
        let spent = self.event_loop.run(time, until);
        if !self.is_scripted && self.world.kit.now() >= self.focus.next_look {
            self.judge_focus();
        }
        self.world.sweep();
        self.report();
        spent
    }

    fn judge_focus(&mut self) {
        let (kit, tracer, focus) = (&self.world.kit, &self.event_loop.tracer, &mut self.focus);
        let buttons = kit.controls().into_iter().filter(|control| matches!(control, Control::Button(_)));
        let reads = buttons.map(|button| kit.activity(&button)).map(|seen| seen.reads + seen.empty_reads).max();
        if std::mem::replace(&mut focus.button_reads, reads.unwrap_or(0)) != reads.unwrap_or(0) {
            focus.polls_until = kit.now() + SLOWEST_POLL;
        }
        focus.next_look = kit.now() + FOCUS_PERIOD;
        let may_poll = kit.now() < focus.polls_until && tracer.tasks.len() > 1;
        focus.wants_text =
            !may_poll && idle::blocked_calls(tracer).any(|call| call.is_read() && call.awaited_descriptors() == [0]);
    }

    /// What cannot wait for the end of the run.
    fn report(&mut self) {
        let faults = self.world.kit.faults().into_iter();
        faults
            .filter(|fault| fault.severity == Severity::CorruptsKernel)
            .for_each(|fault| self.world.warn_once(fault.message));
        let Some(ending) = self.ending().filter(|_| !self.was_stopped) else { return };
        self.event_loop.pass_on_output();
        let has_console = self.event_loop.console.is_some();
        // Without a console of its own, the program gets Ctrl-C together with achro.
        if let Ending::Killed(number) = ending
            && self.breach().is_none()
            && (number != libc::SIGINT || has_console)
        {
            let name =
                Signal::try_from(number).map_or_else(|_| format!("signal {number}"), |signal| signal.to_string());
            // gdb's own `kill` needs no explanation.
            let is_explained = number == libc::SIGKILL && self.world.debugger.is_none();
            let sender = if is_explained { self.world.crashes.sender_of_kill() } else { "" };
            self.world.warn_once(format!("the program was killed by {name}{sender}."));
        }
        if !self.is_scripted {
            self.tell_of_children();
            // A page stays open after the program's end, so a person need not wait for achro's.
            if has_console {
                verdict::advise(&self.world, &End { ending: Some(ending) }, false, false);
            }
        }
    }

    /// A module's timers and keys work with no program, if a person or a script is there.
    fn do_modules_go_on(&self) -> bool {
        let is_active =
            |link: &ModuleLink| link.kernel(|kernel, _| kernel.next_change().is_some() || kernel.has_handlers());
        self.event_loop.console.is_some() && self.world.modules.as_ref().is_some_and(is_active)
    }

    fn tell_of_children(&mut self) {
        if self.event_loop.tracer.tasks.is_empty() && self.do_modules_go_on() {
            self.world.warn_once("the program has ended, and a module still runs. Ctrl-C stops that.".into());
        }
        let (tasks, now) = (&self.event_loop.tracer.tasks, self.world.kit.now());
        if now >= *self.tell_of_children_at.get_or_insert(now + LINGERING) && !tasks.is_empty() {
            self.tell_of_children_at = Some(Duration::MAX);
            let names: BTreeSet<_> = tasks.values().map(|task| idle::name(task.identity.process)).collect();
            let names = Vec::from_iter(names).join(", ");
            tell(format_args!(
                "the program has ended, and achro waits for what it started: {names}. Ctrl-C stops that."
            ));
        }
    }

    /// Asks every process to end, and then makes it.
    fn end_processes(&mut self) {
        self.was_stopped |= self.ending().is_none();
        // A whole script can run between two measurements. After this one, its verdict stands.
        self.event_loop.meter.iter_mut().for_each(Meter::scan_files_next);
        self.event_loop.measure();
        let meter = self.event_loop.meter.take();
        self.event_loop.forget_pause();
        self.signal(if self.is_scripted { Signal::SIGTERM } else { Signal::SIGINT });
        self.signal(Signal::SIGCONT);
        self.event_loop.run(GRACE, Until::Gone);
        self.tracer().kill();
        self.event_loop.meter = meter;
        while self.event_loop.pass_on_output() {}
        self.report();
    }
}

impl Subject for Running {
    fn spend(&mut self, time: Duration) {
        self.run(time, Until::Nothing);
    }

    fn spend_until_change(&mut self, time: Duration) -> Duration {
        self.run(time, Until::Change).min(time)
    }

    fn takes_real_time(&self) -> bool {
        true
    }

    fn key(&mut self, key: Key) {
        // The terminal makes a signal of some.
        self.tracer().expect_signal();
        if let Some(console) = &mut self.event_loop.console {
            console.send(key);
        }
    }

    fn signal(&mut self, signal: Signal) {
        self.tracer().expect_signal();
        self.tracer().processes.signal(signal);
    }

    fn typing(&mut self) -> Typing {
        Typing::Guessed(self.focus.wants_text)
    }

    fn warn(&mut self, message: &str) {
        tell(format_args!("warning: {message}"));
    }

    fn set_paused(&mut self, is_paused: bool) {
        if is_paused { self.tracer().interrupt() } else { self.event_loop.forget_pause() }
    }

    fn is_ready_for(&mut self, action: &Action) -> bool {
        let is_for_module = |link: &ModuleLink| match action {
            Action::Hold(key) => link.kernel(|kernel, _| kernel.takes_at_once(key, true)),
            Action::Release(key) => link.kernel(|kernel, _| kernel.takes_at_once(key, false)),
            _ => false,
        };
        self.has_ended()
            || self.world.modules.as_ref().is_some_and(is_for_module)
            || self.pacing.is_ready_for(action, &self.world.kit, &self.event_loop.tracer)
    }

    fn notice(&mut self, actions: &[Action]) {
        for action in actions {
            self.pacing.notice(action, &self.world.kit);
            match action {
                Action::Down(at) => lock(&self.world.advice.taps).note(&self.world.kit, *at),
                Action::Fail(device) => _ = self.failing.insert(device.clone()),
                Action::Mend(device) => _ = self.failing.remove(device),
                _ => {}
            }
        }
        self.event_loop.tracer.set_stepping(!self.failing.is_empty());
        self.tracer().tasks.values_mut().for_each(|task| task.polls = 0);
        self.world.note(News::Changed);
    }

    fn process(&mut self) -> Option<&mut dyn Process> {
        Some(self)
    }

    /// Only when its children have too, and no module has anything left to show.
    fn has_ended(&mut self) -> bool {
        self.ending().is_some() && self.tracer().tasks.is_empty() && !self.do_modules_go_on()
    }

    /// Only if it has passed a limit. Otherwise a script can still ask how it has ended.
    fn has_failed(&mut self) -> bool {
        self.breach().is_some()
    }

    fn stop(&mut self) -> Result<()> {
        self.end_processes();
        self.unload_modules();
        let _ = self.end.set(End { ending: self.ending().filter(|_| !self.was_stopped) });
        self.breach().map_or(Ok(()), |breach| {
            Err(Failure::runtime(format!("the program was stopped: {breach}.")).blaming(Blame::Program))
        })
    }
}

impl Process for Running {
    fn printed_lengths(&mut self) -> Vec<usize> {
        self.event_loop.pass_on_output();
        self.event_loop.console.as_ref().map(Console::printed_lengths).unwrap_or_default()
    }

    fn printed_since(&mut self, lengths: &[usize]) -> Vec<Vec<u8>> {
        self.event_loop.console.as_ref().map(|console| console.printed_since(lengths)).unwrap_or_default()
    }

    fn fatal_signal(&mut self) -> Option<i32> {
        if let Ending::Killed(number) = self.ending()? { Some(number) } else { None }
    }

    fn restart(&mut self, arguments: &[OsString]) -> Result<()> {
        if self.breach().is_some() {
            return Ok(());
        }
        self.end_processes();
        if !arguments.is_empty() {
            self.job.command.splice(1.., arguments.iter().cloned());
        }
        let mut tracer = start_tracer(&self.world, &self.job, &self.program, &mut self.event_loop.console)?;
        tracer.set_stepping(!self.failing.is_empty());
        self.event_loop.follow(tracer);
        (self.was_stopped, self.pacing) = (false, InputPacing::default());
        self.await_start();
        Ok(())
    }

    fn first_date(&mut self) -> Option<i64> {
        lock(&self.world.clocks).first_date
    }

    fn change_module(&mut self, name: &str, parameters: Option<&[String]>) -> Result<(), String> {
        let (world, name) = (self.world.clone(), name.trim_end_matches(".ko").to_owned());
        let link =
            world.modules.as_ref().ok_or("the project has no modules. Name them in achro.toml, or with --module")?;
        let order = parameters.map_or(Order::Unload(name.clone()), |words| Order::Load(name, words.into()));
        let wait = |left| {
            self.run(left, Until::Change);
            self.breach().is_none()
        };
        let outcome = modules::carry_out(link, &world.kit, order, wait);
        world.note(News::Changed);
        outcome
    }

    fn unload_modules(&mut self) {
        if let Some(link) = &self.world.clone().modules {
            self.end_processes();
            modules::unload_all(link);
            self.report();
        }
    }

    fn kernel_log(&mut self, from: usize) -> (Vec<u8>, usize) {
        let since = |link: &ModuleLink| link.kernel(|kernel, _| (kernel.log.since(from).to_vec(), kernel.log.length()));
        self.world.modules.as_ref().map(since).unwrap_or_default()
    }

    fn set_clock(&mut self, seconds: i64) {
        self.world.set_date(Duration::from_secs(seconds.max(0) as u64));
    }

    fn open_file(&mut self, path: &Path) -> io::Result<File> {
        let tree = &self.world.tree;
        // It may be a FIFO.
        File::options().read(true).custom_flags(libc::O_NONBLOCK).open(&*tree.mounts.pin(&tree.locate(path))?)
    }

    fn stall(&mut self) -> Option<String> {
        self.event_loop.is_stalled().then(|| idle::describe(&self.event_loop.tracer, &self.world))
    }

    fn end_line(&mut self) {
        Stream::Output.end_line();
    }

    fn exit_status(&mut self) -> Option<u8> {
        self.ending().map(Ending::status)
    }
}
