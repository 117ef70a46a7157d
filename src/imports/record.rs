//! What a person last saw of an upstream entry: one file for each reference, in the folder of the
//! entry's amendments. So CODEOWNERS sends it to the same owner, and a pull request shows
//! the items.

use foldhash::HashSet;
use serde::{Deserialize, Serialize};

use super::upstream::wanted_ids;
use crate::confirm::record::{self, Record, Unusable};
use crate::core::path::RepoPath;
use crate::drift::amendment;
use crate::drift::confirmation::parse_items;
use crate::evidence::digest::{Digest, Marks};
use crate::registry::{Import, Registry};
use crate::repo::clock;
use crate::repo::fetch::without_credentials;
use crate::repo::snapshot::Snapshot;
use crate::repo::write::CONFIRMED;

const FOLDER: &str = "upstream";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ConfirmedUpstream {
    pub id: String,
    /// As the entry names it: `payments:payments-api`.
    pub upstream: String,
    /// The import as it was declared, so that pointing it elsewhere takes a new confirmation.
    pub source: String,
    pub strategy: String,
    pub digest: Digest,
    /// Known if it was read from a fetched copy.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub commit: Option<String>,
}

/// A record that was found to be whole.
pub struct Seen {
    pub content: ConfirmedUpstream,
    pub marks: Marks,
    pub date: String,
}

pub(super) fn path_for(id: &str, reference: &str) -> RepoPath {
    amendment::folder_for(id)
        .child(FOLDER)
        .child(&record::file_name(reference))
}

pub(super) fn source_of(import: &Import) -> String {
    let parts = [
        Some(without_credentials(&import.url)),
        import.git_ref.clone(),
        import.path.clone(),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join(" ")
}

impl Seen {
    /// `None` if the reference was never confirmed.
    pub fn read(
        snapshot: &Snapshot<'_>,
        id: &str,
        reference: &str,
    ) -> Option<Result<Self, Unusable>> {
        let record: Result<Record<ConfirmedUpstream>, _> =
            Record::read(snapshot, &path_for(id, reference))?;
        Some(record.and_then(|record| {
            let content = &record.content;
            if content.id != id || content.upstream != reference {
                return Err(Unusable::invalid("upstream"));
            }
            let listed = record.items.as_deref();
            let marks = listed.and_then(|yaml| parse_items(yaml, content.digest.is_of_interface()));
            // An item that was struck from the list would not be missed.
            let marks = marks.filter(|marks| content.digest.is_digest_of(marks));
            Ok(Self {
                marks: marks.ok_or_else(|| Unusable::invalid("items"))?,
                date: record.date(clock::today())?.to_string(),
                content: record.content,
            })
        }))
    }
}

/// The records of references that no entry has any more.
pub fn orphans(snapshot: &Snapshot<'_>, registry: &Registry) -> Vec<RepoPath> {
    let mut kept = HashSet::default();
    for entry in &registry.entries {
        for (name, (_, ids)) in wanted_ids([entry].into_iter(), registry) {
            kept.extend(
                ids.iter()
                    .map(|id| path_for(entry.name(), &format!("{name}:{id}"))),
            );
        }
    }
    let paths = snapshot.below(CONFIRMED).iter().map(|file| &file.path);
    let records = paths.filter(|path| path.folder().ends_with(&format!(".d/{FOLDER}")));
    records
        .filter(|path| !kept.contains(*path))
        .cloned()
        .collect()
}
