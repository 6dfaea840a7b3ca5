//! The first message to a tab, from which the page builds the kit.

use achro_devices::mock::MockKit;
use achro_devices::mock::driver::{Control, Form, Reading};
use serde_json::{Value, json};

use crate::options::Options;

pub fn message(kit: &MockKit, options: &Options, challenge: Option<&str>) -> Value {
    let mut readings = Vec::new();
    for device in kit.descriptions() {
        readings.extend(device.readings.iter().map(|reading| describe(kit, &device.name, reading)));
    }
    json!({
        "type": "hello",
        "command": options.command,
        "language": options.language,
        "challenge": challenge,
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
