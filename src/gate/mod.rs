//! The gate: one driver that runs a table of checkers, and treats their findings all alike.
//!
//! A run has four steps. The checkers judge the project as it is; [`weakening`] adds what the
//! change stopped holding to account; the team's [`Policy`] raises or drops warnings; and whatever
//! the merge base already had is set aside as inherited. No checker knows of the last three.

mod file_diff;
mod in_diff;
mod pass;
mod policy;
mod project_swap;
mod table;
mod weakening;

use self::pass::Pass;
use self::policy::Policy;
use crate::core::budget::Budget;
use crate::core::check::{Check, Group};
use crate::core::error::{Error, ErrorCode, Result};
use crate::core::finding::{Finding, FindingKind, WHOLE_REGISTRY};
use crate::core::path::RepoPath;
use crate::core::source::Place;
use crate::core::verdict::{Coverage, Verdict};
use crate::core::wording::some_of;
use crate::documents;
use crate::registry::Registry;
use crate::registry::checks::{rubric, s3_syntax};
use crate::registry::merge_base::{MergeBase, with_merge_base};
use crate::registry::proposal::Proposal;
use crate::registry::workspace::{self, GateOptions, ProjectState, Workspace};
use crate::repo::project::{IGNORED_RECORDS, Project};
use crate::repo::snapshot::{Patterns, Snapshot, View};

const TRY_REFERENCES: &str = "run `sot verify refs`, which checks your docs with no set-up";

#[derive(Default)]
pub struct Options {
    pub gate: GateOptions,
    pub registry: RegistryOptions,
    pub documents: documents::Options,
    /// Under `--since`, find the changed line that set each finding off.
    pub locate_in_diff: bool,
}

#[derive(Default)]
pub struct RegistryOptions {
    /// Judge the registry as it would be with these entries.
    pub proposal: Option<Proposal>,
    pub check_urls: bool,
    pub exec_drift_checks: bool,
}

/// Runs one group of checks.
pub fn verify(project: &Project, group: Group, options: &Options) -> Result<Verdict> {
    verify_groups(project, &[group], options)
}

/// One verdict over the registry, the documents and the references, whichever the project has.
pub fn verify_all(project: &Project, options: &Options) -> Result<Verdict> {
    let groups = [Group::Registry, Group::Documents, Group::References];
    verify_groups(project, &groups, options)
}

fn verify_groups(project: &Project, groups: &[Group], options: &Options) -> Result<Verdict> {
    let Workspace { snapshot, registry } = Workspace::open(project, options.gate.view())?;
    let registry = match (registry, &options.registry.proposal) {
        // To the registry's own checks a broken one is a finding. To the others it is an error,
        // since it may hold their policy.
        (Err(invalid), _) if groups.contains(&Group::Registry) => {
            return Ok(placed_in(&snapshot, s3_syntax::verdict(invalid)));
        }
        (Err(invalid), _) => return Err(invalid.into()),
        (Ok(registry), Some(proposal)) => Some(proposal.applied_to(registry)),
        (Ok(None), None) if groups == [Group::Registry] => {
            return Err(workspace::no_registry(project, &snapshot.view).or(TRY_REFERENCES));
        }
        (Ok(registry), None) => registry,
    };

    let mut verdict = Verdict::default();
    for &group in groups {
        verdict.absorb(verify_group(group, &snapshot, registry.as_ref(), options)?);
    }
    if verdict.checks.is_empty() {
        return Err(nothing_to_check(project, groups, &options.documents.paths));
    }
    let proposed = options.registry.proposal.iter().flat_map(Proposal::entries);
    verdict.advice.extend(proposed.filter_map(rubric::advise));
    Ok(placed_in(&snapshot, verdict))
}

fn verify_group(
    group: Group,
    snapshot: &Snapshot<'_>,
    registry: Option<&Registry>,
    options: &Options,
) -> Result<Verdict> {
    let project = snapshot.project;
    let revision = revision_to_compare_with(project, group, &options.gate);
    with_merge_base(project, revision.as_deref(), |merge_base| {
        if group == Group::Registry && registry.is_none() {
            return Ok(without_registry(merge_base));
        }
        let empty = Registry::empty();
        let registry = registry.unwrap_or(&empty);
        let relisted = relist(snapshot, registry, merge_base)?;
        let now = ProjectState {
            scope: &registry.scope(relisted.as_ref().unwrap_or(snapshot)),
            registry,
        };
        Ok(drive(group, now, merge_base, options))
    })
}

