//! Whether a passage speaks of the past, in which case it may rightly name what is gone.

use std::ops::Range;

use super::{Kind, Mention};
use crate::core::text;
use crate::syntax::markup::{Passage, PassageKind};

/// Phrases which say that something is gone or going. Each matches from the start of a word.
const GONE: [&str; 33] = [
    "removed",
    "removal",
    "deprecat",
    "renamed",
    "replaced ",
    "replaces ",
    "replace with ",
    "replacement ",
    "no longer ",
    "formerly ",
    "former ",
    "previously ",
    "obsolete",
    "superseded ",
    "supersedes ",
    "dropped ",
    "retired ",
    "discontinued ",
    "deleted in ",
    "was deleted ",
    "were deleted ",
    "used to be ",
    "legacy ",
    "older version",
    "earlier version",
    "previous version",
    "prior to ",
    "in favor of ",
    "in favour of ",
    "anymore ",
    "old ",
    "historical",
    "moved ",
];
/// In a heading, these too make all that is below it a matter of the past.
const PAST_SECTIONS: [&str; 17] = [
    "migrating ",
    "migration ",
    "migrate from ",
    "upgrading ",
    "upgrade ",
    "breaking ",
    "changelog ",
    "change log ",
    "history ",
    "what s new ",
    "release notes ",
    "changes ",
    "before ",
    "backward",
    "previous ",
    "lessons ",
    "problem statement ",
];
/// Phrases which say that a file is the reader's to make, or is made by running something.
const MADE_LATER: [&str; 9] = [
    "create ",
    "creates ",
    "created ",
    "generate",
    "your ",
    "touch ",
    "mkdir ",
    "written to ",
    "save ",
];
/// Phrases with which a page's opening says that all of it is out of date.
const OUTDATED: [&str; 12] = [
    "deprecated ",
    "obsolete ",
    "outdated ",
    "out of date ",
    "superseded ",
    "archived ",
    "no longer ",
    "historical",
    "has been removed ",
    "was removed ",
    "were removed ",
    "not maintained ",
];
/// How many lines of a block, on either side of a name, may say that it is the old way.
const NEARBY_LINES: usize = 4;

/// What earlier passages say about the later ones.
pub(super) struct Tense<'t> {
    text: &'t str,
    /// The level of the outermost open heading that is about the past.
    past_section: Option<usize>,
    /// The level of the latest heading, and whether anything has followed it.
    level: usize,
    is_section_start: bool,
    /// The latest paragraph, which introduces the lists, tables and blocks after it.
    introduction: Words,
    /// The same for the rows of a table.
    header: Words,
}

/// The prose of a text in lower case, with a space on either side of each word.
#[derive(Clone, Default)]
struct Words(String);

impl Words {
    fn of(text: &str) -> Self {
        let text = text.replace("``", "`");
        let outside_code = text.split('`').step_by(2).flat_map(str::split_whitespace);
        let words = outside_code
            .filter(|stretch| !is_like_code(stretch))
            .flat_map(|stretch| stretch.split(|character: char| !character.is_alphanumeric()));
        let mut spaced = String::from(" ");
        for word in words.filter(|word| !word.is_empty()) {
            spaced.push_str(word);
            spaced.push(' ');
        }
        spaced.make_ascii_lowercase();
        Self(spaced)
    }

    fn has_any(&self, phrases: &[&str]) -> bool {
        let mut starts = self
            .0
            .match_indices(' ')
            .map(|(space, _)| &self.0[space + 1..]);
        starts.any(|rest| phrases.iter().any(|phrase| rest.starts_with(phrase)))
    }
}

/// The `old` in `src/old.py` or `--old-style` says nothing of the tense.
fn is_like_code(stretch: &str) -> bool {
    let inner = stretch.trim_matches(|character: char| !character.is_alphanumeric());
    stretch.starts_with("--") || (inner.contains(['/', '.', '_']) && !inner.contains("]("))
}

