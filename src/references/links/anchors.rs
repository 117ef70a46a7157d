//! The fragments that lead somewhere in a page.

use foldhash::{HashMap, HashSet};

use crate::core::wording::is_one_of;
use crate::references::pages::Page;
use crate::syntax::markdown::slug;
use crate::syntax::markup::AnchorKind;

/// Those that browsers and forges give every page.
const ON_EVERY_PAGE: &str = "top _top readme start-of-content readme-ov-file";

pub(super) struct Anchors {
    /// As GitHub has them, in lower case.
    exact: HashSet<String>,
    /// The letters and digits of each id that any renderer may make.
    loose: HashSet<String>,
}

impl Anchors {
    pub fn of(page: &Page) -> Self {
        let mut exact = Numbered::new("-");
        let mut loose = Numbered::new("");
        for anchor in &page.parts.anchors {
            if anchor.kind == AnchorKind::Id {
                exact.ids.insert(comparable(&anchor.text));
                loose.ids.insert(slug::letters(&anchor.text));
                continue;
            }
            exact.add(slug::github(&anchor.text));
            exact.ids.insert(slug::github(anchor.text.trim()));
            for spelling in loose_spellings(&anchor.text) {
                loose.add(spelling);
            }
        }
        Self {
            exact: exact.ids,
            loose: loose.ids,
        }
    }

    pub fn has(&self, fragment: &str) -> bool {
        needs_no_anchor(fragment) || self.exact.contains(&comparable(fragment))
    }

    /// Whether it would lead somewhere under some generator's rules for punctuation and accents.
    pub fn has_loosely(&self, fragment: &str) -> bool {
        // MkDocs numbers a heading with no Latin letters as `_1`, and keeps `__` for its own ids.
        let is_made_up = fragment
            .strip_prefix('_')
            .is_some_and(|rest| rest.starts_with('_') || rest.parse::<usize>().is_ok());
        self.has(fragment) || is_made_up || self.loose.contains(&slug::letters(fragment))
    }
}

/// Ids, of which a repeated one gets a number.
struct Numbered {
    separator: &'static str,
    ids: HashSet<String>,
    repeats: HashMap<String, usize>,
}

impl Numbered {
    fn new(separator: &'static str) -> Self {
        Self {
            separator,
            ids: HashSet::default(),
            repeats: HashMap::default(),
        }
    }

    fn add(&mut self, id: String) {
        let repeats = self.repeats.entry(id.clone()).or_default();
        self.ids.insert(match *repeats {
            0 => id,
            number => format!("{id}{}{number}", self.separator),
        });
        *repeats += 1;
    }
}

fn loose_spellings(title: &str) -> HashSet<String> {
    let letters = slug::letters(title);
    let words = title.split_whitespace();
    let without_emoji: String = words
        .filter(|word| !(word.starts_with(':') && word.ends_with(':')))
        .collect();
    HashSet::from_iter([
        slug::letters(&slug::python_markdown(title)),
        slug::letters(&without_emoji),
        slug::letters(&title.replace('&', "and")),
        // Docutils, Pandoc and kramdown start an id at the first letter.
        letters.trim_start_matches(char::is_numeric).to_owned(),
        letters,
    ])
}

/// GitHub keeps the invisible marks of an emoji in an id, and puts a prefix before each.
fn comparable(id: &str) -> String {
    let mut id = id.trim_start_matches("user-content-").to_lowercase();
    id.retain(|character| character.is_ascii() || character.is_alphanumeric());
    id
}

/// Lines, quoted text, the routes of a script, rustdoc's methods, and what a template has yet to
/// fill in.
fn needs_no_anchor(fragment: &str) -> bool {
    let names_lines = fragment
        .strip_prefix('L')
        .is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()));
    fragment.is_empty()
        || names_lines
        || is_one_of(ON_EVERY_PAGE, &fragment.to_lowercase())
        || fragment.starts_with("method.")
        || fragment.starts_with(['/', '!', '^'])
        || fragment.contains(['=', '{', '$', '<'])
}
