//! Claims that are not current, as findings for the gate and as reviews for a person.

use super::page_findings::{self, content_identity};
use super::preflight::{CheckedClaim, Duplicate};
use super::{CheckedEvidence, Preflight, missing_history};
use crate::confirm::review::{DiffKind, FileDiff, Review, ReviewStatus, shown_diff};
use crate::core::check::Check;
use crate::core::finding::{Finding, Level};
use crate::core::lead::Lead;
use crate::core::text::one_line;
use crate::core::verdict::BaselineKind;
use crate::core::wording::shell_word;
use crate::evidence::digest::Scope;
use crate::evidence::excerpt::Status;
use crate::repo::history::History;

impl Preflight<'_> {
    /// By page, then by check, then by id.
    pub fn findings(&self, scope: &Scope<'_>, history: &History<'_>) -> Vec<Finding> {
        let mut findings = Vec::new();
        for claim in self.claims() {
            let Some(mut finding) = claim.finding() else {
                continue;
            };
            let mut items = claim.items();
            if let Some(note) =
                items.find_map(|item| missing_history::note(item, scope.snapshot, history))
            {
                finding.notes.push(note);
                finding.help = format!("fetch that history and check again; or {}", finding.help);
            }
            findings.push(finding.about(claim.identities(scope)));
        }
        findings.extend(self.duplicates().iter().map(duplicate_finding));
        findings.extend(page_findings::of_orphans(&self.orphans, scope, history));
        for page in &self.pages {
            findings.extend(page_findings::of_page(page, scope));
        }
        findings.sort_by(|a, b| {
            (&a.subject, a.check, &a.trigger).cmp(&(&b.subject, b.check, &b.trigger))
        });
        findings
    }
}

fn duplicate_finding(Duplicate { copy, first_page }: &Duplicate<'_>) -> Finding {
    let detail = format!(
        "`{}` is also the id of a claim on `{first_page}`",
        copy.claim.id
    );
    Finding::failure(Check::ClaimDuplicate, copy.home.page.as_str(), detail)
        .at(copy.home.place_of(copy.claim))
        .help("delete the copy from one sidecar, then add it afresh if both pages make the claim")
}

impl CheckedEvidence<'_> {
    /// What is wrong with it, in words.
    pub(super) fn describe(self) -> String {
        let trouble = match (self.status(), self.location()) {
            (Status::Stale, Some(now)) if self.is_reformatted() => {
                format!("was reformatted, and is now at {now}")
            }
            (Status::Stale, Some(now)) => format!("changed, and is now at {now}"),
            (Status::Unverifiable, _) => "cannot be checked".to_owned(),
            _ => "cannot be found".to_owned(),
        };
        match self.found.reason() {
            Some(reason) => format!("{} {trouble}: {reason}", self.stored.resource),
            None => format!("{} {trouble}", self.stored.resource),
        }
    }

    /// What was stamped and what is there now, free of line numbers.
    fn identity(self) -> String {
        match &self.found.after {
            Some(after) => format!("{} {}", self.stored.version, after.hash),
            None => format!("{} {}", self.stored.version, self.status().name()),
        }
    }

    fn leads(self) -> Vec<Lead> {
        if let (Some(path), Some(lines)) = (&self.found.path, self.found.lines) {
            return vec![Lead::lines(path, lines.indices())];
        }
        // What cannot be found was taken away by some edit, and its old text tells which.
        let old_text = match (&self.found.before, self.status()) {
            (Some(old), Status::Unresolved) => one_line(&String::from_utf8_lossy(&old.text), 200),
            _ => String::new(),
        };
        let files = self.files().into_iter();
        files
            .map(|path| Lead::lost_name(&path, &old_text))
            .collect()
    }

    fn diff(self) -> Result<String, String> {
        match (&self.found.before, &self.found.after) {
            (Some(old), Some(new)) => {
                shown_diff(&old.text, &new.text, (old.first_line, new.first_line))
            }
            (Some(old), None) if self.status() == Status::Unresolved => {
                shown_diff(&old.text, &[], (old.first_line, old.first_line))
            }
            (None, Some(new)) if self.found.lines.is_some() => {
                shown_diff(&[], &new.text, (new.first_line, new.first_line))
            }
            _ => Err("there is no earlier text to compare".to_owned()),
        }
    }
}

