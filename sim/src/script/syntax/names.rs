//! The names that a kit gives a script: its buttons, devices and readings.

use achro_devices::Device;
use achro_devices::draw::Size;
use achro_devices::mock::MockKit;
use achro_devices::mock::driver::{Control, Form, Reading};
use achro_support::{parse_number, printable};

use super::words::{Parsed, plain};
use crate::action::Action;
use crate::drivers::serial;

#[derive(Clone)]
pub struct Names {
    kit: MockKit,
    buttons: Vec<String>,
    devices: Vec<String>,
    readings: Vec<Reading>,
}

/// A device's short name, from any of the names that people know it by.
fn short_name(word: &str) -> String {
    let name = plain(word);
    name.parse().map_or(name, |device: Device| device.name().to_owned())
}

impl Names {
    pub fn of(kit: &MockKit) -> Self {
        let button = |control| if let Control::Button(name) = control { Some(name) } else { None };
        let buttons = kit.controls().into_iter().filter_map(button).collect();
        let devices = kit.devices().into_iter().map(|(name, _)| name).collect();
        Self { kit: kit.clone(), buttons, devices, readings: kit.readings() }
    }

    fn missing(&self, what: &str) -> String {
        format!("the {} has no {}.", self.kit.kind(), printable(what))
    }

    /// The action, if the kit would take it.
    pub fn checked(&self, action: Action) -> Parsed<Action> {
        let Some(input) = action.input() else { return Ok(action) };
        match self.kit.check(&input) {
            Ok(()) => Ok(action),
            Err(problem) if self.kit.controls().contains(&input.control()) => Err(format!("{problem}.")),
            Err(problem) => Err(format!("{}. Use another kit, or remove this line.", printable(&problem))),
        }
    }

    pub fn setting(&self, name: &str, value: String) -> Parsed<Action> {
        let name = short_name(name);
        let is_setting = self.kit.controls().contains(&Control::Setting(name.clone()));
        match (self.readings.iter().find(|reading| reading.name == name), serial::module_with(&name)) {
            // A file is checked when its line is obeyed, because an earlier line may make it.
            (Some(Reading { form: Form::Picture, .. }), _) => Ok(Action::Set(name, value)),
            (Some(Reading { form: Form::Buttons(all), .. }), _) => {
                let button = self
                    .buttons(&value)
                    .map_or_else(|_| all.first().cloned().unwrap_or_default(), |found| found.join("+"));
                Err(format!(
                    "`set` is not for {name}. Write `press {button}`, or `hold {button}` and `release {button}`."
                ))
            }
            (Some(_), _) if !is_setting => {
                Err(format!("a script cannot set {name}. To check it, write `expect {name} {}`.", printable(&value)))
            }
            (None, Some(module)) => {
                Err(format!("{} Add its module, as with --attach ttySAC1={module}.", self.missing(&name)))
            }
            (None, None) if self.devices.contains(&name) && !is_setting => {
                Err(format!("`set` is not for {name}. It is for a sensor, `dip` or `clock`."))
            }
            _ => self.checked(Action::Set(name, value)),
        }
    }

    pub fn port(&self, word: &str) -> Parsed<String> {
        let ports = self.readings.iter().filter(|reading| reading.form == Form::Port);
        let ports: Vec<_> = ports.map(|reading| reading.name.as_str()).collect();
        match ports.iter().find(|port| port.eq_ignore_ascii_case(plain(word).trim_start_matches("/dev/"))) {
            Some(&port) => Ok(port.into()),
            None if ports.is_empty() => {
                Err(self.missing("serial ports") + " They are for `achro exec` on the GEC6818.")
            }
            None => Err(format!("{} Use one of: {}.", self.missing(word), ports.join(", "))),
        }
    }

    pub fn device(&self, word: &str) -> Parsed<String> {
        let name = short_name(word);
        match self.devices.contains(&name) {
            true => Ok(name),
            false => Err(format!("{} Use one of: {}.", self.missing(&name), self.devices.join(", "))),
        }
    }

    /// `others` are the command's own words that could stand here.
    pub fn reading(&self, word: &str, others: &str) -> Parsed<&Reading> {
        let name = short_name(word);
        self.readings.iter().find(|reading| reading.name == name).ok_or_else(|| {
            let problem = match self.devices.contains(&name) {
                true => format!("\"{name}\" has no value to show."),
                false => self.missing(&name),
            };
            let known: String = self.readings.iter().map(|reading| format!("{}, ", reading.name)).collect();
            format!("{problem} Use {known}{others}.")
        })
    }

    pub fn screen_size(&self) -> Parsed<Size> {
        let size = self.kit.display().map(|display| display.size());
        size.ok_or_else(|| self.missing("screen") + " Use another kit, or remove this line.")
    }

    /// One button, or several joined by `+`. A name may itself end in `+`.
    pub fn buttons(&self, word: &str) -> Parsed<Vec<String>> {
        let known = |name: &str| {
            // Assignments count the switches from SW1, and the driver from 0.
            let printed = name.strip_prefix("sw").and_then(parse_number).filter(|number| (1..=9).contains(number));
            let number = printed.map(|number| number - 1).or_else(|| parse_number(name));
            let name = number.map_or_else(|| name.to_owned(), |number| number.to_string());
            self.buttons.contains(&name).then_some(name)
        };
        let (text, mut found) = (plain(word), Vec::new());
        let mut rest = &*text;
        loop {
            if let Some(last) = known(rest) {
                found.push(last);
                return Ok(found);
            }
            let first = rest.match_indices('+').find_map(|(end, _)| Some((known(&rest[..end])?, end)));
            let Some((name, end)) = first.filter(|_| found.len() < self.buttons.len()) else {
                return Err(self.not_a_button(word));
            };
            found.push(name);
            rest = &rest[end + 1..];
        }
    }

    fn not_a_button(&self, word: &str) -> String {
        let (numbered, named): (Vec<_>, Vec<_>) =
            self.buttons.iter().map(String::as_str).partition(|name| name.parse::<u8>().is_ok());
        let switches = numbered
            .first()
            .zip(numbered.last())
            .map(|(first, last)| format!("a switch from {first} to {last} (sw1 to sw9)"));
        let keys = (!named.is_empty()).then(|| format!("one of the keys {}", named.join(", ")));
        match switches.into_iter().chain(keys).collect::<Vec<_>>().join(" or ") {
            choices if choices.is_empty() => self.missing("switches") + " Use another kit, or remove this line.",
            choices => format!("\"{}\" is not {choices}.", printable(word)),
        }
    }
}
