//! LEDs and switches as [`embedded_hal`]'s digital pins, for drivers and exercises that are written against those.
//!
//! ```
//! use achro_devices::pins::{LedPin, SwitchPin};
//! use embedded_hal::digital::{InputPin, OutputPin};
//! # let kit = achro_devices::mock::MockKit::achro_em();
//! # let mut board = achro_devices::Board::detect(kit.backend())?;
//!
//! let mut leds = LedPin::split(board.leds()?);
//! let mut switches = SwitchPin::split(board.push_switches()?);
//! kit.hold(4);
//! leds[0].set_state(switches[4].is_high()?.into())?;
//! assert_eq!(kit.leds(), 0b1000_0000);
//! # Ok::<(), achro_devices::Error>(())
//! ```

use std::fmt;
use std::sync::{Arc, Mutex};

pub use embedded_hal;
use embedded_hal::digital::{self, ErrorType, InputPin, OutputPin, StatefulOutputPin};

use crate::{Error, Leds, PushSwitches, Result, lock, switches};

impl digital::Error for Error {
    fn kind(&self) -> digital::ErrorKind {
        digital::ErrorKind::Other
    }
}

/// One LED. High is lit.
#[derive(Debug)]
pub struct LedPin {
    row: Arc<Mutex<LedRow>>,
    bit: u8,
}

#[derive(Debug)]
struct LedRow {
    leds: Box<dyn Leds>,
    mask: u8,
}

impl LedPin {
    /// A pin for each LED, from LED 1 on. The first write turns the other LEDs off.
    pub fn split(leds: impl Leds + 'static) -> Vec<Self> {
        let count = leds.count().min(8);
        let row = Arc::new(Mutex::new(LedRow { leds: Box::new(leds), mask: 0 }));
        (0..count).map(|index| Self { row: row.clone(), bit: 0x80 >> index }).collect()
    }

    fn light(&mut self, lit: bool) -> Result<()> {
        let mut row = lock(&self.row);
        let mask = if lit { row.mask | self.bit } else { row.mask & !self.bit };
        row.leds.show(mask)?;
        row.mask = mask;
        Ok(())
    }
}

impl ErrorType for LedPin {
    type Error = Error;
}

impl OutputPin for LedPin {
    fn set_low(&mut self) -> Result<()> {
        self.light(false)
    }

    fn set_high(&mut self) -> Result<()> {
        self.light(true)
    }
}

impl StatefulOutputPin for LedPin {
    fn is_set_high(&mut self) -> Result<bool> {
        Ok(lock(&self.row).mask & self.bit != 0)
    }

    fn is_set_low(&mut self) -> Result<bool> {
        Ok(!self.is_set_high()?)
    }
}

/// One switch. Every call reads the device, and each byte read is a line in the kernel's log, so sleep between calls.
pub struct SwitchPin {
    is_high: Arc<Mutex<dyn FnMut(usize) -> Result<bool> + Send>>,
    index: usize,
}

impl SwitchPin {
    /// A pin for each of the nine push switches. High is held down.
    pub fn split(mut switches: impl PushSwitches + 'static) -> Vec<Self> {
        Self::row(switches::COUNT, move |index| switches.poll().map(|_| switches.is_held(index)))
    }

    /// Pins that share one device, which `is_high` reads.
    pub(crate) fn row(count: usize, is_high: impl FnMut(usize) -> Result<bool> + Send + 'static) -> Vec<Self> {
        let is_high = Arc::new(Mutex::new(is_high));
        (0..count).map(|index| Self { is_high: is_high.clone(), index }).collect()
    }
}

impl fmt::Debug for SwitchPin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SwitchPin").field("index", &self.index).finish_non_exhaustive()
    }
}

impl ErrorType for SwitchPin {
    type Error = Error;
}

impl InputPin for SwitchPin {
    fn is_high(&mut self) -> Result<bool> {
        lock(&self.is_high)(self.index)
    }

    fn is_low(&mut self) -> Result<bool> {
        Ok(!self.is_high()?)
    }
}
