//! The rules of a described node: what they match, and what they set and give.

use achro_devices::mock::driver::{Form, Reading};
use achro_support::{narrow, printable};

use crate::drivers::{parse_hex, suggestion};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Rule {
    pub line: usize,
    pub call: Call,
    pub effects: Vec<Effect>,
    pub reply: Vec<Source>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Call {
    /// Of just these bytes. None matches any byte.
    Write(Vec<Option<u8>>),
    /// Of at least this many bytes.
    Read(usize),
    Ioctl {
        /// None matches any.
        requests: Option<Vec<u32>>,
        argument: Option<u32>,
    },
}

pub fn parse_pattern(text: &str) -> Result<Vec<Option<u8>>, String> {
    let word = |word: &str| match word {
        "??" => Some(vec![None]),
        _ => parse_hex(word).map(|bytes| bytes.into_iter().map(Some).collect()),
    };
    let words: Option<Vec<_>> = narrow(text).replace("??", " ?? ").split_whitespace().map(word).collect();
    words.map(|words| words.concat()).filter(|pattern| !pattern.is_empty()).ok_or_else(|| {
        format!("\"{}\" is not a row of hex bytes, such as \"01 0a\". ?? stands for any byte.", printable(text))
    })
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Byte {
    Fixed(u8),
    /// One of those that were written. An ioctl has one: the lowest of its argument.
    Given(usize),
    /// 1 if that byte is 0, and otherwise 0.
    NotGiven(usize),
}

/// A `set`: an output, and its new bytes. For one of several lamps, they are its number and its state.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Effect {
    pub reading: String,
    bytes: Vec<Byte>,
}

impl Effect {
    pub fn parse(text: &str, call: &Call) -> Result<Self, String> {
        let plain = narrow(text).to_lowercase().replace('$', " $");
        let mut words = plain.split_whitespace();
        let (reading, mut bytes) = (reading_name(words.next().unwrap_or_default()), Vec::new());
        let wrong = || format!("\"{}\" is not an output and its state, such as \"led 1 on\".", printable(text));
        while let Some(word) = words.next() {
            let (word, given): (_, fn(usize) -> Byte) = match word {
                "not" => (words.next().filter(|next| next.starts_with('$')).ok_or_else(wrong)?, Byte::NotGiven),
                _ => (word, Byte::Given),
            };
            match (word, word.strip_prefix('$'), call) {
                ("on" | "off", ..) => bytes.push(Byte::Fixed((word == "on").into())),
                ("$arg", _, Call::Ioctl { .. }) => bytes.push(given(0)),
                (_, Some(index), Call::Write(pattern)) => match index.parse() {
                    Ok(index) if index < pattern.len() => bytes.push(given(index)),
                    _ => {
                        let (word, count) = (printable(word), pattern.len());
                        return Err(format!("{word} is not one of this write's {count} bytes. The first is $0."));
                    }
                },
                _ => bytes.extend(parse_hex(word).ok_or_else(wrong)?.into_iter().map(Byte::Fixed)),
            }
        }
        if bytes.is_empty() { Err(wrong()) } else { Ok(Self { reading, bytes }) }
    }

    pub fn check(&self, outputs: &[Reading]) -> Result<(), String> {
        let names: Vec<_> = outputs.iter().map(|reading| reading.name.as_str()).collect();
        let Some(reading) = outputs.iter().find(|reading| reading.name == self.reading) else {
            let name = printable(&self.reading);
            return Err(format!("this kit has no output \"{name}\". {}", suggestion(&name, &names)));
        };
        let length = match (&reading.form, &self.bytes[..]) {
            (&Form::Lamps(count), &[Byte::Fixed(number), _]) => return check_lamp(reading, number, count),
            (Form::Lamps(_), [_, _]) => return Ok(()),
            (Form::Digits, packed) if 2 * packed.len() == reading.value.len() => return Ok(()),
            (Form::Digits | Form::Text(_), _) => reading.value.chars().count(),
            _ => reading.bytes().len(),
        };
        match self.bytes.len() {
            given if given == length => Ok(()),
            given => Err(format!("{} takes {length} hex bytes, and this gives {given}.", reading.name)),
        }
    }

    /// The output's bytes after a call that gave these; none if the call names a lamp that is not there.
    pub fn apply(&self, before: &Reading, given: &[u8]) -> Option<Vec<u8>> {
        let value = |&byte: &Byte| match byte {
            Byte::Fixed(byte) => Some(byte),
            Byte::Given(index) => given.get(index).copied(),
            Byte::NotGiven(index) => given.get(index).map(|&byte| (byte == 0).into()),
        };
        let bytes = self.bytes.iter().map(value).collect::<Option<Vec<_>>>()?;
        if before.form == Form::Digits && bytes.len() < before.value.len() {
            return Some(bytes.iter().flat_map(|pair| [pair >> 4, pair & 0x0F]).collect());
        }
        let (&Form::Lamps(count), &[number, state]) = (&before.form, &bytes[..]) else { return Some(bytes) };
        check_lamp(before, number, count).ok()?;
        let (mask, bit) = (*before.bytes().first()?, 0x80 >> (number - 1));
        Some(vec![if state == 0 { mask & !bit } else { mask | bit }])
    }
}

fn check_lamp(reading: &Reading, number: u8, count: usize) -> Result<(), String> {
    match (1..=count.min(8)).contains(&number.into()) {
        true => Ok(()),
        false => Err(format!("this kit has no {} {number:x}. They are 1 to {count}.", reading.name)),
    }
}

/// A reading's name, from any of the names that people know its device by.
fn reading_name(word: &str) -> String {
    word.parse().map_or(word, |device: achro_devices::Device| device.name()).to_owned()
}

/// A part of a `reply`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Source {
    /// A reading, a button or hex bytes.
    name: String,
    /// One lamp, lever or numbered switch of that reading.
    number: Option<u8>,
    is_inverted: bool,
}

