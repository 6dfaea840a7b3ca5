//! The one text decoder: encodings, line ends and size limits.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, BufRead, Read};
use std::path::Path;

use super::shown;

/// Reads a whole input file, refusing one over `limit` bytes. `what` names its kind, as in "a map".
/// The error is a message for the user.
pub fn read_limited(path: &Path, what: &str, limit: usize) -> Result<Vec<u8>, String> {
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(limit as u64 + 1).read_to_end(&mut bytes))
        .map_err(|error| format!("{}: cannot read it: {error}. Give the path of {what}.", shown(path)))?;
    if bytes.len() > limit {
        return Err(format!("{}: too large for {what}. The limit is {} KiB.", shown(path), limit / 1024));
    }
    Ok(bytes)
}

/// How many bytes a code unit has, and which of them holds an ASCII character.
fn code_units(start: &[u8]) -> (usize, usize) {
    match start {
        [0xFF, 0xFE, ..] | [1..=0xFF, 0, ..] => (2, 0),
        [0xFE, 0xFF, ..] | [0, 1..=0xFF, ..] => (2, 1),
        _ => (1, 0),
    }
}

/// Decodes UTF-8 or UTF-16, drops the byte-order mark, and turns every kind of line end into `\n`.
pub fn decode(bytes: &[u8]) -> Option<String> {
    let utf16 = |unit: fn([u8; 2]) -> u16| -> Option<String> {
        let (pairs, rest) = bytes.as_chunks();
        rest.is_empty().then(|| char::decode_utf16(pairs.iter().copied().map(unit)).map(Result::ok).collect())?
    };
    let text: Cow<str> = match code_units(bytes) {
        (2, 0) => utf16(u16::from_le_bytes)?.into(),
        (2, _) => utf16(u16::from_be_bytes)?.into(),
        _ => str::from_utf8(bytes).ok()?.into(),
    };
    // DOS editors and XMODEM pad the end of a file with Ctrl-Z.
    let text = text.trim_start_matches('\u{FEFF}').trim_end_matches(['\u{1A}', '\0']);
    if text.contains('\0') {
        return None;
    }
    let mut clean = String::with_capacity(text.len());
    for (index, part) in text.split('\r').enumerate() {
        if index > 0 && !part.starts_with('\n') {
            clean.push('\n');
        }
        clean.push_str(part);
    }
    Some(clean)
}

/// Like [`decode`], for a file with comments: a character of another encoding becomes U+FFFD, as in [`Lines`].
pub fn decode_lossy(bytes: &[u8]) -> Option<String> {
    decode(bytes).or_else(|| decode(lossy(bytes).as_bytes()))
}

/// Like [`decode`], for a drawing, in which it matters only which characters are the same. It also takes GBK and
/// CP949, whose characters each become a private-use character of their own.
pub fn decode_drawing(bytes: &[u8]) -> Option<String> {
    let private = |code: u16| char::from_u32(0xF0000 + u32::from(code)).unwrap_or(char::REPLACEMENT_CHARACTER);
    decode(bytes).or_else(|| decode(from_double_byte(bytes, private)?.as_bytes()))
}

fn lossy(bytes: &[u8]) -> String {
    match str::from_utf8(bytes) {
        Ok(text) => text.to_owned(),
        Err(_) => from_double_byte(bytes, |_| char::REPLACEMENT_CHARACTER)
            .unwrap_or_else(|| String::from_utf8_lossy(bytes).into_owned()),
    }
}

/// Reads GBK or CP949, which Chinese and Korean Windows call ANSI. Their tables would not fit the board build, but
/// the two agree on the full-width forms of ASCII. `other` gives what stands for any other two-byte character.
fn from_double_byte(mut bytes: &[u8], other: fn(u16) -> char) -> Option<String> {
    let mut text = String::new();
    loop {
        let (c, rest) = match *bytes {
            [] => return Some(text),
            [ascii @ ..=0x7F, ref rest @ ..] => (ascii.into(), rest),
            [0xA1, 0xA1, ref rest @ ..] => ('\u{3000}', rest),
            [0xA1, 0xA2, ref rest @ ..] => ('、', rest),
            [0xA1, 0xA3, ref rest @ ..] => ('。', rest),
            // CP949's code and GBK's. Each is a rare sign in the other encoding.
            [0xA1, 0xA6 | 0xAD, ref rest @ ..] => ('…', rest),
            [0xA3, low @ 0xA1..=0xFE, ref rest @ ..] => (char::from_u32(0xFE60 + u32::from(low))?, rest),
            [high @ 0x81..=0xFE, low @ (0x40..=0x7E | 0x80..=0xFE), ref rest @ ..] => {
                (other(u16::from_be_bytes([high, low])), rest)
            }
            _ => return None,
        };
        text.push(c);
        bytes = rest;
    }
}

