//! Small phrases that many messages share.

use std::fmt::Display;

/// "1 entry", "2 entries".
pub fn count(number: usize, noun: &str) -> String {
    if number == 1 {
        return format!("1 {noun}");
    }
    match noun.strip_suffix('y') {
        Some(stem) if !stem.ends_with(['a', 'e', 'o']) => format!("{number} {stem}ies"),
        _ => format!("{number} {noun}s"),
    }
}

/// "a, b and 3 more".
pub fn some_of(items: impl IntoIterator<Item = impl Display>, most: usize) -> String {
    let mut items = items.into_iter();
    let first = items.by_ref().take(most).map(|item| item.to_string());
    let shown = first.collect::<Vec<_>>().join(", ");
    match items.count() {
        0 => shown,
        rest => format!("{shown} and {rest} more"),
    }
}

/// The choices that `typed` could be a slip for, likeliest first.
pub fn near<'a>(
    typed: &str,
    choices: impl IntoIterator<Item = &'a str>,
    most: usize,
) -> Vec<&'a str> {
    let typed: String = typed.to_lowercase().chars().take(200).collect();
    let mut scored = Vec::new();
    for choice in choices {
        if let Some(distance) = distance(&typed, &choice.to_lowercase()) {
            scored.push((distance, choice));
        }
    }
    scored.sort_unstable();
    scored.dedup();
    scored.truncate(most);
    scored.into_iter().map(|(_, choice)| choice).collect()
}

/// How far a slip is from a choice. `None` if it is too far to be one.
fn distance(typed: &str, choice: &str) -> Option<usize> {
    let allowed_edits = (typed.chars().count() / 3).max(1);
    let length_gap = choice.len().abs_diff(typed.len());
    // Counting edits is slow, and one edit changes the length by four bytes at most.
    if length_gap <= allowed_edits * 4 {
        let edits = strsim::osa_distance(typed, choice);
        if edits <= allowed_edits {
            return Some(edits);
        }
    }
    let one_holds_the_other =
        typed.len().min(choice.len()) >= 3 && (choice.contains(typed) || typed.contains(choice));
    one_holds_the_other.then_some(allowed_edits + length_gap)
}

pub fn did_you_mean<'a>(typed: &str, choices: impl IntoIterator<Item = &'a str>) -> Option<String> {
    near(typed, choices, 1)
        .first()
        .map(|choice| format!("did you mean `{choice}`?"))
}

/// A value as one word of a command that the reader may paste.
pub fn shell_word(word: &str) -> String {
    let quoted = shlex::try_quote(word).map_or_else(|_| word.to_owned(), Into::into);
    if word.starts_with('-') {
        format!("-- {quoted}")
    } else {
        quoted
    }
}

/// Whether `word` is in a list that is written with spaces between its words.
pub fn is_one_of(list: &str, word: &str) -> bool {
    list.split_ascii_whitespace().any(|known| known == word)
}

/// The ASCII letters and digits of `text` in lower case, with a hyphen for each run of anything
/// else, and none at either end. It may be empty.
pub fn slug(text: &str, most: usize) -> String {
    let words = text.split(|c: char| !c.is_ascii_alphanumeric());
    let words: Vec<&str> = words.filter(|word| !word.is_empty()).collect();
    let mut slug = words.join("-").to_ascii_lowercase();
    slug.truncate(most);
    slug.trim_end_matches('-').to_owned()
}

/// The words of a name such as `Basket.unitTests`, in lower case.
pub fn name_words(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    let mut previous = ' ';
    for character in name.chars() {
        if character.is_uppercase() && previous.is_lowercase() {
            spaced.push(' ');
        }
        spaced.push(character);
        previous = character;
    }
    spaced
        .split([' ', '-', '_', '.'])
        .filter(|word| !word.is_empty())
        .map(str::to_lowercase)
        .collect()
}
