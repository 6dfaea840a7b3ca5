//! What the modules print, and what achro finds wrong with them.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::time::Duration;

use achro_devices::mock::Severity;
use achro_devices::mock::driver::Context;
use achro_support::{Region, decode_output, printable};

use super::Kernel;

const LONGEST_LINE: usize = 1024;
/// At least so many bytes of the log are remembered.
const KEPT: usize = 1 << 20;

pub struct Log {
    /// Whose encoding a line has if it is not UTF-8.
    region: Region,
    /// The latest lines.
    text: String,
    /// How many bytes came before them.
    forgotten: usize,
    /// Where `dmesg` starts, after it has been cleared.
    cleared: usize,
    /// A line that has no end yet.
    open_line: Vec<u8>,
    faults: Vec<(&'static str, Severity, String)>,
    /// The file and line of code that has been reported.
    places: BTreeMap<u64, String>,
}

impl Log {
    pub(super) fn new(region: Region) -> Self {
        let (text, forgotten, cleared, open_line, faults, places) = Default::default();
        Self { region, text, forgotten, cleared, open_line, faults, places }
    }

    pub(super) fn print(&mut self, time: Duration, text: &[u8]) {
        let text = match text {
            [b'<', b'c', b'>', rest @ ..] => rest,
            [b'<', b'0'..=b'7' | b'd', b'>', rest @ ..] => {
                self.end_line(time);
                rest
            }
            _ => text,
        };
        for part in text.split_inclusive(|&byte| byte == b'\n') {
            self.open_line.extend(part);
            if part.ends_with(b"\n") || self.open_line.len() > LONGEST_LINE {
                self.end_line(time);
            }
        }
    }

    pub(super) fn end_line(&mut self, time: Duration) {
        let bytes = std::mem::take(&mut self.open_line);
        let text = decode_output(&bytes, self.region);
        if !text.trim().is_empty() {
            let line = printable(&text.trim_end().replace('\t', " "));
            let _ = writeln!(self.text, "[{:5}.{:06}] {line}", time.as_secs(), time.subsec_micros());
        }
        if self.text.len() > 2 * KEPT {
            let start = memchr::memchr(b'\n', &self.text.as_bytes()[KEPT..]).map_or(0, |end| KEPT + end + 1);
            self.forgotten += self.text.drain(..start).as_str().len();
        }
    }

    /// How many bytes have been printed.
    pub fn length(&self) -> usize {
        self.forgotten + self.text.len()
    }

    /// What is remembered after so many bytes.
    pub fn since(&self, length: usize) -> &[u8] {
        self.text.as_bytes().get(length.saturating_sub(self.forgotten)..).unwrap_or_default()
    }

    pub fn dmesg(&self) -> String {
        String::from_utf8_lossy(self.since(self.cleared)).into()
    }

    pub fn clear(&mut self) {
        self.cleared = self.length();
    }

    pub(super) fn hand_over_faults(&mut self, context: &mut Context) {
        for (kind, severity, message) in self.faults.drain(..) {
            context.fault(kind, severity, message);
        }
    }
}

impl Kernel {
    /// The file and line of the code before a return address, or else the module's name.
    pub(super) fn line(&mut self, place: u64) -> String {
        let module = self.module_at(place).map(|index| &self.modules[index]);
        let find = || match module {
            // On ARM, the lowest bit only says that the code is Thumb.
            Some(module) => {
                module.image.line((place - module.base).saturating_sub(2)).unwrap_or(module.image.name.clone())
            }
            None => "a module".into(),
        };
        self.log.places.entry(place).or_insert_with(find).clone()
    }

    fn report(&mut self, kind: &'static str, severity: Severity, message: &str) {
        let message = printable(&format!("{}: {message}", self.line(self.place)));
        self.log.faults.push((kind, severity, message));
    }

    /// For what a kit lets pass. `message` has no final full stop, here and below.
    pub(super) fn warn(&mut self, kind: &'static str, message: &str) {
        self.report(kind, Severity::Harmless, message);
    }

    /// Fails the run, and goes on.
    pub(super) fn fail(&mut self, kind: &'static str, message: &str) {
        self.report(kind, Severity::CorruptsKernel, message);
    }

    /// Fails the run, and ends all the modules' code.
    pub(super) fn crash(&mut self, kind: &'static str, message: &str) {
        if self.process.take().is_some() {
            self.fail(kind, message);
        }
    }
}
