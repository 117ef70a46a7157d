//! Findings, verdicts and errors for a person at a terminal, laid out as a compiler's are.
//!
//! A new registry has some findings by the dozen, so those that share a cause and a cure are told
//! as one. The formats for programs always list every finding.

use annotate_snippets::{
    Annotation, AnnotationKind, Group, Level as Label, Origin, Renderer, Snippet,
};
use foldhash::HashMap;

use super::style::{self, paint};
use super::tally;
use crate::core::check::Check;
use crate::core::error::Error;
use crate::core::finding::{Finding, FindingKind, Level};
use crate::core::source::Place;
use crate::core::text::printable;
use crate::core::verdict::{Grade, Verdict};
use crate::core::wording::some_of;

/// More findings than this with the same cause are told as one.
const MAX_ALIKE: usize = 3;
/// How many of the others that one names.
const MAX_NAMED: usize = 12;

pub fn verdict(verdict: &Verdict) -> String {
    let mut text = findings(verdict.findings.iter().chain(&verdict.advice));
    for finding in &verdict.inherited {
        let line = format!("inherited[{}]: {}", finding.check.code(), finding.detail);
        text += &paint(style::DIM, &line);
        text.push('\n');
    }
    let grade = verdict.grade();
    let colour = match grade {
        Grade::Pass => style::PASSED,
        Grade::Conditional => style::DOUBTFUL,
        Grade::Fail => style::FAILED,
    };
    let grade = paint(colour, &grade.to_string());
    text + &format!("{grade}: {}\n", tally::line(verdict))
}

pub fn findings<'a>(all: impl IntoIterator<Item = &'a Finding>) -> String {
    let all: Vec<&Finding> = all.into_iter().collect();
    let mut crowds: HashMap<Cause<'_>, Vec<&Finding>> = HashMap::default();
    for &own in &all {
        if let Some(cause) = Cause::of(own) {
            crowds.entry(cause).or_default().push(own);
        }
    }
    crowds.retain(|cause, crowd| cause.is_repeat() || crowd.len() > MAX_ALIKE);

    let mut text = String::new();
    for own in all {
        match Cause::of(own).and_then(|cause| crowds.get_mut(&cause)) {
            // The first of a crowd speaks for all, and leaves nothing for the rest to tell.
            Some(crowd) => text += &as_one(&std::mem::take(crowd)),
            None => text += &finding(own),
        }
    }
    text
}

/// What findings must share to be told as one.
#[derive(PartialEq, Eq, Hash)]
struct Cause<'a> {
    check: Check,
    level: Level,
    shared: Shared<'a>,
    help: String,
}

#[derive(PartialEq, Eq, Hash)]
enum Shared<'a> {
    Kind(FindingKind),
    /// What the check says that they have in common.
    Stated(&'a str),
    /// One stale reference in several places, which has the same history in each.
    Repeat {
        detail: &'a str,
        notes: &'a [String],
        owner: Option<&'a str>,
    },
}

impl<'a> Cause<'a> {
    /// `None` for a finding that is always told by itself.
    fn of(finding: &'a Finding) -> Option<Self> {
        Some(Self {
            check: finding.check,
            level: finding.level,
            shared: Shared::of(finding)?,
            help: help_for_any(finding),
        })
    }

    fn is_repeat(&self) -> bool {
        matches!(
            self.shared,
            Shared::Repeat { .. } | Shared::Stated(_) | Shared::Kind(FindingKind::Todo)
        )
    }
}

impl<'a> Shared<'a> {
    fn of(finding: &'a Finding) -> Option<Self> {
        if let Some(cause) = &finding.cause {
            return Some(Self::Stated(cause));
        }
        if finding.reference.is_some() {
            return Some(Self::Repeat {
                detail: &finding.detail,
                notes: &finding.notes,
                owner: finding.owner.as_deref(),
            });
        }
        let kind = finding.kind?;
        let is_routine = matches!(
            kind,
            FindingKind::SkippedNoBaseline
                | FindingKind::Todo
                | FindingKind::Undated
                | FindingKind::Overdue
                | FindingKind::Absent
                | FindingKind::Changed
        );
        // Notes would be lost in a crowd.
        (is_routine && finding.notes.is_empty()).then_some(Self::Kind(kind))
    }
}

