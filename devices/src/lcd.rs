use std::fmt;

use crate::Result;
use crate::forward::forward;
use crate::fpga::Output;

/// The Achro-EM's text LCD.
pub trait TextLcd: Send {
    /// Shows a text, until the next one.
    fn show(&mut self, text: &LcdText) -> Result<()>;

    /// Shows two lines, made to fit as by [`LcdText::new`].
    fn print(&mut self, top: &str, bottom: &str) -> Result<()> {
        self.show(&LcdText::new(top, bottom))
    }

    /// Shows only spaces.
    fn clear(&mut self) -> Result<()> {
        self.show(&LcdText::default())
    }
}

forward!(TextLcd {
    fn show(self: &mut Self, text: &LcdText) -> Result<()>;
    fn print(self: &mut Self, top: &str, bottom: &str) -> Result<()>;
    fn clear(self: &mut Self) -> Result<()>;
});

pub(crate) struct FpgaLcd(pub Output);

impl TextLcd for FpgaLcd {
    fn show(&mut self, text: &LcdText) -> Result<()> {
        self.0.write(&text.0)
    }
}

/// Two lines of 16 characters that the LCD can show. It prints as those 32 characters.
///
/// ```
/// let text = achro_devices::LcdText::new("café", "a line that is too long");
/// assert_eq!(text.lines(), ["caf?            ", "a line that is t"]);
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct LcdText([u8; 32]);

impl LcdText {
    /// How many characters a line has.
    pub const COLUMNS: usize = 16;

    /// Pads or cuts each line to 16 characters, and puts `?` for any that the LCD lacks.
    pub fn new(top: &str, bottom: &str) -> Self {
        let mut bytes = [b' '; 32];
        for (cells, line) in bytes.chunks_mut(Self::COLUMNS).zip([top, bottom]) {
            for (cell, c) in cells.iter_mut().zip(line.chars()) {
                *cell = if Self::can_show(c) { c as u8 } else { b'?' };
            }
        }
        Self(bytes)
    }

    /// Whether the LCD has this character: printable ASCII, except `\` and `~`.
    pub fn can_show(c: char) -> bool {
        matches!(c, ' '..='}') && c != '\\'
    }

    /// The top and the bottom line.
    pub fn lines(&self) -> [&str; 2] {
        [&self.0[..Self::COLUMNS], &self.0[Self::COLUMNS..]].map(|line| str::from_utf8(line).unwrap_or_default())
    }
}

impl Default for LcdText {
    fn default() -> Self {
        Self::new("", "")
    }
}

impl fmt::Display for LcdText {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.lines().iter().try_for_each(|line| f.write_str(line))
    }
}
