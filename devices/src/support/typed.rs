//! Values as people type them.

/// Turns what an input method types (full-width letters, digits, commas and spaces) into ASCII.
pub fn narrow(text: &str) -> String {
    let narrow_one = |c: char| match c {
        '\u{FF01}'..='\u{FF5E}' => char::from((c as u32 - 0xFEE0) as u8),
        '、' => ',',
        '。' => '.',
        '\u{A0}' | '\u{3000}' => ' ',
        _ => c,
    };
    text.chars().filter(|c| !matches!(c, '\u{FEFF}' | '\u{200B}')).map(narrow_one).collect()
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
        assert_eq!(parse_size("１６X9"), Ok((16, 9)));
    }
}
