//! The order of the work: the builds, then the runs side by side, then each doubtful run alone.

use std::ffi::OsString;
use std::fs;
use std::path::Path;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Mutex, OnceLock, PoisonError};
use std::time::Duration;

use achro_support::failure::{Failure, Result};
use achro_support::shown;
use indicatif::{ProgressBar, ProgressStyle};

use super::Request;
use super::child::{self, Finished, no_space};
use super::outcome::Ending;
use super::suite::{ScriptFile, Submission, Suite};
use crate::results::{self, CheckResult, ResultFolder, Rules, Verdict};

/// A run mostly sleeps.
const RUNS_FOR_EACH_CORE: usize = 6;
/// What a run may use before it is ended.
const MEMORY_FOR_EACH_RUN: usize = 512 << 20;
/// Starting is the busiest part of a run, so the first runs do not start together.
const STAGGER: Duration = Duration::from_millis(60);
const MOST_RETRIES: usize = 2;

/// What a run of one script has come to.
struct Attempt {
    passed: Vec<bool>,
    /// Whether a verdict might be another on an idle machine.
    is_doubtful: bool,
}

struct Scheduler<'a> {
    suite: &'a Suite,
    request: &'a Request,
    is_interrupted: &'a AtomicBool,
    /// The first failure that is no submission's fault.
    failure: OnceLock<Failure>,
}

pub fn run_all(suite: &Suite, request: &Request, is_interrupted: &AtomicBool) -> Result<()> {
    let scheduler = Scheduler { suite, request, is_interrupted, failure: OnceLock::new() };
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    let jobs = request.jobs.unwrap_or_else(|| (cores * RUNS_FOR_EACH_CORE).min(runs_that_fit_in_memory()).max(1));
    if request.has_build {
        scheduler
            .side_by_side("Building", &suite.submissions, jobs.min(cores), |submission| scheduler.build(submission));
    }
    let built = suite.submissions.iter().filter(|submission| !Ending::path(&submission.build_results()).exists());
    let runs: Vec<_> =
        built.flat_map(|submission| suite.scripts.iter().map(move |script| (submission, script))).collect();
    let doubtful = Mutex::new(Vec::new());
    scheduler.side_by_side("Checking", &runs, jobs, |&(submission, script)| {
        let attempt = scheduler.attempt(submission, script, &submission.results(script))?;
        if let Some(attempt) = attempt.filter(|attempt| attempt.is_doubtful) {
            doubtful.lock().unwrap_or_else(PoisonError::into_inner).push((submission, script, attempt.passed));
        }
        Ok(())
    });
    let doubtful = doubtful.into_inner().unwrap_or_else(PoisonError::into_inner);
    scheduler.side_by_side("Trying again alone", &doubtful, 1, |(submission, script, passed)| {
        scheduler.retry(submission, script, passed.clone())
    });
    scheduler.failure.into_inner().map_or(Ok(()), Err)
}

fn runs_that_fit_in_memory() -> usize {
    let text = fs::read_to_string("/proc/meminfo").unwrap_or_default();
    let line = text.lines().find_map(|line| line.strip_prefix("MemAvailable:"));
    let kibibytes = line.and_then(|line| line.trim_end_matches("kB").trim().parse::<usize>().ok());
    kibibytes.map_or(usize::MAX, |kibibytes| kibibytes / (MEMORY_FOR_EACH_RUN >> 10))
}

fn option(name: &str, path: &Path) -> OsString {
    [name.as_ref(), path.as_os_str()].join("=".as_ref())
}

