//! A run as a script: each input, and an `expect` line for each change that followed.

use std::fmt::Write;
use std::time::Duration;

use achro_devices::mock::MockKit;
use achro_devices::mock::driver::{Control, Form, Reading};

use crate::action::{Action, LONGEST_WAIT_MS};

const MOST_BYTES: usize = 1 << 20;
/// A process runs in real time, so a replay may be this much later.
const SLACK: &str = " within 2000";

#[derive(Clone, Default)]
pub struct Journal {
    text: String,
    /// The kit's time at the last input.
    since: Duration,
    /// For each reading, how many values its history had from that very instant.
    known: Vec<(String, usize)>,
    is_real_time: bool,
}

impl Journal {
    pub fn new(command: &str, is_real_time: bool) -> Self {
        Self { text: format!("# {command}\n"), is_real_time, ..Self::default() }
    }

    /// Call this just before the kit gets the action.
    pub fn note(&mut self, action: &Action, kit: &MockKit) {
        if self.text.len() < MOST_BYTES {
            self.catch_up(kit, kit.now());
            self.text += &format!("{action}\n");
        }
    }

    /// The whole script, up to `time`. `status` is that of a process that has ended.
    pub fn script(&self, kit: &MockKit, time: Duration, status: Option<u8>) -> String {
        if self.text.len() >= MOST_BYTES {
            return format!("{}# The rest of the run did not fit.\n", self.text);
        }
        let mut rest = self.clone();
        rest.catch_up(kit, time.max(self.since));
        rest.text + &status.map(|status| format!("expect exit {status}{SLACK}\n")).unwrap_or_default()
    }

    fn catch_up(&mut self, kit: &MockKit, time: Duration) {
        let mut ms = (time.as_millis() - self.since.as_millis()) as u64;
        while ms > 0 {
            let _ = writeln!(self.text, "wait {}", ms.min(LONGEST_WAIT_MS));
            ms = ms.saturating_sub(LONGEST_WAIT_MS);
        }
        let mut known = Vec::new();
        for reading in kit.readings().into_iter().filter(|reading| is_output(kit, reading)) {
            let history = kit.history_since(&reading.name, self.since);
            let old = self.known.iter().find(|(name, _)| *name == reading.name).map_or(1, |&(_, count)| count);
            let changes = history.iter().skip(old).filter(|change| change.time <= time);
            self.expect(&reading, &changes.map(|change| change.value.as_str()).collect::<Vec<_>>());
            known.push((reading.name.clone(), kit.history_since(&reading.name, time).len()));
        }
        (self.since, self.known) = (time, known);
    }

    fn expect(&mut self, reading: &Reading, values: &[&str]) {
        let slack = if self.is_real_time { SLACK } else { "" };
        let mut line = |manner: &str, value: &str| {
            let _ = match reading.form {
                Form::Text(_) | Form::Name => {
                    let value = value.replace('\\', "\\\\").replace('"', "\\\"").replace('\n', "\\n");
                    writeln!(self.text, "expect {manner}{} \"{value}\"{slack}", reading.name)
                }
                _ => writeln!(self.text, "expect {manner}{} {value}{slack}", reading.name),
            };
        };
        let Some(&last) = values.last() else { return };
        // Such as a beep, which is over by now.
        if let Some(passed) = values.iter().find(|&&value| value != last) {
            line("saw ", passed);
        }
        // In real time, a display that keeps changing has moved on before it can be asked.
        line(if self.is_real_time && values.len() > 2 { "saw " } else { "" }, last);
    }
}

fn is_output(kit: &MockKit, reading: &Reading) -> bool {
    let can_be_expected = matches!(
        reading.form,
        Form::Dots | Form::Text(_) | Form::Digits | Form::Lamps(_) | Form::Bytes | Form::Word | Form::Name
    );
    can_be_expected && !kit.controls().contains(&Control::Setting(reading.name.clone()))
}
