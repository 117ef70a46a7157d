//! The JSON of `detect-propose`.
//!
//! Most keys and their words are aim-sot's, so that what was written to read its output reads this
//! too. `docs/commands.md` says what each means.

use std::borrow::Cow;

use serde::Serialize;
use serde_json::Map;

use super::extras::Extras;
use crate::backstage::Unmapped;
use crate::core::check::Check;
use crate::core::finding::{Finding, FindingKind};
use crate::core::verdict::BaselineKind;
use crate::discover::Candidate;
use crate::drift::summary::{EntryHealth, Summary};
use crate::output::json::{OrderedMap, sentence};
use crate::propose::{DriftProposal, DriftType, EntryDrift, NewEntry, Proposals};
use crate::repo::authorship::Committer;
use crate::repo::clock;

#[derive(Serialize)]
pub struct ProposalsJson<'a> {
    drift_proposals: Vec<DriftProposalJson<'a>>,
    candidate_proposals: Vec<CandidateJson<'a>>,
    deferred_count: usize,
    project_id: &'a str,
    #[serde(flatten)]
    with_registry: Option<WithRegistry<'a>>,
    budget_truncated: bool,
    #[serde(flatten)]
    without_registry: Option<WithoutRegistry<'a>>,
    discovery_skipped: bool,
    hidden_count: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    hidden: Option<Vec<HiddenJson<'a>>>,
    notices: &'a [String],
    entries: &'a [serde_json::Value],
    replaces: &'a [String],
    #[serde(skip_serializing_if = "Map::is_empty")]
    owners: Map<String, serde_json::Value>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    unmapped: Vec<UnmappedJson<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    patch: Option<Cow<'a, str>>,
}

#[derive(Serialize)]
struct WithRegistry<'a> {
    findings: Vec<PipeFinding<'a>>,
    drift_rollup: Rollup,
}

#[derive(Serialize)]
struct WithoutRegistry<'a> {
    /// Only a catalog can have any.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    findings: Vec<PipeFinding<'a>>,
    proposal_written: bool,
    proposal_path: Option<Cow<'a, str>>,
    owner_candidates: OrderedMap<'a, String, Vec<Committer>>,
}

pub fn to_json(proposals: &Proposals, extras: Extras) -> ProposalsJson<'_> {
    let discovery = &proposals.discovery;
    let summary = proposals.summary.as_ref();
    let patch = &proposals.patch;
    ProposalsJson {
        drift_proposals: proposals.drifts.iter().map(drift_proposal).collect(),
        candidate_proposals: proposals.additions.entries.iter().map(candidate).collect(),
        deferred_count: proposals.deferred,
        project_id: &proposals.project_id,
        with_registry: summary.map(|summary| with_registry(proposals, summary)),
        budget_truncated: proposals.truncated,
        without_registry: summary.is_none().then(|| without_registry(proposals)),
        discovery_skipped: proposals.discovery_skipped.is_some(),
        hidden_count: discovery.hidden.len(),
        hidden: extras
            .hidden
            .then(|| discovery.hidden.iter().map(hidden).collect()),
        notices: &proposals.notices,
        entries: &proposals.entries,
        replaces: &proposals.replaces,
        owners: proposals.additions.owners(),
        unmapped: proposals.unmapped.iter().map(unmapped).collect(),
        patch: extras.patch.then(|| String::from_utf8_lossy(patch)),
    }
}

fn with_registry<'a>(proposals: &'a Proposals, summary: &'a Summary) -> WithRegistry<'a> {
    WithRegistry {
        findings: pipe_findings(proposals, &summary.generated_at),
        drift_rollup: rollup(summary),
    }
}

fn without_registry(proposals: &Proposals) -> WithoutRegistry<'_> {
    let draft = proposals.draft.as_ref();
    WithoutRegistry {
        findings: pipe_findings(proposals, &clock::timestamp()),
        proposal_written: draft.is_some_and(|draft| draft.refused.is_none()),
        proposal_path: draft.map(|draft| draft.path.to_string_lossy()),
        owner_candidates: OrderedMap(&proposals.committers),
    }
}

