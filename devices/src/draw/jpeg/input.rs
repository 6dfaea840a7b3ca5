//! The file as markers, segments and bits.

use std::io;

use super::damaged;
use crate::draw::load::{Problem, Source, TRUNCATED, unreadable};

pub struct Input<'a> {
    file: &'a mut dyn Source,
    buffer: Vec<u8>,
    next: usize,
    /// Why the file ended, if that was an error.
    error: Option<io::Error>,
    /// Compressed data that has been read ahead, from the highest bit down.
    bits: u32,
    bit_count: u32,
    /// The marker that ended the compressed data.
    marker: Option<u8>,
    /// How many zero bits have been added after the end of the compressed data.
    padding: u32,
    /// Set by a decoder that meets an impossible value. Checking once an MCU is faster than a `Result` for each bit.
    pub is_invalid: bool,
}

impl<'a> Input<'a> {
    pub fn new(file: &'a mut dyn Source) -> Self {
        let buffer = Vec::new();
        Self { file, buffer, next: 0, error: None, bits: 0, bit_count: 0, marker: None, padding: 0, is_invalid: false }
    }

    fn byte(&mut self) -> Option<u8> {
        if self.next == self.buffer.len() {
            self.refill();
        }
        let byte = *self.buffer.get(self.next)?;
        self.next += 1;
        Some(byte)
    }

    #[cold]
    fn refill(&mut self) {
        self.buffer.clear();
        self.next = 0;
        match self.file.fill_buf() {
            Ok(bytes) => self.buffer.extend_from_slice(&bytes[..bytes.len().min(8192)]),
            Err(error) => self.error = Some(error),
        }
        self.file.consume(self.buffer.len());
    }

    fn ended_early(&mut self) -> Problem {
        self.error.take().map_or_else(|| TRUNCATED.into(), unreadable)
    }

    /// The next byte of compressed data, or `None` at a marker and at the end of the file.
    fn data_byte(&mut self) -> Option<u8> {
        if self.marker.is_some() {
            return None;
        }
        let byte = self.byte()?;
        if byte != 0xFF {
            return Some(byte);
        }
        loop {
            match self.byte()? {
                0xFF => {}
                // This is how the data byte FF is written.
                0 => return Some(0xFF),
                marker => {
                    self.marker = Some(marker);
                    return None;
                }
            }
        }
    }

    /// Skips to the next marker, and gives its code.
    pub fn next_marker(&mut self) -> Result<u8, Problem> {
        (self.bits, self.bit_count, self.padding) = (0, 0, 0);
        while self.data_byte().is_some() {}
        self.marker.take().ok_or_else(|| self.ended_early())
    }

    /// The content of the segment whose marker has just been read.
    pub fn segment(&mut self) -> Result<Vec<u8>, Problem> {
        let mut byte = || self.byte().ok_or_else(|| self.ended_early());
        let length = u16::from_be_bytes([byte()?, byte()?]);
        let mut content = Vec::new();
        for _ in 2..length {
            content.push(byte()?);
        }
        Ok(content)
    }

    /// The next 16 bits, without taking them.
    #[inline(always)]
    pub fn peek(&mut self) -> u32 {
        if self.bit_count < 16 {
            self.read_ahead();
        }
        self.bits >> 16
    }

    fn read_ahead(&mut self) {
        while self.bit_count <= 24 {
            match self.data_byte() {
                Some(byte) => self.bits |= u32::from(byte) << (24 - self.bit_count),
                None => self.padding += 8,
            }
            self.bit_count += 8;
        }
    }

    /// Takes bits that [`Self::peek`] has shown.
    #[inline(always)]
    pub fn skip(&mut self, count: u32) {
        self.bits <<= count;
        self.bit_count -= count;
    }

    /// Takes up to 16 bits.
    #[inline(always)]
    pub fn bits(&mut self, count: u32) -> u32 {
        let bits = self.peek() >> (16 - count);
        self.skip(count);
        bits
    }

    /// Takes a number of up to 15 bits. It is negative if its first bit is 0.
    pub fn signed(&mut self, count: u32) -> i16 {
        let bits = self.bits(count) as i32;
        (if 2 * bits < 1 << count { bits + 1 - (1 << count) } else { bits }) as i16
    }

    /// Checks that all bits taken so far were in the file, and made sense.
    pub fn check(&mut self) -> Result<(), Problem> {
        let is_past_end = self.padding > self.bit_count;
        if self.padding > 0 && self.marker.is_none() && (is_past_end || self.is_invalid) {
            return Err(self.ended_early());
        }
        if is_past_end || self.is_invalid {
            return Err(damaged("its picture data is not valid"));
        }
        Ok(())
    }
}
