//! Finds what a maintainer would register.
//!
//! `walk` lists the folders. Each detector looks at one folder at a time, and reports everything
//! that it recognises. `hide` then sets aside what a maintainer would not register, and `fold`
//! joins siblings, always with a reason, so that nothing disappears silently. `parts` looks inside
//! the packages that are left. `ids` names them all, and `rank` chooses those that a cap keeps.
//!
//! To recognise something new, add a function to [`DETECTORS_SINCE_1_2`].

mod about;
mod aside;
mod by_name;
mod candidate;
mod contracts;
mod conventions;
mod copies;
mod dependencies;
mod deployables;
mod examples;
mod fold;
mod folders;
mod formats;
mod frameworks;
mod generated;
mod hide;
mod ids;
mod infrastructure;
mod kept;
mod manifests;
mod package;
mod parts;
mod plugins;
mod programs;
mod rank;
mod reader;
mod records;
mod registered;
mod sites;
mod sizes;
mod walk;
mod workspaces;

use std::collections::BTreeMap;

use foldhash::HashSet;
use rayon::prelude::*;

pub use self::candidate::{Candidate, Confidence, Digesting, Role};
use self::reader::Reader;
use self::registered::Registered;
use self::sizes::Sizes;
use self::walk::Folder;
use self::workspaces::Workspace;
use crate::core::budget::{Budget, Limit};
use crate::core::path::RepoPath;
use crate::core::wording::{count, some_of};
use crate::evidence::digest::Scope;
use crate::registry::Registry;
use crate::repo::clock;
use crate::repo::disk::ReadError;
use crate::repo::progress::Progress;

