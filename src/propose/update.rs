//! `detect-propose` in a project that has a registry: drift, then candidates, then the patch.

use super::cadence::Cadence;
use super::import::Import;
use super::moves::Moves;
use super::patch::RegistryPatch;
use super::shadow_pass::{self, DocBaselines};
use super::{DriftProposal, Options, Proposals, Search, additions, remarks, upkeep};
use crate::core::budget::Budget;
use crate::core::check::Check;
use crate::core::error::Result;
use crate::discover::{self, Depth};
use crate::drift::observed::{self, Observation, Soundness};
use crate::drift::summary::Summary;
use crate::drift::{BaselineSources, DriftReport};
use crate::evidence::observations::Observations;
use crate::evidence::{Comparer, Effort};
use crate::registry::Field;
use crate::registry::workspace::ProjectState;
use crate::repo::env;
use crate::repo::history::History;
use crate::repo::state::Lock;
use crate::search::index;

pub(super) fn run(
    proposals: &mut Proposals,
    now: ProjectState<'_>,
    options: &Options,
    mut import: Option<&mut Import<'_>>,
) -> Result<()> {
    let snapshot = now.scope.snapshot;
    let project = snapshot.project;
    // The lock comes first, since the baselines that are read here are then rewritten.
    let lock = project.state.lock();
    let observed = Observations::load(project);
    let history = History::before(snapshot);
    let effort = if options.patch || !options.fixes.is_empty() {
        Effort::Thorough
    } else {
        Effort::Quick
    };
    let comparer = Comparer::new(now.scope, None, &history, effort);
    let budget = if options.shadow {
        env::unattended_budget()
    } else {
        env::interactive_budget()
    };
    let budget = budget.until(options.deadline);

    let report = DriftReport::take(
        now,
        BaselineSources::ungated(None, &observed),
        &comparer,
        &budget,
    );
    proposals.drifts = DriftProposal::all(&report);
    let docs_stale = if options.shadow {
        check_documents(proposals, &report, &lock, &budget)
    } else {
        Summary::load(project).map_or(0, |summary| summary.docs_stale)
    };
    proposals.truncated = budget.tripped().or(snapshot.cut_short).is_some();
    proposals.findings.extend(remarks::frictions(&report));
    move_baselines_on(
        proposals,
        &report,
        &observed,
        Summary::of(&report, docs_stale),
        lock,
    );
    find_candidates(proposals, &report, options, import.as_deref_mut());

    if options.write_proposal {
        proposals
            .notices
            .push("--write-proposal has no effect, since there is a registry; use --patch".into());
    }
    if options.reindex
        && let Err(error) = index::refresh(project, now.registry, &proposals.project_id)
    {
        proposals.findings.push(remarks::friction(
            "the search index was not refreshed",
            "reindex",
            &error,
        ));
    }
    gather_changes(proposals, &report, options, import.as_deref())
}

/// Moves, what was asked for, and new entries, as one proposal and one patch.
fn gather_changes<'s>(
    proposals: &mut Proposals,
    report: &DriftReport<'s>,
    options: &Options,
    import: Option<&Import<'s>>,
) -> Result<()> {
    let now = report.now;
    let mut patch = RegistryPatch::new(now.registry);
    let moves = Moves::of(report);
    moves.update(now.registry, &mut patch);
    for &fix in &options.fixes {
        upkeep::apply(fix, report, &mut patch)?;
    }
    if let Some(import) = import.filter(|_| !options.interactive) {
        import.update(&mut patch);
    }
    proposals.notices.extend(patch.notices());
    for entry in patch.replacements() {
        proposals
            .replaces
            .extend(entry[Field::Id.as_str()].as_str().map(Into::into));
        proposals.entries.push(entry.clone());
    }
    if options.patch {
        patch.add(&proposals.additions);
        proposals.patch = patch.diff(now.scope.snapshot.project)?;
        proposals.patch.extend(moves.docowners_patch(now)?);
    }
    Ok(())
}

/// Runs the shadow pass, and says how much doc drift it found.
fn check_documents(
    proposals: &mut Proposals,
    report: &DriftReport<'_>,
    lock: &Result<Lock>,
    budget: &Budget,
) -> usize {
    proposals.findings = match lock {
        Ok(_) => shadow_pass::run(report, budget, DocBaselines::MoveOn),
        Err(error) => vec![shadow_pass::fault("setup", error)],
    };
    proposals
        .findings
        .iter()
        .filter(|finding| finding.check == Check::DocDrift)
        .count()
}

fn move_baselines_on(
    proposals: &mut Proposals,
    report: &DriftReport<'_>,
    observed: &Observations<Observation>,
    summary: Summary,
    lock: Result<Lock>,
) {
    let unsound = remarks::unsound(report.now.registry);
    let soundness = if unsound.is_some() {
        Soundness::Unsound
    } else {
        Soundness::Sound
    };
    proposals.findings.extend(unsound);
    let saved = lock.and_then(|_lock| {
        observed::update(observed, report, soundness)?;
        summary.store(report.now.scope.snapshot.project)
    });
    match saved {
        Ok(()) => proposals
            .notices
            .extend(remarks::baseline_notices(report, soundness)),
        Err(error) => proposals.findings.push(remarks::friction(
            "local baselines were not saved",
            "state",
            &error,
        )),
    }
    proposals.summary = Some(summary);
}

fn find_candidates(
    proposals: &mut Proposals,
    report: &DriftReport<'_>,
    options: &Options,
    import: Option<&mut Import<'_>>,
) {
    let now = report.now;
    let project = now.scope.snapshot.project;
    let mut cadence = Cadence::load(project);
    proposals.discovery_skipped = match options.search {
        Search::Never => Some("--drift-only was given"),
        _ if project.flat => Some("the registry is not in a .sot/ folder"),
        Search::WhenDue if options.shadow && !cadence.is_due() => {
            Some("a recent pass did it; --discover forces it")
        }
        _ => None,
    };
    if proposals.discovery_skipped.is_none() {
        let budget = env::discovery_budget().until(options.deadline);
        let found = discover::discover(
            now.scope,
            now.registry,
            &report.arrivals(),
            Depth::Everything,
            &budget,
        );
        // Only a walk that finished starts the count again.
        if found.truncated.is_none() {
            cadence = Cadence::just_walked();
        }
        additions::propose(proposals, found, now, options, import);
        proposals
            .findings
            .extend(remarks::anomaly(now.scope, &proposals.discovery));
    } else if options.shadow && !project.flat {
        proposals.nudge = cadence.nudge();
    }
    if options.shadow || options.search == Search::Always {
        cadence.store(project);
    }
}
