//! Which pages speak of which files: by a rule in DOCOWNERS, or by a claim.

use std::collections::BTreeSet;

use foldhash::HashMap;

use crate::claims;
use crate::core::finding::Level;
use crate::core::path::RepoPath;
use crate::doc_drift::CoveredDocs;
use crate::evidence::digest::{Scope, Target};
use crate::registry::workspace::ProjectState;

pub(super) struct DocIndex {
    pages_by_file: HashMap<RepoPath, Vec<RepoPath>>,
    /// Why pages may be missing from it.
    pub warnings: Vec<String>,
}

impl DocIndex {
    pub fn of(now: ProjectState<'_>) -> Self {
        let mut pages_by_file: HashMap<RepoPath, Vec<RepoPath>> = HashMap::default();
        let CoveredDocs { docs, findings } = CoveredDocs::of(now);
        for doc in &docs {
            let subject = doc.evidence.subject();
            for file in subject.iter().flat_map(|subject| subject.hashed_files()) {
                let pages = pages_by_file.entry(file.path.clone()).or_default();
                pages.push(doc.path.clone());
            }
        }
        for (file, citation) in claims::citations(now.scope.snapshot.project) {
            pages_by_file.entry(file).or_default().push(citation.page);
        }
        let failures = findings
            .into_iter()
            .filter(|own| own.level == Level::Failure);
        Self {
            pages_by_file,
            warnings: failures.map(|finding| finding.detail).collect(),
        }
    }

    /// The pages that cover any file at an entry's location.
    pub fn covering<'s>(&self, scope: &Scope<'s>, target: &Target<'s>) -> BTreeSet<&RepoPath> {
        let files = match target {
            Target::File(file) | Target::Part(file, _) => std::slice::from_ref(file),
            Target::Folder(folder) => scope.below(folder),
            Target::Matches(_, files) => files,
            _ => &[],
        };
        let pages = files
            .iter()
            .filter_map(|file| self.pages_by_file.get(&file.path));
        pages.flatten().collect()
    }
}
