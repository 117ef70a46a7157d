//! The one rule on weakening: whatever the merge base held to account and the change no longer does
//! is reported, unless it was followed to a new name and is checked there.

use super::Pass;
use super::table;
use crate::core::check::{Check, Effect, Group};
use crate::core::finding::{Finding, FindingKind, Level, WHOLE_REGISTRY};
use crate::core::lapse::{Dropped, Lapse};
use crate::core::lead::Lead;
use crate::core::source::Place;
use crate::core::verdict::{Coverage, Severity, Verdict};
use crate::drift;
use crate::registry::merge_base::how_to_fetch;
use crate::registry::workspace::ProjectState;

pub(super) const ASK: &str = "if this is meant, have the owner approve it; otherwise undo it";

pub(super) fn report(group: Group, pass: &Pass<'_, '_>, verdict: &mut Verdict) {
    let Some(base) = pass.merge_base else { return };
    let (check, lapses) = match group {
        Group::Registry => (Check::C2, drift::weakening::lapses(pass.drift(), base)),
        _ => (
            Check::DocWeakened,
            lapses_of_documents(group, pass, base, verdict),
        ),
    };
    let findings: Vec<Finding> = lapses
        .into_iter()
        .map(|lapse| finding_of(lapse, check, pass))
        .collect();

    // A project with no documents, then or now, still has nothing to check.
    if !verdict.checks.is_empty() || !findings.is_empty() {
        verdict.cover(check, Coverage::Examined);
    }
    for finding in findings {
        verdict.cover(finding.check, Coverage::Examined);
        verdict.findings.push(finding);
    }
    if group == Group::Registry {
        verdict.findings.sort_by_key(|finding| finding.check);
    }
}

fn lapses_of_documents<'s>(
    group: Group,
    pass: &Pass<'_, 's>,
    base: ProjectState<'s>,
    verdict: &mut Verdict,
) -> Vec<Lapse> {
    let kinds = table::document_kinds(group).into_iter();
    let lapses = kinds
        .flat_map(|kind| kind.lapses(pass, base, &verdict.findings))
        .collect();
    if verdict.checks.contains_key(&Check::ClaimStale) {
        verdict.cover(Check::ClaimRemoved, Coverage::Examined);
    }
    lapses
}

/// `dropped_check` is the one that reports what was dropped: C2, or its twin for documents.
fn finding_of(lapse: Lapse, dropped_check: Check, pass: &Pass<'_, '_>) -> Finding {
    match lapse {
        Lapse::Dropped(Dropped {
            subject,
            what,
            place,
            notes,
            owner,
            approval,
        }) => {
            let mut finding =
                Finding::warning(dropped_check, subject, format!("this change {what}"))
                    .kind(FindingKind::Weakened)
                    .at(place)
                    .notes(notes)
                    .help(ASK);
            finding.owner = owner;
            // An entry that was removed has no line of its own to be near.
            if dropped_check == Check::C2
                && finding.subject != WHOLE_REGISTRY
                && pass.registry().find(&finding.subject).is_none()
            {
                let registry = pass.now.scope.snapshot.project.registry_path();
                finding.leads = vec![Lead::lost_name(&registry, &finding.subject)];
            }
            if let Some(command) = approval {
                finding.help =
                    format!("if this is meant, have the owner run `{command}`; otherwise undo it");
            }
            finding
        }
        // That the merge base had the same fault does not excuse hiding it.
        Lapse::Hidden(finding) => finding.about(["hidden by this change".to_owned()]),
        Lapse::Unknown { check, path, cause } => {
            let detail = format!(
                "`{path}` cannot be read at the merge base, so what this change drops is not \
                 known: {cause}"
            );
            // A clone that can see what was dropped must not be stricter than one that cannot.
            let is_failure = check.row().effect == Effect::Fails
                || pass.policy.severity(dropped_check, path.as_str()) == Severity::Fail;
            let level = if is_failure {
                Level::Failure
            } else {
                Level::Warning
            };
            Finding::new(check, level, path.as_str(), detail)
                .kind(FindingKind::Uncomparable)
                .at(Place::file(path.as_str()))
                .help(how_to_fetch(
                    pass.options.gate.since.as_deref().unwrap_or("HEAD"),
                ))
        }
    }
}
