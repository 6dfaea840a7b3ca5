use std::time::Duration;

use super::link::Link;
use super::port::SerialPort;
use crate::Result;

const FIND: [u8; 7] = [0x07, 0x02, 0x41, 0x01, 0x52, 0xE8, 0x03];
const ASK_NUMBER: [u8; 8] = [0x08, 0x02, 0x42, 0x02, 0x93, 0x00, 0x26, 0x03];
const PATIENCE: Duration = Duration::from_millis(400);

/// What the reader is being asked.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Stage {
    Find,
    /// A card that has just given its number ignores the next search (ISO 14443-3).
    FindAgain,
    Number,
}

/// The courses' RFID reader. A card's number is as `set card` takes it: print it with `{:x}`.
#[derive(Debug)]
pub struct CardReader<P = Box<dyn SerialPort>> {
    link: Link<P>,
    stage: Stage,
    card: Option<u32>,
}

impl<P: SerialPort> CardReader<P> {
    /// The reader on a port, usually at 9600 baud.
    pub fn new(port: P) -> Self {
        Self { link: Link::new(port, "card reader", PATIENCE), stage: Stage::Find, card: None }
    }

    /// The card that is at the reader now. It takes about 40 ms. A silent reader is an error after 1.2 s.
    pub fn read(&mut self) -> Result<Option<u32>> {
        self.stage = Stage::Find;
        loop {
            let (request, length) = self.request();
            let reply = self.link.ask(request, |bytes| reply(bytes, length))?;
            if self.advance(reply) {
                return Ok(self.card);
            }
        }
    }

    /// Waits until a card comes. One that was there at the last call counts only after it has been away.
    pub fn wait_for_card(&mut self) -> Result<u32> {
        loop {
            if let Some(card) = self.wait_for_card_timeout(Duration::MAX)? {
                return Ok(card);
            }
        }
    }

    /// The same; or none, once `limit` has passed.
    pub fn wait_for_card_timeout(&mut self, limit: Duration) -> Result<Option<u32>> {
        let end = self.link.now().saturating_add(limit);
        loop {
            let before = self.card;
            let card = self.read()?.filter(|&card| Some(card) != before);
            if card.is_some() || self.link.now() >= end {
                return Ok(card);
            }
            self.link.pause(end)?;
        }
    }

    /// Gives each card once, when it comes, and never waits. Call it after each [`Board::wait`](crate::Board::wait).
    pub fn poll(&mut self) -> Result<Option<u32>> {
        let (before, (request, length)) = (self.card, self.request());
        let reply = self.link.poll(request, |bytes| reply(bytes, length))?;
        if reply.is_some_and(|reply| self.advance(reply)) {
            self.link.rest();
        }
        Ok(self.card.filter(|&card| Some(card) != before))
    }

    /// When to poll next at the latest, on the clock of [`Board::now`](crate::Board::now).
    pub fn deadline(&self) -> Duration {
        self.link.deadline
    }

    /// With the length of the data in a reply that succeeds.
    fn request(&self) -> (&'static [u8], u8) {
        if self.stage == Stage::Number { (&ASK_NUMBER, 4) } else { (&FIND, 2) }
    }

    /// Takes the reply to the present request. True if that settles which card is there.
    fn advance(&mut self, reply: Option<u32>) -> bool {
        self.stage = match (self.stage, reply) {
            (Stage::Find, None) => Stage::FindAgain,
            (Stage::Find | Stage::FindAgain, Some(_)) => Stage::Number,
            (_, card) => {
                self.card = card;
                Stage::Find
            }
        };
        self.stage == Stage::Find
    }
}

/// The frame at the start of `bytes`: its `length` bytes of data, or none if the reader has found no card.
fn reply(bytes: &[u8], length: u8) -> Option<Option<u32>> {
    let frame @ &[_, 0x02, status, count, ref data @ .., _, 0x03] = bytes.get(..usize::from(*bytes.first()?))? else {
        return None;
    };
    let is_whole = usize::from(count) == data.len() && frame.iter().fold(0, |xor, byte| xor ^ byte) == !0x03;
    let number = || data.iter().rev().fold(0, |number, &byte| number << 8 | u32::from(byte));
    (is_whole && count == if status == 0 { length } else { 0 }).then(|| (status == 0).then(number))
}
