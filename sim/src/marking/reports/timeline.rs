//! A check's inputs and changes on the page: a lane for each device, and the same as a list.

use maud::{Markup, html};

use super::phrases;
use super::words::Words;
use crate::results::CheckResult;
use crate::timeline::INPUT;

pub fn timeline(result: &CheckResult, words: &Words) -> Markup {
    let (start, end, events) = (result.start_ms, result.end_ms, &result.events);
    let percent = |ms: u64| ms as f64 * 100.0 / end.saturating_sub(start).max(1) as f64;
    // When the same device next changes.
    let until =
        |index: usize| events[index + 1..].iter().find(|next| next.device == events[index].device).map(|next| next.ms);
    let mut devices: Vec<_> = events.iter().map(|event| event.device.as_str()).collect();
    devices.sort_by_key(|&device| (device != INPUT, device));
    devices.dedup();
    html! {
        h3 { (words.say(phrases::TIMELINE)) }
        @if events.is_empty() {
            p { (words.fill(phrases::NO_EVENTS, [&start, &end])) }
        } @else {
            .lanes aria-hidden="true" {
                @for device in devices {
                    span { (words.device(device)) }
                    .lane.input[device == INPUT] {
                        @for (index, event) in events.iter().enumerate().filter(|(_, event)| event.device == device) {
                            @let left = percent(event.ms.saturating_sub(start));
                            @let width = percent(until(index).unwrap_or(end).saturating_sub(event.ms));
                            i style=(format!("left:{left:.2}%;width:{width:.2}%")) { (words.value(device, &event.value)) }
                        }
                    }
                }
                span {}
                .axis { span { (start) " ms" } span { (end) " ms" } }
            }
            @if result.events_left_out > 0 {
                p.note { (words.fill(phrases::LEFT_OUT, [&result.events_left_out])) }
            }
            .events { table {
                @for (index, event) in events.iter().enumerate() {
                    tr.input[event.device == INPUT] {
                        td { (event.ms) " ms" }
                        th { (words.device(&event.device)) }
                        td { (words.value(&event.device, &event.value)) }
                        td { @if let Some(next) = until(index).filter(|_| event.device != INPUT) {
                            (words.fill(phrases::FOR, [&next.saturating_sub(event.ms)]))
                        } }
                    }
                }
            } }
        }
    }
}
