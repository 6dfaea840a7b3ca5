//! Paints a list of widgets. Only those that differ from the last list are painted.

use achro_devices::draw::{Canvas, Color, Point, Rectangle};

use crate::arcade::game::GameKind;
use crate::arcade::menu::UiCommand;
use crate::ui::widgets::{self, Align, Face};
use crate::ui::{Icon, Layout, Sides, shapes, theme};

/// Widgets must not overlap.
#[derive(Debug, Clone, PartialEq)]
pub struct Widget {
    pub area: Rectangle,
    pub text: String,
    pub shape: Shape,
}

#[derive(Debug, Clone, PartialEq)]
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
    /// A row of a record table.
    Record {
        place: String,
        ink: Color,
    },
    Button(Option<Icon>, Face, UiCommand),
    SmallButton(Icon, Face, UiCommand),
    /// A button of a list. It shows `name`: the text shortened to fit, or in its own script.
    Entry {
        icon: Icon,
        face: Face,
        command: UiCommand,
        name: String,
        detail: Option<String>,
    },
    /// A game in the launcher, by its place in the list. `ink` is the record's.
    Card {
        index: usize,
        face: Face,
        level: String,
        record: String,
        ink: Color,
    },
}

impl Widget {
    /// Its area is no larger than the text, so that a ticking timer costs few bytes.
    pub fn text(line: Rectangle, text: &str, height: i32, align: Align, color: Color) -> Self {
        let area = widgets::label_bounds(line, text, height, align);
        Self { area, text: text.to_owned(), shape: Shape::Text { line, height, align, color } }
    }

    pub fn command(&self) -> Option<UiCommand> {
        match self.shape {
            Shape::Button(_, _, command) | Shape::SmallButton(_, _, command) | Shape::Entry { command, .. } => {
                Some(command)
            }
            Shape::Card { index, .. } => Some(UiCommand::Launch(index)),
            _ => None,
        }
    }

    fn paint(&self, canvas: &mut Canvas, behind: Color, games: &[&GameKind]) {
        let (area, text, layout) = (self.area, self.text.as_str(), Layout::of(canvas.size()));
        let px = |length| layout.px(length);
        let plate = |canvas: &mut Canvas, (fill, ink), room: Rectangle| {
            shapes::rounded(canvas, area, px(10), fill);
            widgets::label(canvas, room.inset(px(8), 0), text, px(18), Align::Center, ink);
        };
        match self.shape {
            Shape::Text { line, height, align, color } => widgets::label(canvas, line, text, height, align, color),
            Shape::Icon(icon, color) => icon.draw(canvas, area, color),
            Shape::Plate(ink) => plate(canvas, (theme::SURFACE, ink), area),
            Shape::Record { ref place, ink } => {
                let (left, right) = area.inset(px(16), 0).cut_left(px(84));
                plate(canvas, (theme::SURFACE, ink), right);
                widgets::label(
                    canvas,
                    left,
                    place,
                    px(15),
                    Align::Left,
                    if ink == theme::TEXT { theme::MUTED } else { ink },
                );
            }
            Shape::Button(None, face, _) => plate(canvas, face.colors(), area),
            Shape::Button(Some(icon), face, UiCommand::Step(..) | UiCommand::Erase) => {
                widgets::icon_button(canvas, area, icon, face, behind);
            }
            Shape::Button(Some(icon), face, _) => widgets::button(canvas, area, icon, text, None, face),
            Shape::SmallButton(icon, face, _) => widgets::small_button(canvas, area, icon, text, face),
            Shape::Entry { icon, face, ref name, ref detail, .. } => {
                widgets::button(canvas, area, icon, name, detail.as_deref(), face);
            }
            Shape::Card { index, face, ref level, ref record, ink } => {
                shapes::rounded(canvas, area, px(16), face.colors().0);
                shapes::rounded(canvas, area.inset(px(3), px(3)), px(13), theme::SURFACE);
                let inside = area.inset(px(14), px(14));
                let (picture, mut rest) = inside.cut_top(inside.height() - px(94));
                canvas.clipped_to(picture, |canvas| (games[index].draw_card)(canvas, picture));
                for (text, room, height, color) in
                    [(text, 44, 21, theme::TEXT), (level, 26, 13, theme::MUTED), (record, 26, 13, ink)]
                {
                    let line;
                    (line, rest) = rest.cut_top(px(room));
                    widgets::label(canvas, line, text, px(height), Align::Center, color);
                }
            }
        }
    }
}

#[derive(Default)]
pub struct Surface {
    shown: Vec<Widget>,
}

impl Surface {
    /// Paints `area` plain, for a new view.
    pub fn clear(&mut self, canvas: &mut Canvas, area: Rectangle, behind: Color) {
        canvas.fill(area, behind);
        self.shown.clear();
    }

    pub fn show(&mut self, canvas: &mut Canvas, widgets: Vec<Widget>, behind: Color, games: &[&GameKind]) {
        for gone in self.shown.iter().filter(|widget| !widgets.contains(widget)) {
            canvas.fill(gone.area, behind);
        }
        for new in widgets.iter().filter(|widget| !self.shown.contains(widget)) {
            canvas.clipped_to(new.area, |canvas| new.paint(canvas, behind, games));
        }
        self.shown = widgets;
    }

    pub fn button_at(&self, at: Point) -> Option<(UiCommand, Rectangle)> {
        let widget = self.shown.iter().find(|widget| widget.area.contains(at))?;
        Some((widget.command()?, widget.area))
    }
}
