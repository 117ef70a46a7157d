//! JSON for programs: verdicts, findings and errors.
//!
//! The structs here are the public format, and are kept apart from the types that they describe so
//! that those can change freely. Keys are written in the order of the fields. aim-sot's keys come
//! first and keep their meaning; a key may be added, but never renamed or removed.

use std::collections::BTreeMap;

use serde::{Serialize, Serializer};

use crate::core::check::Check;
use crate::core::error::{Error, ErrorCode, Result};
use crate::core::finding::{Finding, FindingKind, Level};
use crate::core::interface_change::InterfaceChange;
use crate::core::text::is_unprintable;
use crate::core::verdict::{BaselineKind, Coverage, Grade, Verdict};

/// Indented JSON, with a final line end.
pub fn text(value: &impl Serialize) -> Result<String> {
    let json = serde_json::to_string_pretty(value).map_err(unwritable)?;
    Ok(escape_unprintable(&json) + "\n")
}

/// JSON on one line, with a final line end.
pub fn line(value: &impl Serialize) -> Result<String> {
    let json = serde_json::to_string(value).map_err(unwritable)?;
    Ok(escape_unprintable(&json) + "\n")
}

/// For a library that sends the JSON itself.
pub fn value(value: &impl Serialize) -> Result<serde_json::Value> {
    serde_json::to_value(value).map_err(unwritable)
}

fn unwritable(cause: serde_json::Error) -> Error {
    Error::new(
        ErrorCode::Io,
        format!("cannot write the result as JSON: {cause}"),
        "ask for it as text",
    )
}

/// JSON may leave some control characters bare, and it is often read on a terminal.
fn escape_unprintable(json: &str) -> String {
    let mut escaped = String::with_capacity(json.len());
    for character in json.chars() {
        // A bare line end is layout: within a string, serde_json has escaped it.
        if character != '\n' && is_unprintable(character) {
            escaped += &format!("\\u{:04x}", u32::from(character));
        } else {
            escaped.push(character);
        }
    }
    escaped
}

/// Pairs that are written as an object, in the order given.
pub struct OrderedMap<'a, K, V>(pub &'a [(K, V)]);

impl<K: Serialize, V: Serialize> Serialize for OrderedMap<'_, K, V> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(key, value)| (key, value)))
    }
}

/// A finding as one self-contained sentence: what is wrong, its notes, and how to clear it.
pub fn sentence(finding: &Finding) -> String {
    let mut parts = vec![finding.detail.as_str()];
    parts.extend(finding.notes.iter().map(String::as_str));
    parts.push(&finding.help);
    parts.retain(|part| !part.is_empty());
    parts.join("; ")
}

#[derive(Serialize)]
pub struct FindingJson<'a> {
    check: Check,
    entry_id: &'a str,
    /// `message`, `notes` and `help` together.
    detail: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    kind: Option<FindingKind>,
    message: &'a str,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    notes: &'a [String],
    help: &'a str,
    #[serde(flatten)]
    place: Option<PlaceJson<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    owner: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    trigger: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    interface: Option<&'a InterfaceChange>,
    #[serde(flatten)]
    reference: Option<ReferenceJson<'a>>,
}

#[derive(Serialize)]
struct ReferenceJson<'a> {
    reference: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    replacement: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    removed_in: Option<&'a str>,
}

#[derive(Serialize)]
struct PlaceJson<'a> {
    file: &'a str,
    line: usize,
    column: usize,
}

pub fn finding(finding: &Finding) -> FindingJson<'_> {
    FindingJson {
        check: finding.check,
        entry_id: &finding.subject,
        detail: sentence(finding),
        kind: finding.kind,
        message: &finding.detail,
        notes: &finding.notes,
        help: &finding.help,
        place: finding.place.as_ref().map(|place| PlaceJson {
            file: &place.file,
            line: place.line,
            column: place.column,
        }),
        owner: finding.owner.as_deref(),
        trigger: finding.trigger.as_deref(),
        interface: finding.interface.as_ref(),
        reference: finding.reference.as_ref().map(|stale| ReferenceJson {
            reference: &stale.spelling,
            replacement: stale.replacement.as_deref(),
            removed_in: stale.removed_in.as_deref(),
        }),
    }
}

pub fn findings<'a>(all: impl IntoIterator<Item = &'a Finding>) -> Vec<FindingJson<'a>> {
    all.into_iter().map(finding).collect()
}

/// `docs/commands.md` says what each key means.
#[derive(Serialize)]
pub struct VerdictJson<'a> {
    verdict: Grade,
    checks_run: Vec<Check>,
    failures: Vec<FindingJson<'a>>,
    warnings: Vec<FindingJson<'a>>,
    ran_pass: Vec<Check>,
    no_op: Vec<Check>,
    skipped: Vec<Check>,
    pass_count: usize,
    fail_count: usize,
    not_exercised: Vec<Check>,
    off: Vec<Check>,
    inherited: Vec<FindingJson<'a>>,
    advice: Vec<FindingJson<'a>>,
    baselines: &'a BTreeMap<String, BaselineKind>,
    /// Keys that single checkers add.
    #[serde(flatten)]
    details: OrderedMap<'a, &'static str, serde_json::Value>,
}

pub fn verdict(verdict: &Verdict) -> VerdictJson<'_> {
    let failures = findings(verdict.at_level(Level::Failure));
    let passed = verdict.passed();
    VerdictJson {
        verdict: verdict.grade(),
        checks_run: verdict.checks.keys().copied().collect(),
        pass_count: passed.len(),
        fail_count: failures.len(),
        failures,
        warnings: findings(verdict.at_level(Level::Warning)),
        ran_pass: passed,
        no_op: verdict.quiet(&[Coverage::Inert]),
        skipped: verdict.skipped(),
        not_exercised: verdict.quiet(&[Coverage::NotExercised]),
        off: verdict.quiet(&[Coverage::Off]),
        inherited: findings(&verdict.inherited),
        advice: findings(&verdict.advice),
        baselines: &verdict.baselines,
        details: OrderedMap(&verdict.details),
    }
}

#[derive(Serialize)]
pub struct ErrorJson<'a> {
    error: ErrorCode,
    /// The cause and the hint together.
    message: String,
    hint: &'a str,
    /// `findings` as text, a line for each.
    #[serde(skip_serializing_if = "String::is_empty")]
    details: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    findings: Vec<FindingJson<'a>>,
}

pub fn error(error: &Error) -> ErrorJson<'_> {
    let mut details = Vec::new();
    for finding in &error.findings {
        let line = finding.place.as_ref().map_or(1, |place| place.line);
        details.push(format!("line {line}: {}", sentence(finding)));
    }
    ErrorJson {
        error: error.code,
        message: error.to_string(),
        hint: &error.hint,
        details: details.join("\n"),
        findings: findings(&error.findings),
    }
}
