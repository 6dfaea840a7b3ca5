//! The menus that are open, over the launcher or over a game.

mod naming;
mod pages;
mod shorten;

use std::time::Duration;

pub use naming::Naming;
pub use pages::{Context, Item, Page, Question, SaveEntry, TableEntry};
pub use shorten::shorten;

use super::game::{Control, GameAction};
use super::preferences::Preference;
use crate::language::{Language, Word};

const NOTICE_TIME: Duration = Duration::from_secs(2);

/// What a button or a menu item does. A `usize` is a place in the list concerned.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum UiCommand {
    Launch(usize),
    /// One of the game's buttons. Giving up is asked about first.
    Act(GameAction),
    GiveUp,
    /// Of this variant, or of the same one as now.
    NewGame(Option<usize>),
    AskNewGame(Option<usize>),
    Leave,
    Back,
    /// The next part of a long list.
    More,
    OpenPause,
    /// A variant's settings.
    OpenSetup(usize),
    OpenSettings,
    OpenLanguages,
    OpenNaming,
    OpenSaves,
    OpenRecords,
    /// A save or a record table.
    OpenEntry(usize),
    LoadSave,
    AskDelete,
    DeleteSave,
    /// Replacing a save is asked about first.
    AskSave,
    StoreSave,
    Change(Preference),
    SetLanguage(Language),
    /// A game's setting, and how far to change it.
    Step(usize, i32),
    Write(char),
    Erase,
}

pub struct Menu {
    pub page: Page,
    pub cursor: usize,
    /// When the cursor came to its item.
    pub since: Duration,
    /// The first entry on show, in a long list.
    first: usize,
}

#[derive(Default)]
pub struct Menus {
    /// The last one is on show.
    stack: Vec<Menu>,
    /// A few words in place of the title, and when they go.
    notice: Option<(Word, Duration)>,
}

impl Menus {
    pub fn is_empty(&self) -> bool {
        self.stack.is_empty()
    }

    pub fn top(&self) -> Option<&Menu> {
        self.stack.last()
    }

    pub fn page(&self) -> Option<&Page> {
        self.top().map(|menu| &menu.page)
    }

    pub fn naming_mut(&mut self) -> Option<&mut Naming> {
        match &mut self.stack.last_mut()?.page {
            Page::Naming(naming) => Some(naming),
            _ => None,
        }
    }

    pub fn has_page_like(&self, page: &Page) -> bool {
        self.stack.iter().any(|menu| std::mem::discriminant(&menu.page) == std::mem::discriminant(page))
    }

    pub fn push(&mut self, page: Page, now: Duration) {
        self.stack.push(Menu { page, cursor: 0, since: now, first: 0 });
    }

    pub fn pop(&mut self) -> Option<Page> {
        self.stack.pop().map(|menu| menu.page)
    }

    pub fn clear(&mut self) {
        self.stack.clear();
    }

    /// A key may have opened another menu over that page.
    pub fn close_unplugged(&mut self) {
        self.stack.retain(|menu| !matches!(menu.page, Page::Unplugged));
    }

    pub fn set_cursor(&mut self, cursor: usize, now: Duration) {
        if let Some(menu) = self.stack.last_mut() {
            (menu.cursor, menu.since) = (cursor, now);
        }
    }

    pub fn turn_page(&mut self, now: Duration) {
        if let Some(menu) = self.stack.last_mut() {
            let next = menu.first + pages::ENTRIES_AT_ONCE;
            menu.first = if next < menu.page.entry_count() { next } else { 0 };
        }
        self.set_cursor(0, now);
    }

    pub fn notice(&self) -> Option<Word> {
        self.notice.map(|(word, _)| word)
    }

    pub fn give_notice(&mut self, notice: Word, now: Duration) {
        self.notice = Some((notice, now + NOTICE_TIME));
    }

    pub fn clear_notice(&mut self) {
        self.notice = None;
    }

    pub fn deadline(&self) -> Option<Duration> {
        self.notice.map(|(_, until)| until)
    }

    pub fn tick(&mut self, now: Duration) {
        if self.deadline().is_some_and(|until| now >= until) {
            self.notice = None;
        }
    }
}

/// A cursor among `count` items, after a control. Backward from the first item it goes to `way_out`, which is Back,
/// Leave or Exit; forward it visits every item.
pub fn moved_cursor(cursor: usize, control: Control, count: usize, way_out: usize) -> usize {
    match control {
        Control::Up | Control::Left => cursor.checked_sub(1).unwrap_or(way_out),
        Control::Down | Control::Right => (cursor + 1) % count,
        _ => cursor,
    }
}