/// The drift half of the proposals.
#[derive(Serialize)]
pub struct DriftOnlyJson<'a> {
    drift_proposals: Vec<DriftProposalJson<'a>>,
    drift_rollup: Rollup,
}

pub fn drift_only(found: &EntryDrift) -> DriftOnlyJson<'_> {
    DriftOnlyJson {
        drift_proposals: found.drifts.iter().map(drift_proposal).collect(),
        drift_rollup: Rollup {
            docs_stale: None,
            ..rollup(&found.summary)
        },
    }
}

/// How many entries are in each state.
#[derive(Serialize)]
pub struct Rollup {
    clean: usize,
    changed: usize,
    /// Left out where no doc was looked at, since 0 would say that none is stale.
    #[serde(skip_serializing_if = "Option::is_none")]
    docs_stale: Option<usize>,
    generated_at: String,
    unverified: usize,
}

pub fn rollup(summary: &Summary) -> Rollup {
    Rollup {
        clean: summary.count(EntryHealth::Clean),
        changed: summary.count(EntryHealth::Stale),
        docs_stale: Some(summary.docs_stale),
        generated_at: summary.generated_at.clone(),
        unverified: summary.count(EntryHealth::Unverified),
    }
}

#[derive(Serialize)]
#[serde(tag = "kind", rename = "new_candidate")]
struct CandidateJson<'a> {
    boundary_type: &'a str,
    suggested_id: &'a str,
    sot_location: &'a str,
    confidence: &'a str,
    inferred_from: &'a str,
    note: &'static str,
}

fn candidate(candidate: &NewEntry) -> CandidateJson<'_> {
    CandidateJson {
        boundary_type: &candidate.boundary_type,
        suggested_id: &candidate.id,
        sot_location: &candidate.location,
        confidence: &candidate.confidence,
        inferred_from: &candidate.inferred_from,
        note: "A person writes kind, owner, description and provenance_note.",
    }
}

#[derive(Serialize)]
struct HiddenJson<'a> {
    sot_location: String,
    inferred_from: &'a str,
    reason: Option<&'a str>,
}

fn hidden(candidate: &Candidate) -> HiddenJson<'_> {
    HiddenJson {
        sot_location: candidate.location(),
        inferred_from: &candidate.inferred_from,
        reason: candidate.hidden.as_deref(),
    }
}

#[derive(Serialize)]
struct UnmappedJson<'a> {
    what: &'a str,
    reason: &'a str,
    file: &'a str,
    line: usize,
}

fn unmapped(unmapped: &Unmapped) -> UnmappedJson<'_> {
    UnmappedJson {
        what: &unmapped.what,
        reason: unmapped.reason,
        file: &unmapped.place.file,
        line: unmapped.place.line,
    }
}

/// All the drift of one entry.
#[derive(Serialize)]
#[serde(tag = "kind", rename = "drift")]
struct DriftProposalJson<'a> {
    entry_id: &'a str,
    sot_location: &'a str,
    drifts: Vec<DriftJson<'a>>,
    baseline: BaselineKind,
    /// The paths added, changed and removed. Null where the baseline cannot tell which they are.
    files: Option<OrderedMap<'a, &'static str, Vec<String>>>,
    moved_to: Option<&'a str>,
    dependents: &'a [String],
}

fn drift_proposal(proposal: &DriftProposal) -> DriftProposalJson<'_> {
    let mut drifts = Vec::new();
    for (drift_type, finding) in &proposal.drifts {
        drifts.push(drift(proposal, *drift_type, finding));
    }
    DriftProposalJson {
        entry_id: &proposal.entry_id,
        sot_location: &proposal.location,
        drifts,
        baseline: proposal.baseline,
        files: match &proposal.changed {
            Some(Ok(paths)) => Some(OrderedMap(paths)),
            Some(Err(_)) | None => None,
        },
        moved_to: proposal.moved_to.as_deref(),
        dependents: &proposal.dependents,
    }
}

/// One way in which an entry drifted.
#[derive(Serialize)]
struct DriftJson<'a> {
    drift_type: &'static str,
    entry_id: &'a str,
    sot_location: &'a str,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    k1_trigger: bool,
    root_cause: String,
    impact: &'static str,
    recommended_action: &'a str,
}

