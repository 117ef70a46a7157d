//! Follows a range from the version of a file that it was stamped in to the present one.
//!
//! A diff proposes where the range went. It is as happy to match a copy as the original, so a range
//! that it finds unchanged is then held to its setting and its neighbours.

use std::ops::Range;

use super::align::{Aligner, Alignment, MAX_HUNK_LINES};
use super::setting::{Displacement, Setting};
use super::token::Landmarks;
use super::{Found, MAY_BE_A_COPY, SourceFile};
use crate::core::only::only;

/// The share of a range that must survive for what is left to be called that range.
const MIN_KEPT: f64 = 0.4;
/// Away from where it was, it has to look more like itself.
const MIN_KEPT_WHEN_MOVED: f64 = 0.6;
/// How much better a place elsewhere has to fit than the range's own, to be preferred.
const MIN_ADVANTAGE: f64 = 0.15;
/// A share of a range that is neither a scrap nor nearly all of it.
const TORN: Range<f64> = 0.2..0.85;
/// How many letters a range needs to be recognised far from its place.
const MIN_WEIGHT_WHEN_MOVED: f64 = 8.0;
/// How many it needs when something like it has taken its place.
const MIN_WEIGHT_WHEN_REPLACED: f64 = 60.0;
/// How many lines above and below a range its neighbours are looked for.
const NEIGHBOURHOOD: usize = 40;
/// How many lines may come between a range and a neighbour that stays one.
const NEIGHBOUR_SLACK: usize = 3;

pub(super) struct Follower<'a> {
    old: &'a SourceFile,
    new: &'a SourceFile,
    aligner: Aligner<'a>,
}

/// A range of the old version.
struct Sought {
    range: Range<usize>,
    marks: Landmarks,
    setting: Setting,
    /// The lines at which its very text starts, in each version.
    copies_then: Vec<usize>,
    copies_now: Vec<usize>,
}

impl Sought {
    fn lost_a_copy(&self) -> bool {
        self.copies_now.len() < self.copies_then.len()
    }
}

fn overlap(a: &Range<usize>, b: &Range<usize>) -> usize {
    a.end.min(b.end).saturating_sub(a.start.max(b.start))
}

/// Whether each holds a good part of the range and neither nearly all, so that either answer would
/// be a guess.
fn is_torn(here: &Alignment, there: &Alignment) -> bool {
    overlap(&here.span, &there.span) == 0 && TORN.contains(&here.kept) && TORN.contains(&there.kept)
}

impl<'a> Follower<'a> {
    pub fn new(old: &'a SourceFile, new: &'a SourceFile) -> Self {
        Self {
            old,
            new,
            aligner: Aligner::new(old.lines(), new.lines()),
        }
    }

    pub fn follow(&self, range: Range<usize>) -> Found {
        let Some(marks) = Landmarks::of(self.old.lines(), range.clone()) else {
            return Found::Nothing;
        };
        let sought = Sought {
            setting: self.old.setting_of(&range),
            copies_then: self.old.form().copies(&marks),
            copies_now: self.new.form().copies(&marks),
            range,
            marks,
        };
        match self.propose(&sought) {
            Found::Same(span) => self.scrutinise(&sought, span),
            other => other,
        }
    }

    fn propose(&self, sought: &Sought) -> Found {
        let in_place = self.aligner.in_place(&sought.range);
        if let Some(Alignment { span, .. }) = &in_place
            && self.has_its_text(sought, span)
        {
            return self.among_copies(sought, span.clone());
        }
        if let Some(start) = in_place.as_ref().and_then(|near| slid_copy(sought, near)) {
            return Found::Same(sought.marks.span_at(start));
        }
        let far_copy = self.far_copy(sought, in_place.as_ref());
        if let Some(span) = far_copy
            .clone()
            .filter(|span| self.is_at_home(sought, span))
        {
            return Found::Same(span);
        }
        match self.edited(sought, in_place, far_copy.is_some()) {
            Some(span) if self.has_its_text(sought, &span) && !self.is_at_home(sought, &span) => {
                self.scrutinise(sought, span)
            }
            Some(span) => Found::Edited(span),
            None => Found::Nothing,
        }
    }

    fn has_its_text(&self, sought: &Sought, span: &Range<usize>) -> bool {
        span.len() == sought.range.len() && self.new.form().holds(span.start, sought.marks.selected)
    }

    fn displacement(&self, sought: &Sought, span: &Range<usize>) -> Option<Displacement> {
        let now = self.new.setting_of(span);
        self.new.settings().displacement(sought.setting, now)
    }

    fn is_at_home(&self, sought: &Sought, span: &Range<usize>) -> bool {
        self.displacement(sought, span).is_none()
    }

    /// The diff has `chosen` one place with the range's text. There may be others.
    fn among_copies(&self, sought: &Sought, chosen: Range<usize>) -> Found {
        if !self.is_at_home(sought, &chosen)
            && let Some(span) = self.copy_that_stayed(sought)
        {
            return Found::Same(span);
        }
        if sought.lost_a_copy() && !self.has_its_neighbours(&sought.range, &chosen) {
            return Found::Nothing;
        }
        Found::Same(chosen)
    }

    /// The one copy in the range's setting, if it had no twin there.
    fn copy_that_stayed(&self, sought: &Sought) -> Option<Range<usize>> {
        let then = sought
            .copies_then
            .iter()
            .map(|start| sought.marks.span_at(*start));
        only(then.filter(|span| self.old.setting_of(span).names == sought.setting.names))?;
        let now = sought
            .copies_now
            .iter()
            .map(|start| sought.marks.span_at(*start));
        only(now.filter(|span| self.is_at_home(sought, span)))
    }