/// A project need not have a registry, but removing one must not be a way through the gate.
fn without_registry(merge_base: Option<MergeBase<'_>>) -> Verdict {
    let mut verdict = Verdict::default();
    if let Some(base) = merge_base.filter(|base| base.state.registry.exists()) {
        let path = base.state.scope.snapshot.project.registry_path();
        let finding = Finding::failure(
            Check::C2,
            WHOLE_REGISTRY,
            "this change removes the registry",
        )
        .kind(FindingKind::Weakened)
        .at(Place::file(path.as_str()))
        .help(weakening::ASK);
        verdict.cover(Check::C2, Coverage::Examined);
        verdict.findings.push(finding);
    }
    verdict
}

fn revision_to_compare_with(project: &Project, group: Group, gate: &GateOptions) -> Option<String> {
    if gate.since.is_none() && gate.staged && group == Group::Documents {
        // What is staged is a change against HEAD, and "the doc changed too" needs a change.
        return project.git.as_ref()?.commit("HEAD");
    }
    gate.since.clone()
}

/// The walk of the work tree skips the untracked files that `exclude` names. If the change edits
/// `exclude`, what it hides must be listed all the same, as it will be once it is committed.
fn relist<'p>(
    snapshot: &Snapshot<'p>,
    registry: &Registry,
    merge_base: Option<MergeBase<'_>>,
) -> Result<Option<Snapshot<'p>>> {
    let rules = registry.exclude_rules();
    let is_edited = merge_base.is_some_and(|base| base.state.registry.exclude_rules() != rules);
    if !is_edited || snapshot.view != View::WorkTree {
        return Ok(None);
    }
    let brought_back = rules.iter().filter(|rule| rule.starts_with('!'));
    let patterns = Patterns::new(brought_back.map(String::as_str));
    Snapshot::open_with(
        snapshot.project,
        View::WorkTree,
        &patterns,
        &Budget::default(),
    )
    .map(Some)
}

fn drive<'s>(
    group: Group,
    now: ProjectState<'s>,
    merge_base: Option<MergeBase<'s>>,
    options: &Options,
) -> Verdict {
    // Only a pull request answers to the policy of its base, and inherits from it.
    let pull_request_base = merge_base.filter(|_| options.gate.since.is_some());
    let base_state = merge_base.map(|base| base.state);
    let policy = Policy::new(
        now.registry,
        pull_request_base.map(|base| base.state.registry),
        &options.gate.fail_on,
    );

    let mut verdict = Pass::over(now, base_state, options, &policy, |pass| {
        let mut verdict = table::run(group, pass);
        weakening::report(group, pass, &mut verdict);
        verdict
    });
    // References need no records, so they lose nothing when those are swapped.
    if let Some(base) = pull_request_base.filter(|_| group != Group::References) {
        project_swap::report(group, base, &mut verdict);
    }
    verdict.apply_policy(|check, subject| policy.severity(check, subject));

    if let Some(base) = pull_request_base
        && !verdict.findings.is_empty()
    {
        log::debug!("judging the merge base too, to see which findings it already had");
        let earlier = Pass::over(base.state, base_state, options, &policy, |pass| {
            table::run(group, pass)
        });
        verdict.inherit(&earlier.findings);
        if options.locate_in_diff {
            in_diff::locate(&mut verdict.findings, now.scope, base.state.scope);
        }
    }
    verdict
}

/// Adds what a forge needs to place the findings in the repository.
fn placed_in(snapshot: &Snapshot<'_>, verdict: Verdict) -> Verdict {
    let registry = snapshot.project.registry_path();
    let fallback = snapshot
        .file(&registry)
        .or_else(|| snapshot.file("README.md"))
        .or_else(|| snapshot.files().first())
        .map_or(&registry, |file| &file.path);
    Verdict {
        prefix: snapshot.project.prefix().as_str().into(),
        fallback_place: Place::file(fallback.as_str()),
        ..verdict
    }
}

fn nothing_to_check(project: &Project, groups: &[Group], paths: &[RepoPath]) -> Error {
    let place = if paths.is_empty() {
        "in this project".into()
    } else {
        format!("under {}", some_of(paths, 5))
    };
    if groups.contains(&Group::References) {
        return Error::new(
            ErrorCode::NoDocuments,
            format!(
                "there is nothing to check {place}: no page of Markdown, reStructuredText or \
                 AsciiDoc"
            ),
            "name a page or a folder of pages that git does not ignore",
        );
    }
    let hint = if project.has_ignored_records() {
        IGNORED_RECORDS
    } else {
        "start with `sot template docowners`, `sot claims add` or `sot vault init`"
    };
    let message = format!(
        "there is nothing to check {place}: no DOCOWNERS rule, claim sidecar, vault or ingest"
    );
    Error::new(ErrorCode::NoDocuments, message, hint).or(TRY_REFERENCES)
}
