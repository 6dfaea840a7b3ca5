//! `--script`: a mock kit driven by lines of text.

mod expect;
mod names;
mod parse;
mod runner;
mod source;
mod unread;
mod value;
mod words;

use std::collections::VecDeque;
use std::path::Path;

use achro_devices::mock::MockKit;
use achro_devices::support::failure::{Failure, Result};
use achro_devices::support::shown;
use crossbeam_channel::Receiver;
use names::Names;
use parse::Step;
use runner::Runner;
use source::{Line, Source};
use unread::UnreadInputs;

use crate::action::Action;
use crate::harness::Harness;
use crate::live::Request;

/// No kit has so many switches and settings.
const MOST_PRESETS: usize = 256;

pub struct Script {
    name: String,
    /// Whether it may use the keyboard.
    pub types: bool,
    source: Source,
    /// The lines that `preset` has looked at. They are still to be obeyed.
    ahead: VecDeque<Line>,
    unread: UnreadInputs,
}

impl Script {
    /// A file is checked whole before anything runs. Standard input is obeyed line by line.
    pub fn open(path: &Path, kit: &MockKit) -> Result<Self> {
        let (names, ahead, unread) = (Names::of(kit), VecDeque::new(), UnreadInputs::default());
        if path == Path::new("-") {
            return Ok(Self {
                name: "standard input".into(),
                types: true,
                source: Source::standard_input(names),
                ahead,
                unread,
            });
        }
        let mut script = Self { name: shown(path), types: false, source: Source::file(path, names)?, ahead, unread };
        while let Some((number, step)) = script.source.ready_line() {
            script.types |= match step.map_err(|problem| at_line(&script.name, number, Failure::usage(problem)))? {
                Step::Act(actions) => matches!(actions[..], [Action::Key(_)]),
                step => matches!(step, Step::Type(_)),
            };
        }
        script.source.rewind();
        Ok(script)
    }

    /// Sets the switches as the script's first lines do, for a program that reads them as it starts.
    pub fn preset(&mut self, kit: &MockKit) {
        while self.ahead.len() < MOST_PRESETS
            && let Some(line) = self.source.ready_line()
        {
            self.ahead.push_back(line);
            let Some((number, Ok(Step::Act(actions)))) = self.ahead.back() else { return };
            // An event from before the start would be lost, and the line itself would then change nothing.
            let is_state = |action: &Action| {
                matches!(action, Action::Set(..) | Action::Hold(_))
                    && action.control().is_some_and(|control| !kit.activity(&control).has_queue)
            };
            if !actions.iter().all(is_state) {
                return;
            }
            self.unread.watch(*number, actions, kit);
            let _ = kit.input_together(&actions.iter().filter_map(Action::input).collect::<Vec<_>>());
        }
    }

    /// Any request stops the script: the only one that can come is to quit.
    pub fn run(mut self, harness: &mut Harness, quit: &Receiver<Request>) -> Result<()> {
        let mut runner = Runner::new(harness, quit, &self.name, matches!(self.source, Source::Pipe(_)), self.unread);
        let mut outcome = Ok(());
        while outcome.is_ok()
            && !runner.harness.subject.has_failed()
            && let Some((number, step)) = self.ahead.pop_front().or_else(|| self.source.next_line(quit))
        {
            let obeyed = step.map_err(Failure::usage).and_then(|step| runner.obey(number, step));
            outcome = obeyed.map_err(|failure| at_line(&self.name, number, failure));
        }
        runner.warn_of_unread_inputs(true);
        outcome
    }
}

fn at_line(script: &str, number: usize, failure: Failure) -> Failure {
    Failure { message: format!("{script}, line {number}: {failure}"), ..failure }
}
