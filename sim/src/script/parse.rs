//! From a line of a script to a step.

use std::path::PathBuf;

use achro_devices::draw::Point;
use achro_devices::support::printable;

use super::names::Names;
use super::value::{CLAUSES, Wanted};
use super::words::{Parsed, Words, plain};
use crate::action::{Action, key_named};

const PRESS_MS: u64 = 80;
const COMMANDS: &str =
    "wait, press, hold, release, tap, down, move, up, key, type, dip, set, fail, mend, print, expect, screenshot";

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Step {
    Wait(u64),
    /// All at the same instant.
    Act(Vec<Action>),
    Type(String),
    /// A press or a tap.
    Brief {
        start: Vec<Action>,
        ms: u64,
        end: Vec<Action>,
    },
    Print(Probe),
    PrintTraffic,
    PrintState,
    Screenshot(PathBuf),
    Expect {
        what: Expectation,
        within_ms: Option<u64>,
    },
}

/// Something on the kit that has a value.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Probe {
    Reading(String),
    Pixel(Point),
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Expectation {
    Value(Probe, Wanted),
    Screen(PathBuf, Option<Point>),
    Output(String),
    Exit(u8),
}

/// None for a line with nothing but space and a comment.
pub fn parse(line: &str, names: &Names) -> Parsed<Option<Step>> {
    let mut words = Words::of(line)?;
    let Some(command) = words.next() else { return Ok(None) };
    let one = |action| names.checked(action).map(|action| vec![action]);
    let each = |buttons: &[String], action: fn(String) -> Action| buttons.iter().cloned().map(action).collect();
    let step = match &*plain(&command) {
        "wait" => Step::Wait(words.time()?),
        "press" => {
            let buttons = buttons(&mut words, names)?;
            let (start, end) = (each(&buttons, Action::Hold), each(&buttons, Action::Release));
            Step::Brief { start, ms: press_time(&mut words)?, end }
        }
        "hold" => Step::Act(each(&buttons(&mut words, names)?, Action::Hold)),
        "release" => Step::Act(each(&buttons(&mut words, names)?, Action::Release)),
        "tap" => {
            let start = one(Action::Down(words.point()?))?;
            Step::Brief { start, ms: press_time(&mut words)?, end: vec![Action::Up] }
        }
        "down" => Step::Act(one(Action::Down(words.point()?))?),
        "move" => Step::Act(one(Action::Move(words.point()?))?),
        "up" => Step::Act(one(Action::Up)?),
        "key" => Step::Act(vec![key(&mut words)?]),
        "type" => Step::Type(words.text("a text in quotes")?),
        name @ "dip" => setting(name, &mut words, names)?,
        "set" => setting(&words.text("what to set, and its value")?, &mut words, names)?,
        "fail" => Step::Act(vec![Action::Fail(names.device(&words.text("a device")?)?)]),
        "mend" => Step::Act(vec![Action::Mend(names.device(&words.text("a device")?)?)]),
        "print" => match &*plain(&words.text("what to print: a device, traffic or state")?) {
            "traffic" => Step::PrintTraffic,
            "state" => Step::PrintState,
            "pixel" => Step::Print(pixel(&mut words, names)?),
            name => Step::Print(Probe::Reading(names.reading(name, "pixel, traffic or state")?.name.clone())),
        },
        "screenshot" => Step::Screenshot(words.text("a PNG file's name")?.into()),
        "expect" => {
            let what = expectation(&mut words, names)?;
            Step::Expect { what, within_ms: words.keyword("within").then(|| words.time()).transpose()? }
        }
        _ => return Err(format!("there is no command \"{}\". Use one of: {COMMANDS}.", printable(&command))),
    };
    words.end().map(|()| Some(step))
}

fn press_time(words: &mut Words) -> Parsed<u64> {
    if words.has_more_before(&[]) { words.time() } else { Ok(PRESS_MS) }
}

fn buttons(words: &mut Words, names: &Names) -> Parsed<Vec<String>> {
    names.buttons(&words.text("a switch's number or a key's name")?)
}

fn key(words: &mut Words) -> Parsed<Action> {
    const KEYS: &str = "a key: one character, or up, down, left, right, enter, space, esc, backspace, tab or eof";
    let name = words.text(KEYS)?;
    key_named(&name).map(Action::Key).ok_or_else(|| format!("\"{}\" is not {KEYS}.", printable(&name)))
}

fn setting(name: &str, words: &mut Words, names: &Names) -> Parsed<Step> {
    Ok(Step::Act(vec![names.setting(name, words.several("the value to set", &[])?.join(" "))?]))
}

fn pixel(words: &mut Words, names: &Names) -> Parsed<Probe> {
    names.require_screen()?;
    words.point().map(Probe::Pixel)
}

