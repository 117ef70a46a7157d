//! The sure replacements of a verdict, as a diff for `git apply`.

use std::collections::BTreeMap;

use crate::core::edit::{self, Edit};
use crate::core::finding::Finding;
use crate::core::path::RepoPath;
use crate::core::text;
use crate::repo::snapshot::Snapshot;
use crate::syntax::diff;

#[derive(Default)]
pub struct Patch {
    pub diff: Vec<u8>,
    /// How many references it corrects, and how many it leaves to a person.
    pub corrected: usize,
    pub left: usize,
}

/// `snapshot` is of the view that the findings were made in.
pub fn of(snapshot: &Snapshot<'_>, findings: &[Finding]) -> Patch {
    let mut patch = Patch::default();
    let mut by_page: BTreeMap<&str, Vec<&[Edit]>> = BTreeMap::new();
    for finding in findings {
        match &finding.reference {
            Some(stale) if stale.fix.is_empty() => patch.left += 1,
            Some(stale) => by_page
                .entry(&finding.subject)
                .or_default()
                .push(&stale.fix),
            None => {}
        }
    }
    for (page, fixes) in by_page {
        match of_page(snapshot, &RepoPath::known(page), fixes.concat()) {
            Some(diff) => {
                patch.diff.extend(diff);
                patch.corrected += fixes.len();
            }
            None => patch.left += fixes.len(),
        }
    }
    patch
}

/// `None` if the rest of the page could not be kept byte for byte.
fn of_page(snapshot: &Snapshot<'_>, page: &RepoPath, edits: Vec<Edit>) -> Option<Vec<u8>> {
    let old = snapshot
        .read(page)
        .ok()
        .filter(|old| !text::is_binary(old))?;
    let (text, encoding) = text::decode_exactly(&old)?;
    let new = encoding.encode(&edit::apply(&text, edits))?;
    let from_top = snapshot.project.prefix().join(page)?;
    Some(diff::patch(&from_top, Some(&old), &new))
}
