//! The text of `detect-propose`: findings, candidates, a tally and the next step.
//!
//! The tally says what was skipped or cut short, so that "nothing found" is never read as
//! "nothing there".

use super::extras::Extras;
use crate::core::finding::FindingKind;
use crate::core::wording::{count, some_of};
use crate::discover::Candidate;
use crate::output::human;
use crate::output::style::{self, paint};
use crate::propose::{DriftProposal, NewEntry, Proposals};
use crate::repo::write::DRAFT;

const FROM_ALL: &str = "--from backstage,codeowners,manifest";

pub fn to_text(proposals: &Proposals, extras: Extras) -> String {
    let drifts = proposals.drifts.iter().flat_map(DriftProposal::findings);
    let mut text = human::findings(proposals.findings.iter().chain(drifts));
    if proposals.summary.is_none() {
        text += "No .sot/registry.yaml found. These could be its entries:\n\n";
    }
    let candidates = &proposals.additions.entries;
    if !candidates.is_empty() {
        let header = ["CANDIDATE", "LOCATION", "CONFIDENCE", "INFERRED FROM"];
        text += &style::table(header, candidates.iter().map(candidate_row));
        text.push('\n');
    }
    let hidden = &proposals.discovery.hidden;
    if extras.hidden && !hidden.is_empty() {
        text += &style::table(["HIDDEN", "REASON"], hidden.iter().map(hidden_row));
        text.push('\n');
    }
    text += &remarks(proposals);
    text += &paint(style::BOLD, &tally(proposals, extras));
    text.push('\n');
    text + &next_step(proposals)
}

/// Notices, and what a catalog says that no entry will. A draft and the JSON list all of that.
pub fn remarks(proposals: &Proposals) -> String {
    let mut text: String = proposals
        .notices
        .iter()
        .map(|own| human::note(own))
        .collect();
    for (reason, alike) in proposals.unmapped_by_reason() {
        let what = some_of(alike.iter().map(|unmapped| &unmapped.what), 5);
        text += &human::note(&format!("not imported, since {reason}: {what}"));
    }
    text
}

fn candidate_row(entry: &NewEntry) -> [String; 4] {
    [
        &entry.id,
        &entry.location,
        &entry.confidence,
        &entry.inferred_from,
    ]
    .map(Clone::clone)
}

fn hidden_row(candidate: &Candidate) -> [String; 2] {
    let reason = candidate.hidden.clone().unwrap_or_default();
    [candidate.location(), reason]
}

fn tally(proposals: &Proposals, extras: Extras) -> String {
    let mut parts = Vec::new();
    if let Some(summary) = &proposals.summary {
        parts.push(drift_tally(proposals));
        if summary.docs_stale > 0 {
            parts.push(count(summary.docs_stale, "doc-drift finding"));
        }
    }
    parts.push(discovery_tally(proposals));

    let mut line = parts.join(", ") + ".";
    if proposals.deferred > 0 {
        line += &format!(" The cap left out {} more (--all).", proposals.deferred);
    }
    match proposals.discovery.hidden.len() {
        0 => line,
        hidden if extras.hidden => format!("{line} {hidden} hidden."),
        hidden => format!("{line} {hidden} hidden (--show-hidden)."),
    }
}

fn drift_tally(proposals: &Proposals) -> String {
    if !proposals.drifts.is_empty() {
        return format!("{} drifted", count(proposals.drifts.len(), "entry"));
    }
    let mut findings = proposals.findings.iter();
    if findings.any(|finding| finding.kind == Some(FindingKind::SkippedNoBaseline)) {
        return "no drift in what could be checked".to_owned();
    }
    "no drift detected".to_owned()
}

fn discovery_tally(proposals: &Proposals) -> String {
    if let Some(reason) = proposals.discovery_skipped {
        return format!("discovery skipped: {reason}");
    }
    match proposals.additions.entries.len() {
        0 if proposals.discovery.truncated.is_some() => "discovery incomplete".to_owned(),
        0 => "no new candidates".to_owned(),
        number => count(number, "new candidate"),
    }
}

fn next_step(proposals: &Proposals) -> String {
    let has_registry = proposals.summary.is_some();
    match &proposals.draft {
        Some(draft) if draft.refused.is_none() => {
            let work = match blanks(proposals) {
                0 => "Read it".to_owned(),
                blanks => format!("Fill in its {}", count(blanks, "blank")),
            };
            format!(
                "Wrote {DRAFT}. {work}, check it with `sot verify --proposal {DRAFT}`, then \
                 rename it to registry.yaml.\n"
            )
        }
        None if !has_registry => format!(
            "Next: `sot detect-propose --interactive` goes through them with you, or\n      \
             `sot detect-propose --write-proposal {FROM_ALL}` drafts them from what is already \
             written.\n"
        ),
        _ if has_registry && !proposals.additions.entries.is_empty() => format!(
            "Next: decide on each with `sot detect-propose --interactive`, or add them all \
             with\n      `sot detect-propose {FROM_ALL} --patch | {}`.\n",
            proposals.apply_command
        ),
        _ => String::new(),
    }
}

/// How many kinds, owners and descriptions are left for a person to write.
fn blanks(proposals: &Proposals) -> usize {
    proposals
        .additions
        .entries
        .iter()
        .flat_map(NewEntry::blanks)
        .count()
}

/// What must not be missed, whatever the format. It goes to standard error.
pub fn warnings(proposals: &Proposals) -> String {
    let mut text = String::new();
    if let Some((detail, remedy)) = proposals.discovery.truncation() {
        text += &human::warning(&format!(
            "{detail}. Do not take this list as complete: {remedy}"
        ));
    }
    if let Some(draft) = &proposals.draft
        && let Some(refusal) = &draft.refused
    {
        text += &human::warning(&refusal.to_string());
    }
    if let Some(nudge) = &proposals.nudge {
        text += &human::warning(nudge);
    }
    text
}
