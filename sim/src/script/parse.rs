//! From a line of a script to a step.

use std::path::PathBuf;

use achro_devices::draw::Point;
use achro_support::{parse_number, printable};
use nix::sys::signal::Signal;

use super::expectation::{Expect, Probe};
use super::names::Names;
use super::serial::Message;
use super::words::{Parsed, Words, plain};
use crate::action::{Action, key_named};
use crate::results::Points;

const PRESS_MS: u64 = 80;
const SWIPE_MS: u64 = 300;
const LONGEST_NAME: usize = 200;
const COMMANDS: &str = "wait, press, hold, release, tap, swipe, down, move, up, key, type, dip, set, fail, mend, \
    send, signal, print, expect, screenshot, repeat, end, check";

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
    Expect(Expect),
    Swipe {
        from: Point,
        to: Point,
        ms: u64,
    },
    Repeat(u32),
    End,
    Check(String, Points),
}

impl Step {
    /// Whether it acts on the kit or the program. Expectations look back as far as the last such line.
    pub fn is_input(&self) -> bool {
        matches!(self, Self::Act(_) | Self::Type(_) | Self::Brief { .. } | Self::Swipe { .. })
    }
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
            Step::Brief { start, ms: time_or(&mut words, PRESS_MS)?, end }
        }
        "hold" => Step::Act(each(&buttons(&mut words, names)?, Action::Hold)),
        "release" => Step::Act(each(&buttons(&mut words, names)?, Action::Release)),
        "tap" => {
            let start = one(Action::Down(words.point()?))?;
            Step::Brief { start, ms: time_or(&mut words, PRESS_MS)?, end: vec![Action::Up] }
        }
        "down" => Step::Act(one(Action::Down(words.point()?))?),
        "move" => Step::Act(one(Action::Move(words.point()?))?),
        "up" => Step::Act(one(Action::Up)?),
        "key" => Step::Act(vec![key(&mut words)?]),
        "type" => Step::Type(words.text("a text in quotes")?),
        name @ "dip" => setting(name, &mut words, names)?,
        "set" => setting(&words.text("what to set, and its value")?, &mut words, names)?,
        "send" => {
            let Message { port, bytes, .. } = Message::parse(&mut words, names)?;
            Step::Act(one(Action::Send(port, bytes))?)
        }
        "fail" => Step::Act(vec![Action::Fail(names.device(&words.text("a device")?)?)]),
        "mend" => Step::Act(vec![Action::Mend(names.device(&words.text("a device")?)?)]),
        "print" => match &*plain(&words.text("what to print: a device, traffic or state")?) {
            "traffic" => Step::PrintTraffic,
            "state" => Step::PrintState,
            "pixel" => Step::Print(Probe::parse_pixel(&mut words, names)?),
            name => Step::Print(Probe::Reading(names.reading(name, "pixel, traffic or state")?.name.clone())),
        },
        "screenshot" => Step::Screenshot(words.text("a PNG file's name")?.into()),
        "expect" => Step::Expect(Expect::parse(&mut words, names)?),
        "swipe" => {
            let (from, to) = (words.point()?, words.point()?);
            one(Action::Down(from))?;
            one(Action::Move(to))?;
            Step::Swipe { from, to, ms: time_or(&mut words, SWIPE_MS)? }
        }
        "signal" => Step::Act(vec![signal(&mut words)?]),
        "repeat" => Step::Repeat(words.number("a count from 1 to 1000000", 1..=1_000_000)? as u32),
        "end" => Step::End,
        "check" => check(&mut words)?,
        _ => return Err(format!("there is no command \"{}\". Use one of: {COMMANDS}.", printable(&command))),
    };
    words.end().map(|()| Some(step))
}

