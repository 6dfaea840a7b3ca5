//! A run as a script: its inputs with the waits between them, and if wanted an `expect` for each reaction.
//!
//! achro's own commands replay exactly, so their lines are checked just before the next input. A process has run in
//! real time, and its replay is a little faster or slower. So its `expect` lines do the waiting, and each input comes
//! as long after the last reaction as it did in the run.

use std::fmt::{Display, Write};
use std::path::Path;
use std::time::Duration;

use achro_devices::mock::MockKit;
use achro_devices::mock::driver::Form;
use achro_support::Region;
use data_encoding::BASE64;

use super::event::Happening;
use super::printed_lines::PrintedLines;
use super::reactions::{Expectation, Reactions};
use crate::action::{Action, LONGEST_WAIT_MS, quoted};

/// A script file may have 16 MiB.
const MOST_BYTES: usize = 15 << 20;
/// An `expect` waits for 2 s by itself. One for a reaction later than this gets a `within`.
const PROMPT_MS: u64 = 1000;
const SLACK_MS: u64 = 2000;
const LONGEST_STEADY_MS: u64 = 500;

#[derive(Clone)]
pub struct ScriptWriter {
    /// The lines that are written and not yet taken.
    text: String,
    /// The kit's time that the lines have reached.
    reached_ms: u64,
    /// None for a recording, which only replays.
    checks: Option<Checks>,
}

#[derive(Clone)]
struct Checks {
    reactions: Reactions,
    /// Only a process has these.
    printed: Option<PrintedLines>,
    exit: Option<(u64, u8)>,
    cameras: Vec<String>,
    is_full: bool,
}

impl ScriptWriter {
    /// `command` replays the script, and is its first line.
    pub fn of_inputs(command: &str) -> Self {
        Self { text: format!("# {command}\n"), reached_ms: 0, checks: None }
    }

    /// `output` is the region of a process's output, and none for achro's own commands.
    pub fn with_checks(command: &str, kit: &MockKit, output: Option<Region>) -> Self {
        let cameras = kit.readings().into_iter().filter(|reading| reading.form == Form::Picture);
        let checks = Checks {
            reactions: Reactions::of(kit),
            printed: output.map(PrintedLines::new),
            exit: None,
            cameras: cameras.map(|reading| reading.name).collect(),
            is_full: false,
        };
        Self { checks: Some(checks), ..Self::of_inputs(command) }
    }

    pub fn note(&mut self, time: Duration, happening: Happening) {
        let ms = time.as_millis() as u64;
        match (happening, &mut self.checks) {
            (_, Some(Checks { is_full: true, .. })) => {}
            (Happening::Start, _) => self.reached_ms = ms,
            (Happening::Input(action), _) => self.write_input(ms, action),
            (Happening::FirstDate(seconds), Some(_)) => self.write_date(seconds),
            (Happening::Exit(status), Some(checks)) => _ = checks.exit.get_or_insert((ms, status)),
            (Happening::Output { stream, bytes }, Some(Checks { printed: Some(printed), .. })) => {
                printed.note(ms, stream, bytes);
            }
            (_, Some(checks)) => checks.reactions.note(ms, happening),
            (_, None) => {}
        }
    }

    /// The lines since the last call.
    pub fn take_text(&mut self) -> String {
        std::mem::take(&mut self.text)
    }

    /// The rest of the script, up to `time`.
    pub fn finish(mut self, time: Duration) -> String {
        let ms = time.as_millis() as u64;
        if self.checks.as_ref().is_some_and(|checks| checks.is_full) {
            return self.text + "# The rest of the run did not fit.\n";
        }
        let Some(Checks { printed: Some(_), reactions, exit, .. }) = &self.checks else {
            self.write_checks(ms);
            self.wait_until(ms);
            return self.text;
        };
        let (unchanged, exit) = (reactions.unchanged(), *exit);
        self.write_checks(ms);
        match exit {
            Some((ms, status)) => self.await_reaction(&Expectation::at(ms, format!("exit {status}")), 0),
            // More of the time after the last reaction would only make the script slow.
            None => self.write(format!("expect never exit for {}", steady_time(self.reached_ms, ms))),
        }
        unchanged.iter().for_each(|claim| self.write(format_args!("expect {claim}")));
        self.text
    }

    /// As the first command, this gives the replay the same time of day, and the same `srand(time(0))`.
    fn write_date(&mut self, seconds: i64) {
        let Ok(time) = jiff::Timestamp::from_second(seconds) else { return };
        let action = Action::SetClock { text: time.strftime("%F %T").to_string(), seconds };
        self.text.insert_str(self.text.find('\n').map_or(0, |end| end + 1), &format!("{action}\n"));
    }

    fn write_input(&mut self, ms: u64, action: &Action) {
        self.write_checks(ms);
        self.wait_until(ms);
        let Some(checks) = &mut self.checks else { return self.write(action) };
        checks.printed.iter_mut().for_each(|printed| printed.note_input(action));
        let lines = match action {
            Action::Set(camera, path) if checks.cameras.contains(camera) => with_picture(camera, path.as_ref()),
            _ => None,
        };
        let lines = lines.unwrap_or_else(|| action.to_string());
        checks.is_full = self.text.len() + lines.len() > MOST_BYTES;
        if !checks.is_full {
            self.write(lines);
        }
    }

