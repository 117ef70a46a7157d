//! Finds the line of a change that set each finding off, since a forge shows a finding on a pull
//! request only if its line is in the diff.
//!
//! This only sharpens findings that are made anyway. So where a file cannot be read, or was
//! deleted and has no line left, the finding simply keeps its own place.

use std::collections::HashMap;

use super::file_diff::{FileDiff, Fit};
use crate::core::check::Check;
use crate::core::finding::{Finding, FindingKind};
use crate::core::lead::Lead;
use crate::core::path::RepoPath;
use crate::core::source::Place;
use crate::evidence::digest::Scope;

/// A forge shows no diff of a larger file.
const MAX_DIFFED_BYTES: u64 = 8 << 20;

pub(super) fn locate(findings: &mut [Finding], now: &Scope<'_>, base: &Scope<'_>) {
    if findings.is_empty() {
        return;
    }
    let mut change = Change::between(base, now);
    for finding in findings {
        finding.in_diff = change.place_of(finding).map(Box::new);
    }
}

struct Change<'a, 'b, 'n> {
    base: &'a Scope<'b>,
    now: &'a Scope<'n>,
    /// Renames as git sees them, since that is how the forge draws the diff.
    new_names: HashMap<RepoPath, RepoPath>,
    old_names: HashMap<RepoPath, RepoPath>,
    /// `None` for a file that the change left alone.
    diffs: HashMap<RepoPath, Option<FileDiff>>,
}

impl<'a, 'b, 'n> Change<'a, 'b, 'n> {
    fn between(base: &'a Scope<'b>, now: &'a Scope<'n>) -> Self {
        let new_names = match (&now.snapshot.project.git, base.snapshot.commit()) {
            (Some(git), Some(commit)) => git.renames(commit, None),
            _ => HashMap::new(),
        };
        let reversed = new_names
            .iter()
            .map(|(old, new)| (new.clone(), old.clone()));
        Self {
            base,
            now,
            old_names: reversed.collect(),
            new_names,
            diffs: HashMap::new(),
        }
    }

    /// `None` if the finding's own place is in the diff, or if nothing better is.
    fn place_of(&mut self, finding: &Finding) -> Option<Place> {
        if let Some(own) = &finding.place
            && let Some(diff) = self.diff_of(&RepoPath::known(&own.file))
            && diff.writes_line(own.line)
        {
            return None;
        }
        let own_file = lead_in_own_file(finding).filter(|_| finding.leads.is_empty());
        let mut best: Option<(Fit, Place)> = None;
        for lead in finding.leads.iter().chain(&own_file) {
            for path in self.present_files(&lead.path) {
                let Some(diff) = self.diff_of(&path) else {
                    continue;
                };
                let (fit, place) = diff.best_place(&lead.focus);
                if fit == Fit::BEST {
                    return Some(place);
                }
                if best.as_ref().is_none_or(|(known, _)| fit < *known) {
                    best = Some((fit, place));
                }
            }
        }
        best.map(|(_, place)| place)
    }

    /// The file itself, or what it or the files of a folder were renamed to.
    fn present_files(&self, path: &RepoPath) -> Vec<RepoPath> {
        if self.now.snapshot.file(path).is_some() {
            return vec![path.clone()];
        }
        let then = self.base.snapshot;
        let old_files = then.file(path).into_iter().chain(then.below(path));
        old_files
            .filter_map(|file| self.new_names.get(&file.path).cloned())
            .collect()
    }

    fn diff_of(&mut self, path: &RepoPath) -> Option<&FileDiff> {
        if !self.diffs.contains_key(path) {
            let diff = self.compare(path);
            self.diffs.insert(path.clone(), diff);
        }
        self.diffs.get(path)?.as_ref()
    }

    fn compare(&self, path: &RepoPath) -> Option<FileDiff> {
        let file = self.now.snapshot.file(path)?;
        if self.now.has_same_file(self.base, path) {
            return None;
        }
        let then = self.base.snapshot;
        let old_file = then.file(self.old_names.get(path).unwrap_or(path));
        let before = match old_file {
            Some(old) => then.content_within(old, MAX_DIFFED_BYTES),
            None => Ok(Vec::new()),
        };
        let after = self.now.snapshot.content_within(file, MAX_DIFFED_BYTES);
        if let (Ok(before), Ok(after)) = (before, after) {
            return Some(FileDiff::between(path, &before, &after));
        }
        // A partial clone lacks the old text, but knows its id.
        let is_same = old_file.is_some_and(|old| old.path == *path && old.object == file.object);
        (!is_same).then(|| FileDiff::without_lines(path))
    }
}

/// For a finding that an edit of its own file sets off, by taking something away from it.
fn lead_in_own_file(finding: &Finding) -> Option<Lead> {
    let is_about_an_edit = finding.kind == Some(FindingKind::Weakened)
        || matches!(finding.check, Check::S1 | Check::PageChanged);
    let own = finding.place.as_ref().filter(|_| is_about_an_edit)?;
    let path = RepoPath::known(&own.file);
    let is_whole_file = own.excerpt.is_empty();
    Some(match is_whole_file {
        true => Lead::lost_name(&path, &finding.subject),
        false => Lead::line(&path, own.line),
    })
}
