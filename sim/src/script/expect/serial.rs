//! `expect serial`: a script at the far end of a serial port.

use crate::drivers::serial;
use crate::script::context::{Context, LineResult, Wake};
use crate::script::syntax::{Message, Timing};

/// How much of the end of what was written a failure shows.
const QUOTED: usize = 32;

pub fn expect(context: &mut Context, message: &Message, timing: &Timing, within_ms: u64) -> LineResult {
    let is_plain = matches!(timing, Timing::Now { .. });
    let start = context.harness.timeline.input_time().filter(|_| !is_plain).unwrap_or_default();
    let since = if is_plain { String::new() } else { format!(" {}", context.since()) };
    let what = format!("serial {} {}{since}", message.port, message.show(&message.bytes));
    let written = |context: &Context| serial::written(&context.harness.kit, &message.port, start);
    if let Timing::Never { for_ms } = timing {
        let complaint = || format!("expected never {what}, but it came.");
        return context
            .throughout(*for_ms, Wake::OnChange, |context| Ok(message.is_in(&written(context)).then(complaint)));
    }
    context.until(within_ms, Wake::OnChange, |context| {
        Ok(match &written(context)[..] {
            all if message.is_in(all) => None,
            [] => Some(format!("expected {what}, but the program has written nothing there.")),
            all => {
                let end = message.show(&all[all.len().saturating_sub(QUOTED)..]);
                Some(format!("expected {what}, but it ends with {end}."))
            }
        })
    })
}
