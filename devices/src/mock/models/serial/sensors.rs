//! What a module measures. Each value is a setting and a reading of the same name.

use crate::mock::driver::{Context, Control, Driver, Form, Input, Node, Reading};
use achro_support::{narrow, printable};

use super::module::Module;

pub struct Sensors {
    module: Module,
    readings: Vec<Reading>,
}

fn sensor(name: &str, lowest: i32, highest: i32, decimals: u8, unit: &'static str, start: &str) -> Reading {
    Reading::new(name, Form::Number { lowest, highest, decimals, unit }, start)
}

impl Sensors {
    pub fn of(module: Module) -> Self {
        let readings = match module {
            Module::Gy39 => vec![
                sensor("lux", 0, 188_000, 2, "lux", "300"),
                sensor("temperature", -40, 85, 2, "°C", "25"),
                sensor("humidity", 0, 100, 2, "%", "50"),
                sensor("pressure", 30_000, 110_000, 2, "Pa", "101325"),
                sensor("altitude", -500, 9000, 0, "m", "20"),
            ],
            Module::Smoke => vec![sensor("smoke", 0, 65_535, 0, "", "50")],
            Module::Rfid => vec![Reading::new("card", Form::Card, "none")],
            Module::Gps => vec![Reading::new("position", Form::Position, "23.1291 113.2644")],
        };
        Self { module, readings }
    }

    /// The reading that an input changes, and its value in the form that `print` gives.
    fn parse(&self, input: &Input) -> Result<(usize, String), String> {
        let Input::Set(name, text) = input else { return Err("a sensor takes only `set`".into()) };
        let index = self.readings.iter().position(|reading| reading.name == *name).ok_or("there is no such sensor")?;
        let plain = narrow(text).trim().to_lowercase();
        let (value, wanted) = match self.readings[index].form {
            Form::Number { lowest, highest, decimals, .. } => {
                (number(&plain, lowest, highest, decimals), format!("a number from {lowest} to {highest}"))
            }
            Form::Card => (card(&plain), "a number of up to 8 hex digits, such as a77b7ee7, or none".into()),
            _ => (position(&plain), "a latitude and a longitude in degrees, such as 37.5665 126.978".into()),
        };
        value
            .map(|value| (index, value))
            .ok_or_else(|| format!("{name} takes {wanted}, and not \"{}\"", printable(text)))
    }
}

fn number(text: &str, lowest: i32, highest: i32, decimals: u8) -> Option<String> {
    let value = text.parse::<f64>().ok().filter(|value| (lowest.into()..=highest.into()).contains(value))?;
    let scale = 10_f64.powi(decimals.into());
    // Adding zero turns -0 into 0.
    Some(((value * scale).round() / scale + 0.0).to_string())
}

fn card(text: &str) -> Option<String> {
    if text == "none" {
        return Some(text.into());
    }
    u32::from_str_radix(text.trim_start_matches("0x"), 16).ok().map(|number| format!("{number:x}"))
}

fn position(text: &str) -> Option<String> {
    let words: Vec<_> = text.split([' ', ',']).filter(|word| !word.is_empty()).collect();
    let [latitude, longitude] = words[..] else { return None };
    Some(format!("{} {}", number(latitude, -90, 90, 6)?, number(longitude, -180, 180, 6)?))
}

impl Driver for Sensors {
    fn name(&self) -> &str {
        self.module.name()
    }

    fn nodes(&self) -> Vec<Node> {
        Vec::new()
    }

    fn controls(&self) -> Vec<Control> {
        self.readings.iter().map(|reading| Control::Setting(reading.name.clone())).collect()
    }

    fn check(&self, input: &Input) -> Result<(), String> {
        self.parse(input).map(drop)
    }

    fn input(&mut self, input: &Input, context: &mut Context) {
        if let Ok((index, value)) = self.parse(input) {
            context.log("set", &[], format!("{} {value}", self.readings[index].name));
            self.readings[index].value = value;
        }
    }

    fn readings(&self) -> Vec<Reading> {
        let with_unit = |reading: &Reading| match reading.form {
            Form::Number { unit, .. } if !unit.is_empty() => {
                reading.clone().meaning(format!("{} {unit}", reading.value))
            }
            _ => reading.clone().meaning(&reading.value),
        };
        self.readings.iter().map(with_unit).collect()
    }
}
