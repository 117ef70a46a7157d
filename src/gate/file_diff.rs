//! What a change did to one file, and which of its lines best answers a lead.

use std::ops::Range;

use crate::core::lead::Focus;
use crate::core::path::RepoPath;
use crate::core::source::{Place, Source};
use crate::core::text;
use crate::syntax::diff;
use crate::syntax::lines::Lines;

pub(super) struct FileDiff {
    path: RepoPath,
    now: Lines,
    /// There are none if the file was only renamed, or cannot be compared as text.
    hunks: Vec<Hunk>,
}

struct Hunk {
    /// In lower case.
    removed_text: String,
    /// Lines of the file as it is now, counted from 0.
    added: Range<usize>,
}

/// How well a place answers a lead. The smaller is the better.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Fit {
    /// The lines that lie between them, or the words of a name that were not removed there.
    distance: usize,
    /// Code scanning shows an alert only on a line that was added or edited.
    adds_no_line: bool,
}

impl Fit {
    pub const BEST: Self = Self {
        distance: 0,
        adds_no_line: false,
    };
    const WHOLE_FILE: Self = Self {
        distance: usize::MAX,
        adds_no_line: true,
    };
}

impl FileDiff {
    pub fn between(path: &RepoPath, before: &[u8], after: &[u8]) -> Self {
        if text::is_binary(before) || text::is_binary(after) {
            return Self::without_lines(path);
        }
        // A checkout may have other line ends than git has.
        let then = Lines::new(text::with_lf(before).into_owned());
        let now = Lines::new(text::with_lf(after).into_owned());
        let mut hunks = Vec::new();
        for (removed, added) in diff::hunks(then.iter(), now.iter()) {
            let removed = then.get(removed).unwrap_or_default();
            hunks.push(Hunk {
                removed_text: String::from_utf8_lossy(removed).to_lowercase(),
                added,
            });
        }
        Self {
            path: path.clone(),
            now,
            hunks,
        }
    }

    pub fn without_lines(path: &RepoPath) -> Self {
        Self {
            path: path.clone(),
            now: Lines::new(Vec::new()),
            hunks: Vec::new(),
        }
    }

    /// `number` is counted from 1.
    pub fn writes_line(&self, number: usize) -> bool {
        let index = number.saturating_sub(1);
        self.hunks.iter().any(|hunk| hunk.added.contains(&index))
    }

    pub fn best_place(&self, focus: &Focus) -> (Fit, Place) {
        match self.hunks.iter().min_by_key(|hunk| hunk.fit(focus)) {
            Some(hunk) => (hunk.fit(focus), self.place_at(self.line_in(hunk, focus))),
            None => (Fit::WHOLE_FILE, Place::file(self.path.as_str())),
        }
    }

    /// The first line with text that the hunk wrote. If it wrote none, the line after those that
    /// it removed, which a diff shows as context.
    fn line_in(&self, hunk: &Hunk, focus: &Focus) -> usize {
        let mut lines = hunk.added.clone();
        if let Focus::Lines(wanted) = focus
            && lines.contains(&wanted.start)
        {
            lines.start = wanted.start;
        }
        let first = lines.start.min(self.now.count().saturating_sub(1));
        lines
            .find(|&index| !self.line(index).trim_ascii().is_empty())
            .unwrap_or(first)
    }

    fn line(&self, index: usize) -> &[u8] {
        self.now.get(index..index + 1).unwrap_or_default()
    }

    fn place_at(&self, index: usize) -> Place {
        let source = Source::decode(self.path.as_str(), self.line(index).trim_ascii_end());
        let indentation = source.text.len() - source.text.trim_start().len();
        Place {
            line: index + 1,
            ..source.place(indentation..source.text.len())
        }
    }
}

impl Hunk {
    fn fit(&self, focus: &Focus) -> Fit {
        let distance = match focus {
            Focus::Any => 0,
            Focus::Lines(wanted) => self.distance_from(wanted),
            Focus::LostName(name) => self.words_not_removed(name),
        };
        Fit {
            distance,
            adds_no_line: self.added.is_empty(),
        }
    }

    fn distance_from(&self, wanted: &Range<usize>) -> usize {
        let below = (self.added.start + 1).saturating_sub(wanted.end);
        let above = (wanted.start + 1).saturating_sub(self.added.end);
        below.max(above)
    }

    /// By words, since a page writes `Cart.total()` or `#free-shipping` for what the file spells
    /// otherwise.
    fn words_not_removed(&self, name: &str) -> usize {
        name.to_lowercase()
            .split(|character: char| !character.is_alphanumeric() && character != '_')
            .filter(|word| !self.removed_text.contains(word))
            .count()
    }
}
