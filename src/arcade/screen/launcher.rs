//! The launcher's widgets.

use super::{Shape, ViewBuilder};
use crate::arcade::launcher::Launcher;
use crate::arcade::menu::UiCommand;
use crate::language::Word;
use crate::ui::widgets::Align;
use crate::ui::{Icon, theme};

pub fn add(view: &mut ViewBuilder, launcher: &Launcher) {
    view.text(view.place(28, 26, 146, 56), "achro", 32, Align::Left, theme::TEXT);
    view.text(view.place(28, 446, 744, 26), view.word(Word::TapAGame), 14, Align::Center, theme::MUTED);
    for (x, width, icon, label, command) in [
        (436, 180, Icon::Gear, Word::Settings, UiCommand::OpenSettings),
        (628, 144, Icon::Leave, Word::Exit, UiCommand::Leave),
        (296, 128, Icon::Save, Word::SavedGames, UiCommand::OpenSaves),
        (184, 100, Icon::Trophy, Word::Records, UiCommand::OpenRecords),
    ] {
        view.small_button(
            view.place(x, 28, width, 56),
            icon,
            view.word(label),
            command,
            launcher.selected() == command,
        );
    }
    let (pitch, language) = (762 / launcher.cards.len().max(1) as i32, view.language);
    for (index, card) in launcher.cards.iter().enumerate() {
        let record = match card.best {
            Some(best) => language.fill(Word::BestIs, &[&language.keys(&best.to_string())]),
            None => language.word(Word::NoRecordYet).to_owned(),
        };
        let face = view.face(UiCommand::Launch(index), launcher.cursor == index);
        let ink = if card.best.is_some() { theme::YELLOW } else { theme::MUTED };
        let shape = Shape::Card { index, face, level: language.keys(&card.table), record, ink };
        view.add(view.place(28 + pitch * index as i32, 124, pitch - 18, 316), view.word(card.kind.title), shape);
    }
}
