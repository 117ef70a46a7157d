//! What a `sot-lines-v2` token knows of its range beyond the landmarks, and the rule that uses it.
//!
//! The rule reads the token and the present file, and nothing else. That is what makes a verdict
//! the same in a full clone, a shallow one and a folder with no git. The range is looked up by its
//! words within its own function, key or section, so one search finds it moved or reformatted, and
//! never finds a copy that stands elsewhere.

use std::ops::Range;

use super::SourceFile;
use super::anchors::MAX_PLACES;
use super::setting::Setting;
use super::token::Landmarks;
use super::words::{Wording, has_words};
use crate::core::hash::Hash;
use crate::core::only::only;
use crate::syntax::lines::LineRange;

/// How many lines of brackets a formatter may have put at either end of a range.
const MAX_BRACKET_LINES: usize = 6;

#[derive(Clone, Debug, PartialEq)]
pub struct Profile {
    /// The hash of its tokens, which no formatting changes.
    pub layout_free: Hash,
    pub setting: Setting,
    pub wording: Wording,
    /// How many ranges under the same names were worded alike, itself included. 0 if it had no
    /// words, or too many twins to count.
    pub twins: usize,
    /// How many of those came before it.
    pub rank: usize,
    /// How many other places under the same names had both of its contexts around them.
    pub rivals: usize,
}

pub(super) enum Match {
    Exact(Range<usize>),
    Reformatted(Range<usize>),
}

impl Profile {
    pub(super) fn of(file: &SourceFile, marks: &Landmarks, range: &Range<usize>) -> Self {
        let setting = file.setting_of(range);
        let wording = file.words().wording(range);
        let twins = twins_of(file, wording, setting).unwrap_or_default();
        Self {
            layout_free: file.layout_free_hash_of(Some(LineRange::from_indices(range.clone()))),
            setting,
            wording,
            twins: twins.len(),
            rank: twins.partition_point(|twin| twin.start < range.start),
            rivals: file.rival_frames(marks, setting, range).len(),
        }
    }

    /// Where the range is, if it is surely still there. `cited` is where it was.
    pub(super) fn find(&self, file: &SourceFile, marks: &Landmarks, cited: usize) -> Option<Match> {
        let found = match twins_of(file, self.wording, self.setting) {
            Some(twins) if self.twins > 0 => self.choose(file, marks, &twins)?,
            // Words cannot single it out, so it has to stand between its contexts.
            _ if file.form().is_intact_at(marks, cited) => Match::Exact(marks.span_at(cited)),
            _ if self.rivals == 0 => Match::Exact(marks.span_at(file.form().intact(marks)?)),
            _ => return None,
        };
        let (Match::Exact(span) | Match::Reformatted(span)) = &found;
        let setting = file.setting_of(span);
        let is_displaced = match found {
            Match::Exact(_) => file
                .settings()
                .displacement(self.setting, setting)
                .is_some(),
            // New indentation under another header is more than formatting.
            Match::Reformatted(_) => setting != self.setting,
        };
        let is_copy = file.may_be_copy(marks, span, self.setting, self.rivals);
        let is_placed = file.form().is_framed(marks, span)
            || file.form().is_vouched_for(marks, span)
            || file.is_unrivalled(span);
        (is_placed && !is_displaced && !is_copy).then_some(found)
    }

    /// Which of the ranges that are worded alike is ours.
    fn choose(
        &self,
        file: &SourceFile,
        marks: &Landmarks,
        twins: &[Range<usize>],
    ) -> Option<Match> {
        let form = file.form();
        let exact: Vec<Range<usize>> = twins
            .iter()
            .filter_map(|twin| exact_span(file, marks, twin))
            .collect();
        // No twin had these contexts, so the one that has them is ours.
        if self.rivals == 0
            && let Some(span) = only(exact.iter().filter(|span| form.is_framed(marks, span)))
        {
            return Some(Match::Exact(span.clone()));
        }
        if twins.len() == self.twins {
            let twin = twins.get(self.rank)?;
            return match exact_span(file, marks, twin) {
                Some(span) => Some(Match::Exact(span)),
                None => self.reformatted_span(file, twin).map(Match::Reformatted),
            };
        }
        // With fewer than there were, the one that is gone may be ours.
        let vouched = only(exact.iter().filter(|span| form.is_vouched_for(marks, span)))?;
        (twins.len() > self.twins).then(|| Match::Exact(vouched.clone()))
    }

    fn reformatted_span(&self, file: &SourceFile, twin: &Range<usize>) -> Option<Range<usize>> {
        let above = wordless_lines(file, (0..twin.start).rev().take(MAX_BRACKET_LINES));
        let below = wordless_lines(file, (twin.end..).take(MAX_BRACKET_LINES));
        for start in (twin.start - above..=twin.start).rev() {
            for end in twin.end..=twin.end + below {
                let lines = LineRange::from_indices(start..end);
                if file.layout_free_hash_of(Some(lines)) == self.layout_free {
                    return Some(start..end);
                }
            }
        }
        None
    }
}

fn twins_of(file: &SourceFile, wording: Wording, setting: Setting) -> Option<Vec<Range<usize>>> {
    if wording.length == 0 {
        return None;
    }
    let settings = file.settings();
    let mut twins = file
        .words()
        .find(wording, setting.names, settings, MAX_PLACES)?;
    twins.retain(|twin| settings.at(twin.start).disabled == setting.disabled);
    Some(twins)
}

/// The range's very text, around the lines that hold its words.
fn exact_span(file: &SourceFile, marks: &Landmarks, twin: &Range<usize>) -> Option<Range<usize>> {
    let spare = marks.selected.count.checked_sub(twin.len())?;
    let above = wordless_lines(file, (0..twin.start).rev().take(spare));
    let start = (twin.start - above..=twin.start)
        .find(|start| file.form().holds(*start, marks.selected))?;
    Some(marks.span_at(start))
}

/// How many of these lines come before the first one with words.
fn wordless_lines(file: &SourceFile, lines: impl Iterator<Item = usize>) -> usize {
    lines
        .map_while(|line| file.lines().get(line..line + 1))
        .take_while(|text| !has_words(text))
        .count()
}
