//! A verdict as workflow commands, which GitHub Actions shows beside the lines of a pull request.
//!
//! The runner obeys whatever looks like a command, so all text from the repository is escaped.

use std::cmp::Reverse;

use super::forge::{self, Alert};
use super::tally;
use crate::core::finding::Level;
use crate::core::text::printable;
use crate::core::verdict::Verdict;

/// Failures come first, since a step shows only ten annotations of each kind.
pub fn annotations(verdict: &Verdict) -> String {
    let mut alerts = forge::alerts(verdict);
    alerts.sort_by_key(|alert| Reverse(alert.level()));
    let mut text = String::new();
    for alert in &alerts {
        text += &annotation(verdict, alert);
    }
    text + &format!("sot: {}: {}\n", verdict.grade(), tally::line(verdict))
}

fn title(alert: &Alert<'_>) -> String {
    let finding = alert.finding;
    let remark = if alert.is_inherited {
        " (inherited)"
    } else {
        ""
    };
    format!("sot {} {}{remark}", finding.check.code(), finding.subject)
}

fn annotation(verdict: &Verdict, alert: &Alert<'_>) -> String {
    let command = match alert.level() {
        Level::Failure => "error",
        Level::Warning => "warning",
        Level::Note => "notice",
    };
    let mut properties = String::new();
    if let Some(place) = alert.place {
        let file = escape_property(&forge::path_from_top(verdict, place));
        properties += &format!("file={file},line={},col={},", place.line, place.column);
    }
    properties += &format!("title={}", escape_property(&title(alert)));
    let message = escape_message(&alert.message_with_places(verdict));
    format!("::{command} {properties}::{message}\n")
}

fn escape_message(text: &str) -> String {
    let text = text
        .replace('%', "%25")
        .replace('\r', "%0D")
        .replace('\n', "%0A")
        // The runner also obeys `##[command]`, anywhere in a line.
        .replace("##[", "## [");
    printable(&text).into_owned()
}

fn escape_property(text: &str) -> String {
    escape_message(text).replace(':', "%3A").replace(',', "%2C")
}
