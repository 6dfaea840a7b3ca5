//! Expectations of a reading or a pixel.

use std::ops::RangeInclusive;
use std::time::Duration;

use achro_support::failure::Result;

use super::blinks::Blinks;
use super::periods::{Judgement, Periods, describe, how_often};
use crate::script::context::{Context, LineError, LineResult, Wake};
use crate::script::syntax::{Probe, Timing, Wanted};

/// Follows one reading through its history.
pub struct Watch<'a> {
    probe: &'a Probe,
    wanted: &'a Wanted,
    offset: u64,
}

impl<'a> Watch<'a> {
    pub fn new(probe: &'a Probe, wanted: &'a Wanted) -> Self {
        Self { probe, wanted, offset: 0 }
    }

    /// Tells `note` of each new value's time, and whether it is the wanted one. The first is the value at the last input.
    /// Gives a time before which no change is left unseen.
    pub fn catch_up(&mut self, context: &Context, mut note: impl FnMut(Duration, bool)) -> Result<Duration> {
        let now = context.now();
        context.harness.kit.tick();
        match self.probe {
            Probe::Reading(name) => context.harness.timeline.values(name, &mut self.offset, |sample| {
                note(sample.time, self.wanted.matches(&sample.value));
            })?,
            Probe::Pixel(_) => note(now, self.wanted.matches(&context.value(self.probe)?)),
        }
        Ok(now)
    }

    fn count(&mut self, context: &Context, periods: &mut Periods) -> Result<Duration> {
        self.catch_up(context, |time, has_it| periods.note(time, has_it))
    }
}

pub fn expect(context: &mut Context, probe: &Probe, wanted: &Wanted, timing: &Timing, within_ms: u64) -> LineResult {
    let (what, since) = (format!("{probe} {wanted}"), context.since());
    let wake = if matches!(probe, Probe::Pixel(_)) { Wake::ByPolling } else { Wake::OnChange };
    let (mut watch, mut periods) = (Watch::new(probe, wanted), Periods::default());
    match timing {
        Timing::Now { for_ms: for_ms @ 1.. } if wake == Wake::OnChange => steady(context, watch, within_ms, *for_ms),
        Timing::Now { for_ms } => context.until_and_for(within_ms, *for_ms, wake, |context| {
            let actual = context.value(probe)?;
            Ok((!wanted.matches(&actual)).then(|| wanted.complaint(&probe.to_string(), &actual)))
        }),
        Timing::Saw => context.until(within_ms, wake, |context| {
            watch.count(context, &mut periods)?;
            let complaint = || format!("expected to see {what} {since}, but it did not have that value.");
            Ok(periods.first.is_none().then(complaint))
        }),
        Timing::Never { for_ms } => context.throughout(*for_ms, wake, |context| {
            let now = watch.count(context, &mut periods)?;
            let had = periods.first.map(|period| describe(period, now));
            Ok(had.map(|had| format!("expected never {what} {since}, but it had that value {had}.")))
        }),
        Timing::Periods { times, lasting } => {
            let (asked, mut periods) = (context.now(), Periods::lasting(lasting.clone()));
            let mut deadline = asked + Duration::from_millis(within_ms);
            let why = loop {
                if context.is_stalled() {
                    deadline = deadline.min(context.now());
                }
                let now = watch.count(context, &mut periods)?;
                context.refuse_if_stopped()?;
                match periods.judge(*times, asked, deadline, now) {
                    Judgement::Holds => return Ok(()),
                    Judgement::Fails(why) => break why,
                    Judgement::Undecided(_) if context.is_over() => break "the program has failed".into(),
                    Judgement::Undecided(turn) => context.await_change(asked, turn, wake),
                }
            };
            let times = times.map_or(String::new(), |times| format!(" {}", how_often(times)));
            let lengths = lasting.as_ref().map_or(String::new(), |lengths| format!(" for {}", in_words(lengths)));
            Err(LineError::Unmet(format!("expected {what}{times}{lengths} {since}, but {why}.")))
        }
        Timing::Blinking(lengths) => {
            let mut blinks = Blinks::new(lengths.clone(), context.now());
            context.until(within_ms + blinks.longest_wait_ms(), wake, |context| {
                let now = watch.catch_up(context, |time, has_it| blinks.note(time, has_it))?;
                let expected = || format!("expected {what} to come, go and come again, for {} each", in_words(lengths));
                Ok(blinks.complaint(now).map(|why| format!("{}, but {why}.", expected())))
            })
        }
    }
}

/// The time counts from the start of the line, or from when the reading takes the value after that.
fn steady(context: &mut Context, mut watch: Watch, within_ms: u64, for_ms: u64) -> LineResult {
    let (probe, wanted, mut has_it) = (watch.probe, watch.wanted, false);
    let asked = watch.catch_up(context, |_, latest| has_it = latest)?;
    let mut periods = Periods::default();
    periods.note(asked, has_it);
    context.until(within_ms, Wake::OnChange, |context| {
        watch.count(context, &mut periods)?;
        let actual = context.value(probe)?;
        Ok(periods.first.is_none().then(|| wanted.complaint(&probe.to_string(), &actual)))
    })?;
    let end = periods.first.map_or(asked, |period| period.start) + Duration::from_millis(for_ms);
    let left_ms = end.saturating_sub(context.now()).as_micros().div_ceil(1000) as u64;
    context.throughout(left_ms, Wake::OnChange, |context| {
        let now = watch.count(context, &mut periods)?;
        let short = periods.first.filter(|period| period.end.is_some_and(|ended| ended < end));
        Ok(short.map(|period| {
            format!("expected {probe} {wanted} for {for_ms} ms, but it kept that only {}.", describe(period, now))
        }))
    })
}

fn in_words(lengths: &RangeInclusive<u64>) -> String {
    match (lengths.start(), lengths.end()) {
        (least, &u64::MAX) => format!("at least {least} ms"),
        (least, most) if least == most => format!("{least} ms"),
        (least, most) => format!("{least} to {most} ms"),
    }
}
