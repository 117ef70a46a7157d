//! Whether a passage speaks of the past, in which case it may rightly name what is gone.

use std::ops::Range;

use super::{Kind, Mention};
use crate::core::text;
use crate::core::wording::is_one_of;
use crate::syntax::markup::{Passage, PassageKind};

// In these lists a phrase ends at a comma, and one that ends in a star may go on within its word.

/// Phrases which say that something is gone or going.
const GONE: &str = "removed,removal,deprecat*,renamed,replaced,replaces,replace with,replacement,\
    no longer,formerly,former,previously,obsolete*,superseded,supersedes,dropped,retired,\
    discontinued,deleted in,was deleted,were deleted,used to be,legacy,older version*,\
    earlier version*,previous version*,prior to,in favor of,in favour of,anymore,the old,old name*,\
    old style,old way,historical*,moved";
/// In a heading, these too make all that is below it a matter of the past.
const PAST_SECTIONS: &str = "migrating,migration guide,migration path,migration from,migration to,\
    migration notes,migrate from,upgrading,upgrade guide,upgrade from,upgrade notes,breaking,\
    changelog,change log,what s new,release notes,changes in,changes from,changes since,\
    recent changes,version history,backward*,previous,lessons,problem statement";
/// The same, only as all of a heading, of a table's column or of a comment in a block.
const PAST_LABELS: &str = "before old was changes history migration upgrade";
/// Phrases which say that a file is made by running something.
const MADE: &str = "create,creates,created,generate*";
/// Phrases which say that a file is the reader's.
const READERS: &str = "your,touch,mkdir,written to,save";
/// Phrases with which an opening says that all that follows is out of date.
const OUTDATED: &str = "deprecated,obsolete,outdated,out of date,superseded,archived,no longer,\
    historical*,been removed,was removed,were removed,not maintained";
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
    introduction: Remarks,
    /// The same for the rows of a table.
    header: Remarks,
}

/// What some text says about the things that it names.
#[derive(Clone, Copy, Default)]
struct Remarks {
    is_past: bool,
    is_made: bool,
    is_readers: bool,
}

impl Remarks {
    fn in_text(text: &str) -> Self {
        let words = Words::of(text);
        let mut labels = text.split(['|', '\n']).filter(|piece| piece.len() < 20);
        Self {
            is_past: words.has_any(GONE) || labels.any(|label| Words::of(label).is_past_label()),
            is_made: words.has_any(MADE),
            is_readers: words.has_any(READERS),
        }
    }
}

/// The prose of a text in lower case, with a space on either side of each word.
struct Words(String);

impl Words {
    fn of(text: &str) -> Self {
        let text = text.replace("``", "`");
        let outside_code = text.split('`').step_by(2).flat_map(str::split_whitespace);
        let words = outside_code
            .map(|stretch| {
                if is_like_code(stretch) {
                    "code"
                } else {
                    stretch
                }
            })
            .flat_map(|stretch| stretch.split(|character: char| !character.is_alphanumeric()));
        let mut spaced = String::from(" ");
        for word in words.filter(|word| !word.is_empty()) {
            spaced.push_str(word);
            spaced.push(' ');
        }
        spaced.make_ascii_lowercase();
        Self(spaced)
    }

    fn has_any(&self, phrases: &str) -> bool {
        phrases.split(',').any(|phrase| {
            let start = phrase.trim_end_matches('*');
            self.0.match_indices(start).any(|(at, _)| {
                let may_go_on = start.len() < phrase.len();
                self.0[..at].ends_with(' ')
                    && (may_go_on || self.0[at + start.len()..].starts_with(' '))
            })
        })
    }

    fn is_past_label(&self) -> bool {
        is_one_of(PAST_LABELS, self.0.trim())
    }
}

/// The `old` in `src/old.py` or `--old-style` says nothing of the tense.
fn is_like_code(stretch: &str) -> bool {
    let inner = stretch.trim_matches(|character: char| !character.is_alphanumeric());
    stretch.starts_with("--") || (inner.contains(['/', '.', '_']) && !inner.contains("]("))
}

