//! `--record`: a run's inputs, written as they happen, as a script that replays it.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use serde_json::Value;

use super::action::Action;
use super::action::LONGEST_WAIT_MS;
use crate::options::Recording;
use achro_support::failure::{Failure, Result};
use achro_support::shown;

pub struct Recorder {
    path: PathBuf,
    file: File,
    written_ms: u64,
    /// The first error. The game goes on, and the person hears of it at the end.
    outcome: io::Result<()>,
}

impl Recorder {
    pub fn create(Recording { path, replay_command }: &Recording, script: Option<&Path>) -> Result<Self> {
        let same_file =
            |script: &Path| script.canonicalize().is_ok_and(|script| path.canonicalize().ok() == Some(script));
        if script.is_some_and(same_file) {
            return Err(Failure::usage(format!(
                "{}: --record would overwrite the script. Name another file.",
                shown(path)
            )));
        }
        let file = File::create(path).map_err(|error| Failure::usage(cannot_write(path, &error)))?;
        let mut recorder = Self { path: path.to_owned(), file, written_ms: 0, outcome: Ok(()) };
        recorder.write(format!("# {replay_command}"));
        Ok(recorder)
    }

    pub fn note(&mut self, elapsed_ms: u64, action: &Action) {
        self.wait_until(elapsed_ms);
        self.write(action.to_string());
    }

    /// The last line gives the state that a replay reaches.
    pub fn finish(mut self, elapsed_ms: u64, state: Option<Value>) -> Result<()> {
        self.wait_until(elapsed_ms);
        if let Some(state) = state {
            self.write(format!("# final state: {state}"));
        }
        self.outcome.map_err(|error| Failure::runtime(cannot_write(&self.path, &error)))
    }

    fn wait_until(&mut self, elapsed_ms: u64) {
        while self.written_ms < elapsed_ms {
            let wait = (elapsed_ms - self.written_ms).min(LONGEST_WAIT_MS);
            self.write(format!("wait {wait}"));
            self.written_ms += wait;
        }
    }

    fn write(&mut self, line: String) {
        if self.outcome.is_ok() {
            self.outcome = self.file.write_all((line + "\n").as_bytes());
        }
    }
}

fn cannot_write(path: &Path, error: &io::Error) -> String {
    format!("{}: cannot write the recording: {error}. Name a file in a folder that you can write to.", shown(path))
}
