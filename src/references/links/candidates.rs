//! The files that a link may mean, when it could be followed from several folders.

use super::Fault;
use crate::core::path::RepoPath;
use crate::repo::snapshot::{Located, Snapshot};

/// `target` from each folder, in order and without repeats. `None` if it leaves the repository from
/// the first, which is the likeliest.
pub(super) fn from_each(folders: &[RepoPath], target: &str) -> Option<Vec<RepoPath>> {
    let mut paths = vec![folders.first()?.join(target)?];
    for path in folders.iter().filter_map(|folder| folder.join(target)) {
        if !paths.contains(&path) {
            paths.push(path);
        }
    }
    Some(paths)
}

/// A file that git would ignore is taken to be made by the build.
pub(super) fn fault_unless_any_exists(
    snapshot: &Snapshot<'_>,
    paths: Vec<RepoPath>,
) -> Option<Fault> {
    for path in &paths {
        if !matches!(snapshot.locate(path), Located::Missing) || snapshot.has_rule_to_ignore(path) {
            return None;
        }
    }
    (!paths.is_empty()).then_some(Fault::NoFile(paths))
}

/// The folder of a page, then each folder above it.
pub(super) fn folders_above(page: &RepoPath) -> Vec<RepoPath> {
    page.ancestors().skip(1).map(RepoPath::known).collect()
}
