//! Text in any script, spelled with the characters that a display has.

/// The letters of a Hangul syllable in the Revised Romanization, in Unicode's order.
const INITIALS: &str = "g kk n d tt r m b pp s ss  j jj ch k t p h";
const VOWELS: &str = "a ae ya yae eo e yeo ye o wa wae oe yo u wo we wi yu eu ui i";
const FINALS: &str = " g kk gs n nj nh d l lg lm lb ls lt lp lh m b bs s ss ng j ch k t p h";

/// The numbers of a Hangul syllable's initial, vowel and final. A final of 0 is none.
pub fn hangul_letters(c: char) -> Option<[usize; 3]> {
    let index = ('가'..='힣').contains(&c).then(|| c as usize - '가' as usize)?;
    Some([index / 588, index / 28 % 21, index % 28])
}

/// Different texts stay different: a Hangul syllable is romanized with a capital, and any other character that cannot
/// be shown becomes its number, as in `[96F7]`.
pub fn spell(text: &str, can_show: fn(char) -> bool) -> String {
    let mut spelled = String::new();
    for c in text.chars() {
        if can_show(c) {
            spelled.push(c);
        } else if let Some(letters) = hangul_letters(c) {
            let start = spelled.len();
            for (table, index) in [INITIALS, VOWELS, FINALS].into_iter().zip(letters) {
                spelled.extend(table.split(' ').nth(index));
            }
            spelled[start..=start].make_ascii_uppercase();
        } else {
            spelled += &format!("[{:X}]", u32::from(c));
        }
    }
    spelled
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn hangul_is_romanized_and_other_characters_are_numbered() {
        assert_eq!(spell("점심 안녕 2 雷é", |c| c.is_ascii()), "JeomSim AnNyeong 2 [96F7][E9]");
    }

    #[test]
    fn no_two_syllables_are_spelled_alike() {
        let spelled: BTreeSet<_> = ('가'..='힣').map(|c| spell(&c.to_string(), |_| false)).collect();
        assert_eq!(spelled.len(), 11_172);
    }
}
