//! Removes the confirmations of entries and docs that are gone, and folds amendments in.

use crate::confirm::flow::{self, Write};
use crate::core::error::{Error, ErrorCode, Result};
use crate::core::path::RepoPath;
use crate::doc_drift;
use crate::drift::{self, amendment, confirmation, fold};
use crate::evidence::Effort;
use crate::imports;
use crate::registry::Entry;
use crate::registry::workspace::{GateOptions, ProjectState, Workspace};
use crate::repo::project::{Project, REGISTRY};
use crate::repo::snapshot::View;
use crate::repo::write::Writer;

/// Says which it removed.
pub fn prune(project: &Project) -> Result<Vec<RepoPath>> {
    let writer = Writer::lock(project)?;
    let (snapshot, registry) = Workspace::open(project, View::WorkTree)?.require_registry()?;
    if project.registry_path().as_str() != REGISTRY {
        return Err(Error::new(
            ErrorCode::Refused,
            format!("the records belong to {REGISTRY}, so none was removed"),
            "run it without --registry",
        ));
    }
    // With `entries` misspelt or an id missing, every record would look orphaned.
    if !registry.has_entries_key() || registry.entries.iter().any(|entry| entry.id().is_none()) {
        return Err(Error::new(
            ErrorCode::Refused,
            "the registry is incomplete, so no record was removed",
            "correct what `sot verify` reports first",
        ));
    }
    let of_entries = confirmation::orphans(&snapshot, &registry).into_iter();
    let mut paths: Vec<RepoPath> = of_entries.map(|orphan| orphan.path).collect();
    let now = ProjectState {
        scope: &registry.scope(&snapshot),
        registry: &registry,
    };
    paths.extend(doc_drift::record::orphans(now));
    paths.extend(imports::record::orphans(&snapshot, &registry));
    paths.extend(confirmation::orphaned_amendments(&snapshot, &registry));

    let mut writes: Vec<Write> = paths.into_iter().map(Write::removal).collect();
    let ids = registry.live().filter_map(Entry::id);
    let amended: Vec<String> = ids
        .filter(|id| !amendment::paths(&snapshot, id).is_empty())
        .map(str::to_owned)
        .collect();
    if !amended.is_empty() {
        let gate = GateOptions::default();
        writes.extend(drift::with_report(
            project,
            &gate,
            &amended,
            Effort::Quick,
            fold::fold_all,
        )?);
    }
    flow::apply(project, &writer, &writes)?;
    writes.retain(|write| write.text.is_none());
    Ok(writes.into_iter().map(|write| write.path).collect())
}
