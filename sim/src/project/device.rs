//! A project file's `[[device]]`.

use achro_support::printable;

use super::value::{Checked, Value};
use crate::drivers::described::{Call, Device, Effect, Protocol, Rule, Source, parse_pattern};

pub fn parse(table: Value) -> Checked<Device> {
    let [path, like, rules] = table.fields(["path", "like", "rules"])?;
    let path = path.ok_or_else(|| table.problem("this device has no path. Add one: path = \"/dev/my_lamp\"."))?;
    let protocol = match (like, rules) {
        (Some(like), None) => Protocol::Like(like.text()?.trim().into(), like.line()),
        (None, Some(rules)) => Protocol::Rules(rules.items().into_iter().map(rule).collect::<Checked<_>>()?),
        _ => return Err(table.problem("a device takes either \"like\" or \"rules\". Give one of them.")),
    };
    Ok(Device { line: path.line(), path: node_path(path)?, protocol })
}

fn node_path(value: Value) -> Checked<String> {
    let path = value.text()?.trim();
    let steps: Vec<_> = path.split('/').collect();
    let is_plain =
        |step: &&str| !["", ".", ".."].contains(step) && step.len() < 200 && !step.contains(char::is_control);
    match steps[..] {
        ["", "dev", _] | ["", "dev", "input", _] | ["", "sys", _, ..] if steps[1..].iter().all(is_plain) => {
            Ok(path.into())
        }
        _ => Err(value.problem(format!(
            "\"{}\" cannot be a device's path. Name a file in /dev or /dev/input, or below /sys.",
            printable(path)
        ))),
    }
}

fn rule(table: Value) -> Checked<Rule> {
    let [write, read, ioctl, arg, set, reply] = table.fields(["write", "read", "ioctl", "arg", "set", "reply"])?;
    let call = match (write, read, ioctl) {
        (Some(bytes), None, None) => Call::Write(parse_pattern(bytes.text()?).map_err(|why| bytes.problem(why))?),
        (None, Some(length), None) => Call::Read(length.number()? as usize),
        (None, None, Some(requests)) => Call::Ioctl {
            requests: match requests.text() {
                Ok("any") => None,
                _ => Some(requests.items().into_iter().map(Value::number).collect::<Checked<_>>()?),
            },
            argument: arg.map(Value::number).transpose()?,
        },
        _ => return Err(table.problem("a rule takes one of \"write\", \"read\" and \"ioctl\". Give just one.")),
    };
    match (&call, arg, reply) {
        (Call::Write(_) | Call::Read(_), Some(arg), _) => Err(arg.problem("\"arg\" is only for an ioctl. Remove it.")),
        (Call::Write(_), _, Some(reply)) => Err(reply.problem("a write has no reply. Give it to a rule for a read.")),
        (Call::Read(_), _, None) => Err(table.problem("a read needs a reply. Add one, such as reply = [\"k2\"].")),
        _ => Ok(Rule {
            line: table.line(),
            effects: each(set, |text| Effect::parse(text, &call))?,
            reply: each(reply, Source::parse)?,
            call,
        }),
    }
}

fn each<T>(list: Option<Value>, parse: impl Fn(&str) -> Result<T, String>) -> Checked<Vec<T>> {
    let items = list.into_iter().flat_map(Value::items);
    items.map(|item| parse(item.text()?).map_err(|why| item.problem(why))).collect()
}
