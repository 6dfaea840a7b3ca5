use std::time::Duration;

use super::link::{Link, sum};
use super::port::SerialPort;
use crate::Result;

const ASK: [u8; 9] = [0xFF, 0x01, 0x86, 0, 0, 0, 0, 0, 0x79];
const PATIENCE: Duration = Duration::from_millis(400);

/// The courses' smoke sensor. Its value has no unit, and rises with the smoke.
#[derive(Debug)]
pub struct SmokeSensor<P = Box<dyn SerialPort>>(Link<P>);

impl<P: SerialPort> SmokeSensor<P> {
    /// The sensor on a port, usually at 9600 baud.
    pub fn new(port: P) -> Self {
        Self(Link::new(port, "smoke sensor", PATIENCE))
    }

    /// Measures now, which takes about 20 ms. A silent sensor is an error after 1.2 s.
    pub fn read(&mut self) -> Result<u16> {
        self.0.ask(&ASK, level)
    }

    /// Gives a new reading several times a second, and never waits. Call it after each
    /// [`Board::wait`](crate::Board::wait).
    pub fn poll(&mut self) -> Result<Option<u16>> {
        Ok(self.0.poll(&ASK, level)?.inspect(|_| self.0.rest()))
    }

    /// When to poll next at the latest, on the clock of [`Board::now`](crate::Board::now).
    pub fn deadline(&self) -> Duration {
        self.0.deadline
    }
}

fn level(bytes: &[u8]) -> Option<u16> {
    let frame @ &[0xFF, 0x86, high, low, ..] = bytes.first_chunk::<9>()? else { return None };
    (sum(&frame[1..]) == 0).then_some(u16::from_be_bytes([high, low]))
}
