//! Nodes that a project file describes: a course's own driver as rules, or a stock one under another name.

mod rule;

use std::io;
use std::path::Path;

use achro_devices::mock::driver::{Argument, Context, Driver, File, Form, Node, Reading, errno};
use achro_devices::mock::{MockKit, Severity};
use achro_support::printable;
pub use rule::{Call, Effect, Rule, Source, parse_pattern};

use super::{spaced_hex, suggestion};

const MISC_MAJOR: u32 = 10;
/// How many bytes of a write that matches no rule its warning shows.
const SHOWN_BYTES: usize = 16;

/// A `[[device]]`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Device {
    pub line: usize,
    pub path: String,
    pub protocol: Protocol,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Protocol {
    /// That of a device or a node, with the line that names it.
    Like(String, usize),
    Rules(Vec<Rule>),
}

/// What is wrong in a project file, and where.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Problem {
    pub line: usize,
    pub message: String,
}

pub fn add(kit: MockKit, device: &Device) -> Result<MockKit, Problem> {
    let is_in = |inner: &str, outer: &str| inner.strip_prefix(outer).is_some_and(|rest| rest.starts_with('/'));
    let is_nested = |node: &Node| is_in(&node.path, &device.path) || is_in(&device.path, &node.path);
    if Path::new(&device.path).is_dir() || kit.nodes().iter().any(is_nested) {
        let message = format!("{} is a folder, or lies in a file. Choose another path.", printable(&device.path));
        return Err(Problem { line: device.line, message });
    }
    match &device.protocol {
        Protocol::Like(name, line) => {
            let original = original(&kit, name).map_err(|message| Problem { line: *line, message })?;
            Ok(kit.with_alias(&device.path, &original))
        }
        Protocol::Rules(rules) => Described::new(&kit, &device.path, rules).map(|driver| kit.with_driver(driver)),
    }
}

/// The path of the node that a `like` means.
fn original(kit: &MockKit, name: &str) -> Result<String, String> {
    if kit.node(name).is_some() {
        return Ok(name.into());
    } else if let Some(node) = kit.node(&format!("/dev/{name}")) {
        return Ok(node.path);
    }
    let mut devices = kit.descriptions();
    devices.retain(|device| !device.nodes.is_empty());
    let short = name.parse().map_or(name, |device: achro_devices::Device| device.name());
    let Some(device) = devices.iter().find(|device| device.name.eq_ignore_ascii_case(short)) else {
        let paths = devices.iter().flat_map(|device| &device.nodes).map(|node| node.path.as_str());
        let names: Vec<_> = match name.starts_with('/') {
            true => paths.collect(),
            false => devices.iter().map(|device| device.name.as_str()).collect(),
        };
        return Err(format!("the {} has no \"{}\". {}", kit.kind(), printable(name), suggestion(name, &names)));
    };
    let node = device.nodes.iter().find(|node| node.numbers.is_some());
    node.map(|node| node.path.clone()).ok_or_else(|| {
        format!("the {}'s {short} has several protocols. Name a node, such as like = \"/dev/led_drv\".", kit.kind())
    })
}

struct Described {
    name: String,
    path: String,
    /// Each with the names of the readings that the parts of its reply show.
    rules: Vec<(Rule, Vec<Option<String>>)>,
}

impl Described {
    fn new(kit: &MockKit, path: &str, rules: &[Rule]) -> Result<Self, Problem> {
        let (devices, readings) = (kit.devices(), kit.readings());
        let is_output = |reading: &&Reading| {
            matches!(reading.form, Form::Dots | Form::Text(_) | Form::Digits | Form::Lamps(_) | Form::Bytes)
        };
        let outputs: Vec<_> = readings.iter().filter(is_output).cloned().collect();
        let checked = |rule: &Rule| {
            rule.effects.iter().try_for_each(|effect| effect.check(&outputs))?;
            let name = |source: &Source| Ok(source.find(&readings)?.map(|reading| reading.name.clone()));
            Ok((rule.clone(), rule.reply.iter().map(name).collect::<Result<_, String>>()?))
        };
        let rules = rules.iter().map(|rule| checked(rule).map_err(|message| Problem { line: rule.line, message }));
        // A device takes the place of one with the same name, and `/dev/led` must not take that of the LEDs.
        let short = path.rsplit('/').next().unwrap_or(path);
        let name = if devices.iter().any(|(name, _)| name == short) { path } else { short };
        Ok(Self { name: name.into(), path: path.into(), rules: rules.collect::<Result<_, _>>()? })
    }

