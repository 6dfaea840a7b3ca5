//! What the decoders of picture files share.

use std::io::{self, BufRead, Seek};

use super::picture::LARGEST_SIDE;
use super::{Picture, Size};

pub trait Source: BufRead + Seek {}
impl<T: BufRead + Seek> Source for T {}

/// The rest of a sentence that starts with the file's name, and the remedy.
pub type Problem = String;

pub const TRUNCATED: &str = "is truncated. Copy it again.";

/// A format's decoder. Both functions start at the file's first byte.
pub struct Format {
    pub check: fn(&mut dyn Source) -> Result<(), Problem>,
    /// Shrinks the picture to fit the size.
    pub decode: fn(&mut dyn Source, Size) -> Result<Picture, Problem>,
}

pub fn checked_size(width: u32, height: u32) -> Result<Size, Problem> {
    if width.max(height) > LARGEST_SIDE {
        return Err(format!("is too large: {width}x{height} pixels. Shrink it to at most {LARGEST_SIDE} a side."));
    }
    Ok(Size::new(width, height))
}

/// Unlike `vec!`, it does not abort the program when a board has too little memory.
pub fn zeros<T: Clone + Default>(count: usize) -> Result<Vec<T>, Problem> {
    let mut values = Vec::new();
    values.try_reserve_exact(count).map_err(|_| "does not fit in memory. Save it at a smaller size.")?;
    values.resize(count, T::default());
    Ok(values)
}

pub fn unreadable(cause: io::Error) -> Problem {
    match cause.kind() {
        io::ErrorKind::UnexpectedEof => TRUNCATED.into(),
        _ => format!("cannot be read: {cause}. Give the path of a picture file."),
    }
}
