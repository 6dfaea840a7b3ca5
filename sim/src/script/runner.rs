//! Obeys a script's steps.

use std::collections::BTreeSet;
use std::fmt::Display;
use std::time::Instant;

use achro_devices::draw::{Picture, Point, RgbColor};
use achro_devices::mock::MockKit;
use achro_support::failure::{Failure, Result, say};
use achro_support::keyboard::Key;
use crossbeam_channel::Receiver;
use nix::sys::signal::Signal;
use serde_json::json;

use super::expectation::Probe;
use super::files::Files;
use super::load::LoadMeter;
use super::parse::Step;
use super::source::Line;
use super::unread::UnreadInputs;
use crate::action::Action;
use crate::harness::Harness;
use crate::live::Request;
use crate::picture;

pub const LOOK_EVERY_MS: u64 = 5;
const RELEASED_MS: u64 = 40;
/// A long wait is spent in slices, so that a signal need not wait for its end.
const SLICE_MS: u64 = 250;
const SWIPE_STEP_MS: u64 = 15;
const MOST_WARNINGS: usize = 10;

pub struct Runner<'a> {
    pub harness: &'a mut Harness,
    quit: &'a Receiver<Request>,
    pub script_name: &'a str,
    /// Whether the script comes from a pipe, and so may have no end.
    is_piped: bool,
    has_lost_reader: bool,
    line: usize,
    unread: UnreadInputs,
    warnings: usize,
    pub files: Files,
    /// Under `achro test`.
    pub load: Option<LoadMeter>,
    /// How much the program had printed when the last input began.
    pub printed_before_input: Vec<usize>,
    /// The signals that the script has sent.
    pub signals: BTreeSet<i32>,
    /// Left by an `expect screen` that has failed.
    pub difference: Option<Picture>,
    /// Whether this line was first obeyed before the program started.
    is_preset: bool,
}

/// A script that is cut short has not passed.
pub fn stopped() -> Failure {
    Failure::runtime(
        "the run was stopped before this line was done, by a signal or because its output could not be written.",
    )
}

impl<'a> Runner<'a> {
    pub fn new(
        harness: &'a mut Harness,
        quit: &'a Receiver<Request>,
        script_name: &'a str,
        is_piped: bool,
        unread: UnreadInputs,
    ) -> Self {
        Self {
            harness,
            quit,
            script_name,
            is_piped,
            has_lost_reader: false,
            line: 0,
            unread,
            warnings: 0,
            files: Files::default(),
            load: None,
            printed_before_input: Vec::new(),
            signals: BTreeSet::new(),
            difference: None,
            is_preset: false,
        }
    }

    pub fn is_stopped(&self) -> bool {
        !self.quit.is_empty() || (self.has_lost_reader && self.is_piped)
    }

    pub fn is_over(&mut self) -> bool {
        self.is_stopped() || self.harness.subject.has_failed()
    }

    /// The failure names the line.
    pub fn obey(&mut self, line: Line) -> Result<()> {
        (self.line, self.is_preset) = (line.number, line.is_preset);
        let obeyed = match line.step {
            Err(problem) => Err(Failure::usage(problem)),
            Ok(_) if self.is_stopped() => Err(stopped()),
            Ok(Step::Expect(expect)) => {
                self.expect(&expect).map_err(|failure| self.explain(failure, line.number, &line.text, &expect))
            }
            Ok(step) => self.step(step),
        };
        obeyed.map_err(|failure| super::at_line(self.script_name, line.number, failure))
    }

    fn step(&mut self, step: Step) -> Result<()> {
        if step.is_input() && !self.is_preset {
            self.printed_before_input = self.printed_lengths();
            self.harness.kit.tick();
            self.harness.history.begin_input(self.harness.kit.now());
        }
        match step {
            Step::Wait(ms) => self.wait(ms),
            Step::Act(mut actions) => {
                for action in &mut actions {
                    self.prepare(action)?;
                }
                self.act(&actions);
            }
            Step::Swipe { from, to, ms } => self.swipe(from, to, ms),
            Step::Type(text) => text.chars().for_each(|c| self.act(&[typed(c)])),
            Step::Brief { start, ms, end } => {
                self.act(&start);
                self.wait(ms);
                self.act(&end);
                self.wait(RELEASED_MS);
            }
            Step::Print(probe) => self.answer(self.value(&probe)?)?,
            Step::PrintTraffic => self.answer(traffic(&self.harness.kit))?,
            Step::PrintState => {
                let no_game = || Failure::usage("only achro's own games have a state. Print a device instead.");
                let state = self.harness.subject.state().ok_or_else(no_game)?;
                self.answer(state)?;
            }
            Step::Screenshot(path) => picture::save(&picture::of(&self.harness.kit), &self.files.for_writing(&path))?,
            Step::Expect(_) | Step::Repeat(_) | Step::End | Step::Check(..) => {}
        }
        Ok(())
    }

