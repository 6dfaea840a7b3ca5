//! Which way up a file's rows are stored.

use super::Size;

/// What turns the stored picture upright: first the mirroring, and then swapping rows with columns.
#[derive(Debug, Clone, Copy, Default)]
pub struct Orientation {
    pub mirror_x: bool,
    pub mirror_y: bool,
    pub swap_axes: bool,
}

impl Orientation {
    /// Reads the orientation tag from Exif data. Without a valid one, the picture is upright already.
    #[cfg(any(feature = "jpeg", feature = "png"))]
    pub fn from_exif(exif: &[u8]) -> Self {
        let value = tag_value(exif).unwrap_or(1);
        Self {
            mirror_x: matches!(value, 2 | 3 | 7 | 8),
            mirror_y: matches!(value, 3 | 4 | 6 | 7),
            swap_axes: matches!(value, 5..=8),
        }
    }

    /// The upright size for a stored one, and also the other way round.
    pub fn turn(self, size: Size) -> Size {
        if self.swap_axes { Size::new(size.height, size.width) } else { size }
    }
}

/// Exif data is a TIFF file: a byte order, and the offset of a list of 12-byte entries.
#[cfg(any(feature = "jpeg", feature = "png"))]
fn tag_value(exif: &[u8]) -> Option<usize> {
    const ORIENTATION: usize = 0x0112;
    let number = |at: usize, length: usize| {
        let bytes = exif.get(at..)?.get(..length)?.iter();
        let append = |number: usize, &byte: &u8| number << 8 | usize::from(byte);
        Some(if exif.starts_with(b"II") { bytes.rev().fold(0, append) } else { bytes.fold(0, append) })
    };
    let list = number(4, 4)?;
    let mut entries = (0..number(list, 2)?).map(|index| list + 2 + 12 * index);
    number(entries.find(|&entry| number(entry, 2) == Some(ORIENTATION))? + 8, 2)
}
