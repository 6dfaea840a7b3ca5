//! The arcade on the dot matrix and the LCD, always in English.

use std::time::Duration;

use achro_devices::{DotFrame, LcdText};

use super::active::{ActiveGame, Mode};
use super::game::Panel;
use super::launcher::Launcher;
use super::menu::{Item, Menu, Page, UiCommand, shorten};
use super::state::State;
use crate::language::Language::English;
use crate::language::spell;
use crate::store::Record;

const PAUSE: DotFrame = DotFrame::from_bytes([0, 0, 0x36, 0x36, 0x36, 0x36, 0x36, 0x36, 0, 0]);
const SLIDERS: DotFrame = DotFrame::from_bytes([0, 0x20, 0x7F, 0x20, 0, 0, 0x02, 0x7F, 0x02, 0]);
const DOOR: DotFrame = DotFrame::from_bytes([0, 0x78, 0x40, 0x44, 0x42, 0x5F, 0x42, 0x44, 0x40, 0x78]);
const TRAY: DotFrame = DotFrame::from_bytes([0, 0x08, 0x08, 0x08, 0x2A, 0x1C, 0x08, 0x41, 0x7F, 0]);
const CUP: DotFrame = DotFrame::from_bytes([0, 0x3E, 0x7F, 0x5D, 0x3E, 0x1C, 0x08, 0x08, 0x3E, 0]);
/// How long each of several lines is shown.
const TURN: Duration = Duration::from_secs(2);
/// An item's room, after `> `.
const ITEM_COLUMNS: usize = LcdText::COLUMNS - 2;

/// Texts that are shown one after the other.
struct Turns {
    /// How long they have been taking turns.
    elapsed: Duration,
    texts: Vec<LcdText>,
}

impl Turns {
    fn count(&self) -> u64 {
        self.elapsed.as_secs() / TURN.as_secs()
    }
}

pub fn show(state: &State, asks_for_hold: bool) -> Panel {
    let (panel, turns) = describe(state);
    let lcd = turns.texts[(turns.count() % turns.texts.len() as u64) as usize];
    let notice = if asks_for_hold { Some("hold: new game") } else { state.menus.notice().map(|it| English.word(it)) };
    Panel { lcd: notice.map_or(lcd, |top| LcdText::new(&top.to_ascii_lowercase(), lcd.lines()[1])), ..panel }
}

/// When the LCD's next turn comes.
pub fn deadline(state: &State) -> Option<Duration> {
    let (_, turns) = describe(state);
    let next = Duration::from_secs((turns.count() + 1) * TURN.as_secs());
    (turns.texts.len() > 1).then(|| state.now + next - turns.elapsed)
}

/// The turns stand in for the panel's LCD.
fn describe(state: &State) -> (Panel, Turns) {
    match (state.menus.top(), &state.active, &state.launcher) {
        (Some(menu), active, _) => {
            let fnd = active.as_ref().map_or(0, |active| active.game().panel(active.clock).fnd);
            let dot = match menu.page {
                Page::Records(_) | Page::Table(_) => CUP,
                _ if active.is_some() => PAUSE,
                Page::Settings => SLIDERS,
                _ => TRAY,
            };
            let turns = Turns { elapsed: state.now - menu.since, texts: menu_texts(state, menu) };
            (Panel { dot, fnd, ..Panel::default() }, turns)
        }
        (None, Some(active), _) => {
            let panel = active.game().panel(active.clock);
            (panel, game_turns(active, panel.lcd))
        }
        (None, None, launcher) => {
            let (panel, texts) = launcher.as_ref().map_or((Panel::default(), vec![LcdText::default()]), launcher_panel);
            (panel, Turns { elapsed: state.now - state.last_input, texts })
        }
    }
}

/// The arcade has its own words for the game's top line, at times.
fn game_turns(active: &ActiveGame, own: LcdText) -> Turns {
    let with_top = |top: &str| LcdText::new(top, own.lines()[1]);
    let texts = match (active.mode, active.ending, active.countdown()) {
        (Mode::Attract, ..) => vec![own, with_top("press any switch")],
        (Mode::Player, Some(ending), _) => {
            let mut texts = vec![own, own];
            texts.extend(result_line(active, ending.place).as_deref().map(with_top));
            texts.push(with_top("2:again  6:leave"));
            return Turns { elapsed: active.clock - ending.at, texts };
        }
        (_, _, Some(number)) => vec![with_top(&format!("get ready: {number}"))],
        _ if active.waits_for_move() => vec![with_top("move to go on")],
        _ => vec![own],
    };
    Turns { elapsed: active.clock, texts }
}

