//! Finds any of thousands of spellings in one pass over a text, as whole words outside comments.

use foldhash::HashMap;

use crate::core::wording::name_words;
use crate::syntax::declarations::is_comment;

/// How far back the start of a line is looked for. A longer line is generated, and no comment.
const MAX_COMMENT_BYTES: usize = 400;

/// Each spelling is filed under its longest word, so that a text is read word by word.
pub struct Spellings<'s> {
    by_word: HashMap<&'s [u8], Vec<Filed<'s>>>,
    /// For each first byte, a bit for each length that a filed word has. It spares most lookups.
    lengths: [u64; 256],
}

struct Filed<'s> {
    /// Its position among the spellings that were given.
    position: usize,
    spelling: &'s [u8],
    /// Where in it the word starts.
    word_start: usize,
}

const IS_IN_WORD: [bool; 256] = {
    let mut table = [false; 256];
    let mut byte = 0;
    while byte < 256 {
        table[byte] = (byte as u8).is_ascii_alphanumeric() || byte as u8 == b'_';
        byte += 1;
    }
    table
};

fn is_in_word(byte: u8) -> bool {
    IS_IN_WORD[usize::from(byte)]
}

fn length_bit(word: &[u8]) -> u64 {
    1 << word.len().min(63)
}

/// Each word of a text, with where it starts.
fn words(text: &[u8]) -> impl Iterator<Item = (usize, &[u8])> {
    let mut end = 0;
    std::iter::from_fn(move || {
        let start = end + text[end..].iter().position(|&byte| is_in_word(byte))?;
        let length = text[start..].iter().position(|&byte| !is_in_word(byte));
        end = length.map_or(text.len(), |length| start + length);
        Some((start, &text[start..end]))
    })
}

impl<'s> Spellings<'s> {
    pub fn new(spellings: impl IntoIterator<Item = &'s str>) -> Self {
        let mut by_word: HashMap<&[u8], Vec<Filed<'_>>> = HashMap::default();
        let mut lengths = [0; 256];
        for (position, spelling) in spellings.into_iter().map(str::as_bytes).enumerate() {
            if let Some((word_start, word)) = words(spelling).max_by_key(|(_, word)| word.len()) {
                lengths[usize::from(word[0])] |= length_bit(word);
                by_word.entry(word).or_default().push(Filed {
                    position,
                    spelling,
                    word_start,
                });
            }
        }
        Self { by_word, lengths }
    }

    /// Calls `found` with the position of a spelling and its offset in the text, for each place.
    pub fn find(&self, text: &[u8], mut found: impl FnMut(usize, usize)) {
        for (start, word) in words(text) {
            if self.lengths[usize::from(word[0])] & length_bit(word) == 0 {
                continue;
            }
            for filed in self.by_word.get(word).into_iter().flatten() {
                if let Some(start) = start.checked_sub(filed.word_start)
                    && stands_at(text, start, filed.spelling)
                    && !is_in_comment(text, start)
                {
                    found(filed.position, start);
                }
            }
        }
    }

    pub fn is_any_in(&self, text: &[u8]) -> bool {
        let mut is_found = false;
        self.find(text, |_, _| is_found = true);
        is_found
    }
}

/// Whole, and not as `dry-run` stands in `no-dry-running`.
fn stands_at(text: &[u8], start: usize, spelling: &[u8]) -> bool {
    let Some(after) = text[start..].strip_prefix(spelling) else {
        return false;
    };
    let goes_on = after
        .first()
        .is_some_and(|&next| is_in_word(next) || (next == b'-' && spelling.contains(&b'-')));
    !goes_on && !text[..start].last().is_some_and(|&last| is_in_word(last))
}

fn is_in_comment(text: &[u8], offset: usize) -> bool {
    let reach = &text[offset.saturating_sub(MAX_COMMENT_BYTES)..offset];
    let line = match memchr::memrchr(b'\n', reach) {
        Some(end) => &reach[end + 1..],
        None if reach.len() == offset => reach,
        None => return false,
    };
    // A quote before the marks may mean that they are inside a string.
    let code = line
        .split(|byte| b"\"'`".contains(byte))
        .next()
        .unwrap_or(line);
    is_comment(line)
        || code
            .windows(4)
            .any(|marks| marks == b" // " || marks == b"  # ")
}

/// The forms from which libraries make the name of a flag, a variable or a key.
pub fn other_spellings(name: &str) -> Vec<String> {
    let words = name_words(name);
    let capital = |word: &String| {
        let (first, rest) = word.split_at_checked(1).unwrap_or_default();
        first.to_ascii_uppercase() + rest
    };
    let mut forms = vec![
        words.join("-"),
        words.join("_"),
        words.join("."),
        words.join("_").to_ascii_uppercase(),
        words.iter().map(capital).collect(),
        (words.iter().take(1).cloned())
            .chain(words.iter().skip(1).map(capital))
            .collect(),
    ];
    forms.sort();
    forms.dedup();
    forms
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_whole_words_outside_comments_are_found() {
        let spellings = Spellings::new(["max_size", "dry-run", "a/cart.json"]);
        let is_in = |text: &str| spellings.is_any_in(text.as_bytes());
        for text in [
            "x.max_size",
            "'--dry-run'",
            "open(\"b/a/cart.json\")",
            "\"a // max_size\"",
        ] {
            assert!(is_in(text), "{text}");
        }
        for text in [
            "max_sizes",
            "dry-run-all",
            "ba/cart.json",
            " # max_size",
            "f(); // max_size",
        ] {
            assert!(!is_in(text), "{text}");
        }
    }
}
