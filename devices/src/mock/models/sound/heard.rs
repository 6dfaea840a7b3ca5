//! The sounds in the card's output, as a listener would tell them apart.

use std::collections::VecDeque;
use std::time::Duration;

use super::stream::RATE;

/// A sound goes on over a silence of this many frames: 100 ms.
const GAP: u64 = RATE as u64 / 10;
/// Decoders add a little noise to silence.
const LOUDEST_SILENCE: i16 = 4;
const MOST_KEPT: usize = 1024;

/// One sound that a mock kit has played. A silence of 100 ms ends it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Heard {
    /// The kit's time.
    pub start: Duration,
    /// To the nearest millisecond.
    pub length: Duration,
    /// How often its wave rises through zero in a second. For a plain tone, that is its pitch to within a wave or two.
    pub hertz: u32,
}

/// One sound, in frames of the kit's time.
struct Stretch {
    first: u64,
    last: u64,
    waves: u64,
}

#[derive(Default)]
pub struct Listener {
    stretches: VecDeque<Stretch>,
    is_above_zero: bool,
    hears: bool,
}

impl Listener {
    /// Takes the output from frame `start` on. There is silence from its end until frame `now`.
    pub fn listen(&mut self, output: &[[i16; 2]], start: u64, now: u64) {
        for (frame, sides) in (start..).zip(output) {
            let Some(&level) = sides.iter().find(|level| !(-LOUDEST_SILENCE..=LOUDEST_SILENCE).contains(level)) else {
                continue;
            };
            let rises = !std::mem::replace(&mut self.is_above_zero, level > 0) && level > 0;
            match self.stretches.back_mut().filter(|stretch| frame <= stretch.last + GAP) {
                Some(stretch) => (stretch.last, stretch.waves) = (frame, stretch.waves + u64::from(rises)),
                None => self.stretches.push_back(Stretch { first: frame, last: frame, waves: 1 }),
            }
        }
        self.stretches.drain(..self.stretches.len().saturating_sub(MOST_KEPT));
        self.hears = self.stretches.back().is_some_and(|stretch| now <= stretch.last + GAP);
    }

    pub fn hears(&self) -> bool {
        self.hears
    }

    pub fn sounds(&self) -> Vec<Heard> {
        let rate = u64::from(RATE);
        let time = |frames: u64| Duration::from_millis((frames * 1000 + rate / 2) / rate);
        let describe = |&Stretch { first, last, waves }| {
            let frames = last + 1 - first;
            Heard { start: time(first), length: time(frames), hertz: ((waves * rate + frames / 2) / frames) as u32 }
        };
        self.stretches.iter().map(describe).collect()
    }
}
