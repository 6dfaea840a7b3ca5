//! The hall on a screen: where the widgets of the launcher, the menus and the side column go.

use achro_devices::draw::{Canvas, Color, Rectangle};

use super::Hall;
use super::input::Stroke;
use super::launcher::Launcher;
use crate::arcade::game::{GameAction, Repaint, Status};
use crate::arcade::menu::{Item, Menu, Page, UiCommand};
use crate::arcade::naming::Naming;
use crate::arcade::play::{Mode, Play};
use crate::arcade::surface::{Shape, Widget};
use crate::ui::widgets::{Align, Face};
use crate::ui::{Icon, Layout, Sides, rect, theme};

const FIGURE_HEIGHT: i32 = 19;
const KEY_ROWS: [&str; 4] = ["1234567890", "qwertyuiop", "asdfghjkl-", "zxcvbnm"];

impl Hall {
    pub fn draw(&mut self, canvas: &mut Canvas) {
        if self.view_has_changed() {
            self.end_stroke();
        }
        let layout = Layout::of(canvas.size());
        let repaint = if std::mem::take(&mut self.repaint_all) { Repaint::All } else { Repaint::Changes };
        self.drawn_as_over = self.is_over();
        self.surface.stage = layout.stage;
        // The game comes first, since its buttons may depend on the screen's size.
        if let Some(play) = self.play.as_mut().filter(|_| self.menus.is_empty()) {
            canvas.clipped_to(layout.stage, |canvas| play.game.draw(canvas, repaint, play.clock));
        }

        let mut sheet = Sheet { layout, stroke: self.stroke, widgets: Vec::new() };
        let (mut area, mut behind) = (layout.screen, theme::BACKGROUND);
        match (self.menus.last(), &self.play, &self.launcher) {
            (Some(menu), ..) => {
                let title = self.notice.map_or(menu.page.title(self.play.as_ref()), |(notice, _)| notice);
                sheet.menu(title, menu, &self.items());
            }
            (None, Some(play), _) => {
                (area, behind) = (layout.side, theme::SURFACE);
                sheet.side_column(play);
            }
            (None, None, launcher) => launcher.iter().for_each(|launcher| sheet.launcher(launcher)),
        }
        if repaint == Repaint::All {
            // Scales the digits now, so that the timer's first 7 does not add to the cost of a tap.
            let height = layout.px(FIGURE_HEIGHT) as u32;
            canvas.clipped_to(Rectangle::zero(), |canvas| canvas.text("0123456789", area.top_left, height, behind));
            self.surface.clear(canvas, area, behind);
        }
        self.surface.show(canvas, sheet.widgets, behind);
    }
}

/// The widgets of one frame. Lengths are for 800x480.
struct Sheet {
    layout: Layout,
    stroke: Stroke,
    widgets: Vec<Widget>,
}

impl Sheet {
    /// A place in the 800x480 design, in the middle of the screen.
    fn place(&self, x: i32, y: i32, width: i32, height: i32) -> Rectangle {
        let px = |length| self.layout.px(length);
        let frame = self.layout.screen.centered(px(800), px(480));
        rect(frame.left() + px(x), frame.top() + px(y), px(width), px(height))
    }

    fn add(&mut self, area: Rectangle, text: &str, shape: Shape) {
        self.widgets.push(Widget { area, text: text.to_owned(), shape });
    }

    fn text(&mut self, line: Rectangle, text: &str, height: i32, align: Align, color: Color) {
        self.widgets.push(Widget::text(line, text, self.layout.px(height), align, color));
    }

    fn face(&self, command: UiCommand, accent: bool) -> Face {
        match accent {
            _ if self.stroke == Stroke::Button(command) => Face::Pressed,
            true => Face::Accent,
            false => Face::Plain,
        }
    }

    fn button(&mut self, area: Rectangle, icon: Option<Icon>, text: &str, command: UiCommand, accent: bool) {
        self.add(area, text, Shape::Button(icon, self.face(command, accent), command));
    }

