//! From a line of a script to a step.

use std::path::PathBuf;

use achro_devices::draw::Point;
use achro_support::{parse_number, parse_time, printable};
use data_encoding::BASE64;
use nix::sys::signal::Signal;

use super::expectation::{Expect, Probe};
use super::message::Message;
use super::names::Names;
use super::words::{Parsed, Words, plain};
use crate::action::{Action, key_named};
use crate::results::Points;

const PRESS_MS: u64 = 80;
const SWIPE_MS: u64 = 300;
const LONGEST_NAME: usize = 200;
const COMMANDS: &str = "wait, press, hold, release, tap, swipe, down, move, up, right-click, key, type, dip, set, \
    fail, mend, send, signal, restart, insmod, rmmod, print, expect, screenshot, file, repeat, end, include, check";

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
    /// A file that the script carries.
    File(PathBuf, Vec<u8>),
    Expect(Expect),
    Swipe {
        from: Point,
        to: Point,
        ms: u64,
    },
    Repeat(u32),
    End,
    /// `insmod` with its parameters, or `rmmod`.
    Module(String, Option<Vec<String>>),
    Include(PathBuf),
    Check(String, Points),
}

impl Step {
    /// Whether it acts on the kit or the program. Expectations look back as far as the last such line.
    pub fn is_input(&self) -> bool {
        matches!(self, Self::Act(_) | Self::Type(_) | Self::Brief { .. } | Self::Swipe { .. } | Self::Module(..))
    }

    /// What it is called, if it begins something that only a running program can take.
    pub fn input_for_program(&self) -> Option<&'static str> {
        match self {
            Self::Act(actions) | Self::Brief { start: actions, .. } => match actions.first()? {
                Action::Hold(_) => Some("press"),
                Action::Down(_) => Some("touch"),
                Action::Key(_) => Some("key"),
                Action::Send(..) => Some("message"),
                _ => None,
            },
            Self::Type(_) => Some("text"),
            Self::Swipe { .. } => Some("touch"),
            _ => None,
        }
    }

    pub fn is_restart(&self) -> bool {
        matches!(self, Self::Act(actions) if matches!(actions[..], [Action::Restart(_)]))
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
        "right-click" => {
            let at = words.point()?;
            one(Action::Down(at))?;
            Step::Act(vec![Action::RightClick(at)])
        }
        "key" => Step::Act(vec![key(&mut words)?]),
        "type" => Step::Type(words.text("a text in quotes")?),
        name @ "dip" => setting(name, &mut words, names)?,
        "set" if words.keyword("clock") => Step::Act(vec![clock(&mut words)?]),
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
        "file" => file(&mut words)?,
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
        "restart" => return Ok(Some(Step::Act(vec![Action::Restart(Words::arguments(line)?)]))),
        "insmod" => {
            let name = words.text("a module's name")?;
            return Ok(Some(Step::Module(name, Some(Words::arguments(line)?.into_iter().skip(1).collect()))));
        }
        "rmmod" => Step::Module(words.text("a module's name")?, None),
        "include" => Step::Include(words.text("a script's path")?.into()),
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

fn file(words: &mut Words) -> Parsed<Step> {
    let name = words.text("the file's name, and its bytes in Base64")?;
    let bytes = BASE64.decode(words.text("the file's bytes in Base64")?.as_bytes());
    let bytes = bytes.map_err(|error| format!("the file's bytes are not Base64: {error}. Keep them on one line."))?;
    Ok(Step::File(name.into(), bytes))
}

fn clock(words: &mut Words) -> Parsed<Action> {
    let text = words.several("a date and a time, such as \"2026-03-02 09:59:58\"", &[])?.join(" ");
    let seconds = parse_time(&text).map_err(|rule| format!("\"{}\" is not a time: {rule}.", printable(&text)))?;
    Ok(Action::SetClock { text, seconds })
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
