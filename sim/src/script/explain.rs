//! What is said of an `expect` that has failed, after the line that says what was expected and what was there.

use achro_devices::DotFrame;
use achro_devices::mock::driver::{Form, Reading};
use achro_support::failure::Failure;
use achro_support::{printable, shown};

use super::expect::Watch;
use super::expectation::{Expect, Target, Timing};
use super::periods::describe;
use super::runner::Runner;
use super::value::Wanted;
use crate::picture;
use crate::timeline::{Event, INPUT};

/// The explanation ends with the last events, under this heading.
pub const EVENTS_HEADING: &str = "The last inputs and changes";

impl Runner<'_> {
    pub(super) fn explain(&mut self, failure: Failure, number: usize, text: &str, expect: &Expect) -> Failure {
        if failure.status != 1 || self.is_stopped() {
            return failure;
        }
        let mut lines = vec![format!("{number} | {text}")];
        lines.extend(self.missed_value(expect));
        lines.extend(self.early_end(expect));
        lines.extend(self.dot_frames(expect).unwrap_or_default());
        lines.extend(self.save_difference(expect));
        lines.extend(self.last_events(expect.reading().map(|(name, _)| name)));
        Failure::runtime(format!("{failure}\n  {}", lines.join("\n  ")))
    }

    fn missed_value(&self, expect: &Expect) -> Option<String> {
        let (name, wanted) = expect.reading().filter(|_| expect.timing == Timing::Now { for_ms: 0 })?;
        let mut watch = Watch::new(name, wanted);
        let now = watch.catch_up(self).ok()?;
        let had = describe(watch.periods.last?, now);
        Some(format!("It had that value {had}, so `expect saw {name} {wanted}` would hold."))
    }

    fn early_end(&mut self, expect: &Expect) -> Option<String> {
        let status = self.harness.subject.process()?.exit_status()?;
        (!matches!(expect.target, Target::Exit(_))).then(|| format!("The program had ended, with status {status}."))
    }

    fn dot_frames(&self, expect: &Expect) -> Option<Vec<String>> {
        let (name, Wanted::Exactly(wanted)) = expect.reading()? else { return None };
        let reading = self.harness.kit.reading(name).filter(|reading| reading.form == Form::Dots)?;
        let [wanted, actual] = [wanted, &reading.value].map(|hex| DotFrame::from_hex(hex).unwrap_or_default());
        let draw = |frame: &DotFrame, row| -> String {
            (0..DotFrame::COLUMNS).map(|column| if frame.get(row, column) { "# " } else { ". " }).collect()
        };
        let rows = (0..DotFrame::ROWS).map(|row| {
            let (left, right) = (draw(&wanted, row), draw(&actual, row));
            format!("{left}   {right}{}", if left == right { "" } else { " <" }).trim_end().to_owned()
        });
        (wanted != actual).then(|| ["expected         actual".to_owned()].into_iter().chain(rows).collect())
    }

    fn save_difference(&self, expect: &Expect) -> Option<String> {
        let Target::Screen(expected, _) = &expect.target else { return None };
        let path = self.files.for_difference(expected)?;
        Some(match picture::save(self.difference.as_ref()?, &path) {
            Ok(()) => format!("{} shows the difference.", shown(&path)),
            Err(failure) => format!("There is no picture of the difference: {failure}"),
        })
    }

    pub(super) fn last_events(&self, focus: Option<&str>) -> Vec<String> {
        let readings = self.harness.kit.readings();
        let events = self.harness.history.recent(0, |device| match device {
            INPUT => 4,
            _ if Some(device) == focus => 6,
            _ if repeats_inputs(device, &readings) => 0,
            _ => 2,
        });
        let now = self.harness.kit.now().as_millis();
        if events.is_empty() {
            return vec![format!("There has been no input and no change in {now} ms.")];
        }
        let rows =
            events.iter().map(|event| format!("{:>7} ms  {:8} {}", event.ms, event.device, value(event, &readings)));
        [format!("{EVENTS_HEADING}, up to {now} ms:")].into_iter().chain(rows).collect()
    }
}

/// Whether a reading only shows what the script itself has done.
pub fn repeats_inputs(device: &str, readings: &[Reading]) -> bool {
    readings.iter().any(|reading| reading.name == device && matches!(reading.form, Form::Buttons(_) | Form::Levers))
}

/// An event's value for a person: a text display is cut into its lines.
pub fn value(event: &Event, readings: &[Reading]) -> String {
    match readings.iter().find(|reading| reading.name == event.device).map(|reading| &reading.form) {
        Some(&Form::Text(columns)) => {
            let chars: Vec<_> = event.value.chars().collect();
            let quoted = |line: &[char]| format!("\"{}\"", printable(line.iter().collect::<String>().trim_end()));
            chars.chunks(columns.max(1)).map(quoted).collect::<Vec<_>>().join(" / ")
        }
        _ => printable(&event.value),
    }
}
