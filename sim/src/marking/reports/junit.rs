//! JUnit XML: a suite for each submission, and a case for each check.

use std::io::{self, Write};

use quick_xml::Writer;
use quick_xml::events::{BytesDecl, BytesText, Event};

use super::inert::inert;
use crate::marking::marks::Marked;
use crate::marking::suite::{Mark, Submission, Suite};

type Xml<'a> = Writer<&'a mut dyn Write>;

pub fn write(suite: &Suite, file: &mut dyn Write) -> io::Result<()> {
    let mut xml = Writer::new_with_indent(file, ' ', 2);
    xml.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
    let counts = counts(suite.submissions.iter().flat_map(|submission| suite.marks(submission)));
    xml.create_element("testsuites")
        .with_attribute(("name", "achro test"))
        .with_attributes(counts.iter().map(|(name, count)| (*name, count.as_str())))
        .write_inner_content(|xml| suite.submissions.iter().try_for_each(|one| write_submission(xml, suite, one)))?;
    writeln!(xml.get_mut())
}

fn counts<'a>(marks: impl IntoIterator<Item = &'a Mark>) -> [(&'static str, String); 3] {
    let (mut tests, mut failures, mut errors) = (0, 0, 0);
    for &mark in marks {
        tests += 1;
        failures += usize::from(mark == Mark::Failed);
        errors += usize::from(mark == Mark::Unmarked);
    }
    [("tests", tests), ("failures", failures), ("errors", errors)].map(|(name, count)| (name, count.to_string()))
}

fn write_submission(xml: &mut Xml, suite: &Suite, submission: &Submission) -> io::Result<()> {
    let name = inert(&submission.name);
    xml.create_element("testsuite")
        .with_attribute(("name", &*name))
        .with_attributes(counts(suite.marks(submission)).iter().map(|(name, count)| (*name, count.as_str())))
        .write_inner_content(|xml| {
            if let Some(folder) = submission.folder_used.get() {
                xml.create_element("properties").write_inner_content(|xml| {
                    let attributes = [("name", "folder"), ("value", &inert(folder))];
                    xml.create_element("property").with_attributes(attributes).write_empty().map(drop)
                })?;
            }
            for (index, check) in suite.checks.iter().enumerate() {
                let marked = suite.marked(submission, index);
                let seconds = format!("{:.3}", (marked.result.end_ms - marked.result.start_ms) as f64 / 1000.0);
                xml.create_element("testcase")
                    .with_attributes([("name", &*inert(&check.name)), ("classname", &name), ("time", &seconds)])
                    .write_inner_content(|xml| write_check(xml, &marked))?;
            }
            Ok(())
        })?;
    Ok(())
}

fn write_check(xml: &mut Xml, marked: &Marked) -> io::Result<()> {
    if marked.mark != Mark::Passed {
        let text = [std::slice::from_ref(&marked.explanation), &marked.hints].concat().join("\n");
        xml.create_element(if marked.mark == Mark::Failed { "failure" } else { "error" })
            .with_attribute(("message", &*inert(marked.summary())))
            .write_text_content(BytesText::new(&inert(&text)))?;
    }
    if !marked.result.output.is_empty() {
        xml.create_element("system-out").write_text_content(BytesText::new(&inert(&marked.result.output)))?;
    }
    Ok(())
}
