//! The field and its caption on the screen, with zoom and pan. The usual game and the duel share it.

use std::time::Duration;

use achro_devices::TouchEvent;
use achro_devices::draw::{self, Canvas};
use serde_json::{Value, json};

use super::caption::Caption;
use super::painter::{Appearance, Painter, Scene};
use super::skin::Skin;
use super::stroke::{Gesture, Press, Stroke};
use super::viewport::Viewport;
use crate::arcade::game::{Button, GameAction, Repaint};
use crate::games::mines::grid::{Cell, Size};
use crate::language::Word;
use crate::ui::{Icon, Layout, Shown, Sides};

pub struct FieldView {
    pub(super) skin: Skin,
    pub(super) viewport: Viewport,
    /// A change shows from the next `begin`.
    pub zoom_wanted: bool,
    stroke: Option<Stroke>,
    painter: Painter,
    caption: Shown<Caption>,
}

impl FieldView {
    pub fn new(size: Size, skin: Skin) -> Self {
        // The screen's real size comes with the first `prepare`.
        let viewport = Viewport::new(Layout::of(draw::Size::new(800, 480)), size, false, Cell::default());
        Self {
            skin,
            viewport,
            zoom_wanted: false,
            stroke: None,
            painter: Painter::default(),
            caption: Shown::default(),
        }
    }

    /// For a new game.
    pub fn begin(&mut self, size: Size, focus: Cell) {
        self.lay_out(self.viewport.layout, size, focus);
        self.forget();
    }

    /// Zooms in on `focus`, or out again.
    pub fn zoom(&mut self, focus: Cell) {
        self.zoom_wanted = self.viewport.zoomed == Some(false);
        self.lay_out(self.viewport.layout, self.viewport.size, focus);
    }

    /// Zooms out for the end of a game. The next one is zoomed in again.
    pub fn show_whole_field(&mut self) {
        if self.viewport.zoomed == Some(true) {
            self.viewport = Viewport::new(self.viewport.layout, self.viewport.size, false, Cell::default());
        }
    }

    pub fn zoom_habit(&self) -> (&'static str, &'static str) {
        ("zoom", if self.zoom_wanted { "on" } else { "off" })
    }

    /// `None` where there is no choice.
    pub fn zoom_button(&self) -> Option<Button> {
        let active = self.viewport.zoomed?;
        Some(Button { icon: Icon::Zoom, label: Word::Zoom, action: GameAction::Zoom, active })
    }

    /// For `print state`: where cell 0,0 is, and a cell's side.
    pub fn grid(&self) -> Value {
        json!({ "x": self.viewport.origin.x, "y": self.viewport.origin.y, "cell": self.viewport.cell })
    }

    pub(super) fn touch(&mut self, event: TouchEvent, can_press: bool, now: Duration) -> Option<Gesture> {
        Stroke::follow(&mut self.stroke, event, &mut self.viewport, can_press, now)
    }

    pub(super) fn press(&self) -> Option<Press> {
        self.stroke?.press
    }

    /// Call this before each `paint`.
    pub(super) fn prepare(&mut self, canvas: &Canvas, repaint: Repaint, focus: Cell) {
        if canvas.size() != self.viewport.layout.screen.size {
            self.lay_out(Layout::of(canvas.size()), self.viewport.size, focus);
            let margin = self.viewport.layout.px(24);
            self.skin.fit_banners(self.viewport.area.inset(margin, margin).size);
            self.forget();
        } else if repaint == Repaint::All {
            self.forget();
        }
    }

    pub(super) fn paint(&mut self, canvas: &mut Canvas, scene: Scene, appearance: &dyn Fn(Cell) -> Appearance) {
        self.painter.draw(canvas, scene, appearance, &self.skin);
    }

    pub(super) fn has_caption(&self) -> bool {
        self.caption.is_known()
    }

    pub(super) fn paint_caption(&mut self, canvas: &mut Canvas, caption: Caption) {
        if let Some(caption) = self.caption.update(caption) {
            caption.draw(canvas, self.viewport.caption(), self.viewport.layout);
        }
    }

    fn lay_out(&mut self, layout: Layout, size: Size, focus: Cell) {
        self.viewport = Viewport::new(layout, size, self.zoom_wanted, focus);
        self.stroke = None;
    }

    fn forget(&mut self) {
        self.painter.forget();
        self.caption = Shown::default();
    }
}
