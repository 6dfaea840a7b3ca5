//! One page with all that has happened. It has no script and loads nothing.

use std::fs;
use std::io::{self, Write};

use data_encoding::BASE64;

use super::marks::{Mark, Marked};
use super::report::escaped;
use super::suite::{Submission, Suite};
use super::timeline;
use crate::results::Shot;
use crate::script::EVENTS_HEADING;

const HEAD: &str = r#"<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<title>achro test</title>"#;

fn class(mark: Mark) -> String {
    mark.word().replace(' ', "-")
}

pub fn write(suite: &Suite, page: &mut dyn Write) -> io::Result<()> {
    writeln!(page, "{HEAD}\n<style>\n{}</style>\n<h1>achro test</h1>", include_str!("report.css"))?;
    if suite.submissions.len() > 1 {
        write_overview(suite, page)?;
    }
    for (number, submission) in suite.submissions.iter().enumerate() {
        write_submission(suite, submission, number, page)?;
    }
    writeln!(page, "</html>")
}

fn write_overview(suite: &Suite, page: &mut dyn Write) -> io::Result<()> {
    write!(page, "<div class=\"wide\"><table class=\"overview\">\n<tr><th>Name<th>Points")?;
    for check in &suite.checks {
        write!(page, "<th>{}", escaped(&check.name))?;
    }
    for (number, submission) in suite.submissions.iter().enumerate() {
        let (marks, name) = (suite.marks(submission), escaped(&submission.name));
        write!(page, "\n<tr><th><a href=\"#s{number}\">{name}</a><td>{}/{}", suite.earned(&marks), suite.possible())?;
        for (index, mark) in marks.into_iter().enumerate() {
            write!(page, "<td class=\"{}\"><a href=\"#s{number}-{index}\">{}</a>", class(mark), mark.word())?;
        }
    }
    writeln!(page, "\n</table></div>")
}

fn write_submission(suite: &Suite, submission: &Submission, number: usize, page: &mut dyn Write) -> io::Result<()> {
    let (name, earned, possible) =
        (escaped(&submission.name), suite.earned(&suite.marks(submission)), suite.possible());
    writeln!(page, "<section id=\"s{number}\">\n<h2>{name} <small>{earned} of {possible} points</small></h2>")?;
    for (index, check) in suite.checks.iter().enumerate() {
        let outcome = suite.marked(submission, index);
        let (class, word, name) = (class(outcome.mark), outcome.mark.word(), escaped(&check.name));
        let (open, points) = match outcome.mark {
            Mark::Passed => ("", check.points),
            Mark::Failed => (" open", Default::default()),
            Mark::Unmarked => ("", Default::default()),
        };
        writeln!(page, "<details id=\"s{number}-{index}\"{open}>")?;
        writeln!(
            page,
            "<summary><b class=\"{class}\">{word}</b> {name} <small>{points}/{}</small></summary>",
            check.points
        )?;
        write_outcome(&outcome, page)?;
        writeln!(page, "</details>")?;
    }
    writeln!(page, "</section>")
}

fn write_outcome(outcome: &Marked, page: &mut dyn Write) -> io::Result<()> {
    let result = &outcome.result;
    if outcome.mark == Mark::Failed {
        writeln!(page, "<p class=\"why\">{}</p>", escaped(outcome.summary()))?;
        // The timeline below has these events.
        let lines = outcome.explanation.lines().skip(1).take_while(|line| !line.trim().starts_with(EVENTS_HEADING));
        let details: Vec<_> = lines.map(|line| line.strip_prefix("  ").unwrap_or(line)).collect();
        if !details.is_empty() {
            writeln!(page, "<pre>{}</pre>", escaped(&details.join("\n")))?;
        }
    }
    for warning in &result.warnings {
        writeln!(page, "<p class=\"note\">Warning: {}</p>", escaped(warning))?;
    }
    if !outcome.pictures.is_empty() {
        write_kit(outcome, page)?;
    }
    if outcome.has_begun {
        timeline::write(result, page)?;
    }
    if !result.output.is_empty() {
        writeln!(page, "<h3>Output</h3>\n<pre class=\"output\">\n{}</pre>", escaped(&result.output))?;
    } else if outcome.has_begun {
        writeln!(page, "<h3>Output</h3>\n<p>The program printed nothing in this check.</p>")?;
    }
    Ok(())
}

fn write_kit(outcome: &Marked, page: &mut dyn Write) -> io::Result<()> {
    writeln!(page, "<h3>The kit at the failure</h3>\n<div class=\"kit\">")?;
    for (shot, path) in &outcome.pictures {
        let (class, what) = match shot {
            Shot::Screen => ("screen", "The screen"),
            Shot::Panel => ("panel", "The panel"),
            Shot::Difference => ("difference", "The expected screen, the actual one, and the differences in magenta"),
        };
        let data = BASE64.encode(&fs::read(path)?);
        writeln!(page, "<img class=\"{class}\" alt=\"{what}\" src=\"data:image/png;base64,{data}\">")?;
    }
    writeln!(page, "<table>")?;
    for (name, meaning) in &outcome.result.readings {
        writeln!(page, "<tr><th>{}<td>{}", escaped(name), escaped(meaning))?;
    }
    writeln!(page, "</table>\n</div>")
}
