use std::time::Duration;

use super::link::{Link, sum};
use super::port::SerialPort;
use crate::Result;

/// These ask once. The commands for repeated frames would change the module's setting for later programs.
const ASK_LIGHT: [u8; 3] = [0xA5, 0x51, 0xF6];
const ASK_WEATHER: [u8; 3] = [0xA5, 0x52, 0xF7];
const PATIENCE: Duration = Duration::from_millis(400);

/// What a [`Gy39`] measures.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Weather {
    /// The light, in lux.
    pub lux: f64,
    /// In °C.
    pub temperature: f64,
    /// In percent.
    pub humidity: f64,
    /// In Pa.
    pub pressure: f64,
    /// In metres.
    pub altitude: f64,
}

/// The GY-39 light and weather sensor.
///
/// ```
/// use achro_devices::mock::{MockKit, Module};
/// use achro_devices::{Board, Gy39};
///
/// let kit = MockKit::gec6818().attach("ttySAC1", Module::Gy39);
/// kit.set("temperature", 31.5);
/// let mut sensor = Gy39::new(Board::detect(kit.backend())?.serial_port("ttySAC1", 9600)?);
/// assert_eq!(sensor.read()?.temperature, 31.5);
/// # Ok::<(), achro_devices::Error>(())
/// ```
#[derive(Debug)]
pub struct Gy39<P = Box<dyn SerialPort>> {
    link: Link<P>,
    /// The first half of a poll's reading.
    lux: Option<f64>,
}

impl<P: SerialPort> Gy39<P> {
    /// The sensor on a port, usually at 9600 baud.
    pub fn new(port: P) -> Self {
        Self { link: Link::new(port, "GY-39", PATIENCE), lux: None }
    }

    /// Measures now, which takes about 30 ms. A silent sensor is an error after 1.2 s.
    pub fn read(&mut self) -> Result<Weather> {
        self.lux = None;
        let lux = self.link.ask(&ASK_LIGHT, light)?;
        self.link.ask(&ASK_WEATHER, |bytes| weather(bytes, lux))
    }

    /// Gives a new reading several times a second, and never waits. Call it after each
    /// [`Board::wait`](crate::Board::wait).
    pub fn poll(&mut self) -> Result<Option<Weather>> {
        if self.lux.is_none() {
            self.lux = self.link.poll(&ASK_LIGHT, light)?;
        }
        let Some(lux) = self.lux.take() else { return Ok(None) };
        let reading = self.link.poll(&ASK_WEATHER, |bytes| weather(bytes, lux))?;
        match reading {
            Some(_) => self.link.rest(),
            None => self.lux = Some(lux),
        }
        Ok(reading)
    }

    /// When to poll next at the latest, on the clock of [`Board::now`](crate::Board::now).
    pub fn deadline(&self) -> Duration {
        self.link.deadline
    }
}

/// The data of the frame at the start of `bytes`.
fn frame<const LENGTH: usize>(bytes: &[u8], kind: u8) -> Option<[u8; LENGTH]> {
    let (&check, checked) = bytes.get(..LENGTH + 5)?.split_last()?;
    let data = checked.strip_prefix(&[0x5A, 0x5A, kind, LENGTH as u8]).filter(|_| check == sum(checked))?;
    data.try_into().ok()
}

// One in 256 damaged frames has the right sum, so values that the sensor cannot give are refused too.
fn light(bytes: &[u8]) -> Option<f64> {
    Some(f64::from(u32::from_be_bytes(frame(bytes, 0x15)?)) / 100.0).filter(|&lux| lux <= 200_000.0)
}

fn weather(bytes: &[u8], lux: f64) -> Option<Weather> {
    let [t0, t1, p0, p1, p2, p3, h0, h1, a0, a1] = frame(bytes, 0x45)?;
    let weather = Weather {
        lux,
        temperature: f64::from(i16::from_be_bytes([t0, t1])) / 100.0,
        humidity: f64::from(u16::from_be_bytes([h0, h1])) / 100.0,
        pressure: f64::from(u32::from_be_bytes([p0, p1, p2, p3])) / 100.0,
        altitude: i16::from_be_bytes([a0, a1]).into(),
    };
    (weather.temperature.abs() <= 100.0 && weather.humidity <= 110.0 && weather.pressure <= 120_000.0)
        .then_some(weather)
}
