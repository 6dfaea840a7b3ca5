//! `achro.toml` as it is written, and the checks that make it a [`Project`].

use std::collections::BTreeMap;
use std::net::Ipv4Addr;
use std::path::{Component, Path, PathBuf};

use achro_support::{narrow, parse_size, parse_time, printable};
use serde::Deserialize;
use toml::Spanned;
use toml::de::Deserializer;

use super::device::{self, DeviceTable, Entry};
use super::value::{self, Checked, Lines, List, Text};
use super::{KITS, Project, Written, board_folder};
use crate::drivers::Attachment;
use crate::drivers::described::Problem;

const MOST_DEVICES: usize = 64;
const PANELS: &[&str] = &["gslX680", "ft5x0x", "android"];
const CAMERA_FORMATS: &[&str] = &["yuyv", "jpeg"];
/// The keys that TOML puts into a table if they come after its first line.
const TOP_KEYS: &[&str] = &[
    "kit",
    "touch",
    "screen",
    "switch_bytes",
    "lenient",
    "real_time",
    "clock",
    "build",
    "command",
    "workdir",
    "modules",
    "root",
    "camera",
    "camera_format",
    "tests",
];

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct File {
    kit: Option<Spanned<Text>>,
    touch: Option<Spanned<Text>>,
    screen: Option<Spanned<Text>>,
    switch_bytes: Option<Spanned<u32>>,
    lenient: bool,
    real_time: bool,
    clock: Option<Spanned<Text>>,
    build: Option<Text>,
    command: Option<Spanned<List<Text>>>,
    workdir: Option<Spanned<Text>>,
    modules: Option<Spanned<List<Text>>>,
    root: Option<Spanned<Text>>,
    camera: Option<Spanned<Text>>,
    camera_format: Option<Spanned<Text>>,
    tests: Option<Spanned<Text>>,
    paths: Section,
    attach: Section,
    env: Section,
    hosts: Section,
    device: Vec<Spanned<DeviceTable>>,
}

/// A table whose keys are the user's.
type Section = BTreeMap<Key, Spanned<Text>>;

#[derive(Deserialize, PartialEq, Eq, PartialOrd, Ord)]
#[serde(try_from = "String")]
struct Key(String);

impl TryFrom<String> for Key {
    type Error = String;

    fn try_from(key: String) -> Result<Self, String> {
        if TOP_KEYS.contains(&key.as_str()) { Err(value::misplaced(&key)) } else { Ok(Self(key)) }
    }
}

pub fn parse(text: &str) -> Checked<Project> {
    // An input method or a word processor may have typed the quotes and spaces.
    let plain = narrow(text).replace(['“', '”'], "\"").replace(['‘', '’'], "'");
    let (text, parsed) = match Deserializer::parse(text) {
        Err(_) => (&*plain, Deserializer::parse(&plain)),
        parsed => (text, parsed),
    };
    let lines = Lines::of(text);
    let parsed = parsed.map_err(|error| Problem {
        line: lines.number_at(error.span().map_or(0, |span| span.start)),
        message: format!("this is not TOML: {}.", error.message().replace(char::is_control, " ")),
    })?;
    File::deserialize(parsed).map_err(|error| value::explain(error, &lines, TOP_KEYS))?.check(&lines)
}

