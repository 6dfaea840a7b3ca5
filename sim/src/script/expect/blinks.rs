//! The verdict of `blinking`: a reading has its value, loses it and has it again, each for the right time.

use std::collections::VecDeque;
use std::ops::RangeInclusive;
use std::time::Duration;

use super::periods::Period;

const NEEDED: usize = 3;
/// A wrong stretch with the value may have just begun, and the one without it then comes too early to count.
const AWAITED: u64 = NEEDED as u64 + 2;

pub struct Blinks {
    lengths: RangeInclusive<u64>,
    /// When the line began. What had ended by then does not count.
    asked: Duration,
    has_value: Option<bool>,
    /// When it last took or lost the value, if that is known.
    changed: Option<Duration>,
    /// The latest stretches that count: whether it had the value, and for how many milliseconds.
    stretches: VecDeque<(bool, u64)>,
    has_blinked: bool,
}

impl Blinks {
    pub fn new(lengths: RangeInclusive<u64>, asked: Duration) -> Self {
        Self { lengths, asked, has_value: None, changed: None, stretches: VecDeque::new(), has_blinked: false }
    }

    pub fn longest_wait_ms(&self) -> u64 {
        let (least, most) = self.lengths.clone().into_inner();
        AWAITED * if most == u64::MAX { 2 * least } else { most }
    }

    /// Takes each of the reading's values in turn.
    pub fn note(&mut self, time: Duration, has_value: bool) {
        if self.has_value.replace(has_value) != Some(!has_value) {
            return;
        }
        let Some(start) = self.changed.replace(time).filter(|_| time > self.asked) else { return };
        if self.stretches.len() == NEEDED {
            self.stretches.pop_front();
        }
        self.stretches.push_back((!has_value, Period { start, end: None }.length_ms(time)));
        let fitting = self.stretches.iter().filter(|(_, ms)| self.lengths.contains(ms)).count();
        self.has_blinked |= fitting == NEEDED && !has_value;
    }

    /// The end of a sentence that begins with what was expected.
    pub fn complaint(&self, now: Duration) -> Option<String> {
        let verb = |has_value| if has_value { "had it" } else { "lacked it" };
        let mut parts: Vec<_> = self.stretches.iter().map(|&(had, ms)| format!("{} for {ms} ms", verb(had))).collect();
        let last_ms = now.saturating_sub(self.changed.unwrap_or(self.asked)).as_millis();
        parts.push(format!("has {} for the last {last_ms} ms", verb(self.has_value == Some(true))));
        (!self.has_blinked).then(|| format!("it {}", parts.join(", then ")))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    /// It starts without the value, and changes at each of `edges`.
    fn complaint(edges: impl IntoIterator<Item = u64>, asked: u64) -> Option<String> {
        let ms = Duration::from_millis;
        let mut blinks = Blinks::new(800..=1200, ms(asked));
        let end = asked + blinks.longest_wait_ms();
        for (index, edge) in [0].into_iter().chain(edges).take_while(|&edge| edge <= end).enumerate() {
            blinks.note(ms(edge), index % 2 == 1);
        }
        blinks.complaint(ms(end))
    }

    #[test]
    fn blinks_that_are_over_or_too_few_do_not_count() {
        assert_eq!(complaint([1, 1001, 2001, 3001], 500), None);
        assert!(complaint([1, 1001, 2001, 3001], 1001).is_some());
        let stays_on = "it had it for 1000 ms, then lacked it for 1000 ms, then has had it for the last 3999 ms";
        assert_eq!(complaint([1, 1001, 2001], 0).unwrap(), stays_on);
    }

    proptest! {
        #[test]
        fn a_blinker_is_judged_by_its_lengths_whenever_it_is_asked(
            (on, off) in (500..1500_u64, 500..1500_u64),
            first in 1..800_u64,
            asked in 0..9000_u64,
        ) {
            let later = (0..).flat_map(|round| [0, off].map(|part| 1 + first + round * (on + off) + part));
            let is_right = [on, off].iter().all(|ms| (800..=1200).contains(ms));
            prop_assert_eq!(complaint([1].into_iter().chain(later), asked).is_none(), is_right);
        }
    }
}
