//! Text and buttons that always fit their place. A text's height is that of its capitals: 13 reads well at 800x480.

use achro_devices::draw::{Canvas, Color, Point, Rectangle};

pub use super::font::{smallest_height, spelled};
use super::{Icon, Layout, Sides, font, rect, shapes, theme};

/// Of a button's second line. A long first line may be set as small.
const DETAIL_HEIGHT: i32 = 11;

#[cfg(test)]
thread_local! {
    /// The texts that were cut short, or that overran their place.
    pub static MISFITS: std::cell::RefCell<std::collections::BTreeSet<String>> = Default::default();
}

fn note_misfit(_text: &str) {
    #[cfg(test)]
    MISFITS.with_borrow_mut(|misfits| misfits.insert(_text.to_owned()));
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Align {
    Left,
    Center,
}

/// One line, centred in the height of `area`. A long one is set smaller, and then cut short.
pub fn label(canvas: &mut Canvas, area: Rectangle, text: &str, height: i32, align: Align, color: Color) {
    let (text, at, height) = set_line(area, text, height, align);
    font::draw(canvas, &text, at, height, color);
}

/// The pixels that [`label`] may change.
pub fn label_bounds(area: Rectangle, text: &str, height: i32, align: Align) -> Rectangle {
    let (text, at, height) = set_line(area, text, height, align);
    let (above, below) = font::overhang(&text, height);
    rect(at.x - 2, at.y - above, font::width(&text, height) + 4, above + height + below)
}

/// The text as it is drawn, the top left corner of its capitals, and their height.
fn set_line(area: Rectangle, text: &str, height: i32, align: Align) -> (String, Point, i32) {
    let (mut text, room) = (spelled(text), area.width());
    let (largest, smallest) =
        (height.max(font::smallest_height(&text)), (height * 2 / 3).max(font::smallest_height(&text)));
    let height = (smallest..=largest).rev().find(|&height| font::width(&text, height) <= room).unwrap_or_else(|| {
        note_misfit(&text);
        text = cut_short(&text, smallest, room);
        smallest
    });
    let x = area.left() + if align == Align::Center { (room - font::width(&text, height)) / 2 } else { 0 };
    (text, Point::new(x, area.top() + (area.height() - height) / 2), height)
}

fn cut_short(text: &str, height: i32, room: i32) -> String {
    let cuts = text.char_indices().take(200).map(|(end, _)| format!("{}...", &text[..end]));
    cuts.take_while(|cut| font::width(cut, height) <= room).last().unwrap_or_default()
}

/// As much of the end of `text` as fits in `room` at this height, after `...` if it is not all.
pub fn end_that_fits(text: &str, height: i32, room: i32) -> String {
    let text = spelled(text);
    let height = height.max(font::smallest_height(&text));
    let mut ends = text.char_indices().map(|(at, _)| format!("{}{}", if at == 0 { "" } else { "..." }, &text[at..]));
    ends.find(|end| font::width(end, height) <= room).unwrap_or_default()
}

/// Centred lines from the top of `area` down. If they need more room than that, they are set smaller.
pub fn paragraph(canvas: &mut Canvas, area: Rectangle, text: &str, height: i32, color: Color) {
    let smallest = (height * 2 / 3).max(font::smallest_height(&text.replace('\n', "")));
    let pitch_at = |height| height * 9 / 5;
    let fits =
        |&height: &i32| wrap(text, height, area.width()).len() as i32 * pitch_at(height) <= area.height() + height / 4;
    let height = (smallest..=height.max(smallest)).rev().find(fits).unwrap_or_else(|| {
        note_misfit(text);
        smallest
    });
    for (line, index) in wrap(text, height, area.width()).iter().zip(0..) {
        let room = rect(area.left(), area.top() + index * pitch_at(height), area.width(), pitch_at(height));
        label(canvas, room, line, height, Align::Center, color);
    }
}

/// Breaks a line at `\n`, after a space, or before a Chinese character.
fn wrap(text: &str, height: i32, room: i32) -> Vec<&str> {
    let mut lines = Vec::new();
    for part in text.split('\n') {
        let (mut start, mut last_break, mut previous) = (0, 0, ' ');
        for (at, c) in part.char_indices() {
            if previous == ' ' || ('\u{4E00}'..='\u{9FFF}').contains(&c) {
                last_break = at;
            }
            if c != ' ' && last_break > start && font::width(&part[start..at + c.len_utf8()], height) > room {
                lines.push(part[start..last_break].trim_end());
                start = last_break;
            }
            previous = c;
        }
        lines.push(&part[start..]);
    }
    lines
}

/// A strip with one line of help. It paints all of `area`.
pub fn caption(canvas: &mut Canvas, area: Rectangle, text: &str, color: Color) {
    let layout = Layout::of(canvas.size());
    canvas.fill(area, theme::BACKGROUND);
    label(canvas, area.inset(layout.px(8), 0), text, layout.px(14), Align::Center, color);
}

/// How a button looks.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Face {
    Plain,
    /// The obvious next step, or a mode that is on.
    Accent,
    Pressed,
}