impl File {
    fn check(self, lines: &Lines) -> Checked<Project> {
        let path = |value: &Option<Spanned<Text>>| optional(value, lines, written);
        let mut project = Project {
            kit: optional(&self.kit, lines, |text, _| text.one_of("kit", KITS))?,
            touch: optional(&self.touch, lines, |text, _| text.one_of("touch", PANELS))?,
            screen: optional(&self.screen, lines, |text, _| {
                parse_size(&text.0).map_err(|_| "\"screen\" takes a size such as \"1024x600\".".into())
            })?,
            has_rebuilt_switch_driver: optional(&self.switch_bytes, lines, |&count, _| match count {
                9 | 13 => Ok(count),
                _ => Err("\"switch_bytes\" takes 9 for the stock driver, or 13 for the rebuilt one.".into()),
            })? == Some(13),
            lenient: self.lenient,
            real_time: self.real_time,
            clock: optional(&self.clock, lines, |text, _| parse_time(&text.0).map_err(|why| format!("{why}.")))?,
            build: self.build.map(|text| text.0),
            command: optional(&self.command, lines, |words, _| command(words))?.unwrap_or_default(),
            modules: optional(&self.modules, lines, |list, line| {
                list.items().iter().map(|text| written(text, line)).collect()
            })?
            .unwrap_or_default(),
            workdir: optional(&self.workdir, lines, |text, _| {
                inner_path(&text.0).ok_or("\"workdir\" takes a folder in the project, such as \"bin\".".into())
            })?
            .unwrap_or_default(),
            root: path(&self.root)?,
            camera: path(&self.camera)?,
            camera_format: optional(&self.camera_format, lines, |text, _| text.one_of("format", CAMERA_FORMATS))?,
            tests: path(&self.tests)?,
            paths: entries(&self.paths, lines, |board, text, line| {
                let relative = inner_path(board).filter(|path| board.starts_with("./") && path.parent().is_some());
                Ok((relative.map_or_else(|| board_folder(board).map_err(|why| why + "."), Ok)?, written(text, line)?))
            })?,
            attachments: entries(&self.attach, lines, |port, text, line| {
                Ok((Attachment::parse(port, &text.0)?, line))
            })?,
            environment: entries(&self.env, lines, |name, text, _| {
                match name.is_empty() || name.contains(['=', '\0']) {
                    true => Err("a variable's name cannot be empty, or have = in it.".into()),
                    false => Ok((name.into(), text.0.clone())),
                }
            })?,
            hosts: entries(&self.hosts, lines, |named, text, _| Ok((address(named)?, address(&text.0)?)))?,
            ..Project::default()
        };
        if let Some(extra) = self.device.get(MOST_DEVICES) {
            return Err(lines.problem(extra, format!("a project has at most {MOST_DEVICES} devices. Remove some.")));
        }
        for table in &self.device {
            match device::parse(table, lines)? {
                Entry::Described(device) => project.devices.push(device),
                Entry::Numbered(node) => project.numbered_nodes.push(node),
            }
        }
        Ok(project)
    }
}

/// `parse` gets the value and its line.
fn optional<T, U>(
    value: &Option<Spanned<T>>,
    lines: &Lines,
    parse: impl Fn(&T, usize) -> Result<U, String>,
) -> Checked<Option<U>> {
    value.as_ref().map(|value| lines.parse(value, |inner| parse(inner, lines.number(value)))).transpose()
}

/// In the file's order. `parse` gets the key, the value and its line.
fn entries<T>(
    section: &Section,
    lines: &Lines,
    parse: impl Fn(&str, &Text, usize) -> Result<T, String>,
) -> Checked<Vec<T>> {
    let mut entries: Vec<_> = section.iter().collect();
    entries.sort_by_key(|(_, value)| value.span().start);
    entries.iter().map(|(key, value)| lines.parse(value, |text| parse(&key.0, text, lines.number(value)))).collect()
}

fn command(given: &List<Text>) -> Result<Vec<String>, String> {
    let words: Vec<String> = match given {
        List::One(line) if line.0.contains(['"', '\'', '\\', '$', '|', '&', ';', '<', '>']) => Vec::new(),
        // Only the program's name can be a pattern.
        List::One(line) if line.0.split_whitespace().skip(1).any(|word| word.contains('*')) => Vec::new(),
        List::One(line) => line.0.split_whitespace().map(String::from).collect(),
        List::Many(words) => words.iter().map(|word| word.0.clone()).collect(),
    };
    match words.first() {
        Some(program) if !program.is_empty() => Ok(words),
        _ => Err("\"command\" takes the program and its arguments, such as [\"./main\", \"--fast\"].".into()),
    }
}

fn written(text: &Text, line: usize) -> Result<Written, String> {
    match text.0.as_str() {
        "" => Err("a path cannot be empty. Write \".\" for the project's folder.".into()),
        path => Ok(Written { path: path.into(), line }),
    }
}

/// None unless the path stays in the folder from which it starts.
fn inner_path(text: &str) -> Option<PathBuf> {
    let steps = Path::new(text).components().filter(|step| *step != Component::CurDir);
    steps.map(|step| matches!(step, Component::Normal(_)).then_some(step)).collect()
}

fn address(text: &str) -> Result<Ipv4Addr, String> {
    match narrow(text).trim() {
        "localhost" => Ok(Ipv4Addr::LOCALHOST),
        plain => plain.parse().map_err(|_| {
            format!(
                "\"{}\" is not an address. Write four numbers and no port, such as \"192.168.1.5\".",
                printable(text)
            )
        }),
    }
}
