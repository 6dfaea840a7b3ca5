//! A check's inputs and changes on the page: a lane for each device, and the same as a list.

use std::io::{self, Write};

use super::report::escaped;
use crate::results::CheckResult;
use crate::timeline::{Event, INPUT};

pub fn write(result: &CheckResult, page: &mut dyn Write) -> io::Result<()> {
    let (start, end) = (result.start_ms, result.end_ms);
    writeln!(page, "<h3>Timeline</h3>")?;
    if result.events.is_empty() {
        return writeln!(page, "<p>There was no input and no change from {start} to {end} ms.</p>");
    }
    let mut devices: Vec<_> = result.events.iter().map(|event| event.device.as_str()).collect();
    devices.sort_by_key(|&device| (device != INPUT, device));
    devices.dedup();
    writeln!(page, "<div class=\"lanes\" aria-hidden=\"true\">")?;
    for device in devices {
        let events: Vec<_> = result.events.iter().filter(|event| event.device == device).collect();
        write_lane(device, &events, start, end, page)?;
    }
    writeln!(page, "<span></span><div class=\"axis\"><span>{start} ms</span><span>{end} ms</span></div>\n</div>")?;
    if result.events_left_out > 0 {
        writeln!(page, "<p class=\"note\">Earlier events that are left out: {}.</p>", result.events_left_out)?;
    }
    writeln!(page, "<div class=\"events\"><table>")?;
    for Event { ms, device, value } in &result.events {
        let class = if device == INPUT { " class=\"input\"" } else { "" };
        writeln!(page, "<tr{class}><td>{ms} ms<th>{}<td>{}", escaped(device), escaped(value))?;
    }
    writeln!(page, "</table></div>")
}

/// Each value is a box that reaches to the next one.
fn write_lane(device: &str, events: &[&Event], start: u64, end: u64, page: &mut dyn Write) -> io::Result<()> {
    let percent = |ms: u64| ms.saturating_sub(start) as f64 * 100.0 / end.saturating_sub(start).max(1) as f64;
    write!(
        page,
        "<span>{}</span><div class=\"lane{}\">",
        escaped(device),
        if device == INPUT { " input" } else { "" }
    )?;
    for (index, event) in events.iter().enumerate() {
        let next = events.get(index + 1).map_or(end, |next| next.ms);
        let (left, width, value) = (percent(event.ms), percent(next) - percent(event.ms), escaped(&event.value));
        write!(page, "<i style=\"left:{left:.2}%;width:{width:.2}%\" title=\"{} ms: {value}\">{value}</i>", event.ms)?;
    }
    writeln!(page, "</div>")
}
