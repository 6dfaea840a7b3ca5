//! Bytes on their way in one direction.

use std::collections::VecDeque;
use std::time::Duration;

/// A frame arrives whole, when its last byte would. A longer text arrives in pieces of this length.
const LONGEST_BURST: usize = 256;

#[derive(Default)]
pub struct Wire {
    /// Each with the time when it arrives.
    bursts: VecDeque<(Duration, Vec<u8>)>,
}

impl Wire {
    /// The bytes start at `time`, or after those that are already on their way.
    pub fn send(&mut self, bytes: &[u8], time: Duration, byte_time: Duration) {
        for burst in bytes.chunks(LONGEST_BURST) {
            let arrival = time + self.time_left(time) + byte_time * burst.len() as u32;
            self.bursts.push_back((arrival, burst.into()));
        }
    }

    pub fn next_arrival(&self) -> Option<Duration> {
        self.bursts.front().map(|&(arrival, _)| arrival)
    }

    /// The next burst, if it has arrived by `time`.
    pub fn take(&mut self, time: Duration) -> Option<Vec<u8>> {
        self.bursts.pop_front_if(|(arrival, _)| *arrival <= time).map(|(_, bytes)| bytes)
    }

    /// How long it takes until all has arrived.
    pub fn time_left(&self, now: Duration) -> Duration {
        self.bursts.back().map_or(Duration::ZERO, |(arrival, _)| arrival.saturating_sub(now))
    }

    /// About how many bytes have not yet left.
    pub fn length(&self, now: Duration, byte_time: Duration) -> usize {
        self.time_left(now).as_nanos().div_ceil(byte_time.as_nanos()) as usize
    }

    /// Drops the bursts that start after `time`.
    pub fn cut(&mut self, time: Duration) {
        self.bursts.truncate(self.bursts.partition_point(|&(arrival, _)| arrival <= time) + 1);
    }
}
