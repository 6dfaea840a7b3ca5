//! Users' text on its way to a terminal.

use std::path::Path;

/// Users' text, safe for a terminal: control characters are spelled out, and a long text is cut.
pub fn printable(text: &str) -> String {
    let mut safe = String::new();
    for (count, c) in text.chars().enumerate() {
        match c {
            _ if count == 200 => return safe + "...",
            '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}' => safe.extend(c.escape_unicode()),
            _ if c.is_control() => safe.extend(c.escape_default()),
            _ => safe.push(c),
        }
    }
    safe
}

/// A path, safe for a terminal.
pub fn shown(path: &Path) -> String {
    printable(&path.to_string_lossy())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn control_characters_are_spelled_out() {
        assert_eq!(printable("a\x1b[2J\n雷"), "a\\u{1b}[2J\\n雷");
    }
}
