//! What each button and menu item does.

use std::time::Duration;

use super::{Hall, OptionsGiven};
use crate::arcade::game::{Input, RestoreError};
use crate::arcade::menu::{Menu, Page, SAVES_A_PAGE, UiCommand};
use crate::arcade::naming::Naming;
use crate::arcade::play::{Mode, Play};
use crate::games;
use crate::store::{SaveInfo, Slot};

const NOTICE_TIME: Duration = Duration::from_secs(2);

impl Hall {
    pub(super) fn obey(&mut self, command: UiCommand) {
        self.changed = true;
        match command {
            UiCommand::Launch(index) => {
                self.launcher.iter_mut().for_each(|launcher| launcher.cursor = index);
                self.open_game(self.new_play(index, Mode::Player), OptionsGiven::None);
            }
            UiCommand::Act(action) => {
                self.close_menus();
                self.give_to_game(Input::Action(action));
            }
            UiCommand::AskNewGame if self.play.as_ref().is_some_and(Play::is_under_way) => {
                self.open_menu(Page::ConfirmNewGame);
            }
            UiCommand::AskNewGame | UiCommand::NewGame => self.new_game(),
            UiCommand::Leave if self.launcher.is_some() && self.play.is_some() => self.show_launcher(),
            UiCommand::Leave => self.left = true,
            UiCommand::Back => {
                self.change_view();
                self.menus.pop();
            }
            UiCommand::OpenPause => self.open_menu(Page::Pause),
            UiCommand::OpenLevel => self.open_menu(Page::Level),
            UiCommand::OpenOptions => self.open_menu(Page::Options),
            UiCommand::Toggle(preference) => {
                let on = &mut self.preferences[preference as usize];
                *on = !*on;
                self.store.set_setting(preference.key(), if *on { "on" } else { "off" });
            }
            UiCommand::Step(index, direction) => {
                // Holding on speeds up, since a field can have thousands of mines.
                let step = match self.held.as_ref().map_or(0, |held| held.repeats) {
                    0..15 => 1,
                    15..40 => 10,
                    _ => 100,
                };
                self.play.iter_mut().for_each(|play| play.step_setting(index, direction * step));
            }
            _ => self.obey_about_saves(command),
        }
    }

    fn obey_about_saves(&mut self, command: UiCommand) {
        match (command, self.menus.last_mut().map(|menu| &mut menu.page)) {
            (UiCommand::OpenSaves, _) => self.open_saves(),
            (UiCommand::MoreSaves, Some(Page::Saves { all, first })) => {
                *first = Some(*first + SAVES_A_PAGE).filter(|&next| next < all.len()).unwrap_or(0);
                self.menus.last_mut().into_iter().for_each(|menu| menu.cursor = 0);
            }
            (UiCommand::OpenSave(index), Some(Page::Saves { all, .. })) => {
                let SaveInfo { game, name, summary } = &all[index];
                if let Some(kind) = games::ALL.iter().find(|kind| kind.name == game) {
                    let page = Page::Save { kind, name: name.clone().unwrap_or_default(), summary: summary.clone() };
                    self.open_menu(page);
                }
            }
            (UiCommand::LoadSave, Some(Page::Save { kind, name, .. })) => {
                let (kind, name) = (*kind, name.clone());
                let loaded = match &mut self.play {
                    Some(play) => play.resume(Slot::Named(&name), &mut self.store),
                    None => self.open_save(Play::new(kind, (kind.new)(self.look), Mode::Player), &name),
                };
                match loaded {
                    Ok(()) => self.close_menus(),
                    Err(Some(RestoreError::OtherDisplay)) => self.back_to_saves("Not for this kit"),
                    Err(_) => self.back_to_saves("Cannot read it"),
                }
            }
            (UiCommand::DeleteSave, Some(Page::Save { kind, name, .. })) => {
                let deleted = self.store.delete(kind.name, Slot::Named(name)) && !self.store.has_failed();
                self.back_to_saves(if deleted { "Deleted" } else { "Cannot delete it" });
            }
            (UiCommand::OpenNaming, _) => {
                let taken = self.named_saves().into_iter().filter_map(|save| save.name).collect();
                let game = self.play.as_ref().map_or("", |play| play.kind.name);
                self.open_menu(Page::Naming(Naming::new(game, taken)));
            }
            (UiCommand::Write(c), Some(Page::Naming(naming))) => naming.write(c),
            (UiCommand::Erase, Some(Page::Naming(naming))) => naming.erase(),
            (UiCommand::StoreSave, Some(Page::Naming(naming))) if !naming.name().is_empty() => {
                let slot = Slot::Named(naming.name());
                let saved = self.play.as_mut().is_some_and(|play| play.save(slot, &mut self.store));
                self.obey(UiCommand::Back);
                self.give_notice(if saved { "Saved" } else { "Cannot save it" });
            }
            _ => {}
        }
    }

    fn new_game(&mut self) {
        self.change_view();
        self.menus.clear();
        let seed = self.take_seed();
        self.play.iter_mut().for_each(|play| play.start(seed, &mut self.store));
    }

    pub(super) fn open_menu(&mut self, page: Page) {
        let is_open = |menu: &Menu| std::mem::discriminant(&menu.page) == std::mem::discriminant(&page);
        if !self.menus.iter().any(is_open) {
            self.change_view();
            self.play.iter_mut().for_each(|play| play.waiting = false);
            self.menus.push(Menu { page, cursor: 0 });
        }
    }

    fn close_menus(&mut self) {
        if !self.menus.is_empty() {
            self.change_view();
            self.menus.clear();
        }
    }

    /// Those of the game on show, or in the launcher those of every game.
    fn named_saves(&mut self) -> Vec<SaveInfo> {
        let mut saves = self.store.saves();
        saves.retain(|save| save.name.is_some() && self.play.as_ref().is_none_or(|play| play.kind.name == save.game));
        saves
    }

    fn open_saves(&mut self) {
        let all = self.named_saves();
        self.open_menu(Page::Saves { all, first: 0 });
    }

    fn back_to_saves(&mut self, notice: &'static str) {
        self.menus.retain(|menu| !matches!(menu.page, Page::Saves { .. } | Page::Save { .. }));
        self.open_saves();
        self.give_notice(notice);
    }

    fn give_notice(&mut self, notice: &'static str) {
        self.notice = Some((notice, self.now + NOTICE_TIME));
    }
}
