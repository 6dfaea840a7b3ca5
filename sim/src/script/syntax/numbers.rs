//! Finds a text, but not as a part of a longer number: "Count: 1" is not in "Count: 10".

/// `columns` is the width of a display whose lines are joined. A number does not go on in the next line.
pub fn contains_whole(value: &str, text: &str, columns: Option<usize>) -> bool {
    let line_starts: Vec<_> =
        columns.iter().flat_map(|&columns| value.char_indices().step_by(columns)).map(|(at, _)| at).collect();
    let around = |at: usize| {
        let start = line_starts.iter().rfind(|&&start| start <= at).copied().unwrap_or(0);
        let end = line_starts.iter().find(|&&start| start > at).copied().unwrap_or(value.len());
        (&value.as_bytes()[start..at], &value.as_bytes()[at..end])
    };
    // Not `match_indices`, since a good place may overlap a bad one.
    let mut from = 0;
    while let Some(start) = value[from..].find(text).map(|found| from + found) {
        let (first, last) = (around(start), around(start + text.len()));
        let cuts_number = is_inside(first) || follows_minus(first) || is_inside(last) || is_inside_hex(text, last.1);
        if text.is_empty() || !cuts_number {
            return true;
        }
        from = value.ceil_char_boundary(start + 1);
    }
    false
}

fn is_inside(sides: (&[u8], &[u8])) -> bool {
    matches!(
        sides,
        ([.., b'0'..=b'9'], [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..]) | ([.., b'0'..=b'9', b'.'], [b'0'..=b'9', ..])
    )
}

/// After a word, a number or another dash, as in a date, a dash is no sign.
fn follows_minus(sides: (&[u8], &[u8])) -> bool {
    matches!(sides, ([b'-'] | [.., b' ' | b'\t' | b'\n' | b':' | b'=' | b'(' | b'[' | b',', b'-'], [b'0'..=b'9', ..]))
}

fn is_inside_hex(text: &str, after: &[u8]) -> bool {
    let before_digits = text.trim_end_matches(|c: char| c.is_ascii_hexdigit());
    before_digits.len() < text.len()
        && before_digits.ends_with("0x")
        && after.first().is_some_and(u8::is_ascii_hexdigit)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn only_a_whole_number_counts() {
        for (value, text) in
            [("n: 10", "n: 1"), ("21 s", "1 s"), ("1.5", "1"), ("1.5", "5"), ("t=-5", "5"), ("0x1f", "0x1")]
        {
            assert!(!contains_whole(value, text, None), "{text} in {value}");
        }
        let whole = [
            ("n: 1.", "n: 1"),
            ("11 1 1", "1 1"),
            ("3-5", "5"),
            ("1,2", "1"),
            ("1.mp3", "1"),
            ("n10", "n"),
            ("5개", "5"),
        ];
        for (value, text) in whole {
            assert!(contains_whole(value, text, None), "{text} in {value}");
        }
    }

    #[test]
    fn a_number_ends_with_its_line_of_a_display() {
        assert!(["12", "34", "1234"].iter().all(|text| contains_whole("▒ 1234 ▒", text, Some(4))));
        assert!(!contains_whole("▒ 1234 ▒", "23", Some(4)));
    }

    proptest! {
        #[test]
        fn a_number_is_found_in_itself_alone(shown in -200..200, wanted in -200..200_i32, unit in "( ms|개|\\.|)") {
            let is_found = contains_whole(&format!("n = {shown}{unit}"), &wanted.to_string(), None);
            prop_assert_eq!(is_found, shown == wanted);
        }
    }
}
