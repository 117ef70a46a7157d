//! Whether the code and sources behind each page are still what its fingerprint says.
//!
//! Each form of fingerprint becomes a [`Version`] for the one comparison. Raw sources are held to
//! their hashes directly, since not even their formatting may change.

mod commit;
mod findings;
mod marks;
mod renamed;

use std::collections::BTreeMap;
use std::sync::Arc;

use rayon::prelude::*;

use super::format::{Commit, Fingerprint};
use super::stamped::StampedPage;
use crate::core::budget::Budget;
use crate::core::finding::Finding;
use crate::core::hash::Hash;
use crate::core::path::RepoPath;
use crate::documents::Context;
use crate::documents::sources::CitedSources;
use crate::evidence::compare::Question;
use crate::evidence::digest::{DigestError, Scope, Subject};
use crate::evidence::{
    Address, Comparer, Effort, Evidence, FileSet, Keeper, KnownDigest, Recorded, Version,
};
use crate::repo::history::History;
use crate::repo::others::OtherRepositories;

pub(super) use self::findings::{of_source, unmatched};

/// Holds pages to their fingerprints, over one set of files.
#[derive(Clone, Copy)]
pub(super) struct Monitor<'a> {
    pub scope: &'a Scope<'a>,
    pub merge_base: Option<&'a Scope<'a>>,
    pub history: &'a History<'a>,
    pub sources: &'a CitedSources<'a>,
    /// Where each repository that a fingerprint names is checked out.
    pub others: &'a OtherRepositories,
}

/// Some files of a page, and what the page says that they were.
struct Watched<'a> {
    page: &'a StampedPage,
    evidence: Evidence<'a>,
    version: Version<'a>,
}

impl<'a> Monitor<'a> {
    pub fn new(context: &'a Context<'a>, sources: &'a CitedSources<'a>) -> Self {
        Self {
            scope: context.now.scope,
            merge_base: context.merge_base.map(|base| base.scope),
            history: context.history,
            sources,
            others: &context.gate.others,
        }
    }

    pub fn check(&self, pages: &[StampedPage]) -> Vec<Finding> {
        let mut by_commit: BTreeMap<&Commit, Vec<&StampedPage>> = BTreeMap::new();
        let mut by_content = Vec::new();
        for page in pages {
            match &page.fingerprint {
                Some(Fingerprint::Commit(commit)) => {
                    by_commit.entry(commit).or_default().push(page)
                }
                _ => by_content.push(page),
            }
        }
        self.hash_sources(self.scope, pages.iter());

        let mut findings: Vec<Finding> = by_content
            .par_iter()
            .flat_map_iter(|page| self.before_comparing(page))
            .collect();
        let watched: Vec<Watched<'_>> = by_content
            .par_iter()
            .flat_map_iter(|page| watched_by(page, self.scope))
            .collect();
        findings.extend(self.compare(&watched));
        for (commit, pages) in by_commit {
            findings.extend(self.against_commit(commit, &pages));
        }
        findings
    }

    /// The fingerprint of the page's files as they are.
    pub fn content_fingerprint(&self, page: &StampedPage) -> Result<Fingerprint, DigestError> {
        let files = Subject::of_files(RepoPath::root(), page.paths().files(self.scope));
        self.scope.prepare([&files].into_iter(), &Budget::default());
        let layout_free = if files.files.is_empty() {
            None
        } else {
            self.scope.layout_free_digest(&files)
        };
        Ok(Fingerprint::Content {
            digest: Fingerprint::start_of(self.scope.digest(&files)?),
            layout_free,
            sources: self.source_marks(page)?,
        })
    }

    /// Words that change with the page's fingerprint and with any file that it rests on. A page
    /// that cannot be checked is known by them, so that a further change is not inherited.
    pub fn trace(&self, page: &StampedPage) -> String {
        let mut files = page.paths().files(self.scope);
        files.extend(self.raw_files(page));
        let fingerprint = page.fingerprint.as_ref().map(Fingerprint::short);
        let fingerprint = fingerprint.as_deref().unwrap_or("none");
        format!("{fingerprint} {}", self.scope.trace(files))
    }

    /// What is wrong with a page that names no commit, its monitored files' content aside.
    fn before_comparing(&self, page: &StampedPage) -> Vec<Finding> {
        let mut findings = Vec::new();
        for path in &page.monitored {
            if path.matches_nothing(self.scope) {
                findings.push(unmatched(page, path));
            } else if page.goes_by_checksums()
                && path
                    .checksum()
                    .is_some_and(|hex| Hash::parse(hex).is_none())
            {
                let why = format!("`{}` does not end in a whole SHA-256 hash", path.written);
                findings.push(findings::uncomparable(page, &why, &self.trace(page)));
            }
        }
        findings.extend(self.against_marks(page));
        findings
    }

    fn compare(&self, watched: &[Watched<'_>]) -> Vec<Finding> {
        let questions: Vec<Question<'_>> = watched
            .iter()
            .map(|watched| Question {
                evidence: &watched.evidence,
                version: &watched.version,
            })
            .collect();
        let comparer = Comparer::new(self.scope, self.merge_base, self.history, Effort::Thorough);
        let comparisons = comparer.compare_all(&questions, &Budget::default());
        watched
            .iter()
            .zip(comparisons)
            .filter_map(|(watched, comparison)| {
                findings::of_comparison(watched, comparison, self.scope)
            })
            .collect()
    }
}

/// For a page that names no commit. A content fingerprint covers all paths at once, and a checksum
/// covers one.
fn watched_by<'a>(page: &'a StampedPage, scope: &'a Scope<'a>) -> Vec<Watched<'a>> {
    if let Some(Fingerprint::Content {
        digest,
        layout_free,
        ..
    }) = &page.fingerprint
    {
        let address = page.paths().into_address();
        let digest = KnownDigest::Start(digest.clone());
        let recorded = Recorded {
            layout_free: *layout_free,
            ..Recorded::new(digest, address.clone(), Keeper::File(page.page.clone()))
        };
        return vec![Watched {
            page,
            evidence: Evidence::at(address, scope),
            version: recorded.into(),
        }];
    }
    let with_checksums = page.monitored.iter().filter_map(|path| {
        Some(Watched {
            page,
            version: Version::Checksum(page.checksum_of(path)?),
            evidence: Evidence::at(Address::Files(Arc::new(path.clone())), scope),
        })
    });
    with_checksums.collect()
}
