//! Each page of the menus, as a title and a list of items that either display can show.
//!
//! Scripts tap at fixed places and count presses, so a new item goes after its page's Back or Leave.

use super::{Menu, Naming, UiCommand};
use crate::arcade::active::{ActiveGame, Mode};
use crate::arcade::game::{DisplayKind, GameAction, GameKind, Status};
use crate::arcade::preferences::{Preference, Preferences};
use crate::language::{Language, Word};
use crate::store::{Record, SaveInfo};
use crate::ui::Icon;

pub const ENTRIES_AT_ONCE: usize = 8;

pub enum Page {
    Pause,
    Confirm(Question),
    Unplugged,
    /// A variant's settings, by its place in the list.
    Setup(usize),
    Settings,
    Languages,
    Saves(Vec<SaveEntry>),
    Save(SaveEntry),
    Naming(Naming),
    Records(Vec<TableEntry>),
    Table(TableEntry),
}

/// Asked before something that cannot be undone.
pub enum Question {
    NewGame(Option<usize>),
    GiveUp,
    Delete(SaveEntry),
    /// The save of this name.
    Replace(String),
}

#[derive(Clone)]
pub struct SaveEntry {
    pub kind: &'static GameKind,
    pub info: SaveInfo,
}

#[derive(Clone)]
pub struct TableEntry {
    pub kind: &'static GameKind,
    pub name: String,
    pub records: Vec<Record>,
}

/// What a page's items depend on.
pub struct Context<'a> {
    pub active: Option<&'a ActiveGame>,
    pub preferences: &'a Preferences,
    pub display: DisplayKind,
    pub language: Language,
}

pub struct Item {
    pub icon: Icon,
    pub label: String,
    pub value: Option<String>,
    /// For an entry of a list: its game, and a few words about it.
    pub about: Option<(&'static GameKind, String)>,
    pub command: UiCommand,
}

impl Item {
    /// The place of Back or Leave, which ends a page's main items.
    pub fn way_out(items: &[Self]) -> usize {
        items.iter().rposition(|item| matches!(item.command, UiCommand::Back | UiCommand::Leave)).unwrap_or(0)
    }
}

impl Question {
    pub fn yes(&self) -> UiCommand {
        match *self {
            Self::NewGame(variant) => UiCommand::NewGame(variant),
            Self::GiveUp => UiCommand::GiveUp,
            Self::Delete(_) => UiCommand::DeleteSave,
            Self::Replace(_) => UiCommand::StoreSave,
        }
    }
}

impl SaveEntry {
    fn name(&self, language: Language) -> String {
        match &self.info.name {
            None => language.word(Word::Unfinished).to_owned(),
            Some(name) if self.info.is_automatic => language.keys(name),
            Some(name) => name.clone(),
        }
    }
}

impl Page {
    pub(super) fn entry_count(&self) -> usize {
        match self {
            Self::Saves(entries) => entries.len(),
            Self::Records(entries) => entries.len(),
            _ => 0,
        }
    }

    pub fn title(&self, context: &Context) -> String {
        let word = match self {
            Self::Pause if context.active.is_some_and(|active| active.game().status() == Status::Playing) => {
                Word::Paused
            }
            Self::Pause => Word::Menu,
            Self::Confirm(Question::NewGame(_)) => Word::AskEndGame,
            Self::Confirm(Question::GiveUp) => match context.who_would_give_up() {
                Some(player) => return context.language.fill(Word::AskPlayerGivesUp, &[&player]),
                None => Word::AskGiveUp,
            },
            Self::Confirm(Question::Replace(_)) => Word::AskReplace,
            Self::Confirm(Question::Delete(_)) => Word::AskDelete,
            Self::Unplugged => Word::Unplugged,
            Self::Setup(variant) => context.active.map_or(Word::Level, |it| it.variants[*variant].game.setup_title()),
            Self::Settings => Word::Settings,
            Self::Languages => Word::Language,
            Self::Saves(entries) if entries.is_empty() => Word::NoSavesYet,
            Self::Saves(_) => Word::SavedGames,
            Self::Save(save) => return save.name(context.language),
            Self::Naming(_) => Word::NameThisSave,
            Self::Records(entries) if entries.is_empty() => Word::NoRecordYet,
            Self::Records(_) => Word::Records,
            Self::Table(table) => return context.language.keys(&table.name),
        };
        context.language.word(word).to_owned()
    }