fn result_line(active: &ActiveGame, place: Option<usize>) -> Option<String> {
    if active.is_denied_a_record() {
        return Some("seen: no record".to_owned());
    }
    let best = active.best?;
    Some(match place {
        None => format!("best {best}"),
        Some(1) => "#1, new record!".to_owned(),
        Some(place) => {
            let both = format!("#{place}, best {best}");
            // A number that is cut short would be a wrong one.
            if both.len() <= LcdText::COLUMNS { both } else { format!("place #{place}") }
        }
    })
}

fn launcher_panel(launcher: &Launcher) -> (Panel, Vec<LcdText>) {
    let card = launcher.cards.get(launcher.cursor);
    let (dot, name, verb) = match (card, launcher.selected()) {
        (Some(card), _) => (card.kind.picture, English.word(card.kind.title), "play"),
        (_, UiCommand::OpenSettings) => (SLIDERS, "settings", "open"),
        (_, UiCommand::OpenSaves) => (TRAY, "saved games", "open"),
        (_, UiCommand::OpenRecords) => (CUP, "records", "open"),
        _ => (DOOR, "exit", "exit"),
    };
    let top = format!("< {:^12} >", name.to_ascii_lowercase());
    let mut texts = vec![LcdText::new(&top, &format!("3,5:more  2:{verb}"))];
    let mut fnd = 0;
    if let Some(card) = card
        && let Some(best) = card.best
    {
        fnd = match best {
            Record::Score(score) => score,
            Record::Millis(millis) => millis / 1000,
        };
        let level = shorten(&card.table, &[], &|text| text.len() <= LcdText::COLUMNS);
        texts.extend([level, format!("best {best}")].map(|bottom| LcdText::new(&top, &bottom)));
    }
    (Panel { dot, fnd, ..Panel::default() }, texts)
}

fn menu_texts(state: &State, menu: &Menu) -> Vec<LcdText> {
    let items = state.items(English);
    let cursor = menu.cursor.min(items.len() - 1);
    let (item, label) = (&items[cursor], items[cursor].label.to_ascii_lowercase());
    let heading = |title: &str| {
        let (title, place) = (title.to_ascii_lowercase(), format!("{}/{}", cursor + 1, items.len()));
        let room = LcdText::COLUMNS - place.len() - 1;
        if title.len() <= room { format!("{title:room$} {place}") } else { title }
    };
    if let Some((kind, _)) = item.about {
        let top = heading(English.word(kind.title));
        return name_parts(&item.label, &items).iter().map(|part| LcdText::new(&top, &format!("> {part}"))).collect();
    }
    let title = spell(&menu.page.title(&state.menu_context(English)), LcdText::can_show);
    let title = heading(&shorten(&title, &[], &|text| text.len() <= LcdText::COLUMNS));
    vec![match (&menu.page, item.command, &item.value) {
        (Page::Naming(naming), ..) => {
            let text = spell(naming.text(), LcdText::can_show) + "<";
            LcdText::new(&format!("name? 2:{label}"), &text[text.len().saturating_sub(LcdText::COLUMNS)..])
        }
        (_, UiCommand::Step(..), Some(value)) => LcdText::new(&heading(&label), &format!("< {value:^12} >")),
        (_, _, Some(value)) => LcdText::new(&title, &format!("> {label}: {value}")),
        _ => LcdText::new(&title, &format!("> {label}")),
    }]
}

/// A long name is first shown by what tells it from the others, and then whole, part by part.
fn name_parts(name: &str, items: &[Item]) -> Vec<String> {
    let name = spell(name, LcdText::can_show);
    let others: Vec<_> = items.iter().map(|item| spell(&item.label, LcdText::can_show)).collect();
    let mut parts = vec![shorten(&name, &others, &|text| text.len() <= ITEM_COLUMNS)];
    if name.len() > ITEM_COLUMNS {
        parts.extend(name.as_bytes().chunks(ITEM_COLUMNS).map(|part| String::from_utf8_lossy(part).into_owned()));
    }
    parts
}
