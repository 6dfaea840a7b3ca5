//! Decides an `expect`.

use std::ops::RangeInclusive;
use std::path::Path;
use std::time::Duration;

use achro_devices::draw::Point;
use achro_support::failure::{Failure, Result};
use achro_support::{printable, shown};

use super::expectation::{Expect, Probe, Target, Timing};
use super::periods::{Judgement, Periods, describe, how_often};
use super::runner::{LOOK_EVERY_MS, Runner, stopped};
use super::value::Wanted;
use crate::harness::Process;
use crate::picture::{self, Expected};

/// A process runs in real time, so without `within` it still gets this long.
const PROCESS_PATIENCE_MS: u64 = 2000;
/// How many characters of each stream a complaint quotes.
const QUOTED: usize = 60;

/// What is wrong, if anything.
type Complaint = Result<Option<String>>;

/// Follows one reading through its history.
pub(super) struct Watch<'a> {
    name: &'a str,
    wanted: &'a Wanted,
    offset: u64,
    pub periods: Periods,
}

impl<'a> Watch<'a> {
    pub fn new(name: &'a str, wanted: &'a Wanted) -> Self {
        Self { name, wanted, offset: 0, periods: Periods::default() }
    }

    /// Gives a time before which no change is left unseen.
    pub fn catch_up(&mut self, runner: &Runner) -> Result<Duration> {
        let now = runner.harness.kit.now();
        runner.harness.kit.tick();
        runner.harness.history.values(self.name, &mut self.offset, |sample| {
            self.periods.note(sample.time, self.wanted.matches(&sample.value));
        })?;
        Ok(now)
    }
}

