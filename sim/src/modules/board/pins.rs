//! The processor's general-purpose pins, in banks of 32.

const BANKS: usize = 7;

#[derive(Default, Clone, Copy)]
pub struct Bank {
    pub levels: u32,
    pub outputs: u32,
    /// Two bits for each pin.
    pub functions: u64,
}

#[derive(Default)]
pub struct Pins(pub [Bank; BANKS]);

impl Pins {
    fn bank(&mut self, pin: u32) -> &mut Bank {
        &mut self.0[pin as usize / 32 % BANKS]
    }

    fn get(&self, pin: u32) -> Bank {
        self.0[pin as usize / 32 % BANKS]
    }

    /// The level that it has if it is an output.
    pub fn level(&self, pin: u32) -> bool {
        self.get(pin).levels >> (pin % 32) & 1 == 1
    }

    pub fn is_output(&self, pin: u32) -> bool {
        self.get(pin).outputs >> (pin % 32) & 1 == 1
    }

    pub fn function(&self, pin: u32) -> u64 {
        self.get(pin).functions >> (pin % 32 * 2) & 3
    }

    pub fn set_level(&mut self, pin: u32, is_high: bool) {
        let bank = self.bank(pin);
        bank.levels = bank.levels & !(1 << (pin % 32)) | u32::from(is_high) << (pin % 32);
    }

    pub fn set_output(&mut self, pin: u32, is_output: bool) {
        let bank = self.bank(pin);
        bank.outputs = bank.outputs & !(1 << (pin % 32)) | u32::from(is_output) << (pin % 32);
    }

    pub fn set_function(&mut self, pin: u32, function: u64) {
        let (bank, shift) = (self.bank(pin), pin % 32 * 2);
        bank.functions = bank.functions & !(3 << shift) | (function & 3) << shift;
    }
}
