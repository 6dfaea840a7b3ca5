//! What has become of each check, read back from the private folders.

use std::path::PathBuf;

use achro_support::failure::Blame;

use super::suite::{Submission, Suite};
use crate::outcome::Problem;
use crate::results::{self, CheckResult, Points, Shot, Verdict};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Mark {
    Passed,
    Failed,
    /// Nothing is known about the program: achro or the machine has failed, or was interrupted.
    Unmarked,
}

impl Mark {
    pub fn word(self) -> &'static str {
        match self {
            Self::Passed => "passed",
            Self::Failed => "failed",
            Self::Unmarked => "no mark",
        }
    }
}

/// One check of one submission.
pub struct Marked {
    pub mark: Mark,
    /// Why it has not passed. The first line can stand alone.
    pub explanation: String,
    pub result: CheckResult,
    /// Whether the program has run in this check.
    pub has_begun: bool,
    pub pictures: Vec<(Shot, PathBuf)>,
}

impl Marked {
    pub fn summary(&self) -> &str {
        self.explanation.lines().next().unwrap_or_default()
    }
}

impl Suite {
    pub fn marked(&self, submission: &Submission, check: usize) -> Marked {
        let script = &self.scripts[self.checks[check].script];
        let (folder, index) = (submission.results(script), check - script.checks.start);
        let found = results::read::<CheckResult>(&folder.result(index)).ok();
        let (has_begun, mut result) = (found.is_some(), found.unwrap_or_default());
        let outcome = submission.build.get().or(submission.runs[script.index].get());
        let (mark, explanation) = match (&result.verdict, outcome.map(|outcome| &outcome.problem)) {
            (Verdict::Passed, _) => (Mark::Passed, String::new()),
            (_, Some(Some(Problem { blame: Blame::Achro | Blame::Machine, message }))) => {
                (Mark::Unmarked, message.clone())
            }
            (Verdict::Failed(why), _) => (Mark::Failed, why.clone()),
            (_, Some(Some(Problem { blame: Blame::Program, message }))) => (Mark::Failed, message.clone()),
            (_, Some(Some(Problem { message, .. }))) => (Mark::Unmarked, message.clone()),
            (_, Some(None)) => (Mark::Unmarked, "the run has ended before this check did. Try again.".into()),
            (_, None) => (Mark::Unmarked, "achro test was interrupted.".into()),
        };
        // The compiler's messages are shown once, and not for each check.
        if check == 0
            && let Ok(output) = std::fs::read(submission.build_output())
        {
            result.output = String::from_utf8_lossy(&output).into();
        }
        let shots = [Shot::Screen, Shot::Panel, Shot::Difference].map(|shot| (shot, folder.picture(index, shot)));
        let pictures = shots.into_iter().filter(|(_, path)| mark == Mark::Failed && path.exists()).collect();
        Marked { mark, explanation, result, has_begun, pictures }
    }

    pub fn marks(&self, submission: &Submission) -> Vec<Mark> {
        (0..self.checks.len()).map(|check| self.marked(submission, check).mark).collect()
    }

    pub fn earned(&self, marks: &[Mark]) -> Points {
        self.checks.iter().zip(marks).filter(|&(_, &mark)| mark == Mark::Passed).map(|(check, _)| check.points).sum()
    }
}
