//! The hall on the Achro-EM's matrix and LCD.

use std::time::Duration;

use achro_devices::{DotFrame, LcdText};

use super::Hall;
use super::launcher::Launcher;
use crate::arcade::game::{DisplayKind, Panel};
use crate::arcade::menu::{Menu, Page, UiCommand};
use crate::arcade::play::{Mode, Play};
use crate::games;
use crate::store::Record;

const PAUSE: DotFrame = DotFrame::from_bytes([0, 0, 0x36, 0x36, 0x36, 0x36, 0x36, 0x36, 0, 0]);
const SLIDERS: DotFrame = DotFrame::from_bytes([0, 0x20, 0x7F, 0x20, 0, 0, 0x02, 0x7F, 0x02, 0]);
const DOOR: DotFrame = DotFrame::from_bytes([0, 0x78, 0x40, 0x44, 0x42, 0x5F, 0x42, 0x44, 0x40, 0x78]);
const TURN: Duration = Duration::from_secs(2);

impl Hall {
    pub fn panel(&self) -> Panel {
        let mut panel = match (self.menus.last(), &self.play, &self.launcher) {
            (Some(menu), play, _) => Panel {
                dot: if play.is_some() { PAUSE } else { SLIDERS },
                lcd: self.menu_text(menu),
                fnd: play.as_ref().map_or(0, |play| play.game.panel(play.clock).fnd),
                leds: 0,
            },
            (None, Some(play), _) => play.game.panel(play.clock),
            (None, None, launcher) => launcher.as_ref().map(launcher_panel).unwrap_or_default(),
        };
        if let Some(line) = self.top_line() {
            panel.lcd = LcdText::new(&line.to_lowercase(), panel.lcd.lines()[1]);
        }
        panel
    }

    /// How many LEDs are lit beside a screen.
    pub fn leds(&self) -> usize {
        self.running().map_or(0, |play| play.game.panel(play.clock).leds)
    }

    /// What the hall has to say in place of the LCD's top line.
    fn top_line(&self) -> Option<String> {
        match self.play.as_ref().filter(|_| self.menus.is_empty()) {
            _ if self.new_game_at.is_some() => Some("hold: new game".into()),
            Some(play) if play.waiting => Some("move to go on".into()),
            Some(play) => {
                let (since, mut lines) = taking_turns(play)?;
                lines.swap_remove(((play.clock - since).as_secs() / TURN.as_secs()) as usize % lines.len())
            }
            None => self.notice.map(|(notice, _)| notice.into()),
        }
    }

    pub(super) fn panel_deadline(&self) -> Option<Duration> {
        let play = self.running().filter(|_| self.look == DisplayKind::Panel)?;
        let shown = play.clock - taking_turns(play)?.0;
        Some(self.now + Duration::from_secs((shown.as_secs() / TURN.as_secs() + 1) * TURN.as_secs()) - shown)
    }

    fn menu_text(&self, menu: &Menu) -> LcdText {
        let items = self.items();
        let cursor = menu.cursor.min(items.len() - 1);
        let (item, label) = (&items[cursor], items[cursor].label.to_lowercase());
        let heading = |title: &str| {
            let place = format!("{}/{}", cursor + 1, items.len());
            let room = LcdText::COLUMNS - place.len() - 1;
            if title.len() <= room { format!("{title:room$} {place}") } else { title.to_owned() }
        };
        let title = heading(&menu.page.title(self.play.as_ref()).to_lowercase());
        match (&menu.page, item.command, &item.value) {
            (Page::Naming(naming), ..) => {
                let hidden = naming.text().chars().count().saturating_sub(LcdText::COLUMNS - 1);
                let end: String = naming.text().chars().skip(hidden).chain(['<']).collect();
                LcdText::new(&format!("name? 2:{label}"), &end)
            }
            (_, UiCommand::Step(..), Some(value)) => LcdText::new(&heading(&label), &format!("< {value:^12} >")),
            (_, UiCommand::OpenSave(_), _) => LcdText::new(&title, &format!("> {}", item.label)),
            (_, _, Some(value)) => LcdText::new(&title, &format!("> {label}: {value}")),
            _ => LcdText::new(&title, &format!("> {label}")),
        }
    }
}

/// Since when which lines have been taking turns. None among them is the game's own.
fn taking_turns(play: &Play) -> Option<(Duration, Vec<Option<String>>)> {
    match play.mode {
        Mode::Attract => Some((Duration::ZERO, vec![None, Some("press any switch".into())])),
        Mode::Demo => None,
        Mode::Player => {
            let since = play.ended_at?;
            let record =
                if play.set_record { Some("new record!".into()) } else { play.best.map(|best| format!("best {best}")) };
            let mut lines = vec![None, None];
            lines.extend(record.map(Some));
            lines.push(Some("2:again  6:leave".into()));
            Some((since, lines))
        }
    }
}

fn launcher_panel(launcher: &Launcher) -> Panel {
    let (dot, name, verb, best) = match launcher.selected() {
        UiCommand::Launch(index) => {
            (games::ALL[index].picture, games::ALL[index].title, "play", launcher.records[index].1)
        }
        UiCommand::OpenOptions => (SLIDERS, "settings", "open", None),
        _ => (DOOR, "exit", "exit", None),
    };
    let fnd = match best {
        Some(Record::Score(score)) => score,
        Some(Record::Millis(millis)) => millis / 1000,
        None => 0,
    };
    let lcd = LcdText::new(&format!("< {:^12} >", name.to_lowercase()), &format!("3,5:more  2:{verb}"));
    Panel { dot, lcd, fnd, leds: 0 }
}
