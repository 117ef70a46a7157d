//! One pass of the checkers over one state of the project, and the work that they share.

use std::sync::OnceLock;

use super::{Options, Policy};
use crate::core::check::Check;
use crate::core::finding::Finding;
use crate::core::verdict::Severity;
use crate::documents::Context;
use crate::documents::sources::CitedSources;
use crate::drift::{BaselineSources, DriftReport};
use crate::evidence::observations::Observations;
use crate::evidence::{Comparer, Effort};
use crate::imports::{self, FetchErrors, Links};
use crate::registry::workspace::ProjectState;
use crate::registry::{Entry, Registry};
use crate::repo::env;
use crate::repo::history::History;

pub(super) struct Pass<'a, 's> {
    pub now: ProjectState<'s>,
    pub merge_base: Option<ProjectState<'s>>,
    pub options: &'a Options,
    pub policy: &'a Policy<'a>,
    pub documents: Context<'s>,
    pub sources: CitedSources<'s>,
    comparer: &'s Comparer<'s>,
    baselines: BaselineSources<'s>,
    drift: OnceLock<DriftReport<'s>>,
    violations: OnceLock<Vec<Finding>>,
    links: OnceLock<Links<'s>>,
}

impl Pass<'_, '_> {
    /// Hands a pass over `now` to `work`. It borrows from locals, and so cannot be returned.
    pub fn over<T>(
        now: ProjectState<'_>,
        merge_base: Option<ProjectState<'_>>,
        options: &Options,
        policy: &Policy<'_>,
        work: impl FnOnce(&Pass<'_, '_>) -> T,
    ) -> T {
        let snapshot = now.scope.snapshot;
        let history = History::before(snapshot);
        let base_scope = merge_base.map(|base| base.scope);
        let comparer = Comparer::new(now.scope, base_scope, &history, Effort::Quick);
        let observed = Observations::load(snapshot.project);
        let is_raised = |check| policy.severity(check, "") == Severity::Fail;
        let is_gated = |entry: &Entry| {
            options.gate.staged || policy.severity(Check::K1, entry.name()) == Severity::Fail
        };
        let pass = Pass {
            now,
            merge_base,
            options,
            policy,
            documents: Context {
                now,
                merge_base,
                history: &history,
                gate: &options.gate,
                options: &options.documents,
                is_raised: &is_raised,
            },
            sources: CitedSources::new(snapshot),
            comparer: &comparer,
            baselines: BaselineSources {
                merge_base,
                observed: &observed,
                is_gated: &is_gated,
            },
            drift: OnceLock::new(),
            violations: OnceLock::new(),
            links: OnceLock::new(),
        };
        work(&pass)
    }
}

impl<'s> Pass<'_, 's> {
    pub fn registry(&self) -> &'s Registry {
        self.now.registry
    }

    /// How each entry stands. Making it is parallel work, so ask once before the checks that share
    /// it run side by side.
    pub fn drift(&self) -> &DriftReport<'s> {
        self.drift.get_or_init(|| {
            DriftReport::take(
                self.now,
                self.baselines,
                self.comparer,
                &env::interactive_budget(),
            )
        })
    }

    /// The references to other repositories. Reading those is parallel work too.
    pub fn links(&self) -> &Links<'s> {
        self.links.get_or_init(|| {
            let registry = self.registry();
            let others = &self.options.gate.others;
            // The merge base is held to the copies that were just fetched.
            let fetch_errors = if self.documents.is_over_merge_base() {
                FetchErrors::new()
            } else {
                imports::fetch_all(registry, others)
            };
            let entries: Vec<&Entry> = registry.live().collect();
            Links::of(&entries, self.now, others, &fetch_errors)
        })
    }

    /// Where the registry breaks its schema. It is parallel work too.
    pub fn violations(&self) -> &[Finding] {
        self.violations.get_or_init(|| self.registry().violations())
    }
}
