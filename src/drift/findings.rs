//! An entry's status in words. The gate and `detect-propose` both report these.

use super::confirmation::description_of;
use super::staging::is_confirmed_on_disk;
use super::{Absence, Assessment, Baseline, DriftReport, DriftStatus};
use crate::confirm::record::{self, Unusable};
use crate::core::check::Check;
use crate::core::finding::{Finding, FindingKind};
use crate::core::lead::Lead;
use crate::core::path::RepoPath;
use crate::core::source::Place;
use crate::core::wording::{self, count, shell_word, some_of};
use crate::evidence::digest::{Digest, Target};
use crate::registry::Field;
use crate::repo::disk::ReadError;
use crate::repo::project::IGNORED_RECORDS;
use crate::repo::snapshot::View;

/// How many names beside a missing one are tried for a likely slip.
const MAX_SIBLINGS: usize = 1000;

impl<'s> DriftReport<'s> {
    /// R1's finding, if the location is not there.
    pub fn missing(&self, assessed: &Assessment<'s>) -> Option<Finding> {
        let (problem, help) = match (&assessed.target, &assessed.moved) {
            (Target::Outside, _) => (
                "leads outside the project".into(),
                "use a path inside the project, or a URL".into(),
            ),
            (Target::NoSuchPart(miss), _) => (
                format!("does not resolve: {miss}"),
                "correct the anchor after `#`".into(),
            ),
            (Target::Missing, Some(moved)) => (
                format!("has moved to `{}`", moved.location),
                self.how_to_patch(),
            ),
            (Target::Missing, None) => ("does not exist".into(), self.how_to_find(assessed)),
            _ => return None,
        };
        let detail = format!("`{}` {problem}", assessed.typed_location());
        let mut finding = assessed.entry.failure(Check::R1, Field::Location, detail);
        finding.kind = assessed.moved.as_ref().map(|_| FindingKind::Moved);
        // A move that the merge base already had must not excuse later edits at the new place.
        let mut identity = assessed.location.to_string();
        if let Some(moved) = &assessed.moved {
            let scope = self.now.scope;
            identity += &scope.trace(scope.named(moved.to.clone()));
        }
        Some(
            finding
                .about([identity])
                .leads(lead_to_missing(assessed))
                .notes(self.dependents_note(assessed))
                .help(help),
        )
    }

    /// Lines that only shifted are no drift, so the gate is quiet. But the entry's numbers should
    /// follow them.
    pub fn shift(&self, assessed: &Assessment<'s>) -> Option<Finding> {
        let detail = format!(
            "`{}` has moved to `{}`",
            assessed.typed_location(),
            assessed.shifted()?.location
        );
        let finding = assessed.entry.warning(Check::R1, Field::Location, detail);
        Some(finding.kind(FindingKind::Moved).help(self.how_to_patch()))
    }

    fn how_to_patch(&self) -> String {
        let apply = self.now.scope.snapshot.project.apply_command();
        format!("update the entry: `sot detect-propose --drift-only --patch | {apply}`")
    }

    fn how_to_find(&self, assessed: &Assessment<'s>) -> String {
        let snapshot = self.now.scope.snapshot;
        let path = assessed.location.path().cloned().unwrap_or_default();
        if snapshot.view == View::Index && snapshot.project.has(&path) && !path.is_root() {
            return "it is on disk but not staged: `git add` it".into();
        }
        match wording::near(path.name(), self.siblings_of(&path), 1).first() {
            Some(name) => format!(
                "correct the location; did you mean `{}`?",
                path.parent().child(name)
            ),
            None => "correct the location, or restore what was there".into(),
        }
    }