fn as_one(crowd: &[&Finding]) -> String {
    let Some((&first, others)) = crowd.split_first() else {
        return String::new();
    };
    // A reference may stand twice on one line.
    let mut names: Vec<String> = crowd.iter().copied().map(short_name).collect();
    names.dedup_by(|later, earlier| first.reference.is_some() && later == earlier);
    let likewise =
        (names.len() > 1).then(|| format!("likewise: {}", some_of(&names[1..], MAX_NAMED)));
    let mut together = first.clone().notes(likewise);
    if others.iter().any(|other| other.owner != first.owner) {
        together.owner = None;
    }
    if others.iter().any(|other| other.help != first.help) {
        together.help = help_for_any(first);
    }
    finding(&together)
}

/// The help, with `ID` where a command ends in the finding's own entry.
fn help_for_any(finding: &Finding) -> String {
    finding
        .help
        .replace(&format!(" {}`", finding.subject), " ID`")
}

/// What tells a finding from the others of its crowd.
fn short_name(finding: &Finding) -> String {
    match (finding.kind, &finding.place, &finding.trigger) {
        (Some(FindingKind::Todo), Some(place), _) => format!("line {}", place.line),
        (Some(FindingKind::Changed), _, Some(trigger)) => trigger.clone(),
        (Some(FindingKind::BadDescriptor), Some(place), _) => {
            format!("{}:{}", place.file, place.line)
        }
        (_, Some(place), _) if finding.reference.is_some() => {
            format!("{}:{}", place.file, place.line)
        }
        _ => finding.subject.clone(),
    }
}

pub fn finding(finding: &Finding) -> String {
    let label = match finding.level {
        Level::Failure => Label::ERROR,
        Level::Warning => Label::WARNING,
        Level::Note => Label::NOTE,
    };
    let title = label.primary_title(printable(&finding.detail));
    let mut group = Group::with_title(title.id(finding.check.code()));
    if let Some(place) = &finding.place {
        group = if place.excerpt.trim().is_empty() {
            group.element(Origin::path(printable(&place.file)).line(place.line))
        } else {
            group.element(snippet(place))
        };
    }
    for note in &finding.notes {
        group = group.element(Label::NOTE.no_name().message(printable(note)));
    }
    if let Some(owner) = &finding.owner {
        group = group.element(Label::NOTE.with_name("owner").message(printable(owner)));
    }
    if !finding.help.is_empty() {
        group = group.element(Label::HELP.message(printable(&finding.help)));
    }
    Renderer::styled().render(&[group]) + "\n\n"
}

fn snippet(place: &Place) -> Snippet<'_, Annotation<'_>> {
    // Escaping makes text longer, so the mark is measured after it.
    let before = code(&place.excerpt[..place.marked.start]);
    let marked = code(&place.excerpt[place.marked.clone()]);
    let after = code(&place.excerpt[place.marked.end..]);
    let mark = AnnotationKind::Primary.span(before.len()..before.len() + marked.len());
    Snippet::source(before + &marked + &after)
        .line_start(place.line)
        .path(printable(&place.file))
        .annotation(mark)
}

/// Source text made printable. In source, a tab is only white space.
pub fn code(text: &str) -> String {
    let parts: Vec<_> = text.split('\t').map(printable).collect();
    parts.join("\t")
}

pub fn error(error: &Error) -> String {
    let headline = labelled(style::FAILED, "error", &error.message);
    if error.findings.is_empty() {
        return headline + &labelled(style::CYAN, " help", &error.hint);
    }
    // Each finding has its own help.
    findings(&error.findings) + &headline
}

pub fn warning(text: &str) -> String {
    labelled(style::DOUBTFUL, "warning", text)
}

pub fn note(text: &str) -> String {
    labelled(style::CYAN, "note", text)
}

fn labelled(colour: &str, label: &str, text: &str) -> String {
    format!("{}: {}\n", paint(colour, label), printable(text))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn undated(subject: &str) -> Finding {
        Finding::warning(Check::K1, subject, format!("{subject} has no date"))
            .kind(FindingKind::Undated)
            .help("date it")
    }

    #[test]
    fn a_finding_with_a_note_is_not_lost_in_a_crowd() {
        let mut all = Vec::from(["north", "south", "east", "west"].map(undated));
        all.push(undated("centre").notes(["it was renamed".to_owned()]));
        let text = findings(&all);
        assert!(text.contains("likewise: south, east, west"), "{text}");
        assert!(!text.contains("south has no date"), "{text}");
        assert!(text.contains("it was renamed"), "{text}");
    }
}
