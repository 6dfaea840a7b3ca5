//! Shortens a long name so that it still differs from the others in its list.

/// No display shows more characters of a name.
const LONGEST: usize = 48;
const SHORTEST: usize = 6;

/// The start of `name`, and the place where it parts from the most similar of `others`. `..` stands for the gap.
pub fn shorten(name: &str, others: &[String], fits: &dyn Fn(&str) -> bool) -> String {
    if fits(name) {
        return name.to_owned();
    }
    let chars: Vec<char> = name.chars().collect();
    let common = |other: &String| name.chars().zip(other.chars()).take_while(|(a, b)| a == b).count();
    let differs_at = others.iter().filter(|other| *other != name).map(common).max().unwrap_or(0);
    let mut short = name.to_owned();
    for kept in (SHORTEST..chars.len().min(LONGEST)).rev() {
        let head = if differs_at < kept { kept } else { kept / 3 };
        let tail = kept - head;
        let tail_start = differs_at.saturating_sub(tail / 2).min(chars.len() - tail);
        short = chars[..head].iter().chain(&['.'; 2]).chain(&chars[tail_start..][..tail]).collect();
        if fits(&short) {
            break;
        }
    }
    short
}

#[cfg(test)]
mod tests {
    use super::*;

    fn for_lcd(names: &[&str]) -> Vec<String> {
        let all: Vec<_> = names.iter().map(|name| name.to_string()).collect();
        names.iter().map(|name| shorten(name, &all, &|text| text.len() <= 14)).collect()
    }

    #[test]
    fn names_keep_the_part_in_which_they_differ() {
        assert_eq!(for_lcd(&["short", "a name of its own kind"]), ["short", "a name of it.."]);
        assert_eq!(for_lcd(&["before the lunch 1", "before the lunch 2"]), ["befo.. lunch 1", "befo.. lunch 2"]);
        let middle = for_lcd(&["the class of monday in room 12", "the class of friday in room 12"]);
        assert_eq!(middle, ["the .. of mond", "the .. of frid"]);
    }
}
