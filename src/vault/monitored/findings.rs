//! The words for a page that no longer matches its fingerprint.
//!
//! A finding is known by the state of the files that it is about. So a pull request inherits it
//! only if it leaves those files alone.

use super::Watched;
use crate::core::check::Check;
use crate::core::finding::{Finding, FindingKind};
use crate::core::lead::Lead;
use crate::core::wording::shell_word;
use crate::evidence::digest::{DigestError, Scope};
use crate::evidence::{Comparison, Outcome};
use crate::repo::snapshot::File;
use crate::vault::paths::MonitoredPath;
use crate::vault::stamped::StampedPage;

pub(super) fn of_comparison(
    watched: &Watched<'_>,
    comparison: Comparison,
    scope: &Scope<'_>,
) -> Option<Finding> {
    let page = watched.page;
    let finding = match &comparison.outcome {
        Outcome::Unchanged | Outcome::Moved => return None,
        Outcome::Unknown(why) => {
            let finding = uncomparable(page, why, &scope.trace(watched.evidence.files()));
            return Some(match &comparison.error {
                Some(error) => finding.help(error.remedy()),
                None => finding,
            });
        }
        Outcome::Reformatted => reformatted(page),
        Outcome::Changed | Outcome::Missing => changed(page),
    };
    let finding = match comparison.difference {
        Some(Ok(difference)) => finding.notes(difference.notes()).leads(difference.leads()),
        Some(Err(why)) => finding.notes([format!("the changed files cannot be named: {why}")]),
        None => finding,
    };
    let trace = scope.trace(watched.evidence.files());
    Some(finding.about([trace]))
}

pub fn unmatched(page: &StampedPage, path: &MonitoredPath) -> Finding {
    let detail = format!("the monitored path `{}` matches no file", path.written);
    Finding::failure(Check::MonitoredMissing, page.page.as_str(), detail)
        .at(page.monitored_place.clone())
        .help("correct it; it starts from the vault's folder")
}

pub(super) fn uncomparable(page: &StampedPage, why: &str, trace: &str) -> Finding {
    let path = &page.page;
    let detail = format!("`{path}` cannot be compared with its fingerprint: {why}");
    drift(page, detail)
        .kind(FindingKind::Uncomparable)
        .about([format!("{why} {trace}")])
}

pub(super) fn commit_unavailable(page: &StampedPage, why: &str, trace: &str) -> Finding {
    let mut finding = uncomparable(page, why, trace).at(page.fingerprint_place.clone());
    finding.detail = format!(
        "git cannot compare `{}` with its fingerprint: {why}",
        page.page
    );
    finding
}

pub fn of_source(
    page: &StampedPage,
    source: &File,
    is_edited: Result<bool, DigestError>,
    scope: &Scope<'_>,
) -> Option<Finding> {
    let name = format!("the source `{}`", source.path);
    let finding = match is_edited {
        Ok(false) => return None,
        Ok(true) => {
            let detail = format!("{name} was edited after `{}` was stamped", page.page);
            Finding::failure(Check::SourceEdited, page.page.as_str(), detail)
                .help("restore it: a new version of a source is a new file in raw/")
        }
        Err(error) => {
            let detail = format!("{name} cannot be compared with what was stamped: {error}");
            Finding::failure(Check::SourceEdited, page.page.as_str(), detail)
                .kind(FindingKind::Uncomparable)
                .help("make it readable here")
        }
    };
    let place = page.fingerprint_place.clone();
    let finding = finding.leads([Lead::file(&source.path)]);
    Some(finding.at(place).about([scope.trace([source])]))
}

fn changed(page: &StampedPage) -> Finding {
    let path = &page.page;
    let detail = format!("what `{path}` monitors has changed since its fingerprint");
    drift(page, detail)
}

fn reformatted(page: &StampedPage) -> Finding {
    let detail = format!("what `{}` monitors was reformatted", page.page);
    Finding::warning(Check::MonitoredReformatted, page.page.as_str(), detail)
        .at(page.monitored_place.clone())
        .help(restamp(page))
}

fn drift(page: &StampedPage, detail: String) -> Finding {
    Finding::failure(Check::MonitoredDrift, page.page.as_str(), detail)
        .at(page.monitored_place.clone())
        .help(restamp(page))
}

pub(super) fn correct_and_restamp(page: &StampedPage) -> String {
    format!(
        "write the new path under `Monitored:`, check the page, then run `sot vault stamp {}`",
        shell_word(&page.page)
    )
}

fn restamp(page: &StampedPage) -> String {
    format!(
        "check the page against it, then run `sot vault stamp {}`; or archive the page",
        shell_word(&page.page)
    )
}
