//! Lets a test see which words a view uses, and try another word in one's place.

use std::cell::{Cell, RefCell};
use std::collections::BTreeSet;

use super::{Language, Word};

thread_local! {
    /// The words of this language that have been looked up.
    pub static USED: RefCell<(Language, BTreeSet<Word>)> = RefCell::default();
    /// The second word is given when the first is looked up.
    pub static REPLACED: Cell<Option<(Word, Word)>> = const { Cell::new(None) };
}

pub(super) fn note(language: Language, word: Word) -> Word {
    let word = REPLACED.get().filter(|(old, _)| *old == word).map_or(word, |(_, new)| new);
    USED.with_borrow_mut(|(watched, used)| *watched == language && used.insert(word));
    word
}
