//! Cuts text into the words that are searched for, so that `UserSessions` is found by "session".
//!
//! A Qdrant collection holds hashes of their stems, so a change to a stem needs a reindex.

use std::borrow::Cow;
use std::sync::LazyLock;

use foldhash::HashSet;
use rust_stemmers::{Algorithm, Stemmer};
use unicode_normalization::UnicodeNormalization;

use crate::core::text::is_unspaced;
use crate::core::wording::name_words;

static STOP_WORDS: LazyLock<HashSet<&str>> = LazyLock::new(|| {
    let list = "a about an and are as at be by did do does for from has have how i in into is it \
        its me my of on or our s should that the their them there these they this to was we were \
        what when where which who whom whose why with would you your";
    list.split(' ').collect()
});

/// In lower case, without accents or stop words.
pub(super) fn words(text: &str) -> Vec<String> {
    let mut words = Vec::new();
    for word in without_accents(text).split(|character: char| !character.is_alphanumeric()) {
        let characters: Vec<char> = word.chars().collect();
        for run in characters.chunk_by(|a, b| is_unspaced(*a) == is_unspaced(*b)) {
            if run.first().copied().is_some_and(is_unspaced) {
                // With no spaces to go by, each pair of characters is a word.
                words.extend(run.windows(run.len().min(2)).map(String::from_iter));
            } else {
                words.extend(parts_and_whole(&String::from_iter(run)));
            }
        }
    }
    words
}

/// What the forms of an English word share: "charg" for "charges" and "charging".
pub(super) fn stem(word: &str) -> String {
    Stemmer::create(Algorithm::English).stem(word).into_owned()
}

fn without_accents(text: &str) -> Cow<'_, str> {
    if text.is_ascii() {
        return text.into();
    }
    let accents = '\u{300}'..='\u{36f}';
    let letters = text.nfkd().filter(|character| !accents.contains(character));
    letters.nfc().collect()
}

/// Each part of a name such as `UserSessions`, and the whole.
fn parts_and_whole(name: &str) -> Vec<String> {
    let mut words = name_words(name);
    if words.len() > 1 {
        words.push(name.to_lowercase());
    }
    words.retain(|word| !STOP_WORDS.contains(word.as_str()));
    words
}
