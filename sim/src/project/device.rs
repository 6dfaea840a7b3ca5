//! A project file's `[[device]]`.

use achro_support::printable;
use serde::Deserialize;
use toml::Spanned;

use super::value::{Checked, Lines, List, Text};
use crate::drivers::described::{Call, Device, Effect, Protocol, Rule, Source, parse_pattern};

/// The largest numbers that `mknod` takes.
const LAST_MAJOR: u32 = (1 << 12) - 1;
const LAST_MINOR: u32 = (1 << 20) - 1;

/// What `mknod PATH c MAJOR MINOR` makes on the kit.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct NumberedNode {
    pub line: usize,
    pub path: String,
    pub major: u32,
    pub minor: u32,
}

pub enum Entry {
    Described(Device),
    Numbered(NumberedNode),
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table of keys and values")]
pub struct DeviceTable {
    path: Option<Spanned<Text>>,
    like: Option<Spanned<Text>>,
    rules: Option<Vec<Spanned<RuleTable>>>,
    major: Option<Spanned<u32>>,
    minor: Option<Spanned<u32>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "rules in braces, such as { write = \"01\", set = \"led 1 on\" }")]
struct RuleTable {
    write: Option<Spanned<Text>>,
    read: Option<u32>,
    ioctl: Option<Requests>,
    arg: Option<Spanned<u32>>,
    set: Option<Spanned<List<Text>>>,
    reply: Option<Spanned<List<Text>>>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "\"ioctl\" takes \"any\", a whole number from 0 to 0xffffffff, or a list of numbers.")]
enum Requests {
    Any(Any),
    Numbers(List<u32>),
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Any {
    Any,
}

pub fn parse(table: &Spanned<DeviceTable>, lines: &Lines) -> Checked<Entry> {
    let DeviceTable { path, like, rules, major, minor } = table.get_ref();
    let no_path = || lines.problem(table, "this device has no path. Add one: path = \"/dev/my_lamp\".");
    let path = path.as_ref().ok_or_else(no_path)?;
    let (line, path) = (lines.number(path), lines.parse(path, node_path)?);
    let number = |value: &Spanned<u32>, key, last| match *value.get_ref() {
        number if number <= last => Ok(number),
        _ => Err(lines.problem(value, format!("\"{key}\" takes a number up to {last}."))),
    };
    let protocol = match (like, rules, major, minor) {
        (Some(like), None, None, None) => Protocol::Like(like.get_ref().0.trim().into(), lines.number(like)),
        (None, Some(rules), None, None) => {
            Protocol::Rules(rules.iter().map(|table| rule(table, lines)).collect::<Checked<_>>()?)
        }
        (None, None, Some(major), minor) => {
            let minor = minor.as_ref().map_or(Ok(0), |minor| number(minor, "minor", LAST_MINOR))?;
            return Ok(Entry::Numbered(NumberedNode { line, path, major: number(major, "major", LAST_MAJOR)?, minor }));
        }
        (.., None, Some(minor)) => return Err(lines.problem(minor, "\"minor\" needs a \"major\". Add one.")),
        _ => {
            return Err(lines.problem(table, "a device takes one of \"like\", \"rules\" and \"major\". Give just one."));
        }
    };
    Ok(Entry::Described(Device { line, path, protocol }))
}

fn node_path(text: &Text) -> Result<String, String> {
    let path = text.0.trim();
    let steps: Vec<_> = path.split('/').collect();
    let is_plain =
        |step: &&str| !["", ".", ".."].contains(step) && step.len() < 200 && !step.contains(char::is_control);
    match steps[..] {
        ["", "dev", _] | ["", "dev", "input", _] | ["", "sys", _, ..] if steps[1..].iter().all(is_plain) => {
            Ok(path.into())
        }
        _ => Err(format!(
            "\"{}\" cannot be a device's path. Name a file in /dev or /dev/input, or below /sys.",
            printable(path)
        )),
    }
}

fn rule(table: &Spanned<RuleTable>, lines: &Lines) -> Checked<Rule> {
    let RuleTable { write, read, ioctl, arg, set, reply } = table.get_ref();
    let argument = arg.as_ref().map(|arg| *arg.get_ref());
    let call = match (write, read, ioctl) {
        (Some(bytes), None, None) => Call::Write(lines.parse(bytes, |text| parse_pattern(&text.0))?),
        (None, Some(length), None) => Call::Read(*length as usize),
        (None, None, Some(Requests::Any(Any::Any))) => Call::Ioctl { requests: None, argument },
        (None, None, Some(Requests::Numbers(list))) => Call::Ioctl { requests: Some(list.items().into()), argument },
        _ => return Err(lines.problem(table, "a rule takes one of \"write\", \"read\" and \"ioctl\". Give just one.")),
    };
    match (&call, arg, reply) {
        (Call::Write(_) | Call::Read(_), Some(arg), _) => {
            Err(lines.problem(arg, "\"arg\" is only for an ioctl. Remove it."))
        }
        (Call::Write(_), _, Some(reply)) => {
            Err(lines.problem(reply, "a write has no reply. Give it to a rule for a read."))
        }
        (Call::Read(_), _, None) => {
            Err(lines.problem(table, "a read needs a reply. Add one, such as reply = [\"k2\"]."))
        }
        _ => Ok(Rule {
            line: lines.number(table),
            effects: each(set, lines, |text| Effect::parse(text, &call))?,
            reply: each(reply, lines, Source::parse)?,
            call,
        }),
    }
}

fn each<T>(
    list: &Option<Spanned<List<Text>>>,
    lines: &Lines,
    parse: impl Fn(&str) -> Result<T, String>,
) -> Checked<Vec<T>> {
    let Some(list) = list else { return Ok(Vec::new()) };
    lines.parse(list, |list| list.items().iter().map(|text| parse(&text.0)).collect())
}
