//! The words on the screen, one catalogue for each language.
//!
//! A shown word is never a key. Stored names, such as `expert no-guess`, are made of keys, and [`Language::keys`]
//! gives their words. The LCD and `print state` always use the English catalogue.

mod chinese;
mod english;
mod korean;
#[cfg(test)]
pub mod probe;
mod spelling;

use std::fmt::Display;

pub use english::Word;
pub use spelling::{hangul_letters, spell};

/// The key of the stored setting.
pub const SETTING: &str = "language";

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Language {
    #[default]
    English,
    Korean,
    Chinese,
}

impl Language {
    pub const ALL: [Self; 3] = [Self::English, Self::Korean, Self::Chinese];

    pub fn code(self) -> &'static str {
        ["en", "ko", "zh"][self as usize]
    }

    pub fn english_name(self) -> &'static str {
        ["English", "Korean", "Chinese"][self as usize]
    }

    pub fn own_name(self) -> &'static str {
        ["English", korean::NAME, chinese::NAME][self as usize]
    }

    /// From a code or a locale's name, such as `ko`, `zh-CN` or `ko_KR.UTF-8`.
    pub fn of_tag(tag: &str) -> Option<Self> {
        let code = tag.trim().split(['_', '-', '.', '@']).next()?;
        Self::ALL.into_iter().find(|language| language.code().eq_ignore_ascii_case(code))
    }

    /// The language of the locale that the environment names, chosen as gettext does.
    pub fn of_locale(variable: &dyn Fn(&str) -> Option<String>) -> Option<Self> {
        let set = |name| variable(name).filter(|value| !value.is_empty());
        let locale = ["LC_ALL", "LC_MESSAGES", "LANG"].into_iter().find_map(set)?;
        if matches!(locale.split('.').next(), Some("C" | "POSIX")) {
            return None;
        }
        set("LANGUAGE").unwrap_or_default().split(':').chain([locale.as_str()]).find_map(Self::of_tag)
    }

    pub fn word(self, word: Word) -> &'static str {
        #[cfg(test)]
        let word = probe::note(self, word);
        match self {
            Self::English => english::word(word),
            Self::Korean => korean::word(word),
            Self::Chinese => chinese::word(word),
        }
    }

    /// A message with `{0}`, `{1}` and so on replaced by `values`.
    pub fn fill(self, word: Word, values: &[&dyn Display]) -> String {
        let mut parts = self.word(word).split('{');
        let mut text = parts.next().unwrap_or_default().to_owned();
        for part in parts {
            if let [digit @ b'0'..=b'9', b'}', ..] = part.as_bytes()
                && let Some(value) = values.get(usize::from(digit - b'0'))
            {
                text += &format!("{value}{}", &part[2..]);
            }
        }
        text
    }

    /// Replaces each key in `text` with its word. Numbers and unknown keys stay as they are.
    pub fn keys(self, text: &str) -> String {
        let mut shown = String::new();
        for part in text.split_inclusive([' ', ',']) {
            let key = part.trim_end_matches([' ', ',']);
            shown += Word::of_key(key).map_or(key, |word| self.word(word));
            shown += &part[key.len()..];
        }
        shown
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_message_is_translated_and_keeps_its_values() {
        let values = |text: &str| ["{0}", "{1}", "{2}", "{"].map(|value| text.matches(value).count());
        for language in [Language::Korean, Language::Chinese] {
            for &word in Word::ALL {
                let (text, english) = (language.word(word), Language::English.word(word));
                assert!(!text.is_empty() && text != english, "{word:?} in {language:?}");
                assert_eq!(values(text), values(english), "{word:?} in {language:?}");
            }
        }
    }

    #[test]
    fn keys_and_values_are_filled_in() {
        assert_eq!(Language::Korean.keys("expert no-guess, mines 3, 9x9/5"), "고급 찍기 없음, 지뢰 3, 9x9/5");
        assert_eq!(Language::Chinese.fill(Word::PointsOnMap, &[&"{1}", &2, &5]), "{1}，第 2 关，共 5 关");
    }

    #[test]
    fn the_locale_is_read_as_gettext_does() {
        let cases = [
            ("LANG=ko_KR.UTF-8", Some(Language::Korean)),
            ("LANG=ko_KR.UTF-8 LC_MESSAGES=zh_CN.GBK LC_ALL=", Some(Language::Chinese)),
            ("LANG=ko_KR.UTF-8 LANGUAGE=ko LC_ALL=C.UTF-8", None),
            ("LANG=en_US.UTF-8 LANGUAGE=fr:zh_CN:en", Some(Language::Chinese)),
            ("LANG=kok_IN", None),
        ];
        for (environment, language) in cases {
            let variable = |name: &str| {
                environment.split(' ').find_map(|pair| Some(pair.strip_prefix(name)?.strip_prefix('=')?.to_owned()))
            };
            assert_eq!(Language::of_locale(&variable), language, "{environment}");
        }
    }
}
