//! Which code runs each check.
//!
//! [`checker`] has no catch-all arm, so a check that is added to `core::check` does not compile
//! until something here runs it.

use std::collections::BTreeSet;

use rayon::prelude::*;

use super::Pass;
use crate::backstage::agreement;
use crate::core::check::{Check, Group, TABLE};
use crate::core::finding::{Finding, WHOLE_REGISTRY};
use crate::core::lapse::Lapse;
use crate::core::verdict::{CheckResult, Coverage, Severity, Verdict};
use crate::core::wording::count;
use crate::documents::DocumentResult;
use crate::drift::checks::{
    c2_orphans, c3_not_superseded, k1_drift, k4_shared_locations, r1_locations, r4_owners,
    s4_vocabulary,
};
use crate::propose::c1_unregistered;
use crate::registry::checks::{
    c4_count, k2_dates, k3_drift_commands, r2_urls, r3_references, s1_fields, s2_ids, s3_syntax,
};
use crate::registry::workspace::ProjectState;
use crate::{claims, doc_drift, imports, quotes, references, vault};

enum Checker {
    /// A function for this check alone.
    Own(fn(&Pass<'_, '_>) -> CheckResult),
    /// One reading of a kind of document, which answers several checks.
    Shared(DocumentKind),
    /// The driver's rule on weakening.
    Weakening,
    /// Nothing: it is a remark, and no part of a verdict.
    Remark,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum DocumentKind {
    CoveredDocs,
    Claims,
    Vaults,
    Quotes,
    References,
}

const fn checker(check: Check) -> Checker {
    use Checker::{Own, Shared};
    match check {
        Check::S1 => Own(|pass| s1_fields::run(pass.registry(), pass.violations())),
        Check::S2 => Own(|pass| s2_ids::run(pass.registry())),
        Check::S3 => Own(|pass| s3_syntax::run(pass.registry())),
        Check::S4 => Own(|pass| s4_vocabulary::run(pass.drift(), pass.violations())),
        Check::R1 => Own(|pass| r1_locations::run(pass.drift())),
        Check::R2 => Own(urls),
        Check::R3 => Own(references_between_entries),
        Check::R4 => Own(|pass| r4_owners::run(pass.drift()).and(agreement::run(pass.now))),
        Check::C1 => Own(unregistered),
        Check::C2 => Own(|pass| c2_orphans::run(pass.now)),
        Check::C3 => Own(|pass| c3_not_superseded::run(pass.drift())),
        Check::C4 => Own(|pass| c4_count::run(pass.registry())),
        Check::K1 => Own(drift),
        Check::K2 => Own(|pass| k2_dates::run(pass.registry(), pass.drift().today)),
        Check::K3 => Own(drift_commands),
        Check::K4 => Own(|pass| k4_shared_locations::run(pass.drift())),
        Check::DocUnreadable | Check::DocRule | Check::DocDrift | Check::DocUnchecked => {
            Shared(DocumentKind::CoveredDocs)
        }
        Check::ClaimStale
        | Check::ClaimUnresolved
        | Check::ClaimUnverifiable
        | Check::ClaimReformatted
        | Check::ClaimDuplicate
        | Check::PageChanged
        | Check::SidecarOrphaned => Shared(DocumentKind::Claims),
        Check::FigureNotFound
        | Check::SourceUnlinked
        | Check::SourceMissing
        | Check::SourceUnreadable
        | Check::SourceEdited
        | Check::FingerprintInvalid
        | Check::MonitoredDrift
        | Check::MonitoredReformatted
        | Check::MonitoredMissing
        | Check::IndexStale => Shared(DocumentKind::Vaults),
        Check::QuoteNotFound
        | Check::QuoteElided
        | Check::QuoteUnpaired
        | Check::ExtractNotFound
        | Check::SnapshotUnverified
        | Check::IngestInvalid
        | Check::UnquotedSources => Shared(DocumentKind::Quotes),
        Check::LinkBroken | Check::PathGone | Check::NameGone => Shared(DocumentKind::References),
        Check::DocWeakened | Check::ClaimRemoved | Check::IngestRewritten => Checker::Weakening,
        Check::Rubric | Check::Friction | Check::Anomaly | Check::Fault => Checker::Remark,
    }
}

// Nor can a check be kept out of the gate by calling it a remark.
const _: () = {
    let mut index = 0;
    while index < TABLE.len() {
        let row = &TABLE[index];
        assert!(
            matches!(checker(row.check), Checker::Remark) == matches!(row.group, Group::Remarks)
        );
        index += 1;
    }
};

/// Runs every check of a group, and gathers what they found in the order of the table.
pub(super) fn run(group: Group, pass: &Pass<'_, '_>) -> Verdict {
    let mut own = Vec::new();
    let mut shared = BTreeSet::new();
    for check in Check::of(group) {
        match checker(check) {
            Checker::Own(run) => own.push((check, run)),
            Checker::Shared(kind) => drop(shared.insert(kind)),
            Checker::Weakening | Checker::Remark => {}
        }
    }

    let mut verdict = Verdict::default();
    if group == Group::Registry {
        pass.violations();
        verdict.baselines = pass.drift().baseline_kinds();
        let entries = pass.registry().entries.len();
        verdict.examined.push(count(entries, "entry"));
        let copies = &pass.links().copies;
        verdict.examined.extend_from_slice(copies);
        if !copies.is_empty() {
            verdict
                .details
                .push(("fetched_copies", copies.as_slice().into()));
        }
    }
    let results: Vec<(Check, CheckResult)> = own
        .into_par_iter()
        .map(|(check, run)| (check, run(pass)))
        .collect();
    for (check, result) in results {
        verdict.cover(check, result.coverage);
        verdict.findings.extend(result.findings);
    }
    for part in shared.into_iter().filter_map(|kind| kind.run(pass)) {
        // Every kind of document reports what it cannot read.
        verdict.cover(Check::DocUnreadable, Coverage::Examined);
        for (check, coverage) in part.checks {
            verdict.cover(check, coverage);
        }
        verdict.findings.extend(part.findings);
        verdict.advice.extend(part.advice);
        verdict.examined.push(part.examined);
        verdict.details.extend(part.details);
    }
    verdict
}

/// Every kind that some check of the group is about.
pub(super) fn document_kinds(group: Group) -> BTreeSet<DocumentKind> {
    let kinds = Check::of(group).filter_map(|check| match checker(check) {
        Checker::Shared(kind) => Some(kind),
        _ => None,
    });
    kinds.collect()
}

impl DocumentKind {
    /// What the change stopped holding to account. `found` spares a kind from repeating itself.
    pub fn lapses<'s>(
        self,
        pass: &Pass<'_, 's>,
        base: ProjectState<'s>,
        found: &[Finding],
    ) -> Vec<Lapse> {
        let context = &pass.documents;
        match self {
            Self::CoveredDocs => doc_drift::weakening::lapses(context, base),
            Self::Claims => claims::weakening::lapses(context, base),
            Self::Vaults => vault::weakening::lapses(context, &pass.sources, base, found),
            Self::Quotes => quotes::weakening::lapses(context, &pass.sources, base, found),
            Self::References => references::weakening::lapses(context, base),
        }
    }

