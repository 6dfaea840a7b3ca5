//! Text that may be in GBK or CP949, which Chinese and Korean Windows call ANSI.

use std::borrow::Cow;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{EUC_KR, Encoding, GBK};

/// A longer run with no ASCII in it is shown without waiting for its end.
const MOST_HELD: usize = 16 << 10;

/// Where a text is from. The same few bytes are a word in both encodings, so chardetng needs to be told.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Region {
    #[default]
    China,
    Korea,
}

impl Region {
    pub const ALL: [Self; 2] = [Self::China, Self::Korea];

    /// By its first Hangul or Chinese character.
    pub fn of_text(text: &str) -> Option<Self> {
        text.chars().find_map(|c| match c {
            '가'..='힣' => Some(Self::Korea),
            '一'..='\u{9FFF}' => Some(Self::China),
            _ => None,
        })
    }

    /// From a language's code, such as `ko`.
    pub fn of_language(code: &str) -> Option<Self> {
        [("zh", Self::China), ("ko", Self::Korea)].into_iter().find(|pair| pair.0 == code).map(|pair| pair.1)
    }

    /// The bytes in the region's own encoding.
    pub fn decode(self, bytes: &[u8]) -> Cow<'_, str> {
        [GBK, EUC_KR][self as usize].decode_without_bom_handling(bytes).0
    }

    fn guess(self, bytes: &[u8], is_whole: bool) -> &'static Encoding {
        let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
        detector.feed(bytes, is_whole);
        detector.guess(Some([b"cn", b"kr"][self as usize]), Utf8Detection::Allow)
    }
}

/// Like [`decode`](super::decode), and also takes GBK and CP949. In a drawing it matters only which characters are the
/// same, so CP949 may be read as GBK. Of the signs with a meaning, the two differ only in the ellipsis.
pub fn decode_drawing(bytes: &[u8]) -> Option<String> {
    super::tidy(&drawn_text(bytes))
}

pub(super) fn drawn_text(bytes: &[u8]) -> Cow<'_, str> {
    match Region::China.guess(bytes, true).decode(bytes) {
        (text, encoding, _) if encoding == GBK => text.replace('ˇ', "…").into(),
        (text, ..) => text,
    }
}

/// What a program has printed. Each line is decoded by itself: the program's own words may be in CP949, and those of a
/// command that it runs in UTF-8.
pub fn decode_output(bytes: &[u8], region: Region) -> String {
    bytes.split_inclusive(|&byte| byte == b'\n').map(|line| printed_text(line, region)).collect()
}

fn printed_text(line: &[u8], region: Region) -> Cow<'_, str> {
    // The detector would say the same of UTF-8, but too slowly for a flood.
    str::from_utf8(line).map_or_else(|_| region.guess(line, false).decode_without_bom_handling(line).0, Cow::from)
}

/// [`decode_output`] for output that comes in pieces, which may end inside a character.
#[derive(Debug, Default)]
pub struct OutputDecoder {
    region: Region,
    held: Vec<u8>,
}

impl OutputDecoder {
    pub fn new(region: Region) -> Self {
        Self { region, held: Vec::new() }
    }

    /// The text that these bytes complete.
    pub fn push(&mut self, bytes: &[u8]) -> String {
        self.held.extend(bytes);
        let word = self.held.iter().rposition(u8::is_ascii).map_or(0, |last| last + 1);
        let is_cut = self.held.len() - word < MOST_HELD
            && printed_text(&self.held[word..], self.region).ends_with(char::REPLACEMENT_CHARACTER);
        let rest = self.held.split_off(if is_cut { word } else { self.held.len() });
        decode_output(&std::mem::replace(&mut self.held, rest), self.region)
    }
}
