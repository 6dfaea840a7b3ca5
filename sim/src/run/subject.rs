//! The running program, as a front end sees it.

use std::sync::Arc;
use std::thread::{JoinHandle, sleep};
use std::time::{Duration, Instant};

use achro_devices::mock::Severity;
use achro_devices::mock::driver::Control;
use nix::sys::signal::Signal;

use super::console::{Console, Stream};
use super::pacing::InputPacing;
use super::processes::Ending;
use super::{World, tell, verdict};
use crate::action::Action;
use crate::harness::{Process, Subject, Typing};
use crate::sync::lock;
use achro_support::failure::{Blame, Failure, Result};
use achro_support::keyboard::Key;

const POLL_PERIOD: Duration = Duration::from_millis(2);
/// The longest that a script waits for a busy program to start, and to react to an input.
const START: Duration = Duration::from_secs(1);
const REACTION: Duration = Duration::from_millis(200);
/// How long the program has to clean up when it is stopped.
const GRACE: Duration = Duration::from_secs(2);
/// How often it is judged whether the program wants digits as text.
const FOCUS_EVERY_MS: u64 = 100;
const SLOWEST_POLL_MS: u64 = 3000;

pub struct Running {
    world: Arc<World>,
    tracer: JoinHandle<()>,
    console: Option<Console>,
    is_scripted: bool,
    pacing: InputPacing,
    now_ms: u64,
    judge_focus_at_ms: u64,
    wants_text: bool,
    button_reads: u64,
    /// Until when the program counts as polling the switches.
    polls_until_ms: u64,
}

impl Running {
    pub fn new(world: Arc<World>, tracer: JoinHandle<()>, console: Option<Console>, is_scripted: bool) -> Self {
        let running = Self {
            world,
            tracer,
            console,
            is_scripted,
            pacing: InputPacing::default(),
            now_ms: 0,
            judge_focus_at_ms: 0,
            wants_text: false,
            button_reads: 0,
            polls_until_ms: 0,
        };
        running.settle(START);
        running
    }

    /// How often the program has looked at the device whose buttons it looks at most.
    fn count_button_reads(&self) -> u64 {
        let kit = &self.world.kit;
        let buttons = kit.controls().into_iter().filter(|control| matches!(control, Control::Button(_)));
        buttons.map(|button| kit.activity(&button)).map(|seen| seen.reads + seen.empty_reads).max().unwrap_or(0)
    }

    /// Waits until the program sleeps, or is back at looking for input.
    fn settle(&self, longest: Duration) {
        let (start, processes) = (Instant::now(), &self.world.processes);
        let (reads, mut was_asleep) = (self.count_button_reads(), false);
        while start.elapsed() < longest && self.count_button_reads() < reads + 2 {
            // Twice, because one thread may just be waking another.
            let is_asleep = processes.is_asleep();
            if is_asleep && was_asleep {
                return;
            }
            was_asleep = is_asleep;
            sleep(POLL_PERIOD);
        }
    }

    /// Digits are text for a program that waits for input, unless another of its threads polls the switches.
    fn judge_focus(&mut self) {
        let reads = self.count_button_reads();
        if std::mem::replace(&mut self.button_reads, reads) != reads {
            self.polls_until_ms = self.now_ms + SLOWEST_POLL_MS;
        }
        self.judge_focus_at_ms = self.now_ms + FOCUS_EVERY_MS;
        let may_poll = self.now_ms < self.polls_until_ms && self.world.processes.threads().len() > 1;
        self.wants_text = !may_poll && self.world.processes.is_reading_standard_input();
    }

    /// What cannot wait for the end of the run.
    fn report(&self) {
        let faults = self.world.kit.faults().into_iter();
        faults
            .filter(|fault| fault.severity == Severity::CorruptsKernel)
            .for_each(|fault| self.world.warn_once(fault.message));
        if let Some(Ending::Killed(number)) = self.world.processes.ending()
            && self.world.stopped.get().is_none()
            && self.world.processes.breach().is_none()
            // Without a console of its own, the program gets Ctrl-C together with achro.
            && (number != libc::SIGINT || self.console.is_some())
        {
            let name =
                Signal::try_from(number).map_or_else(|_| format!("signal {number}"), |signal| signal.to_string());
            self.world.warn_once(format!("the program was killed by {name}."));
        }
        // A page stays open after the program's end, so a person need not wait for achro's.
        if !self.is_scripted
            && self.console.is_some()
            && self.world.processes.ending().is_some()
            && self.world.stopped.get().is_none()
        {
            verdict::advise(&self.world, false, false);
        }
    }
}