/// Lines from a pipe or a terminal, each handed over as soon as it is complete.
#[derive(Debug)]
pub struct Lines<R> {
    reader: R,
    limit: usize,
    /// What `code_units` says; known after the first read.
    units: Option<(usize, usize)>,
    after_return: bool,
}

impl<R: BufRead> Lines<R> {
    /// A line over `limit` bytes is an error of kind `InvalidData`; the next read goes on after the limit.
    pub fn new(reader: R, limit: usize) -> Self {
        Self { reader, limit, units: None, after_return: false }
    }

    fn read_line(&mut self) -> io::Result<Option<String>> {
        let (width, low) = match self.units {
            Some(units) => units,
            None => *self.units.insert(code_units(self.reader.fill_buf()?)),
        };
        let mut units = Vec::new();
        loop {
            let mut bytes = [0; 2];
            match self.reader.read_exact(&mut bytes[..width]) {
                Err(error) if error.kind() == io::ErrorKind::UnexpectedEof && units.is_empty() => return Ok(None),
                Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => break,
                result => result?,
            }
            let unit = u16::from_le_bytes([bytes[low], bytes[1 - low]]);
            match (unit, std::mem::replace(&mut self.after_return, unit == 0x0D)) {
                (0x0A, true) => {}
                (0x0A | 0x0D, _) => break,
                _ if units.len() == self.limit => {
                    let message = format!("a line is over the limit of {} characters", self.limit);
                    return Err(io::Error::new(io::ErrorKind::InvalidData, message));
                }
                _ => units.push(unit),
            }
        }
        let line = match width {
            2 => String::from_utf16_lossy(&units),
            _ => lossy(&units.iter().map(|&unit| unit as u8).collect::<Vec<_>>()),
        };
        Ok(Some(line.trim_start_matches('\u{FEFF}').trim_end_matches('\u{1A}').to_owned()))
    }
}

impl<R: BufRead> Iterator for Lines<R> {
    type Item = io::Result<String>;

    fn next(&mut self) -> Option<Self::Item> {
        self.read_line().transpose()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn saved_forms() -> Vec<Vec<u8>> {
        let utf16 = "\u{FEFF}a■\r\nb\r\n".encode_utf16();
        vec![
            "a■\nb\n".into(),
            "\u{FEFF}a■\r\nb\r\n".into(),
            "a■\rb\r".into(),
            utf16.clone().flat_map(u16::to_le_bytes).collect(),
            utf16.clone().flat_map(u16::to_be_bytes).collect(),
            utf16.skip(1).flat_map(u16::to_le_bytes).collect(),
        ]
    }

    #[test]
    fn every_saved_form_reads_alike() {
        for bytes in saved_forms() {
            assert_eq!(decode(&bytes).unwrap(), "a■\nb\n");
            assert_eq!(Lines::new(&bytes[..], 99).map(Result::unwrap).collect::<Vec<_>>(), ["a■", "b"]);
        }
        assert_eq!(decode(b"a\n\x1a\x1a").unwrap(), "a\n");
        assert_eq!(decode(b"\x89PNG\r\n"), None);
    }

    #[test]
    fn a_two_byte_character_is_one_character() {
        // A full-width star and space, an ellipsis, and a character whose second byte is a backslash.
        let bytes = b"\xA3\xAA\xA1\xA1\xA1\xAD\x81\x5C\r\n";
        assert_eq!(decode_lossy(bytes).unwrap(), "＊\u{3000}…\u{FFFD}\n");
        assert_eq!(Lines::new(&bytes[..], 99).next().unwrap().unwrap(), "＊\u{3000}…\u{FFFD}");
        assert_eq!(decode_drawing(bytes).unwrap(), "＊\u{3000}…\u{F815C}\n");
        assert_eq!(decode_drawing(b"caf\xE9\n"), None);
    }

    #[test]
    fn an_endless_line_is_refused() {
        assert!(Lines::new(io::BufReader::new(io::repeat(b'a')), 99).next().unwrap().is_err());
    }
}
