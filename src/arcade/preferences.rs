//! The choices on the Settings page.

use std::time::Duration;

use super::Config;
use crate::language::{self, Language};
use crate::store::Store;

const HOLD_MILLIS: [u16; 6] = [200, 300, 450, 600, 800, 1000];
const USUAL_HOLD_MILLIS: u16 = 300;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Preference {
    Sound,
    Demos,
    HoldTime,
}

impl Preference {
    fn key(self) -> &'static str {
        match self {
            Self::Sound => "sound",
            Self::Demos => "demos",
            Self::HoldTime => "hold-ms",
        }
    }
}

pub struct Preferences {
    pub sound: bool,
    pub demos: bool,
    hold_millis: u16,
    pub language: Language,
}

impl Preferences {
    pub fn load(config: &Config, store: &mut Store) -> Self {
        let mut is_on = |preference: Preference| store.setting(preference.key()).is_none_or(|value| value != "off");
        let (sound, demos) = (is_on(Preference::Sound), is_on(Preference::Demos));
        // A recording is replayed without the store, and must give the same flags.
        let stored_hold = if config.recorded { None } else { store.setting(Preference::HoldTime.key()) };
        let hold_millis = stored_hold.and_then(|value| value.trim().parse().ok()).unwrap_or(USUAL_HOLD_MILLIS);
        Self { sound, demos, hold_millis: hold_millis.clamp(100, 5000), language: config.language }
    }

    /// How long a finger rests on a cell to flag it.
    pub fn hold_time(&self) -> Duration {
        Duration::from_millis(self.hold_millis.into())
    }

    pub fn set_language(&mut self, language: Language, store: &mut Store) {
        self.language = language;
        store.set_setting(language::SETTING, language.code());
    }

    /// The value, as keys.
    pub fn value(&self, preference: Preference) -> String {
        let on_or_off = |on| if on { "on" } else { "off" }.to_owned();
        match preference {
            Preference::Sound => on_or_off(self.sound),
            Preference::Demos => on_or_off(self.demos),
            Preference::HoldTime => format!("{} ms", self.hold_millis),
        }
    }

    /// Goes to the next value, and stores it.
    pub fn change(&mut self, preference: Preference, store: &mut Store) {
        match preference {
            Preference::Sound => self.sound = !self.sound,
            Preference::Demos => self.demos = !self.demos,
            Preference::HoldTime => {
                let longer = HOLD_MILLIS.into_iter().find(|&millis| millis > self.hold_millis);
                self.hold_millis = longer.unwrap_or(HOLD_MILLIS[0]);
            }
        }
        store.set_setting(preference.key(), self.value(preference).trim_end_matches(" ms"));
    }
}
