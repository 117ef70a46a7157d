//! A verdict as a Code Quality report, which GitLab shows on a merge request.
//!
//! GitLab calls an issue new if the target branch's report lacks its fingerprint. So inherited
//! findings are listed too, or they would seem to have been fixed.

use serde::Serialize;

use super::forge::{self, Alert};
use crate::core::check::Check;
use crate::core::finding::Level;
use crate::core::hash::Hash;
use crate::core::text::printable;
use crate::core::verdict::Verdict;

#[derive(Serialize)]
pub struct Issue {
    description: String,
    check_name: Check,
    fingerprint: Hash,
    severity: &'static str,
    location: Location,
}

#[derive(Serialize)]
struct Location {
    path: String,
    lines: Lines,
}

#[derive(Serialize)]
struct Lines {
    begin: usize,
}

pub fn report(verdict: &Verdict) -> Vec<Issue> {
    let alerts = forge::alerts(verdict);
    alerts.iter().map(|alert| issue(verdict, alert)).collect()
}

fn issue<'v>(verdict: &'v Verdict, alert: &Alert<'v>) -> Issue {
    let place = alert.place_or_fallback(verdict);
    Issue {
        description: printable(&alert.message_with_places(verdict)).into_owned(),
        check_name: alert.finding.check,
        fingerprint: alert.fingerprint,
        severity: match alert.level() {
            Level::Failure => "major",
            Level::Warning => "minor",
            Level::Note => "info",
        },
        location: Location {
            path: forge::path_from_top(verdict, place),
            lines: Lines { begin: place.line },
        },
    }
}
