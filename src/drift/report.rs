//! Assesses the entries of a registry, all at once, so that they share their reading.

use std::collections::BTreeMap;

use chrono::NaiveDate;
use foldhash::{HashMap, HashSet};
use rayon::prelude::*;

use super::moves::{self, Move};
use super::status::Judge;
use super::{Assessment, BaselineSources, additions};
use crate::core::budget::Budget;
use crate::core::error::Result;
use crate::core::path::RepoPath;
use crate::core::verdict::BaselineKind;
use crate::evidence::compare::Question;
use crate::evidence::digest::Scope;
use crate::evidence::location::Location;
use crate::evidence::observations::Observations;
use crate::evidence::{Comparer, Comparison, Content, Effort, Version};
use crate::registry::merge_base::with_merge_base;
use crate::registry::workspace::{GateOptions, ProjectState, Workspace};
use crate::registry::{self, Entry, Registry, Relation};
use crate::repo::history::History;
use crate::repo::progress::Progress;
use crate::repo::project::Project;
use crate::repo::{clock, env};

/// A chain of `derived_from` is followed for about this many entries.
const MAX_DEPENDENTS: usize = 100;

pub struct DriftReport<'s> {
    pub now: ProjectState<'s>,
    pub merge_base: Option<ProjectState<'s>>,
    pub comparer: &'s Comparer<'s>,
    pub today: NaiveDate,
    /// Each live entry that has a location, in the registry's order.
    pub entries: Vec<Assessment<'s>>,
    /// For each id, the entries that are directly `derived_from` it.
    derived: HashMap<&'s str, Vec<&'s str>>,
}

/// Assesses the entries that `ids` names, or all of them, for a command that gates nothing. The
/// report borrows from locals, and so is handed to `work`.
pub fn with_report<T>(
    project: &Project,
    gate: &GateOptions,
    ids: &[String],
    effort: Effort,
    work: impl FnOnce(&DriftReport<'_>) -> Result<T>,
) -> Result<T> {
    let (snapshot, registry) = Workspace::open(project, gate.view())?.require_registry()?;
    if let Some(id) = ids.iter().find(|id| registry.find(id).is_none()) {
        return Err(registry::unknown_id(project, &registry, id));
    }
    let wanted: HashSet<&str> = ids.iter().map(String::as_str).collect();
    let mut chosen: Vec<&Entry> = registry.live().collect();
    chosen.retain(|entry| ids.is_empty() || entry.id().is_some_and(|id| wanted.contains(id)));

    let now = ProjectState {
        scope: &registry.scope(&snapshot),
        registry: &registry,
    };
    let observed = Observations::load(project);
    let history = History::before(&snapshot);
    with_merge_base(project, gate.since.as_deref(), |merge_base| {
        let merge_base = merge_base.map(|base| base.state);
        let comparer = Comparer::new(
            now.scope,
            merge_base.map(|base| base.scope),
            &history,
            effort,
        );
        let sources = BaselineSources::ungated(merge_base, &observed);
        let budget = env::interactive_budget();
        work(&DriftReport::take_of(
            chosen, now, sources, &comparer, &budget,
        ))
    })
}

impl<'s> DriftReport<'s> {
    /// Assesses every live entry.
    pub fn take(
        now: ProjectState<'s>,
        sources: BaselineSources<'s>,
        comparer: &'s Comparer<'s>,
        budget: &Budget,
    ) -> Self {
        Self::take_of(
            now.registry.live().collect(),
            now,
            sources,
            comparer,
            budget,
        )
    }

    fn take_of(
        chosen: Vec<&'s Entry>,
        now: ProjectState<'s>,
        sources: BaselineSources<'s>,
        comparer: &'s Comparer<'s>,
        budget: &Budget,
    ) -> Self {
        let _progress = Progress::waiting("checking entries");
        let today = clock::today();
        let mut entries = locate(chosen, now, today);
        entries
            .par_iter_mut()
            .for_each(|entry| sources.choose(entry, now.scope, today));
        compare(&mut entries, now.scope, sources, comparer, budget);
        let judge = Judge::new(now, sources, today);
        entries.par_iter_mut().for_each(|entry| judge.judge(entry));
        additions::hold_to_merge_base(&mut entries, sources, comparer, budget);
        moves::follow(&mut entries, now.scope, comparer);
        Self {
            now,
            merge_base: sources.merge_base,
            comparer,
            today,
            entries,
            derived: derived_entries(now.registry),
        }
    }

    /// What each entry with a digest was compared with.
    pub fn baseline_kinds(&self) -> BTreeMap<String, BaselineKind> {
        let compared = self
            .entries
            .iter()
            .filter(|entry| entry.recipe.has_digest());
        compared
            .map(|entry| (entry.name().to_owned(), entry.baseline_kind()))
            .collect()
    }

    /// The paths that entries have moved to.
    pub fn arrivals(&self) -> Vec<RepoPath> {
        let moves = self.entries.iter().filter_map(|entry| entry.moved.as_ref());
        moves
            .filter(|moved| moved.from != moved.to)
            .map(|moved| moved.to.clone())
            .collect()
    }

    /// The entries that are `derived_from` this one, directly or through others.
    pub fn dependents(&self, id: &'s str) -> Vec<&'s str> {
        let mut found = vec![id];
        let mut next = 0;
        while next < found.len() && found.len() < MAX_DEPENDENTS {
            let direct = self.derived.get(found[next]).into_iter().flatten();
            let new: Vec<&str> = direct.filter(|id| !found.contains(id)).copied().collect();
            found.extend(new);
            next += 1;
        }
        found.split_off(1)
    }
}

fn locate<'s>(
    chosen: Vec<&'s Entry>,
    now: ProjectState<'s>,
    today: NaiveDate,
) -> Vec<Assessment<'s>> {
    let scope = now.scope;
    let located: Vec<(&Entry, Location)> = chosen
        .into_par_iter()
        .filter_map(|entry| Some((entry, scope.parse(entry.location()?))))
        .collect();
    scope.index_patterns(
        located
            .iter()
            .filter_map(|(_, location)| location.pattern()),
    );
    located
        .into_par_iter()
        .map(|(entry, location)| Assessment::locate(now, entry, location, today))
        .collect()
}

