//! `--trace`: each input and each change as a line of JSON.

use std::io::{self, BufWriter, Write};
use std::path::Path;
use std::time::Duration;

use achro_support::failure::{Failure, Result};
use achro_support::shown;

use super::event::{Event, Happening, INPUT};
use crate::options::Options;
use crate::output_file::{Kind, OutputFile};

pub struct Trace {
    file: BufWriter<OutputFile>,
    /// The first error. The run goes on, and the person hears of it at the end.
    outcome: io::Result<()>,
}

impl Trace {
    pub fn create(path: &Path, options: &Options) -> Result<Self> {
        let recording = options.record.as_ref().map(|recording| &recording.path);
        for (other, what) in [(options.script.as_ref(), "script"), (recording, "recording")] {
            if path.canonicalize().is_ok_and(|path| other.and_then(|other| other.canonicalize().ok()) == Some(path)) {
                let path = shown(path);
                return Err(Failure::usage(format!("{path}: --trace would overwrite the {what}. Name another file.")));
            }
        }
        let file = OutputFile::create(path, Kind::Trace)?;
        Ok(Self { file: BufWriter::new(file), outcome: Ok(()) })
    }

    pub fn note(&mut self, time: Duration, happening: Happening) {
        let (device, value) = match happening {
            Happening::FirstValue { reading, value } | Happening::Change { reading, value } => (reading, value.into()),
            Happening::Input(action) => (INPUT, action.to_string()),
            _ => return,
        };
        let event = &Event { ms: time.as_millis() as u64, device: device.into(), value };
        if self.outcome.is_ok() {
            self.outcome =
                serde_json::to_writer(&mut self.file, event).map_err(Into::into).and_then(|()| writeln!(self.file));
        }
    }

    pub fn flush(&mut self) {
        if self.outcome.is_ok() {
            self.outcome = self.file.flush();
        }
    }

    pub fn finish(mut self) -> Result<()> {
        self.flush();
        self.file.into_parts().0.finish(self.outcome)
    }
}