    /// For the reactions since the last input, up to `ms`.
    fn write_checks(&mut self, ms: u64) {
        let Some(checks) = &mut self.checks else { return };
        let (mut passing, mut lasting) = checks.reactions.take(self.reached_ms, ms);
        let Some(printed) = &mut checks.printed else {
            self.wait_until(ms);
            return passing.iter().chain(&lasting).for_each(|it| self.write(format_args!("expect {}", it.claim)));
        };
        passing.extend(printed.take());
        passing.sort_by_key(|expectation| expectation.ms);
        passing.iter().for_each(|expectation| self.await_reaction(expectation, 0));
        // When the latest reading has its value, the others have theirs too.
        lasting.sort_by_key(|expectation| expectation.ms);
        if let Some(latest) = lasting.pop() {
            self.await_reaction(&latest, steady_time(latest.ms.max(self.reached_ms), ms));
        }
        lasting.iter().for_each(|expectation| self.write(format_args!("expect {}", expectation.claim)));
    }

    fn await_reaction(&mut self, expectation: &Expectation, steady_ms: u64) {
        self.wait_until(expectation.not_before_ms);
        let mut line = format!("expect {}", expectation.claim);
        if steady_ms > 0 {
            let _ = write!(line, " for {steady_ms}");
        }
        let delay_ms = expectation.ms.saturating_sub(self.reached_ms);
        if delay_ms > PROMPT_MS {
            let _ = write!(line, " within {}", (delay_ms + delay_ms / 10 + SLACK_MS).min(LONGEST_WAIT_MS));
        }
        self.write(line);
        self.reached_ms += delay_ms + steady_ms;
    }

    fn wait_until(&mut self, ms: u64) {
        while self.reached_ms < ms {
            let wait = (ms - self.reached_ms).min(LONGEST_WAIT_MS);
            self.write(format_args!("wait {wait}"));
            self.reached_ms += wait;
        }
    }

    fn write(&mut self, line: impl Display) {
        let _ = writeln!(self.text, "{line}");
    }
}

/// For how long a replay must keep a state that the run kept between these times.
fn steady_time(from_ms: u64, to_ms: u64) -> u64 {
    (to_ms.saturating_sub(from_ms) / 2).min(LONGEST_STEADY_MS)
}

/// A saved script is one file, which may go to any folder. So it carries its pictures.
fn with_picture(camera: &str, path: &Path) -> Option<String> {
    let (name, bytes) = (path.file_name()?.to_str()?, std::fs::read(path).ok()?);
    let set = Action::Set(camera.into(), name.into());
    Some(format!("file {} {}\n{set}", quoted(name), BASE64.encode(&bytes)))
}

#[cfg(test)]
mod tests {
    use achro_support::keyboard::Key;

    use super::*;

    fn script(happenings: &[(u64, Happening)], end_ms: u64) -> String {
        let kit = MockKit::achro_em();
        let mut writer = ScriptWriter::with_checks("replay", &kit, Some(Region::Korea));
        happenings.iter().for_each(|&(ms, happening)| writer.note(Duration::from_millis(ms), happening));
        writer.finish(Duration::from_millis(end_ms)).replace("# replay\n", "")
    }

    fn change<'a>(reading: &'a str, value: &'a str) -> Happening<'a> {
        Happening::Change { reading, value }
    }

    #[test]
    fn a_process_is_awaited_and_its_idle_end_is_left_out() {
        let [hold, release] = [Action::Hold("0".into()), Action::Release("0".into())];
        let run = [
            (300, Happening::Input(&hold)),
            (305, change("buzzer", "01")),
            (306, change("fnd", "0001")),
            (325, change("buzzer", "00")),
            (385, Happening::Input(&release)),
        ];
        let lines = "wait 300\nhold 0\nexpect saw buzzer 01\nwait 10\nexpect buzzer 00 for 30\nexpect fnd 0001\nwait 30\n\
            release 0\nexpect never exit for 500\nexpect buzzer 00\nexpect fnd 0001\n";
        assert_eq!(script(&run, 600_000), lines);
    }

    #[test]
    fn a_display_that_repeats_is_awaited_in_its_last_round() {
        let run = [1, 2, 3, 4, 5].map(|second| (second * 1000, change("led", ["40", "80"][second as usize % 2])));
        let lines = "expect saw led 40 within 4200\nwait 2500\nexpect led 80 for 100\nexpect never exit for 50\n";
        assert_eq!(script(&run, 5200), lines);
    }

    #[test]
    fn printed_lines_are_expected_whole_and_without_the_echo() {
        let output = |text: &'static str| Happening::Output { stream: 0, bytes: text.as_bytes() };
        let [five, enter] = [Key::Char('5'), Key::Enter].map(Action::Key);
        let run = [
            (0, output("n? ")),
            (100, Happening::Input(&five)),
            (100, Happening::Input(&enter)),
            (101, output("5\n\x1b[32m합: 1.5 \"a\\n\"\x1b[m\n")),
            (102, Happening::Exit(3)),
        ];
        let lines = r#"expect new output "n?"
wait 100
key 5
key enter
expect new output matches "^합: 1\.5 \"a\\\\n\"$"
expect exit 3
"#;
        assert_eq!(script(&run, 9000), lines);
    }
}
