//! A reading's value as people write it, and how it is compared.

use achro_devices::DotFrame;
use achro_devices::mock::driver::{Form, Reading};
use achro_devices::support::printable;

use super::names::Names;
use super::words::{Parsed, Words, plain};

/// The words that can follow a value.
pub const CLAUSES: &[&str] = &["within"];
const WHAT: &str = "the value to expect";

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Wanted {
    /// In the form that `print` gives.
    Exactly(String),
    Containing(String),
}

impl Wanted {
    pub fn parse(words: &mut Words, reading: &Reading, names: &Names) -> Parsed<Self> {
        if matches!(reading.form, Form::Text(_) | Form::Name) {
            return words.text(WHAT).map(Self::Containing);
        }
        let parts: Vec<_> = words.several(WHAT, CLAUSES)?.iter().map(|part| plain(part)).collect();
        Ok(Self::Exactly(match &reading.form {
            Form::Dots => DotFrame::from_hex(&parts.join(" ")).map_err(|error| error.to_string())?.to_hex(),
            Form::Digits => hex(&parts, reading.value.len(), 1)?,
            Form::Lamps(_) | Form::Levers | Form::Bytes => hex(&parts, reading.value.len(), 2)?,
            Form::Buttons(all) if parts != ["none"] => {
                let held = parts.iter().map(|part| names.buttons(part)).collect::<Parsed<Vec<_>>>()?.concat();
                if let Some(other) = held.iter().find(|name| !all.contains(name)) {
                    return Err(format!("{other} is not one of the {}. Use {}.", reading.name, all.join(", ")));
                }
                Reading::of_buttons("", all.iter().map(|name| (name.clone(), held.contains(name)))).value
            }
            _ => parts.join(" "),
        }))
    }

    /// A colour as RRGGBB.
    pub fn parse_color(words: &mut Words) -> Parsed<Self> {
        let word = plain(&words.text("a colour as RRGGBB, such as ff0000")?);
        match word.trim_start_matches("0x").trim_start_matches('#') {
            digits if digits.len() == 6 && is_hex(digits) => Ok(Self::Exactly(digits.into())),
            _ => Err(format!("\"{}\" is not a colour as RRGGBB, such as ff0000.", printable(&word))),
        }
    }

    pub fn matches(&self, value: &str) -> bool {
        match self {
            Self::Exactly(wanted) => value.eq_ignore_ascii_case(wanted),
            Self::Containing(text) => value.contains(text),
        }
    }

    /// Why `actual` is wrong.
    pub fn complaint(&self, name: &str, actual: &str) -> String {
        let actual = printable(actual);
        match self {
            Self::Exactly(wanted) => format!("expected {name} {}, but it is {actual}.", printable(wanted)),
            Self::Containing(text) => {
                format!("expected {name} to contain \"{}\", but it shows \"{actual}\".", printable(text))
            }
        }
    }
}

fn is_hex(digits: &str) -> bool {
    !digits.is_empty() && digits.chars().all(|c| c.is_ascii_hexdigit())
}

/// `width` hex digits, from one number or from one for each unit of `unit` digits.
fn hex(parts: &[String], width: usize, unit: usize) -> Parsed<String> {
    let written = parts.join(" ");
    let parts: Vec<_> = written.split_whitespace().collect();
    let digits: Option<String> = match parts[..] {
        [one] => number(one, width),
        _ if parts.len() * unit == width => parts.iter().map(|part| number(part, unit)).collect(),
        // Groups are whole units, so that `1 0` cannot pass for one byte.
        _ => {
            let groups: Vec<_> = parts.iter().map(|part| part.trim_start_matches("0x")).collect();
            let is_whole =
                groups.iter().all(|group| group.len() % unit == 0) && (unit == 1 || groups.concat().len() == width);
            is_whole.then(|| number(&groups.concat(), width)).flatten()
        }
    };
    digits.ok_or_else(|| {
        let what = match (unit, width / unit) {
            (1, count) => format!("{count} digits, such as {:0>count$}", 100),
            (_, 1) => "a hex byte, such as 01".to_owned(),
            (_, count) => format!("{count} hex bytes, such as 01{}", " 0a".repeat(count.saturating_sub(1))),
        };
        format!("\"{}\" is not {what}.", printable(&written))
    })
}

/// A number as `width` hex digits. It is binary after `0b`, unless it is hex of just that width as it stands.
fn number(word: &str, width: usize) -> Option<String> {
    let binary =
        word.strip_prefix("0b").filter(|_| word.len() != width).and_then(|bits| u64::from_str_radix(bits, 2).ok());
    let digits = binary.map_or_else(|| word.replace("0x", ""), |number| format!("{number:x}"));
    let padded = format!("{:0>width$}", digits.trim_start_matches('0'));
    (is_hex(&digits) && padded.len() == width).then_some(padded)
}
