//! The GEC6818's processor: the 32-bit registers of its pins, its PWM timer and its converter.

use std::collections::BTreeMap;
use std::ops::Range;

use achro_devices::Device;
use achro_devices::mock::driver::Context;

use super::adc;
use super::pins::Pins;

const PWM: u32 = 0xC001_8000;
const GPIO: u32 = 0xC001_A000;
const GPIO_END: u32 = 0xC001_F000;
const ADC: u32 = 0xC005_3000;
pub const BLOCKS: [Range<u32>; 3] = [PWM..PWM + 0x1000, GPIO..GPIO_END, ADC..ADC + 0x1000];
/// Every register of a block is below this.
pub const BLOCK_LENGTH: u32 = 0x2C;

const OUT: u32 = 0x00;
const OUTENB: u32 = 0x04;
const DET: u32 = 0x14;
const PAD: u32 = 0x18;
const ALTFN0: u32 = 0x20;
const ALTFN1: u32 = 0x24;
const PWM_CONTROL: u32 = PWM + 0x08;
const PWM_PERIOD: u32 = PWM + 0x24;
const PWM_COMPARE: u32 = PWM + 0x28;
const PWM_START: u32 = 1 << 12;
const PWM_FUNCTION: u64 = 2;
const PWM_CLOCK_MHZ: u64 = 150;
const ADC_START: u32 = 1;
const ADC_POWER_DOWN: u32 = 1 << 2;

const B: u32 = 32;
const C: u32 = 64;
const E: u32 = 128;
const LEDS: [u32; 4] = [E + 13, C + 17, C + 8, C + 7];
const BUZZER: u32 = C + 14;
pub const KEYS: [(u32, &str); 4] = [(28, "k2"), (B + 30, "k3"), (B + 31, "k4"), (B + 9, "k6")];
/// For these pins function 1 is GPIO. For the others that the kit uses, it is 0.
const SECOND_FUNCTION: [u32; 6] = [C + 17, C + 8, C + 7, BUZZER, B + 30, B + 31];

pub fn gpio_function(pin: u32) -> u64 {
    SECOND_FUNCTION.contains(&pin).into()
}

/// As the stock kernel leaves them, except that none is an output.
pub fn pins_at_start() -> Pins {
    let mut pins = Pins::default();
    SECOND_FUNCTION.iter().for_each(|&pin| pins.set_function(pin, 1));
    LEDS.iter().for_each(|&pin| pins.set_level(pin, true));
    pins
}

/// The bank, and the register's offset in it.
fn in_bank(address: u32) -> Option<(usize, u32)> {
    (GPIO..GPIO_END).contains(&address).then(|| ((address - GPIO) as usize / 0x1000, address % 0x1000))
}

/// The first pin of the bank whose levels a register shows, if it does.
pub fn pad_bank(address: u32) -> Option<u32> {
    in_bank(address).filter(|&(_, offset)| offset == PAD).map(|(bank, _)| bank as u32 * 32)
}

#[derive(Default)]
pub struct S5p6818 {
    stored: BTreeMap<u32, u32>,
    /// The LEDs and the buzzer at the last `take_outputs`.
    shown: (u8, bool),
}

impl S5p6818 {
    pub fn read(&self, address: u32, pins: &Pins) -> u32 {
        match in_bank(address).map(|(bank, offset)| (pins.0[bank], offset)) {
            Some((bank, OUT)) => bank.levels,
            Some((bank, OUTENB)) => bank.outputs,
            Some((bank, ALTFN0)) => bank.functions as u32,
            Some((bank, ALTFN1)) => (bank.functions >> 32) as u32,
            _ => self.stored.get(&address).copied().unwrap_or(0),
        }
    }

    pub fn write(&mut self, address: u32, value: u32, pins: &mut Pins, context: &mut Context) {
        match in_bank(address).map(|(bank, offset)| (&mut pins.0[bank], offset)) {
            Some((bank, OUT)) => bank.levels = value,
            Some((bank, OUTENB)) => bank.outputs = value,
            Some((bank, ALTFN0)) => bank.functions = bank.functions >> 32 << 32 | u64::from(value),
            Some((bank, ALTFN1)) => bank.functions = u64::from(value) << 32 | u64::from(bank.functions as u32),
            // A 1 clears a detected edge, and the kernel has cleared them all.
            Some((_, DET)) => {}
            _ if address == ADC => {
                if value & (ADC_START | ADC_POWER_DOWN) == ADC_START {
                    let millivolts = context.reading(adc::NAME).and_then(|reading| reading.value.parse().ok());
                    let steps = (millivolts.unwrap_or(0) * 4095 + adc::FULL_SCALE_MV / 2) / adc::FULL_SCALE_MV;
                    self.stored.insert(ADC + 4, steps);
                }
                self.stored.insert(ADC, value & !ADC_START);
            }
            _ => _ = self.stored.insert(address, value),
        }
    }

    /// What the kernel's driver does for channel 2, which is the buzzer's.
    pub fn set_pwm(&mut self, is_on: bool, duty_ns: u32, period_ns: u32, pins: &mut Pins) {
        let ticks = |ns: u32| (u64::from(ns) * PWM_CLOCK_MHZ).div_ceil(1000) as u32;
        let control = if is_on { PWM_START } else { 0 };
        self.stored.extend([(PWM_CONTROL, control), (PWM_PERIOD, ticks(period_ns)), (PWM_COMPARE, ticks(duty_ns))]);
        pins.set_function(BUZZER, PWM_FUNCTION);
    }

    /// The devices that have changed, with their bytes. An LED that has not changed stays as another driver set it.
    pub fn take_outputs(&mut self, pins: &Pins, context: &mut Context) -> Vec<(&'static str, Vec<u8>)> {
        let drives =
            |pin, level| pins.is_output(pin) && pins.function(pin) == gpio_function(pin) && pins.level(pin) == level;
        let lit = (0..).zip(LEDS).fold(0, |lit, (index, pin)| lit | u8::from(drives(pin, false)) << (7 - index));
        let [control, period, compare] = [PWM_CONTROL, PWM_PERIOD, PWM_COMPARE].map(|address| self.read(address, pins));
        let has_tone = pins.function(BUZZER) == PWM_FUNCTION && control & PWM_START != 0 && period > 0 && compare > 0;
        let sounds = has_tone || drives(BUZZER, true);
        let (was_lit, sounded) = std::mem::replace(&mut self.shown, (lit, sounds));
        let mut outputs = Vec::new();
        if lit != was_lit {
            let shown = context.peek(Device::Leds.name()).and_then(|leds| leds.bytes().first().copied()).unwrap_or(0);
            outputs.push((Device::Leds.name(), vec![shown & !(lit ^ was_lit) | lit]));
        }
        outputs.extend((sounds != sounded).then(|| (Device::Buzzer.name(), vec![sounds.into()])));
        outputs
    }
}