impl Subject for Running {
    fn spend(&mut self, time: Duration) {
        self.now_ms += time.as_millis() as u64;
        // A live front end only tells of time that has passed already.
        if self.is_scripted {
            sleep(time);
        } else if self.now_ms >= self.judge_focus_at_ms {
            self.judge_focus();
        }
        lock(&self.world.files).sweep();
        self.report();
    }

    fn key(&mut self, key: Key) {
        if let Some(console) = &self.console {
            console.send(key);
        }
    }

    fn signal(&mut self, signal: Signal) {
        self.world.processes.signal(signal);
    }

    fn typing(&mut self) -> Typing {
        Typing::Guessed(self.wants_text)
    }

    fn warn(&mut self, message: &str) {
        tell(format_args!("warning: {message}"));
    }

    fn set_paused(&mut self, paused: bool) {
        self.world.processes.signal(if paused { Signal::SIGSTOP } else { Signal::SIGCONT });
        if paused { self.world.kit.clock().hold() } else { self.world.kit.clock().follow_wall_clock() }
    }

    fn is_ready_for(&mut self, action: &Action) -> bool {
        self.tracer.is_finished() || self.pacing.is_ready_for(action, &self.world, self.now_ms)
    }

    fn notice(&mut self, actions: &[Action]) {
        let mut files = lock(&self.world.files);
        for action in actions {
            self.pacing.notice(action, &self.world.kit, self.now_ms);
            if let Action::Down(at) = action {
                lock(&self.world.advice.taps).note(&self.world.kit, *at);
            }
        }
        files.show_readiness();
        drop(files);
        if self.is_scripted
            && matches!(
                actions.last(),
                Some(Action::Release(_) | Action::Up | Action::Key(Key::Enter) | Action::Signal(_))
            )
        {
            self.settle(REACTION);
        }
    }

    fn process(&mut self) -> Option<&mut dyn Process> {
        Some(self)
    }

    fn has_ended(&mut self) -> bool {
        let has_ended = self.world.processes.ending().is_some();
        self.report();
        has_ended
    }

    /// Only if it has passed a limit. Otherwise a script can still ask how it has ended.
    fn has_failed(&mut self) -> bool {
        self.world.processes.breach().is_some()
    }

    fn stop(&mut self) -> Result<()> {
        if !self.has_ended() {
            let _ = self.world.stopped.set(());
        }
        let (start, processes) = (Instant::now(), &self.world.processes);
        processes.signal(if self.is_scripted { Signal::SIGTERM } else { Signal::SIGINT });
        processes.signal(Signal::SIGCONT);
        while !self.tracer.is_finished() {
            if start.elapsed() > GRACE {
                processes.kill();
            }
            sleep(POLL_PERIOD);
        }
        if let Some(console) = self.console.take() {
            console.close();
        }
        self.report();
        self.world.processes.breach().map_or(Ok(()), |breach| {
            Err(Failure::runtime(format!("the program was stopped: {breach}.")).blaming(Blame::Program))
        })
    }
}

impl Process for Running {
    fn printed_lengths(&mut self) -> Vec<usize> {
        self.console.as_ref().map(Console::printed_lengths).unwrap_or_default()
    }

    fn printed_since(&mut self, lengths: &[usize]) -> Vec<Vec<u8>> {
        self.console.as_ref().map(|console| console.printed_since(lengths)).unwrap_or_default()
    }

    fn fatal_signal(&mut self) -> Option<i32> {
        if let Ending::Killed(number) = self.world.processes.ending()? { Some(number) } else { None }
    }

    fn restart(&mut self, _: &[std::ffi::OsString]) -> Result<()> {
        Err(Failure::usage("this program cannot be started again."))
    }

    fn set_clock(&mut self, _: i64) {}

    fn open_file(&mut self, path: &std::path::Path) -> std::io::Result<std::fs::File> {
        let tree = &self.world.tree;
        std::fs::File::open(&*tree.mounts.pin(&tree.locate(path))?)
    }

    fn stall(&mut self) -> Option<String> {
        None
    }

    fn thread_ids(&mut self) -> Vec<i32> {
        self.world.processes.threads().into_keys().map(|id| id.as_raw()).collect()
    }

    fn end_line(&mut self) {
        Stream::Output.end_line();
    }

    fn exit_status(&mut self) -> Option<u8> {
        self.world.processes.ending().map(Ending::status)
    }
}
