//! Which pages a few edits can have made wrong. An agent waits for the answer after each turn, so
//! no page is parsed here.

use std::collections::BTreeSet;

use foldhash::HashSet;
use rayon::prelude::*;

use crate::core::path::RepoPath;
use crate::core::text;
use crate::repo::snapshot::{Kind, Snapshot};
use crate::syntax::markup::Markup;

/// With more changed files than this, every page is looked at.
const MAX_CHANGED_FILES: usize = 500;
const MAX_COMPARED_BYTES: u64 = 1 << 20;

/// The pages that were changed, or that have a word which one of the `changed` files lost.
pub fn pages_at_risk(
    then: &Snapshot<'_>,
    now: &Snapshot<'_>,
    changed: &BTreeSet<RepoPath>,
) -> Vec<RepoPath> {
    let is_too_many = changed.len() > MAX_CHANGED_FILES;
    let lost: HashSet<String> = match is_too_many {
        true => HashSet::default(),
        false => changed
            .par_iter()
            .flat_map_iter(|path| lost_words(then, now, path))
            .collect(),
    };
    let has_lost_word = |path: &RepoPath| {
        let text = text::decode(&now.read(path).unwrap_or_default());
        words(&text).any(|word| lost.contains(word))
    };
    let files = now.files().par_iter();
    files
        .filter(|file| file.kind == Kind::Regular && Markup::of(&file.path).is_some())
        .map(|file| &file.path)
        .filter(|page| {
            is_too_many || changed.contains(*page) || (!lost.is_empty() && has_lost_word(page))
        })
        .cloned()
        .collect()
}

fn lost_words(then: &Snapshot<'_>, now: &Snapshot<'_>, path: &RepoPath) -> Vec<String> {
    let read = |snapshot: &Snapshot<'_>| {
        let bytes = snapshot.content_within(snapshot.file(path)?, MAX_COMPARED_BYTES);
        Some(text::decode(&bytes.unwrap_or_default()))
    };
    let (Some(old), new) = (read(then), read(now)) else {
        return Vec::new();
    };
    if new.as_ref() == Some(&old) {
        return Vec::new();
    }
    let mut lost: Vec<String> = Vec::new();
    let is_page = Markup::of(path).is_some();
    if is_page || new.is_none() {
        // Links name a page without its extension, and an index by its folder.
        let without_extension = path.strip_suffix(path.extension()).unwrap_or(path);
        let names = without_extension
            .rsplit('/')
            .take(if is_page { 2 } else { 1 });
        let emptied = path
            .ancestors()
            .skip(1)
            .take_while(|folder| now.below(folder).is_empty());
        let names = names.chain(emptied.filter_map(|folder| folder.rsplit('/').next()));
        lost.extend(names.flat_map(words).map(str::to_owned));
    }
    if !is_page {
        let new = new.unwrap_or_default();
        let kept: HashSet<&str> = words(&new).collect();
        let gone: HashSet<&str> = words(&old).filter(|word| !kept.contains(word)).collect();
        // A flag may be made from the name of a field.
        lost.extend(
            gone.into_iter()
                .flat_map(|word| [word.to_owned(), word.replace('_', "-")]),
        );
    }
    lost
}

/// A name with hyphens is one word, and so is each of its parts.
fn words(text: &str) -> impl Iterator<Item = &str> {
    let names =
        text.split(|character: char| !character.is_alphanumeric() && !"_-".contains(character));
    let names = names
        .map(|name| name.trim_matches('-'))
        .filter(|name| !name.is_empty());
    names.flat_map(|name| {
        name.split('-')
            .filter(move |part| *part != name)
            .chain([name])
    })
}
