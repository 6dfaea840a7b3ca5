use std::time::Duration;

use super::link::Link;
use super::port::SerialPort;
use crate::Result;

/// A receiver sends its sentences once a second.
const PATIENCE: Duration = Duration::from_secs(1);

/// A place on the earth, in degrees.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Position {
    /// North is positive.
    pub latitude: f64,
    /// East is positive.
    pub longitude: f64,
}

/// A GPS receiver that sends NMEA's RMC or GGA sentences.
#[derive(Debug)]
pub struct Gps<P = Box<dyn SerialPort>>(Link<P>);

impl<P: SerialPort> Gps<P> {
    /// The receiver on a port, usually at 9600 baud.
    pub fn new(port: P) -> Self {
        Self(Link::new(port, "GPS receiver", PATIENCE))
    }

    /// Waits for the next position, which takes up to a second. It is an error if the receiver has not yet found its
    /// satellites, or is silent for 3 s.
    pub fn read(&mut self) -> Result<Position> {
        let problem = "has no position yet. Put its antenna under the open sky, and wait a few minutes.";
        self.0.ask(&[], sentence)?.ok_or_else(|| self.0.error(problem))
    }

    /// Gives the newest position since the last time, and never waits. It gives none while the receiver looks for its
    /// satellites. Call it after each [`Board::wait`](crate::Board::wait).
    pub fn poll(&mut self) -> Result<Option<Position>> {
        Ok(self.0.poll(&[], sentence)?.inspect(|_| self.0.keep_listening()).flatten())
    }

    /// When to poll next at the latest, on the clock of [`Board::now`](crate::Board::now).
    pub fn deadline(&self) -> Duration {
        self.0.deadline
    }
}

/// The sentence at the start of `bytes`: its position, or none if it says that there is none.
///
/// The crate `nmea` would do this, but with its parser of floats the kits' binary passes its size limit.
fn sentence(bytes: &[u8]) -> Option<Option<Position>> {
    let bytes = bytes.strip_prefix(b"$")?;
    let (body, rest) = bytes.split_at(bytes.iter().position(|&byte| byte == b'*')?);
    let checksum = u8::from_str_radix(str::from_utf8(rest.get(1..3)?).ok()?, 16).ok()?;
    let body = str::from_utf8(body).ok().filter(|_| body.iter().fold(checksum, |xor, byte| xor ^ byte) == 0)?;
    // The first two letters name the satellites' system. A second `$` means that this sentence was cut short.
    let fields: Vec<_> = body.get(2..).filter(|body| !body.contains('$'))?.split(',').collect();
    let (has_fix, [latitude, north, longitude, east]) = match fields[..] {
        ["RMC", _, status, a, b, c, d, ..] => (status == "A", [a, b, c, d]),
        ["GGA", _, a, b, c, d, quality, ..] => (!matches!(quality, "" | "0"), [a, b, c, d]),
        _ => return None,
    };
    if !has_fix {
        return Some(None);
    }
    let (latitude, longitude) = (degrees(latitude, north, ["N", "S"], 90)?, degrees(longitude, east, ["E", "W"], 180)?);
    Some(Some(Position { latitude, longitude }))
}

/// From degrees and minutes such as `3730.125`, to six decimals.
fn degrees(text: &str, side: &str, sides: [&str; 2], most: u64) -> Option<f64> {
    const MILLION: u64 = 1_000_000;
    let (whole, fraction) = text.split_once('.').unwrap_or((text, ""));
    let (whole, fraction) = (u64::from(whole.parse::<u16>().ok()?), format!("{fraction:0<6.6}").parse::<u64>().ok()?);
    let millionths = whole / 100 * MILLION + (whole % 100 * MILLION + fraction + 30) / 60;
    let sign = [1, -1][sides.iter().position(|&known| known == side)?];
    (whole % 100 < 60 && millionths <= most * MILLION).then(|| f64::from(sign * millionths as i32) / 1e6)
}