    /// A line under the title, on the screen.
    pub fn remark(&self, context: &Context) -> Option<String> {
        let language = context.language;
        match self {
            Self::Confirm(Question::GiveUp) => {
                context.who_would_give_up().map(|player| language.fill(Word::PlayerWouldLose, &[&player]))
            }
            Self::Confirm(Question::Replace(name)) => Some(name.clone()),
            Self::Unplugged => Some(language.word(Word::UnpluggedDetail).to_owned()),
            Self::Save(save) => {
                Some(format!("{} · {}", language.word(save.kind.title), language.keys(&save.info.summary)))
            }
            Self::Confirm(Question::Delete(save)) => Some(save.name(language)),
            Self::Table(table) => Some(language.word(table.kind.title).to_owned()),
            _ => None,
        }
    }
}

impl Menu {
    /// There is always an item.
    pub fn items(&self, context: &Context) -> Vec<Item> {
        let (language, back) = (context.language, context.item(Icon::Left, Word::Back, UiCommand::Back));
        match (&self.page, context.active) {
            (Page::Pause, Some(active)) => context.pause_items(active),
            (&Page::Setup(variant), Some(active)) => {
                let mut items = Vec::new();
                for (index, setting) in active.variants[variant].game.settings().into_iter().enumerate() {
                    let item = context.item(Icon::Settings, setting.label, UiCommand::Step(index, 1));
                    items.push(Item { value: Some(language.keys(&setting.value)), ..item });
                }
                items.extend([context.item(Icon::Play, Word::Start, UiCommand::AskNewGame(Some(variant))), back]);
                items
            }
            (Page::Pause | Page::Setup(_), None) => vec![back],
            (Page::Confirm(question), _) => {
                let (icon, yes, no) = match question {
                    Question::NewGame(_) => (Icon::Again, Word::NewGame, Word::KeepPlaying),
                    Question::GiveUp => (Icon::Cross, context.give_up_word(), Word::KeepPlaying),
                    Question::Replace(_) => (Icon::Save, Word::Replace, Word::KeepIt),
                    Question::Delete(_) => (Icon::Delete, Word::Delete, Word::KeepIt),
                };
                let no_icon = if no == Word::KeepIt { Icon::Left } else { Icon::Play };
                vec![context.item(icon, yes, question.yes()), context.item(no_icon, no, UiCommand::Back)]
            }
            (Page::Unplugged, _) => vec![
                context.item(Icon::Play, Word::GoOnWithKeys, UiCommand::Back),
                context.item(Icon::Leave, Word::Leave, UiCommand::Leave),
            ],
            (Page::Settings, _) => context.settings_items(back),
            (Page::Languages, _) => {
                let item = |choice: Language| {
                    let icon = if choice == context.preferences.language { Icon::Tick } else { Icon::Globe };
                    let label = choice.english_name().to_owned();
                    Item { icon, label, value: None, about: None, command: UiCommand::SetLanguage(choice) }
                };
                Language::ALL.into_iter().map(item).chain([back]).collect()
            }
            (Page::Saves(entries), _) => self.list(context, back, Icon::Play, &|index| {
                let SaveEntry { kind, info } = &entries[index];
                let table = info.summary.split(',').next().unwrap_or_default();
                (entries[index].name(language), kind, language.keys(table))
            }),
            (Page::Save(_), _) => vec![
                context.item(Icon::Play, Word::Resume, UiCommand::LoadSave),
                context.item(Icon::Delete, Word::Delete, UiCommand::AskDelete),
                back,
            ],
            (Page::Naming(naming), _) => {
                let word = if naming.would_replace() { Word::Replace } else { Word::Save };
                vec![context.item(Icon::Save, word, UiCommand::AskSave), back]
            }
            (Page::Records(entries), _) => self.list(context, back, Icon::Trophy, &|index| {
                let TableEntry { kind, name, records } = &entries[index];
                let best = records.first().map(Record::to_string).unwrap_or_default();
                (language.keys(name), kind, language.keys(&best))
            }),
            (Page::Table(table), _) => {
                let mut items = Vec::new();
                for (record, place) in table.records.iter().zip(1..) {
                    let (label, value) =
                        (language.fill(Word::PlaceNumber, &[&place]), language.keys(&record.to_string()));
                    items.push(Item {
                        icon: Icon::Trophy,
                        label,
                        value: Some(value),
                        about: None,
                        command: back.command,
                    });
                }
                items.push(back);
                items
            }
        }
    }

