//! `achro selftest`: walks a user through each output and input, and ends with a table.

mod checks;
mod dialog;

use achro_devices::{Device, ErrorKind};
use dialog::Dialog;
use serde_json::{Value, json};

use super::card::{self, Phrase};
use crate::failure::{Failure, Result, say};
use crate::session::{self, Options, Purpose};

/// The motor is last, so that a spare `y` from an earlier question cannot start it.
const ORDER: [Device; 11] = {
    use Device::*;
    [Dot, Lcd, Fnd, Screen, Leds, Buzzer, Switches, Dip, Touch, Keys, Motor]
};

/// What became of one device, with a note for the table.
enum Verdict {
    Passed,
    Failed(Phrase),
    Skipped(Phrase),
    Absent(Phrase),
}

impl Verdict {
    fn stopped() -> Self {
        Self::Skipped(Phrase::new("note.stopped", "stopped early"))
    }

    /// Its key on the page, its word in the terminal, and its note.
    fn parts(&self) -> (&'static str, &'static str, Option<&Phrase>) {
        match self {
            Self::Passed => ("passed", "ok", None),
            Self::Failed(note) => ("failed", "FAILED", Some(note)),
            Self::Skipped(note) => ("skipped", "skipped", Some(note)),
            Self::Absent(note) => ("absent", "absent", Some(note)),
        }
    }
}

pub fn run(options: &Options) -> Result<()> {
    super::io::block_suspend_signals();
    session::run(options, Purpose::Dialog, |session| {
        let mut board = session.board()?;
        let mut dialog = Dialog::new(session, options);
        say(format!("Testing the {}. Keys: y yes, n no, s skip, q stop.", board.kind()))?;
        let mut table = Vec::new();
        let diagnoses = board.diagnose();
        for found in ORDER.iter().filter_map(|&device| diagnoses.iter().find(|found| found.device == device)) {
            let verdict = match &found.error {
                Some(error) if error.kind() == ErrorKind::DriverNotLoaded => {
                    Verdict::Absent(Phrase::new("", error.to_string()))
                }
                Some(error) => Verdict::Failed(Phrase::new("", error.to_string())),
                None if dialog.has_quit => Verdict::stopped(),
                None => match checks::check(found.device, &mut board, &mut dialog) {
                    // Nobody reads the output any more.
                    Err(failure) if failure.message.is_empty() => return Err(failure),
                    checked => checked.unwrap_or_else(|failure| Verdict::Failed(Phrase::new("", failure.message))),
                },
            };
            table.push((found.device, verdict));
        }
        card::show(|| {
            let row = |(device, verdict): &(Device, Verdict)| {
                let (result, _, note) = verdict.parts();
                json!({ "device": device.name(), "result": result, "note": note.map(Phrase::to_json) })
            };
            json!({ "phrase": Phrase::new("test.table", "").to_json(), "rows": table.iter().map(row).collect::<Value>() })
        });
        say("\ndevice    result")?;
        for (device, verdict) in &table {
            let (_, result, note) = verdict.parts();
            let note = note.map_or("", |note| &note.text);
            say(format!("{device:9} {result:8} {note}").trim_end())?;
        }
        let failed = table.iter().any(|(_, verdict)| matches!(verdict, Verdict::Failed(_)));
        if failed { Err(Failure::silent(1)) } else { Ok(()) }
    })
}
