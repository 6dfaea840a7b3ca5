//! The arcade on a screen. Each view is a list of widgets, with lengths for 800x480.

mod launcher;
mod menu;
mod side;
mod surface;

use achro_devices::draw::{Canvas, Color, Point, Rectangle, Size};
pub use surface::Widget;
use surface::{Shape, Surface};

use super::game::{Frame, Repaint};
use super::menu::UiCommand;
use super::state::{State, ViewId};
use crate::language::{Language, Word};
use crate::ui::widgets::{Align, Face};
use crate::ui::{Icon, Layout, Shown, Sides, rect, theme};

pub struct ScreenView {
    surface: Surface,
    layout: Layout,
    drawn: Option<ViewId>,
    side: Shown<side::Content>,
}

impl Default for ScreenView {
    fn default() -> Self {
        // The real size comes with the first `draw`.
        Self {
            surface: Surface::default(),
            layout: Layout::of(Size::new(800, 480)),
            drawn: None,
            side: Shown::default(),
        }
    }
}

impl ScreenView {
    pub fn layout(&self) -> Layout {
        self.layout
    }

    pub fn is_out_of_date(&self, state: &State) -> bool {
        self.drawn != Some(state.view())
    }

    pub fn button_at(&self, at: Point) -> Option<(UiCommand, Rectangle)> {
        self.surface.button_at(at)
    }

    pub fn draw(&mut self, canvas: &mut Canvas, state: &mut State, pressed: Option<UiCommand>) {
        let (layout, language) = (Layout::of(canvas.size()), state.preferences.language);
        let is_same_view = self.drawn.is_some_and(|drawn| drawn.number == state.view().number);
        let repaint = if is_same_view { Repaint::Changes } else { Repaint::All };
        if self.is_out_of_date(state) {
            self.side = Shown::default();
        }
        (self.layout, self.drawn) = (layout, Some(state.view()));

        let (mut area, mut behind) = (layout.screen, theme::BACKGROUND);
        // The game comes first, since its buttons may depend on the screen's size.
        if let Some(active) = &mut state.active
            && state.menus.is_empty()
        {
            let frame = Frame { repaint, now: active.clock, language, hold_time: state.preferences.hold_time() };
            canvas.clipped_to(layout.stage, |canvas| active.game_mut().draw(canvas, frame));
            if self.side.update(side::Content::of(active, pressed)).is_none() {
                return;
            }
            (area, behind) = (layout.side, theme::SURFACE);
        }
        if repaint == Repaint::All {
            // Scales the digits now, so that the timer's first 7 does not add to the cost of a tap.
            let height = layout.px(side::FIGURE_HEIGHT) as u32;
            canvas.clipped_to(Rectangle::zero(), |canvas| canvas.text("0123456789", area.top_left, height, behind));
            self.surface.clear(canvas, area, behind);
        }
        self.surface.show(canvas, widgets(state, layout, language, pressed), behind, state.loader.games);
    }
}

pub fn draw_invitation(canvas: &mut Canvas, language: Language) {
    let layout = Layout::of(canvas.size());
    let mut view = ViewBuilder { layout, language, pressed: None, widgets: Vec::new() };
    view.text(view.place(60, 110, 680, 70), "achro", 44, Align::Center, theme::TEXT);
    view.add(view.place(360, 210, 80, 80), "", Shape::Icon(Icon::Play, theme::YELLOW));
    view.text(view.place(60, 320, 680, 50), view.word(Word::TouchToPlayHere), 21, Align::Center, theme::YELLOW);
    canvas.fill(layout.screen, theme::BACKGROUND);
    Surface::default().show(canvas, view.widgets, theme::BACKGROUND, &[]);
}

/// All that the arcade itself draws.
pub fn widgets(state: &State, layout: Layout, language: Language, pressed: Option<UiCommand>) -> Vec<Widget> {
    let mut view = ViewBuilder { layout, language, pressed, widgets: Vec::new() };
    match (state.menus.top(), &state.active, &state.launcher) {
        (Some(top), ..) => menu::add(&mut view, state, top),
        (None, Some(active), _) => side::add(&mut view, active),
        (None, None, Some(shown)) => launcher::add(&mut view, shown),
        (None, None, None) => {}
    }
    view.widgets
}

struct ViewBuilder {
    layout: Layout,
    language: Language,
    pressed: Option<UiCommand>,
    widgets: Vec<Widget>,
}

impl ViewBuilder {
    /// A place in the 800x480 design, which is centred on the screen.
    fn place(&self, x: i32, y: i32, width: i32, height: i32) -> Rectangle {
        let px = |length| self.layout.px(length);
        let frame = self.layout.screen.centered(px(800), px(480));
        rect(frame.left() + px(x), frame.top() + px(y), px(width), px(height))
    }

    fn word(&self, word: Word) -> &'static str {
        self.language.word(word)
    }

    fn add(&mut self, area: Rectangle, text: &str, shape: Shape) {
        self.widgets.push(Widget { area, text: text.to_owned(), shape });
    }

    fn text(&mut self, line: Rectangle, text: &str, height: i32, align: Align, color: Color) {
        self.widgets.push(Widget::text(line, text, self.layout.px(height), align, color));
    }

    fn face(&self, command: UiCommand, accent: bool) -> Face {
        match accent {
            _ if self.pressed == Some(command) => Face::Pressed,
            true => Face::Accent,
            false => Face::Plain,
        }
    }

    fn button(&mut self, area: Rectangle, icon: Option<Icon>, text: &str, command: UiCommand, accent: bool) {
        self.add(area, text, Shape::Button(icon, self.face(command, accent), command));
    }

    /// A button with its icon above its text.
    fn small_button(&mut self, area: Rectangle, icon: Icon, text: &str, command: UiCommand, accent: bool) {
        self.add(area, text, Shape::SmallButton(icon, self.face(command, accent), command));
    }
}
