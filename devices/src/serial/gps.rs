use std::time::Duration;

use nmea::sentences::FixType;
use nmea::sentences::rmc::RmcStatusOfFix;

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
fn sentence(bytes: &[u8]) -> Option<Option<Position>> {
    let checksum = bytes.strip_prefix(b"$")?.iter().position(|&byte| byte == b'*')? + 2;
    let (is_valid, latitude, longitude) = match nmea::parse_bytes(bytes.get(..checksum + 2)?).ok()? {
        nmea::ParseResult::RMC(data) => (data.status_of_fix != RmcStatusOfFix::Invalid, data.lat, data.lon),
        nmea::ParseResult::GGA(data) => (data.fix_type.is_some_and(FixType::is_valid), data.latitude, data.longitude),
        _ => return None,
    };
    // A sentence gives minutes, whose last digits mean nothing as degrees.
    let rounded = |degrees: f64| (degrees * 1e6).round() / 1e6;
    let place = latitude.zip(longitude).filter(|(north, east)| is_valid && north.abs() <= 90.0 && east.abs() <= 180.0);
    Some(place.map(|(latitude, longitude)| Position { latitude: rounded(latitude), longitude: rounded(longitude) }))
}
