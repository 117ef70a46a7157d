//! What the formats that a forge reads have in common: paths, and findings as alerts.

use std::collections::HashMap;

use super::json::sentence;
use crate::core::check::Check;
use crate::core::finding::{Finding, FindingKind, Level};
use crate::core::hash::Hash;
use crate::core::path::RepoPath;
use crate::core::source::Place;
use crate::core::verdict::Verdict;

const MAX_RELATED: usize = 10;

/// What a forge shows at one line: a finding, and any that would only repeat it.
pub struct Alert<'v> {
    pub finding: &'v Finding,
    pub is_inherited: bool,
    /// The changed line that set it off, or else the finding's own place.
    pub place: Option<&'v Place>,
    /// Its declaration, if that is elsewhere, and then the places of the repeats.
    pub related: Vec<&'v Place>,
    /// No other alert of the run has it, and it outlasts lines that move.
    pub fingerprint: Hash,
    repeats: usize,
}

/// Findings that agree in this would fill a diff with one message.
#[derive(PartialEq, Eq, Hash)]
enum Topic<'v> {
    /// There is a finding for each file that changed under a doc.
    Doc(Level, &'v str),
    /// There is a finding for each mention of what a file lost.
    Loss(Level, &'v str, &'v str),
}

/// Forges want paths from the top of the repository, which may be above the project.
pub fn path_from_top(verdict: &Verdict, place: &Place) -> String {
    match RepoPath::known(&verdict.prefix).join(&place.file) {
        Some(path) => path.to_string(),
        // A file outside the repository, such as a proposal, keeps the name that it was given.
        None => place.file.clone(),
    }
}

/// As `path:line`.
pub fn position(verdict: &Verdict, place: &Place) -> String {
    format!("{}:{}", path_from_top(verdict, place), place.line)
}

/// The findings, then the advice, then what was inherited.
pub fn alerts(verdict: &Verdict) -> Vec<Alert<'_>> {
    let mut fingerprints = Fingerprints::new(&verdict.prefix);
    // The inherited come first here, so that they keep the fingerprints that the base gave them.
    let mut inherited = Vec::new();
    for finding in &verdict.inherited {
        inherited.push(Alert {
            is_inherited: true,
            ..Alert::new(finding, fingerprints.take(finding))
        });
    }
    let mut alerts: Vec<Alert<'_>> = Vec::new();
    let mut first_of: HashMap<Topic<'_>, usize> = HashMap::new();
    for finding in verdict.findings.iter().chain(&verdict.advice) {
        if let Some(topic) = Topic::of(finding) {
            let first = *first_of.entry(topic).or_insert(alerts.len());
            if let Some(alert) = alerts.get_mut(first) {
                alert.add_repeat(finding);
                continue;
            }
        }
        alerts.push(Alert::new(finding, fingerprints.take(finding)));
    }
    alerts.extend(inherited);
    alerts
}

impl<'v> Topic<'v> {
    fn of(finding: &'v Finding) -> Option<Self> {
        let changed = finding.in_diff.as_ref()?;
        if finding.check == Check::DocDrift && finding.kind == Some(FindingKind::Changed) {
            return Some(Self::Doc(finding.level, &finding.subject));
        }
        let reference = finding.reference.as_ref()?;
        Some(Self::Loss(
            finding.level,
            &changed.file,
            &reference.spelling,
        ))
    }
}

impl<'v> Alert<'v> {
    fn new(finding: &'v Finding, fingerprint: Hash) -> Self {
        let mut alert = Self {
            finding,
            is_inherited: false,
            place: finding.in_diff.as_deref().or(finding.place.as_ref()),
            related: Vec::new(),
            fingerprint,
            repeats: 0,
        };
        alert.relate(finding.declaration.as_deref().or(finding.place.as_ref()));
        alert
    }

    fn add_repeat(&mut self, finding: &'v Finding) {
        self.repeats += 1;
        self.relate(finding.place.as_ref());
        self.relate(finding.in_diff.as_deref());
    }

    fn relate(&mut self, place: Option<&'v Place>) {
        let Some(place) = place else { return };
        let mut known = self.place.iter().chain(&self.related);
        let is_new = !known.any(|other| other.file == place.file && other.line == place.line);
        if is_new && self.related.len() < MAX_RELATED {
            self.related.push(place);
        }
    }

    /// What was inherited is outside the verdict, and so only a note.
    pub fn level(&self) -> Level {
        if self.is_inherited {
            Level::Note
        } else {
            self.finding.level
        }
    }

    /// For a format in which every alert must have a place.
    pub fn place_or_fallback(&self, verdict: &'v Verdict) -> &'v Place {
        self.place.unwrap_or(&verdict.fallback_place)
    }

    pub fn message(&self) -> String {
        match self.repeats {
            0 => sentence(self.finding),
            more => format!("{} (and {more} more like it)", sentence(self.finding)),
        }
    }

    /// For a format that has no other room for the related places.
    pub fn message_with_places(&self, verdict: &Verdict) -> String {
        let related = self.related.iter().map(|place| position(verdict, place));
        with_references(self.message(), &Vec::from_iter(related))
    }
}

pub fn with_references(message: String, references: &[String]) -> String {
    if references.is_empty() {
        return message;
    }
    format!("{message}; see {}", references.join(", "))
}

/// A forge shows alerts that share a fingerprint as one, so equal findings are numbered.
struct Fingerprints<'v> {
    /// It tells apart the projects of one repository.
    prefix: &'v str,
    taken: HashMap<Hash, usize>,
}

impl<'v> Fingerprints<'v> {
    fn new(prefix: &'v str) -> Self {
        Self {
            prefix,
            taken: HashMap::new(),
        }
    }

    fn take(&mut self, finding: &Finding) -> Hash {
        let identity = identity(finding);
        let number = self.taken.entry(identity).or_default();
        *number += 1;
        Hash::of(format!("{}\0{identity}\0{number}", self.prefix))
    }
}

pub fn identity(finding: &Finding) -> Hash {
    Hash::of(finding.identities().collect::<String>())
}
