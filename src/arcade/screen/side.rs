//! The column beside a game: buttons from the bottom up, and a headline and figures from the top down.

use achro_devices::draw::{Color, Rectangle};

use super::{Shape, ViewBuilder, Widget};
use crate::arcade::active::{ActiveGame, Mode};
use crate::arcade::game::{Button, GameAction, Stat, Status};
use crate::arcade::menu::UiCommand;
use crate::language::{Language, Word};
use crate::ui::widgets::{self, Align};
use crate::ui::{Icon, Sides, theme};

pub const FIGURE_HEIGHT: i32 = 19;

/// All that can change in the column during one view. Comparing this costs less than making the widgets.
#[derive(PartialEq)]
pub struct Content {
    stats: Vec<Stat>,
    buttons: Vec<Button>,
    countdown: Option<u32>,
    waits_for_move: bool,
    pressed: Option<UiCommand>,
}

impl Content {
    pub fn of(active: &ActiveGame, pressed: Option<UiCommand>) -> Self {
        let (stats, buttons) = (active.game().stats(active.clock), active.game().buttons());
        Self { stats, buttons, countdown: active.countdown(), waits_for_move: active.waits_for_move(), pressed }
    }
}

pub fn add(view: &mut ViewBuilder, active: &ActiveGame) {
    let layout = view.layout;
    let px = |length| layout.px(length);
    let column = layout.side.inset(px(6), px(6));
    let mut free = if active.mode == Mode::Attract { invitation(view, column) } else { buttons(view, column, active) };
    if let Some((text, color)) = headline(active, view.language) {
        let line;
        (line, free) = free.cut_top(px(36));
        view.text(line, &text, 16, Align::Center, color);
    }
    // Korean and Chinese labels cannot be as small as Latin ones.
    let label_height = px(10).max(widgets::smallest_height(view.word(Word::Score)));
    let label_room = px(20).max(label_height + 4);
    let (figures, block_height) = (figures(active, view.language), label_room + px(28));
    let count = (free.height() / block_height).min(figures.len() as i32);
    let pitch = (free.height() / count.max(1)).min(block_height + px(8));
    for (label, value, color) in figures.into_iter().take(count as usize) {
        let block;
        (block, free) = free.cut_top(pitch);
        let (above, below) = block.centered(block.width(), block_height).cut_top(label_room);
        let (label, ink) = (label.to_ascii_uppercase(), color.unwrap_or(theme::MUTED));
        view.widgets.push(Widget::text(above, &label, label_height, Align::Center, ink));
        view.text(below, &value, FIGURE_HEIGHT, Align::Center, color.unwrap_or(theme::TEXT));
    }
}

/// Gives the room that is left above them.
fn buttons(view: &mut ViewBuilder, mut free: Rectangle, active: &ActiveGame) -> Rectangle {
    let mut buttons = Vec::new();
    for own in active.game().buttons() {
        // In a game of speed, a hurried finger could land on "Give up", so there it is only in the menu.
        if active.mode == Mode::Player && !(active.kind.real_time && own.action == GameAction::GiveUp) {
            buttons.push((own.icon, own.label, UiCommand::Act(own.action), own.active));
        }
    }
    let is_over = active.ending.is_some();
    if is_over {
        buttons.push((Icon::Again, Word::Again, UiCommand::NewGame(None), true));
        buttons.push((Icon::Leave, Word::Leave, UiCommand::Leave, false));
    }
    buttons.push((if is_over { Icon::Settings } else { Icon::Pause }, Word::Menu, UiCommand::OpenPause, false));
    for (icon, label, command, accent) in buttons.into_iter().rev() {
        let (above, area) = free.cut_top(free.height() - view.layout.px(54));
        view.small_button(area, icon, view.word(label), command, accent);
        free = above.cut_top(above.height() - view.layout.px(5)).0;
    }
    free
}

/// A demo's "Touch to play". Gives the room that is left above it.
fn invitation(view: &mut ViewBuilder, free: Rectangle) -> Rectangle {
    let layout = view.layout;
    let (above, area) = free.cut_top(free.height() - layout.px(114));
    let (icon, mut rest) = area.cut_top(layout.px(44));
    view.add(icon, "", Shape::Icon(Icon::Play, theme::YELLOW));
    rest = rest.inset(0, layout.px(5));
    for text in view.word(Word::TouchToPlay).lines() {
        let line;
        (line, rest) = rest.cut_top(layout.px(30));
        view.text(line, text, 16, Align::Center, theme::YELLOW);
    }
    above
}

fn headline(active: &ActiveGame, language: Language) -> Option<(String, Color)> {
    if let Some(number) = active.countdown() {
        return Some((language.fill(Word::GetReady, &[&number]), theme::YELLOW));
    }
    let (word, color) = active.game().headline().or(match (active.game().status(), active.mode) {
        (Status::Won, Mode::Player) => Some((Word::YouWin, theme::GREEN)),
        (Status::Won, _) => Some((Word::DemoWon, theme::GREEN)),
        (Status::Lost, _) => Some((Word::GameOver, theme::RED)),
        (_, Mode::Player) => active.waits_for_move().then_some((Word::YourMove, theme::YELLOW)),
        _ => Some((Word::Demo, theme::YELLOW)),
    })?;
    Some((language.word(word).to_owned(), color))
}

/// Each one's label, value and colour, the most important first.
fn figures(active: &ActiveGame, language: Language) -> Vec<(String, String, Option<Color>)> {
    let stats = active.game().stats(active.clock).into_iter();
    let mut figures: Vec<_> =
        stats.map(|stat| (language.keys(stat.key), language.keys(&stat.value), stat.color)).collect();
    let figure = |label, value, color| (language.word(label).to_owned(), value, Some(color));
    let (place, after_two) = (active.ending.and_then(|ending| ending.place), figures.len().min(2));
    if let Some(place) = place {
        let label = if place == 1 { Word::NewRecord } else { Word::Place };
        figures.insert(after_two, figure(label, language.fill(Word::PlaceNumber, &[&place]), theme::YELLOW));
    } else if active.is_denied_a_record() {
        figures.insert(after_two, figure(Word::SeenBefore, language.word(Word::NoRecord).to_owned(), theme::ORANGE));
    }
    if let Some(best) = active.best
        && place != Some(1)
    {
        figures.push(figure(Word::Best, language.keys(&best.to_string()), theme::MUTED));
    }
    figures
}
