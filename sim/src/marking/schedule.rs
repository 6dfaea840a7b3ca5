//! The order of the work. Each submission is built, checked and cleared away, so the disk holds only a few at a time.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::time::Duration;

use achro_support::failure::{Blame, Failure, Result};
use indicatif::{ProgressBar, ProgressStyle};

use super::child::{self, Finished};
use super::intake::{Clues, find_project, readable};
use super::request::Request;
use super::shortage::{no_space, of_quota};
use super::suite::{ScriptFile, Submission, Suite};
use crate::files::scratch::Scratch;
use crate::job::{Job, TestStep};
use crate::outcome::{Outcome, Problem};
use crate::results::{self, CheckResult, Verdict};

/// In real time, a run mostly sleeps.
const REAL_TIME_RUNS_FOR_EACH_CORE: usize = 6;
/// What a run may use before it is ended.
const MEMORY_FOR_EACH_RUN: usize = 512 << 20;

struct Scheduler<'a> {
    suite: &'a Suite,
    request: &'a Request<'a>,
    is_interrupted: &'a AtomicBool,
    clues: Clues,
    /// The first failure that leaves nobody with true marks, such as a wrong script.
    failure: OnceLock<Failure>,
    /// How many scripts of one submission run at once.
    scripts_at_once: usize,
    /// Counts the runs.
    progress: ProgressBar,
}

pub fn run_all(suite: &Suite, request: &Request, is_interrupted: &AtomicBool) -> Result<()> {
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    let usual = if request.job.real_time { cores * REAL_TIME_RUNS_FOR_EACH_CORE } else { cores };
    let jobs = request.jobs.unwrap_or_else(|| usual.min(runs_that_fit_in_memory()).max(1));
    let scheduler = Scheduler {
        suite,
        request,
        is_interrupted,
        clues: Clues::new(request.job.build.as_deref(), &request.job.command, &request.modules),
        failure: OnceLock::new(),
        scripts_at_once: (jobs / suite.submissions.len()).max(1),
        progress: progress_bar(suite.submissions.len() * suite.scripts.len()),
    };
    scheduler.side_by_side(&suite.submissions, jobs, |submission| scheduler.mark(submission));
    scheduler.progress.finish_and_clear();
    scheduler.failure.into_inner().map_or(Ok(()), Err)
}

fn runs_that_fit_in_memory() -> usize {
    let text = fs::read_to_string("/proc/meminfo").unwrap_or_default();
    let line = text.lines().find_map(|line| line.strip_prefix("MemAvailable:"));
    let kibibytes = line.and_then(|line| line.trim_end_matches("kB").trim().parse::<usize>().ok());
    kibibytes.map_or(usize::MAX, |kibibytes| kibibytes / (MEMORY_FOR_EACH_RUN >> 10))
}

fn progress_bar(runs: usize) -> ProgressBar {
    let style = ProgressStyle::with_template("Marking [{wide_bar}] {pos}/{len}  {elapsed} ");
    let style = style.map_or_else(|_| ProgressStyle::default_bar(), |style| style.progress_chars("=> "));
    let bar = ProgressBar::new(runs as u64).with_style(style);
    bar.enable_steady_tick(Duration::from_millis(250));
    bar
}

