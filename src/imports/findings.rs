//! References to other repositories in words: R3 on whether they lead anywhere, K1 on what became
//! of what they lead to, and a review for the person who confirms.

use super::link::{Link, LinkState, Links};
use super::record;
use super::upstream::{Unread, fetched_when};
use crate::confirm::record::Unusable;
use crate::confirm::review::{Review, ReviewStatus};
use crate::core::check::Check;
use crate::core::finding::{Finding, FindingKind, Level};
use crate::core::source::Place;
use crate::core::verdict::{BaselineKind, CheckResult};
use crate::core::wording::shell_word;

const MAX_SHOWN_CHANGES: usize = 8;

/// R3: each reference names a live entry.
pub fn references(links: &Links<'_>) -> CheckResult {
    if links.all.is_empty() {
        return CheckResult::INERT;
    }
    // K1 says why.
    if links
        .all
        .iter()
        .all(|link| matches!(link.state, LinkState::Unread))
    {
        return CheckResult::NOT_EXERCISED;
    }
    CheckResult::examined(links.all.iter().filter_map(Link::dead_end))
}

/// K1. What could not be read at the merge base excuses nothing, and so is not reported there.
pub fn drift(links: &Links<'_>, is_merge_base: bool) -> CheckResult {
    if links.all.is_empty() {
        return CheckResult::INERT;
    }
    let mut findings = Vec::new();
    for link in &links.all {
        findings.extend(link.unchecked().filter(|_| !is_merge_base));
        findings.extend(link.drift());
    }
    CheckResult::examined(findings)
}

