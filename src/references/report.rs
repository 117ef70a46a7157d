//! Words each stale reference as an answer: what went, when, and what to write in its place.

use std::ops::Range;

use super::Suspect;
use super::absence::{self, Absence};
use super::corrections::{self, fits_in_place, is_in_rst_layout};
use super::links::{BrokenLink, Fault, Links};
use super::mentions::{Kind, Mention};
use super::pages::{Page, Pages};
use super::past::{Answers, Gap, Loss};
use super::readings;
use super::silence::Silence;
use crate::core::check::Check;
use crate::core::edit::Edit;
use crate::core::finding::{Finding, FindingKind, StaleReference};
use crate::core::lead::Lead;
use crate::core::path::RepoPath;
use crate::core::wording::{count, name_words, some_of};
use crate::repo::snapshot::Located;
use crate::syntax::declarations::Declared;

/// The subject of a finding that is about no one page.
const ALL_PAGES: &str = "<pages>";
const SHORT_ID: usize = 10;

pub(super) struct Report<'a> {
    pub pages: &'a Pages<'a>,
    pub links: &'a Links<'a>,
    pub absence: &'a Absence<'a>,
    pub answers: &'a Answers,
    pub is_pull_request: bool,
}

/// One stale reference, before it is worded.
struct Stale<'a> {
    check: Check,
    detail: String,
    span: Range<usize>,
    spelling: &'a str,
    loss: Option<&'a Loss>,
    replacement: Option<String>,
    /// Whether the replacement can stand in the place of the old text and nothing else need change.
    fits: bool,
}

/// What must have been looked for in the code before this loss can be reported.
pub(super) fn spellings_to_check(mention: &Mention, loss: &Loss) -> Vec<String> {
    let mut spellings = absence::other_forms(mention, loss);
    if let (Some(successor), Some(_)) = (&loss.successor, loss.declared) {
        spellings.extend(readings::spellings(&successor.name, mention.kind));
    }
    spellings
}

