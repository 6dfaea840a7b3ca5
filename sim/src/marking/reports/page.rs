//! The pages of `--html` and `--feedback`. They have no script and load nothing, and are written a check at a time.

use std::io::{self, Write};

use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::check::check;
use super::inert::inert;
use super::phrases;
use super::words::Words;
use crate::marking::suite::{Mark, Submission, Suite};

/// The submissions on a page share this, so that a large class's page still opens.
const PICTURE_BYTES: u64 = 64 << 20;
const MARK_CLASSES: [&str; 3] = ["passed", "failed", "unmarked"];

struct Page<'a> {
    suite: &'a Suite,
    words: Words,
    file: &'a mut dyn Write,
    is_class: bool,
}

pub fn write_report(suite: &Suite, file: &mut dyn Write) -> io::Result<()> {
    if let [only] = &suite.submissions[..] {
        return write_feedback(suite, only, file);
    }
    let mut page = Page { suite, words: Words::new(suite), file, is_class: true };
    page.write_head("achro test")?;
    page.write_overview()?;
    suite.submissions.iter().enumerate().try_for_each(|(number, submission)| page.write_submission(submission, number))
}

pub fn write_feedback(suite: &Suite, submission: &Submission, file: &mut dyn Write) -> io::Result<()> {
    let mut page = Page { suite, words: Words::new(suite), file, is_class: false };
    page.write_head(&format!("achro test: {}", submission.name))?;
    page.write_submission(submission, 0)
}

impl Page<'_> {
    fn write(&mut self, markup: Markup) -> io::Result<()> {
        writeln!(self.file, "{}", markup.into_string())
    }

    fn write_head(&mut self, title: &str) -> io::Result<()> {
        self.write(html! {
            (DOCTYPE)
            (PreEscaped(format!("<html lang=\"{}\">", self.words.say(phrases::LANGUAGE))))
            meta charset="utf-8";
            title { (inert(title)) }
            meta name="viewport" content="width=device-width, initial-scale=1";
            meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'";
            style { (PreEscaped(include_str!("report.css"))) ":root { --checks: " (self.suite.checks.len()) " }" }
        })
    }

    fn write_overview(&mut self) -> io::Result<()> {
        let (suite, words) = (self.suite, &self.words);
        let class_size = suite.submissions.len();
        let mut failures: Vec<_> =
            (0..suite.checks.len()).map(|index| (index, suite.count(index, Mark::Failed))).collect();
        failures.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
        self.write(html! {
            h1 { "achro test" small { (words.fill(phrases::CLASS, [&class_size, &suite.checks.len()])) } }
            h2 { (words.say(phrases::MOST_FAILED)) }
            ol.ranking {
                @for (index, count) in failures {
                    li value=(index + 1) style={ "--share:" (count * 100 / class_size) "%" } {
                        span { (inert(&suite.checks[index].name)) }
                        small { (words.fill(phrases::FAILED_BY, [&count])) }
                    }
                }
            }
            h2 #marks {
                (words.say(phrases::MARKS))
                @for mark in Mark::ALL {
                    small { b.key.(MARK_CLASSES[mark as usize]) { (mark.sign()) } (words.say(phrases::MARK_WORDS[mark as usize])) }
                }
            }
            (PreEscaped("<div>"))
            .row.numbers {
                .cells { @for (index, check) in suite.checks.iter().enumerate() { span title=(inert(&check.name)) { (index + 1) } } }
            }
        })?;
        for (number, submission) in suite.submissions.iter().enumerate() {
            self.write(html! {
                .row #{ "r" (number) } {
                    a.name href={ "#s" (number) } { (inert(&submission.name)) }
                    b { (suite.score(submission)) }
                    .cells {
                        @for (index, &mark) in suite.marks(submission).iter().enumerate() {
                            @if mark == Mark::Passed {
                                span.passed { (mark.sign()) }
                            } @else {
                                a.(MARK_CLASSES[mark as usize]) href={ "#s" (number) "-" (index) }
                                    title={ (index + 1) ". " (inert(&suite.checks[index].name)) } { (mark.sign()) }
                            }
                        }
                    }
                    @if let Some(marked) = suite.why_no_points(submission) {
                        small { (inert(marked.summary())) @if let Some(hint) = marked.hints.first() { " " (inert(hint)) } }
                    }
                }
            })?;
        }
        writeln!(self.file, "</div>")
    }

    fn write_submission(&mut self, submission: &Submission, number: usize) -> io::Result<()> {
        let suite = self.suite;
        writeln!(self.file, "<section id=\"s{number}\">")?;
        self.write(html! {
            h2 {
                (inert(&submission.name)) " " span.score { (suite.score(submission)) }
                @if self.is_class { small { a href={ "#r" (number) } { (self.words.say(phrases::BACK)) } } }
            }
            @if let Some(folder) = submission.folder_used.get() { p { (self.words.fill(phrases::FOLDER_USED, [folder])) } }
        })?;
        let mut room = PICTURE_BYTES / if self.is_class { suite.submissions.len() as u64 } else { 1 };
        let mut last_explanation = String::new();
        for (index, named) in suite.checks.iter().enumerate() {
            let marked = suite.marked(submission, index);
            let is_passed = marked.mark == Mark::Passed;
            let is_repeat = !marked.has_begun && marked.explanation == last_explanation;
            let title = html! {
                b.(MARK_CLASSES[marked.mark as usize]) { (self.words.say(phrases::MARK_WORDS[marked.mark as usize])) }
                span { (index + 1) ". " (inert(&named.name)) }
                small { (named.score(marked.mark)) }
            };
            self.write(html! {
                @if is_passed && self.is_class && marked.result.warnings.is_empty() {
                    .check { .title { (title) } }
                } @else {
                    details.check #{ "s" (number) "-" (index) } open[!is_passed && !is_repeat] {
                        summary.title { (title) }
                        @if is_repeat {
                            p { (self.words.say(phrases::AS_ABOVE)) }
                        } @else {
                            (check(suite, submission, &marked, &self.words, &mut room))
                        }
                    }
                }
            })?;
            last_explanation = marked.explanation;
        }
        writeln!(self.file, "</section>")
    }
}
