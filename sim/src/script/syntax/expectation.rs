//! The forms of `expect`.

use std::fmt;
use std::ops::RangeInclusive;
use std::path::PathBuf;

use achro_devices::draw::{Point, Rectangle, Size};
use achro_support::{parse_number, printable};

use super::message::Message;
use super::names::Names;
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
    Screen(Likeness),
    ScreenChecksum(u32),
    /// This part of the screen differs from what it was at the input.
    NewScreen(Rectangle),
    /// The file exists, and has this in it.
    File(PathBuf, Option<Wanted>),
    Output(Wanted),
    /// What kernel modules have printed.
    Dmesg(Wanted),
    Serial(Message),
    Exit(u8),
    /// With any status. It comes only with `never`.
    AnyExit,
}

/// A picture that the screen should be like.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Likeness {
    pub path: PathBuf,
    /// Where it lies, if it is not the whole screen.
    pub corner: Option<Point>,
    /// How many pixels in a million must be equal.
    pub share: u64,
}

impl Likeness {
    pub const ALL: u64 = 1_000_000;

    fn parse(words: &mut Words) -> Parsed<Self> {
        const WHAT: &str = "a percentage over 0 and up to 100, such as 98 or 99.5";
        let path = words.text("a PNG file's name")?.into();
        let has_corner = words.has_more_before(&[CLAUSES, &["similar"]].concat());
        let corner = has_corner.then(|| words.point()).transpose()?;
        if !words.keyword("similar") {
            return Ok(Self { path, corner, share: Self::ALL });
        }
        let word = plain(&words.text(WHAT)?);
        let share = word.trim_end_matches('%').parse().map(|percent: f64| (percent * 10_000.0).round() as u64);
        let share = share.ok().filter(|share| (1..=Self::ALL).contains(share));
        Ok(Self { path, corner, share: share.ok_or_else(|| format!("\"{}\" is not {WHAT}.", printable(&word)))? })
    }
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
    /// It comes, goes and comes again, each for so many milliseconds.
    Blinking(RangeInclusive<u64>),
    /// Not since the input, nor for so many milliseconds more.
    Never { for_ms: u64 },
}

impl Timing {
    pub fn for_ms(&self) -> u64 {
        if let Self::Now { for_ms } | Self::Never { for_ms } = *self { for_ms } else { 0 }
    }
}

