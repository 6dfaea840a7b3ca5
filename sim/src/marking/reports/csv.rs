//! The marks, for a spreadsheet.

use std::io::{self, Write};

use achro_support::narrow;
use csv::{Terminator, WriterBuilder};

use super::inert::inert;
use crate::marking::suite::{Mark, Suite};

/// Excel shows a longer number as 2.02E+11, and saves it so.
const MOST_DIGITS: usize = 11;
const MONTHS: &str = "january february march april may june july august september october november december";
/// The other words of a number, a date or a time.
const UNITS: &str = "e t a p am pm 년 월 일 시 분 초 오전 오후 年 月 日 时 分 秒 上午 下午";

pub fn write(suite: &Suite, file: &mut dyn Write) -> io::Result<()> {
    // Without this mark, Excel reads the file in the system's old encoding.
    file.write_all("\u{FEFF}".as_bytes())?;
    let mut sheet = WriterBuilder::new().terminator(Terminator::CRLF).from_writer(file);
    let has_notes = suite.submissions.iter().any(|submission| suite.marks(submission).contains(&Mark::Unmarked));
    let headings = ["name", "points", "possible"].into_iter().chain(suite.checks.iter().map(|check| &*check.name));
    sheet.write_record(headings.chain(has_notes.then_some("why no mark")).map(as_text))?;
    for submission in &suite.submissions {
        // An empty cell cannot be taken for a mark of 0.
        let total = suite.total(submission).map(|points| points.to_string()).unwrap_or_default();
        let cells = suite.checks.iter().zip(suite.marks(submission)).map(|(check, mark)| match mark {
            Mark::Passed => check.points.to_string(),
            Mark::Failed => "0".into(),
            Mark::Unmarked => String::new(),
        });
        let note = || suite.first(submission, Mark::Unmarked).map(|marked| as_text(&inert(marked.summary())));
        let note = has_notes.then(|| note().unwrap_or_default());
        let start = [as_text(&submission.name), total, suite.possible().to_string()];
        sheet.write_record(start.into_iter().chain(cells).chain(note))?;
    }
    sheet.flush()
}

/// With a `'` before what a spreadsheet would take for a formula, or would change as a number, a date or a truth value.
fn as_text(name: &str) -> String {
    let plain = narrow(name).trim().to_lowercase();
    let is_safe_number =
        name.bytes().all(|byte| byte.is_ascii_digit()) && name.len() <= MOST_DIGITS && !name.starts_with('0');
    let is_unit = |word: &str| {
        let is_month = word.len() >= 3 && MONTHS.split(' ').any(|month| month.starts_with(word));
        word.is_empty() || is_month || UNITS.split(' ').any(|unit| unit == word)
    };
    let is_value =
        plain.contains(|c: char| c.is_ascii_digit()) && plain.split(|c: char| !c.is_alphabetic()).all(is_unit);
    let is_special = plain.starts_with(['=', '+', '-', '@', '#']) || plain == "true" || plain == "false";
    if is_special || (is_value && !is_safe_number) { format!("'{name}") } else { name.to_owned() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_a_spreadsheet_would_change_gets_an_apostrophe() {
        let changed =
            "0071234 202312345678901234 202312345678 3-1 1/2 1.10 1e5 MAR1 3월1일 12:30 (1) 50% ００７ TRUE =1+1 ＝A1";
        for name in changed.split(' ') {
            assert_eq!(as_text(name), format!("'{name}"));
        }
        for name in ["20231234", "class/0071234", "s1", "2023_김민준", "May", "0071234.zip", "3 presses"] {
            assert_eq!(as_text(name), name);
        }
    }
}