impl Report<'_> {
    /// In the order of the text.
    pub fn on_page(&self, suspect: &Suspect) -> Vec<Finding> {
        let page = &suspect.page;
        let mut all: Vec<Stale<'_>> = suspect
            .links
            .iter()
            .map(|own| self.link(page, own))
            .collect();
        let lost = suspect.losses(self.answers);
        all.extend(lost.filter_map(|(mention, loss)| self.mention(page, mention, loss)));
        all.sort_by_key(|stale| stale.span.start);
        // A lost module and the lost name at its end are one mistake.
        all.dedup_by(|later, first| first.span.contains(&later.span.start));
        all.into_iter()
            .map(|stale| self.finding(page, stale))
            .collect()
    }

    fn link<'s>(&'s self, page: &Page, broken: &'s BrokenLink) -> Stale<'s> {
        let BrokenLink { link, fault } = broken;
        let loss = Suspect::question_of_link(broken).and_then(|asked| self.answers.loss(&asked));
        let successor = loss.and_then(|loss| loss.successor.as_ref());
        let successor = successor.map(|successor| successor.name.as_str());
        let (why, replacement) = match fault {
            Fault::NoFile(targets) => {
                let target = loss.map(|loss| &loss.place).or(targets.first());
                let new = successor.map(RepoPath::known);
                (
                    match target.filter(|path| path.as_str() != link.target.trim_matches('/')) {
                        Some(path) => format!("there is no `{path}`"),
                        None => "there is no such file or folder".to_owned(),
                    },
                    new.and_then(|new| self.links.redirected(page, link, &new)),
                )
            }
            Fault::NoAnchor {
                page: target,
                anchor,
            } => {
                let now = self.pages.get(target).ok();
                let new =
                    successor.filter(|new| now.is_some_and(|now| self.links.has_anchor(&now, new)));
                let before = link
                    .target
                    .rfind('#')
                    .map_or("", |mark| &link.target[..=mark]);
                (
                    format!("`{target}` has no heading or id `{anchor}`"),
                    new.map(|new| format!("{before}{new}")),
                )
            }
            Fault::UnknownName(what) => (format!("there is no such {what}"), None),
        };
        Stale {
            check: Check::LinkBroken,
            detail: format!("the link to `{}` is broken: {why}", link.target),
            span: link.span.clone(),
            spelling: &link.target,
            loss,
            replacement,
            fits: !is_in_rst_layout(page, &link.span),
        }
    }

    fn mention<'s>(&self, page: &Page, mention: &'s Mention, loss: &'s Loss) -> Option<Stale<'s>> {
        if !self.absence.is_lost(&page.path, mention, loss) {
            log::debug!(
                "{}: `{}` lives on, or is not what was lost",
                page.path,
                mention.text
            );
            return None;
        }
        let Mention { text, kind, .. } = mention;
        let successor = loss
            .successor
            .as_ref()
            .map(|successor| successor.name.as_str());
        let new_path = successor
            .map(RepoPath::known)
            .filter(|new| self.exists(new));
        let (check, replacement) = match kind {
            Kind::Path => {
                let respelled = |new| self.respelled(page, text, loss, &new);
                (Check::PathGone, new_path.map(respelled))
            }
            Kind::Module => {
                let respelled = |new| readings::respelled_module(text, &loss.place, &new);
                (Check::PathGone, new_path.and_then(respelled))
            }
            _ => {
                // It may have been renamed again since.
                let is_there = |new: &&str| self.absence.has_name(new, *kind);
                (
                    Check::NameGone,
                    successor.filter(is_there).map(str::to_owned),
                )
            }
        };
        if replacement
            .as_ref()
            .is_some_and(|new| stands_beside(page, mention, new))
        {
            return None;
        }
        Some(Stale {
            check,
            detail: format!("{}`{text}` no longer exists", noun(*kind, loss.declared)),
            span: mention.span.clone(),
            spelling: text,
            loss: Some(loss),
            replacement,
            fits: fits_in_place(page, mention, loss),
        })
    }

    /// A name alone will do only if no other file has it.
    fn respelled(&self, page: &Page, written: &str, loss: &Loss, new: &RepoPath) -> String {
        let is_ambiguous =
            !written.contains('/') && self.absence.only_namesake(new.name()).is_none();
        match is_ambiguous {
            true => new.to_string(),
            false => readings::respelled(written, &loss.place, new, &page.path),
        }
    }

    fn exists(&self, path: &RepoPath) -> bool {
        matches!(
            self.pages.snapshot.locate(path),
            Located::File(_) | Located::Folder(_)
        )
    }

    fn finding(&self, page: &Page, stale: Stale<'_>) -> Finding {
        let successor = stale.loss.and_then(|loss| loss.successor.as_ref());
        let is_sure = successor.is_some_and(|successor| successor.is_sure) && stale.fits;
        let help = match &stale.replacement {
            Some(new) if is_sure => {
                format!("write `{new}`; `sot verify refs --patch` has that edit")
            }
            Some(new) => format!("check whether `{new}` is meant"),
            None => self.general_help(page, &stale),
        };
        let mut fix = Vec::new();
        if let Some(new) = stale.replacement.as_ref().filter(|_| is_sure) {
            fix.push(Edit::replace(stale.span.clone(), new));
            // A lost heading's place is a page that is still there.
            let lost_file = stale.loss.filter(|loss| !self.exists(&loss.place));
            fix.extend(lost_file.and_then(|loss| corrections::of_label(page, &stale.span, loss)));
        }
        let mut finding = Finding::warning(stale.check, page.path.as_str(), stale.detail.clone())
            .at(page.source.place(stale.span.clone()))
            .notes(stale.loss.map(|loss| self.history_note(&stale, loss)))
            .about([stale.spelling.to_owned()])
            .leads(
                stale
                    .loss
                    .map(|loss| Lead::lost_name(&loss.place, stale.spelling)),
            )
            .help(help);
        finding.lost = vec![stale.spelling.to_owned()];
        finding.reference = Some(Box::new(StaleReference {
            spelling: stale.spelling.to_owned(),
            replacement: stale.replacement,
            removed_in: stale
                .loss
                .and_then(|loss| Some(loss.removal.clone()?.commit)),
            fix,
        }));
        finding
    }

    fn general_help(&self, page: &Page, stale: &Stale<'_>) -> String {
        let name = stale.spelling.rsplit('/').find(|name| !name.is_empty());
        let namesake = name.and_then(|name| self.absence.only_namesake(name));
        match namesake {
            Some(path) if stale.check == Check::LinkBroken && !stale.spelling.contains('#') => {
                format!("check whether `{path}` is meant")
            }
            _ if stale.check == Check::LinkBroken => "correct the link, or remove it".into(),
            _ => {
                let comment = Silence::comment_for(page, stale.spelling);
                format!("correct the page, or if this is meant add `{comment}` to it")
            }
        }
    }

    fn history_note(&self, stale: &Stale<'_>, loss: &Loss) -> String {
        let verb = match &loss.successor {
            Some(new) if new.is_sure && stale.replacement.is_none() => {
                format!("renamed to `{}`", new.name)
            }
            Some(new) if new.is_sure => "renamed".to_owned(),
            _ => "removed".to_owned(),
        };
        let when = match &loss.removal {
            Some(removal) => {
                let commit = removal.commit.get(..SHORT_ID).unwrap_or(&removal.commit);
                format!("in {commit} on {}", removal.day)
            }
            None if self.is_pull_request => "by this change".into(),
            None => "since the last commit".into(),
        };
        match stale.check {
            Check::NameGone => format!("it was declared in `{}`, and {verb} {when}", loss.place),
            Check::PathGone if loss.place.as_str() != stale.spelling.trim_end_matches('/') => {
                format!("`{}` was {verb} {when}", loss.place)
            }
            _ => format!("it was {verb} {when}"),
        }
    }

    /// What could not be checked. A check with nothing to ask of history needs none.
    pub fn gaps(&self, suspects: &[Suspect]) -> Vec<Finding> {
        let mentions = suspects.iter().flat_map(|suspect| &suspect.mentions);
        let (paths, names): (Vec<&Mention>, Vec<&Mention>) =
            mentions.partition(|mention| matches!(mention.kind, Kind::Path | Kind::Module));
        let mut findings = Vec::new();
        if let Some(gap) = self.answers.gap_for_paths.filter(|_| !paths.is_empty()) {
            findings.push(unchecked(Check::PathGone, "paths", gap));
        }
        if let Some(gap) = self.answers.gap_for_names.filter(|_| !names.is_empty()) {
            findings.push(unchecked(Check::NameGone, "names", gap));
        }
        let unreadable = &self.absence.presence.unreadable;
        if !unreadable.is_empty() && !names.is_empty() {
            let detail = format!(
                "names were not looked for in {}, which cannot be read: {}",
                count(unreadable.len(), "file"),
                some_of(unreadable, 3)
            );
            findings.push(skipped(Check::NameGone, detail).help("make them readable here"));
        }
        findings
    }
}

