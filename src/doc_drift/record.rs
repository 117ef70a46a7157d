//! A doc's confirmation: a person's word that this version of the doc is right for this version of
//! its files.

use serde::{Deserialize, Serialize};

use super::covered::{CoveredDocs, Doc};
use crate::confirm::record::{self, Record, Unusable};
use crate::core::check::Check;
use crate::core::finding::{Finding, FindingKind};
use crate::core::hash::Hash;
use crate::core::path::RepoPath;
use crate::core::source::Place;
use crate::core::wording::shell_word;
use crate::evidence::digest::{Digest, LayoutFreeDigest};
use crate::registry::workspace::ProjectState;
use crate::repo::snapshot::Snapshot;
use crate::repo::write::CONFIRMED;

#[derive(Clone, Serialize, Deserialize)]
pub struct DocRecord {
    pub doc: RepoPath,
    pub doc_digest: Digest,
    /// The patterns of each of its rules.
    pub covers: Vec<Vec<String>>,
    /// Whether `digest` counts the pages of a docs folder that a pattern names.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub pages: Option<Pages>,
    pub digest: Digest,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub tokens: Option<LayoutFreeDigest>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Pages {
    Counted,
}

fn folder() -> RepoPath {
    RepoPath::known(CONFIRMED).child("docs")
}

impl DocRecord {
    pub fn path_for(doc: &RepoPath) -> RepoPath {
        folder().child(&record::file_name(doc))
    }

    /// `None` if the doc has none.
    pub fn read(snapshot: &Snapshot<'_>, doc: &RepoPath) -> Option<Result<Self, Unusable>> {
        Some(
            match Record::<Self>::read(snapshot, &Self::path_for(doc))? {
                Ok(record) if record.content.doc == *doc => Ok(record.content),
                Ok(_) => Err(Unusable::invalid("doc")),
                Err(unusable) => Err(unusable),
            },
        )
    }

    /// A confirmation speaks for one version of the doc, under one set of rules.
    pub fn speaks_for(&self, doc: &Doc<'_>, doc_hash: Hash) -> bool {
        self.doc == doc.path
            && self.doc_digest.hash() == doc_hash
            && self.covers == doc.rules.to_stored()
    }
}

pub(super) fn unusable_finding(doc: &RepoPath, why: &Unusable) -> Finding {
    let detail = format!("the confirmation of `{doc}` cannot be used: {why}");
    Finding::failure(Check::DocUnreadable, doc.as_str(), detail)
        .at(Place::file(DocRecord::path_for(doc).as_str()))
        // It may be inherited as it is, since the doc is compared with the merge base all the same.
        .about([why.to_string()])
        .help(format!(
            "read the doc, then run `sot confirm --doc {}`",
            shell_word(doc)
        ))
}

/// The records of docs that no rule names any more. None, if the rules are in doubt.
pub fn orphans(now: ProjectState<'_>) -> Vec<RepoPath> {
    let CoveredDocs { docs, findings } = CoveredDocs::of(now);
    let is_in_doubt = findings.iter().any(|finding| {
        finding.check == Check::DocUnreadable || finding.kind == Some(FindingKind::BadRule)
    });
    if is_in_doubt {
        return Vec::new();
    }
    let owned: foldhash::HashSet<RepoPath> = docs
        .iter()
        .map(|doc| DocRecord::path_for(&doc.path))
        .collect();
    let paths = now
        .scope
        .snapshot
        .below(&folder())
        .iter()
        .map(|file| &file.path);
    paths
        .filter(|path| !owned.contains(*path))
        .cloned()
        .collect()
}
