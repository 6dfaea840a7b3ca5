//! `achro selftest`: walks a user through each output and input, and ends with a table.

mod checks;
mod dialog;

use achro_devices::{Device, ErrorKind};
use dialog::Dialog;

use crate::failure::{Failure, Result, say};
use crate::session::{self, Options, Purpose};

/// The motor is last, so that a spare `y` from an earlier question cannot start it.
const ORDER: [Device; 10] = {
    use Device::*;
    [Dot, Lcd, Fnd, Screen, Leds, Buzzer, Switches, Dip, Touch, Motor]
};

/// What became of one device, with a note for the table.
enum Verdict {
    Passed,
    Failed(String),
    Skipped(&'static str),
    Absent(String),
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
                Some(error) if error.kind() == ErrorKind::DriverNotLoaded => Verdict::Absent(error.to_string()),
                Some(error) => Verdict::Failed(error.to_string()),
                None if dialog.has_quit => Verdict::Skipped("stopped early"),
                None => match checks::check(found.device, &mut board, &mut dialog) {
                    // Nobody reads the output any more.
                    Err(failure) if failure.message.is_empty() => return Err(failure),
                    checked => checked.unwrap_or_else(|failure| Verdict::Failed(failure.message)),
                },
            };
            table.push((found.device, verdict));
        }
        say("\ndevice    result")?;
        for (device, verdict) in &table {
            let (result, note) = match verdict {
                Verdict::Passed => ("ok", ""),
                Verdict::Failed(note) => ("FAILED", note.as_str()),
                Verdict::Skipped(note) => ("skipped", *note),
                Verdict::Absent(note) => ("absent", note.as_str()),
            };
            say(format!("{device:9} {result:8} {note}").trim_end())?;
        }
        let failed = table.iter().any(|(_, verdict)| matches!(verdict, Verdict::Failed(_)));
        if failed { Err(Failure::silent(1)) } else { Ok(()) }
    })
}
