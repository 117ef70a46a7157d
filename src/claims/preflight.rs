//! Checks every claim, and says how each page stands.
//!
//! The gate, `claims list`, `review` and the hooks all read this, so they cannot disagree.

use std::collections::BTreeSet;

use foldhash::HashMap;
use rayon::prelude::*;
use serde::Serialize;

use super::LoadedSidecar;
use super::compare::{self, Stored};
use super::openwiki;
use super::sidecar::{self, Claim};
use super::status::CheckedEvidence;
use crate::core::path::RepoPath;
use crate::core::wording::count;
use crate::evidence::digest::Scope;
use crate::evidence::excerpt::{Resolution, Status};
use crate::repo::disk::ReadError;
use crate::repo::history::History;
use crate::repo::progress::Progress;
use crate::repo::snapshot::Snapshot;

pub struct CheckedClaim<'l> {
    pub home: &'l LoadedSidecar,
    pub claim: &'l Claim,
    /// One for each piece of evidence.
    pub evidence: Vec<Resolution>,
}

pub struct CheckedPage<'l> {
    pub home: &'l LoadedSidecar,
    /// Whether it was edited since it was stamped, or why that is not known.
    pub changed: Result<bool, ReadError>,
    pub claims: Vec<CheckedClaim<'l>>,
}

pub struct Preflight<'l> {
    pub pages: Vec<CheckedPage<'l>>,
    /// Sidecars whose page is gone.
    pub orphans: Vec<&'l LoadedSidecar>,
    /// Why this is not a strict no-op. Empty if it is one.
    pub outstanding: Vec<String>,
}

/// A claim whose id an earlier page has too.
pub(super) struct Duplicate<'p> {
    pub copy: &'p CheckedClaim<'p>,
    pub first_page: &'p RepoPath,
}

/// What both `claims list` and `verify docs` say of the pages, in JSON.
#[derive(Serialize)]
pub struct Summary<'p> {
    pages: Vec<PageSummary<'p>>,
    orphans: Vec<&'p RepoPath>,
    no_op: bool,
    outstanding: &'p [String],
}

#[derive(Serialize)]
struct PageSummary<'p> {
    page: &'p RepoPath,
    changed: bool,
    durable: bool,
    error: Option<String>,
}

impl CheckedClaim<'_> {
    pub fn status(&self) -> Status {
        let worst = self.items().map(CheckedEvidence::status).max();
        worst.unwrap_or(Status::Unresolved)
    }

    pub(super) fn is_broken(&self) -> bool {
        self.items().any(CheckedEvidence::is_broken)
    }

    pub fn items(&self) -> impl Iterator<Item = CheckedEvidence<'_>> {
        let pairs = self.claim.evidence.iter().zip(&self.evidence);
        pairs.map(|(stored, found)| CheckedEvidence { stored, found })
    }
}

impl CheckedPage<'_> {
    pub fn is_durable(&self) -> bool {
        self.changed == Ok(false)
            && self.home.sidecar.is_ok()
            && self
                .claims
                .iter()
                .all(|claim| claim.status() == Status::Current)
    }

    fn summary(&self) -> PageSummary<'_> {
        let error = match (&self.home.sidecar, &self.changed) {
            (Err(error), _) => Some(error.reason.clone()),
            (_, Err(cause)) => Some(cause.to_string()),
            _ => None,
        };
        PageSummary {
            page: &self.home.page,
            changed: self.changed == Ok(true),
            durable: self.is_durable(),
            error,
        }
    }
}

fn was_page_edited(snapshot: &Snapshot<'_>, home: &LoadedSidecar) -> Result<bool, ReadError> {
    let page = snapshot.read_through_links(&home.page)?;
    Ok(home
        .sidecar
        .as_ref()
        .is_ok_and(|sidecar| !sidecar.describes(&page)))
}

