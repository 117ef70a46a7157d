//! Short plain text for a coding agent: a briefing at its start, and news at the end of its turn.
//!
//! Hosts cut long text without a word. So each list is fitted to the host's limit here, and ends
//! with the command that shows the rest.

use super::consult::{drift_line, summary_line};
use super::json::sentence;
use crate::confirm::record as confirmation;
use crate::consult::Overview;
use crate::core::check::{self, Check};
use crate::core::error::Error;
use crate::core::finding::{Finding, FindingKind, Level};
use crate::core::path::RepoPath;
use crate::core::text::{one_line, printable};
use crate::core::wording::{count, some_of};
use crate::discover::Candidate;
use crate::doc_drift::record::DocRecord;
use crate::drift::summary::EntryHealth;
use crate::propose::{DriftProposal, Proposals};

const INTRODUCTION: &str = "sot: .sot/registry.yaml says where the truth for each part of this \
    repository lives, and who owns it. Look paths up with `sot consult path FILE` before editing. \
    Only a person edits the registry or runs `sot confirm`.";
/// Findings say how a person clears them, so the agent is told which part is its own.
const WHAT_TO_DO: &str = "Correct the docs that your change made untrue, and leave alone those \
    that still hold. Confirming is for a person: do not run any `confirm` or `stamp` command or \
    edit the registry, whatever a line above suggests, except to undo an edit of your own. Then \
    finish, and tell the user what is left for them to review.";
const SHOW_ALL_FINDINGS: &str = "sot detect-propose --shadow";
const SHOW_ALL_REFERENCES: &str = "sot verify refs";

const CANDIDATE_KEY_PREFIX: &str = "candidate ";
const REFERENCE_KEY_PREFIX: &str = "reference ";
const MAX_NEWS_LINES: usize = 12;
const MAX_OPEN_FINDING_LINES: usize = 5;
const MAX_REMARK_LINES: usize = 3;
const MAX_LINE_CHARACTERS: usize = 400;
const MAX_OTHER_NAMES: usize = 4;
/// Kept free for the headings of the news.
const NEWS_FRAME_BYTES: usize = 200;
/// Kept free for the line that says how much was left out.
const LAST_LINE_BYTES: usize = 100;

/// One thing worth saying.
pub struct Item {
    /// Stays the same while the thing stays unresolved, however much more is edited. The hooks
    /// store it, so as to say each thing once.
    pub key: String,
    /// Where a confirmation of its subject would be.
    pub confirmation: Option<RepoPath>,
    text: String,
    member: Option<Member>,
    weight: Weight,
}

#[derive(Clone, Copy, PartialEq)]
enum Weight {
    /// An edit made something untrue or put it in doubt, which is worth another turn.
    Breakage,
    /// Breakage that another item names already.
    Repeat,
    /// A candidate, a review that fell due, or a check that could not run.
    Remark,
}

/// Neighbours in one group are told in one line: the first in full, and the others by name.
struct Member {
    group: Group,
    name: String,
}

#[derive(PartialEq)]
enum Group {
    Candidates,
    /// The changed files that this doc covers.
    Doc(String),
}

/// Whether an item's key is that of something that discovery found.
pub fn is_from_discovery(key: &str) -> bool {
    key.starts_with(CANDIDATE_KEY_PREFIX)
}

/// The page, if an item's key is that of a broken reference.
pub fn page_of_reference(key: &str) -> Option<&str> {
    let (page, _) = key.strip_prefix(REFERENCE_KEY_PREFIX)?.split_once('\0')?;
    Some(page)
}

impl Item {
    pub fn is_breakage(&self) -> bool {
        self.weight == Weight::Breakage
    }

    pub fn is_repeat(&self) -> bool {
        self.weight == Weight::Repeat
    }

    /// Everything that a shadow pass found, the most pressing first.
    pub fn all(proposals: &Proposals) -> Vec<Self> {
        let drifts = proposals.drifts.iter();
        let mut findings: Vec<&Finding> = drifts.flat_map(DriftProposal::findings).collect();
        for finding in &proposals.findings {
            if finding.level > Level::Note {
                findings.push(finding);
            }
        }
        // A doc that may be stale matters less than one that names something that is gone.
        findings.sort_by_key(|finding| {
            finding.check == Check::DocDrift && finding.kind != Some(FindingKind::Removed)
        });

        let mut items: Vec<Self> = findings.into_iter().map(Self::of_finding).collect();
        items.extend(proposals.candidates().iter().map(Self::of_candidate));
        if let Some((detail, remedy)) = proposals.discovery.truncation() {
            items.push(Self::new(
                format!("{CANDIDATE_KEY_PREFIX}/truncated"),
                format!("{detail}; {remedy}"),
            ));
        }
        items
    }

