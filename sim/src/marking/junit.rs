//! JUnit XML: a suite for each submission, and a case for each check.

use std::io::{self, Write};

use quick_xml::Writer;
use quick_xml::events::{BytesDecl, BytesText, Event};

use super::marks::{Mark, Marked};
use super::report::inert;
use super::suite::{Submission, Suite};

type Xml<'a> = Writer<&'a mut dyn Write>;

pub fn write(suite: &Suite, file: &mut dyn Write) -> io::Result<()> {
    let mut xml = Writer::new_with_indent(file, ' ', 2);
    xml.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
    let counts = counts(suite.submissions.iter().flat_map(|submission| suite.marks(submission)));
    xml.create_element("testsuites")
        .with_attribute(("name", "achro test"))
        .with_attributes(counts.iter().take(3).map(|(name, count)| (*name, count.as_str())))
        .write_inner_content(|xml| suite.submissions.iter().try_for_each(|one| write_submission(xml, suite, one)))?;
    writeln!(xml.get_mut())
}

fn counts(marks: impl IntoIterator<Item = Mark>) -> [(&'static str, String); 4] {
    let (mut tests, mut failures, mut skipped) = (0, 0, 0);
    for mark in marks {
        tests += 1;
        failures += usize::from(mark == Mark::Failed);
        skipped += usize::from(mark == Mark::Unmarked);
    }
    [("tests", tests), ("failures", failures), ("errors", 0), ("skipped", skipped)]
        .map(|(name, count)| (name, count.to_string()))
}

fn write_submission(xml: &mut Xml, suite: &Suite, submission: &Submission) -> io::Result<()> {
    let name = inert(&submission.name);
    xml.create_element("testsuite")
        .with_attribute(("name", &*name))
        .with_attributes(counts(suite.marks(submission)).iter().map(|(name, count)| (*name, count.as_str())))
        .write_inner_content(|xml| {
            for (index, check) in suite.checks.iter().enumerate() {
                let outcome = suite.marked(submission, index);
                let seconds = format!("{:.3}", (outcome.result.end_ms - outcome.result.start_ms) as f64 / 1000.0);
                xml.create_element("testcase")
                    .with_attributes([("name", &*inert(&check.name)), ("classname", &name), ("time", &seconds)])
                    .write_inner_content(|xml| write_outcome(xml, &outcome))?;
            }
            Ok(())
        })?;
    Ok(())
}

fn write_outcome(xml: &mut Xml, outcome: &Marked) -> io::Result<()> {
    if outcome.mark == Mark::Failed {
        xml.create_element("failure")
            .with_attribute(("message", &*inert(outcome.summary())))
            .write_text_content(BytesText::new(&inert(&outcome.explanation)))?;
    } else if outcome.mark == Mark::Unmarked {
        xml.create_element("skipped").with_attribute(("message", "achro test was interrupted")).write_empty()?;
    }
    if !outcome.result.output.is_empty() {
        xml.create_element("system-out").write_text_content(BytesText::new(&inert(&outcome.result.output)))?;
    }
    Ok(())
}
