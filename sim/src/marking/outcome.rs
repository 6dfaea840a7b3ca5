//! What has become of each check, read back from the private folders.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::suite::{Submission, Suite};
use crate::results::{self, CheckResult, Points, ResultFolder, Shot, Verdict};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Mark {
    Passed,
    Failed,
    /// `achro test` was interrupted first.
    NotRun,
}

impl Mark {
    pub fn word(self) -> &'static str {
        match self {
            Self::Passed => "passed",
            Self::Failed => "failed",
            Self::NotRun => "not run",
        }
    }
}

/// How a build has failed, or a run has ended. It explains the checks that have no verdict of their own.
#[derive(Serialize, Deserialize)]
pub struct Ending {
    pub reason: String,
    pub output: String,
}

impl Ending {
    pub fn path(folder: &ResultFolder) -> PathBuf {
        folder.0.join("ending.json")
    }
}

pub struct Outcome {
    pub mark: Mark,
    /// Why it has failed. The first line can stand alone.
    pub explanation: String,
    pub result: CheckResult,
    /// Whether the program has run in this check.
    pub has_begun: bool,
    pub pictures: Vec<(Shot, PathBuf)>,
}

impl Outcome {
    pub fn summary(&self) -> &str {
        self.explanation.lines().next().unwrap_or_default()
    }
}

impl Suite {
    pub fn outcome(&self, submission: &Submission, check: usize) -> Outcome {
        let script = &self.scripts[self.checks[check].script];
        let (folder, index) = (submission.results(script), check - script.checks.start);
        let found = results::read::<CheckResult>(&folder.result(index)).ok();
        let (has_begun, mut result) = (found.is_some(), found.unwrap_or_default());
        let ending = |folder: &ResultFolder| results::read::<Ending>(&Ending::path(folder)).ok();
        let (mark, explanation) = match &result.verdict {
            Verdict::Passed => (Mark::Passed, String::new()),
            Verdict::Failed(why) | Verdict::BadScript(why) => (Mark::Failed, why.clone()),
            Verdict::Unfinished => match ending(&submission.build_results()).or_else(|| ending(&folder)) {
                Some(ending) => {
                    // The compiler's messages are shown once, and not for each check.
                    if check == 0 && !has_begun {
                        result.output = ending.output;
                    }
                    (Mark::Failed, ending.reason)
                }
                None => (Mark::NotRun, String::new()),
            },
        };
        let shots = [Shot::Screen, Shot::Panel, Shot::Difference].map(|shot| (shot, folder.picture(index, shot)));
        let pictures = shots.into_iter().filter(|(_, path)| mark == Mark::Failed && path.exists()).collect();
        Outcome { mark, explanation, result, has_begun, pictures }
    }

    pub fn marks(&self, submission: &Submission) -> Vec<Mark> {
        (0..self.checks.len()).map(|check| self.outcome(submission, check).mark).collect()
    }

    pub fn earned(&self, marks: &[Mark]) -> Points {
        self.checks.iter().zip(marks).filter(|&(_, &mark)| mark == Mark::Passed).map(|(check, _)| check.points).sum()
    }
}
