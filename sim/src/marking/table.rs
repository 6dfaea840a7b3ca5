//! What `achro test` prints at the end.

use std::io::{IsTerminal, stdout};

use achro_support::failure::{Result, say};

use super::marks::Mark;
use super::report::inert;
use super::suite::{Submission, Suite};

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
        Mark::Unmarked => "2",
    };
    format!("\x1b[{style}m{text}\x1b[0m")
}

fn print_one(suite: &Suite, submission: &Submission) -> Result<()> {
    let mut last_explanation = String::new();
    for (index, check) in suite.checks.iter().enumerate() {
        let outcome = suite.marked(submission, index);
        if outcome.mark != Mark::Failed || outcome.explanation == last_explanation {
            continue;
        }
        say(format_args!("{} {}\n{}", colored(Mark::Failed, "Failed:"), check.name, inert(&outcome.explanation)))?;
        let output = inert(&outcome.result.output);
        let lines: Vec<_> = output.lines().collect();
        // A compiler's first message matters most.
        let shown = if outcome.has_begun { &lines[lines.len().saturating_sub(OUTPUT_LINES)..] } else { &lines };
        if !shown.is_empty() {
            say(format_args!("  The output:\n    {}", shown.join("\n    ")))?;
        }
        say("")?;
        last_explanation = outcome.explanation;
    }
    let marks = suite.marks(submission);
    for (check, &mark) in suite.checks.iter().zip(&marks) {
        let points =
            format!("{}/{}", if mark == Mark::Passed { check.points } else { Default::default() }, check.points);
        say(format_args!("{} {points:>7}  {}", colored(mark, &format!("{:7}", mark.word())), check.name))?;
    }
    let passed = marks.iter().filter(|&&mark| mark == Mark::Passed).count();
    let (earned, possible) = (suite.earned(&marks), suite.possible());
    say(format_args!("\nChecks passed: {passed} of {}. Points: {earned} of {possible}.", marks.len()))
}

fn print_class(suite: &Suite) -> Result<()> {
    let count = suite.checks.len();
    let mut passes = vec![0; count];
    let mut has_failures = false;
    for submission in &suite.submissions {
        let marks = suite.marks(submission);
        for (passes, &mark) in passes.iter_mut().zip(&marks) {
            *passes += usize::from(mark == Mark::Passed);
        }
        if let Some(first) = marks.iter().position(|&mark| mark == Mark::Failed) {
            say(format_args!("{}: {}", submission.name, inert(suite.marked(submission, first).summary())))?;
            has_failures = true;
        }
    }
    say(format_args!("{}check  passed  name", if has_failures { "\n" } else { "" }))?;
    for ((check, passes), number) in suite.checks.iter().zip(passes).zip(1..) {
        say(format_args!("{number:5} {:>7}  {}", format!("{passes}/{}", suite.submissions.len()), check.name))?;
    }
    // Names come last, since their width in a terminal is not known.
    let width = count.to_string().len() + 1;
    let numbers: String = (1..=count).map(|number| format!("{number:width$}")).collect();
    say(format_args!("\n{:>11} {numbers}  name", "points"))?;
    for submission in &suite.submissions {
        let marks = suite.marks(submission);
        let cell = |&mark| {
            let sign = match mark {
                Mark::Passed => '.',
                Mark::Failed => 'F',
                Mark::Unmarked => '?',
            };
            colored(mark, &format!("{sign:>width$}"))
        };
        let points = format!("{}/{}", suite.earned(&marks), suite.possible());
        say(format_args!("{points:>11} {}  {}", marks.iter().map(cell).collect::<String>(), submission.name))?;
    }
    Ok(())
}
