//! Users' input files, with errors that end the command. The decoding itself is shared with the other crates.

use std::path::Path;

pub use achro_support::{Lines, decode, decode_drawing, narrow, parse_size, printable, shown};

use crate::failure::{Failure, Result};

/// Reads a whole input file, refusing one over `limit` bytes. `what` names its kind, as in "a map".
pub fn read_bytes(path: &Path, what: &str, limit: usize) -> Result<Vec<u8>> {
    achro_support::read_limited(path, what, limit).map_err(Failure::usage)
}

/// Reads a drawing made of characters, in UTF-8, UTF-16, GBK or CP949.
pub fn read_drawing(path: &Path, what: &str, limit: usize) -> Result<String> {
    decode_drawing(&read_bytes(path, what, limit)?).ok_or_else(|| not_text(path))
}

fn not_text(path: &Path) -> Failure {
    Failure::usage(format!("{}: {}.", shown(path), achro_support::NOT_TEXT))
}