    fn prepare(&mut self, action: &mut Action) -> Result<()> {
        if let Action::Signal(signal) = action {
            let ends_a_game = matches!(signal, Signal::SIGINT | Signal::SIGTERM | Signal::SIGHUP);
            if !ends_a_game && self.harness.subject.process().is_none() {
                return Err(Failure::usage("achro's own commands take only the signals INT, TERM and HUP."));
            }
            self.signals.insert(*signal as i32);
        } else if self.files.locate(action, &self.harness.kit) {
            let checked = action.input().map_or(Ok(()), |input| self.harness.kit.check(&input));
            checked.map_err(|problem| Failure::usage(problem + "."))?;
        }
        Ok(())
    }

    fn swipe(&mut self, from: Point, to: Point, ms: u64) {
        let steps = (ms / SWIPE_STEP_MS).clamp(2, 10_000);
        self.act(&[Action::Down(from)]);
        for step in 1..=steps {
            self.wait(ms * step / steps - ms * (step - 1) / steps);
            self.act(&[Action::Move(from + (to - from) * step as i32 / steps as i32)]);
        }
        self.act(&[Action::Up]);
        self.wait(RELEASED_MS);
    }

    pub fn printed_lengths(&mut self) -> Vec<usize> {
        self.harness.subject.process().map(|process| process.printed_lengths()).unwrap_or_default()
    }

    pub fn spend(&mut self, ms: u64) {
        let start = Instant::now();
        self.harness.spend(ms);
        if let (Some(load), Some(process)) = (&mut self.load, self.harness.subject.process()) {
            load.note_sleep(ms, start.elapsed());
            load.sample(process);
        }
    }

    fn answer(&mut self, line: impl Display) -> Result<()> {
        if let Some(process) = self.harness.subject.process() {
            process.end_line();
        }
        match say(line) {
            // The reader has gone, as with `| head`. A file's later lines still decide the exit status.
            Err(failure) if failure.status == 0 => self.has_lost_reader = true,
            said => said?,
        }
        Ok(())
    }

    fn wait(&mut self, mut ms: u64) {
        while ms > 0 && !self.is_over() {
            let slice = ms.min(SLICE_MS);
            self.spend(slice);
            ms -= slice;
        }
    }

    fn act(&mut self, actions: &[Action]) {
        while !actions.iter().all(|action| self.harness.subject.is_ready_for(action)) && !self.is_over() {
            self.spend(LOOK_EVERY_MS);
        }
        self.warn_of_unread_inputs(false);
        if !self.is_preset {
            self.unread.watch(self.line, actions, &self.harness.kit);
        }
        self.harness.act(actions);
        self.warn_of_unread_inputs(false);
    }

    pub fn warn_of_unread_inputs(&mut self, is_end: bool) {
        for (line, what) in self.unread.take_lost(&self.harness.kit, is_end) {
            self.warnings += 1;
            if self.warnings <= MOST_WARNINGS && !self.is_over() {
                let why = if self.harness.subject.has_ended() { "had ended, and " } else { "" };
                let more = if self.warnings == MOST_WARNINGS { " Later ones are not reported." } else { "" };
                let warning =
                    format!("{}, line {line}: the program {why}never read this {what}.{more}", self.script_name);
                self.harness.subject.warn(&warning);
            }
        }
    }

    /// As `print` gives it.
    pub fn value(&self, probe: &Probe) -> Result<String> {
        let kit = &self.harness.kit;
        match probe {
            Probe::Reading(name) => Ok(kit.reading(name).map(|reading| reading.value).unwrap_or_default()),
            Probe::Pixel(at) => {
                let display = kit.display().ok_or_else(|| Failure::usage("the kit has no screen."))?;
                let (x, y, size) = (at.x, at.y, display.size());
                let color = display.pixel(*at).ok_or_else(|| {
                    Failure::usage(format!(
                        "{x} {y} is outside the screen. It is {}x{}, from 0 0.",
                        size.width, size.height
                    ))
                })?;
                Ok(format!("{:02x}{:02x}{:02x}", color.r(), color.g(), color.b()))
            }
        }
    }
}

fn typed(c: char) -> Action {
    Action::Key(match c {
        '\n' => Key::Enter,
        '\t' => Key::Tab,
        _ => Key::Char(c),
    })
}

fn traffic(kit: &MockKit) -> serde_json::Value {
    let devices = kit.devices().into_iter();
    devices.map(|(name, traffic)| (name, json!({ "read": traffic.read, "written": traffic.written }))).collect()
}
