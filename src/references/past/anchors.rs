//! When a page lost a heading, and what it is called now.

use super::{Loss, MAX_OLD_BYTES, Past, Removal, Successor};
use crate::core::path::RepoPath;
use crate::references::pages::Page;
use crate::repo::history::timeline::{Timeline, Version};

pub(super) fn loss(
    past: &Past<'_>,
    timeline: &Timeline<'_>,
    page: &RepoPath,
    anchor: &str,
) -> Option<Loss> {
    let versions = &timeline.file(page)?.versions;
    let read = |version: &Version| timeline.read(version.object?, MAX_OLD_BYTES).ok();
    let is_in = |bytes: &[u8]| {
        Page::parse(page, bytes).is_ok_and(|old| past.links.has_anchor(&old, anchor))
    };
    let has = |version: &Version| read(version).is_some_and(|bytes| is_in(&bytes));

    // Ever longer strides back find a version that has it, and halving finds the last such.
    let strides = (0..usize::BITS).map_while(|power| versions.len().checked_sub(1 << power));
    let found = strides
        .chain([0])
        .find(|&position| has(&versions[position]))?;
    let last = found + versions[found + 1..].partition_point(has);
    let step = versions.get(last + 1).map(|next| next.step);
    let remover = step.and_then(|step| timeline.remover(step, page, MAX_OLD_BYTES, is_in));
    Some(Loss {
        place: page.clone(),
        declared: None,
        removal: remover.map(Removal::from),
        successor: read(&versions[last])
            .zip(versions.get(last + 1).and_then(read))
            .and_then(|(old, new)| retitled(past, page, &old, &new, anchor)),
    })
}

/// The same for a heading that the last commit still had.
pub(super) fn successor(
    past: &Past<'_>,
    page: &RepoPath,
    old: &[u8],
    anchor: &str,
) -> Option<Successor> {
    let new = past.pages.snapshot.read(page).ok()?;
    retitled(past, page, old, &new, anchor)
}

fn retitled(
    past: &Past<'_>,
    page: &RepoPath,
    old: &[u8],
    new: &[u8],
    anchor: &str,
) -> Option<Successor> {
    let (old, new) = (Page::parse(page, old).ok()?, Page::parse(page, new).ok()?);
    Some(Successor {
        name: past.links.retitled(&old, &new, anchor)?,
        is_sure: true,
    })
}
