//! Looks for a range when the version that it was stamped in is not to be had.
//!
//! OpenWiki's tokens and `sot-lines-v1` do not say what enclosed their lines. They do have up to
//! three lines of context, which often shows it. Where it does not, the answer is "doubtful".

use std::ops::Range;

use super::anchors::Form;
use super::setting::{Displacement, Setting};
use super::token::{CONTEXT_LINES, Landmarks, Token};
use super::{Found, MAY_BE_A_COPY, SourceFile};
use crate::core::only::only;

/// A range this long is unlikely to have had a twin, where its token does not say.
const LIKELY_UNIQUE_LINES: usize = 5;

/// `cited` is the line that the range started at.
pub(super) fn find(file: &SourceFile, token: &Token, marks: &Landmarks, cited: usize) -> Found {
    for form in file.forms(token.dialect()) {
        let search = Search { file, form, marks };
        let found = match token {
            Token::LinesV2 { profile, .. } => search.what_became_of(profile.setting),
            Token::LinesV1 { unique, .. } => search.without_setting(cited, Some(*unique)),
            _ => search.without_setting(cited, None),
        };
        if found != Found::Nothing {
            return found;
        }
    }
    Found::Nothing
}

struct Search<'a> {
    file: &'a SourceFile,
    form: &'a Form,
    marks: &'a Landmarks,
}

impl Search<'_> {
    /// For a range that is known not to be there as it was, in this setting.
    fn what_became_of(&self, setting: Setting) -> Found {
        let frames = self.form.frames(self.marks).into_iter();
        let at_home =
            only(frames.filter(|frame| self.file.setting_of(frame).names == setting.names));
        let found = match at_home {
            Some(frame) => self.narrowed(frame),
            None => self.by_landmarks(None),
        };
        let Found::Same(span) = found else {
            return self.edited_at_home(setting).map_or(found, Found::Edited);
        };
        let now = self.file.setting_of(&span);
        match self.file.settings().displacement(setting, now) {
            Some(Displacement::Elsewhere) if now.names != setting.names => {
                self.elsewhere(setting, span)
            }
            Some(displacement) => Found::Displaced(span, displacement.reason()),
            None => Found::Displaced(span, MAY_BE_A_COPY),
        }
    }

    /// The range's text is at `copy`, which is not under the names of its `home`.
    fn elsewhere(&self, home: Setting, copy: Range<usize>) -> Found {
        if let Some(original) = self.edited_at_home(home) {
            return Found::Edited(original);
        }
        match self.file.settings().extent(home) {
            Some(_) => Found::OnlyElsewhere(copy),
            // Most likely, what encloses it was renamed.
            None => Found::Displaced(copy, Displacement::Elsewhere.reason()),
        }
    }

    fn edited_at_home(&self, home: Setting) -> Option<Range<usize>> {
        let extent = self.file.settings().extent(home)?;
        let frames = self.form.frames(self.marks).into_iter();
        let span = only(frames.filter(|frame| self.file.setting_of(frame).names == home.names))
            .or_else(|| self.form.between_own_ends(self.marks, &extent))?;
        matches!(self.narrowed(span.clone()), Found::Edited(_)).then_some(span)
    }

    /// `was_unique` says whether the text had no twin when it was stamped, where that is known.
    fn without_setting(&self, cited: usize, was_unique: Option<bool>) -> Found {
        if self.form.is_intact_at(self.marks, cited) {
            return self.scrutinise(self.marks.span_at(cited));
        }
        match self.by_landmarks(was_unique) {
            Found::Same(span) => self.scrutinise(span),
            other => other,
        }
    }

    /// The one place that the hashes agree on.
    fn by_landmarks(&self, was_unique: Option<bool>) -> Found {
        let Self { form, marks, .. } = self;
        if let Some(start) = form.intact(marks) {
            return Found::Same(marks.span_at(start));
        }
        if let Some(frame) = only(form.frames(marks)) {
            return self.narrowed(frame);
        }
        let copies = form.copies(marks);
        let spans = copies.iter().map(|start| marks.span_at(*start));
        let Some(first) = spans.clone().next() else {
            let edited = form.between_own_ends(marks, &(0..form.lines.count()));
            return edited.map_or(Found::Nothing, Found::Edited);
        };
        let is_likely_unique = first.len() >= LIKELY_UNIQUE_LINES && form.is_telling(first.clone());
        if copies.len() == 1 && was_unique.unwrap_or(is_likely_unique) {
            return Found::Same(first);
        }
        let vouched = only(spans.filter(|span| form.is_vouched_for(marks, span)));
        vouched.map_or(Found::Nothing, Found::Same)
    }

    /// Lines added between a range and its context are not part of it.
    fn narrowed(&self, frame: Range<usize>) -> Found {
        let copies = self.form.copies(self.marks).into_iter();
        let spans = copies.map(|start| self.marks.span_at(start));
        let inside = only(spans.filter(|span| frame.start <= span.start && span.end <= frame.end));
        inside.map_or(Found::Edited(frame), Found::Same)
    }

    /// `span` has the range's text. Do the contexts show that it is the range, and still in force?
    fn scrutinise(&self, span: Range<usize>) -> Found {
        let Self { file, form, marks } = self;
        let setting = file.setting_of(&span);
        let above = span.start.saturating_sub(CONTEXT_LINES)..span.start;
        let above: Vec<Setting> = above.map(|line| file.settings().at(line)).collect();
        let follows_context = form.follows_context(marks, span.start);

        // Only an opening marker among the lines of context shows that a comment is not new.
        let was_disabled = follows_context && above.iter().any(|line| line.disabled == 0);
        if setting.disabled != 0 && !was_disabled {
            return match above.last() {
                Some(line) if line.disabled == 0 => {
                    Found::Displaced(span, Displacement::Disabled.reason())
                }
                _ => Found::Doubtful(span),
            };
        }
        let home = self.setting_after_context();
        if let Some(home) = home.filter(|home| home.names != setting.names && !follows_context) {
            return self.elsewhere(home, span);
        }
        // A header that came between the range and its context may be a new condition on it.
        let may_have_new_header = match home {
            Some(home) => home.headers != setting.headers,
            None => above.iter().any(|line| line.headers != setting.headers),
        };
        if may_have_new_header && !follows_context {
            return Found::Doubtful(span);
        }
        // Where the contexts enclose something else too, that may be the original, edited.
        let frames = form.frames(marks);
        if frames
            .iter()
            .any(|frame| frame.end <= span.start || span.end <= frame.start)
        {
            return Found::Doubtful(span);
        }

        let is_vouched_for = form.is_framed(marks, &span) || form.is_vouched_for(marks, &span);
        let is_sure = if follows_context || home.is_some() || setting.names == 0 {
            is_vouched_for || file.is_unrivalled(&span)
        } else {
            // The context above has changed. If a header is among those lines, so may that have.
            is_vouched_for && above.iter().all(|line| line.names == setting.names)
        };
        if is_sure {
            Found::Same(span)
        } else {
            Found::Doubtful(span)
        }
    }

    /// The setting that the range would have if it still followed its context.
    fn setting_after_context(&self) -> Option<Setting> {
        let start = only(self.form.starts_after_context(self.marks)?)?;
        let context = start - self.marks.before.count..start;
        (context.is_empty() || self.form.is_telling(context))
            .then(|| self.file.setting_of(&self.marks.span_at(start)))
    }
}