fn noun(kind: Kind, declared: Option<Declared>) -> String {
    let noun = match (kind, declared) {
        (Kind::Task(runner), _) => runner.noun(),
        (Kind::Module, _) => "module",
        (Kind::Flag, _) => "flag",
        (_, Some(Declared::Variable)) => "variable",
        (_, Some(Declared::Function)) => "function",
        _ => return String::new(),
    };
    format!("the {noun} ")
}

/// A line that has both the old name and the new one is telling of the change.
fn stands_beside(page: &Page, old: &Mention, new: &str) -> bool {
    let text = &page.source.text;
    let before = text[..old.span.start]
        .rsplit('\n')
        .next()
        .unwrap_or_default();
    let after = text[old.span.end..].lines().next().unwrap_or_default();
    // A plain word may stand there by chance, and a part of the old name by its repetition.
    let is_distinct = name_words(new).len() > 1 && !old.text.contains(new);
    is_distinct && (before.contains(new) || after.contains(new))
}

fn skipped(check: Check, detail: String) -> Finding {
    Finding::warning(check, ALL_PAGES, detail).kind(FindingKind::SkippedNoBaseline)
}

fn unchecked(check: Check, what: &str, gap: Gap) -> Finding {
    let (why, help) = match gap {
        Gap::NoGit => (
            "the project is not in git",
            "run this in a clone, whose history shows what is gone",
        ),
        Gap::Shallow => (
            "this clone is shallow",
            "run `git fetch --unshallow`, or give --since REV, which needs only the merge base",
        ),
        Gap::NoTrees => (
            "git cannot list what the commits of this clone changed",
            "fetch the rest with `git fetch --refetch --no-filter`, or give --since REV",
        ),
        Gap::NoContent => (
            "this clone lacks old versions of some files",
            "fetch them with `git fetch --refetch --no-filter`",
        ),
    };
    skipped(check, format!("{what} were not fully checked: {why}")).help(help)
}