    /// `entry` gives an entry's label, its game and a few words about it.
    fn list(
        &self,
        context: &Context,
        back: Item,
        icon: Icon,
        entry: &dyn Fn(usize) -> (String, &'static GameKind, String),
    ) -> Vec<Item> {
        let count = self.page.entry_count();
        let mut items = Vec::new();
        for index in self.first..count.min(self.first + ENTRIES_AT_ONCE) {
            let (label, kind, note) = entry(index);
            items.push(Item {
                icon,
                label,
                value: None,
                about: Some((kind, note)),
                command: UiCommand::OpenEntry(index),
            });
        }
        if count > ENTRIES_AT_ONCE {
            items.push(context.item(Icon::Right, Word::More, UiCommand::More));
        }
        items.push(back);
        items
    }
}

impl Context<'_> {
    fn item(&self, icon: Icon, label: Word, command: UiCommand) -> Item {
        Item { icon, label: self.language.word(label).to_owned(), value: None, about: None, command }
    }

    fn who_would_give_up(&self) -> Option<u8> {
        self.active?.game().who_would_give_up()
    }

    /// The label of the game's own button.
    fn give_up_word(&self) -> Word {
        let buttons = self.active.map(|active| active.game().buttons()).unwrap_or_default();
        buttons.iter().find(|button| button.action == GameAction::GiveUp).map_or(Word::GiveUp, |button| button.label)
    }

    fn preference(&self, icon: Icon, label: Word, preference: Preference) -> Item {
        let value = self.language.keys(&self.preferences.value(preference));
        Item { value: Some(value), ..self.item(icon, label, UiCommand::Change(preference)) }
    }

    fn pause_items(&self, active: &ActiveGame) -> Vec<Item> {
        let is_player = active.mode == Mode::Player;
        let (icon, back) = if active.ending.is_some() { (Icon::Left, Word::Back) } else { (Icon::Play, Word::Resume) };
        let mut items = vec![self.item(icon, back, UiCommand::Back)];
        let buttons = active.game().buttons();
        for action in [GameAction::Hint, GameAction::GiveUp] {
            if let Some(button) = buttons.iter().find(|button| is_player && button.action == action) {
                items.push(self.item(button.icon, button.label, UiCommand::Act(action)));
            }
        }
        items.push(self.item(Icon::Settings, Word::Level, UiCommand::OpenSetup(0)));
        if active.is_under_way() {
            items.push(self.item(Icon::Save, Word::Save, UiCommand::OpenNaming));
        }
        items.push(self.preference(Icon::Sound, Word::Sound, Preference::Sound));
        items.push(self.item(Icon::Again, Word::NewGame, UiCommand::AskNewGame(None)));
        if is_player {
            items.push(self.item(Icon::Save, Word::SavedGames, UiCommand::OpenSaves));
        }
        items.push(self.item(Icon::Leave, Word::Leave, UiCommand::Leave));
        for (index, variant) in active.variants.iter().enumerate().skip(1) {
            items.push(self.item(Icon::Players, variant.game.setup_title(), UiCommand::OpenSetup(index)));
        }
        items.push(self.item(Icon::Trophy, Word::Records, UiCommand::OpenRecords));
        if is_player && self.display == DisplayKind::Screen {
            items.push(self.item(Icon::Gear, Word::Settings, UiCommand::OpenSettings));
        }
        items
    }

    fn settings_items(&self, back: Item) -> Vec<Item> {
        let mut items = vec![
            self.preference(Icon::Sound, Word::Sound, Preference::Sound),
            self.preference(Icon::Play, Word::Demos, Preference::Demos),
            self.item(Icon::Save, Word::SavedGames, UiCommand::OpenSaves),
            back,
        ];
        if self.display == DisplayKind::Screen {
            items.push(self.item(Icon::Globe, Word::Language, UiCommand::OpenLanguages));
            items.push(self.preference(Icon::Flag, Word::HoldTime, Preference::HoldTime));
        }
        items
    }
}