fn time_or(words: &mut Words, usual_ms: u64) -> Parsed<u64> {
    if words.has_more_before(&[]) { words.time() } else { Ok(usual_ms) }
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

fn signal(words: &mut Words) -> Parsed<Action> {
    const SIGNALS: &str = "a signal, such as INT, TERM or USR1";
    let word = words.text(SIGNALS)?;
    let signal = match parse_number(&word) {
        Some(number) => i32::try_from(number).ok().and_then(|number| Signal::try_from(number).ok()),
        None => format!("SIG{}", plain(&word).trim_start_matches("sig").to_ascii_uppercase()).parse().ok(),
    };
    signal.map(Action::Signal).ok_or_else(|| format!("\"{}\" is not {SIGNALS}.", printable(&word)))
}

fn check(words: &mut Words) -> Parsed<Step> {
    let name = words.text("the check's name in quotes")?;
    if name.trim().is_empty() || name.chars().count() > LONGEST_NAME {
        return Err(format!("a check's name has 1 to {LONGEST_NAME} characters."));
    }
    let points = words.next().map_or(Ok(Points::ONE), |word| {
        Points::parse(&plain(&word)).ok_or_else(|| {
            let remedy = "Put a name with spaces in quotes";
            format!("\"{}\" is not a number of points up to 10000, such as 2 or 0.5. {remedy}.", printable(&word))
        })
    })?;
    Ok(Step::Check(printable(name.trim()), points))
}

#[cfg(test)]
mod tests {
    use achro_devices::mock::MockKit;
    use achro_support::keyboard::Key;
    use proptest::prelude::*;

    use super::super::expectation::{Target, Timing};
    use super::super::value::Wanted;
    use super::*;

    fn parse(line: &str) -> Parsed<Option<Step>> {
        thread_local!(static NAMES: Names = Names::of(&MockKit::achro_imx6q()));
        NAMES.with(|names| super::parse(line, names))
    }

    fn expected(line: &str) -> (Wanted, Option<u64>) {
        match parse(line) {
            Ok(Some(Step::Expect(Expect { target: Target::Value(_, wanted), within_ms, .. }))) => (wanted, within_ms),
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
            ("set lux 3", "--attach ttySAC1=gy39"),
            ("expect buzzer 01 times 2", "expect saw"),
            ("expect saw buzzer 01 for 5", "lasting"),
            ("expect saw buzzer 01 lasting 600..400", "400..600"),
            ("expect never buzzer 01 within 5", "Use `for"),
            ("expect saw pixel 1 2 ff0000", "no history"),
            ("expect new lcd \"a\"", "expect saw"),
            ("expect led 01 for 5 for 6", "twice"),
            ("expect lcd line 0 is \"a\"", "1 to 2"),
            ("expect lcd line 1 is \"seventeen letters\"", "at most 16"),
            ("expect output matches \"(\"", "regular expression"),
            ("signal NOPE", "INT, TERM"),
            ("repeat 0", "from 1"),
            ("check two words", "in quotes"),
        ] {
            assert!(parse(line).unwrap_err().contains(hint), "{line}");
        }
    }

    #[test]
    fn a_new_keyword_is_still_a_text_where_it_was_one() {
        for word in ["line", "is", "matches", "for", "times", "lasting"] {
            assert_eq!(expected(&format!("expect lcd {word}")), (Wanted::Containing(word.into()), None));
            assert_eq!(expected(&format!("expect lcd {word} within 5")), (Wanted::Containing(word.into()), Some(5)));
        }
        assert_eq!(expected("expect lcd is \"for\" within 5"), (Wanted::Padded("for".into()), Some(5)));
    }

    proptest! {
        #[test]
        fn no_mix_of_the_newer_words_panics(
            line in r#"(swipe|signal|repeat|end|check|expect( (saw|never|new))? (lcd|led|output|exit|screen|pixel))( (line|is|matches|for|times|lasting|within|[0-9]{1,20}|[0-9]{0,3}\.\.?[0-9]{0,3}|"(?s:[(\[\\*{]|.){0,4}")){0,7}"#
        ) {
            prop_assert!(!parse(&line).is_err_and(|error| error.contains(char::is_control)));
        }

        #[test]
        fn clauses_come_in_any_order(
            (times, least, more, within) in (0..1000_u64, 0..9000_u64, 0..9000_u64, 0..9000_u64),
            order in Just(vec![0, 1, 2]).prop_shuffle(),
        ) {
            let clauses = [format!("times {times}"), format!("lasting {least}..{}", least + more), format!("within {within}")];
            let line = order.iter().fold("expect saw motor 1 0 a".to_owned(), |line, &index| line + " " + &clauses[index]);
            let Ok(Some(Step::Expect(expect))) = parse(&line) else { panic!("{line}") };
            prop_assert_eq!(expect.timing, Timing::Periods { times: Some(times), lasting: Some(least..=least + more) });
            prop_assert_eq!(expect.within_ms, Some(within));
        }

        #[test]
        fn a_line_is_its_own_text_and_no_longer_one(text in "[a-z0-9: ]{0,14}[a-z]", other in "[a-z ]{16}") {
            let (wanted, _) = expected(&format!("expect lcd line 2 is \"{text}\""));
            let shown = |text: &str| format!("{other}{text:16}");
            prop_assert!(wanted.matches(&shown(&text)));
            prop_assert!(!wanted.matches(&shown(&(text + "0"))));
        }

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
