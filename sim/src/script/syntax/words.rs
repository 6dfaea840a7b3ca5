//! The words of a script's line.

use std::collections::VecDeque;
use std::ops::RangeInclusive;

use achro_devices::draw::Point;
use achro_support::{narrow, parse_number, printable};

use crate::action::LONGEST_WAIT_MS;

/// No command takes nearly so many.
const MOST_WORDS: usize = 1000;

/// The error says what is wrong and what is right.
pub type Parsed<T> = Result<T, String>;

pub fn plain(word: &str) -> String {
    narrow(word).to_ascii_lowercase()
}

/// Words, and texts in quotes, up to a comment. In quotes, `\"`, `\\` and `\n` are escapes.
/// Each comes with whether it was in quotes.
fn split(line: &str, commas: &[char]) -> Parsed<Vec<(String, bool)>> {
    let is_gap = |c: &char| c.is_whitespace() || commas.contains(c) || matches!(c, '\u{FEFF}' | '\u{200B}');
    let (mut words, mut chars) = (Vec::new(), line.chars().peekable());
    while let Some(first) = chars.find(|c| !is_gap(c)).filter(|&c| c != '#') {
        let mut word = String::new();
        if let Some(closing) = [('"', '"'), ('“', '”')].iter().find(|pair| pair.0 == first).map(|pair| pair.1) {
            loop {
                match chars.next().ok_or("a quote is not closed. End the text with \".")? {
                    c if c == closing => break,
                    '\\' => word.push(
                        chars.next_if(|c| "\"\\n".contains(*c)).map_or('\\', |c| if c == 'n' { '\n' } else { c }),
                    ),
                    c => word.push(c),
                }
            }
        } else {
            word.push(first);
            word.extend(std::iter::from_fn(|| chars.next_if(|c| !is_gap(c) && *c != '#')));
        }
        if word.contains(char::REPLACEMENT_CHARACTER) {
            return Err(format!("\"{}\" is not UTF-8 text. Save the script as UTF-8.", printable(&word)));
        }
        if words.len() == MOST_WORDS {
            return Err(format!("the line has over {MOST_WORDS} words. Put each command on a line of its own."));
        }
        words.push((word, matches!(first, '"' | '“')));
    }
    Ok(words)
}

/// The words that are left, and whether each word of the line was in quotes.
pub struct Words(VecDeque<String>, Vec<bool>);

impl Iterator for Words {
    type Item = String;

    fn next(&mut self) -> Option<String> {
        self.0.pop_front()
    }
}

impl Words {
    pub fn of(line: &str) -> Parsed<Self> {
        let (words, quoted) = split(line, &[',', '，'])?.into_iter().unzip();
        Ok(Self(words, quoted))
    }

    /// The words after the command, as a program's arguments: a comma does not end one.
    pub fn arguments(line: &str) -> Parsed<Vec<String>> {
        Ok(split(line, &[])?.into_iter().skip(1).map(|(word, _)| word).collect())
    }

    /// A later word, which stays. 0 is the next one.
    pub fn peek(&self, index: usize) -> Option<String> {
        self.0.get(index).map(|word| plain(word))
    }

    /// Whether the next word was in quotes.
    pub fn is_quoted(&self) -> bool {
        self.1.get(self.1.len() - self.0.len()) == Some(&true)
    }

    pub fn text(&mut self, what: &str) -> Parsed<String> {
        self.0.pop_front().ok_or_else(|| format!("the line ends too soon. Add {what}."))
    }

    pub fn number(&mut self, what: &str, range: RangeInclusive<i64>) -> Parsed<i64> {
        let word = self.text(what)?;
        let number = parse_number(&word).filter(|number| range.contains(number));
        number.ok_or_else(|| format!("\"{}\" is not {what}.", printable(&word)))
    }

    pub fn time(&mut self) -> Parsed<u64> {
        Ok(self.number("a whole number of milliseconds, up to 86400000", 0..=LONGEST_WAIT_MS as i64)? as u64)
    }

    pub fn point(&mut self) -> Parsed<Point> {
        let mut coordinate = |what| self.number(what, -4096..=8192).map(|pixel| pixel as i32);
        Ok(Point::new(coordinate("an X in screen pixels")?, coordinate("a Y in screen pixels")?))
    }

    /// Takes the next word if it is this keyword.
    pub fn keyword(&mut self, keyword: &str) -> bool {
        self.0.pop_front_if(|word| plain(word) == keyword).is_some()
    }

    /// The same, unless the word is itself the value: in `expect lcd matches within 5`, only a clause follows it.
    pub fn keyword_before_value(&mut self, keyword: &str, clauses: &[&str]) -> bool {
        // Each clause is two words.
        let is_value = self.0.len() % 2 == 1 && self.0.get(1).is_none_or(|next| clauses.contains(&&*plain(next)));
        !is_value && self.keyword(keyword)
    }

    /// Whether another word comes, and is none of these keywords.
    pub fn has_more_before(&mut self, keywords: &[&str]) -> bool {
        self.0.front().is_some_and(|word| !keywords.contains(&&*plain(word)))
    }

    /// One word, and the others up to one of these keywords.
    pub fn several(&mut self, what: &str, keywords: &[&str]) -> Parsed<Vec<String>> {
        let mut words = vec![self.text(what)?];
        while self.has_more_before(keywords) {
            words.extend(self.0.pop_front());
        }
        Ok(words)
    }

    pub fn end(mut self) -> Parsed<()> {
        match self.0.pop_front() {
            Some(extra) => {
                Err(format!("\"{}\" is one word too many. Put a text with spaces in quotes.", printable(&extra)))
            }
            None => Ok(()),
        }
    }
}
