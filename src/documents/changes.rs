//! What a change did to some files of the merge base.

use std::collections::BTreeSet;

use super::Context;
use crate::core::budget::Budget;
use crate::core::path::RepoPath;
use crate::evidence::digest::{Scope, Subject};
use crate::registry::workspace::ProjectState;
use crate::repo::disk::ReadError;
use crate::repo::snapshot::{File, Kind, Snapshot};
use crate::syntax::formatting::is_formatting_alone;

/// What a change did to what a page says.
#[derive(PartialEq)]
pub enum Words {
    /// Renaming or reformatting it leaves them so.
    Unchanged,
    Edited,
    Removed,
    /// The old page cannot be read. If it seems to be gone, it may have been renamed.
    Unknown(ReadError),
}

impl Words {
    pub fn between(
        then: &Snapshot<'_>,
        page: &RepoPath,
        now: &Snapshot<'_>,
        path_now: Option<&RepoPath>,
    ) -> Self {
        let old = match then.read_through_links(page) {
            Ok(old) => old,
            Err(cause) => return Self::Unknown(cause),
        };
        let Some(path_now) = path_now else {
            return Self::Removed;
        };
        match now.read_through_links(path_now) {
            Ok(new) if old != new && !is_formatting_alone(page, &old, &new) => Self::Edited,
            // A page that cannot be read shows no new words either.
            _ => Self::Unchanged,
        }
    }
}

impl Context<'_> {
    /// Those that are not known to be as they were. That includes every link, since what it leads
    /// to may have been edited.
    pub fn edited_since<'p>(
        &self,
        base: ProjectState<'_>,
        paths: &[&'p RepoPath],
    ) -> BTreeSet<&'p RepoPath> {
        let mut paths = paths.to_vec();
        if let Some(changed) = &self.options.changed {
            paths.retain(|path| changed.contains(*path));
        }
        hash_all(base.scope, &paths);
        hash_all(self.now.scope, &paths);
        let is_edited = |path: &&RepoPath| {
            regular_file(self.now.scope, path).is_none()
                || !self.now.scope.has_same_file(base.scope, path)
        };
        paths.iter().copied().filter(is_edited).collect()
    }

    /// Like [`Self::follow_pages`], for pages that are read through links: a link stays in place.
    pub fn follow_files(
        &self,
        base: ProjectState<'_>,
        paths: &[&RepoPath],
    ) -> Vec<Option<RepoPath>> {
        let now = self.now.scope.snapshot;
        let gone = paths.iter().filter(|path| now.file(path).is_none());
        let mut found = self.follow_pages(base, gone.copied()).into_iter();
        let places = paths.iter().map(|&path| match now.file(path) {
            Some(_) => Some(path.clone()),
            None => found.next().flatten(),
        });
        places.collect()
    }
}

fn regular_file<'s>(scope: &Scope<'s>, path: &RepoPath) -> Option<&'s File> {
    let file = scope.snapshot.file(path)?;
    (file.kind == Kind::Regular).then_some(file)
}

fn hash_all(scope: &Scope<'_>, paths: &[&RepoPath]) {
    let files = paths.iter().filter_map(|path| regular_file(scope, path));
    let files = Subject::of_files(RepoPath::root(), files.collect());
    scope.prepare([&files].into_iter(), &Budget::default());
}
