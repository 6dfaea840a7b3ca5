//! The arcade's part of the screen as a list of widgets. Only those that differ from the last list are painted.

use achro_devices::draw::{Canvas, Color, Point, Rectangle, text_width};

use super::menu::UiCommand;
use crate::games;
use crate::ui::widgets::{self, Align, Face};
use crate::ui::{Icon, Layout, Sides, rect, shapes, theme};

/// Widgets must not overlap.
#[derive(Debug, Clone, PartialEq)]
pub struct Widget {
    pub area: Rectangle,
    pub text: String,
    pub shape: Shape,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Shape {
    Text {
        line: Rectangle,
        height: i32,
        align: Align,
        color: Color,
    },
    Icon(Icon, Color),
    /// Text on a plate that does nothing.
    Plate(Color),
    Button(Option<Icon>, Face, UiCommand),
    /// A game in the launcher, by its place in the list. The text is its record.
    Card(usize, Face),
}

impl Widget {
    /// Its area hugs the ink, so that a ticking timer costs few bytes.
    pub fn text(line: Rectangle, text: &str, height: i32, align: Align, color: Color) -> Self {
        let width = (text_width(text, height as u32) as i32 + 4).min(line.width() + 4);
        let left = if align == Align::Left { line.left() - 2 } else { line.centered(width, 0).left() };
        let above = 1 + height / 8;
        let below = if text.bytes().all(|c| c.is_ascii_digit() || c == b':') { above } else { 2 + height / 3 };
        let area = rect(left, line.top() + (line.height() - height) / 2 - above, width, above + height + below);
        Self { area, text: text.to_owned(), shape: Shape::Text { line, height, align, color } }
    }

    pub fn command(&self) -> Option<UiCommand> {
        match self.shape {
            Shape::Button(_, _, command) => Some(command),
            Shape::Card(index, _) => Some(UiCommand::Launch(index)),
            _ => None,
        }
    }

    fn paint(&self, canvas: &mut Canvas, behind: Color) {
        let (area, layout) = (self.area, Layout::of(canvas.size()));
        let mut plate = |(fill, ink), height| {
            shapes::rounded(canvas, area, layout.px(10), fill);
            widgets::label(canvas, area.inset(layout.px(8), 0), &self.text, layout.px(height), Align::Center, ink);
        };
        match self.shape {
            Shape::Plate(ink) => plate((theme::SURFACE, ink), 18),
            Shape::Button(None, face, _) => plate(face.colors(), 18),
            Shape::Button(Some(icon), face, UiCommand::Step(..) | UiCommand::Erase) => {
                widgets::button(canvas, area, icon, "", face, behind);
            }
            Shape::Button(Some(icon), face, _) => widgets::button(canvas, area, icon, &self.text, face, behind),
            Shape::Text { line, height, align, color } => {
                widgets::label(canvas, line, &self.text, height, align, color)
            }
            Shape::Icon(icon, color) => icon.draw(canvas, area, color),
            Shape::Card(index, face) => self.paint_card(canvas, &layout, index, face),
        }
    }

    fn paint_card(&self, canvas: &mut Canvas, layout: &Layout, index: usize, face: Face) {
        let (kind, px) = (games::ALL[index], |length| layout.px(length));
        shapes::rounded(canvas, self.area, px(16), face.colors().0);
        shapes::rounded(canvas, self.area.inset(px(3), px(3)), px(13), theme::SURFACE);
        let inside = self.area.inset(px(14), px(14));
        let (picture, words) = inside.cut_top(inside.height() - px(72));
        canvas.clipped_to(picture, |canvas| (kind.draw_card)(canvas, picture));
        let (title, record) = words.cut_top(px(48));
        widgets::label(canvas, title, kind.title, px(21), Align::Center, theme::TEXT);
        widgets::label(canvas, record, &self.text, px(13), Align::Center, theme::MUTED);
    }
}

#[derive(Default)]
pub struct Surface {
    pub shown: Vec<Widget>,
    /// The part of the screen that is a game's.
    pub stage: Rectangle,
}

impl Surface {
    /// Paints `area` plain, for a new view.
    pub fn clear(&mut self, canvas: &mut Canvas, area: Rectangle, behind: Color) {
        canvas.fill(area, behind);
        self.shown.clear();
    }

    pub fn show(&mut self, canvas: &mut Canvas, widgets: Vec<Widget>, behind: Color) {
        for gone in self.shown.iter().filter(|widget| !widgets.contains(widget)) {
            canvas.fill(gone.area, behind);
        }
        for new in widgets.iter().filter(|widget| !self.shown.contains(widget)) {
            canvas.clipped_to(new.area, |canvas| new.paint(canvas, behind));
        }
        self.shown = widgets;
    }

    pub fn command_at(&self, at: Point) -> Option<UiCommand> {
        self.shown.iter().find(|widget| widget.area.contains(at))?.command()
    }
}
