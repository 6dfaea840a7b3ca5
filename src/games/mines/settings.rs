//! What the next game is played on.

use super::grid::Size;
use super::level::{Level, Spec};
use super::rules::Minefield;
use crate::arcade::game::{Choices, Setting};
use crate::language::Word;

/// The last is offered only when there is a layout.
const LEVELS: &[&str] = &["beginner", "intermediate", "expert", "classroom", "wide", "matrix", "custom", "layout"];

#[derive(Clone, Copy, PartialEq)]
enum Choice {
    Level(Level),
    Custom,
    Layout,
}

pub struct Settings {
    choice: Choice,
    size: Size,
    /// As asked for, so that making the field smaller and larger again loses nothing.
    mines: usize,
    no_guess: bool,
    layout: Option<Minefield>,
}

impl Settings {
    pub fn new(level: Level) -> Self {
        Self { choice: Choice::Level(level), size: Size::new(12, 10), mines: 18, no_guess: false, layout: None }
    }

    /// Makes the next game like `field`.
    pub fn adopt(&mut self, field: &Minefield) {
        let fresh = field.again();
        let Some(spec) = fresh.spec() else {
            (self.choice, self.layout) = (Choice::Layout, Some(fresh));
            return;
        };
        self.no_guess = fresh.is_no_guess();
        self.choice = spec.level().map_or(Choice::Custom, Choice::Level);
        if self.choice == Choice::Custom {
            (self.size, self.mines) = (spec.size(), spec.mines());
        }
    }

    pub fn field(&self) -> Minefield {
        let spec = match (self.choice, &self.layout) {
            (Choice::Layout, Some(layout)) => return layout.clone(),
            (Choice::Level(level), _) => level.spec(),
            _ => Spec::new(self.size, self.custom_mines()).unwrap_or(Level::Beginner.spec()),
        };
        Minefield::new(spec, self.no_guess)
    }

    fn custom_mines(&self) -> usize {
        self.mines.min(Spec::most_mines(self.size))
    }

    pub fn list(&self) -> Vec<Setting> {
        let named = |key, label, value: &str, names| Setting {
            key,
            label,
            value: value.into(),
            choices: Choices::Named(names),
        };
        let number = |key, label, value: usize, least: usize, most: usize| Setting {
            key,
            label,
            value: value.to_string(),
            choices: Choices::Numbers(least as u32, most as u32),
        };
        let level = match self.choice {
            Choice::Level(level) => level.name(),
            Choice::Custom => "custom",
            Choice::Layout => "layout",
        };
        let mut list =
            vec![named("level", Word::Level, level, &LEVELS[..LEVELS.len() - usize::from(self.layout.is_none())])];
        if self.choice != Choice::Layout {
            list.push(named(
                "no-guess",
                Word::NoGuessSetting,
                if self.no_guess { "on" } else { "off" },
                &["off", "on"],
            ));
        }
        if self.choice == Choice::Custom {
            list.push(number("columns", Word::Columns, self.size.columns, Spec::SHORTEST_SIDE, Size::LONGEST_SIDE));
            list.push(number("rows", Word::Rows, self.size.rows, Spec::SHORTEST_SIDE, Size::LONGEST_SIDE));
            list.push(number(
                "mines",
                Word::MinesSetting,
                self.custom_mines(),
                self.mines.min(1),
                Spec::most_mines(self.size),
            ));
        }
        list
    }

    pub fn set(&mut self, key: &str, value: &str) {
        let number = value.parse::<u16>().ok().map(usize::from);
        let side = number.filter(|side| (Spec::SHORTEST_SIDE..=Size::LONGEST_SIDE).contains(side));
        match (key, value) {
            ("level", "custom") => self.choice = Choice::Custom,
            ("level", "layout") if self.layout.is_some() => self.choice = Choice::Layout,
            ("level", name) => {
                self.choice = Level::ALL.into_iter().find(|it| it.name() == name).map_or(self.choice, Choice::Level);
            }
            ("no-guess", "on" | "off") => self.no_guess = value == "on",
            ("columns", _) => self.size.columns = side.unwrap_or(self.size.columns),
            ("rows", _) => self.size.rows = side.unwrap_or(self.size.rows),
            ("mines", _) => self.mines = number.unwrap_or(self.mines),
            _ => {}
        }
    }
}