    /// `None` if the project has no document of this kind.
    fn run(self, pass: &Pass<'_, '_>) -> Option<DocumentResult> {
        match self {
            Self::CoveredDocs => doc_drift::check(&pass.documents),
            Self::Claims => claims::check(&pass.documents),
            Self::Vaults => vault::check(&pass.documents, &pass.sources),
            Self::Quotes => quotes::check(&pass.documents, &pass.sources),
            Self::References => references::check(&pass.documents),
        }
    }
}

fn references_between_entries(pass: &Pass<'_, '_>) -> CheckResult {
    r3_references::run(pass.registry()).and(imports::findings::references(pass.links()))
}

fn drift(pass: &Pass<'_, '_>) -> CheckResult {
    let upstream = imports::findings::drift(pass.links(), pass.documents.is_over_merge_base());
    k1_drift::run(pass.drift()).and(upstream)
}

fn urls(pass: &Pass<'_, '_>) -> CheckResult {
    if !pass.options.registry.check_urls {
        return CheckResult::NOT_EXERCISED;
    }
    r2_urls::run(pass.registry())
}

fn unregistered(pass: &Pass<'_, '_>) -> CheckResult {
    // Discovery is the slowest check, and so is not run only to have its findings dropped.
    if pass.policy.severity(Check::C1, WHOLE_REGISTRY) == Severity::Off {
        return CheckResult::NOT_EXERCISED;
    }
    c1_unregistered::run(pass.drift())
}

fn drift_commands(pass: &Pass<'_, '_>) -> CheckResult {
    // The merge base is not checked out, so its commands would run against the wrong files.
    let mode = if pass.options.registry.exec_drift_checks && !pass.documents.is_over_merge_base() {
        k3_drift_commands::Mode::Execute
    } else {
        k3_drift_commands::Mode::LookUp
    };
    k3_drift_commands::run(pass.registry(), pass.now.scope.snapshot.project, mode)
}
