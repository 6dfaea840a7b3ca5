//! What `achro test` prints at the end.

use std::io::{IsTerminal, stdout};

use achro_support::failure::{Result, say};

use super::inert::inert;
use crate::marking::marks::Marked;
use crate::marking::suite::{Mark, Submission, Suite};

/// How many of the last lines of a failed check's output are shown.
const OUTPUT_LINES: usize = 8;

pub fn print(suite: &Suite) -> Result<()> {
    if let [only] = &suite.submissions[..] { print_one(suite, only) } else { print_class(suite) }
}

fn colored(mark: Mark, text: &str) -> String {
    if !stdout().is_terminal() || std::env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty()) {
        return text.to_owned();
    }
    let style = match mark {
        Mark::Passed => "32",
        Mark::Failed => "1;31",
        Mark::Unmarked => "1;33",
    };
    format!("\x1b[{style}m{text}\x1b[0m")
}

fn print_one(suite: &Suite, submission: &Submission) -> Result<()> {
    if let Some(folder) = submission.folder_used.get() {
        say(format_args!("The project is in {folder}.\n"))?;
    }
    let (mut last_explanation, mut last_hints) = Default::default();
    for (index, check) in suite.checks.iter().enumerate() {
        let marked = suite.marked(submission, index);
        if marked.mark == Mark::Passed || marked.explanation == last_explanation {
            continue;
        }
        let heading = colored(marked.mark, if marked.mark == Mark::Failed { "Failed:" } else { "No mark:" });
        say(format_args!("{heading} {}\n{}", check.name, inert(&marked.explanation)))?;
        let output = inert(&marked.result.output);
        let lines: Vec<_> = output.lines().collect();
        // A compiler's first message matters most.
        let shown = if marked.has_begun { &lines[lines.len().saturating_sub(OUTPUT_LINES)..] } else { &lines };
        if !shown.is_empty() {
            say(format_args!("  The output:\n    {}", shown.join("\n    ")))?;
        }
        for hint in marked.hints.iter().filter(|_| marked.hints != last_hints) {
            say(format_args!("  Hint: {}", inert(hint)))?;
        }
        say("")?;
        (last_explanation, last_hints) = (marked.explanation, marked.hints);
    }
    let marks = suite.marks(submission);
    for (check, &mark) in suite.checks.iter().zip(marks) {
        let word = colored(mark, ["passed ", "failed ", "no mark"][mark as usize]);
        say(format_args!("{word} {:>7}  {}", check.score(mark), check.name))?;
    }
    let passed = marks.iter().filter(|&&mark| mark == Mark::Passed).count();
    let points = suite.score(submission).replace('/', " of ");
    say(format_args!("\nChecks passed: {passed} of {}. Points: {points}.", marks.len()))
}

/// One line on a check that has not passed.
fn reason(marked: &Marked) -> String {
    let hint = marked.hints.first().and_then(|hint| hint.lines().next());
    inert(&hint.map_or_else(|| marked.summary().into(), |hint| format!("{} Hint: {hint}", marked.summary())))
}

fn print_class(suite: &Suite) -> Result<()> {
    let mut has_failures = false;
    for submission in suite.submissions.iter().filter(|submission| suite.why_no_points(submission).is_none()) {
        if let Some(first) = suite.first(submission, Mark::Failed) {
            say(format_args!("{}: {}", submission.name, reason(&first)))?;
            has_failures = true;
        }
    }
    say(format_args!("{}check  passed  name", if has_failures { "\n" } else { "" }))?;
    for (index, check) in suite.checks.iter().enumerate() {
        let passed = format!("{}/{}", suite.count(index, Mark::Passed), suite.submissions.len());
        say(format_args!("{:5} {passed:>7}  {}", index + 1, check.name))?;
    }
    // Names come last, since their width in a terminal is not known.
    let width = suite.checks.len().to_string().len() + 1;
    let numbers: String = (1..=suite.checks.len()).map(|number| format!("{number:width$}")).collect();
    say(format_args!("\n{:>11} {numbers}  name", "points"))?;
    for submission in &suite.submissions {
        let cell = |&mark: &Mark| colored(mark, &format!("{:>width$}", mark.sign()));
        let cells: String = suite.marks(submission).iter().map(cell).collect();
        let folder = submission.folder_used.get().map(|folder| format!(" (in {folder})")).unwrap_or_default();
        let why = suite.why_no_points(submission).map(|marked| format!(": {}", reason(&marked))).unwrap_or_default();
        say(format_args!("{:>11} {cells}  {}{folder}{why}", suite.score(submission), submission.name))?;
    }
    Ok(())
}
