//! `--record`: a run's inputs, written as they happen, as a script that replays it.

use std::io::{self, Write};
use std::path::Path;
use std::time::Duration;

use serde_json::Value;

use super::event::Happening;
use super::script_writer::ScriptWriter;
use crate::options::Recording;
use crate::output_file::{Kind, OutputFile};
use achro_support::failure::{Failure, Result};
use achro_support::shown;

pub struct Recorder {
    file: OutputFile,
    writer: ScriptWriter,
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
        Ok(Self { file, writer: ScriptWriter::of_inputs(replay_command), outcome: Ok(()) })
    }

    pub fn note(&mut self, time: Duration, happening: Happening) {
        self.writer.note(time, happening);
        if self.outcome.is_ok() {
            self.outcome = self.file.write_all(self.writer.take_text().as_bytes());
        }
    }

    /// The last line gives the state that a replay reaches.
    pub fn finish(mut self, time: Duration, state: Option<Value>) -> Result<()> {
        let rest = self.writer.finish(time) + &state.map_or(String::new(), |state| format!("# final state: {state}\n"));
        let outcome = self.outcome.and_then(|()| self.file.write_all(rest.as_bytes()));
        self.file.finish(outcome)
    }
}