    fn launcher(&mut self, launcher: &Launcher) {
        self.text(self.place(28, 14, 300, 56), "achro", 34, Align::Left, theme::TEXT);
        self.text(self.place(30, 70, 380, 26), "Tap a game to play it", 14, Align::Left, theme::MUTED);
        for (x, icon, label, command) in
            [(436, Icon::Settings, "Settings", UiCommand::OpenOptions), (628, Icon::Leave, "Exit", UiCommand::Leave)]
        {
            let area = self.place(x, 28, if command == UiCommand::Leave { 144 } else { 180 }, 56);
            self.button(area, Some(icon), label, command, launcher.selected() == command);
        }
        let pitch = 762 / launcher.records.len().max(1) as i32;
        for (index, (table, best)) in launcher.records.iter().enumerate() {
            let record = best.map_or("No record yet".to_owned(), |best| format!("Best {best} · {table}"));
            let face = self.face(UiCommand::Launch(index), launcher.cursor == index);
            self.add(self.place(28 + pitch * index as i32, 124, pitch - 18, 316), &record, Shape::Card(index, face));
        }
    }

    fn menu(&mut self, title: &str, menu: &Menu, items: &[Item]) {
        if let Page::Naming(naming) = &menu.page {
            return self.naming(title, naming, items);
        }
        let remark = match &menu.page {
            Page::Save { summary, .. } => summary,
            Page::Unplugged => "The game waits until it is back.",
            _ => "",
        };
        let is_setting = |item: &Item| matches!(item.command, UiCommand::Step(..));
        let settings = items.iter().filter(|item| is_setting(item)).count() as i32;
        let rows = settings + (items.len() as i32 - settings + 1) / 2;
        let (pitch, remark_height) = (if rows > 5 { 64 } else { 74 }, if remark.is_empty() { 0 } else { 44 });
        // Settings come and go, and the buttons that change them must stay under the finger.
        let mut top = if settings > 0 { 10 } else { (480 - 72 - remark_height - rows * pitch) / 2 };
        self.text(self.place(60, top, 680, 60), title, 27, Align::Center, theme::TEXT);
        self.text(self.place(60, top + 64, 680, 30), remark, 15, Align::Center, theme::MUTED);
        top += 72 + remark_height;

        let pitch = if settings > 0 { 64 } else { pitch };
        for (item, index) in items.iter().zip(0..) {
            let selected = index as usize == menu.cursor;
            if let (UiCommand::Step(setting, _), Some(value)) = (item.command, &item.value) {
                let y = top + index * pitch;
                let ink = if selected { theme::BLUE } else { theme::TEXT };
                self.text(self.place(100, y, 200, 56), &item.label, 18, Align::Left, ink);
                self.add(self.place(400, y, 212, 56), value, Shape::Plate(ink));
                for (x, icon, sign, way) in [(312, Icon::Left, '-', -1), (620, Icon::Right, '+', 1)] {
                    let label = format!("{} {sign}", item.label);
                    self.button(self.place(x, y, 80, 56), Some(icon), &label, UiCommand::Step(setting, way), false);
                }
                continue;
            }
            let (row, column) = (settings + (index - settings) / 2, (index - settings) % 2);
            let alone = column == 0 && index as usize == items.len() - 1;
            let area = self.place(if alone { 253 } else { 100 + column * 306 }, top + row * pitch, 294, pitch - 10);
            let label = item.value.as_ref().map_or(item.label.clone(), |value| format!("{}: {value}", item.label));
            self.button(area, Some(item.icon), &label, item.command, selected);
        }
    }

