//! The files that a later `confirm` adds beside an entry's record, in a 1.2 registry.
//!
//! Each has a name of its own, so two branches never conflict over one.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::confirm::record::{self, Record, Unusable};
use crate::core::hash::Hash;
use crate::core::path::RepoPath;
use crate::evidence::amendments::Transition;
use crate::evidence::digest::Digest;
use crate::repo::snapshot::Snapshot;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Amendment {
    pub id: String,
    /// Higher than that of every amendment that its author could see, and than their number.
    pub step: usize,
    /// The entry's digest at the time. `None` if it has none, or is retired.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub digest: Option<Digest>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub range: Option<String>,
    /// Set if the entry had new words.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub description: Option<String>,
    /// The settings that it approves.
    pub declared: String,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub accepts: BTreeMap<String, Transition>,
}

pub struct AmendmentFile {
    pub path: RepoPath,
    pub record: Record<Amendment>,
}

pub fn folder_for(id: &str) -> RepoPath {
    let record = record::path_for(id);
    RepoPath::known(&format!("{}.d", record.trim_end_matches(".yaml")))
}

/// `text` is the whole file, with its author and note.
pub fn path_for(id: &str, step: usize, text: &str) -> RepoPath {
    folder_for(id).child(&format!("{step:03}-{:.10}.yaml", Hash::of(text)))
}

pub fn paths(snapshot: &Snapshot<'_>, id: &str) -> Vec<RepoPath> {
    let folder = folder_for(id);
    // What is further down is the records of its upstream entries.
    let files = snapshot.below(&folder).iter();
    let files = files
        .filter(|file| file.path.extension() == "yaml" && file.path.folder() == folder.as_str());
    files.map(|file| file.path.clone()).collect()
}

/// In the order of their steps.
pub fn read_all(snapshot: &Snapshot<'_>, id: &str) -> Result<Vec<AmendmentFile>, Unusable> {
    let mut files = Vec::new();
    for path in paths(snapshot, id) {
        let record: Record<Amendment> = match Record::read(snapshot, &path).transpose() {
            Ok(Some(record)) => record,
            Ok(None) => continue,
            Err(Unusable::Damaged(why)) => {
                return Err(Unusable::Damaged(format!("in `{path}`, {why}")));
            }
            Err(newer) => return Err(newer),
        };
        if record.content.id != id {
            return Err(Unusable::Damaged(format!("`{path}` is for another entry")));
        }
        files.push(AmendmentFile { path, record });
    }
    files.sort_by_key(|file| file.record.content.step);
    Ok(files)
}

pub fn next_step(files: &[AmendmentFile]) -> usize {
    let highest = files.last().map_or(0, |file| file.record.content.step);
    highest.max(files.len()).saturating_add(1)
}