fn drift<'a>(
    proposal: &'a DriftProposal,
    drift_type: DriftType,
    finding: &'a Finding,
) -> DriftJson<'a> {
    let mut causes = vec![finding.detail.clone()];
    causes.extend_from_slice(&finding.notes);
    if matches!(drift_type, DriftType::Hash | DriftType::Declaration)
        && let [Some(old), Some(new)] = &proposal.digests
    {
        causes.push(format!("its digest was {old} and is {new}"));
    }
    DriftJson {
        drift_type: drift_type.name(),
        entry_id: &proposal.entry_id,
        sot_location: &proposal.location,
        k1_trigger: drift_type == DriftType::Declaration,
        root_cause: causes.join("; "),
        impact: drift_type.impact(),
        recommended_action: &finding.help,
    }
}

/// A finding in the shape of aim-sot's "findings pipe".
#[derive(Serialize)]
struct PipeFinding<'a> {
    /// The "best practice" of aim-sot's that it falls under.
    bp_id: &'static str,
    finding_type: PipeType,
    severity: PipeSeverity,
    detected_at: String,
    doc_file: &'a str,
    trigger_path: &'a str,
    trigger_commit: NoCommit,
    anchor_type: PipeAnchor,
    recommended_action: String,
    check: Check,
    entry_id: &'a str,
    file: Option<&'a str>,
    line: Option<usize>,
}

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
enum PipeType {
    DocDrift,
    ClaimDrift,
    SotAnomaly,
    Error,
    Friction,
}

#[derive(Serialize)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
enum PipeSeverity {
    High,
    Medium,
    Low,
}

#[derive(Serialize)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
enum PipeAnchor {
    DocownersMap,
    None,
}

/// Written as `{}`. Drift is measured from a baseline, so no one commit set it off.
#[derive(Serialize)]
struct NoCommit {}

impl PipeType {
    fn of(check: Check) -> Self {
        match check {
            Check::DocDrift => Self::DocDrift,
            Check::ClaimStale | Check::ClaimUnresolved => Self::ClaimDrift,
            Check::Anomaly => Self::SotAnomaly,
            Check::Fault | Check::DocUnreadable => Self::Error,
            _ => Self::Friction,
        }
    }

    fn severity(self, kind: Option<FindingKind>) -> PipeSeverity {
        match self {
            Self::DocDrift if kind == Some(FindingKind::Removed) => PipeSeverity::High,
            Self::DocDrift => PipeSeverity::Medium,
            Self::ClaimDrift | Self::Error => PipeSeverity::High,
            Self::SotAnomaly | Self::Friction => PipeSeverity::Low,
        }
    }
}

fn pipe_findings<'a>(proposals: &'a Proposals, detected_at: &str) -> Vec<PipeFinding<'a>> {
    let findings = proposals.findings.iter();
    findings
        .map(|finding| pipe_finding(finding, detected_at))
        .collect()
}

fn pipe_finding<'a>(finding: &'a Finding, detected_at: &str) -> PipeFinding<'a> {
    let finding_type = PipeType::of(finding.check);
    let place = finding.place.as_ref();
    PipeFinding {
        bp_id: match finding_type {
            PipeType::SotAnomaly => "BP-051",
            _ => "BP-042",
        },
        finding_type,
        severity: finding_type.severity(finding.kind),
        detected_at: detected_at.to_owned(),
        doc_file: match finding_type {
            PipeType::DocDrift | PipeType::ClaimDrift => &finding.subject,
            _ => "",
        },
        trigger_path: finding.trigger.as_ref().unwrap_or(&finding.subject),
        trigger_commit: NoCommit {},
        anchor_type: match finding_type {
            PipeType::DocDrift => PipeAnchor::DocownersMap,
            _ => PipeAnchor::None,
        },
        recommended_action: sentence(finding),
        check: finding.check,
        entry_id: &finding.subject,
        file: place.map(|place| place.file.as_str()),
        line: place.map(|place| place.line),
    }
}
