//! Values as people type them.

/// Turns what an input method or a word processor types (full-width characters, `…`) into ASCII, and drops the
/// characters that an editor does not show.
pub fn narrow(text: &str) -> String {
    let mut plain = String::with_capacity(text.len());
    for c in text.chars() {
        match c {
            '\u{FF01}'..='\u{FF5E}' => plain.push(char::from((c as u32 - 0xFEE0) as u8)),
            '、' => plain.push(','),
            '。' | '｡' => plain.push('.'),
            '‥' => plain.push_str(".."),
            '…' | '⋯' => plain.push_str("..."),
            // The empty Braille pattern and the Hangul fillers are used as spaces.
            '\u{A0}' | '\u{3000}' | '\u{2800}' | '\u{3164}' | '\u{FFA0}' => plain.push(' '),
            _ if is_invisible(c) => {}
            _ => plain.push(c),
        }
    }
    plain
}

/// The soft hyphen, and Unicode's marks for joining, direction, variants and tags.
fn is_invisible(c: char) -> bool {
    matches!(
        c as u32,
        0xAD | 0x34F | 0x61C | 0x180B..=0x180F | 0x200B..=0x200F | 0x202A..=0x202E | 0x2060..=0x206F
            | 0xFE00..=0xFE0F | 0xFEFF | 0xFFF9..=0xFFFB | 0xE0000..=0xE0FFF
    )
}

/// A whole number: decimal, or with `0x` or `0b`.
pub fn parse_number(text: &str) -> Option<i64> {
    let digits = narrow(text).trim().to_ascii_lowercase();
    match digits.split_at_checked(2) {
        Some(("0x", hex)) => i64::from_str_radix(hex, 16).ok(),
        Some(("0b", binary)) => i64::from_str_radix(binary, 2).ok(),
        _ => digits.parse().ok(),
    }
}

/// Parses `COLUMNSxROWS`, for `--size`.
pub fn parse_size(text: &str) -> Result<(usize, usize), String> {
    narrow(text)
        .split_once(['x', 'X', '×', '*'])
        .and_then(|(columns, rows)| Some((columns.trim().parse().ok()?, rows.trim().parse().ok()?)))
        .ok_or_else(|| "write it as COLUMNSxROWS, such as 16x12".to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn typed_forms_become_ascii() {
        assert_eq!(narrow("ｒ\u{3000}１２，３"), "r 12,3");
        assert_eq!(narrow("\u{200E}a…\u{2060}‥\u{3164}\u{AD}b\u{202C}"), "a..... b");
        assert_eq!(parse_size("１６X9"), Ok((16, 9)));
    }
}
