//! One check on a page: why it has failed, the kit at that moment, its timeline and the program's output.

use std::fs;

use achro_devices::DotFrame;
use data_encoding::BASE64;
use maud::{Markup, html};

use super::inert::inert;
use super::phrases;
use super::timeline::timeline;
use super::words::Words;
use crate::marking::marks::Marked;
use crate::marking::suite::{Mark, Submission, Suite};
use crate::results::{Cause, Shot, Verdict};
use crate::script::{EVENTS_HEADING, Expect, Timing, Wanted, parse_expect};

/// `room` is how many more bytes of pictures the page may take.
pub fn check(suite: &Suite, submission: &Submission, marked: &Marked, words: &Words, room: &mut u64) -> Markup {
    let result = &marked.result;
    html! {
        @if marked.mark != Mark::Passed { (why(suite, submission, marked, words)) }
        @for hint in &marked.hints { p.note { b { (words.say(phrases::HINT)) } " " (inert(hint)) } }
        @for warning in &result.warnings { p.note { b { (words.say(phrases::WARNING)) } " " (inert(warning)) } }
        @if !marked.pictures.is_empty() { (kit(marked, words, room)) }
        @if marked.has_begun { (timeline(result, words)) }
        @if !result.output.is_empty() {
            h3 { (words.say(phrases::OUTPUT)) }
            // A browser drops a first line break.
            pre.output { "\n" (inert(&result.output)) }
        }
    }
}

fn why(suite: &Suite, submission: &Submission, marked: &Marked, words: &Words) -> Markup {
    let result = &marked.result;
    let cause = result.cause.as_ref().filter(|_| marked.mark == Mark::Failed);
    let headline = match cause {
        _ if marked.mark == Mark::Unmarked => words.say(phrases::UNMARKED).into(),
        _ if submission.build.get().is_some() => words.say(phrases::NOT_BUILT).into(),
        _ if !marked.has_begun => words.say(phrases::NOT_STARTED).into(),
        _ if result.verdict == Verdict::Unfinished => words.say(phrases::STOPPED).into(),
        Some(Cause::Crash(signal)) => words.fill(phrases::CRASHED, [signal]),
        Some(Cause::Corruption) => words.say(phrases::CORRUPTED).into(),
        _ => words.say(phrases::NOT_MET).to_owned(),
    };
    let expect = if let Some(Cause::Line(line)) = cause { parse_expect(line, &suite.kit) } else { None };
    let status = result.exit_status.filter(|_| matches!(cause, Some(Cause::Line(_))));
    // The timeline has these events.
    let lines = marked.explanation.lines().take_while(|line| !line.trim().starts_with(EVENTS_HEADING));
    let details = html! { pre { (inert(&lines.collect::<Vec<_>>().join("\n"))) } };
    html! {
        p.why { (headline) @if let Some(status) = status { " " (words.fill(phrases::ENDED, [&status])) } }
        @if let Some(expect) = expect {
            (comparison(&expect, marked, words))
            details.more { summary { (words.say(phrases::DETAILS)) } (details) }
        } @else {
            (details)
        }
    }
}

fn comparison(expect: &Expect, marked: &Marked, words: &Words) -> Markup {
    let (subject, wanted) = words.expectation(expect);
    // For the other timings, the value at the end says little, and the timeline says all.
    let reading = expect.reading().filter(|_| matches!(expect.timing, Timing::Now { .. }));
    let actual = reading.and_then(|(name, _)| marked.result.readings.iter().find(|reading| reading.0 == name));
    html! {
        table.comparison {
            tr {
                th { (words.say(phrases::EXPECTED)) }
                td { (subject) }
                td { @match reading {
                    Some((name, Wanted::Exactly(hex))) if words.is_dots(name) => (dots(hex)),
                    _ => (wanted),
                } }
            }
            @if let Some((name, value)) = actual {
                tr {
                    th { (words.say(phrases::ACTUAL)) }
                    td { (subject) }
                    td { @if words.is_dots(name) { (dots(value)) } @else { (words.value(name, value)) } }
                }
            }
        }
    }
}

fn dots(hex: &str) -> Markup {
    let frame = DotFrame::from_hex(hex).unwrap_or_default();
    html! {
        .dots role="img" aria-label=(hex) {
            @for row in 0..DotFrame::ROWS { @for column in 0..DotFrame::COLUMNS { i.on[frame.get(row, column)] {} } }
        }
    }
}

fn kit(marked: &Marked, words: &Words, room: &mut u64) -> Markup {
    let size: u64 = marked.pictures.iter().filter_map(|(_, path)| path.metadata().ok()).map(|file| file.len()).sum();
    let fits = size <= *room;
    *room -= if fits { size } else { 0 };
    html! {
        h3 { (words.say(phrases::KIT)) }
        @if !fits { p.note { (words.say(phrases::NO_PICTURES)) } }
        .kit {
            @for (shot, path) in marked.pictures.iter().filter(|_| fits) {
                @let (class, text) = match shot {
                    Shot::Screen => ("screen", phrases::KIT),
                    Shot::Panel => ("panel", phrases::KIT),
                    Shot::Difference => ("difference", phrases::DIFFERENCE),
                };
                @let data = BASE64.encode(&fs::read(path).unwrap_or_default());
                img class=(class) alt=(words.say(text)) title=(words.say(text)) src={ "data:image/png;base64," (data) };
            }
            table {
                @for (name, value) in marked.result.readings.iter().filter(|(name, _)| !words.is_dots(name)) {
                    tr { th { (words.device(name)) } td { (words.value(name, value)) } }
                }
            }
        }
    }
}
