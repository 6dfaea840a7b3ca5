//! A conversation with a module: a request, its reply among whatever else arrives, and what to say when none comes.

use std::time::Duration;

use super::port::SerialPort;
use crate::{Error, ErrorKind, Result};

/// Only the newest bytes can be part of a frame that is still wanted.
const MOST_BYTES: usize = 1024;
/// Bounds one step, so that a port that never stops sending cannot block its program.
const READS_PER_STEP: usize = 256;
/// A request is made this often before the module counts as silent.
const TRIES: u32 = 3;
/// A poll asks again this long after a reading.
const PAUSE: Duration = Duration::from_millis(100);

/// Whether a step blocks until it has its reply.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Pace {
    Wait,
    Poll,
}

#[derive(Debug)]
pub struct Link<P> {
    port: P,
    /// Such as "GY-39".
    module: &'static str,
    /// How long one request may go unanswered.
    patience: Duration,
    heard: Vec<u8>,
    /// How often the present request has been made.
    tries: u32,
    /// When that request is made, or made again.
    pub deadline: Duration,
    has_heard_anything: bool,
}

impl<P: SerialPort> Link<P> {
    pub fn new(mut port: P, module: &'static str, patience: Duration) -> Self {
        // A module may send unasked, and nobody reads that until the first poll.
        port.set_waking(false);
        let deadline = port.now();
        Self { port, module, patience, heard: Vec::new(), tries: 0, deadline, has_heard_anything: false }
    }

    pub fn now(&self) -> Duration {
        self.port.now()
    }

    /// Forgets a request that a poll has made, so that the next reply is a fresh one.
    pub fn restart(&mut self) {
        (self.tries, self.deadline) = (0, self.now());
    }

    /// Makes the next poll's request wait a little.
    pub fn rest(&mut self) {
        self.deadline = self.now() + PAUSE;
    }

    /// Waits that long, but not beyond `end`.
    pub fn pause(&mut self, end: Duration) -> Result<()> {
        self.port.read_by(&mut [0], end.min(self.now() + PAUSE)).map(drop)
    }

    /// For a module that sends unasked: the bytes after its last frame are the start of the next one.
    pub fn keep_listening(&mut self) {
        (self.tries, self.deadline, self.has_heard_anything) = (1, self.now() + self.patience, false);
    }

    /// Asks, and waits for the reply.
    pub fn ask<T>(&mut self, request: &[u8], parse: impl Fn(&[u8]) -> Option<T>) -> Result<T> {
        self.restart();
        loop {
            if let Some(reply) = self.step(Pace::Wait, request, &parse)? {
                return Ok(reply);
            }
        }
    }

    /// Asks, and gives the reply if it has come.
    pub fn poll<T>(&mut self, request: &[u8], parse: impl Fn(&[u8]) -> Option<T>) -> Result<Option<T>> {
        self.step(Pace::Poll, request, &parse)
    }

    /// `parse` reads a frame at the start of its bytes. The last frame wins.
    fn step<T>(&mut self, pace: Pace, request: &[u8], parse: &impl Fn(&[u8]) -> Option<T>) -> Result<Option<T>> {
        self.port.set_waking(pace == Pace::Poll);
        let outcome = self.listen(pace).and_then(|()| {
            let mut starts = (0..self.heard.len()).rev().filter(|_| self.tries > 0);
            match starts.find_map(|start| parse(&self.heard[start..]).map(|reply| (start, reply))) {
                Some((start, reply)) => {
                    self.heard.drain(..=start);
                    self.restart();
                    Ok(Some(reply))
                }
                None if self.now() < self.deadline => Ok(None),
                None if self.tries == TRIES => Err(self.no_answer()),
                None => self.send(request).map(|()| None),
            }
        });
        if outcome.is_err() {
            // A port that has gone is always ready, and would end every wait.
            self.port.set_waking(false);
            self.tries = 0;
            self.rest();
        }
        outcome
    }

    fn listen(&mut self, pace: Pace) -> Result<()> {
        let mut deadline = if pace == Pace::Wait { self.deadline } else { Duration::ZERO };
        let mut bytes = [0; 512];
        for _ in 0..READS_PER_STEP {
            let count = self.port.read_by(&mut bytes, std::mem::take(&mut deadline))?;
            if count == 0 {
                break;
            }
            self.has_heard_anything = true;
            self.heard.extend(&bytes[..count]);
            self.heard.drain(..self.heard.len().saturating_sub(MOST_BYTES));
        }
        Ok(())
    }

    fn send(&mut self, request: &[u8]) -> Result<()> {
        if self.tries == 0 {
            self.port.discard_input()?;
            self.heard.clear();
            self.has_heard_anything = false;
        }
        self.port.write_all(request)?;
        (self.tries, self.deadline) = (self.tries + 1, self.now() + self.patience);
        Ok(())
    }

    pub fn error(&self, problem: &str) -> Error {
        Error::new(ErrorKind::NoAnswer, format!("The {} on {} {problem}", self.module, self.port.path()))
    }

    fn no_answer(&self) -> Error {
        self.error(match self.has_heard_anything {
            true => "sends bytes, but no valid frame. Check the baud rate (usually 9600), the ground wire, and which module is on this port.",
            false => "does not answer. Check its power, that its TX goes to the kit's RX and its RX to TX, the port's name, and the baud rate.",
        })
    }
}

pub fn sum(bytes: &[u8]) -> u8 {
    bytes.iter().fold(0, |sum, byte| sum.wrapping_add(*byte))
}
