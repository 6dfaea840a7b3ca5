//! `print state`, always in English.

use achro_devices::Orientation;
use serde_json::{Value, json};

use super::active::Mode;
use super::game::{DisplayKind, Status};
use super::menu::{Item, Page, UiCommand};
use super::screen::{self, Widget};
use super::state::State;
use crate::language::Language::English;
use crate::ui::{Layout, Sides};

pub fn describe(state: &State, layout: Layout, orientation: Orientation) -> Value {
    let mut report = json!({ "game": "launcher" });
    if let Some(active) = &state.active {
        report = active.game().state();
        report["game"] = active.kind.name.into();
        report["status"] = match active.game().status() {
            Status::Won => "won",
            Status::Lost => "lost",
            _ if !state.menus.is_empty() || active.waits_for_move() => "paused",
            Status::Ready => "ready",
            Status::Playing => "playing",
        }
        .into();
        report["demo"] = (active.mode != Mode::Player).into();
        if let Some(number) = state.visible_game().and_then(|active| active.countdown()) {
            report["countdown"] = number.into();
        }
        if let Some(place) = active.ending.and_then(|ending| ending.place) {
            report["place"] = place.into();
        }
    } else if let Some(launcher) = &state.launcher {
        report["selected"] = match launcher.selected() {
            UiCommand::Launch(index) => launcher.cards[index].kind.name,
            UiCommand::OpenSettings => "settings",
            UiCommand::OpenSaves => "saves",
            UiCommand::OpenRecords => "records",
            _ => "exit",
        }
        .into();
    }
    if let Some(menu) = state.menus.top() {
        let (title, items) = (menu.page.title(&state.menu_context(English)), state.items(English));
        report["menu"] =
            json!({ "title": title, "cursor": menu.cursor, "items": items.iter().map(item).collect::<Value>() });
        if let Page::Naming(naming) = &menu.page {
            report["menu"]["text"] = naming.text().into();
        }
    }
    if state.display == DisplayKind::Screen {
        report["buttons"] = screen::widgets(state, layout, English, None)
            .iter()
            .filter_map(|it| button(it, layout, orientation))
            .collect();
    }
    report
}

fn item(item: &Item) -> Value {
    let mut report = json!({ "label": item.label, "value": item.value });
    if let Some((kind, _)) = item.about {
        report["game"] = kind.name.into();
    }
    report
}

/// A button's label, and where to tap it.
fn button(widget: &Widget, layout: Layout, orientation: Orientation) -> Option<Value> {
    widget.command()?;
    let middle = orientation.to_display(widget.area.middle(), layout.screen.size);
    Some(json!({ "label": widget.text, "x": middle.x, "y": middle.y }))
}
