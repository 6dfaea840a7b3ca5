//! `send` and `expect serial`: a script at the far end of a serial port.

use achro_support::failure::Result;
use achro_support::printable;

use super::expectation::Timing;
use super::names::Names;
use super::runner::Runner;
use super::value::CLAUSES;
use super::words::{Parsed, Words, plain};
use crate::drivers::{parse_hex, serial, spaced_hex};

/// How much of the end of what was written a failure shows.
const QUOTED: usize = 32;

/// Bytes on a port.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Message {
    pub port: String,
    pub bytes: Vec<u8>,
    is_text: bool,
}

impl Message {
    pub fn parse(words: &mut Words, names: &Names) -> Parsed<Self> {
        const WHAT: &str = "a text in quotes, or hex bytes such as a5 51 f6";
        let port = names.port(&words.text("a port, such as ttySAC1")?)?;
        let is_text = words.is_quoted();
        let bytes = if is_text {
            words.text(WHAT)?.replace("\\r", "\r").replace("\\t", "\t").into_bytes()
        } else {
            let digits = plain(&words.several(WHAT, CLAUSES)?.join(" "));
            parse_hex(&digits).ok_or_else(|| format!("\"{}\" is not {WHAT}.", printable(&digits)))?
        };
        if bytes.is_empty() {
            Err(format!("the text is empty. Give {WHAT}."))
        } else {
            Ok(Self { port, bytes, is_text })
        }
    }

    /// Any bytes, in the way that this message was written.
    fn show(&self, bytes: &[u8]) -> String {
        if self.is_text { format!("\"{}\"", printable(&String::from_utf8_lossy(bytes))) } else { spaced_hex(bytes) }
    }
}

impl Runner<'_> {
    pub(super) fn expect_serial(&mut self, message: &Message, timing: &Timing, within_ms: u64) -> Result<()> {
        let is_plain = matches!(timing, Timing::Now { .. });
        let start = self.harness.history.input_time().filter(|_| !is_plain).unwrap_or_default();
        let since = if is_plain { String::new() } else { format!(" {}", self.since()) };
        let what = format!("serial {} {}{since}", message.port, message.show(&message.bytes));
        let written = |runner: &Self| serial::written(&runner.harness.kit, &message.port, start);
        let has_it = |written: &[u8]| written.windows(message.bytes.len()).any(|part| part == message.bytes);
        if let Timing::Never { for_ms } = timing {
            let complaint = || format!("expected never {what}, but it came.");
            return self.throughout(*for_ms, |runner| Ok(has_it(&written(runner)).then(complaint)));
        }
        self.until(within_ms, |runner| {
            Ok(match &written(runner)[..] {
                all if has_it(all) => None,
                [] => Some(format!("expected {what}, but the program has written nothing there.")),
                all => {
                    let end = message.show(&all[all.len().saturating_sub(QUOTED)..]);
                    Some(format!("expected {what}, but it ends with {end}."))
                }
            })
        })
    }
}
