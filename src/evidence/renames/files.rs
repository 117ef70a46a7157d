//! Where a file went: as git sees it, by its exact content, or by what it has in common with one.

use foldhash::HashSet;

use super::arrivals::Arrivals;
use super::rivals::has_rival;
use super::{Likeness, Lost, Memory};
use crate::core::hash::Hash;
use crate::core::only::only;
use crate::core::path::RepoPath;
use crate::evidence::excerpt::SourceFile;
use crate::repo::snapshot::{File, Kind};
use crate::syntax::formatting::is_formatting_alone;

/// How many files are read in search of one that vanished without a trace in git.
pub(super) const MAX_SUSPECTS: usize = 200;

pub(super) fn follow(arrivals: &Arrivals<'_>, lost: &Lost<'_>) -> Option<RepoPath> {
    let found = likeliest(arrivals, lost)?;
    // A page is followed to hold it to account, so there a doubt is no reason to let it go.
    let is_page = matches!(lost.memory, Memory::Text);
    (is_page || !has_rival(arrivals, lost.path, &found)).then_some(found)
}

fn likeliest(arrivals: &Arrivals<'_>, lost: &Lost<'_>) -> Option<RepoPath> {
    let old = arrivals.then.and_then(|then| then.file(lost.path));
    if let Some(old) = old {
        let by_git = arrivals.history.renamed(lost.path, arrivals.now);
        let found = by_git
            .filter(|new| arrivals.is_free(new))
            .or_else(|| exact_copy(arrivals, lost, old));
        if found.is_some() {
            return found;
        }
    }
    if let Memory::File(hash) = lost.memory
        && let Some(found) = only_free(arrivals, arrivals.with_hash(hash))
    {
        return Some(found);
    }
    by_likeness(arrivals, lost, old)
}

fn exact_copy(arrivals: &Arrivals<'_>, lost: &Lost<'_>, old: &File) -> Option<RepoPath> {
    let copies = arrivals.copies_of(old);
    if !matches!(lost.memory, Memory::Text) {
        return only_free(arrivals, copies);
    }
    // Each copy says what the file said, and git will pair it with one once they are staged.
    copies.iter().find_map(|copy| only_free(arrivals, &[copy]))
}

fn only_free(arrivals: &Arrivals<'_>, copies: &[&File]) -> Option<RepoPath> {
    let file = only(copies.iter().filter(|file| arrivals.is_free(&file.path)))?;
    // One empty file is like any other.
    (arrivals.now.hash(file) != Ok(Hash::of(""))).then(|| file.path.clone())
}

/// The one arrival that holds the cited excerpts, or that git will call a rename once it is staged.
fn by_likeness(arrivals: &Arrivals<'_>, lost: &Lost<'_>, old: Option<&File>) -> Option<RepoPath> {
    let holds_excerpts = match lost.memory {
        Memory::Excerpts(test) => Some(test),
        _ => None,
    };
    let is_kinship_enough =
        old.is_some() && (arrivals.is_since_tip() || matches!(lost.memory, Memory::Text));
    if holds_excerpts.is_none() && !is_kinship_enough {
        return None;
    }
    // Without the old text, only the name can show kinship.
    let old_text = arrivals
        .then
        .zip(old)
        .and_then(|(then, old)| then.content(old).ok());

    let mut holders = Vec::new();
    let mut kin = Vec::new();
    for file in suspects(arrivals, lost.path) {
        let bytes = match arrivals.now.content(file) {
            Ok(bytes) if !bytes.is_empty() => bytes,
            _ => continue,
        };
        let is_kin = match &old_text {
            Some(old) => {
                share_most_lines(old, &bytes) || is_formatting_alone(lost.path, old, &bytes)
            }
            None => file.path.name() == lost.path.name(),
        };
        let likeness = if is_kin {
            Likeness::Kin
        } else {
            Likeness::Stranger
        };
        let source = SourceFile::new(file.path.clone(), bytes);
        if holds_excerpts.is_some_and(|holds| holds(&source, likeness)) {
            holders.push(file);
        } else if is_kin && is_kinship_enough {
            kin.push(file);
        }
    }
    let fitting = if holders.is_empty() { kin } else { holders };
    only(fitting).map(|file| file.path.clone())
}

/// Files of the same name first, then others of the same kind.
fn suspects<'a>(arrivals: &Arrivals<'a>, lost: &RepoPath) -> Vec<&'a File> {
    let same_kind = arrivals.with_extension_of(lost).iter();
    let renamed = same_kind
        .take(MAX_SUSPECTS)
        .filter(|file| file.path.name() != lost.name());
    let all = arrivals
        .named_like(lost)
        .iter()
        .chain(renamed)
        .take(MAX_SUSPECTS);
    all.filter(|file| file.kind == Kind::Regular && arrivals.is_free(&file.path))
        .copied()
        .collect()
}

pub(super) fn share_most_lines(one: &[u8], other: &[u8]) -> bool {
    let ours = distinct_lines(one);
    let theirs = distinct_lines(other);
    2 * ours.intersection(&theirs).count() >= ours.len().max(theirs.len())
}

fn distinct_lines(bytes: &[u8]) -> HashSet<&[u8]> {
    let lines = bytes.split_inclusive(|&byte| byte == b'\n');
    lines.map(<[u8]>::trim_ascii).collect()
}