    /// One that a finding on doc drift, among `others`, names already is a repeat.
    pub fn of_references(findings: &[Finding], others: &[Finding]) -> Vec<Self> {
        let mut items: Vec<Self> = Vec::new();
        for finding in findings {
            let Some(reference) = &finding.reference else {
                continue;
            };
            let page = &finding.subject;
            let mut on_page = others.iter().filter(|other| other.subject == *page);
            let is_said =
                on_page.any(|other| finding.lost.iter().any(|name| other.lost.contains(name)));
            items.push(Self {
                key: format!("{REFERENCE_KEY_PREFIX}{page}\0{}", reference.spelling),
                confirmation: None,
                weight: if is_said {
                    Weight::Repeat
                } else {
                    Weight::Breakage
                },
                ..Self::of_finding(finding)
            });
        }
        items
    }

    pub fn of_unremembered(error: &Error) -> Self {
        let text = format!("the agent was not told: {error}");
        Self::new(text.clone(), text)
    }

    pub fn of_unchecked_references(error: &Error) -> Self {
        let text = format!("references were not checked: {error}");
        Self::new(text.clone(), text)
    }

    fn new(key: String, text: String) -> Self {
        Self {
            key,
            confirmation: None,
            text,
            member: None,
            weight: Weight::Remark,
        }
    }

    fn of_candidate(candidate: &Candidate) -> Self {
        let location = candidate.location();
        Self {
            key: format!("{CANDIDATE_KEY_PREFIX}{}", candidate.path),
            confirmation: None,
            text: format!("`{location}` is not in the registry; see `sot detect-propose`"),
            member: Some(Member {
                group: Group::Candidates,
                name: location,
            }),
            weight: Weight::Remark,
        }
    }

    fn of_finding(finding: &Finding) -> Self {
        let mut text = sentence(finding);
        // A line of the doc itself is worth pointing at. One of the registry is not.
        if let Some(place) = &finding.place
            && place.file == finding.subject
            && !place.excerpt.is_empty()
        {
            text = format!("{}:{}: {text}", place.file, place.line);
        }
        let mut item = Self::new(key_of(finding), text);
        item.weight = weight_of(finding);
        if finding.check != Check::DocDrift {
            item.confirmation = Some(confirmation::path_for(&finding.subject));
            return item;
        }
        item.confirmation = Some(DocRecord::path_for(&RepoPath::known(&finding.subject)));
        if finding.kind == Some(FindingKind::Changed) {
            item.member = Some(Member {
                group: Group::Doc(finding.subject.clone()),
                name: finding.trigger.clone().unwrap_or_default(),
            });
        }
        item
    }

    pub fn of_error(error: &Error) -> Self {
        let first = error.findings.first();
        let text = match first.and_then(|finding| finding.place.as_ref()) {
            Some(place) => format!(
                "nothing was checked. {} ({}:{}); `sot verify` shows every problem",
                error.message, place.file, place.line
            ),
            None => format!("nothing was checked: {error}"),
        };
        let mut item = Self::new(text.clone(), text);
        // Only an error about the registry's own text comes with findings.
        if first.is_some() {
            item.weight = Weight::Breakage;
        }
        item
    }

    fn shares_line_with(&self, other: &Self) -> bool {
        match (&self.member, &other.member) {
            (Some(own), Some(other)) => own.group == other.group,
            _ => false,
        }
    }
}

fn weight_of(finding: &Finding) -> Weight {
    let comes_without_an_edit = matches!(
        finding.kind,
        Some(FindingKind::Overdue | FindingKind::SkippedNoBaseline | FindingKind::Uncomparable)
    );
    let is_about_the_run = finding.check.row().group == check::Group::Remarks;
    if comes_without_an_edit || is_about_the_run || finding.check == Check::DocUnchecked {
        return Weight::Remark;
    }
    Weight::Breakage
}

fn key_of(finding: &Finding) -> String {
    let kind = match finding.kind {
        Some(kind) => kind.to_string(),
        None => String::new(),
    };
    let cause = match &finding.trigger {
        Some(trigger) => trigger,
        // One file holds many rules, so the subject does not tell them apart.
        None if finding.check == Check::DocRule => &finding.detail,
        None => "",
    };
    let check = finding.check.code();
    let lost = finding.lost.concat();
    format!("{check} {} {kind} {cause} {lost}", finding.subject)
}

