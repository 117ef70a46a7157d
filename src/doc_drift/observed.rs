//! Local baselines of docs: what their files were when this machine last saw them agree.

use serde::{Deserialize, Serialize};

use super::CheckedDoc;
use super::covered::Doc;
use super::record::DocRecord;
use crate::core::error::Result;
use crate::core::hash::Hash;
use crate::core::path::RepoPath;
use crate::evidence::digest::{Digest, Scope};
use crate::evidence::observations::{Observations, Observed, Shelf};

/// How many versions of one doc keep their baseline, so that going back to one brings back its
/// findings.
const MAX_VERSIONS: usize = 8;

/// One doc's observations, the latest first.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct DocVersions(Vec<DocObservation>);

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct DocObservation {
    /// The doc's own hash.
    pub doc: String,
    /// `None` if it was lost to damage. The doc then counts as drifted until it changes or is
    /// confirmed.
    pub digest: Option<Digest>,
    pub rules: Vec<Vec<String>>,
    /// As in a confirmation.
    #[serde(default)]
    pub with_pages: bool,
}

impl Observed for DocVersions {
    const SHELF: Shelf = Shelf::Docs;
}

/// The observation of this version of the doc, or else of its latest.
pub(super) fn baseline_of(
    observed: &Observations<DocVersions>,
    doc: &Doc<'_>,
    hash: Hash,
) -> Option<DocObservation> {
    let hash = hash.to_string();
    let versions = observed
        .records
        .get(doc.path.as_str())
        .map_or(&[][..], |own| &own.0);
    if let Some(seen) = versions
        .iter()
        .find(|seen| seen.doc == hash)
        .or(versions.first())
    {
        return Some(seen.clone());
    }
    observed.damaged.then(|| DocObservation {
        doc: hash,
        digest: None,
        rules: doc.rules.to_stored(),
        with_pages: doc.rules.is_with_pages(),
    })
}

/// Moves each baseline up to now, except for the docs that drifted or are out of sight. Hold the
/// state's lock.
pub fn update(
    observed: &Observations<DocVersions>,
    scope: &Scope<'_>,
    checked: &[CheckedDoc<'_>],
) -> Result<()> {
    let mut records = observed.records.clone();
    for item in checked {
        if let Some(next) = next_baseline(observed, scope, item) {
            let DocVersions(versions) = records.entry(item.doc.path.to_string()).or_default();
            versions.retain(|seen| seen.doc != next.doc);
            versions.insert(0, next);
            versions.truncate(MAX_VERSIONS);
        }
    }
    observed.replace(scope.snapshot.project, &records, || {
        let seen = records
            .values()
            .flat_map(|versions| &versions.0)
            .filter_map(|seen| seen.digest);
        let confirmed = records
            .keys()
            .filter_map(|doc| DocRecord::read(scope.snapshot, &RepoPath::known(doc)));
        seen.chain(confirmed.flatten().map(|record| record.digest))
            .collect()
    })
}

fn next_baseline(
    observed: &Observations<DocVersions>,
    scope: &Scope<'_>,
    item: &CheckedDoc<'_>,
) -> Option<DocObservation> {
    let content = item.content.as_ref().ok()?;
    if item.has_drifted() {
        return baseline_of(observed, item.doc, content.doc);
    }
    Shelf::Docs.remember(scope, item.doc.evidence.subject()?, content.covered);
    Some(DocObservation {
        doc: content.doc.to_string(),
        digest: Some(content.covered),
        rules: item.doc.rules.to_stored(),
        with_pages: item.doc.rules.is_with_pages(),
    })
}
