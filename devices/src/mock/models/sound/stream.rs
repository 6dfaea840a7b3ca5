//! The samples that one open file has been given, and has not yet played.

use std::collections::VecDeque;
use std::time::Duration;

/// That of the card's output.
pub const RATE: u32 = 44_100;

/// With OSS's number for each.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Encoding {
    Unsigned8 = 0x08,
    Signed16 = 0x10,
}

pub struct Stream {
    pub rate: u32,
    pub channels: u32,
    pub encoding: Encoding,
    /// How many fragments its buffer has.
    pub fragments: usize,
    pub queue: VecDeque<u8>,
    /// Whether `SETTRIGGER` has stopped it.
    pub is_held: bool,
    pub played_bytes: u64,
    /// The two frames between which the output is, and how far, in parts of `RATE`.
    between: [[i16; 2]; 2],
    phase: u32,
}

impl Stream {
    pub fn new(rate: u32, channels: u32, encoding: Encoding, fragments: usize) -> Self {
        let (queue, is_held, played_bytes, between, phase) = Default::default();
        Self { rate, channels, encoding, fragments, queue, is_held, played_bytes, between, phase }
    }

    fn frame_length(&self) -> usize {
        self.channels as usize * if self.encoding == Encoding::Unsigned8 { 1 } else { 2 }
    }

    fn bytes_a_second(&self) -> usize {
        self.rate as usize * self.frame_length()
    }

    /// It lasts 16 to 31 ms.
    pub fn fragment_length(&self) -> usize {
        (self.bytes_a_second() / 64).next_power_of_two()
    }

    pub fn capacity(&self) -> usize {
        self.fragments * self.fragment_length()
    }

    /// How long it takes until only `length` bytes are left.
    pub fn time_until(&self, length: usize) -> Duration {
        Duration::from_secs_f64(self.queue.len().saturating_sub(length) as f64 / self.bytes_a_second() as f64)
    }

    pub fn is_drained(&self) -> bool {
        self.queue.len() < self.frame_length()
    }

    pub fn is_running(&self) -> bool {
        !self.is_held && !self.is_drained()
    }

    fn take_sample(&mut self) -> i16 {
        let mut byte = || self.queue.pop_front().unwrap_or(0);
        match self.encoding {
            Encoding::Unsigned8 => (i16::from(byte()) - 128) << 8,
            Encoding::Signed16 => i16::from_le_bytes([byte(), byte()]),
        }
    }

    /// Adds its next frames, at the device's rate, to those of other streams.
    pub fn mix_into(&mut self, output: &mut [[i16; 2]]) {
        for frame in output {
            self.phase += self.rate;
            while self.phase >= RATE {
                if !self.is_running() {
                    (self.between, self.phase) = Default::default();
                    return;
                }
                let left = self.take_sample();
                let right = if self.channels == 2 { self.take_sample() } else { left };
                (self.between, self.phase) = ([self.between[1], [left, right]], self.phase - RATE);
                self.played_bytes += self.frame_length() as u64;
            }
            for (side, sample) in frame.iter_mut().enumerate() {
                let (from, to) = (i64::from(self.between[0][side]), i64::from(self.between[1][side]));
                *sample = sample.saturating_add((from + (to - from) * i64::from(self.phase) / i64::from(RATE)) as i16);
            }
        }
    }
}
