//! `--script`: a mock kit driven by lines of text.

mod expect;
mod expectation;
mod explain;
mod files;
mod judge;
mod load;
mod names;
mod parse;
mod periods;
mod runner;
mod serial;
mod source;
mod unread;
mod value;
mod words;

use std::collections::{BTreeSet, VecDeque};
use std::path::{Path, PathBuf};

use achro_devices::mock::MockKit;
use achro_support::failure::{Failure, Result};
use achro_support::shown;
use crossbeam_channel::Receiver;
use expectation::{Expect, Target};
pub use explain::EVENTS_HEADING;
use judge::Judge;
use names::Names;
use parse::Step;
use runner::Runner;
use source::{Line, Source};
use unread::UnreadInputs;

use crate::action::Action;
use crate::harness::Harness;
use crate::live::Request;
use crate::results::Points;

/// No kit has so many switches and settings.
const MOST_PRESETS: usize = 256;
const MOST_CHECKS: usize = 1000;

pub struct Script {
    path: PathBuf,
    name: String,
    /// Whether it may use the keyboard.
    pub types: bool,
    /// Whether it is a file with no command in it.
    pub is_empty: bool,
    /// The name and the points of each `check` of a file.
    pub checks: Vec<(String, Points)>,
    expected_exits: BTreeSet<u8>,
    source: Source,
    /// The lines that `preset` has looked at. They are still to be obeyed.
    ahead: VecDeque<Line>,
    unread: UnreadInputs,
    judge: Option<Judge>,
}

impl Script {
    /// A file is checked whole before anything runs. Standard input is obeyed line by line.
    pub fn open(path: &Path, kit: &MockKit) -> Result<Self> {
        let is_piped = path == Path::new("-");
        let (name, source) = match is_piped {
            true => ("standard input".into(), Source::standard_input(Names::of(kit))),
            false => (shown(path), Source::file(path, Names::of(kit))?),
        };
        let (checks, expected_exits, ahead, unread, judge) = Default::default();
        let mut script = Self {
            path: path.into(),
            name,
            types: is_piped,
            is_empty: !is_piped,
            checks,
            expected_exits,
            source,
            ahead,
            unread,
            judge,
        };
        if !is_piped {
            script.survey()?;
        }
        Ok(script)
    }

    fn survey(&mut self) -> Result<()> {
        self.source.does_repeat = false;
        while let Some(line) = self.source.ready_line() {
            self.is_empty = false;
            let refuse = |problem| at_line(&self.name, line.number, Failure::usage(problem));
            match line.step.map_err(refuse)? {
                Step::Act(actions) => self.types |= matches!(actions[..], [Action::Key(_)]),
                Step::Type(_) => self.types = true,
                Step::Check(..) if self.checks.len() == MOST_CHECKS => {
                    return Err(refuse(format!("the script has over {MOST_CHECKS} checks. Split it.")));
                }
                Step::Check(name, points) => self.checks.push((name, points)),
                Step::Expect(Expect { target: Target::Exit(status), .. }) => _ = self.expected_exits.insert(status),
                _ => {}
            }
        }
        self.source.does_repeat = true;
        self.source.rewind();
        Ok(())
    }

    /// Makes it run as `achro test` needs, which awaits each check's verdict in `folder`.
    pub fn report_to(&mut self, folder: &Path) -> Result<()> {
        let judge = Judge::open(folder, &self.path, self.expected_exits.clone())?;
        self.name.clone_from(&judge.rules.script_name);
        self.judge = Some(judge);
        Ok(())
    }

    /// Sets the switches as the script's first lines do, for a program that reads them as it starts.
    pub fn preset(&mut self, kit: &MockKit) {
        // An event from before the start would be lost, and the line itself would then change nothing.
        let is_state = |action: &Action| {
            matches!(action, Action::Set(..) | Action::Hold(_))
                && action.control().is_some_and(|control| !kit.activity(&control).has_queue)
        };
        let files = if self.judge.is_some() { files::Files::beside(&self.path, None) } else { files::Files::default() };
        while self.ahead.len() < MOST_PRESETS
            && let Some(mut line) = self.source.ready_line()
        {
            match &line.step {
                Ok(Step::Act(actions)) if actions.iter().all(is_state) => {
                    let mut actions = actions.clone();
                    for action in &mut actions {
                        files.locate(action, kit);
                    }
                    self.unread.watch(line.number, &actions, kit);
                    // The runner reports a picture that cannot be read.
                    if kit.input_together(&actions.iter().filter_map(Action::input).collect::<Vec<_>>()).is_err() {
                        return self.ahead.push_back(line);
                    }
                }
                Ok(Step::Check(..)) => {}
                _ => return self.ahead.push_back(line),
            }
            line.is_preset = true;
            self.ahead.push_back(line);
        }
    }

    /// Any request stops the script: the only one that can come is to quit.
    pub fn run(mut self, harness: &mut Harness, quit: &Receiver<Request>) -> Result<()> {
        let mut runner = Runner::new(harness, quit, &self.name, self.source.is_piped(), self.unread);
        if let Some(judge) = &mut self.judge {
            judge.equip(&mut runner);
        }
        let mut outcome = Ok(());
        while outcome.is_ok()
            && !runner.harness.subject.has_failed()
            && let Some(line) = self.ahead.pop_front().or_else(|| self.source.next_line(quit))
        {
            outcome = match &mut self.judge {
                Some(judge) => judge.obey(&mut runner, line),
                None => runner.obey(line),
            };
            self.source.does_repeat = !self.judge.as_ref().is_some_and(Judge::is_skipping);
        }
        runner.warn_of_unread_inputs(true);
        outcome.and_then(|()| self.judge.map_or(Ok(()), |judge| judge.finish(&mut runner)))
    }
}

fn at_line(script: &str, number: usize, failure: Failure) -> Failure {
    Failure { message: format!("{script}, line {number}: {failure}"), ..failure }
}
