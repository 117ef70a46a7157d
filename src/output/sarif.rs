//! A verdict as SARIF 2.1.0, for code scanning.
//!
//! The structs are the few of the standard's objects that `sot` fills in, under the standard's
//! names.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_encode};
use serde::Serialize;

use super::forge::{self, Alert};
use crate::core::check::{Check, Group};
use crate::core::finding::Level;
use crate::core::path::name_to_bytes;
use crate::core::source::Place;
use crate::core::verdict::Verdict;

/// GitHub rejects a whole file that has more.
const MAX_RESULTS: usize = 25_000;

/// The bytes that are percent-encoded in the path of a URI.
const ESCAPED_IN_PATH: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'/')
    .remove(b'.')
    .remove(b'-')
    .remove(b'_')
    .remove(b'~');

#[derive(Serialize)]
pub struct Log {
    #[serde(rename = "$schema")]
    schema: &'static str,
    version: &'static str,
    runs: [Run; 1],
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Run {
    tool: Tool,
    column_kind: &'static str,
    results: Vec<SarifResult>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    invocations: Vec<Invocation>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Invocation {
    execution_successful: bool,
    tool_execution_notifications: [Notification; 1],
}

#[derive(Serialize)]
struct Notification {
    level: SarifLevel,
    message: Message,
}

#[derive(Serialize)]
struct Tool {
    driver: Driver,
}

#[derive(Serialize)]
struct Driver {
    name: &'static str,
    version: &'static str,
    rules: Vec<Rule>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Rule {
    id: Check,
    short_description: Message,
    full_description: Message,
    help: Message,
}

#[derive(Serialize)]
struct Message {
    text: String,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct SarifResult {
    rule_id: Check,
    level: SarifLevel,
    message: Message,
    locations: [Location; 1],
    #[serde(skip_serializing_if = "Vec::is_empty")]
    related_locations: Vec<Location>,
    partial_fingerprints: Fingerprints,
    #[serde(skip_serializing_if = "Option::is_none")]
    baseline_state: Option<BaselineState>,
}

#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
enum SarifLevel {
    Error,
    Warning,
    Note,
}

#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
enum BaselineState {
    Unchanged,
}

/// What lets a forge recognise an alert after its line has moved.
#[derive(Serialize)]
struct Fingerprints {
    #[serde(rename = "sot/v1")]
    identity: String,
    /// The only one that GitHub reads. It is not made from the line, as the name suggests, since
    /// several findings may share a line and must stay several alerts.
    #[serde(rename = "primaryLocationLineHash")]
    unique: String,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Location {
    /// What a link in the message calls it.
    #[serde(skip_serializing_if = "Option::is_none")]
    id: Option<usize>,
    physical_location: PhysicalLocation,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct PhysicalLocation {
    artifact_location: ArtifactLocation,
    region: Region,
}

#[derive(Serialize)]
struct ArtifactLocation {
    uri: String,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Region {
    start_line: usize,
    start_column: usize,
    end_line: usize,
    /// The column after the last character.
    end_column: usize,
}

pub fn log(verdict: &Verdict) -> Log {
    let mut alerts = forge::alerts(verdict);
    let mut invocations = Vec::new();
    if alerts.len() > MAX_RESULTS {
        invocations.push(cut_short(alerts.len()));
        alerts.sort_by_key(|alert| Reverse(alert.level()));
        alerts.truncate(MAX_RESULTS);
    }
    let mut checks: BTreeSet<Check> = verdict.checks.keys().copied().collect();
    checks.extend(alerts.iter().map(|alert| alert.finding.check));
    let driver = Driver {
        name: "sot",
        version: env!("CARGO_PKG_VERSION"),
        rules: checks.into_iter().map(rule).collect(),
    };
    Log {
        schema: "https://json.schemastore.org/sarif-2.1.0.json",
        version: "2.1.0",
        runs: [Run {
            tool: Tool { driver },
            column_kind: "unicodeCodePoints",
            results: alerts.iter().map(|alert| result(verdict, alert)).collect(),
            invocations,
        }],
    }
}

fn cut_short(total: usize) -> Invocation {
    let text =
        format!("only the gravest {MAX_RESULTS} of {total} results are here; --json has all");
    Invocation {
        execution_successful: true,
        tool_execution_notifications: [Notification {
            level: SarifLevel::Warning,
            message: Message { text },
        }],
    }
}

fn rule(check: Check) -> Rule {
    let row = check.row();
    let command = match row.group {
        Group::Registry => "sot verify",
        Group::Documents => "sot verify docs",
        Group::References => "sot verify refs",
        Group::Remarks => "sot verify --proposal",
    };
    Rule {
        id: check,
        short_description: Message {
            text: row.rule.to_owned(),
        },
        full_description: Message {
            text: format!(
                "{}. An alert marks a place where that does not hold.",
                row.rule
            ),
        },
        help: Message {
            text: format!("Each alert names the step that clears it. `{command}` checks again."),
        },
    }
}

fn result<'v>(verdict: &'v Verdict, alert: &Alert<'v>) -> SarifResult {
    // GitHub shows a related location only where the message links to it.
    let mut links = Vec::new();
    let mut related_locations = Vec::new();
    for (id, place) in (1..).zip(&alert.related) {
        links.push(format!(
            "[{}]({id})",
            escape(&forge::position(verdict, place))
        ));
        related_locations.push(Location {
            id: Some(id),
            ..location(verdict, place)
        });
    }
    SarifResult {
        rule_id: alert.finding.check,
        level: match alert.level() {
            Level::Failure => SarifLevel::Error,
            Level::Warning => SarifLevel::Warning,
            Level::Note => SarifLevel::Note,
        },
        message: Message {
            text: forge::with_references(escape(&alert.message()), &links),
        },
        locations: [location(verdict, alert.place_or_fallback(verdict))],
        related_locations,
        partial_fingerprints: Fingerprints {
            identity: format!("{:.32}", forge::identity(alert.finding)),
            unique: format!("{:.16}:1", alert.fingerprint),
        },
        baseline_state: alert.is_inherited.then_some(BaselineState::Unchanged),
    }
}

/// In a SARIF message, brackets would start a link.
fn escape(text: &str) -> String {
    text.replace('\\', "\\\\")
        .replace('[', "\\[")
        .replace(']', "\\]")
}

fn location(verdict: &Verdict, place: &Place) -> Location {
    let path = forge::path_from_top(verdict, place);
    let uri = percent_encode(&name_to_bytes(&path), ESCAPED_IN_PATH).to_string();
    let marked = place.excerpt.get(place.marked.clone()).unwrap_or_default();
    Location {
        id: None,
        physical_location: PhysicalLocation {
            artifact_location: ArtifactLocation { uri },
            region: Region {
                start_line: place.line,
                start_column: place.column,
                end_line: place.line,
                end_column: place.column + marked.chars().count(),
            },
        },
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::core::finding::Finding;

    #[test]
    fn too_many_results_are_cut_from_the_mildest_and_the_log_says_so() {
        let mut findings = vec![Finding::warning(Check::K1, "cart", "changed"); MAX_RESULTS];
        findings.push(Finding::failure(Check::R1, "cart", "is gone"));
        let verdict = Verdict {
            findings,
            ..Verdict::default()
        };
        let [run] = log(&verdict).runs;
        assert_eq!(run.results.len(), MAX_RESULTS);
        assert_eq!(run.results[0].rule_id, Check::R1);
        let [notification] = &run.invocations[0].tool_execution_notifications;
        assert!(notification.message.text.contains("25000 of 25001"));
    }
}
