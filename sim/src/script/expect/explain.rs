//! What is said of an `expect` that has failed, after the line that says what was expected and what was there.

use achro_devices::DotFrame;
use achro_devices::mock::driver::{Form, Reading};
use achro_support::{printable, shown};

use super::periods::{Periods, describe};
use super::readings::Watch;
use crate::picture;
use crate::script::context::Context;
use crate::script::syntax::{Expect, Probe, Target, Timing, Wanted};
use crate::timeline::{Event, INPUT};

/// The explanation ends with the last events, under this heading.
pub const EVENTS_HEADING: &str = "The last inputs and changes";

/// `quoted` is the line, with its number.
pub fn explain(context: &mut Context, complaint: String, quoted: String, expect: &Expect) -> String {
    let mut lines = vec![complaint, quoted];
    lines.extend(missed_value(context, expect));
    lines.extend(may_blink(expect));
    lines.extend(state_of_program(context, expect).iter().flat_map(|state| state.lines()).map(String::from));
    lines.extend(dot_frames(context, expect).unwrap_or_default());
    lines.extend(save_difference(context));
    lines.extend(last_events(context, expect.reading().map(|(name, _)| name)));
    lines.join("\n  ")
}

fn missed_value(context: &Context, expect: &Expect) -> Option<String> {
    let Target::Value(probe @ Probe::Reading(_), wanted) = &expect.target else { return None };
    let mut periods = Some(Periods::default()).filter(|_| expect.timing == Timing::Now { for_ms: 0 })?;
    let now = Watch::new(probe, wanted).catch_up(context, |time, has_it| periods.note(time, has_it)).ok()?;
    let had = describe(periods.last?, now);
    Some(format!("It had that value {had}, so `expect saw {probe} {wanted}` would hold."))
}

/// `lasting` wants every period right and a last one, which something that blinks has not.
fn may_blink(expect: &Expect) -> Option<String> {
    let Timing::Periods { times: None | Some(2..), lasting: Some(lengths) } = &expect.timing else { return None };
    let ((name, wanted), least) = (expect.reading()?, lengths.start());
    let most = if *lengths.end() == u64::MAX { String::new() } else { lengths.end().to_string() };
    Some(format!("If it should keep blinking, write `expect {name} {wanted} blinking {least}..{most}`."))
}

fn state_of_program(context: &mut Context, expect: &Expect) -> Option<String> {
    let process = context.harness.subject.process()?;
    match process.exit_status() {
        Some(_) if matches!(expect.target, Target::Exit(_) | Target::AnyExit) => None,
        Some(status) => Some(format!("The program had ended, with status {status}.")),
        None if matches!(expect.timing, Timing::Never { .. }) => None,
        None => process.stall().map(|waits| format!("Nothing is due that could change this: {waits}")),
    }
}

fn dot_frames(context: &Context, expect: &Expect) -> Option<Vec<String>> {
    let (name, Wanted::Exactly(wanted)) = expect.reading()? else { return None };
    let reading = context.harness.kit.reading(name).filter(|reading| reading.form == Form::Dots)?;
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

fn save_difference(context: &Context) -> Option<String> {
    let (difference, expected) = context.difference.as_ref()?;
    let path = context.files.for_difference(expected)?;
    Some(match picture::save(difference, &path) {
        Ok(()) => format!("{} shows the difference.", shown(&path)),
        Err(failure) => format!("There is no picture of the difference: {failure}"),
    })
}

pub fn last_events(context: &Context, focus: Option<&str>) -> Vec<String> {
    let readings = context.harness.kit.readings();
    let events = context.harness.timeline.recent(0, |device| match device {
        INPUT => 4,
        _ if Some(device) == focus => 6,
        _ if repeats_inputs(device, &readings) => 0,
        _ => 2,
    });
    let now = context.harness.kit.now().as_millis();
    if events.is_empty() {
        return vec![format!("There has been no input and no change in {now} ms.")];
    }
    let rows = events.iter().map(|event| format!("{:>7} ms  {:8} {}", event.ms, event.device, value(event, &readings)));
    [format!("{EVENTS_HEADING}, up to {now} ms:")].into_iter().chain(rows).collect()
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
