//! A menu's widgets. Scripts tap at fixed places, so an item after Back or Leave must move no other.

use achro_devices::draw::Rectangle;

use super::{Shape, ViewBuilder};
use crate::arcade::menu::{Item, Menu, Naming, Page, UiCommand, shorten};
use crate::arcade::state::State;
use crate::language::Word;
use crate::ui::widgets::{self, Align};
use crate::ui::{Icon, theme};

const KEY_ROWS: [&str; 4] = ["1234567890", "qwertyuiop", "asdfghjkl-", "zxcvbnm"];

pub fn add(view: &mut ViewBuilder, state: &State, menu: &Menu) {
    let context = state.menu_context(view.language);
    let title = state.menus.notice().map_or_else(|| menu.page.title(&context), |notice| view.word(notice).to_owned());
    let (remark, items) = (menu.page.remark(&context), menu.items(&context));
    match &menu.page {
        Page::Naming(naming) => keyboard(view, &title, naming, &items),
        Page::Table(_) => {
            heading(view, 4, &title, remark.as_deref());
            record_table(view, &items, menu.cursor);
        }
        _ => item_grid(view, menu, &title, remark.as_deref(), &items),
    }
}

fn heading(view: &mut ViewBuilder, top: i32, title: &str, remark: Option<&str>) {
    view.text(view.place(60, top, 680, 60), title, 27, Align::Center, theme::TEXT);
    if let Some(remark) = remark {
        view.text(view.place(60, top + 64, 680, 30), remark, 15, Align::Center, theme::MUTED);
    }
}

/// A row for each setting, and then two buttons a row.
fn item_grid(view: &mut ViewBuilder, menu: &Menu, title: &str, remark: Option<&str>, items: &[Item]) {
    let main = Item::way_out(items) as i32 + 1;
    let settings = items.iter().filter(|item| matches!(item.command, UiCommand::Step(..))).count() as i32;
    let rows = settings + (main - settings + 1) / 2;
    let (pitch, remark_height) = (if settings > 0 { 64 } else { 74 }, if remark.is_some() { 44 } else { 0 });
    // Settings come and go, and the buttons that change them must stay under the finger.
    let mut top = if settings > 0 { 10 } else { (480 - 72 - remark_height - rows * pitch) / 2 };
    heading(view, top, title, remark);
    top += 72 + remark_height;

    let labels: Vec<_> = items.iter().map(|item| widgets::spelled(&item.label)).collect();
    for (item, index) in items.iter().zip(0..) {
        let selected = index as usize == menu.cursor;
        if let UiCommand::Step(setting, _) = item.command {
            setting_row(view, top + index * pitch, item, setting, selected);
        } else if index >= main && matches!(menu.page, Page::Pause) {
            // The page is full, so these go into its top corners.
            let x = match item.command {
                UiCommand::OpenSetup(_) => 12,
                UiCommand::OpenRecords => 604,
                _ => 700,
            };
            view.small_button(view.place(x, 12, 88, 56), item.icon, &item.label, item.command, selected);
        } else {
            let (row, column) = (settings + (index - settings) / 2, (index - settings) % 2);
            let alone = column == 0 && (index == main - 1 || index as usize == items.len() - 1);
            let area = view.place(if alone { 253 } else { 100 + column * 306 }, top + row * pitch, 294, pitch - 10);
            item_button(view, area, item, &labels, selected);
        }
    }
}

fn item_button(view: &mut ViewBuilder, area: Rectangle, item: &Item, labels: &[String], selected: bool) {
    let (icon, face, command) = (item.icon, view.face(item.command, selected), item.command);
    if let UiCommand::SetLanguage(language) = command {
        view.add(
            area,
            &item.label,
            Shape::Entry { icon, face, command, name: language.own_name().to_owned(), detail: None },
        );
    } else if let Some((kind, note)) = &item.about {
        let fits = |text: &str| widgets::fits_entry(view.layout, area, text);
        let (name, game) = (shorten(&widgets::spelled(&item.label), labels, &fits), view.word(kind.title));
        let both = widgets::spelled(&format!("{game} · {note}"));
        let detail = if fits(&both) { both } else { game.to_owned() };
        view.add(area, &item.label, Shape::Entry { icon, face, command, name, detail: Some(detail) });
    } else {
        let label = item.value.as_ref().map_or(item.label.clone(), |value| format!("{}: {value}", item.label));
        view.button(area, Some(item.icon), &label, item.command, selected);
    }
}

fn setting_row(view: &mut ViewBuilder, y: i32, item: &Item, setting: usize, selected: bool) {
    let ink = if selected { theme::BLUE } else { theme::TEXT };
    view.text(view.place(100, y, 200, 56), &item.label, 18, Align::Left, ink);
    view.add(view.place(400, y, 212, 56), item.value.as_deref().unwrap_or_default(), Shape::Plate(ink));
    for (x, icon, sign, way) in [(312, Icon::Left, '-', -1), (620, Icon::Right, '+', 1)] {
        let label = format!("{} {sign}", item.label);
        view.button(view.place(x, y, 80, 56), Some(icon), &label, UiCommand::Step(setting, way), false);
    }
}

/// Two columns of five, and Back.
fn record_table(view: &mut ViewBuilder, items: &[Item], cursor: usize) {
    let left = if items.len() > 6 { 100 } else { 253 };
    for (item, index) in items.iter().zip(0..) {
        let selected = index as usize == cursor;
        let Some(value) = &item.value else {
            view.button(view.place(253, 404, 294, 64), Some(item.icon), &item.label, item.command, selected);
            continue;
        };
        let shape =
            Shape::Record { place: item.label.clone(), ink: if selected { theme::YELLOW } else { theme::TEXT } };
        view.add(view.place(left + index / 5 * 306, 110 + index % 5 * 57, 294, 50), value, shape);
    }
}

fn keyboard(view: &mut ViewBuilder, title: &str, naming: &Naming, items: &[Item]) {
    view.text(view.place(24, 22, 250, 60), title, 21, Align::Left, theme::TEXT);
    let typed = widgets::end_that_fits(&format!("{}_", naming.text()), view.layout.px(14), view.layout.px(466));
    view.add(view.place(290, 22, 486, 60), &typed, Shape::Plate(theme::YELLOW));
    let key = |view: &ViewBuilder, row: i32, column: i32, span: i32| {
        view.place(24 + 76 * column, 100 + 72 * row, 76 * span - 8, 64)
    };
    for (letters, row) in KEY_ROWS.iter().zip(0..) {
        for (c, column) in letters.chars().zip(0..) {
            view.button(key(view, row, column, 1), None, &c.to_string(), UiCommand::Write(c), false);
        }
    }
    view.button(key(view, 3, 7, 2), None, view.word(Word::Space), UiCommand::Write(' '), false);
    view.button(key(view, 3, 9, 1), Some(Icon::Left), view.word(Word::Erase), UiCommand::Erase, false);
    for (item, x) in items.iter().zip([100, 406]) {
        view.button(view.place(x, 400, 294, 60), Some(item.icon), &item.label, item.command, x == 100);
    }
}
