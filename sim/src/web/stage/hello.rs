//! The first message to a tab, from which the page builds the kit.

use achro_devices::mock::MockKit;
use achro_devices::mock::driver::{Control, Form, Reading};
use serde_json::{Value, json};

use crate::options::Options;

pub fn message(kit: &MockKit, options: &Options, is_process: bool) -> Value {
    let mut readings = Vec::new();
    for device in kit.descriptions() {
        readings.extend(device.readings.iter().map(|reading| describe(kit, &device.name, reading)));
    }
    json!({
        "type": "hello",
        "command": options.command,
        "language": options.language,
        "is_process": is_process,
        "kit": kit.kind().name(),
        "title": kit.kind().to_string(),
        "screen": kit.display().map(|display| [display.size().width, display.size().height]),
        "touch": kit.controls().contains(&Control::Pointer),
        "readings": readings,
        "labels": (!options.switch_labels.is_empty()).then_some(&options.switch_labels),
    })
}

/// Whether a tab may give the value as text. A name or a picture may be a path, which must never come from a page.
pub fn is_settable(kit: &MockKit, reading: &Reading) -> bool {
    !matches!(reading.form, Form::Name | Form::Picture | Form::Levers)
        && kit.controls().contains(&Control::Setting(reading.name.clone()))
}

fn describe(kit: &MockKit, device: &str, reading: &Reading) -> Value {
    let mut description = match &reading.form {
        Form::Dots => json!({ "form": "dots" }),
        Form::Text(columns) => json!({ "form": "text", "count": columns }),
        Form::Digits => json!({ "form": "digits" }),
        Form::Lamps(count) => json!({ "form": "lamps", "count": count }),
        Form::Levers => json!({ "form": "levers" }),
        Form::Buttons(names) => json!({ "form": "buttons", "names": names }),
        Form::Number { lowest, highest, decimals, unit } => {
            json!({ "form": "number", "lowest": lowest, "highest": highest, "decimals": decimals, "unit": unit })
        }
        Form::Card => json!({ "form": "card" }),
        Form::Picture => json!({ "form": "picture" }),
        Form::Port => json!({ "form": "port" }),
        _ => json!({ "form": "value" }),
    };
    description["name"] = json!(reading.name);
    description["device"] = json!(device);
    description["settable"] = json!(is_settable(kit, reading));
    description
}

#[cfg(test)]
mod tests {
    use achro_devices::mock::driver::{Driver, Node};

    use super::*;

    struct Relay;

    impl Driver for Relay {
        fn name(&self) -> &str {
            "relay"
        }

        fn nodes(&self) -> Vec<Node> {
            Vec::new()
        }

        fn controls(&self) -> Vec<Control> {
            ["contact", "file"].map(|name| Control::Setting(name.into())).into()
        }

        fn readings(&self) -> Vec<Reading> {
            let forms = [("coil", Form::Lamps(2)), ("contact", Form::Word), ("file", Form::Name)];
            forms.map(|(name, form)| Reading::new(name, form, "00")).into()
        }
    }

    #[test]
    fn a_device_of_another_crate_is_described_by_its_forms() {
        let hello = message(&MockKit::gec6818().with_driver(Relay), &Options::default(), false);
        let wanted = json!([
            { "device": "relay", "name": "coil", "form": "lamps", "count": 2, "settable": false },
            { "device": "relay", "name": "contact", "form": "value", "settable": true },
            { "device": "relay", "name": "file", "form": "value", "settable": false },
        ]);
        let readings = hello["readings"].as_array().unwrap().iter().filter(|reading| reading["device"] == "relay");
        assert_eq!(readings.cloned().collect::<Value>(), wanted);
    }
}