fn expectation(words: &mut Words, names: &Names) -> Parsed<Expectation> {
    Ok(match &*plain(&words.text("what to expect: a device, pixel, screen, output or exit")?) {
        "output" => Expectation::Output(words.text("a text in quotes")?),
        "exit" => Expectation::Exit(words.number("an exit status from 0 to 255", 0..=255)? as u8),
        "screen" => {
            let path = words.text("a PNG file's name")?.into();
            Expectation::Screen(path, words.has_more_before(CLAUSES).then(|| words.point()).transpose()?)
        }
        "pixel" => Expectation::Value(pixel(words, names)?, Wanted::parse_color(words)?),
        name => {
            let reading = names.reading(name, "pixel, screen, output or exit")?;
            Expectation::Value(Probe::Reading(reading.name.clone()), Wanted::parse(words, reading, names)?)
        }
    })
}

#[cfg(test)]
mod tests {
    use achro_devices::mock::MockKit;
    use achro_devices::support::keyboard::Key;
    use proptest::prelude::*;

    use super::*;

    fn parse(line: &str) -> Parsed<Option<Step>> {
        thread_local!(static NAMES: Names = Names::of(&MockKit::achro_imx6q()));
        NAMES.with(|names| super::parse(line, names))
    }

    fn expected(line: &str) -> (Wanted, Option<u64>) {
        match parse(line) {
            Ok(Some(Step::Expect { what: Expectation::Value(_, wanted), within_ms })) => (wanted, within_ms),
            other => panic!("{line}: {other:?}"),
        }
    }

    #[test]
    fn typed_forms_read_like_clean_ones() {
        for line in ["  TAP 10,20 # here", "\u{FEFF}tap\t１０\u{3000}２０　80", "tap 0xa 20#"] {
            assert_eq!(parse(line), parse("tap 10 20"));
        }
        assert_eq!(parse("  # nothing"), Ok(None));
    }

    #[test]
    fn quotes_keep_spaces_and_hashes() {
        let lcd = |text: &str| Wanted::Containing(text.into());
        assert_eq!(expected(r####"expect lcd "###|1#2, \"" within 50 # why"####), (lcd("###|1#2, \""), Some(50)));
        assert_eq!(expected("expect lcd “a b”"), (lcd("a b"), None));
    }

    #[test]
    fn values_take_the_printed_form() {
        for (written, printed) in [
            ("fnd 100", "0100"),
            ("fnd 1 2 3 4", "1234"),
            ("fnd 12 34", "1234"),
            ("motor 0x01 00 FF within 1", "0100ff"),
            ("motor 1 0 0", "010000"),
            ("motor \"1 1 a\"", "01010a"),
            ("motor 0100 0a", "01000a"),
            ("motor 0", "000000"),
            ("motor 0b0101", "0b0101"),
            ("motor 0b1 0b 0b11", "010b03"),
            ("led 0b10100000", "a0"),
            ("led 0b", "0b"),
            ("leds 0B1", "01"),
            ("switches 3+2", "2 3"),
            ("keys none", "none"),
            ("pixel 1 2 0xFF8000", "ff8000"),
        ] {
            assert_eq!(expected(&format!("expect {written}")).0, Wanted::Exactly(printed.into()), "{written}");
        }
    }

    #[test]
    fn buttons_join_with_a_plus() {
        for (word, names) in [("0x3", "3"), ("2+3", "2 3"), ("VOL+", "vol+"), ("vol++back+1", "vol+ back 1")] {
            let holds = names.split(' ').map(|name| Action::Hold(name.into())).collect();
            assert_eq!(parse(&format!("hold {word}")), Ok(Some(Step::Act(holds))));
        }
    }

    #[test]
    fn mistakes_name_the_word_and_the_remedy() {
        for (line, hint) in [
            ("press 9", "0 to 8"),
            ("wait -1", "milliseconds"),
            ("jump", "wait, press"),
            ("tap 1", "a Y"),
            ("type \"a", "quote"),
            ("expect lcd two words", "in quotes"),
            ("print touch", "dot, lcd"),
            ("press vol", "back, prog, vol+, vol-"),
            ("press 2+", "0 to 8"),
            ("expect motor 1 0", "3 hex bytes"),
            ("expect led 1 0", "a hex byte"),
            ("expect led 0b100000000", "a hex byte"),
            ("expect pixel 1 2 red", "RRGGBB"),
            ("dip 256", "0 to 255"),
            ("set lux 3", "has no lux"),
        ] {
            assert!(parse(line).unwrap_err().contains(hint), "{line}");
        }
    }

    proptest! {
        #[test]
        fn no_line_panics_or_puts_control_characters_in_its_error(
            line in r#"(wait|press|tap|key|type|dip|set|fail|print|expect( (dot|lcd|led|motor|keys|pixel|screen|exit))?|)( ?(within|0x|0b|vol|\+|[0-9]{1,22}|["\\#]|(?s:.){0,3})){0,5}"#
        ) {
            prop_assert!(!parse(&line).is_err_and(|error| error.contains(char::is_control)));
        }

        #[test]
        fn a_recorded_key_reads_back(c in any::<char>().prop_filter("typed", |&c| !c.is_control() && c != char::REPLACEMENT_CHARACTER)) {
            let action = Action::Key(Key::Char(c));
            let step = parse(&action.to_string()).unwrap().unwrap();
            prop_assert!(step == Step::Act(vec![action]) || step == Step::Type(c.into()));
        }
    }
}
