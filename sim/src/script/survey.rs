//! Reads a script file whole before it runs: for its mistakes, and for what the run must know beforehand.

use std::collections::BTreeSet;

use achro_support::Region;
use achro_support::failure::{Failure, Result};

use super::source::{Location, Source};
use super::syntax::{Expect, Step, Target, why_it_cannot_fail};
use crate::action::Action;
use crate::results::Points;

const MOST_CHECKS: usize = 1000;
const NO_EXPECT: &str =
    "has no `expect`, so every program would pass. To ask only for no crash, add `expect never exit`.";

#[derive(Default)]
pub struct Survey {
    /// Whether it may use the keyboard.
    pub types: bool,
    /// Whether it may ask for a `new screen`.
    pub compares_screens: bool,
    /// The name and the points of each `check`.
    pub checks: Vec<(String, Points)>,
    /// The statuses that an `expect exit` names.
    pub expected_exits: BTreeSet<u8>,
    /// Of the first text that it expects in Korean or Chinese.
    pub region: Option<Region>,
    /// Why it would give points for nothing.
    pub flaw: Option<String>,
}

impl Survey {
    /// Lines from a pipe may be anything.
    pub fn of_pipe() -> Self {
        Self { types: true, compares_screens: true, ..Self::default() }
    }

    pub fn of(source: &mut Source, script_name: &str) -> Result<Self> {
        let mut survey = Self::default();
        let (mut check, mut has_expect) = (None::<Location>, false);
        let lacks_expect = |check: Option<Location>| match check {
            Some(check) => check.before(script_name, format!("this check {NO_EXPECT}")),
            None => format!("{script_name}: it {NO_EXPECT} If it is only for `include`, end its name in .inc."),
        };
        source.does_repeat = false;
        while let Some(line) = source.ready_line() {
            let located = |problem: String| line.location.before(script_name, problem);
            match line.step.map_err(|problem| Failure::usage(located(problem)))? {
                Step::Act(actions) => survey.types |= matches!(actions[..], [Action::Key(_)]),
                Step::Type(_) => survey.types = true,
                Step::Check(..) if survey.checks.len() == MOST_CHECKS => {
                    return Err(Failure::usage(located(format!(
                        "the script has over {MOST_CHECKS} checks. Split it."
                    ))));
                }
                Step::Check(name, points) => {
                    // The lines before the first `check` belong to it.
                    let ended = check.replace(line.location);
                    if ended.is_some() && !std::mem::take(&mut has_expect) {
                        survey.flaw.get_or_insert(lacks_expect(ended));
                    }
                    survey.checks.push((name, points));
                }
                Step::Expect(expect) => {
                    has_expect = true;
                    survey.note(&expect);
                    if let Some(why) = why_it_cannot_fail(&expect, &source.names) {
                        survey.flaw.get_or_insert(located(format!("this `expect` cannot fail: {why}")));
                    }
                }
                _ => {}
            }
        }
        if !has_expect {
            survey.flaw.get_or_insert(lacks_expect(check));
        }
        source.does_repeat = true;
        source.rewind();
        Ok(survey)
    }

    fn note(&mut self, expect: &Expect) {
        match &expect.target {
            Target::Exit(status) => _ = self.expected_exits.insert(*status),
            Target::NewScreen(_) => self.compares_screens = true,
            Target::Output(wanted) | Target::File(_, Some(wanted)) => {
                self.region = self.region.or(Region::of_text(wanted.text()));
            }
            _ => {}
        }
    }
}
