//! Which of the entries' words a typed word may stand for.
//!
//! In order of trust: another form of it, a word that it begins, a name that holds it, the two
//! words that it runs together, and a word that it misspells. The last two are guesses, and are
//! tried only for a word that is nothing else.

use std::collections::BTreeMap;

use foldhash::HashMap;

use super::terms::stem;

// How much each kind of match counts, where another form of the word counts 1.
const PREFIX: f64 = 0.6;
const PART_OF_A_NAME: f64 = 0.5;
const MISSPELT: f64 = 0.5;

// Shorter words than these would match by chance.
const MIN_PREFIX_LETTERS: usize = 3;
const MIN_PART_LETTERS: usize = 4;
const MIN_LETTERS_FOR_ONE_SLIP: usize = 4;
const MIN_LETTERS_FOR_TWO_SLIPS: usize = 8;
/// Anything longer is no word that a person typed, and is slow to guess at.
const MAX_LETTERS_TO_GUESS: usize = 60;

/// The share of their pairs of letters that two words need in common to be worth showing.
const MIN_LIKENESS: f64 = 0.4;

pub(super) struct Vocabulary<'d> {
    /// Sorted, so that equal scores are always added up in one order.
    known: BTreeMap<&'d str, Known>,
}

struct Known {
    stem: String,
    /// Whether an id, a tag or a location has it. Those often run words together.
    is_name: bool,
}

/// The known words that one typed word is taken for.
#[derive(Default)]
pub(super) struct Reading<'d> {
    /// Those with its stem.
    pub forms: Vec<&'d str>,
    /// Others, each with how much it counts.
    pub variants: Vec<(&'d str, f64)>,
    /// The likeliest word, if the typed one is taken for a slip.
    pub correction: Option<&'d str>,
}

impl<'d> Vocabulary<'d> {
    /// Each word comes with whether it stands in a name. They may repeat.
    pub fn new(words: impl Iterator<Item = (&'d str, bool)>) -> Self {
        let mut distinct: HashMap<&str, bool> = HashMap::default();
        for (word, is_name) in words {
            *distinct.entry(word).or_default() |= is_name;
        }
        let mut known = BTreeMap::new();
        for (word, is_name) in distinct {
            let stem = stem(word);
            known.insert(word, Known { stem, is_name });
        }
        Self { known }
    }

    /// One reading, or two if `typed` runs two words together.
    pub fn read(&self, typed: &str) -> Vec<Reading<'d>> {
        let reading = self.as_spelt(typed);
        let is_known = !reading.forms.is_empty() || !reading.variants.is_empty();
        if is_known || letters(typed) > MAX_LETTERS_TO_GUESS {
            return vec![reading];
        }
        match self.split(typed) {
            Some((head, tail)) => vec![self.as_spelt(head), self.as_spelt(tail)],
            None => vec![self.as_misspelt(typed)],
        }
    }

    /// The words that merely look like `typed`, for when nothing matches.
    pub fn lookalikes(&self, typed: &str) -> Reading<'d> {
        let mut reading = Reading::default();
        for word in self.known.keys() {
            let likeness = strsim::sorensen_dice(typed, word);
            if likeness >= MIN_LIKENESS {
                reading.variants.push((word, likeness));
            }
        }
        reading
    }

    fn as_spelt(&self, typed: &str) -> Reading<'d> {
        let typed_stem = stem(typed);
        let may_be_prefix = letters(typed) >= MIN_PREFIX_LETTERS;
        // By its stem, "charging" finds `cardcharges`.
        let mut parts = vec![typed, &typed_stem];
        parts.retain(|part| letters(part) >= MIN_PART_LETTERS);

        let mut reading = Reading::default();
        for (word, known) in &self.known {
            if known.stem == typed_stem {
                reading.forms.push(word);
            } else if may_be_prefix && word.starts_with(typed) {
                reading.variants.push((word, PREFIX));
            } else if known.is_name && parts.iter().any(|part| word.contains(part)) {
                reading.variants.push((word, PART_OF_A_NAME));
            }
        }
        reading
    }

    /// "checkout" and "service" for "checkoutservice", if both are known.
    fn split<'t>(&self, typed: &'t str) -> Option<(&'t str, &'t str)> {
        let mut halves = typed.char_indices().map(|(at, _)| typed.split_at(at));
        halves.rfind(|(head, tail)| {
            letters(head).min(letters(tail)) >= MIN_PREFIX_LETTERS
                && self.known.contains_key(head)
                && !self.as_spelt(tail).forms.is_empty()
        })
    }

    fn as_misspelt(&self, typed: &str) -> Reading<'d> {
        let typed_stem = stem(typed);
        let mut close = Vec::new();
        for (word, known) in &self.known {
            // Stems are compared too, since "pasword" is two letters from "passwords".
            let slips = count_slips(typed, word).or_else(|| count_slips(&typed_stem, &known.stem));
            close.extend(slips.map(|slips| (slips, *word, &known.stem)));
        }
        let Some(&(fewest_slips, correction, _)) = close.iter().min() else {
            return Reading::default();
        };
        close.retain(|(slips, ..)| *slips == fewest_slips);

        let mut reading = Reading {
            correction: Some(correction),
            ..Reading::default()
        };
        for (word, known) in &self.known {
            if close.iter().any(|(.., stem)| **stem == known.stem) {
                reading.variants.push((word, MISSPELT));
            }
        }
        reading
    }
}

/// `None` if there are too many for `typed` to be a misspelling of `word`.
fn count_slips(typed: &str, word: &str) -> Option<usize> {
    let allowed = match letters(typed) {
        MIN_LETTERS_FOR_TWO_SLIPS.. => 2,
        MIN_LETTERS_FOR_ONE_SLIP.. => 1,
        _ => return None,
    };
    // People seldom mistype a first letter, and "cart" is no slip for "part".
    let starts_alike = word.chars().next() == typed.chars().next();
    if !starts_alike || letters(word).abs_diff(letters(typed)) > allowed {
        return None;
    }
    Some(strsim::osa_distance(typed, word)).filter(|slips| *slips <= allowed)
}

fn letters(word: &str) -> usize {
    word.chars().count()
}