/// Whether a banner says so of its page or section. "Do not use deprecated calls" is none.
pub fn says_it_is_outdated(text: &str) -> bool {
    text.split_inclusive(". ").map(Words::of).any(|sentence| {
        let first = sentence.0.split_whitespace().next();
        let is_label = first.is_some_and(|first| Words::of(first).has_any(OUTDATED));
        let is_about_itself = sentence.has_any("this,these,the following")
            && sentence.has_any("is,are,was,were,has,have,describes");
        (is_label || is_about_itself) && sentence.has_any(OUTDATED)
    })
}

impl<'t> Tense<'t> {
    pub fn new(text: &'t str) -> Self {
        Self {
            text,
            past_section: None,
            level: 0,
            is_section_start: false,
            introduction: Remarks::default(),
            header: Remarks::default(),
        }
    }

    /// Takes every passage of the page in order, and drops those of its mentions that are past.
    pub fn keep_current(&mut self, passage: &Passage, mentions: &mut Vec<Mention>) {
        let written = self.text.get(passage.span.clone()).unwrap_or_default();
        self.enter(passage, written);
        if mentions.is_empty() {
            return;
        }
        let is_introduced_as_past = self.introduction.is_past || self.header.is_past;
        if self.past_section.is_some() || passage.is_about_the_past || is_introduced_as_past {
            return mentions.clear();
        }
        let is_made = self.introduction.is_made || self.header.is_made;
        let is_block = matches!(passage.kind, PassageKind::Code(_));
        let whole = (!is_block).then(|| Remarks::in_text(written));
        mentions.retain(|mention| {
            let nearby = whole.unwrap_or_else(|| {
                Remarks::in_text(self.lines_around(&mention.span, &passage.span))
            });
            let is_not_ours =
                mention.kind == Kind::Path && (is_made || nearby.is_made || nearby.is_readers);
            !nearby.is_past && !is_not_ours
        });
    }

    fn enter(&mut self, passage: &Passage, written: &str) {
        let was_section_start = std::mem::take(&mut self.is_section_start);
        if passage.kind != PassageKind::Row {
            self.header = Remarks::default();
        }
        match passage.kind {
            PassageKind::Heading(level) => self.enter_section(level, written),
            PassageKind::Paragraph => {
                self.introduction = Remarks::in_text(written);
                if was_section_start && (passage.is_about_the_past || says_it_is_outdated(written))
                {
                    self.past_section.get_or_insert(self.level);
                }
            }
            PassageKind::HeaderRow => self.header = Remarks::in_text(written),
            _ => {}
        }
    }

    fn enter_section(&mut self, level: usize, title: &str) {
        self.level = level;
        self.is_section_start = true;
        self.introduction = Remarks::default();
        self.past_section.take_if(|open| level <= *open);
        let words = Words::of(title);
        if words.has_any(GONE)
            || words.has_any(PAST_SECTIONS)
            || words.is_past_label()
            || is_a_release(title)
        {
            self.past_section.get_or_insert(level);
        }
    }

    fn lines_around(&self, name: &Range<usize>, block: &Range<usize>) -> &'t str {
        let before = self.text[block.start..name.start].rmatch_indices('\n');
        let start = before.map(|(end, _)| block.start + end).nth(NEARBY_LINES);
        let after = text::lines(&self.text[name.end..block.end]);
        let end = after.map(|(start, _)| name.end + start).nth(1);
        &self.text[start.unwrap_or(block.start)..end.unwrap_or(block.end)]
    }
}

/// Such as "For v1.2", "Version 0.4" or "[2.0.0] - 2024-05-01", but not "1.2 Installing" or
/// "Python v3.12".
fn is_a_release(title: &str) -> bool {
    let title = title.to_ascii_lowercase();
    let words = title.split(|character: char| !character.is_alphanumeric() && character != '.');
    let mut previous = "";
    words.filter(|word| !word.is_empty()).any(|word| {
        let before = std::mem::replace(&mut previous, word);
        let number = word.strip_prefix('v').unwrap_or(word);
        let is_number = number.starts_with(|first: char| first.is_ascii_digit())
            && number.trim_end_matches('.').contains('.');
        let is_alone =
            before.is_empty() && (word != number || !title.contains(char::is_alphabetic));
        is_number && (is_alone || is_one_of("version release for in since before to from", before))
    })
}