impl Link<'_> {
    fn dead_end(&self) -> Option<Finding> {
        let reference = &self.reference.value;
        let (relation, import) = (self.relation, &self.import.name);
        let finding = match &self.state {
            LinkState::Dangling(near) => {
                let detail =
                    format!("`{relation}` names `{reference}`, which is no entry of `{import}`");
                let help = near
                    .as_deref()
                    .unwrap_or("correct the id, or remove the reference");
                self.finding(Check::R3, Level::Failure, detail).help(help)
            }
            _ => {
                let upstream = self.upstream_entry().filter(|own| own.is_superseded)?;
                let detail = format!("`{relation}` names `{reference}`, which is superseded");
                let help = match &upstream.successor {
                    Some(id) => format!("name its successor, `{import}:{id}`, instead"),
                    None => "remove the reference".to_owned(),
                };
                let finding = self.finding(Check::R3, Level::Warning, detail);
                finding.kind(FindingKind::Retired).help(help)
            }
        };
        Some(finding.notes(self.context()))
    }

    /// Why the upstream as it is now could not be compared.
    pub(super) fn unchecked(&self) -> Option<Finding> {
        let name = &self.import.name;
        let (cause, help) = match (&self.fetch_error, &self.upstream, &self.state) {
            (Some(cause), ..) => (
                format!("`{name}` could not be fetched: {cause}"),
                format!("check that `git ls-remote` reaches it, or use --repo {name}=PATH"),
            ),
            (_, Err(Unread { cause, help }), _) => {
                (format!("`{name}` was not read: {cause}"), help.clone())
            }
            (.., LinkState::Unreadable(why)) => {
                (why.clone(), "ask its owner to run `sot verify`".to_owned())
            }
            _ => return None,
        };
        let detail = format!(
            "`{}` was not checked against `{}`, since {cause}",
            self.entry.name(),
            self.reference.value
        );
        let finding = self.finding(Check::K1, Level::Warning, detail);
        Some(
            finding
                .kind(FindingKind::SkippedNoBaseline)
                .cause(cause)
                .notes(self.context())
                .help(help),
        )
    }

    fn drift(&self) -> Option<Finding> {
        let (id, reference) = (self.entry.name(), &self.reference.value);
        let warn = |detail: String| self.finding(Check::K1, Level::Warning, detail);
        let finding = match &self.state {
            LinkState::Changed {
                since,
                change,
                is_interface,
            } => {
                let what = match (is_interface, change.is_breaking()) {
                    (true, true) => "changed its interface",
                    (true, false) => "added to its interface",
                    (false, _) => "changed",
                };
                let mut finding = warn(format!(
                    "`{reference}` {what} since `{id}` confirmed it on {since}"
                ))
                .about(
                    change
                        .items()
                        .iter()
                        .map(|item| format!("{reference} {item}")),
                )
                .notes(change.lines(MAX_SHOWN_CHANGES));
                finding.interface = is_interface.then(|| change.clone());
                finding.help(format!(
                    "adapt `{id}` to it, then `{}`",
                    self.confirm_command()
                ))
            }
            LinkState::Gone => {
                let location = &self.upstream_entry()?.location;
                warn(format!(
                    "`{reference}`, which `{id}` needs, has lost its location, `{location}`"
                ))
                .help("ask its owner where it went, or remove the reference")
            }
            LinkState::Incomparable(how) => self.needs_new_look(format!("`{reference}` {how}")),
            LinkState::Repointed { was, change } => {
                let now = record::source_of(self.import);
                let mut finding = self.needs_new_look(format!(
                    "`{reference}` was confirmed from `{was}`, and is now from `{now}`"
                ));
                let is_interface = self.version().is_some_and(|own| own.marks.is_interface);
                if is_interface && !change.items().is_empty() {
                    finding.interface = Some(change.clone());
                }
                finding.notes(change.lines(MAX_SHOWN_CHANGES))
            }
            LinkState::Unconfirmed => warn(format!(
                "`{id}` has never been confirmed against `{reference}`"
            ))
            .kind(FindingKind::SkippedNoBaseline)
            .about(
                self.version()
                    .map(|now| format!("{reference} {}", now.digest)),
            )
            .help(format!(
                "record what it is now with `{}`",
                self.confirm_command()
            )),
            LinkState::BadRecord(unusable) => self.bad_record(unusable),
            _ => return None,
        };
        Some(finding.notes(self.context()))
    }

    fn needs_new_look(&self, detail: String) -> Finding {
        let (id, command) = (self.entry.name(), self.confirm_command());
        self.finding(Check::K1, Level::Warning, detail)
            .kind(FindingKind::RecipeChanged)
            .help(format!("check `{id}` against it, then `{command}`"))
    }

    /// What confirming accepts. Whoever confirms an edit of their own may not have seen it.
    pub(super) fn accepted_changes(&self) -> Option<String> {
        let lines = self.change()?.lines(MAX_SHOWN_CHANGES);
        let reference = &self.reference.value;
        let copy = self
            .age()
            .map_or_else(String::new, |age| format!(", as {}", fetched_when(age)));
        (!lines.is_empty())
            .then(|| format!("`{reference}` has changed{copy}: {}", lines.join("; ")))
    }

    fn bad_record(&self, unusable: &Unusable) -> Finding {
        let reference = &self.reference.value;
        let detail = format!("the record of `{reference}` cannot be used: {unusable}");
        let help = match unusable {
            Unusable::Newer(_) => "upgrade sot".to_owned(),
            Unusable::Damaged(_) => format!("replace it with `{}`", self.confirm_command()),
        };
        self.finding(Check::K1, Level::Warning, detail)
            .kind(FindingKind::BadConfirmation)
            .at(Place::file(
                record::path_for(self.entry.name(), reference).as_str(),
            ))
            .help(help)
    }

    /// Whom to ask, and how old the answer is.
    fn context(&self) -> Vec<String> {
        let mut notes = Vec::new();
        if let Some(owner) = self.upstream_entry().and_then(|entry| entry.owner.as_ref()) {
            notes.push(format!("ask {owner}, who owns `{}`", self.reference.value));
        }
        if let Some(age) = self.age() {
            notes.push(format!(
                "read from a copy of `{}` that was {}",
                self.import.name,
                fetched_when(age)
            ));
        }
        notes
    }

    fn confirm_command(&self) -> String {
        format!("sot confirm{} {}", self.flag, shell_word(self.entry.name()))
    }

    fn finding(&self, check: Check, level: Level, detail: String) -> Finding {
        let place = self.entry.source.place(self.reference.span.clone());
        self.entry
            .finding(check, level, self.relation, detail)
            .at(place)
    }

    pub fn review(&self) -> Review {
        let finding = self
            .drift()
            .or_else(|| self.unchecked())
            .or_else(|| self.dead_end());
        let status = match &self.state {
            _ if self.has_drifted() => ReviewStatus::Drifted,
            LinkState::Unchanged { .. } | LinkState::Unversioned if finding.is_none() => {
                ReviewStatus::Clean
            }
            _ => ReviewStatus::Unverified,
        };
        let is_recorded = matches!(
            self.state,
            LinkState::Changed { .. } | LinkState::Unchanged { .. }
        );
        Review {
            id: self.entry.name().to_owned(),
            location: self.reference.value.clone(),
            owner: self.entry.owner().map(str::to_owned),
            description: self.entry.description().map(str::to_owned),
            status,
            headline: finding
                .as_ref()
                .map_or("nothing that it needs of this has changed", |own| {
                    &own.detail
                })
                .to_owned(),
            notes: self.context(),
            baseline: if is_recorded {
                BaselineKind::Confirmed
            } else {
                BaselineKind::None
            },
            interface: self.change().cloned(),
            next: finding.map(|finding| finding.help),
            ..Review::default()
        }
    }
}