impl Runner<'_> {
    pub(super) fn expect(&mut self, expect: &Expect) -> Result<()> {
        let needs_quiet = !matches!(expect.timing, Timing::Now { for_ms: 0 } | Timing::Saw);
        let meter = self.load.as_mut().zip(self.harness.subject.process()).filter(|_| needs_quiet);
        let start = meter.map(|(load, process)| load.begin_watch(process));
        self.decide(expect)?;
        if let (Some(start), Some(load), Some(process)) = (start, &mut self.load, self.harness.subject.process()) {
            load.end_watch(process, start);
        }
        Ok(())
    }

    fn decide(&mut self, expect: &Expect) -> Result<()> {
        let within_ms = expect.within_ms.unwrap_or(self.harness.subject.process().map_or(0, |_| PROCESS_PATIENCE_MS));
        let for_ms = if let Timing::Now { for_ms } = expect.timing { for_ms } else { 0 };
        match &expect.target {
            Target::Value(Probe::Reading(name), wanted) if expect.timing != (Timing::Now { for_ms: 0 }) => {
                self.expect_history(Watch::new(name, wanted), &expect.timing, within_ms)
            }
            Target::Value(probe, wanted) => self.until_and_for(within_ms, for_ms, |runner| {
                let actual = runner.value(probe)?;
                Ok((!wanted.matches(&actual)).then(|| wanted.complaint(&probe.to_string(), &actual)))
            }),
            Target::Screen(path, corner) => self.expect_screen(path, *corner, within_ms, for_ms),
            Target::Output(wanted) => self.expect_output(wanted, &expect.timing, within_ms),
            Target::Serial(message) => self.expect_serial(message, &expect.timing, within_ms),
            Target::Exit(wanted) => self.until(within_ms, |runner| match runner.process()?.exit_status() {
                None => Ok(Some(format!("expected exit {wanted}, but the program is still running."))),
                Some(status) if status == *wanted => Ok(None),
                Some(status) => Err(Failure::runtime(format!("expected exit {wanted}, but the status is {status}."))),
            }),
        }
    }

    fn expect_history(&mut self, mut watch: Watch, timing: &Timing, within_ms: u64) -> Result<()> {
        let (what, since) = (format!("{} {}", watch.name, watch.wanted), self.since());
        match timing {
            Timing::Now { for_ms } => self.expect_steady(watch, within_ms, *for_ms),
            Timing::Saw => self.until(within_ms, |runner| {
                watch.catch_up(runner)?;
                let complaint = || format!("expected to see {what} {since}, but it did not have that value.");
                Ok(watch.periods.first.is_none().then(complaint))
            }),
            Timing::Never { for_ms } => self.throughout(*for_ms, |runner| {
                let now = watch.catch_up(runner)?;
                let had = watch.periods.first.map(|period| describe(period, now));
                Ok(had.map(|had| format!("expected never {what} {since}, but it had that value {had}.")))
            }),
            Timing::Periods { times, lasting } => {
                watch.periods = Periods::lasting(lasting.clone());
                let asked = self.harness.kit.now();
                let deadline = asked + Duration::from_millis(within_ms);
                // Each judgement comes in a bounded time.
                self.until(u32::MAX.into(), |runner| {
                    let now = watch.catch_up(runner)?;
                    let expected = || format!("expected {what}{} {since}", clauses_in_words(*times, lasting));
                    match watch.periods.judge(*times, asked, deadline, now) {
                        Judgement::Holds => Ok(None),
                        Judgement::Undecided => Ok(Some(format!("{}, but the program has failed.", expected()))),
                        Judgement::Fails(why) => Err(Failure::runtime(format!("{}, but {why}.", expected()))),
                    }
                })
            }
        }
    }

    /// The time counts from the start of the line, or from when the reading takes the value after that.
    fn expect_steady(&mut self, mut watch: Watch, within_ms: u64, for_ms: u64) -> Result<()> {
        let (name, wanted) = (watch.name, watch.wanted);
        let asked = watch.catch_up(self)?;
        let has_it = watch.periods.open().is_some();
        watch.periods = Periods::default();
        watch.periods.note(asked, has_it);
        self.until(within_ms, |runner| {
            watch.catch_up(runner)?;
            let actual = runner.value(&Probe::Reading(name.into()))?;
            Ok(watch.periods.first.is_none().then(|| wanted.complaint(name, &actual)))
        })?;
        let length = Duration::from_millis(for_ms);
        let end = watch.periods.first.map_or(asked, |period| period.start) + length;
        let left_ms = end.saturating_sub(self.harness.kit.now()).as_micros().div_ceil(1000) as u64;
        self.throughout(left_ms, |runner| {
            let now = watch.catch_up(runner)?;
            let short = watch.periods.first.filter(|period| period.end.is_some_and(|ended| ended < end));
            Ok(short.map(|period| {
                format!("expected {name} {wanted} for {for_ms} ms, but it kept that only {}.", describe(period, now))
            }))
        })
    }

    fn expect_output(&mut self, wanted: &Wanted, timing: &Timing, within_ms: u64) -> Result<()> {
        let is_plain = matches!(timing, Timing::Now { .. });
        let start = if is_plain { Vec::new() } else { self.printed_before_input.clone() };
        let since = if is_plain { String::new() } else { format!(" {}", self.since()) };
        // A megabyte is searched again only when it has changed.
        let (mut lengths, mut is_found, mut last) = (None, false, String::new());
        let mut search = |runner: &mut Self| -> Result<(bool, String)> {
            let process = runner.process()?;
            let now = Some(process.printed_lengths());
            if now != lengths {
                let streams = process.printed_since(&start);
                is_found = streams.iter().any(|text| wanted.matches(text));
                (lengths, last) = (now, streams.iter().map(|text| ending(text)).collect());
            }
            Ok((is_found, printable(&last)))
        };
        if let Timing::Never { for_ms } = timing {
            return self.throughout(*for_ms, |runner| {
                let (is_found, last) = search(runner)?;
                Ok(is_found
                    .then(|| format!("expected never output {wanted}{since}, but it came. It ends with \"{last}\".")))
            });
        }
        self.until(within_ms, |runner| {
            Ok(match search(runner)? {
                (true, _) => None,
                (_, last) if last.is_empty() => {
                    Some(format!("expected output {wanted}{since}, but the program has printed nothing."))
                }
                (_, last) => Some(format!("expected output {wanted}{since}, but it ends with \"{last}\".")),
            })
        })
    }

    fn expect_screen(&mut self, path: &Path, corner: Option<Point>, within_ms: u64, for_ms: u64) -> Result<()> {
        let expected = Expected::load(&self.files.for_reading(path))?;
        let mut actual = picture::of(&self.harness.kit);
        let outcome = self.until_and_for(within_ms, for_ms, |runner| {
            actual = picture::of(&runner.harness.kit);
            let (size, wanted) = (actual.size(), expected.size);
            let mut differences = expected.differences(&actual, corner.unwrap_or_default());
            let how = if corner.is_none() && size != wanted {
                let sizes =
                    format!("{}x{} and the screen is {}x{}", wanted.width, wanted.height, size.width, size.height);
                format!("it is {sizes}. To compare a part, add its X and Y")
            } else {
                let Some(first) = differences.next() else { return Ok(None) };
                format!("{} pixels differ, the first at {} {}", 1 + differences.count(), first.x, first.y)
            };
            Ok(Some(format!("expected {}, but {how}.", shown(path))))
        });
        if outcome.is_err() && !self.is_stopped() {
            self.difference = Some(expected.draw_difference(&actual, corner.unwrap_or_default()));
        }
        outcome
    }

    pub(super) fn since(&self) -> String {
        match self.harness.history.input_time() {
            Some(time) => format!("since the input at {} ms", time.as_millis()),
            None => "since the start".into(),
        }
    }

    fn process(&mut self) -> Result<&mut dyn Process> {
        let misplaced = || Failure::usage("`expect output` and `expect exit` are for a program under `achro exec`.");
        self.harness.subject.process().ok_or_else(misplaced)
    }

    fn until_and_for(
        &mut self,
        within_ms: u64,
        for_ms: u64,
        mut look: impl FnMut(&mut Self) -> Complaint,
    ) -> Result<()> {
        self.until(within_ms, &mut look)?;
        if for_ms == 0 {
            return Ok(());
        }
        let start = self.harness.kit.now();
        self.throughout(for_ms, |runner| {
            let ms = (runner.harness.kit.now() - start).as_millis();
            Ok(look(runner)?.map(|complaint| format!("{complaint} It was right for only {ms} of {for_ms} ms.")))
        })
    }

    /// Lets time pass until `look` finds nothing wrong, and fails with its last words if the time runs out.
    pub(super) fn until(&mut self, within_ms: u64, mut look: impl FnMut(&mut Self) -> Complaint) -> Result<()> {
        let end = self.harness.kit.now() + Duration::from_millis(within_ms);
        loop {
            let left = end.saturating_sub(self.harness.kit.now());
            let Some(complaint) = look(self)? else { return Ok(()) };
            if self.is_stopped() {
                return Err(stopped());
            } else if left.is_zero() || self.is_over() {
                return Err(Failure::runtime(complaint));
            }
            self.spend_a_little(left);
        }
    }

    /// Lets time pass, and fails as soon as `look` finds something wrong.
    pub(super) fn throughout(&mut self, ms: u64, mut look: impl FnMut(&mut Self) -> Complaint) -> Result<()> {
        let end = self.harness.kit.now() + Duration::from_millis(ms);
        loop {
            let left = end.saturating_sub(self.harness.kit.now());
            if let Some(complaint) = look(self)? {
                return Err(Failure::runtime(complaint));
            } else if self.is_stopped() {
                return Err(stopped());
            } else if left.is_zero() || self.is_over() {
                return Ok(());
            }
            self.spend_a_little(left);
        }
    }

    fn spend_a_little(&mut self, left: Duration) {
        self.spend(LOOK_EVERY_MS.min(left.as_nanos().div_ceil(1_000_000) as u64));
    }
}

fn ending(text: &str) -> &str {
    &text[text.char_indices().rev().nth(QUOTED - 1).map_or(0, |(index, _)| index)..]
}

fn clauses_in_words(times: Option<u64>, lasting: &Option<RangeInclusive<u64>>) -> String {
    let lengths = match lasting.clone().map(RangeInclusive::into_inner) {
        None => String::new(),
        Some((least, u64::MAX)) => format!(" for at least {least} ms"),
        Some((least, most)) if least == most => format!(" for {least} ms"),
        Some((least, most)) => format!(" for {least} to {most} ms"),
    };
    times.map_or(String::new(), |times| format!(" {}", how_often(times))) + &lengths
}