impl Scheduler<'_> {
    fn must_stop(&self) -> bool {
        self.is_interrupted.load(Ordering::Relaxed) || self.failure.get().is_some()
    }

    fn side_by_side<T: Sync>(
        &self,
        title: &'static str,
        items: &[T],
        jobs: usize,
        work: impl Fn(&T) -> Result<()> + Sync,
    ) {
        if items.is_empty() || self.must_stop() {
            return;
        }
        let style = ProgressStyle::with_template("{msg} [{wide_bar}] {pos}/{len}  {elapsed} ");
        let style = style.map_or_else(|_| ProgressStyle::default_bar(), |style| style.progress_chars("=> "));
        let bar = ProgressBar::new(items.len() as u64).with_style(style).with_message(title);
        bar.enable_steady_tick(Duration::from_millis(250));
        let next = AtomicUsize::new(0);
        let worker = || {
            while !self.must_stop()
                && let Some(item) = items.get(next.fetch_add(1, Ordering::Relaxed))
            {
                if let Err(failure) = work(item) {
                    let _ = self.failure.set(failure);
                }
                bar.inc(1);
            }
        };
        std::thread::scope(|scope| {
            for _ in 1..jobs.min(items.len()) {
                // Where the system refuses a thread, the others do its work.
                let _ = std::thread::Builder::new().spawn_scoped(scope, worker);
                std::thread::sleep(STAGGER);
            }
            worker();
        });
        bar.finish_and_clear();
    }

    fn exec(&self, submission: &Submission, folder: Option<&Path>, mut options: Vec<OsString>) -> Result<Finished> {
        options.extend(folder.map(|folder| option("--in", folder)));
        if self.request.is_sandboxed {
            let others = self.suite.submissions.iter().filter_map(|other| other.folder.as_ref());
            // A folder around this one cannot be hidden from it.
            let others = others.filter(|other| submission.folder.as_ref().is_none_or(|own| !own.starts_with(other)));
            let scripts = self.suite.scripts.iter().filter_map(|script| script.path.canonicalize().ok());
            options
                .extend(scripts.chain(others.cloned()).map(|path| option("--hide", &path)).chain(["--sandbox".into()]));
        }
        child::exec(self.suite, self.request, &options, || self.must_stop())
    }

    fn build(&self, submission: &Submission) -> Result<()> {
        let folder = submission.build_results();
        fs::create_dir_all(&folder.0).map_err(no_space)?;
        let options = vec![option("--build-only", &submission.built_copy())];
        let finished = self.exec(submission, submission.folder.as_deref(), options)?;
        if finished.status.success() || finished.was_stopped {
            return Ok(());
        }
        results::write(&Ending::path(&folder), &finished.ending()).map_err(no_space)
    }

    /// None if it was stopped.
    fn attempt(&self, submission: &Submission, script: &ScriptFile, folder: &ResultFolder) -> Result<Option<Attempt>> {
        let rules = Rules {
            script_name: shown(&script.path),
            is_lenient: self.request.is_lenient,
            is_read_only: self.suite.is_class || self.request.is_sandboxed,
        };
        fs::create_dir_all(&folder.0).and_then(|()| results::write(&folder.rules(), &rules)).map_err(no_space)?;
        let options = vec![option("--script", &script.path), option("--results", &folder.0), "--no-build".into()];
        let copy = (self.request.has_build && self.request.is_sandboxed).then(|| submission.built_copy());
        let finished = self.exec(submission, copy.as_deref().or(submission.folder.as_deref()), options)?;
        if finished.was_stopped {
            return Ok(None);
        }
        let is_refused = finished.status.code() == Some(2) && !folder.result(0).exists();
        let ending = finished.ending();
        // In a class, a program that is missing costs only its own submission's points.
        if is_refused && !self.suite.is_class {
            return Err(Failure::usage(ending.reason));
        }
        results::write(&Ending::path(folder), &ending).map_err(no_space)?;
        let mut attempt = Attempt { passed: Vec::new(), is_doubtful: false };
        for check in 0..script.checks.len() {
            let result: CheckResult = results::read(&folder.result(check)).unwrap_or_default();
            if let Verdict::BadScript(problem) = result.verdict {
                return Err(Failure::usage(problem));
            }
            attempt.passed.push(result.verdict == Verdict::Passed);
            attempt.is_doubtful |= result.was_short_of_cpu;
        }
        Ok(Some(attempt))
    }

    /// Other work can keep the machine busy too, so a doubtful verdict stands only when it repeats.
    fn retry(&self, submission: &Submission, script: &ScriptFile, mut passed: Vec<bool>) -> Result<()> {
        let (kept, fresh) = (submission.results(script), ResultFolder(submission.work.join("retry")));
        for _ in 0..MOST_RETRIES {
            let Some(attempt) = self.attempt(submission, script, &fresh)? else { break };
            fs::remove_dir_all(&kept.0).and_then(|()| fs::rename(&fresh.0, &kept.0)).map_err(no_space)?;
            if !attempt.is_doubtful || attempt.passed == passed {
                break;
            }
            passed = attempt.passed;
        }
        Ok(())
    }
}
