//! `--record`: a run's inputs, written as they happen, as a script that replays it.

use std::io::{self, Write};
use std::path::Path;

use serde_json::Value;

use super::action::Action;
use super::action::LONGEST_WAIT_MS;
use crate::options::Recording;
use crate::output_file::{Kind, OutputFile};
use achro_support::failure::{Failure, Result};
use achro_support::shown;

pub struct Recorder {
    file: OutputFile,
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
        let file = OutputFile::create(path, Kind::Recording)?;
        let mut recorder = Self { file, written_ms: 0, outcome: Ok(()) };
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
        self.file.finish(self.outcome)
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