impl Probe {
    pub fn parse_pixel(words: &mut Words, names: &Names) -> Parsed<Self> {
        names.screen_size()?;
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
        let target = target(prefix, words, names)?;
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

fn target(prefix: Option<&str>, words: &mut Words, names: &Names) -> Parsed<Target> {
    const OTHERS: &str = "pixel, screen, output, file or exit";
    Ok(match &*plain(&words.text(&format!("what to expect: a device, {OTHERS}"))?) {
        "output" => Target::Output(Wanted::parse_part(words, None)?),
        "dmesg" => Target::Dmesg(Wanted::parse_part(words, None)?),
        "serial" => Target::Serial(Message::parse(words, names)?),
        "exit" if prefix == Some("never") => match words.has_more_before(CLAUSES) {
            true => return Err("`expect never exit` takes no status. Remove it, or use `expect exit N`.".into()),
            false => Target::AnyExit,
        },
        "exit" => Target::Exit(words.number("an exit status from 0 to 255", 0..=255)? as u8),
        "file" => {
            let path = words.text("the file's path")?.into();
            let has_text = words.is_quoted() || words.has_more_before(CLAUSES);
            Target::File(path, has_text.then(|| Wanted::parse_part(words, None)).transpose()?)
        }
        "screen" if prefix == Some("new") => Target::NewScreen(area(words, names.screen_size()?)?),
        "screen" if words.keyword("checksum") => Target::ScreenChecksum(checksum(words, names)?),
        "screen" => Target::Screen(Likeness::parse(words)?),
        "pixel" => Target::Value(Probe::parse_pixel(words, names)?, Wanted::parse_color(words)?),
        word @ ("not" | "no") => {
            let what = printable(&words.next().unwrap_or_default());
            return Err(format!("there is no `expect {word}`. Write `expect never {what} ...`."));
        }
        name => {
            let reading = names.reading(name, OTHERS)?;
            Target::Value(Probe::Reading(reading.name.clone()), Wanted::parse(words, reading, names)?)
        }
    })
}

fn checksum(words: &mut Words, names: &Names) -> Parsed<u32> {
    const WHAT: &str = "a checksum of 8 hex digits, as Save as script writes it";
    names.screen_size()?;
    let word = plain(&words.text(WHAT)?);
    u32::from_str_radix(&word, 16).map_err(|_| format!("\"{}\" is not {WHAT}.", printable(&word)))
}

/// `X Y W H`, or nothing for the whole screen.
fn area(words: &mut Words, screen: Size) -> Parsed<Rectangle> {
    if !words.has_more_before(CLAUSES) {
        return Ok(Rectangle::new(Point::zero(), screen));
    }
    let mut number = |what: &str, least: u32, most: u32| {
        words.number(&format!("{what} from {least} to {most}"), least.into()..=most.into()).map(|number| number as u32)
    };
    let (x, y) = (number("an X", 0, screen.width - 1)?, number("a Y", 0, screen.height - 1)?);
    let size = Size::new(number("a width", 1, screen.width - x)?, number("a height", 1, screen.height - y)?);
    Ok(Rectangle::new(Point::new(x as i32, y as i32), size))
}

#[derive(Default)]
struct Clauses {
    within_ms: Option<u64>,
    for_ms: Option<u64>,
    times: Option<u64>,
    lasting: Option<RangeInclusive<u64>>,
    blinking: Option<RangeInclusive<u64>>,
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
                "blinking" => clauses.blinking.replace(lengths(words)?).is_some(),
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
    let Clauses { within_ms, for_ms, times, lasting, blinking } = clauses;
    let counts = times.is_some() || lasting.is_some();
    if let Some(lengths) = blinking {
        let is_alone = prefix.is_none() && for_ms.is_none() && !counts && matches!(target, Target::Value(..));
        let problem = "`blinking` stands alone after a reading's value, as in `expect led 3 on blinking 800..1200`.";
        return if is_alone { Ok(Timing::Blinking(lengths)) } else { Err(problem.into()) };
    }
    let now = Timing::Now { for_ms: for_ms.unwrap_or(0) };
    let problem = match (prefix, target) {
        (_, Target::NewScreen(_)) if !counts => return Ok(now),
        (Some("saw" | "new"), Target::File(..)) => "a file has no history. Use a plain `expect file`, or `never`.",
        (Some(_), Target::Value(Probe::Pixel(_), _) | Target::Screen(..) | Target::ScreenChecksum(_)) => {
            "the screen has no history. Use a plain `expect`, with `for` if it must stay so."
        }
        (Some(_), Target::Exit(_)) => "an exit status has no history. Use a plain `expect exit`.",
        (Some("new"), Target::Value(..)) => "`new` is for output and the screen. For a device, use `expect saw`.",
        (Some("never"), _) if within_ms.is_some() => "`never` waits for nothing. Use `for MS` to watch for longer.",
        (Some("saw"), Target::Value(..)) if for_ms.is_some() => "`saw` takes no `for`. Use `lasting MS..` instead.",
        (Some("saw"), Target::Value(..)) if counts => return Ok(Timing::Periods { times, lasting }),
        _ if counts => "`times` and `lasting` need `expect saw` and a device, as in `expect saw buzzer 01 times 2`.",
        (Some("never"), _) => return Ok(Timing::Never { for_ms: for_ms.unwrap_or(0) }),
        (_, Target::Output(_) | Target::Dmesg(_) | Target::Serial(_) | Target::Exit(_)) if for_ms.is_some() => {
            "this cannot change again. Remove the `for`."
        }
        (Some(_), _) => return Ok(Timing::Saw),
        (None, _) => return Ok(now),
    };
    Err(problem.into())
}