impl Face {
    /// The colours of the button and of what is on it.
    pub fn colors(self) -> (Color, Color) {
        match self {
            Self::Plain => (theme::RAISED, theme::TEXT),
            Self::Accent => (theme::BLUE, theme::BACKGROUND),
            Self::Pressed => (theme::PRESSED, theme::TEXT),
        }
    }

    /// Paints the button's plate, and gives the colour of what goes on it.
    fn paint(self, canvas: &mut Canvas, area: Rectangle) -> Color {
        let (fill, ink) = self.colors();
        shapes::rounded(canvas, area, Layout::of(canvas.size()).px(10), fill);
        ink
    }
}

/// A button with only an icon. It paints all of `area`.
pub fn icon_button(canvas: &mut Canvas, area: Rectangle, icon: Icon, face: Face, behind: Color) {
    canvas.fill(area, behind);
    let (ink, side) = (face.paint(canvas, area), area.width().min(area.height()) / 2);
    icon.draw(canvas, area.centered(side, side), ink);
}

/// A button with its icon above its text.
pub fn small_button(canvas: &mut Canvas, area: Rectangle, icon: Icon, text: &str, face: Face) {
    let (layout, ink) = (Layout::of(canvas.size()), face.paint(canvas, area));
    let px = |length| layout.px(length);
    let (above, below) = area.centered(area.width() - px(8), px(46)).cut_top(px(24));
    icon.draw(canvas, above.inset(0, px(1)), ink);
    label(canvas, below, text, px(12), Align::Center, ink);
}

/// A button with its icon beside its text, and perhaps a smaller second line.
pub fn button(canvas: &mut Canvas, area: Rectangle, icon: Icon, text: &str, detail: Option<&str>, face: Face) {
    let (layout, ink) = (Layout::of(canvas.size()), face.paint(canvas, area));
    let px = |length| layout.px(length);
    let (beside, rest) = split_button(layout, area);
    icon.draw(canvas, beside.centered(px(24), px(24)), ink);
    let Some(detail) = detail else { return label(canvas, rest, text, px(16), Align::Left, ink) };
    let (first, second) = rest.centered(rest.width(), px(54)).cut_top(px(30));
    label(canvas, first, text, px(15), Align::Left, ink);
    label(canvas, second, detail, px(DETAIL_HEIGHT), Align::Left, theme::mix(ink, face.colors().0, 25));
}

/// Whether `text` can be one of a button's two lines, and stay easy to read.
pub fn fits_entry(layout: Layout, area: Rectangle, text: &str) -> bool {
    let height = layout.px(DETAIL_HEIGHT).max(font::smallest_height(text));
    font::width(text, height) <= split_button(layout, area).1.width()
}

/// The icon's part and the text's.
fn split_button(layout: Layout, area: Rectangle) -> (Rectangle, Rectangle) {
    area.inset(layout.px(8), 0).cut_left(layout.px(48))
}