    fn naming(&mut self, title: &str, naming: &Naming, items: &[Item]) {
        self.text(self.place(24, 22, 250, 60), title, 21, Align::Left, theme::TEXT);
        self.add(self.place(290, 22, 486, 60), &format!("{}_", naming.text()), Shape::Plate(theme::YELLOW));
        let key = |sheet: &Self, row: i32, column: i32, span: i32| {
            sheet.place(24 + 76 * column, 100 + 72 * row, 76 * span - 8, 64)
        };
        for (letters, row) in KEY_ROWS.iter().zip(0..) {
            for (c, column) in letters.chars().zip(0..) {
                self.button(key(self, row, column, 1), None, &c.to_string(), UiCommand::Write(c), false);
            }
        }
        self.button(key(self, 3, 7, 2), None, "space", UiCommand::Write(' '), false);
        self.button(key(self, 3, 9, 1), Some(Icon::Left), "Erase", UiCommand::Erase, false);
        for (item, x) in items.iter().zip([100, 406]) {
            self.button(self.place(x, 400, 294, 60), Some(item.icon), &item.label, item.command, x == 100);
        }
    }

    fn side_column(&mut self, play: &Play) {
        let layout = self.layout;
        let px = |length| layout.px(length);
        let mut free = layout.side.inset(px(6), px(6));
        let over = play.ended_at.is_some();

        // In a game of speed, a hurried finger could land on "Give up", so there it is only in the menu.
        let is_safe = |action| !play.kind.real_time || action != GameAction::GiveUp;
        let own = play.game.buttons().into_iter().filter(|own| play.mode == Mode::Player && is_safe(own.action));
        let mut buttons: Vec<_> =
            own.map(|own| (own.icon, own.label, UiCommand::Act(own.action), own.active)).collect();
        if play.mode != Mode::Attract {
            buttons.extend(over.then_some((Icon::Again, "Again", UiCommand::NewGame, true)));
            buttons.extend(over.then_some((Icon::Leave, "Leave", UiCommand::Leave, false)));
            buttons.push((if over { Icon::Settings } else { Icon::Pause }, "Menu", UiCommand::OpenPause, false));
        }
        for (icon, label, command, accent) in buttons.into_iter().rev() {
            let (above, area) = free.cut_top(free.height() - px(54));
            self.button(area, Some(icon), label, command, accent);
            free = above.cut_top(above.height() - px(5)).0;
        }
        if play.mode == Mode::Attract {
            let (above, call) = free.cut_top(free.height() - px(110));
            let (icon, words) = call.cut_top(px(44));
            self.add(icon, "", Shape::Icon(Icon::Play, theme::YELLOW));
            let (first, second) = words.inset(0, px(6)).cut_top(px(27));
            self.text(first, "Touch", 16, Align::Center, theme::YELLOW);
            self.text(second, "to play", 16, Align::Center, theme::YELLOW);
            free = above;
        }

        let headline = match (play.game.status(), play.mode) {
            (Status::Won, Mode::Player) => Some(("You win!", theme::GREEN)),
            (Status::Won, _) => Some(("Won!", theme::GREEN)),
            (Status::Lost, _) => Some(("Game over", theme::RED)),
            (_, Mode::Player) => play.waiting.then_some(("Your move", theme::YELLOW)),
            _ => Some(("Demo", theme::YELLOW)),
        };
        if let Some((text, color)) = headline {
            let line;
            (line, free) = free.cut_top(px(36));
            self.text(line, text, 16, Align::Center, color);
        }
        let record_color = if play.set_record { theme::YELLOW } else { theme::MUTED };
        let record =
            play.best.map(|best| (if play.set_record { "New record" } else { "Best" }, best.to_string(), record_color));
        let stats = play.game.stats(play.clock).into_iter().map(|stat| (stat.label, stat.value, theme::TEXT));
        let pitch = px(if over { 48 } else { 56 });
        for (label, value, color) in stats.chain(record).take((free.height() / pitch).max(0) as usize) {
            let (block, rest) = free.cut_top(pitch);
            let (above, below) = block.centered(block.width(), px(46)).cut_top(px(18));
            self.text(
                above,
                &label.to_uppercase(),
                10,
                Align::Center,
                if color == theme::TEXT { theme::MUTED } else { color },
            );
            self.text(below, &value, FIGURE_HEIGHT, Align::Center, color);
            free = rest;
        }
    }
}
