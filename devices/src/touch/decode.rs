//! From the kernel's input events to where one finger is. Pure: it sees only slices of events.

use std::time::Duration;

use crate::backend::abi::{self, *};

pub(crate) const SLOTS: usize = 16;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct InputEvent {
    pub time: Duration,
    pub kind: u16,
    pub code: u16,
    pub value: i32,
}

impl InputEvent {
    /// Takes the whole events of `length` bytes, and leaves the start of the next one.
    pub fn take_whole(bytes: &mut Vec<u8>, length: usize) -> Vec<Self> {
        let events: Vec<_> = bytes.chunks_exact(length).map(Self::parse).collect();
        bytes.drain(..events.len() * length);
        events
    }

    /// Reads a 16- or 24-byte `struct input_event`. The low halves of 64-bit times are enough to time a gesture.
    fn parse(bytes: &[u8]) -> Self {
        let word = (bytes.len() - 8) / 2;
        let time = Duration::from_secs(u32_at(bytes, 0).into()) + Duration::from_micros(u32_at(bytes, word).into());
        let rest = &bytes[2 * word..];
        Self { time, kind: u16_at(rest, 0), code: u16_at(rest, 2), value: u32_at(rest, 4) as i32 }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Protocol {
    /// `ABS_X`, `ABS_Y`, and a button that is `BTN_TOUCH` or `BTN_LEFT`.
    Single { button: u16 },
    /// Each report lists every contact anew.
    MultitouchA,
    /// Contacts live in slots, and reports give only changes.
    MultitouchB,
}

/// The raw x and y of the finger, if one is down.
pub(crate) type Finger = Option<[i32; 2]>;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Decoded {
    Report(Finger),
    /// The kernel's queue overflowed. The decoder must be made again from the device's present state.
    Dropped,
}

#[derive(Debug, Clone)]
pub(crate) struct Decoder {
    protocol: Protocol,
    /// Kept between presses, because the kernel drops values that have not changed.
    positions: [[i32; 2]; SLOTS],
    slot: usize,
    /// The slot of the finger that is followed. Others are ignored.
    followed: Option<usize>,
    /// Protocol A: whether the contact being described has a position, and whether it has no size.
    located: bool,
    lifted: bool,
}

impl Decoder {
    pub fn new(protocol: Protocol, positions: [[i32; 2]; SLOTS], slot: usize, down: bool) -> Self {
        Self { protocol, positions, slot, followed: down.then_some(0), located: false, lifted: false }
    }

    pub fn finger(&self) -> Finger {
        self.positions.get(self.followed?).copied()
    }

    pub fn feed(&mut self, event: InputEvent) -> Option<Decoded> {
        match (self.protocol, event.kind, event.code) {
            (_, EV_SYN, SYN_DROPPED) => return Some(Decoded::Dropped),
            (_, EV_SYN, SYN_REPORT) => return Some(Decoded::Report(self.end_report())),
            (Protocol::Single { button }, EV_KEY, code) if code == button => {
                self.followed = (event.value != 0).then_some(0)
            }
            (Protocol::Single { .. }, EV_ABS, ABS_X | ABS_Y) => self.place(event.code - ABS_X, event.value),
            (Protocol::Single { .. }, ..) => {}
            (_, EV_ABS, ABS_MT_POSITION_X | ABS_MT_POSITION_Y) => {
                self.located = true;
                self.place(event.code - ABS_MT_POSITION_X, event.value);
            }
            (Protocol::MultitouchA, EV_ABS, abi::ABS_MT_TOUCH_MAJOR) => self.lifted = event.value == 0,
            (Protocol::MultitouchA, EV_SYN, SYN_MT_REPORT) => self.end_contact(),
            (Protocol::MultitouchB, EV_ABS, ABS_MT_SLOT) => self.slot = event.value.try_into().unwrap_or(SLOTS),
            (Protocol::MultitouchB, EV_ABS, ABS_MT_TRACKING_ID) => match self.followed {
                None if event.value >= 0 && self.slot < SLOTS => self.followed = Some(self.slot),
                Some(slot) if event.value < 0 && slot == self.slot => self.followed = None,
                _ => {}
            },
            _ => {}
        }
        None
    }

    fn place(&mut self, axis: u16, value: i32) {
        if let Some(position) = self.positions.get_mut(self.slot) {
            position[usize::from(axis)] = value;
        }
    }

    /// Protocol A: the first real contact of a report stays in slot 0, and later ones pass through slot 1.
    fn end_contact(&mut self) {
        if self.located && !self.lifted {
            self.followed = Some(0);
            self.slot = 1;
        }
        (self.located, self.lifted) = (false, false);
    }

    fn end_report(&mut self) -> Finger {
        if self.protocol != Protocol::MultitouchA {
            return self.finger();
        }
        self.end_contact();
        let finger = self.finger();
        (self.followed, self.slot) = (None, 0);
        finger
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn both_sizes_of_event_read_alike() {
        let tail = [3, 0, 0x35, 0, 0xFF, 0xFF, 0xFF, 0xFF];
        let expected = InputEvent { time: Duration::from_micros(2_000_009), kind: 3, code: 0x35, value: -1 };
        assert_eq!(InputEvent::parse(&[[2, 0, 0, 0, 9, 0, 0, 0], tail].concat()), expected);
        assert_eq!(InputEvent::parse(&[2_u64.to_le_bytes(), 9_u64.to_le_bytes(), tail].concat()), expected);
    }

    proptest! {
        #[test]
        fn any_bytes_give_the_same_events_however_they_are_cut(
            pieces in prop::collection::vec(prop::collection::vec(any::<u8>(), 0..60), 0..10),
            length in prop::sample::select(&[16_usize, 24]),
        ) {
            let (mut partial, mut events) = (Vec::new(), Vec::new());
            for piece in &pieces {
                partial.extend(piece);
                events.extend(InputEvent::take_whole(&mut partial, length));
            }
            prop_assert_eq!(partial.len(), pieces.concat().len() % length);
            prop_assert_eq!(events, InputEvent::take_whole(&mut pieces.concat(), length));
        }
    }
}