fn compare<'s>(
    entries: &mut [Assessment<'s>],
    scope: &'s Scope<'s>,
    sources: BaselineSources<'s>,
    comparer: &Comparer<'s>,
    budget: &Budget,
) {
    let versions: Vec<Option<Version<'s>>> = entries
        .par_iter()
        .map(|entry| sources.version(entry, scope))
        .collect();
    let mut questions = Vec::new();
    let mut uncompared = Vec::new();
    for (entry, version) in entries.iter().zip(&versions) {
        match version {
            Some(version) => questions.push(Question {
                evidence: &entry.evidence,
                version,
            }),
            None => uncompared.extend(entry.subject()),
        }
    }
    let mut comparisons = comparer.compare_all(&questions, budget).into_iter();
    // These have no baseline yet, and their digests may become one.
    scope.prepare(uncompared.into_iter(), budget);

    for (entry, version) in entries.iter_mut().zip(&versions) {
        if version.is_some() {
            entry.comparison = comparisons.next();
            follow_shift(entry, scope);
        }
    }
}

/// Points an entry whose lines have shifted at where they are now.
fn follow_shift<'s>(entry: &mut Assessment<'s>, scope: &'s Scope<'s>) {
    let Some(Comparison {
        shifted_to: Some(location),
        ..
    }) = &entry.comparison
    else {
        return;
    };
    entry.target = scope.resolve(location);
    entry.evidence.content = Content::of(scope, &entry.target, &entry.recipe);
    entry.moved = location.path().map(|path| Move {
        from: path.clone(),
        to: path.clone(),
        location: location.to_string(),
    });
}

fn derived_entries(registry: &Registry) -> HashMap<&str, Vec<&str>> {
    let mut derived: HashMap<&str, Vec<&str>> = HashMap::default();
    for entry in registry.live() {
        for source in entry.related(Relation::DerivedFrom) {
            derived.entry(&source.value).or_default().push(entry.name());
        }
    }
    derived
}
