//! The one rename finder: where a file or folder that is gone has gone to.
//!
//! It finds the last commit that had the path, and looks among the files that have arrived since.
//! Without history every file is a candidate, and only what the declaration remembers can point to
//! one. An answer is given only when exactly one place fits.

mod arrivals;
mod files;
mod folders;
mod rivals;
pub mod steps;

use std::collections::BTreeMap;

use self::arrivals::Arrivals;
use super::digest::{Digest, Recipe, Scope};
use super::excerpt::SourceFile;
use crate::core::hash::Hash;
use crate::core::path::RepoPath;
use crate::repo::history::{Depth, History, picked};
use crate::repo::snapshot::{Kind, Located, Snapshot};

/// A path that is no longer there.
pub struct Lost<'a> {
    pub path: &'a RepoPath,
    pub memory: Memory<'a>,
    /// How far back its removal is looked for.
    pub depth: Depth,
}

/// What the declaration remembers, by which it may be known when history does not say.
pub enum Memory<'a> {
    Nothing,
    /// The whole file, in the snapshot that it is followed from. What says the same is then taken
    /// for it whether or not git agrees, so that the answer holds before a commit and after.
    Text,
    File(Hash),
    Folder {
        scope: &'a Scope<'a>,
        recipe: &'a Recipe,
        digest: Digest,
    },
    /// Says whether a file holds the excerpts that were cited in the lost one.
    Excerpts(&'a (dyn Fn(&SourceFile, Likeness) -> bool + Sync)),
}

/// How a candidate resembles the lost file. A few lines found in a stranger prove nothing, since it
/// may always have had them.
#[derive(Clone, Copy, PartialEq)]
pub enum Likeness {
    Kin,
    Stranger,
}

pub struct Renames<'a> {
    pub now: &'a Snapshot<'a>,
    pub history: &'a History<'a>,
    /// Whether a path is spoken for, and so cannot be where something else went.
    pub is_taken: &'a (dyn Fn(&RepoPath) -> bool + Sync),
}

impl<'a> Lost<'a> {
    pub fn new(path: &'a RepoPath, memory: Memory<'a>) -> Self {
        Self {
            path,
            memory,
            depth: Depth::Whole,
        }
    }
}

impl<'a> Renames<'a> {
    pub fn new(now: &'a Snapshot<'a>, history: &'a History<'a>) -> Self {
        Self {
            now,
            history,
            is_taken: &|_| false,
        }
    }

    /// Where each went, in the same order. Those that one commit removed share one search.
    pub fn follow_all(&self, lost: &[Lost<'_>]) -> Vec<Option<RepoPath>> {
        let mut found = vec![None; lost.len()];
        for (commit, indices) in self.by_last_commit(lost) {
            let project = self.now.project;
            // Without that commit the search goes on as it does with no history.
            let then =
                commit.and_then(|commit| Snapshot::part_of_commit(project, &commit, &[]).ok());
            let arrivals = Arrivals::since(then.as_ref(), self);
            for index in indices {
                found[index] = follow(&arrivals, &lost[index]);
            }
        }
        found
    }

    /// Where each of the files that `then` had is now.
    pub fn follow_from(&self, then: &Snapshot<'_>, paths: &[&RepoPath]) -> Vec<Option<RepoPath>> {
        if paths.is_empty() {
            return Vec::new();
        }
        let arrivals = Arrivals::since(Some(then), self);
        let lost = paths.iter().map(|path| Lost::new(path, Memory::Text));
        lost.map(|lost| follow(&arrivals, &lost)).collect()
    }

    /// Groups positions in `lost` by the last commit that had the path.
    fn by_last_commit(&self, lost: &[Lost<'_>]) -> BTreeMap<Option<String>, Vec<usize>> {
        let mut groups: BTreeMap<Option<String>, Vec<usize>> = BTreeMap::new();
        if lost.is_empty() {
            return groups;
        }
        let paths = picked(lost.iter().map(|lost| lost.path.clone()).collect());
        let tip = &self.history.tip;
        // There is no tip outside git, or before the first commit.
        let at_tip = Snapshot::part_of_commit(self.now.project, tip, &paths).ok();

        for (index, Lost { path, depth, .. }) in lost.iter().enumerate() {
            let commit = match &at_tip {
                None => None,
                Some(at_tip) if at_tip.file(path).is_some() || !at_tip.below(path).is_empty() => {
                    Some(tip.clone())
                }
                Some(_) => {
                    let removal = self.history.changes_to(path, *depth).next();
                    removal.map(|removal| format!("{removal}^"))
                }
            };
            groups.entry(commit).or_default().push(index);
        }
        groups
    }
}

fn follow(arrivals: &Arrivals<'_>, lost: &Lost<'_>) -> Option<RepoPath> {
    // A link that was left behind says where.
    if let Located::File(file) = arrivals.now.locate(lost.path)
        && file.kind == Kind::Regular
    {
        return Some(file.path.clone());
    }
    let found = files::follow(arrivals, lost).or_else(|| folders::follow(arrivals, lost));
    match &found {
        Some(new) => log::debug!("`{}` is now `{new}`", lost.path),
        None => log::debug!(
            "`{}` is gone, and no one place took over from it",
            lost.path
        ),
    }
    found
}
