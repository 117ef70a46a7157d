//! From candidates, and a catalog if one was asked for, to what a draft or a patch adds.

use foldhash::HashSet;
use serde_json::{Map, Value as Json, json};

use super::import::{Import, Spelling};
use super::new_entry::NewEntry;
use super::offers::{Origin, Writings};
use super::owners_patch::add_name;
use super::{Options, Proposals, dependencies, strategy};
use crate::core::path::RepoPath;
use crate::core::wording::some_of;
use crate::discover::{Candidate, Discovery};
use crate::evidence::digest::Strategy;
use crate::registry::Field;
use crate::registry::workspace::ProjectState;
use crate::repo::authorship::{self, Committer};
use crate::repo::env;
use crate::repo::git::AUTHORSHIP_COMMITS;
use crate::repo::project::Project;

#[derive(Clone, Default)]
pub struct Additions {
    pub entries: Vec<NewEntry>,
    pub(super) spellings: Vec<Spelling>,
    /// Locations, each with its reason.
    pub(super) dismissed: Vec<(String, String)>,
}

impl Additions {
    /// The value for `owners`.
    pub fn owners(&self) -> Map<String, Json> {
        let mut owners = Map::new();
        for Spelling { handle, name, .. } in &self.spellings {
            add_name(&mut owners, handle, name);
        }
        owners
    }

    /// The value for `dismissed`.
    pub(super) fn dismissals(&self) -> Option<Json> {
        let items = self.dismissed.iter();
        let items = items.map(|(path, reason)| json!({"path": path, "reason": reason}));
        (!self.dismissed.is_empty()).then(|| items.collect())
    }
}

/// Fills in the part of `proposals` that is about new entries.
pub(super) fn propose(
    proposals: &mut Proposals,
    mut discovery: Discovery,
    now: ProjectState<'_>,
    options: &Options,
    import: Option<&mut Import<'_>>,
) {
    let import = import.map(|import| {
        import.place_entities(&mut discovery.candidates);
        &*import
    });
    // What a catalog declares is no guess, and so is never capped.
    let is_declared = |candidate: &Candidate| import.is_some_and(|own| own.declares(candidate));
    proposals.deferred = discovery.cap(options.limit.unwrap_or(usize::MAX), is_declared);
    let candidates = &mut discovery.candidates;
    // A hook has no time to read interfaces, and an older registry cannot name them.
    if is_format_1_2(now) && !options.shadow {
        strategy::choose(candidates, now.scope, &env::interactive_budget());
    }

    let mut entries: Vec<NewEntry> = candidates.iter().map(NewEntry::of).collect();
    let mut spellings = Vec::new();
    if options.wants_details() {
        let writings = Writings::of(now.scope);
        let committers = committers_of(now.scope.snapshot.project, candidates);
        for ((entry, candidate), committers) in entries.iter_mut().zip(&*candidates).zip(committers)
        {
            fill_in(entry, candidate, &writings, options, import);
            entry.hint("owner_candidates (recent commits)", some_of(&committers, 3));
            if !committers.is_empty() {
                proposals
                    .committers
                    .push((entry.location.clone(), committers));
            }
        }
        if let Some(import) = import {
            entries.extend(import.entries_without_a_candidate());
            spellings = import.spellings(writings.ownership());
            proposals.unmapped = import.unmapped();
        }
        make_ids_unique(&mut entries, now);
    }
    proposals
        .notices
        .extend(dependencies::link(&mut entries, now.registry));
    proposals
        .notices
        .extend(spellings.iter().map(Spelling::notice));
    proposals.additions = Additions {
        entries,
        spellings,
        dismissed: Vec::new(),
    };
    proposals.truncated |= discovery.truncated.is_some();
    proposals.discovery = discovery;
}

pub(super) fn is_format_1_2(now: ProjectState<'_>) -> bool {
    !now.registry.exists() || now.registry.settings.is_format_1_2
}

/// Where two origins offer something, the one that `--from` names first wins.
fn fill_in(
    entry: &mut NewEntry,
    candidate: &Candidate,
    writings: &Writings<'_>,
    options: &Options,
    import: Option<&Import<'_>>,
) {
    if options.interactive {
        entry.hint(CONTENTS, writings.contents(candidate));
    }
    writings.hint(entry, candidate, &options.from);
    if options.from.is_empty() {
        return;
    }
    entry.provenance = Some(format!("Declared by {}", writings.manifest_of(candidate)));
    if !entry
        .other_fields
        .contains_key(Field::DriftStrategy.as_str())
    {
        // With no date of review, only this tells a reader when the entry is stale.
        let default = if candidate.is_file {
            Strategy::Content
        } else {
            Strategy::Tree
        };
        entry.set(Field::DriftStrategy, default.name());
    }
    for origin in &options.from {
        match (origin, import) {
            (Origin::Backstage, Some(import)) => import.fill_in(entry, candidate),
            (Origin::Backstage, None) => {}
            (Origin::Codeowners, _) => writings.offer_code_owners(entry, candidate),
            (Origin::Manifest, _) => writings.offer_manifest(entry, candidate),
        }
    }
    if let Some(import) = import.filter(|_| entry.owners.is_empty()) {
        import.offer_enclosing_owner(entry, candidate);
    }
}

/// The label of the hint that lists a folder's files.
pub(super) const CONTENTS: &str = "holds";

/// Each candidate's top committers, from one pass over recent history.
fn committers_of(project: &Project, candidates: &[Candidate]) -> Vec<Vec<Committer>> {
    let changes = match &project.git {
        Some(git) if !candidates.is_empty() => {
            git.recent_changes(&RepoPath::root(), AUTHORSHIP_COMMITS)
        }
        _ => Vec::new(),
    };
    let paths: Vec<&RepoPath> = candidates.iter().map(|candidate| &candidate.path).collect();
    authorship::top_committers(&changes, &paths)
}

/// A catalog's names are unique only within a kind, and know nothing of discovery's. People chose
/// them, so they have the first pick.
fn make_ids_unique(entries: &mut [NewEntry], now: ProjectState<'_>) {
    let registered = now
        .registry
        .entries
        .iter()
        .map(|entry| entry.name().to_owned());
    let mut taken: HashSet<String> = registered.collect();
    let mut in_turn: Vec<&mut NewEntry> = entries.iter_mut().collect();
    in_turn.sort_by_key(|entry| entry.catalog_owner.is_none());
    for entry in in_turn {
        take_id(entry, &mut taken);
    }
}

/// Keeps the entry's id if it is free, and else adds its kind, and then a number.
pub(super) fn take_id(entry: &mut NewEntry, taken: &mut HashSet<String>) {
    let stem = entry.id.clone();
    let with_kind = entry
        .kinds
        .first()
        .map(|kind| format!("{stem}-{}", kind.text));
    let numbered = (2..).map(|number| format!("{stem}-{number}"));
    let mut ids = [stem.clone()].into_iter().chain(with_kind).chain(numbered);
    entry.id = ids.find(|id| !taken.contains(id)).unwrap_or_default();
    taken.insert(entry.id.clone());
}
