//! Where a folder went: to the one place that most of its files went to.

use std::collections::BTreeSet;

use foldhash::HashMap;
use rayon::prelude::*;

use super::arrivals::Arrivals;
use super::rivals::has_rival;
use super::{Lost, Memory};
use crate::core::budget::Budget;
use crate::core::only::only;
use crate::core::path::RepoPath;
use crate::evidence::digest::{Digest, Recipe, Scope, Subject, Target};
use crate::evidence::observations;
use crate::repo::snapshot::File;

/// Content that more arrivals than this have, such as a licence, points nowhere.
const MAX_COPIES: usize = 64;
/// How many of a folder's files are looked into one by one.
const RENAME_SAMPLE: usize = 5;
/// A shorter outline, such as a manifest and one source file, fits too many folders.
const MIN_TELLING_OUTLINE: usize = 5;

/// One of the lost folder's files: its name inside it, and the arrivals with its content.
struct Member<'m> {
    name: &'m str,
    copies: &'m [&'m File],
}

pub(super) fn follow(arrivals: &Arrivals<'_>, lost: &Lost<'_>) -> Option<RepoPath> {
    let old_files = arrivals.then.map_or(&[][..], |then| then.below(lost.path));
    let members = old_files.iter().filter_map(|file| {
        Some(Member {
            name: file.path.below(lost.path)?,
            copies: arrivals.copies_of(file),
        })
    });
    let fitting = by_members(arrivals, &members.collect::<Vec<_>>());
    let found = match fitting.len() {
        0 => by_git(arrivals, lost.path, old_files).or_else(|| by_memory(arrivals, &lost.memory)),
        _ => only(fitting),
    }?;
    let is_contested = sample(old_files).any(|file| {
        let new = found.child(file.path.below(lost.path).unwrap_or_default());
        arrivals.now.file(&new).is_some() && has_rival(arrivals, &file.path, &new)
    });
    (!is_contested).then_some(found)
}

fn sample(files: &[File]) -> impl ExactSizeIterator<Item = &File> {
    files.iter().step_by(files.len() / RENAME_SAMPLE + 1)
}

/// The folders that have most of these names, and the same content under a third of them.
fn by_members(arrivals: &Arrivals<'_>, members: &[Member<'_>]) -> Vec<RepoPath> {
    let mut same_content: HashMap<RepoPath, usize> = HashMap::default();
    for member in members
        .iter()
        .filter(|member| member.copies.len() <= MAX_COPIES)
    {
        for folder in member
            .copies
            .iter()
            .filter_map(|copy| above(&copy.path, member.name))
        {
            *same_content.entry(folder).or_default() += 1;
        }
    }
    same_content.retain(|folder, same| {
        let named = members
            .iter()
            .filter(|member| arrivals.now.file(&folder.child(member.name)).is_some());
        *same * 3 >= members.len() && named.count() * 2 > members.len() && arrivals.is_free(folder)
    });
    same_content.into_keys().collect()
}

/// For a folder whose files were all edited as they moved: where git says most of them went.
fn by_git(arrivals: &Arrivals<'_>, folder: &RepoPath, old_files: &[File]) -> Option<RepoPath> {
    let asked = sample(old_files).len();
    let mut votes: HashMap<RepoPath, usize> = HashMap::default();
    for file in sample(old_files) {
        let new = arrivals.history.renamed(&file.path, arrivals.now);
        if let Some(to) = new.and_then(|new| above(&new, file.path.below(folder)?)) {
            *votes.entry(to).or_default() += 1;
        }
    }
    let (winner, _) = votes.into_iter().find(|(_, votes)| votes * 2 > asked)?;
    arrivals.is_free(&winner).then_some(winner)
}

/// By the names that this machine kept for the digest, or else by the digest itself.
fn by_memory(arrivals: &Arrivals<'_>, memory: &Memory<'_>) -> Option<RepoPath> {
    let Memory::Folder {
        scope,
        recipe,
        digest,
    } = memory
    else {
        return None;
    };
    let listing = observations::listing(arrivals.now.project, *digest).unwrap_or_default();
    let members = listing.0.iter().filter_map(|(name, hash)| {
        Some(Member {
            name,
            copies: arrivals.with_hash((*hash)?),
        })
    });
    only(by_members(arrivals, &members.collect::<Vec<_>>())).or_else(|| {
        let mut by_recipe = arrivals.folders.borrow_mut();
        let folders = by_recipe
            .entry(Recipe::clone(recipe))
            .or_insert_with(|| digest_new_folders(arrivals, scope, recipe));
        only(folders.get(digest)?).cloned()
    })
}

fn digest_new_folders(
    arrivals: &Arrivals<'_>,
    scope: &Scope<'_>,
    recipe: &Recipe,
) -> HashMap<Digest, Vec<RepoPath>> {
    let mut folders: BTreeSet<&str> = BTreeSet::new();
    for file in arrivals.files() {
        for folder in file.path.ancestors().skip(1) {
            if !folders.insert(folder) {
                break;
            }
        }
    }
    let subjects: Vec<Subject<'_>> = folders
        .into_iter()
        .map(RepoPath::known)
        .filter(|folder| arrivals.is_free(folder))
        .filter_map(|folder| scope.subject(&Target::Folder(folder), recipe))
        .filter(|subject| !subject.files.is_empty() || subject.outline.len() >= MIN_TELLING_OUTLINE)
        .collect();
    scope.prepare(subjects.iter(), &Budget::default());

    let digests: Vec<_> = subjects
        .par_iter()
        .map(|subject| scope.digest(subject))
        .collect();
    let mut by_digest: HashMap<Digest, Vec<RepoPath>> = HashMap::default();
    for (subject, digest) in subjects.into_iter().zip(digests) {
        // A folder that cannot be digested is no candidate.
        if let Ok(digest) = digest {
            by_digest.entry(digest).or_default().push(subject.base);
        }
    }
    by_digest
}

/// The folder in which `path` has the name `name`.
fn above(path: &RepoPath, name: &str) -> Option<RepoPath> {
    match path.strip_suffix(name)? {
        "" => Some(RepoPath::root()),
        folder => Some(RepoPath::known(folder.strip_suffix('/')?)),
    }
}
