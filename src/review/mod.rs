//! `sot review` and `sot confirm`: the commands with which a person settles drift, across entries,
//! docs and claims.

mod confirm;
mod prune;

use std::sync::Arc;

pub use confirm::confirm_entries;
use foldhash::HashSet;
pub use prune::prune;
use rayon::prelude::*;

use crate::claims::{CheckedClaim, LoadedSidecar, Preflight};
use crate::confirm::review::{Review, ReviewStatus};
use crate::core::error::{Error, ErrorCode, Result};
use crate::core::path::RepoPath;
use crate::core::wording::did_you_mean;
use crate::drift::{self, Assessment, DriftReport};
use crate::evidence::Effort;
use crate::evidence::digest::Scope;
use crate::evidence::excerpt::Status;
use crate::imports;
use crate::registry::workspace::GateOptions;
use crate::registry::{Entry, Registry};
use crate::repo::disk::ReadError;
use crate::repo::history::History;
use crate::repo::progress::Progress;
use crate::repo::project::Project;
use crate::repo::snapshot::Snapshot;

/// The shortest start of a claim's id that names it.
const MIN_CLAIM_PREFIX: usize = 10;

#[derive(Default)]
pub struct Selection {
    /// Ids of entries or claims, or the paths of pages with claims.
    pub ids: Vec<String>,
    pub owner: Option<String>,
    /// Choose by age instead of drift: entries due within this many days.
    pub due: Option<i64>,
}

#[derive(Default)]
pub struct Reviews {
    pub reviews: Vec<Review>,
    /// How many other entries could not be compared with anything.
    pub unchecked: usize,
}

pub fn review(project: &Project, gate: &GateOptions, selection: &Selection) -> Result<Reviews> {
    let snapshot = Snapshot::open(project, gate.view())?;
    // Claims have neither an owner nor an age.
    let wants_claims = selection.owner.is_none() && selection.due.is_none();
    let sidecars = LoadedSidecar::all(&snapshot, |_| wants_claims);

    let mut entry_ids = selection.ids.clone();
    entry_ids.retain(|name| {
        !sidecars
            .iter()
            .any(|sidecar| has_claim_named(sidecar, name))
    });
    let only_claims = if selection.ids.is_empty() {
        !sidecars.is_empty() && matches!(project.read_registry(), Err(ReadError::Missing))
    } else {
        entry_ids.is_empty()
    };
    let mut found = if only_claims {
        Reviews::default()
    } else {
        drift::with_report(project, gate, &entry_ids, Effort::Thorough, |report| {
            review_entries(report, gate, selection)
        })?
    };

    let history = History::before(&snapshot);
    let scope = Scope::new(&snapshot, Arc::default());
    let preflight = Preflight::run(&scope, &history, &sidecars);
    let chosen = preflight
        .claims()
        .filter(|claim| is_chosen(claim, &selection.ids));
    found.reviews.extend(chosen.map(CheckedClaim::review));
    Ok(found)
}

fn names_claim(name: &str, page: &RepoPath, id: &str) -> bool {
    let is_its_start =
        name.len() >= MIN_CLAIM_PREFIX && name.starts_with("claim_") && id.starts_with(name);
    name == id || is_its_start || name == page.as_str()
}

fn has_claim_named(sidecar: &LoadedSidecar, name: &str) -> bool {
    sidecar
        .claims()
        .iter()
        .any(|claim| names_claim(name, &sidecar.page, &claim.id))
}

fn is_chosen(checked: &CheckedClaim<'_>, names: &[String]) -> bool {
    if names.is_empty() {
        return checked.status() >= Status::Stale;
    }
    names
        .iter()
        .any(|name| names_claim(name, &checked.home.page, &checked.claim.id))
}

fn review_entries(
    report: &DriftReport<'_>,
    gate: &GateOptions,
    selection: &Selection,
) -> Result<Reviews> {
    let mut entries: Vec<&Assessment<'_>> = report.entries.iter().collect();
    if let Some(owner) = &selection.owner {
        require_owner(report.now.registry, owner)?;
        let spellings = &report.now.registry.settings.owners;
        entries.retain(|assessed| assessed.entry.is_owned_by(owner, spellings));
    }
    let chosen: HashSet<&str> = entries.iter().map(|assessed| assessed.name()).collect();
    let links = imports::links_of(report, &gate.others).all.into_iter();
    let links = links.filter(|link| selection.due.is_none() && chosen.contains(link.entry.name()));
    let mut upstream: Vec<Review> = links.map(|link| link.review()).collect();

    let mut unchecked = 0;
    if let Some(days) = selection.due {
        entries.retain(|assessed| {
            assessed
                .days_left(report.today)
                .is_none_or(|left| left <= days)
        });
        entries.sort_by_key(|assessed| assessed.days_left(report.today));
    } else if selection.ids.is_empty() {
        let statuses = entries
            .iter()
            .map(|assessed| drift::review::status_of(assessed));
        unchecked = statuses
            .filter(|status| *status == ReviewStatus::Unverified)
            .count();
        entries.retain(|assessed| assessed.has_drifted());
        upstream.retain(|review| review.status != ReviewStatus::Clean);
    }
    let _progress = Progress::waiting("comparing versions");
    let reviews = entries
        .par_iter()
        .map(|assessed| drift::review::review(report, assessed));
    Ok(Reviews {
        reviews: reviews.chain(upstream).collect(),
        unchecked,
    })
}

fn require_owner(registry: &Registry, owner: &str) -> Result<()> {
    if registry
        .entries
        .iter()
        .any(|entry| entry.is_owned_by(owner, &registry.settings.owners))
    {
        return Ok(());
    }
    let hint = did_you_mean(owner, registry.entries.iter().filter_map(Entry::owner));
    Err(Error::new(
        ErrorCode::UnknownOwner,
        format!("no entry is owned by `{owner}`"),
        hint.unwrap_or_else(|| "see the owners with `sot consult list`".into()),
    ))
}
