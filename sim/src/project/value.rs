//! The kinds of values in a project file, and the messages for wrong ones.

use std::fmt;
use std::marker::PhantomData;

use achro_support::printable;
use serde::Deserialize;
use serde::de::value::SeqAccessDeserializer;
use serde::de::{self, Deserializer, IntoDeserializer, Visitor};
use toml::Spanned;

use crate::drivers::described::Problem;
use crate::drivers::suggestion;

pub type Checked<T> = Result<T, Problem>;

/// Where a text's lines end.
pub struct Lines(Vec<usize>);

impl Lines {
    pub fn of(text: &str) -> Self {
        Self(text.match_indices('\n').map(|(offset, _)| offset).collect())
    }

    pub fn number_at(&self, offset: usize) -> usize {
        1 + self.0.partition_point(|&end| end < offset)
    }

    pub fn number<T>(&self, value: &Spanned<T>) -> usize {
        self.number_at(value.span().start)
    }

    pub fn problem<T>(&self, value: &Spanned<T>, message: impl Into<String>) -> Problem {
        Problem { line: self.number(value), message: message.into() }
    }

    /// Gives the value's line to the error of `parse`.
    pub fn parse<T, U>(&self, value: &Spanned<T>, parse: impl FnOnce(&T) -> Result<U, String>) -> Checked<U> {
        parse(value.get_ref()).map_err(|message| self.problem(value, message))
    }
}

/// A string that can be given to the kernel.
#[derive(Deserialize)]
#[serde(try_from = "String")]
pub struct Text(pub String);

impl TryFrom<String> for Text {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        if text.contains('\0') { Err("a text cannot have a NUL in it. Remove that.") } else { Ok(Self(text)) }
    }
}

impl Text {
    pub fn one_of(&self, what: &str, known: &[&'static str]) -> Result<&'static str, String> {
        let word = self.0.trim();
        let found = known.iter().copied().find(|name| name.eq_ignore_ascii_case(word));
        found.ok_or_else(|| format!("there is no {what} \"{}\". {}", printable(word), suggestion(word, known)))
    }
}

/// A list, whose brackets may be left out if it has one text or number.
pub enum List<T> {
    One(T),
    Many(Vec<T>),
}

impl<T> List<T> {
    pub fn items(&self) -> &[T] {
        match self {
            Self::One(item) => std::slice::from_ref(item),
            Self::Many(items) => items,
        }
    }
}

// `untagged` would hide what is wrong with an item.
impl<'de, T: Deserialize<'de>> Deserialize<'de> for List<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(ListVisitor(PhantomData))
    }
}

struct ListVisitor<T>(PhantomData<T>);

impl<'de, T: Deserialize<'de>> Visitor<'de> for ListVisitor<T> {
    type Value = List<T>;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a sequence")
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<List<T>, E> {
        T::deserialize(text.into_deserializer()).map(List::One)
    }

    fn visit_i64<E: de::Error>(self, number: i64) -> Result<List<T>, E> {
        T::deserialize(number.into_deserializer()).map(List::One)
    }

    fn visit_seq<A: de::SeqAccess<'de>>(self, items: A) -> Result<List<T>, A::Error> {
        Vec::deserialize(SeqAccessDeserializer::new(items)).map(List::Many)
    }
}

pub fn misplaced(key: &str) -> String {
    format!("\"{key}\" counts as a part of the table above it. Move it above the first line in square brackets.")
}

/// Says in plain words what serde has found. `top_keys` are those that belong before any table.
pub fn explain(mut error: toml::de::Error, lines: &Lines, top_keys: &[&str]) -> Problem {
    // Without the file's text, the error ends with its keys: "in `device.rules`".
    error.set_input(None);
    let full = error.to_string();
    let keys = full.rsplit_once("\nin `").map_or("", |(_, keys)| keys.trim_end().trim_end_matches('`'));
    let (found, expected) = error.message().rsplit_once(", expected ").unwrap_or_default();
    let message = if let Some(key) = found.strip_prefix("unknown field `").and_then(|key| key.strip_suffix('`')) {
        let known: Vec<_> = expected.split('`').skip(1).step_by(2).collect();
        match top_keys.contains(&key) {
            true => misplaced(key),
            false => format!("there is no key \"{}\" here. {}", printable(key), suggestion(key, &known)),
        }
    } else if found.starts_with("invalid ") {
        wrong_type(keys, found, expected)
    } else {
        error.message().replace(char::is_control, " ")
    };
    Problem { line: lines.number_at(error.span().map_or(0, |span| span.start)), message }
}

fn wrong_type(keys: &str, found: &str, expected: &str) -> String {
    let (table, key) = keys.split_once('.').unwrap_or(("", keys));
    let key = printable(if table == "device" { key.rsplit('.').next().unwrap_or(key) } else { key });
    let wanted = match expected {
        // TOML takes the dots of 192.168.1.5 for tables.
        "a string" if table == "hosts" && found.ends_with("map") => {
            return "an address needs quotes on both sides of =, as in \"192.168.1.5\" = \"127.0.0.1\".".into();
        }
        "a sequence" if keys == "device" => return "a device needs two pairs of brackets: [[device]].".into(),
        "a string" => "a text in quotes",
        "u32" => "a whole number from 0 to 0xffffffff, without quotes",
        "a boolean" => "true or false, without quotes",
        "a sequence" => "a list in square brackets",
        "a map" => "a table of keys and values",
        other => other,
    };
    format!("\"{key}\" takes {wanted}.")
}