impl Scheduler<'_> {
    fn must_stop(&self) -> bool {
        self.is_interrupted.load(Ordering::Relaxed) || self.failure.get().is_some()
    }

    fn give_up(&self, message: String) {
        let _ = self.failure.set(Failure::usage(message));
    }

    fn side_by_side<T: Sync>(&self, items: &[T], at_once: usize, work: impl Fn(&T) + Sync) {
        let next = AtomicUsize::new(0);
        let worker = || {
            while !self.must_stop()
                && let Some(item) = items.get(next.fetch_add(1, Ordering::Relaxed))
            {
                work(item);
            }
        };
        std::thread::scope(|scope| {
            for _ in 1..at_once.min(items.len()) {
                // Where the system refuses a thread, the others do its work.
                let _ = std::thread::Builder::new().spawn_scoped(scope, worker);
            }
            worker();
        });
    }

    fn mark(&self, submission: &Submission) {
        match self.build(submission) {
            Ok(Some((job, scratch))) => self.side_by_side(&self.suite.scripts, self.scripts_at_once, |script| {
                if let Some(outcome) = self.check(submission, script, &job, scratch.path()).transpose() {
                    let _ = submission.runs[script.index].set(outcome.unwrap_or_else(Outcome::from));
                }
                self.progress.inc(1);
            }),
            Ok(None) => {}
            Err(failure) if failure.blame == Blame::Script => self.give_up(failure.message),
            Err(failure) => {
                let _ = submission.build.set(failure.into());
                self.progress.inc(self.suite.scripts.len() as u64);
            }
        }
    }

    /// Gives the job that runs what it has built, and the folder that holds its files. None if it was stopped.
    fn build(&self, submission: &Submission) -> Result<Option<(Job, Scratch)>> {
        let scratch = Scratch::new().map_err(|failure| failure.blaming(Blame::Machine))?;
        let is_submission = submission.source.is_some();
        let job = match &submission.source {
            Some(source) => {
                let place = find_project(source, &self.clues, scratch.path(), self.suite.region)?;
                if !place.way.as_os_str().is_empty() {
                    let _ = submission.folder_used.set(readable(&place.way, self.suite.region));
                }
                self.job_in(&place.path, submission)?
            }
            None => {
                self.job_in(&self.request.job.project, submission).map_err(|failure| failure.blaming(Blame::Script))?
            }
        };
        let built_modules = Some(scratch.path().join("modules"));
        let job = Job { built_modules: built_modules.clone(), ..job };
        if job.build.is_none() && job.modules.is_empty() {
            return Ok(Some((job, scratch)));
        }
        let copy = (is_submission || job.sandbox).then(|| scratch.path().join("built"));
        let step = TestStep::Build { copy: copy.clone(), is_submission };
        let Some(Finished { outcome, output, shortage }) = self.perform(&job, step, scratch.path()) else {
            return Ok(None);
        };
        if let Some(Problem { blame, message }) = outcome.problem {
            // Without its output, the failure still has its message.
            let _ = fs::create_dir_all(&submission.work).and_then(|()| fs::write(submission.build_output(), output));
            let shortage = shortage.or_else(|| of_quota(scratch.path()));
            return Err(shortage.unwrap_or(Failure::runtime(message).blaming(blame)));
        }
        let job = self.job_in(copy.as_ref().unwrap_or(&job.project), submission)?;
        Ok(Some((Job { build: None, built_modules, ..job }, scratch)))
    }

    fn job_in(&self, folder: &Path, submission: &Submission) -> Result<Job> {
        let job = (self.request.place)(folder)?;
        Ok(Job { hidden: if job.sandbox { self.hidden_from(submission) } else { Vec::new() }, ..job })
    }

    /// The scripts, and the other submissions.
    fn hidden_from(&self, submission: &Submission) -> Vec<PathBuf> {
        let others = self.suite.submissions.iter().filter_map(|other| other.source.as_ref());
        // A folder around this one cannot be hidden from it.
        let others = others.filter(|other| submission.source.as_ref().is_none_or(|own| !own.starts_with(other)));
        let scripts = self.suite.scripts.iter().flat_map(|script| script.files.clone());
        scripts.chain(others.cloned()).collect()
    }

    fn perform(&self, job: &Job, step: TestStep, temporary: &Path) -> Option<Finished> {
        child::perform(&Job { test: Some(step), ..job.clone() }, temporary, || self.must_stop())
    }

    /// None if it was stopped.
    fn check(
        &self,
        submission: &Submission,
        script: &ScriptFile,
        job: &Job,
        temporary: &Path,
    ) -> Result<Option<Outcome>> {
        let folder = submission.results(script);
        fs::create_dir_all(&folder.0).map_err(no_space)?;
        let trace = self.request.trace.clone();
        let step = TestStep::Check {
            script: script.path.clone(),
            results: folder.0.clone(),
            trace,
            is_submission: self.suite.is_class,
        };
        let Some(Finished { outcome, shortage, .. }) = self.perform(job, step, temporary) else { return Ok(None) };

        let verdict = |check| results::read::<CheckResult>(&folder.result(check)).ok().map(|result| result.verdict);
        let verdicts: Vec<_> = (0..script.checks.len()).map(verdict).collect();
        if verdicts.iter().any(|verdict| verdict != &Some(Verdict::Passed))
            && let Some(shortage) = shortage.or_else(|| of_quota(temporary))
        {
            return Err(shortage);
        }
        let is_refused = verdicts[0].is_none() && !self.suite.is_class;
        for verdict in verdicts {
            if let Some(Verdict::BadScript(problem)) = verdict {
                self.give_up(problem);
            }
        }
        // In a class, a program that cannot start costs only its own submission's points.
        if let Some(Problem { blame, message }) = &outcome.problem
            && (*blame == Blame::Script || (is_refused && matches!(blame, Blame::Program | Blame::Unknown)))
        {
            self.give_up(message.clone());
        }
        Ok(Some(outcome))
    }
}
