//! Who answers for a page: the owner of the entry that covers it, or else its code owners.

use crate::core::finding::Finding;
use crate::core::path::RepoPath;
use crate::registry::locations::Locations;
use crate::registry::workspace::ProjectState;
use crate::syntax::codeowners::CodeOwners;

/// Each finding's subject is its page.
pub(super) fn assign(state: ProjectState<'_>, findings: &mut [Finding]) {
    if findings.is_empty() {
        return;
    }
    let snapshot = state.scope.snapshot;
    let exists =
        |path: &RepoPath| snapshot.file(path).is_some() || !snapshot.below(path).is_empty();
    let locations = Locations::of(state.registry, exists);
    // The registry's own checks report a CODEOWNERS that cannot be read.
    let code_owners = CodeOwners::find(|path| snapshot.read_from_top(path))
        .ok()
        .flatten();
    let prefix = snapshot.project.prefix();

    for finding in findings {
        let page = RepoPath::known(&finding.subject);
        let by_entry = locations.covering(&page).find_map(|entry| entry.owner());
        finding.owner = by_entry.map(str::to_owned).or_else(|| {
            let owners = code_owners.as_ref()?.owners_of(&prefix.join(&page)?, false);
            Some(owners.join(" ")).filter(|owners| !owners.is_empty())
        });
    }
}