    fn siblings_of(&self, path: &RepoPath) -> Vec<&'s str> {
        let snapshot = self.now.scope.snapshot;
        let parent = path.parent();
        let mut rest = snapshot.below(&parent);
        let mut names = Vec::new();
        while let Some(below) = rest.first().and_then(|file| file.path.below(&parent))
            && names.len() < MAX_SIBLINGS
        {
            let name = below.split('/').next().unwrap_or(below);
            // A folder's files are stepped over all at once.
            let inside = if name == below {
                1
            } else {
                snapshot.below(&parent.child(name)).len()
            };
            rest = rest.get(inside.max(1)..).unwrap_or_default();
            if name != path.name() {
                names.push(name);
            }
        }
        names
    }

    pub fn dependents_note(&self, assessed: &Assessment<'s>) -> Option<String> {
        let dependents = self.dependents(assessed.entry.id()?);
        if dependents.is_empty() {
            return None;
        }
        Some(format!(
            "derived from it, and so in doubt too: {}",
            some_of(dependents, 10)
        ))
    }

    /// K1's finding about content, if there is one.
    pub fn drift(&self, assessed: &Assessment<'s>) -> Option<Finding> {
        let mut finding = self.by_status(assessed)?;
        if is_confirmed_on_disk(assessed, self.now.scope.snapshot) {
            finding.help = "it is confirmed already, but that is not staged: run \
                `git add .sot/confirmed`"
                .into();
        }
        Some(finding)
    }

    fn by_status(&self, assessed: &Assessment<'s>) -> Option<Finding> {
        match (&assessed.status, &assessed.baseline) {
            (DriftStatus::Changed, Some(baseline)) => Some(self.changed(assessed, baseline)),
            (DriftStatus::AdditionChanged, _) => Some(self.addition_changed(assessed)),
            (DriftStatus::Reworded, Some(baseline)) => Some(self.reworded(assessed, baseline)),
            (DriftStatus::RecipeChanged, Some(baseline)) => {
                Some(self.recipe_changed(assessed, baseline))
            }
            (DriftStatus::BadConfirmation(unusable), _) => {
                Some(self.bad_confirmation(assessed, unusable))
            }
            (DriftStatus::Unchecked(error), _) => {
                Some(self.unchecked(assessed, &error.to_string(), error.remedy()))
            }
            (DriftStatus::Unfollowed(why), _) => {
                Some(self.unchecked(assessed, why, self.how_to_review(assessed)))
            }
            (DriftStatus::NoBaseline(absence), _) if self.has_ignored_record(assessed) => {
                Some(no_baseline(assessed, *absence).help(IGNORED_RECORDS))
            }
            (DriftStatus::NoBaseline(absence), _) => Some(no_baseline(assessed, *absence)),
            _ => None,
        }
    }

    fn has_ignored_record(&self, assessed: &Assessment<'s>) -> bool {
        let path = record::path_for(assessed.name());
        self.now.scope.snapshot.read(&path) == Err(ReadError::Ignored)
    }

    fn changed(&self, assessed: &Assessment<'s>, baseline: &Baseline) -> Finding {
        let mut help = self.how_to_review(assessed);
        match baseline {
            Baseline::Confirmed(_) => {}
            Baseline::MergeBase { .. } => help += " or update `last_verified` to today",
            Baseline::Observed(_) => help += " or update `last_verified`",
        }
        self.with_changes(assessed, &baseline.moment()).help(help)
    }

    fn with_changes(&self, assessed: &Assessment<'s>, moment: &str) -> Finding {
        let interface = assessed
            .difference()
            .and_then(|difference| difference.interface.clone());
        let what = match &interface {
            Some(change) if change.is_breaking() => {
                format!("changed its interface since {moment}, which may break its users")
            }
            Some(change) if !change.items().is_empty() => {
                format!("added to its interface since {moment}")
            }
            _ => format!("changed since {moment}"),
        };
        let mut finding = warn(assessed, &what)
            .about([both_digests(assessed)])
            .leads(leads_to_changes(assessed))
            .notes(change_notes(assessed))
            .notes(self.dependents_note(assessed));
        finding.interface = interface;
        finding
    }

    fn addition_changed(&self, assessed: &Assessment<'s>) -> Finding {
        let id = shell_word(assessed.name());
        let base = self
            .merge_base
            .and_then(|base| base.scope.snapshot.commit());
        self.with_changes(assessed, "the merge base").help(format!(
            "read the change with `sot review --since {:.12} {id}`, then `sot confirm --renew {id}`",
            base.unwrap_or("REV")
        ))
    }

    fn reworded(&self, assessed: &Assessment<'s>, baseline: &Baseline) -> Finding {
        let name = assessed.name();
        let detail = format!(
            "the description of `{name}` changed since {}",
            baseline.moment()
        );
        let finding = assessed
            .entry
            .warning(Check::K1, Field::Description, detail);
        finding
            .about([description_of(assessed.entry)])
            .help(format!(
                "if the new words hold, run `sot confirm {}`",
                shell_word(name)
            ))
    }

    fn recipe_changed(&self, assessed: &Assessment<'s>, baseline: &Baseline) -> Finding {
        let Baseline::Confirmed(confirmation) = baseline else {
            return warn(
                assessed,
                "is now digested another way than its local baseline was",
            )
            .kind(FindingKind::SkippedNoBaseline)
            .help("run `sot detect-propose` to record a new baseline");
        };
        let recipe = confirmation.content.recipe();
        let what = if recipe == assessed.recipe {
            format!(
                "was confirmed as `{}`, but is now `{}`",
                baseline.location(),
                assessed.location
            )
        } else {
            format!("was confirmed as {recipe}, but is now {}", assessed.recipe)
        };
        warn(assessed, &what)
            .kind(FindingKind::RecipeChanged)
            .about([format!("{what} {}", both_digests(assessed))])
            .help(self.how_to_review(assessed))
    }

    fn bad_confirmation(&self, assessed: &Assessment<'s>, unusable: &Unusable) -> Finding {
        let name = assessed.name();
        let help = match unusable {
            Unusable::Newer(_) => "upgrade sot".into(),
            Unusable::Damaged(_) => {
                format!(
                    "review the entry, then replace the record with `sot confirm {}`",
                    shell_word(name)
                )
            }
        };
        let detail = format!("the confirmation of `{name}` cannot be used: {unusable}");
        let finding = assessed.entry.warning(Check::K1, Field::Location, detail);
        finding
            .kind(FindingKind::BadConfirmation)
            .at(Place::file(record::path_for(name).as_str()))
            .about([format!("{unusable} {}", self.trace(assessed))])
            .help(help)
    }

    fn unchecked(&self, assessed: &Assessment<'s>, why: &str, help: String) -> Finding {
        warn(assessed, &format!("was not checked: {why}"))
            .kind(FindingKind::SkippedNoBaseline)
            .about([format!("{why} {}", self.trace(assessed))])
            .help(help)
    }

    /// Words that change with the entry's content, even where that has no digest.
    fn trace(&self, assessed: &Assessment<'s>) -> String {
        let scope = self.now.scope;
        match (
            assessed.digest,
            assessed.subject(),
            assessed.location.path(),
        ) {
            (Some(digest), ..) => digest.to_string(),
            (None, Some(subject), _) => scope.trace(subject.hashed_files()),
            (None, None, Some(path)) => scope.trace(scope.named(path.clone())),
            (None, None, None) => String::new(),
        }
    }

    fn how_to_review(&self, assessed: &Assessment<'s>) -> String {
        let id = shell_word(assessed.name());
        let merge_base = self
            .merge_base
            .and_then(|base| base.scope.snapshot.commit());
        let since = match (&assessed.baseline, merge_base) {
            (Some(Baseline::MergeBase { .. }), Some(commit)) => format!("--since {commit:.12} "),
            _ => String::new(),
        };
        // `confirm` refuses an entry whose lines are no longer where it says.
        let renumber = match assessed.shifted() {
            Some(_) => format!("{}, ", self.how_to_patch()),
            None => String::new(),
        };
        format!("read the change with `sot review {since}{id}`, {renumber}then `sot confirm {id}`")
    }

    /// K1's finding about age, if the review is overdue.
    pub fn overdue(&self, assessed: &Assessment<'s>) -> Option<Finding> {
        let days_left = assessed.days_left(self.today).filter(|days| *days < 0)?;
        let reviewed = assessed.reviewed_on?;
        let period = assessed.entry.review_period();
        let detail = format!(
            "`{}` is {} overdue for review: its age is {}d, and the limit ({}) is {}d",
            assessed.name(),
            count(days_left.unsigned_abs() as usize, "day"),
            (self.today - reviewed).num_days(),
            period.rule(),
            period.days()
        );
        let id = shell_word(assessed.name());
        let finding = assessed
            .entry
            .warning(Check::K1, Field::LastVerified, detail);
        Some(
            finding
                .kind(FindingKind::Overdue)
                .about([format!("overdue {reviewed} {}", period.days())])
                .help(format!(
                    "check the entry, then run `sot confirm {id}` or update `last_verified`"
                )),
        )
    }
}