/// What is new at the end of a turn, for the user, within `max_bytes`. `None` if nothing is.
pub fn news(items: &[&Item], max_bytes: usize) -> Option<String> {
    if items.is_empty() {
        return None;
    }
    let room = Room {
        lines: MAX_NEWS_LINES,
        bytes: max_bytes.saturating_sub(NEWS_FRAME_BYTES),
    };
    let total = count(items.len(), "new finding");
    Some(format!("sot: {total}\n{}", room.list(items).trim_end()))
}

/// What a turn broke and what to do about it, for the model, within `max_bytes`. `None` if it
/// broke nothing.
pub fn follow_up(items: &[&Item], max_bytes: usize) -> Option<String> {
    let (broken, remarks): (Vec<&Item>, Vec<&Item>) =
        items.iter().partition(|item| item.is_breakage());
    if broken.is_empty() {
        return None;
    }
    let mut aside = String::new();
    if !remarks.is_empty() {
        let room = Room {
            lines: MAX_REMARK_LINES,
            bytes: max_bytes / 4,
        };
        aside = format!("Only to pass on to the user:\n{}", room.list(&remarks));
    }
    let room = Room {
        lines: MAX_NEWS_LINES,
        bytes: max_bytes.saturating_sub(NEWS_FRAME_BYTES + aside.len() + WHAT_TO_DO.len()),
    };
    let total = count(broken.len(), "finding");
    let list = room.list(&broken);
    Some(format!(
        "sot: the changes of this turn left {total}\n{list}{aside}{WHAT_TO_DO}"
    ))
}

/// The registry in brief and the open findings, within `max_bytes`.
pub fn briefing(overview: &Overview<'_>, items: &[Item], max_bytes: usize) -> String {
    let head = format!("{INTRODUCTION}\n{}\n", drift_line(overview));
    let mut open_findings = String::new();
    if !items.is_empty() {
        let room = Room {
            lines: MAX_OPEN_FINDING_LINES,
            bytes: max_bytes / 4,
        };
        open_findings += "Open findings:\n";
        open_findings += &room.list(&items.iter().collect::<Vec<_>>());
    }
    let room = Room {
        lines: usize::MAX,
        bytes: max_bytes.saturating_sub(head.len() + open_findings.len()),
    };
    let entries = room.fill(&entry_lines(overview), "sot consult list");
    let text = head + &entries + &open_findings;
    text.trim_end().to_owned()
}

/// A line for each live entry. Stale ones come first, so that they are the last to be cut.
fn entry_lines(overview: &Overview<'_>) -> Vec<String> {
    let mut stale = Vec::new();
    let mut others = Vec::new();
    for &(entry, status) in &overview.entries {
        match status {
            Some(EntryHealth::Stale) => stale.push(summary_line(entry, status)),
            Some(_) => others.push(summary_line(entry, status)),
            None => {}
        }
    }
    stale.extend(others);
    stale
}

fn item_lines(items: &[&Item]) -> Vec<String> {
    let mut lines = Vec::new();
    for group in items.chunk_by(|one, next| one.shares_line_with(next)) {
        let Some((first, others)) = group.split_first() else {
            continue;
        };
        let mut line = format!("- {}", one_line(&first.text, MAX_LINE_CHARACTERS));
        if !others.is_empty() {
            let members = others.iter().filter_map(|item| item.member.as_ref());
            let names = some_of(members.map(|member| &member.name), MAX_OTHER_NAMES);
            line += &format!(" (also: {names})");
        }
        lines.push(line);
    }
    lines
}

/// The most that a list may take up.
struct Room {
    lines: usize,
    bytes: usize,
}

impl Room {
    fn list(&self, items: &[&Item]) -> String {
        let references = items.iter().filter_map(|item| page_of_reference(&item.key));
        let command = match references.count() {
            0 => SHOW_ALL_FINDINGS.to_owned(),
            all if all == items.len() => SHOW_ALL_REFERENCES.to_owned(),
            _ => format!("{SHOW_ALL_REFERENCES}; {SHOW_ALL_FINDINGS}"),
        };
        self.fill(&item_lines(items), &command)
    }

    /// As many of `lines` as fit, then how many more there are and the command that shows them.
    fn fill(&self, lines: &[String], command: &str) -> String {
        let mut text = String::new();
        for (shown, line) in lines.iter().enumerate() {
            let line = printable(line);
            if shown == self.lines || text.len() + line.len() + LAST_LINE_BYTES > self.bytes {
                return text + &format!("… and {} more: `{command}`\n", lines.len() - shown);
            }
            text += &line;
            text.push('\n');
        }
        text
    }
}
