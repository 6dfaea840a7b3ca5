//! What `achro test` is asked to do.

use std::path::{Path, PathBuf};

use achro_support::failure::Result;

use crate::job::Job;

pub struct Request<'a> {
    /// Scripts, and folders of them.
    pub scripts: Vec<PathBuf>,
    /// A class's folders and archives. Without any, the job's own project is marked.
    pub submissions: Vec<PathBuf>,
    /// What every build and run has in common.
    pub job: &'a Job,
    /// Gives that job for the project in another folder.
    pub place: &'a (dyn Fn(&Path) -> Result<Job> + Sync),
    /// The paths of the project's kernel modules, from its folder.
    pub modules: Vec<&'a Path>,
    /// How many jobs run at once.
    pub jobs: Option<usize>,
    pub trace: Option<PathBuf>,
    pub junit: Option<PathBuf>,
    pub csv: Option<PathBuf>,
    pub html: Option<PathBuf>,
    /// The folder for a page for each submission.
    pub feedback: Option<PathBuf>,
}
