//! The calls on a kit's devices, in words.

use std::collections::VecDeque;

use achro_devices::mock::driver::Entry;
use serde::Serialize;
use serde_json::{Value, json};

const MOST_LINES: usize = 200;
/// Page flips start a new line only once another call has stood after the last one for this long.
const FLIP_LINE_MS: u64 = 5000;

#[derive(Debug, Serialize)]
struct Line {
    /// A line that is sent again, with a higher count, keeps its id.
    id: u64,
    ms: u64,
    device: String,
    call: &'static str,
    text: String,
    count: u64,
    #[serde(skip)]
    edition: u64,
}

#[derive(Default)]
pub struct Log {
    lines: VecDeque<Line>,
    edition: u64,
}

impl Log {
    pub fn note(&mut self, Entry { time, device, call, text, .. }: Entry) {
        self.edition += 1;
        let (edition, ms, device) = (self.edition, time.as_millis() as u64, device.to_string());
        // Page flips and a moving finger come by the hundred, and may alternate. Each kind shares one line.
        let is_stream = |call: &str| matches!(call, "flip" | "move");
        let is_passed = |line: &Line| is_stream(line.call) || (call == "flip" && ms < line.ms + FLIP_LINE_MS);
        let mut latest = self.lines.iter_mut().rev();
        let repeated = match is_stream(call) {
            true => latest.take_while(|line| is_passed(line)).find(|line| line.call == call),
            false => latest.next().filter(|line| (&line.device, line.call, &line.text) == (&device, call, &text)),
        };
        if let Some(line) = repeated {
            (line.text, line.count, line.edition) = (text, line.count + 1, edition);
            return;
        }
        if self.lines.len() == MOST_LINES {
            self.lines.pop_front();
        }
        self.lines.push_back(Line { id: edition, ms, device, call, text, count: 1, edition });
    }

    /// The lines that were added or counted up after edition `seen`, which then becomes the present one.
    pub fn changes(&self, seen: &mut u64) -> Option<Value> {
        let seen = std::mem::replace(seen, self.edition);
        let lines: Vec<_> = self.lines.iter().filter(|line| line.edition > seen).collect();
        (!lines.is_empty()).then(|| json!({ "type": "log", "lines": lines }))
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    fn lines_of(calls: impl IntoIterator<Item = (&'static str, &'static str, String)>) -> Vec<String> {
        let mut log = Log::default();
        for (device, call, text) in calls {
            log.note(Entry::new(Duration::ZERO, &device.into(), call, &[], text));
        }
        log.lines.iter().map(|line| format!("{} {} x{}", line.call, line.text, line.count)).collect()
    }

    #[test]
    fn a_drag_with_page_flips_takes_four_lines() {
        let drag = (1..=500).flat_map(|x| [("touch", "move", format!("x={x}")), ("fb0", "flip", "480".into())]);
        let touch = |call| [("touch", call, "here".into())];
        assert_eq!(
            lines_of(touch("down").into_iter().chain(drag).chain(touch("up"))),
            ["down here x1", "move x=500 x500", "flip 480 x500", "up here x1"]
        );
    }

    #[test]
    fn only_the_latest_lines_are_kept() {
        let lines = lines_of((0..=255).map(|byte| ("dot", "write", format!("{byte:02x}"))));
        assert_eq!((lines.len(), &*lines[MOST_LINES - 1]), (MOST_LINES, "write ff x1"));
    }
}
