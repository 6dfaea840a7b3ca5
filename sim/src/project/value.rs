//! TOML values that know their line, and the messages for wrong ones.

use achro_support::printable;
use toml::Spanned;
use toml::de::DeValue;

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
}

#[derive(Clone, Copy)]
pub struct Value<'a> {
    pub key: &'a str,
    lines: &'a Lines,
    value: &'a Spanned<DeValue<'a>>,
}

impl<'a> Value<'a> {
    pub fn root(lines: &'a Lines, value: &'a Spanned<DeValue<'a>>) -> Self {
        Self { key: "", lines, value }
    }

    pub fn line(self) -> usize {
        self.lines.number_at(self.value.span().start)
    }

    pub fn problem(self, message: impl Into<String>) -> Problem {
        Problem { line: self.line(), message: message.into() }
    }

    pub fn wrong(self, wanted: &str) -> Problem {
        self.problem(format!("\"{}\" takes {wanted}.", printable(self.key)))
    }

    pub fn text(self) -> Checked<&'a str> {
        match self.value.get_ref() {
            DeValue::String(text) if text.contains('\0') => Err(self.wrong("a text with no NUL in it")),
            DeValue::String(text) => Ok(text),
            _ => Err(self.wrong("a text in quotes")),
        }
    }

    pub fn one_of(self, known: &[&'static str]) -> Checked<&'static str> {
        let word = self.text()?.trim();
        known.iter().copied().find(|name| name.eq_ignore_ascii_case(word)).ok_or_else(|| {
            self.problem(format!("there is no {} \"{}\". {}", self.key, printable(word), suggestion(word, known)))
        })
    }

    pub fn number(self) -> Checked<u32> {
        let number = match self.value.get_ref() {
            DeValue::Integer(number) => u32::from_str_radix(number.as_str(), number.radix()).ok(),
            _ => None,
        };
        number.ok_or_else(|| self.wrong("a whole number from 0 to 0xffffffff, without quotes"))
    }

    pub fn flag(self) -> Checked<bool> {
        self.value.get_ref().as_bool().ok_or_else(|| self.wrong("true or false, without quotes"))
    }

    pub fn is_list(self) -> bool {
        self.value.get_ref().is_array()
    }

    /// The items of a list. Any other value is a list of one.
    pub fn items(self) -> Vec<Self> {
        match self.value.get_ref() {
            DeValue::Array(items) => items.iter().map(|value| Self { value, ..self }).collect(),
            _ => vec![self],
        }
    }

    /// A table's entries, in the file's order.
    pub fn entries(self) -> Checked<Vec<Self>> {
        let DeValue::Table(table) = self.value.get_ref() else {
            return Err(self.wrong("a table of keys and values"));
        };
        let mut entries: Vec<_> = table.iter().map(|(key, value)| Self { key: key.get_ref(), value, ..self }).collect();
        entries.sort_by_key(|entry| entry.value.span().start);
        Ok(entries)
    }

    /// The values of these keys in a table that has no others.
    pub fn fields<const COUNT: usize>(self, keys: [&str; COUNT]) -> Checked<[Option<Self>; COUNT]> {
        let entries = self.entries()?;
        if let Some(entry) = entries.iter().find(|entry| !keys.contains(&entry.key)) {
            let (key, remedy) = (printable(entry.key), suggestion(entry.key, &keys));
            return Err(entry.problem(format!("there is no key \"{key}\" here. {remedy}")));
        }
        Ok(keys.map(|key| entries.iter().copied().find(|entry| entry.key == key)))
    }
}