type Detector = fn(&Folder<'_>) -> Vec<Candidate>;

const DETECTORS: [Detector; 7] = [
    manifests::detect,
    records::detect,
    sites::detect,
    infrastructure::detect,
    contracts::detect,
    programs::detect,
    folders::detect,
];
const DETECTORS_SINCE_1_2: [Detector; 3] =
    [plugins::detect, deployables::detect, conventions::detect];

/// What discovery may go by.
#[derive(Clone, Copy, PartialEq)]
enum Signals {
    /// A registry in an older format keeps its verdicts, so C1 must find nothing new for it.
    Before1_2,
    All,
}

impl Signals {
    fn for_registry(registry: &Registry) -> Self {
        if registry.exists() && !registry.settings.is_format_1_2 {
            Self::Before1_2
        } else {
            Self::All
        }
    }

    fn detectors(self) -> impl Iterator<Item = Detector> {
        let later = DETECTORS_SINCE_1_2.into_iter();
        DETECTORS
            .into_iter()
            .chain(later.filter(move |_| self == Self::All))
    }
}

#[derive(Debug, Default)]
pub struct Discovery {
    /// Most certain first.
    pub candidates: Vec<Candidate>,
    pub hidden: Vec<Candidate>,
    pub truncated: Option<Limit>,
    pub folders_scanned: usize,
    /// Whether anything, registered or not, declares itself a component.
    pub has_component: bool,
    /// What could not be read, outside the places that the registry accounts for.
    unreadable: BTreeMap<RepoPath, ReadError>,
}

impl Discovery {
    /// Keeps the `limit` candidates that matter most, besides those that are exempt, and says how
    /// many that leaves out.
    pub fn cap(&mut self, limit: usize, is_exempt: impl Fn(&Candidate) -> bool) -> usize {
        let mut guesses = self.candidates.clone();
        guesses.retain(|candidate| !is_exempt(candidate));
        let left_out = guesses.len().saturating_sub(limit);
        rank::keep_best(&mut guesses, limit);
        let kept: HashSet<&RepoPath> = guesses.iter().map(|candidate| &candidate.path).collect();
        self.candidates
            .retain(|candidate| is_exempt(candidate) || kept.contains(&candidate.path));
        left_out
    }

    /// What to say, and what to do, if the walk was cut short or could not read something.
    pub fn truncation(&self) -> Option<(String, String)> {
        if let Some(limit) = self.truncated {
            let scanned = count(self.folders_scanned, "directory");
            let detail = format!(
                "discovery was TRUNCATED by {limit} after {scanned}, so candidates are missing"
            );
            return Some((detail, limit.remedy()));
        }
        let (_, first_cause) = self.unreadable.first_key_value()?;
        let paths = some_of(self.unreadable.keys().map(|path| format!("`{path}`")), 3);
        let detail = format!(
            "discovery could not read {paths} ({first_cause}), so candidates may be missing"
        );
        let remedy = first_cause
            .remedy()
            .unwrap_or("make it readable, or list it in `exclude:`");
        Some((detail, remedy.to_owned()))
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Depth {
    /// Also look inside registered folders, to say what is hidden there, and inside packages.
    Everything,
    /// What a registry is expected to account for. The parts of a package are only ever offered.
    OnlyUnregistered,
}

/// `arrivals` are where entries have moved to, which makes them registered rather than new.
pub fn discover(
    scope: &Scope<'_>,
    registry: &Registry,
    arrivals: &[RepoPath],
    depth: Depth,
    budget: &Budget,
) -> Discovery {
    let _progress = Progress::waiting("looking for components");
    let registered = Registered::new(scope, registry, arrivals);
    let reader = Reader::new(scope);
    let folders = walk::folders(&reader, budget, |path| {
        depth == Depth::OnlyUnregistered && registered.covering_content(path).is_some()
    });
    let folders_scanned = folders.len();
    let signals = Signals::for_registry(registry);
    let (mut found, workspaces) = detect_in(&folders, signals, budget);
    let has_component = found.iter().any(|found| found.role == Role::Package);

    hide::apply(&mut found, &reader, &workspaces, &registered, signals);
    dependencies::resolve(&mut found, &workspaces);
    fold::apply(&mut found, &registered);
    if depth == Depth::Everything {
        fill_in_for_draft(&mut found, &folders, &reader, signals);
    }
    hide::what_is_registered(&mut found, &registered);
    let mut unreadable = reader.into_unreadable();
    unreadable.retain(|path, _| {
        registered.covering_content(path).is_none() && !registered.is_dismissed(path)
    });
    let mut discovery = Discovery {
        truncated: budget.tripped().or(scope.snapshot.cut_short),
        folders_scanned,
        has_component,
        unreadable,
        ..Discovery::default()
    };
    for candidate in found {
        if registered.has(&candidate.path) {
            continue;
        }
        // A hidden source folder was never much of a candidate, and listing it would bury the rest.
        if candidate.hidden.is_none() {
            discovery.candidates.push(candidate);
        } else if candidate.confidence != Confidence::Low {
            discovery.hidden.push(candidate);
        }
    }

    let candidates = &mut discovery.candidates;
    if candidates.is_empty()
        && registry.entries.is_empty()
        && discovery.truncated.is_none()
        && !registered.is_dismissed(&RepoPath::root())
    {
        candidates.push(folders::whole_tree());
    }
    candidates.sort_by_cached_key(|candidate| (candidate.confidence, candidate.location()));
    ids::assign(candidates, registry);
    discovery
}

/// What a check, which only counts the candidates, has no use for.
fn fill_in_for_draft(
    found: &mut Vec<Candidate>,
    folders: &[Folder<'_>],
    reader: &Reader<'_>,
    signals: Signals,
) {
    let sizes = Sizes::new(folders);
    if signals == Signals::All {
        parts::add(found, folders, &sizes);
    }
    contracts::describe(found, reader);
    for candidate in found {
        candidate.size = sizes.of(&candidate.path);
    }
}

/// One candidate for each place, in order of path, and the workspaces that name members.
fn detect_in(
    folders: &[Folder<'_>],
    signals: Signals,
    budget: &Budget,
) -> (Vec<Candidate>, Vec<Workspace>) {
    let (found, workspaces): (Vec<_>, Vec<_>) = folders
        .par_iter()
        .filter(|_| budget.check_time(clock::instant).is_ok())
        .map(|folder| {
            let found: Vec<_> = signals
                .detectors()
                .flat_map(|detect| detect(folder))
                .collect();
            (found, workspaces::declared_in(folder))
        })
        .unzip();
    let workspaces: Vec<Workspace> = workspaces.into_iter().flatten().collect();
    let mut found: Vec<Candidate> = found.into_iter().flatten().collect();
    for workspace in &workspaces {
        found.extend_from_slice(&workspace.bare_members);
    }

    found.sort_by(|a, b| a.path.cmp(&b.path).then(a.role.cmp(&b.role)));
    let mut merged: Vec<Candidate> = Vec::new();
    for candidate in found {
        match merged.last_mut() {
            Some(first) if first.path == candidate.path => {
                if gives_way_to(first, &candidate) {
                    *first = candidate;
                }
            }
            _ => merged.push(candidate),
        }
    }
    (merged, workspaces)
}

/// A manifest that only builds a site, a chart or a set of schemas leaves the folder that thing.
fn gives_way_to(first: &Candidate, later: &Candidate) -> bool {
    let only_builds = first.package.is_some_and(|package| !package.is_product);
    only_builds && later.confidence == Confidence::High && later.role != Role::Program
}