    /// The only copy of a range that had no twin, if the range says enough to be known by its text.
    fn far_copy(&self, sought: &Sought, in_place: Option<&Alignment>) -> Option<Range<usize>> {
        let needed = match in_place {
            Some(found) if found.kept >= MIN_KEPT => MIN_WEIGHT_WHEN_REPLACED,
            _ => MIN_WEIGHT_WHEN_MOVED,
        };
        let start = *only(sought.copies_now.iter())?;
        (sought.copies_then.len() == 1 && self.aligner.weight_of(&sought.range) >= needed)
            .then(|| sought.marks.span_at(start))
    }

    /// Where what is left of the range is: in its place, or moved.
    fn edited(
        &self,
        sought: &Sought,
        in_place: Option<Alignment>,
        has_far_copy: bool,
    ) -> Option<Range<usize>> {
        let moved = self.aligner.where_moved(&sought.range);
        if let (Some(here), Some(there)) = (&in_place, &moved)
            && is_torn(here, there)
        {
            return None;
        }
        let in_place = in_place.filter(|found| self.is_believable(&sought.range, found));
        let moved = moved.filter(|found| found.kept >= MIN_KEPT_WHEN_MOVED);
        let best = match (in_place, moved) {
            (Some(here), Some(there))
                if !has_far_copy && there.kept > here.kept + MIN_ADVANTAGE =>
            {
                there
            }
            (here, there) => here.or(there)?,
        };
        Some(best.span)
    }

    /// What is left of a range may be spread over more lines, but not all over the file.
    fn is_believable(&self, range: &Range<usize>, found: &Alignment) -> bool {
        let own_lines = range
            .clone()
            .filter_map(|line| self.aligner.new_place(line))
            .filter(|now| found.span.contains(now));
        let is_compact = found.span.len() <= 2 * range.len() + 8;
        found.kept >= MIN_KEPT && (is_compact || own_lines.count() >= 2 || found.kept > 0.95)
    }

    /// `span` has the range's text. Is it the range?
    fn scrutinise(&self, sought: &Sought, span: Range<usize>) -> Found {
        let Sought { marks, setting, .. } = sought;
        let earlier_rivals = self.old.rival_frames(marks, *setting, &sought.range).len();
        let reason = match self.displacement(sought, &span) {
            Some(displacement) => displacement.reason(),
            None if self.new.may_be_copy(marks, &span, *setting, earlier_rivals) => MAY_BE_A_COPY,
            None if self.changed_sides(sought, &span) => MAY_BE_A_COPY,
            None => return Found::Same(span),
        };
        // Whoever reviews this should be shown the original, if it was edited and is still there.
        let rival = only(self.new.rival_frames(marks, *setting, &span));
        let original = rival
            .filter(|_| earlier_rivals == 0)
            .or_else(|| self.left_at_home(sought))
            .filter(|original| overlap(original, &span) == 0);
        original.map_or(Found::Displaced(span, reason), Found::Edited)
    }

    /// What resembles the range in the function, key or section that it was in.
    fn left_at_home(&self, sought: &Sought) -> Option<Range<usize>> {
        let home = self.new.settings().extent(sought.setting)?;
        if home.len() > MAX_HUNK_LINES {
            return None;
        }
        let found = self.aligner.within(&sought.range, home)?;
        self.is_believable(&sought.range, &found)
            .then_some(found.span)
    }

    /// The nearest line on each side that stood only there.
    fn neighbours(&self, range: &Range<usize>) -> [Option<usize>; 2] {
        let mut above = range.start.saturating_sub(NEIGHBOURHOOD)..range.start;
        let mut below = range.end..self.old.lines().count().min(range.end + NEIGHBOURHOOD);
        [
            above.rfind(|line| self.aligner.is_distinctive(*line)),
            below.find(|line| self.aligner.is_distinctive(*line)),
        ]
    }

    /// Whether the text has lookalikes and has passed a neighbour, as when two values are swapped.
    fn changed_sides(&self, sought: &Sought, span: &Range<usize>) -> bool {
        let [above, below] = self
            .neighbours(&sought.range)
            .map(|line| self.aligner.new_place(line?));
        let has_passed_one =
            above.is_some_and(|now| now >= span.end) || below.is_some_and(|now| now < span.start);
        has_passed_one
            && !self.new.is_unrivalled(span)
            && !self.new.form().is_framed(&sought.marks, span)
    }

    /// One of several copies is gone. This one is ours only if a line that only ours stood next to
    /// is still next to it.
    fn has_its_neighbours(&self, range: &Range<usize>, span: &Range<usize>) -> bool {
        let [above, below] = self.neighbours(range);
        let kept_below = below.is_some_and(|line| {
            let reach = span.end..=span.end + (line - range.end) + NEIGHBOUR_SLACK;
            self.aligner
                .new_place(line)
                .is_some_and(|now| reach.contains(&now))
        });
        let Some(line) = above else {
            return kept_below;
        };
        let reach = span
            .start
            .saturating_sub(range.start - line + NEIGHBOUR_SLACK)..span.start;
        let kept_above = self
            .aligner
            .new_place(line)
            .is_some_and(|now| reach.contains(&now));
        // If lines above were deleted, a twin may have slid down to meet the neighbour below.
        let surroundings = range.start.saturating_sub(NEIGHBOURHOOD)..range.end;
        kept_above || (kept_below && !self.aligner.shrank_near(surroundings))
    }
}

/// A diff may be off by a bracket or a blank line. This is the copy that it mostly covers.
fn slid_copy(sought: &Sought, near: &Alignment) -> Option<usize> {
    let covered = sought.copies_now.iter().filter(|start| {
        2 * overlap(&sought.marks.span_at(**start), &near.span) > sought.range.len()
    });
    only(covered).copied().filter(|_| !sought.lost_a_copy())
}