impl Source {
    pub fn parse(text: &str) -> Result<Self, String> {
        let plain = narrow(text).to_lowercase();
        let words: Vec<_> = plain.split_whitespace().collect();
        let (is_inverted, words) = words.strip_prefix(&["not"]).map_or((false, &words[..]), |rest| (true, rest));
        let (name, number) = match *words {
            _ if parse_hex(&words.join(" ")).is_some() && !is_inverted => (words.join(" "), None),
            [name] => (reading_name(name), None),
            [name, number] if let Ok(number) = number.parse() => (reading_name(name), Some(number)),
            _ => {
                return Err(format!(
                    "\"{}\" is not a reply, such as \"ff\", \"k2\" or \"not led 1\".",
                    printable(text)
                ));
            }
        };
        Ok(Self { name, number, is_inverted })
    }

    /// The reading that it shows; none for fixed bytes.
    pub fn find<'a>(&self, readings: &'a [Reading]) -> Result<Option<&'a Reading>, String> {
        if parse_hex(&self.name).is_some() {
            return Ok(None);
        }
        let mut names = Vec::new();
        for reading in readings {
            let first = names.len();
            names.push(reading.name.as_str());
            if let Form::Buttons(buttons) = &reading.form {
                names.extend(buttons.iter().map(String::as_str));
            }
            if names[first..].contains(&self.name.as_str()) {
                let lacking = || format!("{} has no such part, or no bytes to give.", reading.name);
                return self.bytes(Some(reading)).map(|_| Some(reading)).ok_or_else(lacking);
            }
        }
        let name = printable(&self.name);
        Err(format!("this kit has no \"{name}\". {}", suggestion(&name, &names)))
    }

    /// A button or a lamp gives 1 while it is held or lit.
    pub fn bytes(&self, reading: Option<&Reading>) -> Option<Vec<u8>> {
        let Some(reading) = reading else { return parse_hex(&self.name) };
        let level = |is_on: bool| u8::from(is_on != self.is_inverted);
        let one = |index: usize| Some(vec![level(*reading.states().get(index)?)]);
        match (&reading.form, self.number) {
            (Form::Buttons(_), None) if reading.name == self.name => {
                Some(reading.states().into_iter().map(level).collect())
            }
            (Form::Buttons(names), number) => {
                let wanted = number.map_or_else(|| self.name.clone(), |number| number.to_string());
                one(names.iter().position(|name| *name == wanted)?)
            }
            (Form::Lamps(_) | Form::Levers, Some(number)) => one(usize::from(number).checked_sub(1)?),
            (Form::Lamps(_) | Form::Levers, None) => {
                Some(reading.bytes().into_iter().map(|mask| if self.is_inverted { !mask } else { mask }).collect())
            }
            (Form::Bytes, None) if self.is_inverted => {
                Some(reading.bytes().into_iter().map(|byte| level(byte != 0)).collect())
            }
            (Form::Bytes, None) => Some(reading.bytes()),
            _ => None,
        }
    }
}
