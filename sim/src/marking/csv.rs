//! The marks, for a spreadsheet.

use std::io::{self, Write};

use achro_support::narrow;
use csv::{Terminator, WriterBuilder};

use super::marks::Mark;
use super::suite::Suite;

pub fn write(suite: &Suite, file: &mut dyn Write) -> io::Result<()> {
    // Without this mark, Excel reads the file in the system's old encoding.
    file.write_all("\u{FEFF}".as_bytes())?;
    let mut sheet = WriterBuilder::new().terminator(Terminator::CRLF).from_writer(file);
    let headings = ["name", "points", "possible"].into_iter().chain(suite.checks.iter().map(|check| &*check.name));
    sheet.write_record(headings.map(as_text))?;
    for submission in &suite.submissions {
        let marks = suite.marks(submission);
        // An empty cell cannot be taken for a mark of 0.
        let total = if marks.contains(&Mark::Unmarked) { String::new() } else { suite.earned(&marks).to_string() };
        let cells = suite.checks.iter().zip(marks).map(|(check, mark)| match mark {
            Mark::Passed => check.points.to_string(),
            Mark::Failed => "0".into(),
            Mark::Unmarked => String::new(),
        });
        sheet
            .write_record([as_text(&submission.name), total, suite.possible().to_string()].into_iter().chain(cells))?;
    }
    sheet.flush()
}

/// A spreadsheet takes a cell that starts with one of these signs for a formula.
fn as_text(name: &str) -> String {
    if narrow(name).trim_start().starts_with(['=', '+', '-', '@']) { format!("'{name}") } else { name.to_owned() }
}