/// The claims of each sidecar, checked whether or not its page is there.
pub(super) fn check_claims<'s, 'l>(
    scope: &'s Scope<'s>,
    history: &'s History<'s>,
    homes: &[&'l LoadedSidecar],
) -> Vec<Vec<CheckedClaim<'l>>> {
    let mut stored = Vec::new();
    for home in homes {
        let dialect = sidecar::dialect_of(&home.page);
        let evidence = home.claims().iter().flat_map(|claim| &claim.evidence);
        stored.extend(evidence.map(|evidence| Stored { evidence, dialect }));
    }
    let mut resolutions = compare::compare_all(scope, history, &stored).into_iter();

    let mut checked = Vec::with_capacity(homes.len());
    for home in homes {
        let claims = home.claims().iter().map(|claim| CheckedClaim {
            home,
            claim,
            evidence: resolutions.by_ref().take(claim.evidence.len()).collect(),
        });
        checked.push(claims.collect());
    }
    checked
}

impl<'l> Preflight<'l> {
    pub fn run<'s>(
        scope: &'s Scope<'s>,
        history: &'s History<'s>,
        loaded: &'l [LoadedSidecar],
    ) -> Self {
        let _progress = Progress::waiting("checking claims");
        let snapshot = scope.snapshot;
        let unresolved = loaded.par_iter().map(|home| CheckedPage {
            home,
            changed: was_page_edited(snapshot, home),
            claims: Vec::new(),
        });
        let (orphans, mut pages): (Vec<_>, Vec<_>) =
            unresolved.partition(|page| page.changed.as_ref().is_err_and(ReadError::is_absent));

        let homes: Vec<&LoadedSidecar> = pages.iter().map(|page| page.home).collect();
        let claims = check_claims(scope, history, &homes);
        for (page, claims) in pages.iter_mut().zip(claims) {
            page.claims = claims;
        }
        let mut preflight = Self {
            pages,
            orphans: orphans.into_iter().map(|page| page.home).collect(),
            outstanding: Vec::new(),
        };
        preflight.outstanding = preflight.obstacles(snapshot);
        preflight
    }

    pub fn claims(&self) -> impl Iterator<Item = &CheckedClaim<'l>> {
        self.pages.iter().flat_map(|page| &page.claims)
    }

    fn obstacles(&self, snapshot: &Snapshot<'_>) -> Vec<String> {
        let not_durable = self.pages.iter().filter(|page| !page.is_durable()).count();
        let mut obstacles = Vec::new();
        for (number, noun, trouble) in [
            (not_durable, "page", "not durable"),
            (self.orphans.len(), "sidecar", "without a page"),
            (self.duplicates().len(), "claim id", "used twice"),
        ] {
            if number > 0 {
                obstacles.push(format!("{} {trouble}", count(number, noun)));
            }
        }
        obstacles.extend(openwiki::manifest_gap(snapshot));
        if obstacles.is_empty()
            && let Some(path) = self.changed_meanwhile(snapshot)
        {
            obstacles.push(format!("`{path}` changed during the run"));
        }
        obstacles
    }

    /// A file that was read for this, and has been written to since.
    fn changed_meanwhile(&self, snapshot: &Snapshot<'_>) -> Option<RepoPath> {
        let mut read: BTreeSet<&RepoPath> = BTreeSet::new();
        for CheckedPage { home, .. } in &self.pages {
            read.extend([&home.path, &home.page]);
        }
        for claim in self.claims() {
            read.extend(
                claim
                    .evidence
                    .iter()
                    .filter_map(|found| found.path.as_ref()),
            );
        }
        read.into_par_iter()
            .find_first(|path| snapshot.changed_since_opened(path))
            .cloned()
    }

    pub(super) fn duplicates(&self) -> Vec<Duplicate<'_>> {
        let mut first_pages: HashMap<&str, &RepoPath> = HashMap::default();
        let mut duplicates = Vec::new();
        for copy in self.claims() {
            let first_page = *first_pages.entry(&copy.claim.id).or_insert(&copy.home.page);
            if *first_page != copy.home.page {
                duplicates.push(Duplicate { copy, first_page });
            }
        }
        duplicates
    }

    pub fn summary(&self) -> Summary<'_> {
        Summary {
            pages: self.pages.iter().map(CheckedPage::summary).collect(),
            orphans: self.orphans.iter().map(|orphan| &orphan.page).collect(),
            no_op: self.outstanding.is_empty(),
            outstanding: &self.outstanding,
        }
    }
}
