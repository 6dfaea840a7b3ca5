//! The menus, as lists of items that either look can show.

use super::game::{GameAction, GameKind, Status};
use super::naming::Naming;
use super::play::{Mode, Play};
use crate::store::SaveInfo;
use crate::ui::Icon;

pub const SAVES_A_PAGE: usize = 8;

/// What a button or a menu item does.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum UiCommand {
    /// The game at this place in the list.
    Launch(usize),
    Act(GameAction),
    NewGame,
    AskNewGame,
    Leave,
    Back,
    OpenPause,
    OpenLevel,
    OpenOptions,
    OpenNaming,
    OpenSaves,
    OpenSave(usize),
    MoreSaves,
    LoadSave,
    DeleteSave,
    StoreSave,
    Toggle(Preference),
    /// A game's setting by its place in the list, and which way to change it.
    Step(usize, i32),
    Write(char),
    Erase,
}

/// What is on unless the player has turned it off.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Preference {
    Sound,
    Demos,
}

impl Preference {
    pub fn key(self) -> &'static str {
        if self == Self::Sound { "sound" } else { "demos" }
    }
}

pub enum Page {
    Pause,
    ConfirmNewGame,
    Unplugged,
    Level,
    /// The launcher's settings.
    Options,
    Saves {
        all: Vec<SaveInfo>,
        first: usize,
    },
    Save {
        kind: &'static GameKind,
        name: String,
        summary: String,
    },
    Naming(Naming),
}

pub struct Menu {
    pub page: Page,
    pub cursor: usize,
}

pub struct Item {
    pub icon: Icon,
    pub label: String,
    pub value: Option<String>,
    pub command: UiCommand,
}

fn item(icon: Icon, label: &str, command: UiCommand) -> Item {
    Item { icon, label: label.to_owned(), value: None, command }
}

impl Page {
    pub fn title(&self, play: Option<&Play>) -> &str {
        match self {
            Self::Pause if play.is_some_and(|play| play.game.status() == Status::Playing) => "Paused",
            Self::Pause => "Menu",
            Self::ConfirmNewGame => "End this game?",
            Self::Unplugged => "Touch panel unplugged",
            Self::Level => "Level",
            Self::Options => "Settings",
            Self::Saves { all, .. } if all.is_empty() => "No saves yet",
            Self::Saves { .. } => "Saved games",
            Self::Save { name, .. } => name,
            Self::Naming(_) => "Name this save",
        }
    }

    /// `preferences` tells which are on, in their order. There is always an item.
    pub fn items(&self, play: Option<&Play>, preferences: [bool; 2]) -> Vec<Item> {
        let back = item(Icon::Left, "Back", UiCommand::Back);
        let saves = item(Icon::Save, "Saved games", UiCommand::OpenSaves);
        let toggle = |icon, label, preference: Preference| Item {
            value: Some(if preferences[preference as usize] { "on" } else { "off" }.to_owned()),
            ..item(icon, label, UiCommand::Toggle(preference))
        };
        let sound = toggle(Icon::Sound, "Sound", Preference::Sound);
        match (self, play) {
            (Self::Pause, Some(play)) => {
                let mut items = vec![item(Icon::Play, "Resume", UiCommand::Back)];
                let buttons = if play.mode == Mode::Player { play.game.buttons() } else { Vec::new() };
                let find = |action| buttons.iter().find(|button| button.action == action);
                let offered = [GameAction::Hint, GameAction::GiveUp].into_iter().filter_map(find);
                items.extend(offered.map(|button| item(button.icon, button.label, UiCommand::Act(button.action))));
                items.push(item(Icon::Settings, "Level", UiCommand::OpenLevel));
                items.extend(play.is_under_way().then(|| item(Icon::Save, "Save", UiCommand::OpenNaming)));
                items.extend([sound, item(Icon::Again, "New game", UiCommand::AskNewGame)]);
                items.extend((play.mode == Mode::Player).then_some(saves));
                items.push(item(Icon::Leave, "Leave", UiCommand::Leave));
                items
            }
            (Self::Level, Some(play)) => {
                let settings = play.game.settings().into_iter().enumerate();
                let rows = settings.map(|(index, setting)| Item {
                    value: Some(setting.value),
                    ..item(Icon::Settings, setting.label, UiCommand::Step(index, 1))
                });
                rows.chain([item(Icon::Play, "Start", UiCommand::NewGame), back]).collect()
            }
            (Self::ConfirmNewGame, _) => {
                vec![
                    item(Icon::Again, "New game", UiCommand::NewGame),
                    item(Icon::Play, "Keep playing", UiCommand::Back),
                ]
            }
            (Self::Unplugged, _) => {
                vec![item(Icon::Play, "Go on with keys", UiCommand::Back), item(Icon::Leave, "Leave", UiCommand::Leave)]
            }
            (Self::Saves { all, first }, _) => {
                let shown = all.iter().enumerate().skip(*first).take(SAVES_A_PAGE);
                let named = |(index, save): (usize, &SaveInfo)| {
                    item(Icon::Play, save.name.as_deref().unwrap_or_default(), UiCommand::OpenSave(index))
                };
                let more = (all.len() > SAVES_A_PAGE).then(|| item(Icon::Right, "More", UiCommand::MoreSaves));
                shown.map(named).chain(more).chain([back]).collect()
            }
            (Self::Save { .. }, _) => {
                vec![
                    item(Icon::Play, "Resume", UiCommand::LoadSave),
                    item(Icon::Delete, "Delete", UiCommand::DeleteSave),
                    back,
                ]
            }
            (Self::Naming(naming), _) => {
                vec![
                    item(Icon::Save, if naming.would_replace() { "Replace" } else { "Save" }, UiCommand::StoreSave),
                    back,
                ]
            }
            _ => vec![sound, toggle(Icon::Play, "Demos", Preference::Demos), saves, back],
        }
    }
}