    /// Obeys the first rule that matches, and gives its reply and what it has set, in words.
    fn obey(&self, matches: impl Fn(&Call) -> bool, given: &[u8], context: &mut Context) -> Option<(Vec<u8>, String)> {
        let (rule, shown) = self.rules.iter().find(|(rule, _)| matches(&rule.call))?;
        let mut changes = Vec::new();
        for effect in &rule.effects {
            let bytes = effect.apply(&context.reading(&effect.reading)?, given)?;
            context.set_reading(&effect.reading, &bytes);
            changes.push(format!("{} {}", effect.reading, context.reading(&effect.reading)?.meaning));
        }
        let mut reply = Vec::new();
        for (source, name) in rule.reply.iter().zip(shown) {
            reply.extend(source.bytes(name.as_ref().and_then(|name| context.reading(name)).as_ref())?);
        }
        Some((reply, changes.join("; ")))
    }

    fn refuse(&self, call: &str, context: &mut Context) -> io::Error {
        let remedy = "If your course's driver takes it, describe the node in achro.toml";
        let message = format!("{call} {}: no rule matches it. {remedy}", printable(&self.path));
        context.fault("no rule", Severity::Harmless, message);
        errno(libc::EINVAL)
    }
}

impl Driver for Described {
    fn name(&self) -> &str {
        &self.name
    }

    fn nodes(&self) -> Vec<Node> {
        let is_attribute = self.path.starts_with("/sys/");
        vec![if is_attribute { Node::attribute(&self.path) } else { Node::character(&self.path, MISC_MAJOR, 63) }]
    }

    fn read(&mut self, file: &mut File, bytes: &mut [u8], context: &mut Context) -> io::Result<usize> {
        let length = bytes.len();
        let (reply, _) = self
            .obey(|call| matches!(*call, Call::Read(least) if length >= least), &[], context)
            .ok_or_else(|| self.refuse(&format!("read of {length} bytes from"), context))?;
        // A file in /sys has an end, and a device gives its state again.
        let part =
            if self.path.starts_with("/sys/") { file.advance(length, reply.len()) } else { 0..length.min(reply.len()) };
        bytes[..part.len()].copy_from_slice(&reply[part.clone()]);
        Ok(part.len())
    }

    fn write(&mut self, _: &mut File, bytes: &[u8], context: &mut Context) -> io::Result<usize> {
        let matches = |call: &Call| {
            let Call::Write(pattern) = call else { return false };
            let fits = |(wanted, byte): (&Option<u8>, &u8)| wanted.is_none_or(|wanted| wanted == *byte);
            pattern.len() == bytes.len() && pattern.iter().zip(bytes).all(fits)
        };
        let (_, changes) = self.obey(matches, bytes, context).ok_or_else(|| {
            let more = if bytes.len() > SHOWN_BYTES { " ..." } else { "" };
            self.refuse(
                &format!("write of \"{}{more}\" to", spaced_hex(&bytes[..bytes.len().min(SHOWN_BYTES)])),
                context,
            )
        })?;
        context.log("write", bytes, changes);
        Ok(bytes.len())
    }

    fn ioctl(
        &mut self,
        _: &mut File,
        request: u32,
        argument: &mut dyn Argument,
        context: &mut Context,
    ) -> io::Result<usize> {
        // The C library asks any file whether it is a terminal.
        if request == libc::TCGETS as u32 {
            return Err(errno(libc::ENOTTY));
        }
        let value = argument.value() as u32;
        let matches = |call: &Call| {
            let Call::Ioctl { requests, argument } = call else { return false };
            requests.as_ref().is_none_or(|requests| requests.contains(&request))
                && argument.is_none_or(|wanted| wanted == value)
        };
        let Some((reply, changes)) = self.obey(matches, &[value as u8], context) else {
            return Err(self.refuse(&format!("ioctl {request:#x} with argument {value} on"), context));
        };
        if !reply.is_empty() {
            argument.write(&reply)?;
        }
        if !changes.is_empty() {
            context.log("ioctl", &[], changes);
        }
        Ok(0)
    }

    fn is_optional(&self) -> bool {
        true
    }
}
