//! The forms of `expect`.

use std::fmt;
use std::ops::RangeInclusive;
use std::path::PathBuf;

use achro_devices::draw::Point;
use achro_support::{parse_number, printable};

use super::names::Names;
use super::serial::Message;
use super::value::{CLAUSES, Wanted};
use super::words::{Parsed, Words, plain};
use crate::action::LONGEST_WAIT_MS;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Expect {
    pub target: Target,
    pub timing: Timing,
    pub within_ms: Option<u64>,
}

/// Something on the kit that has a value.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Probe {
    Reading(String),
    Pixel(Point),
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Target {
    Value(Probe, Wanted),
    Screen(PathBuf, Option<Point>),
    Output(Wanted),
    Serial(Message),
    Exit(u8),
}

/// When the target must hold.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Timing {
    /// Now, and then for so many milliseconds.
    Now { for_ms: u64 },
    /// At some time since the input.
    Saw,
    /// So often since the input, each time for so many milliseconds.
    Periods { times: Option<u64>, lasting: Option<RangeInclusive<u64>> },
    /// Not since the input, nor for so many milliseconds more.
    Never { for_ms: u64 },
}

impl Probe {
    pub fn parse_pixel(words: &mut Words, names: &Names) -> Parsed<Self> {
        names.require_screen()?;
        words.point().map(Self::Pixel)
    }
}

impl fmt::Display for Probe {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Reading(name) => write!(f, "{name}"),
            Self::Pixel(at) => write!(f, "pixel {} {}", at.x, at.y),
        }
    }
}

impl Expect {
    pub fn parse(words: &mut Words, names: &Names) -> Parsed<Self> {
        let prefix = ["saw", "never", "new"].into_iter().find(|prefix| words.keyword(prefix));
        let target = target(words, names)?;
        let clauses = Clauses::parse(words)?;
        let within_ms = clauses.within_ms;
        Ok(Self { timing: timing(prefix, &target, clauses)?, target, within_ms })
    }

    /// The reading that it is about.
    pub fn reading(&self) -> Option<(&str, &Wanted)> {
        match &self.target {
            Target::Value(Probe::Reading(name), wanted) => Some((name, wanted)),
            _ => None,
        }
    }
}

fn target(words: &mut Words, names: &Names) -> Parsed<Target> {
    Ok(match &*plain(&words.text("what to expect: a device, pixel, screen, output or exit")?) {
        "output" => Target::Output(Wanted::parse_part(words)?),
        "serial" => Target::Serial(Message::parse(words, names)?),
        "exit" => Target::Exit(words.number("an exit status from 0 to 255", 0..=255)? as u8),
        "screen" => {
            let path = words.text("a PNG file's name")?.into();
            Target::Screen(path, words.has_more_before(CLAUSES).then(|| words.point()).transpose()?)
        }
        "pixel" => Target::Value(Probe::parse_pixel(words, names)?, Wanted::parse_color(words)?),
        name => {
            let reading = names.reading(name, "pixel, screen, output or exit")?;
            Target::Value(Probe::Reading(reading.name.clone()), Wanted::parse(words, reading, names)?)
        }
    })
}

#[derive(Default)]
struct Clauses {
    within_ms: Option<u64>,
    for_ms: Option<u64>,
    times: Option<u64>,
    lasting: Option<RangeInclusive<u64>>,
}

impl Clauses {
    fn parse(words: &mut Words) -> Parsed<Self> {
        let mut clauses = Self::default();
        while let Some(&name) = CLAUSES.iter().find(|name| words.keyword(name)) {
            let is_repeated = match name {
                "within" => clauses.within_ms.replace(words.time()?).is_some(),
                "for" => clauses.for_ms.replace(words.time()?).is_some(),
                "times" => {
                    clauses.times.replace(words.number("a count up to 1000000", 0..=1_000_000)? as u64).is_some()
                }
                _ => clauses.lasting.replace(lengths(words)?).is_some(),
            };
            if is_repeated {
                return Err(format!("`{name}` comes twice. Remove one."));
            }
        }
        match words.next() {
            None => Ok(clauses),
            Some(extra) => Err(format!(
                "\"{}\" is one word too many. Put a text with spaces in quotes; only {} can follow it.",
                printable(&extra),
                CLAUSES.join(", ")
            )),
        }
    }
}

/// `400..600`, `400..`, `..600` or `500`.
fn lengths(words: &mut Words) -> Parsed<RangeInclusive<u64>> {
    const WHAT: &str = "a range of milliseconds with no spaces, such as 400..600";
    let word = plain(&words.text(WHAT)?);
    let (least, most) = word.split_once("..").unwrap_or((&word, &word));
    let bound = |text: &str, open: u64| match text {
        "" => Some(open),
        _ => u64::try_from(parse_number(text)?).ok().filter(|&ms| ms <= LONGEST_WAIT_MS),
    };
    match (bound(least, 0), bound(most, u64::MAX)) {
        (Some(from), Some(to)) if from <= to && !(least.is_empty() && most.is_empty()) => Ok(from..=to),
        _ => Err(format!("\"{}\" is not {WHAT}.", printable(&word))),
    }
}

fn timing(prefix: Option<&str>, target: &Target, clauses: Clauses) -> Parsed<Timing> {
    let Clauses { within_ms, for_ms, times, lasting } = clauses;
    let counts = times.is_some() || lasting.is_some();
    let problem = match (prefix, target) {
        (Some(_), Target::Value(Probe::Pixel(_), _) | Target::Screen(..)) => {
            "the screen has no history. Use a plain `expect`, with `for` if it must stay so."
        }
        (Some(_), Target::Exit(_)) => "an exit status has no history. Use a plain `expect exit`.",
        (Some("new"), Target::Value(..)) => "`new` is for output. For a device, use `expect saw`.",
        (Some("never"), _) if within_ms.is_some() => "`never` waits for nothing. Use `for MS` to watch for longer.",
        (Some("saw"), Target::Value(..)) if for_ms.is_some() => "`saw` takes no `for`. Use `lasting MS..` instead.",
        (Some("saw"), Target::Value(..)) if counts => return Ok(Timing::Periods { times, lasting }),
        _ if counts => "`times` and `lasting` need `expect saw` and a device, as in `expect saw buzzer 01 times 2`.",
        (Some("never"), _) => return Ok(Timing::Never { for_ms: for_ms.unwrap_or(0) }),
        (_, Target::Output(_) | Target::Serial(_) | Target::Exit(_)) if for_ms.is_some() => {
            "this cannot change again. Remove the `for`."
        }
        (Some(_), _) => return Ok(Timing::Saw),
        (None, _) => return Ok(Timing::Now { for_ms: for_ms.unwrap_or(0) }),
    };
    Err(problem.into())
}