impl CheckedClaim<'_> {
    fn troubled(&self) -> impl Iterator<Item = CheckedEvidence<'_>> {
        self.items().filter(|item| item.status() != Status::Current)
    }

    /// Of evidence that cannot be checked, any change to its file may be a change to it.
    fn identities(&self, scope: &Scope<'_>) -> Vec<String> {
        let mut identities = Vec::new();
        for item in self.troubled() {
            let mut parts = vec![self.claim.id.clone(), item.identity()];
            if item.status() == Status::Unverifiable {
                parts.extend(
                    item.files()
                        .iter()
                        .map(|path| content_identity(scope, path)),
                );
            }
            identities.push(parts.join(" "));
        }
        identities
    }

    fn next_step(&self) -> String {
        let id = shell_word(&self.claim.id);
        // An earlier token in doubt is put right by a new one, which confirming writes.
        let can_be_renewed = self.troubled().all(|item| item.found.after.is_some());
        match self.status() {
            Status::Unresolved => format!(
                "cite where it is now with `sot claims update {id} --evidence repo://...`, \
                 or `sot claims retract {id}`"
            ),
            Status::Unverifiable if !can_be_renewed => format!(
                "make the evidence readable here, or cite other evidence with \
                 `sot claims update {id}`"
            ),
            _ => format!("if the statement still holds, run `sot claims confirm {id}`"),
        }
    }

    pub fn finding(&self) -> Option<Finding> {
        let (check, level, trouble) = match self.status() {
            Status::Current => return None,
            Status::Unverifiable => (
                Check::ClaimUnverifiable,
                Level::Warning,
                "cannot be checked",
            ),
            Status::Stale if self.is_broken() => (Check::ClaimStale, Level::Failure, "is stale"),
            Status::Stale => (
                Check::ClaimReformatted,
                Level::Warning,
                "rests on reformatted evidence",
            ),
            Status::Unresolved => (
                Check::ClaimUnresolved,
                Level::Failure,
                "has lost its evidence",
            ),
        };
        let page = self.home.page.as_str();
        let id = &self.claim.id;
        let statement = one_line(&self.claim.statement, 200);
        let mut help = self.next_step();
        if check == Check::ClaimStale {
            help = format!(
                "read the change with `sot review {}`; {help}",
                shell_word(id)
            );
        }
        let place = self.troubled().find_map(|item| item.found.place.clone());
        let detail = format!("a claim on `{page}` {trouble}: {statement}");
        let declaration = self.home.place_of(self.claim);
        let mut finding = Finding::new(check, level, page, detail)
            .at(place.unwrap_or_else(|| declaration.clone()))
            .leads(self.troubled().flat_map(CheckedEvidence::leads))
            .trigger(id)
            .about(
                self.troubled()
                    .map(|item| format!("{id} {}", item.identity())),
            )
            .notes(self.troubled().map(CheckedEvidence::describe))
            .help(help);
        finding.declaration = Some(Box::new(declaration));
        Some(finding)
    }

    pub fn review(&self) -> Review {
        let status = self.status();
        let files = self.troubled().map(|item| FileDiff {
            path: item.stored.resource.clone(),
            change: DiffKind::OfEvidence(item.status()),
            diff: item.diff(),
        });
        Review {
            id: self.claim.id.clone(),
            location: self.home.page.to_string(),
            description: Some(self.claim.statement.clone()),
            status: ReviewStatus::OfClaim(status),
            headline: format!("the claim is {}", status.name()),
            notes: self.troubled().map(CheckedEvidence::describe).collect(),
            baseline: BaselineKind::Claim,
            files: files.collect(),
            next: (status != Status::Current).then(|| self.next_step()),
            ..Review::default()
        }
    }
}
