mod font;

use std::convert::Infallible;
use std::fmt;
use std::str::FromStr;

use embedded_graphics::pixelcolor::BinaryColor;
use embedded_graphics::prelude::{DrawTarget, OriginDimensions, Pixel, Size};

use crate::forward::forward;
use crate::fpga::Output;
use crate::{Error, Result};

/// The Achro-EM's dot matrix.
pub trait DotMatrix: Send {
    /// Shows a frame, until the next one.
    fn show(&mut self, frame: &DotFrame) -> Result<()>;

    /// Turns every dot off.
    fn clear(&mut self) -> Result<()> {
        self.show(&DotFrame::new())
    }
}

forward!(DotMatrix {
    fn show(self: &mut Self, frame: &DotFrame) -> Result<()>;
    fn clear(self: &mut Self) -> Result<()>;
});

pub(crate) struct FpgaDot(pub Output);

impl DotMatrix for FpgaDot {
    fn show(&mut self, frame: &DotFrame) -> Result<()> {
        self.0.write(&frame.0)
    }
}

/// A picture for the dot matrix: 10 rows of 7 dots. It prints as 20 hex digits.
///
/// ```
/// use achro_devices::DotFrame;
///
/// let mut frame = DotFrame::new();
/// frame.set(0, 0, true);
/// frame.set(9, 6, true);
/// assert_eq!(frame.to_hex(), "40000000000000000001");
/// ```
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct DotFrame([u8; 10]);

impl DotFrame {
    /// How many rows the matrix has.
    pub const ROWS: usize = 10;
    /// How many columns the matrix has.
    pub const COLUMNS: usize = 7;

    /// A frame with every dot off.
    pub const fn new() -> Self {
        Self([0; 10])
    }

    /// One byte a row, top first. Bit 6 is the left column; bit 7 is ignored.
    pub const fn from_bytes(mut rows: [u8; 10]) -> Self {
        let mut row = 0;
        while row < Self::ROWS {
            rows[row] &= 0x7F;
            row += 1;
        }
        Self(rows)
    }

    /// Reads ten bytes of hex as people write them: 20 digits, or separate bytes, `\x` escapes, or a C array.
    ///
    /// ```
    /// use achro_devices::DotFrame;
    ///
    /// let plain = DotFrame::from_hex("3e7f636363636363 7F3E")?;
    /// assert_eq!(DotFrame::from_hex("{0x3e,0x7f,0x63,0x63,0x63,0x63,0x63,0x63,0x7f,0x3e};")?, plain);
    /// # Ok::<(), achro_devices::Error>(())
    /// ```
    pub fn from_hex(text: &str) -> Result<Self> {
        let is_separator = |c: char| c.is_whitespace() || ",;:{}[]\u{FEFF}，".contains(c);
        // `\x3e` is how `printf` and `echo -e` take a byte.
        let code = without_comments(text).replace("\\x", " 0x");
        // A line of C may have a declaration before its braces.
        let list = code.split_once('{').map_or(&*code, |(_, list)| list);
        let words: Vec<_> = list.split(is_separator).filter(|word| !word.is_empty()).collect();
        let (mut digits, mut splits_a_row) = (Vec::new(), false);
        for word in &words {
            let bare = word.strip_prefix("0x").or_else(|| word.strip_prefix("0X")).unwrap_or(word);
            // In a list of ten, `0x8` is a whole row.
            if bare.len() == 1 && words.len() == Self::ROWS {
                digits.push(0);
            }
            for c in bare.chars() {
                let wrong = || format!("'{}' is not a hex digit. {HEX_HELP}", c.escape_debug());
                digits.push(c.to_digit(16).ok_or_else(|| Error::invalid(wrong()))? as u8);
            }
            splits_a_row |= bare.is_empty() || (digits.len() % 2 == 1 && word.len() != bare.len());
        }
        if digits.len() != 2 * Self::ROWS {
            return Err(Error::invalid(format!("Found {} hex digits. {HEX_HELP}", digits.len())));
        }
        if splits_a_row {
            return Err(Error::invalid(format!("Found {} numbers that are not ten bytes. {HEX_HELP}", words.len())));
        }
        Ok(Self::from_bytes(std::array::from_fn(|row| digits[2 * row] << 4 | digits[2 * row + 1])))
    }

    /// The bytes that the driver takes.
    pub const fn to_bytes(self) -> [u8; 10] {
        self.0
    }

    /// The frame as 20 hex digits.
    pub fn to_hex(self) -> String {
        self.to_string()
    }

    /// Whether a dot is lit. Rows and columns count from 0 at the top left; outside the frame all is dark.
    pub fn get(&self, row: usize, column: usize) -> bool {
        row < Self::ROWS && column < Self::COLUMNS && self.0[row] & 0x40 >> column != 0
    }

    /// Lights a dot or turns it off. A dot outside the frame is ignored.
    pub fn set(&mut self, row: usize, column: usize, lit: bool) {
        if row < Self::ROWS && column < Self::COLUMNS {
            let bit = 0x40 >> column;
            self.0[row] = if lit { self.0[row] | bit } else { self.0[row] & !bit };
        }
    }
}

fn without_comments(mut text: &str) -> String {
    let mut code = String::new();
    while let Some((before, after)) = text.split_once('/') {
        let (stand_in, rest) = match after.split_at_checked(1) {
            Some(("/", comment)) => (' ', comment.split_once('\n').map_or("", |(_, rest)| rest)),
            Some(("*", comment)) => (' ', comment.split_once("*/").map_or("", |(_, rest)| rest)),
            _ => ('/', after),
        };
        code.push_str(before);
        code.push(stand_in);
        text = rest;
    }
    code + text
}

const HEX_HELP: &str = "A dot frame is 20 hex digits, two for each row, such as 00000000080808000000.";

impl fmt::Display for DotFrame {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|row| write!(f, "{row:02x}"))
    }
}

impl FromStr for DotFrame {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Self::from_hex(text)
    }
}

impl OriginDimensions for DotFrame {
    fn size(&self) -> Size {
        Size::new(Self::COLUMNS as u32, Self::ROWS as u32)
    }
}

impl DrawTarget for DotFrame {
    type Color = BinaryColor;
    type Error = Infallible;

    fn draw_iter<I: IntoIterator<Item = Pixel<BinaryColor>>>(&mut self, pixels: I) -> Result<(), Infallible> {
        for Pixel(point, color) in pixels {
            if let (Ok(row), Ok(column)) = (point.y.try_into(), point.x.try_into()) {
                self.set(row, column, color.is_on());
            }
        }
        Ok(())
    }
}
