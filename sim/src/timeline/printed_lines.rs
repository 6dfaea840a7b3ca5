//! What a process has printed since the last input, as the claims of `expect` lines.

use std::collections::{HashSet, VecDeque};

use achro_support::Region;
use achro_support::keyboard::Key;

use super::reactions::Expectation;
use crate::action::{Action, in_quotes};
use crate::printed::as_seen;

/// Of a flood, only the end is kept.
const MOST_BYTES: usize = 64 << 10;
const MOST_LINES: usize = 50;
/// In characters. Of a longer line, only the end is expected.
const LONGEST_LINE: usize = 200;

#[derive(Clone, Default)]
struct PrintedStream {
    bytes: Vec<u8>,
    /// Where in `bytes` each piece ended, and when it came.
    pieces: Vec<(usize, u64)>,
    /// Whether bytes may be missing from the start of the first line.
    is_cut: bool,
    has_lost_lines: bool,
}

#[derive(Clone)]
pub struct PrintedLines {
    region: Region,
    streams: [PrintedStream; 2],
    /// What the terminal prints for the keys so far, unless the program has turned that off. A script's never does.
    echoes: VecDeque<String>,
}

impl PrintedLines {
    pub fn new(region: Region) -> Self {
        Self { region, streams: Default::default(), echoes: VecDeque::new() }
    }

    pub fn note_input(&mut self, action: &Action) {
        let Action::Key(key) = action else { return };
        self.echoes.push_back(match key {
            Key::Char(c) => c.to_string(),
            Key::Enter => "\n".into(),
            Key::Tab => "\t".into(),
            Key::Backspace => "\x08 \x08".into(),
            Key::Escape => "^[".into(),
            Key::Up => "^[[A".into(),
            Key::Down => "^[[B".into(),
            Key::Right => "^[[C".into(),
            Key::Left => "^[[D".into(),
            Key::EndOfInput => return,
        });
    }

    pub fn note(&mut self, ms: u64, index: usize, mut bytes: &[u8]) {
        let Some(stream) = self.streams.get_mut(index) else { return };
        while index == 0
            && !bytes.is_empty()
            && let Some(echo) = self.echoes.pop_front()
        {
            // Without line editing, Enter and Backspace show as control characters.
            let raw = match &*echo {
                "\n" => "^M",
                "\x08 \x08" => "^?",
                echo => echo,
            };
            if let Some(rest) = bytes.strip_prefix(echo.as_bytes()).or(bytes.strip_prefix(raw.as_bytes())) {
                // The program may have printed this itself.
                (bytes, stream.is_cut) = (rest, echo != "\n");
            }
        }
        stream.bytes.extend(bytes);
        stream.pieces.extend((!bytes.is_empty()).then_some((stream.bytes.len(), ms)));
        if stream.bytes.len() > 2 * MOST_BYTES {
            let lost = stream.bytes.drain(..stream.bytes.len() - MOST_BYTES).len();
            stream.pieces = stream.pieces.iter().filter_map(|&(end, ms)| Some((end.checked_sub(lost)?, ms))).collect();
            stream.has_lost_lines = true;
        }
    }

    /// One for each different line, oldest first.
    pub fn take(&mut self) -> Vec<Expectation> {
        let streams = std::mem::take(&mut self.streams);
        streams.iter().flat_map(|stream| stream.expectations(self.region)).collect()
    }
}

impl PrintedStream {
    fn expectations(&self, region: Region) -> Vec<Expectation> {
        let (mut expectations, mut known, mut end) = (Vec::new(), HashSet::new(), 0);
        let mut is_cut = self.is_cut;
        for bytes in self.bytes.split_inclusive(|&byte| byte == b'\n') {
            end += bytes.len();
            let ms = self.pieces.get(self.pieces.partition_point(|piece| piece.0 < end)).map_or(0, |piece| piece.1);
            for line in as_seen(bytes, region).split_inclusive('\n') {
                let claim = claim(line, std::mem::take(&mut is_cut));
                // A line that may have come before would not tell the time.
                let not_before_ms = if self.has_lost_lines { ms } else { 0 };
                let is_new = |claim: &String| known.insert(claim.clone());
                expectations.extend(claim.filter(is_new).map(|claim| Expectation { claim, ms, not_before_ms }));
            }
        }
        let skipped = expectations.len().saturating_sub(MOST_LINES).max(self.has_lost_lines.into());
        expectations.into_iter().skip(skipped).collect()
    }
}

/// A whole line gets a pattern, so that `correct` does not pass for `incorrect`.
fn claim(line: &str, is_cut: bool) -> Option<String> {
    let (text, is_finished) = line.strip_suffix('\n').map_or((line, false), |text| (text, true));
    let start = text.char_indices().rev().nth(LONGEST_LINE - 1).map_or(0, |(index, _)| index);
    let (text, is_cut) = (&text[start..], is_cut || start > 0);
    if text.trim().is_empty() {
        return None;
    } else if !is_finished && !is_cut && !text.contains(char::REPLACEMENT_CHARACTER) {
        return Some(format!("new output {}", in_quotes(text.trim())));
    }
    let pattern = regex_lite::escape(text).replace(char::REPLACEMENT_CHARACTER, ".*");
    let pattern = format!("{}{pattern}{}", if is_cut { "" } else { "^" }, if is_finished { "$" } else { "" });
    Some(format!("new output matches {}", in_quotes(&pattern)))
}
