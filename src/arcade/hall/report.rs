//! `print state`.

use serde_json::{Value, json};

use super::Hall;
use crate::arcade::game::{DisplayKind, Status};
use crate::arcade::menu::{Page, UiCommand};
use crate::arcade::play::Mode;
use crate::arcade::surface::Widget;
use crate::games;
use crate::ui::Sides;

impl Hall {
    pub fn state(&self) -> Value {
        let mut state = self.play.as_ref().map_or(json!({}), |play| play.game.state());
        state["game"] = self.play.as_ref().map_or("launcher", |play| play.kind.name).into();
        if let Some(play) = &self.play {
            state["status"] = match play.game.status() {
                Status::Won => "won",
                Status::Lost => "lost",
                _ if self.running().is_none() => "paused",
                Status::Ready => "ready",
                Status::Playing => "playing",
            }
            .into();
            state["demo"] = (play.mode != Mode::Player).into();
        } else if let Some(launcher) = &self.launcher {
            state["selected"] = match launcher.selected() {
                UiCommand::Launch(index) => games::ALL[index].name,
                UiCommand::OpenOptions => "settings",
                _ => "exit",
            }
            .into();
        }
        if let Some(menu) = self.menus.last() {
            let items = self.items().into_iter().map(|item| json!({ "label": item.label, "value": item.value }));
            let title = menu.page.title(self.play.as_ref());
            state["menu"] = json!({ "title": title, "cursor": menu.cursor, "items": items.collect::<Value>() });
            if let Page::Naming(naming) = &menu.page {
                state["menu"]["text"] = naming.text().into();
            }
        }
        if self.look == DisplayKind::Screen {
            state["buttons"] = self.surface.shown.iter().filter_map(button).collect();
        }
        state
    }
}

/// A button's label and middle.
fn button(widget: &Widget) -> Option<Value> {
    let label = if let UiCommand::Launch(index) = widget.command()? { games::ALL[index].title } else { &widget.text };
    Some(json!({ "label": label, "x": widget.area.middle().x, "y": widget.area.middle().y }))
}
