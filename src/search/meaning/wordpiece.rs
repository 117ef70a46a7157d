//! BERT's uncased tokenizer: text to the numbers of the word pieces that the model knows.
//!
//! The `tokenizers` crate does the same, but brings some sixty other crates into the build.

use foldhash::HashMap;
use unicode_general_category::{GeneralCategory as Category, get_general_category};
use unicode_normalization::UnicodeNormalization;

// The lines of `[UNK]`, `[CLS]` and `[SEP]` in the vocabulary.
const UNKNOWN: usize = 100;
const START: usize = 101;
const END: usize = 102;
/// Where sentence-transformers cuts the input of this model, `START` and `END` included.
const MAX_TOKENS: usize = 256;
/// A longer word is `UNKNOWN`.
const MAX_WORD_CHARACTERS: usize = 100;

pub(super) struct Tokenizer<'f> {
    /// Each piece's line in the vocabulary. One that continues a word starts with `##`.
    pieces: HashMap<&'f [u8], usize>,
}

impl<'f> Tokenizer<'f> {
    pub fn new(vocabulary: &'f [u8]) -> Self {
        let lines = vocabulary.split(|byte| *byte == b'\n');
        Self {
            pieces: lines.zip(0..).collect(),
        }
    }

    pub fn tokens(&self, text: &str) -> Vec<usize> {
        let text = normalised(text);
        let words = text.split_whitespace();
        let pieces = words.flat_map(|word| self.pieces_of(word).unwrap_or(vec![UNKNOWN]));
        let mut tokens = vec![START];
        tokens.extend(pieces.take(MAX_TOKENS - 2));
        tokens.push(END);
        tokens
    }

    /// Takes the longest known piece off the front, again and again. `None` if there is none.
    fn pieces_of(&self, word: &str) -> Option<Vec<usize>> {
        if word.chars().count() > MAX_WORD_CHARACTERS {
            return None;
        }
        let mut pieces = Vec::new();
        let mut rest = word.as_bytes();
        while !rest.is_empty() {
            let mark: &[u8] = if pieces.is_empty() { b"" } else { b"##" };
            let (piece, length) = (1..=rest.len()).rev().find_map(|length| {
                let spelling = [mark, &rest[..length]].concat();
                Some((*self.pieces.get(spelling.as_slice())?, length))
            })?;
            pieces.push(piece);
            rest = &rest[length..];
        }
        Some(pieces)
    }
}

/// In lower case, without accents, and with spaces around whatever is a word by itself.
fn normalised(text: &str) -> String {
    let mut spaced = String::new();
    for character in text.nfd().flat_map(char::to_lowercase) {
        if is_punctuation(character) || is_ideograph(character) {
            spaced.extend([' ', character, ' ']);
        } else if !is_dropped(character) {
            spaced.push(character);
        }
    }
    spaced
}

fn is_dropped(character: char) -> bool {
    match get_general_category(character) {
        Category::Control => !matches!(character, '\t' | '\n' | '\r'),
        Category::Format | Category::PrivateUse | Category::NonspacingMark => true,
        _ => character == char::REPLACEMENT_CHARACTER,
    }
}

/// To BERT, `$` and `+` are punctuation too.
fn is_punctuation(character: char) -> bool {
    let category = get_general_category(character).abbreviation();
    character.is_ascii_punctuation() || category.starts_with('P')
}

/// Chinese characters, as BERT lists them. Kana and Hangul are not among them.
fn is_ideograph(character: char) -> bool {
    matches!(
        u32::from(character),
        0x3400..=0x4DBF
            | 0x4E00..=0x9FFF
            | 0xF900..=0xFAFF
            | 0x20000..=0x2A6DF
            | 0x2A700..=0x2CEAF
            | 0x2F800..=0x2FA1F
    )
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    const VOCABULARY: &str = "a\n##a\ne\n##e\nae\n.\n語";

    proptest! {
        #![proptest_config(crate::properties::seeded())]

        #[test]
        fn tokens_fit_the_model_however_the_text_is_composed(
            text in prop_oneof![any::<String>(), "[aAeé .語\u{301}\u{ad}\t]{0,600}"],
        ) {
            let tokenizer = Tokenizer::new(VOCABULARY.as_bytes());
            let tokens = tokenizer.tokens(&text);
            prop_assert!(tokens.len() <= MAX_TOKENS);
            prop_assert_eq!((tokens[0], tokens[tokens.len() - 1]), (START, END));
            prop_assert_eq!(tokenizer.tokens(&text.nfc().collect::<String>()), tokens);
        }
    }
}
