//! From bytes to text, by encoding_rs and chardetng: line ends and size limits are all that is ours.

#[cfg(feature = "command")]
mod legacy;
#[cfg(feature = "command")]
mod lines;

use std::fs::File;
use std::io::Read;
use std::path::Path;

use encoding_rs::UTF_8;
#[cfg(feature = "command")]
pub use legacy::{OutputDecoder, Region, decode_drawing, decode_output};
#[cfg(feature = "command")]
pub use lines::Lines;

use crate::printable::shown;

/// Why a decoder has refused a file, and the remedy.
pub const NOT_TEXT: &str = "not UTF-8 text, nor UTF-16 with a byte-order mark. Save it as UTF-8";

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

/// Decodes UTF-8, or what a byte-order mark names, and turns every kind of line end into `\n`.
pub fn decode(bytes: &[u8]) -> Option<String> {
    let (text, _, had_errors) = UTF_8.decode(bytes);
    tidy(&text).filter(|_| !had_errors)
}

/// Like [`decode`], for a file whose comments may be in any encoding: what is not UTF-8 becomes U+FFFD.
pub fn decode_lossy(bytes: &[u8]) -> Option<String> {
    tidy(&UTF_8.decode(bytes).0)
}

/// None if it has a NUL, as binary files do, and UTF-16 without its mark.
fn tidy(text: &str) -> Option<String> {
    // DOS editors and XMODEM pad the end of a file with Ctrl-Z.
    let text = text.trim_start_matches('\u{FEFF}').trim_end_matches(['\u{1A}', '\0']);
    (!text.contains('\0')).then(|| text.replace("\r\n", "\n").replace('\r', "\n"))
}

#[cfg(all(test, feature = "command"))]
mod tests {
    use super::*;

    fn saved_forms() -> Vec<Vec<u8>> {
        let utf16 = "\u{FEFF}a■\r\nb\r\n".encode_utf16();
        vec![
            "a■\nb\n".into(),
            "\u{FEFF}a■\r\nb\r\n".into(),
            "a■\rb\r".into(),
            utf16.clone().flat_map(u16::to_le_bytes).collect(),
            utf16.flat_map(u16::to_be_bytes).collect(),
        ]
    }

    #[test]
    fn every_saved_form_reads_alike() {
        for bytes in saved_forms() {
            for decoder in [decode, decode_lossy, decode_drawing] {
                assert_eq!(decoder(&bytes).unwrap(), "a■\nb\n");
            }
            assert_eq!(Lines::new(&bytes[..], 99).map(Result::unwrap).collect::<Vec<_>>(), ["a■", "b"]);
        }
        assert_eq!(decode(b"a\n\x1a\x1a").unwrap(), "a\n");
    }

    #[test]
    fn what_could_be_anything_is_refused() {
        let unmarked: Vec<_> = "ab\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
        assert_eq!((decode(b"\x89PNG\r\n"), decode_lossy(&unmarked), decode_drawing(&unmarked)), (None, None, None));
        assert_eq!(Lines::new(&unmarked[..], 99).next().unwrap().unwrap_err().to_string(), NOT_TEXT);
    }

    #[test]
    fn a_two_byte_character_is_one_character() {
        // A full-width star and space, GBK's and CP949's ellipsis, and a character whose second byte is a backslash.
        let bytes = b"\xA3\xAA\xA1\xA1\xA1\xAD\xA1\xA6\x81\x5C\r\n";
        assert_eq!(decode_drawing(bytes).unwrap(), "＊\u{3000}……乗\n");
        assert_eq!(Lines::new(&bytes[..], 99).next().unwrap().unwrap(), "＊\u{3000}……乗");
    }

    #[test]
    fn a_comment_in_another_encoding_leaves_the_other_lines_alone() {
        let bytes = [b"# \xC1\xF6\n", "준비".as_bytes()].concat();
        assert_eq!(decode_lossy(&bytes).unwrap(), "# \u{FFFD}\u{FFFD}\n준비");
        let lines: Vec<_> = Lines::unicode(&bytes[..], 99).map(Result::unwrap).collect();
        assert_eq!(lines, ["# \u{FFFD}\u{FFFD}", "준비"]);
    }

    #[test]
    fn an_endless_line_is_refused() {
        let endless = std::io::BufReader::new(std::io::repeat(b'a'));
        assert!(Lines::new(endless, 99).next().unwrap().is_err());
    }

    #[test]
    fn each_line_of_output_has_its_own_encoding_and_may_come_in_parts() {
        let bytes = [b"\xC1\xD8\xBA\xF1 1\n", "준비 2\n".as_bytes(), b"\xBD\xC3\xC0\xDB"].concat();
        assert_eq!(decode_output(&bytes, Region::Korea), "준비 1\n준비 2\n시작");
        assert_eq!(decode_output(b"\xBF\xAA\xCA\xBC", Region::China), "开始");
        for cut in 0..bytes.len() {
            let mut decoder = OutputDecoder::new(Region::Korea);
            let text = decoder.push(&bytes[..cut]) + &decoder.push(&bytes[cut..]);
            assert_eq!(text, "준비 1\n준비 2\n시작", "{cut}");
        }
    }
}