/// `what` follows the entry's name.
fn warn(assessed: &Assessment<'_>, what: &str) -> Finding {
    let detail = format!("`{}` {what}", assessed.name());
    assessed.entry.warning(Check::K1, Field::Location, detail)
}

/// More drift in an entry that had already drifted is a new finding, since these then differ.
fn both_digests(assessed: &Assessment<'_>) -> String {
    let digests = [assessed.earlier_digest(), assessed.digest];
    digests
        .map(|digest| digest.as_ref().map_or_else(String::new, Digest::to_string))
        .join(" ")
}

fn lead_to_missing(assessed: &Assessment<'_>) -> Option<Lead> {
    let path = assessed.location.path()?;
    Some(match assessed.typed_location().split_once('#') {
        Some((_, anchor)) => Lead::lost_name(path, anchor),
        None => Lead::file(path),
    })
}

fn leads_to_changes(assessed: &Assessment<'_>) -> Vec<Lead> {
    let mut leads = match assessed.difference() {
        Some(difference) => difference.leads(),
        None => Vec::new(),
    };
    let Some(subject) = assessed.subject() else {
        return leads;
    };
    // Of a file that counts only in part, it is an edit of that part that matters.
    if let (Some(lone), Some(part)) = (subject.lone, subject.part()) {
        let path = &lone.file.path;
        let lines = Lead::lines(path, part.selection.lines.indices());
        match leads.iter().position(|lead| lead.path == *path) {
            Some(index) => leads[index] = lines,
            None if leads.is_empty() => leads.push(lines),
            None => {}
        }
    }
    // Without the old content, any of its files may be the one.
    if leads.is_empty() {
        leads.extend(subject.hashed_files().map(|file| Lead::file(&file.path)));
    }
    leads
}