/// Whether a banner says so of its page or section.
pub fn says_it_is_outdated(text: &str) -> bool {
    let words = Words::of(text);
    let is_a_notice = text
        .trim_start()
        .starts_with(['>', '*', '_', '!', '[', ':'])
        || words.has_any(&["this "])
        || OUTDATED
            .iter()
            .any(|phrase| words.0[1..].starts_with(phrase));
    is_a_notice && words.has_any(&OUTDATED)
}

impl<'t> Tense<'t> {
    pub fn new(text: &'t str) -> Self {
        Self {
            text,
            past_section: None,
            level: 0,
            is_section_start: false,
            introduction: Words::default(),
            header: Words::default(),
        }
    }

    /// Takes every passage of the page in order, and drops those of its mentions that are past.
    pub fn keep_current(&mut self, passage: &Passage, mentions: &mut Vec<Mention>) {
        let written = self.text.get(passage.span.clone()).unwrap_or_default();
        self.enter(passage, written);
        if mentions.is_empty() {
            return;
        }
        if self.past_section.is_some() || passage.is_about_the_past || self.is_introduced_as(&GONE)
        {
            return mentions.clear();
        }
        let is_made_later = self.is_introduced_as(&MADE_LATER[..4]);
        let is_block = matches!(passage.kind, PassageKind::Code(_));
        let whole = (!is_block).then(|| Words::of(written));
        mentions.retain(|mention| {
            let nearby = match &whole {
                Some(whole) => whole,
                None => &Words::of(self.lines_around(&mention.span, &passage.span)),
            };
            let is_readers =
                mention.kind == Kind::Path && (is_made_later || nearby.has_any(&MADE_LATER));
            !nearby.has_any(&GONE) && !is_readers
        });
    }

    fn enter(&mut self, passage: &Passage, written: &str) {
        let was_section_start = std::mem::take(&mut self.is_section_start);
        if passage.kind != PassageKind::Row {
            self.header = Words::default();
        }
        match passage.kind {
            PassageKind::Heading(level) => self.enter_section(level, written),
            PassageKind::Paragraph => {
                self.introduction = Words::of(written);
                if was_section_start && (passage.is_about_the_past || says_it_is_outdated(written))
                {
                    self.past_section.get_or_insert(self.level);
                }
            }
            PassageKind::HeaderRow => self.header = Words::of(written),
            _ => {}
        }
    }

    fn enter_section(&mut self, level: usize, title: &str) {
        self.level = level;
        self.is_section_start = true;
        self.introduction = Words::default();
        self.past_section.take_if(|open| level <= *open);
        let words = Words::of(title);
        if words.has_any(&GONE) || words.has_any(&PAST_SECTIONS) || is_a_release(title) {
            self.past_section.get_or_insert(level);
        }
    }

    fn is_introduced_as(&self, phrases: &[&str]) -> bool {
        self.introduction.has_any(phrases)
            || self.header.has_any(phrases)
            || self.header.has_any(&["before "])
    }

    fn lines_around(&self, name: &Range<usize>, block: &Range<usize>) -> &'t str {
        let before = self.text[block.start..name.start].rmatch_indices('\n');
        let start = before.map(|(end, _)| block.start + end).nth(NEARBY_LINES);
        let after = text::lines(&self.text[name.end..block.end]);
        let end = after.map(|(start, _)| name.end + start).nth(1);
        &self.text[start.unwrap_or(block.start)..end.unwrap_or(block.end)]
    }
}

/// Such as "For v1.2", "Version 0.4" or "[2.0.0] - 2024-05-01", but not "1.2 Installing".
fn is_a_release(title: &str) -> bool {
    let title = title.to_ascii_lowercase().replace("version ", "v");
    let words = title.split(|character: char| !character.is_alphanumeric() && character != '.');
    let has_letters = title.contains(char::is_alphabetic);
    words.into_iter().any(|word| {
        let number = word.strip_prefix('v').unwrap_or(word);
        number.starts_with(|first: char| first.is_ascii_digit())
            && number.trim_end_matches('.').contains('.')
            && (number.len() < word.len() || !has_letters)
    })
}
