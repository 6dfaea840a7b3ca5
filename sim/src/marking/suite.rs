//! What is to be run: the scripts with their checks, and the submissions.

use std::collections::BTreeMap;
use std::fs;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use achro_devices::mock::MockKit;
use achro_support::failure::{Failure, Result, tell};
use achro_support::{Region, shown};

use super::intake::{is_archive, readable};
use super::request::Request;
use crate::files::scratch::Scratch;
use crate::outcome::Outcome;
use crate::printed::region_of;
use crate::results::{Points, ResultFolder};
use crate::script::Script;

pub struct ScriptFile {
    pub path: PathBuf,
    /// It and the files that it includes.
    pub files: Vec<PathBuf>,
    /// Its places among the suite's checks.
    pub checks: Range<usize>,
    /// Its place among the scripts.
    pub index: usize,
}

pub struct Check {
    /// No other check has the same.
    pub name: String,
    pub points: Points,
    pub script: usize,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Mark {
    Passed,
    Failed,
    /// Nothing is known about the program: achro or the machine has failed, or was interrupted.
    Unmarked,
}

impl Mark {
    pub const ALL: [Self; 3] = [Self::Passed, Self::Failed, Self::Unmarked];

    pub fn sign(self) -> char {
        ['.', 'F', '?'][self as usize]
    }
}

pub struct Submission {
    /// As it was given.
    pub name: String,
    /// Its folder or archive, without links. None for the project itself.
    pub source: Option<PathBuf>,
    /// The private folder for its results.
    pub work: PathBuf,
    /// The way to its project, if that is in an inner folder or an archive.
    pub folder_used: OnceLock<String>,
    /// Set if it has not come as far as a run.
    pub build: OnceLock<Outcome>,
    /// For each script, once that has run.
    pub runs: Vec<OnceLock<Outcome>>,
    pub marks: OnceLock<Vec<Mark>>,
}

impl Submission {
    /// What a build that has failed has printed.
    pub fn build_output(&self) -> PathBuf {
        self.work.join("build.txt")
    }

    pub fn results(&self, script: &ScriptFile) -> ResultFolder {
        ResultFolder(self.work.join(script.index.to_string()))
    }
}

pub struct Suite {
    pub scripts: Vec<ScriptFile>,
    pub checks: Vec<Check>,
    pub submissions: Vec<Submission>,
    pub is_class: bool,
    /// Like the one that each run has.
    pub kit: MockKit,
    /// The code of the pages' language.
    pub language: String,
    /// Whose encoding a name has that is not UTF-8.
    pub region: Region,
    _work: Scratch,
}

impl Suite {
    /// Every script is checked whole before anything runs.
    pub fn gather(kit: &MockKit, request: &Request) -> Result<Self> {
        let (mut scripts, mut checks) = (Vec::new(), Vec::new());
        for (index, path) in script_files(&request.scripts)?.into_iter().enumerate() {
            let script = Script::open_for_marking(&path, kit)?;
            let (files, mut named) = (script.files(), script.checks);
            if named.is_empty() {
                named.push((shown(path.file_stem().unwrap_or_default().as_ref()), Points::ONE));
            }
            scripts.push(ScriptFile { path, files, checks: checks.len()..checks.len() + named.len(), index });
            checks.extend(named.into_iter().map(|(name, points)| Check { name, points, script: index }));
        }
        number_repeated_names(&mut checks);
        let (work, region) = (Scratch::new()?, region_of(&request.job.language, kit));
        let submission = |(index, (name, source)): (usize, _)| Submission {
            name,
            source,
            work: work.path().join(index.to_string()),
            folder_used: OnceLock::new(),
            marks: OnceLock::new(),
            build: OnceLock::new(),
            runs: vec![OnceLock::new(); scripts.len()],
        };
        let submissions: Vec<_> =
            sources(&request.submissions, region)?.into_iter().enumerate().map(submission).collect();
        if request.trace.is_some() && scripts.len() * submissions.len() > 1 {
            return Err(Failure::usage("--trace holds one run. Name one script, and at most one folder."));
        }
        Ok(Self {
            scripts,
            checks,
            submissions,
            is_class: !request.submissions.is_empty(),
            kit: kit.clone(),
            language: request.job.language.clone(),
            region,
            _work: work,
        })
    }

    pub fn possible(&self) -> Points {
        self.checks.iter().map(|check| check.points).sum()
    }
}

fn script_files(given: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for path in given {
        if path.is_dir() {
            files.extend(scripts_in(path)?);
        } else if path == Path::new("-") || path.metadata().is_ok_and(|metadata| !metadata.is_file()) {
            return Err(Failure::usage(format!(
                "{}: a script is read more than once. Save it as a file.",
                shown(path)
            )));
        } else {
            files.push(path.clone());
        }
    }
    Ok(without_repeats(files))
}

fn scripts_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let refuse = |problem: String| Failure::usage(format!("{}: {problem}", shown(folder)));
    let entries =
        fs::read_dir(folder).map_err(|error| refuse(format!("cannot read it: {error}. Check its rights.")))?;
    // Editors and macOS leave hidden files with the same ending.
    let visible = entries.flatten().filter(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
    let is_script = |path: &PathBuf| path.extension().is_some_and(|end| end.eq_ignore_ascii_case("script"));
    let mut found: Vec<_> = visible.map(|entry| entry.path()).filter(is_script).collect();
    found.sort();
    if found.is_empty() {
        return Err(refuse("it has no *.script file. Name a script, or a folder of them.".into()));
    }
    Ok(found)
}

fn without_repeats(mut paths: Vec<PathBuf>) -> Vec<PathBuf> {
    let mut seen = std::collections::BTreeSet::new();
    paths.retain(|path| seen.insert(path.canonicalize().unwrap_or_else(|_| path.clone())));
    paths
}

/// A name is a column's heading, and CI tells tests apart by it.
fn number_repeated_names(checks: &mut [Check]) {
    let mut counts = BTreeMap::<String, usize>::new();
    for check in checks {
        while let Some(count) = counts.get_mut(&check.name) {
            *count += 1;
            check.name = format!("{} ({count})", check.name);
        }
        counts.insert(check.name.clone(), 1);
    }
}

/// Each submission's name and source.
fn sources(given: &[PathBuf], region: Region) -> Result<Vec<(String, Option<PathBuf>)>> {
    if given.is_empty() {
        let here = std::env::current_dir().unwrap_or_default();
        let name = here.file_name().map_or(".".into(), |name| readable(name.as_ref(), region));
        return Ok(vec![(name, None)]);
    }
    let mut found = Vec::new();
    for path in given {
        let name = readable(path, region);
        let source = path.canonicalize().map_err(|error| {
            Failure::usage(format!("{name}: {error}. After --each, name folders or archives that exist."))
        })?;
        if source.is_dir() || (source.is_file() && is_archive(path)) {
            found.push((name, Some(source)));
        } else {
            tell(format_args!("warning: {name} is neither a folder nor an archive, and is left out."));
        }
    }
    if found.is_empty() {
        return Err(Failure::usage("--each has been given no folder or archive. Put the scripts before it."));
    }
    Ok(found)
}
