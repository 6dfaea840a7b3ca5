//! The voltage at the GEC6818's analogue inputs. Only the converter's registers read it.

use achro_devices::mock::driver::{Context, Control, Driver, Form, Input, Node, Reading};
use achro_support::printable;

pub const NAME: &str = "adc";
pub const FULL_SCALE_MV: u32 = 1800;

#[derive(Default)]
pub struct Adc {
    millivolts: u32,
}

fn millivolts(input: &Input) -> Result<u32, String> {
    let Input::Set(_, text) = input else { return Ok(0) };
    let number = text.trim().parse().ok().filter(|&number| number <= FULL_SCALE_MV);
    number.ok_or_else(|| format!("\"{}\" is not a number of millivolts from 0 to {FULL_SCALE_MV}", printable(text)))
}

impl Driver for Adc {
    fn name(&self) -> &str {
        NAME
    }

    fn nodes(&self) -> Vec<Node> {
        Vec::new()
    }

    fn controls(&self) -> Vec<Control> {
        vec![Control::Setting(NAME.into())]
    }

    fn check(&self, input: &Input) -> Result<(), String> {
        millivolts(input).map(drop)
    }

    fn input(&mut self, input: &Input, _: &mut Context) {
        self.millivolts = millivolts(input).unwrap_or(self.millivolts);
    }

    fn readings(&self) -> Vec<Reading> {
        let form = Form::Number { lowest: 0, highest: FULL_SCALE_MV as i32, decimals: 0, unit: "mV" };
        vec![Reading::new(NAME, form, self.millivolts.to_string()).meaning(format!("{} mV", self.millivolts))]
    }

    fn is_optional(&self) -> bool {
        true
    }
}