pub(super) fn change_notes(assessed: &Assessment<'_>) -> Vec<String> {
    let Some(comparison) = &assessed.comparison else {
        return Vec::new();
    };
    match &comparison.difference {
        Some(Ok(difference)) if !difference.is_empty() => difference.notes(),
        Some(Err(why)) => vec![format!("the changed files cannot be named: {why}")],
        // The text is the same, so it is the token that saw a change.
        _ => {
            let reason = comparison
                .excerpt
                .as_ref()
                .and_then(|found| found.reason().map(str::to_owned));
            vec![
                reason
                    .unwrap_or_else(|| "its text is the same, but what it stands in is not".into()),
            ]
        }
    }
}

fn no_baseline(assessed: &Assessment<'_>, absence: Absence) -> Finding {
    let (why, help) = match absence {
        Absence::NeverSeen => (
            "it has no baseline",
            "commit a baseline with `sot confirm --all`, or record a local one with \
             `sot detect-propose`",
        ),
        Absence::NotConfirmed => (
            "it has no confirmation, and a gate trusts no local baseline",
            "commit a baseline with `sot confirm ID`, or `sot confirm --all`",
        ),
        Absence::Lost => (
            "its local baseline was lost to a damaged cache",
            "check the entry, then run `sot confirm ID`; or run `sot detect-propose`, then update \
             `last_verified`",
        ),
    };
    warn(assessed, &format!("was not checked for drift: {why}"))
        .kind(FindingKind::SkippedNoBaseline)
        .help(help)
}
