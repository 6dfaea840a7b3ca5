//! How much virtual time a program is charged for work.
//!
//! Work is free, so that a run is the same on every machine. But a loop that never sleeps must see time pass. One that
//! polls is charged for its calls. One that makes no calls is charged its CPU time, which does not depend on the load.

use std::time::Duration;

/// So many polls after a sleep or an input cost nothing.
const FREE_POLLS: u32 = 100;
/// Each later one costs a little more than the last, so a short busy wait stays exact and a long one is quick.
const FIRST_POLL: Duration = Duration::from_micros(50);
const POLL_INCREASE: Duration = Duration::from_nanos(500);
const DEAREST_POLL: Duration = Duration::from_millis(1);

/// CPU time is charged once it is this far ahead of the clock, and then in full.
const ALLOWANCE: Duration = Duration::from_millis(50);
/// This much is free while a program loads.
const LOADING: Duration = Duration::from_secs(1);
/// A thread that has used less since it was woken is probably about to sleep again.
pub const SHORT_BURST: Duration = Duration::from_millis(1);

/// `count` is of the thread's polls in a row, with this one.
pub fn for_poll(count: u32) -> Duration {
    let paid = count.checked_sub(FREE_POLLS + 1);
    paid.map_or(Duration::ZERO, |earlier| (FIRST_POLL + POLL_INCREASE * earlier).min(DEAREST_POLL))
}

pub struct CpuAccount {
    free: Duration,
    unpaid: Duration,
    is_charging: bool,
}

impl CpuAccount {
    pub fn new() -> Self {
        Self { free: LOADING, unpaid: Duration::ZERO, is_charging: false }
    }

    pub fn end_loading(&mut self) {
        self.free = Duration::ZERO;
    }

    pub fn add(&mut self, used: Duration) {
        self.unpaid += used.saturating_sub(self.free);
        self.free = self.free.saturating_sub(used);
        self.is_charging |= self.unpaid >= ALLOWANCE;
    }

    /// Any time that passes pays for as much work.
    pub fn pay(&mut self, time: Duration) {
        self.unpaid = self.unpaid.saturating_sub(time);
    }

    /// Every thread sleeps, so none is in a loop.
    pub fn note_sleep(&mut self) {
        (self.free, self.is_charging) = (Duration::ZERO, false);
    }

    /// How far the clock may move although threads run. It waits a while for one that has just been woken.
    pub fn due(&self, has_short_burst: impl FnOnce() -> bool) -> Option<Duration> {
        (self.is_charging && (self.unpaid >= 2 * ALLOWANCE || !has_short_burst())).then_some(self.unpaid)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const MS: Duration = Duration::from_millis(1);

    #[test]
    fn polls_are_free_at_first_and_then_cost_up_to_a_millisecond() {
        assert_eq!([100, 101, 201, u32::MAX].map(|count| for_poll(count).as_micros()), [0, 50, 100, 1000]);
    }

    #[test]
    fn short_work_between_sleeps_is_free_and_long_work_is_charged_in_full() {
        let mut account = CpuAccount::new();
        account.add(900 * MS);
        account.note_sleep();
        for _ in 0..100 {
            account.add(20 * MS);
            assert_eq!(account.due(|| false), None);
            account.pay(30 * MS);
        }
        account.add(60 * MS);
        assert_eq!((account.due(|| false), account.due(|| true)), (Some(60 * MS), None));
    }
}
