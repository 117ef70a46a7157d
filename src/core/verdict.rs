//! What a gate concluded.
//!
//! A check returns its findings and how far it got. The grade and every count are derived from
//! those and never set, so no check can pass by forgetting to report.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::fmt;

use serde::Serialize;

use super::check::{Check, Effect};
use super::finding::{Finding, FindingKind, Level};
use super::source::Place;

/// How far a check got, from furthest to least far.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Coverage {
    Examined,
    /// It applies, but had nothing to look at here.
    NotExercised,
    /// The project uses none of what it checks.
    Inert,
    /// The team's policy switched it off.
    Off,
}

/// What a team or a flag makes of a check's warnings.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    Off,
    Warn,
    Fail,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "UPPERCASE")]
pub enum Grade {
    Pass,
    /// There are warnings, and no failure.
    Conditional,
    Fail,
}

/// What something was compared with.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum BaselineKind {
    Confirmed,
    #[serde(rename = "since")]
    MergeBase,
    Observed,
    /// The version that a claim's sidecar holds.
    Claim,
    #[default]
    None,
}

/// What one check returns.
pub struct CheckResult {
    pub coverage: Coverage,
    pub findings: Vec<Finding>,
}

#[derive(Debug, Default)]
pub struct Verdict {
    pub checks: BTreeMap<Check, Coverage>,
    pub findings: Vec<Finding>,
    /// What the merge base already had.
    pub inherited: Vec<Finding>,
    pub advice: Vec<Finding>,
    /// What each entry was compared with.
    pub baselines: BTreeMap<String, BaselineKind>,
    /// What was looked at, such as "12 entries".
    pub examined: Vec<String>,
    /// Further keys for the JSON form.
    pub details: Vec<(&'static str, serde_json::Value)>,
    /// The folder that findings' paths start from, seen from the top of the repository.
    pub prefix: String,
    /// Where a format that needs a place for every finding puts those that have none.
    pub fallback_place: Place,
}

impl fmt::Display for Grade {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(out)
    }
}

impl CheckResult {
    pub const INERT: Self = Self {
        coverage: Coverage::Inert,
        findings: Vec::new(),
    };
    pub const NOT_EXERCISED: Self = Self {
        coverage: Coverage::NotExercised,
        findings: Vec::new(),
    };

    /// For a check that has two parts. It got as far as the further of them.
    pub fn and(mut self, other: Self) -> Self {
        self.coverage = self.coverage.min(other.coverage);
        self.findings.extend(other.findings);
        self
    }

    pub fn examined(findings: impl IntoIterator<Item = Finding>) -> Self {
        Self {
            coverage: Coverage::Examined,
            findings: findings.into_iter().collect(),
        }
    }
}

impl Verdict {
    /// Notes how far a check got. Where several checkers share one, the furthest counts.
    pub fn cover(&mut self, check: Check, coverage: Coverage) {
        let known = self.checks.entry(check).or_insert(coverage);
        *known = coverage.min(*known);
    }

    /// Adds the verdict of another group of checks. What both found is kept once.
    pub fn absorb(&mut self, other: Self) {
        for (check, coverage) in other.checks {
            self.cover(check, coverage);
        }
        let known: HashSet<String> = self.findings.iter().flat_map(Finding::identities).collect();
        let findings = other.findings.into_iter();
        self.findings
            .extend(findings.filter(|new| !new.identities().all(|own| known.contains(&own))));
        self.inherited.extend(other.inherited);
        self.advice.extend(other.advice);
        self.baselines.extend(other.baselines);
        self.examined.extend(other.examined);
        self.details.extend(other.details);
    }

    pub fn at_level(&self, level: Level) -> impl Iterator<Item = &Finding> {
        self.findings
            .iter()
            .filter(move |finding| finding.level == level)
    }

    pub fn failed(&self) -> bool {
        self.at_level(Level::Failure).next().is_some()
    }

    pub fn grade(&self) -> Grade {
        if self.failed() {
            Grade::Fail
        } else if self.findings.is_empty() {
            Grade::Pass
        } else {
            Grade::Conditional
        }
    }

    fn findings_of(&self, check: Check) -> impl Iterator<Item = &Finding> {
        self.findings
            .iter()
            .filter(move |finding| finding.check == check)
    }

    /// The checks that found nothing, among those that got as far as one of `wanted`.
    pub fn quiet(&self, wanted: &[Coverage]) -> Vec<Check> {
        let mut quiet = Vec::new();
        for (&check, coverage) in &self.checks {
            if wanted.contains(coverage) && self.findings_of(check).next().is_none() {
                quiet.push(check);
            }
        }
        quiet
    }

    pub fn passed(&self) -> Vec<Check> {
        self.quiet(&[Coverage::Examined, Coverage::NotExercised])
    }

    /// The checks whose only findings say that they had no baseline.
    pub fn skipped(&self) -> Vec<Check> {
        let mut skipped = Vec::new();
        for &check in self.checks.keys() {
            let mut kinds = self.findings_of(check).map(|own| own.kind).peekable();
            if kinds.peek().is_some()
                && kinds.all(|kind| kind == Some(FindingKind::SkippedNoBaseline))
            {
                skipped.push(check);
            }
        }
        skipped
    }

    /// Raises or drops warnings. A failure is never lowered.
    pub fn apply_policy(&mut self, severity: impl Fn(Check, &str) -> Severity) {
        self.findings
            .retain_mut(|finding| match severity(finding.check, &finding.subject) {
                Severity::Fail => {
                    finding.level = Level::Failure;
                    true
                }
                Severity::Warn => true,
                Severity::Off => finding.level == Level::Failure,
            });
        for (check, coverage) in &mut self.checks {
            // A check that can fail by itself is never wholly off.
            if severity(*check, "") == Severity::Off && check.row().effect == Effect::Warns {
                *coverage = Coverage::Off;
            }
        }
    }

    /// Moves what `earlier` already had out of the verdict. A second copy of an old finding is new.
    pub fn inherit(&mut self, earlier: &[Finding]) {
        let mut unclaimed: HashMap<String, usize> = HashMap::new();
        for identity in earlier.iter().flat_map(Finding::identities) {
            *unclaimed.entry(identity).or_default() += 1;
        }
        for finding in std::mem::take(&mut self.findings) {
            let is_old = finding.can_be_inherited()
                && finding
                    .identities()
                    .all(|identity| take_one(&mut unclaimed, &identity));
            if is_old {
                self.inherited.push(finding);
            } else {
                self.findings.push(finding);
            }
        }
    }
}

fn take_one(counts: &mut HashMap<String, usize>, key: &str) -> bool {
    match counts.get_mut(key) {
        Some(left @ 1..) => {
            *left -= 1;
            true
        }
        _ => false,
    }
}
