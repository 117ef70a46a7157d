//! Grounded vaults: pages in `wiki/` whose figures and quotations have to stand in `raw/`, and
//! whose fingerprint says which code they were written against.
//!
//! Each page is parsed once and its prose checked at once. Only its [`StampedPage`] is kept, so
//! that the files which many pages monitor are hashed together afterwards.

mod assertions;
mod earlier;
pub mod edit;
pub mod format;
mod grounding;
mod index;
mod layout;
mod lost_marks;
mod monitored;
mod paths;
mod raw;
mod stamped;
pub mod weakening;

use std::collections::BTreeMap;

use rayon::prelude::*;

use self::format::{Fingerprint, Header, Key};
use self::grounding::Grounder;
use self::layout::{Vault, Vaults};
use self::monitored::Monitor;
use self::stamped::StampedPage;
use crate::core::check::Check;
use crate::core::finding::Finding;
use crate::core::path::RepoPath;
use crate::core::verdict::Coverage;
use crate::core::wording::{count, shell_word};
use crate::documents::sources::CitedSources;
use crate::documents::{Context, DocumentResult, Grounding};
use crate::repo::progress::Progress;

const CHECKS: [Check; 10] = [
    Check::FigureNotFound,
    Check::SourceMissing,
    Check::SourceUnreadable,
    Check::SourceEdited,
    Check::FingerprintInvalid,
    Check::MonitoredDrift,
    Check::MonitoredReformatted,
    Check::MonitoredMissing,
    Check::QuoteNotFound,
    Check::QuoteElided,
];

struct CheckedPage {
    /// `None` if the page cannot be read.
    stamp: Option<StampedPage>,
    findings: Vec<Finding>,
}

/// `None` if there is no vault among the documents that were asked for.
pub fn check(context: &Context<'_>, sources: &CitedSources<'_>) -> Option<DocumentResult> {
    let vaults = Vaults::find(sources);
    let pages_by_vault = wanted_pages(context, &vaults);
    let mut findings = Vec::new();
    for path in vaults.undecided.iter().filter(|path| context.wants(path)) {
        if let Err(unreadable) = context.page(path) {
            findings.push(*unreadable);
        }
    }
    if pages_by_vault.is_empty() && findings.is_empty() {
        return None;
    }

    let _progress = Progress::waiting("checking vault pages");
    let monitor = Monitor::new(context, sources);
    let mut stamps = Vec::new();
    let mut has_index = false;
    for (vault, pages) in &pages_by_vault {
        let checked: Vec<CheckedPage> = pages
            .par_iter()
            .map(|path| check_page(context, &monitor, vault, path))
            .collect();
        let first_stamp = stamps.len();
        for page in checked {
            stamps.extend(page.stamp);
            findings.extend(page.findings);
        }
        if let Some(stale) = index::check(context, sources, vault, &stamps[first_stamp..]) {
            has_index = true;
            findings.extend(stale);
        }
    }
    findings.extend(monitor.check(&stamps));
    monitor.explain_renames(&stamps, &mut findings);
    findings.sort_by(|a, b| a.subject.cmp(&b.subject));

    let total = pages_by_vault.values().map(Vec::len).sum();
    let needs_links = context.options.strict || context.options.sources == Grounding::Page;
    let mut part = DocumentResult::new(&CHECKS, findings, count(total, "vault page"));
    part.checks.push((Check::IndexStale, coverage(has_index)));
    part.checks
        .push((Check::SourceUnlinked, coverage(needs_links)));
    Some(part)
}

/// A vault with any wanted file in its `wiki/` is listed, even if it has no page yet.
fn wanted_pages<'a>(
    context: &Context<'a>,
    vaults: &'a Vaults,
) -> BTreeMap<&'a Vault, Vec<&'a RepoPath>> {
    let mut by_vault: BTreeMap<&Vault, Vec<&RepoPath>> = BTreeMap::new();
    for file in &context.now.scope.files {
        if let Some(vault) = vaults.holding(&file.path)
            && context.wants(&file.path)
        {
            let pages = by_vault.entry(vault).or_default();
            if vault.is_page(&file.path) {
                pages.push(&file.path);
            }
        }
    }
    by_vault
}

fn coverage(was_exercised: bool) -> Coverage {
    if was_exercised {
        Coverage::Examined
    } else {
        Coverage::NotExercised
    }
}

fn check_page(
    context: &Context<'_>,
    monitor: &Monitor<'_>,
    vault: &Vault,
    path: &RepoPath,
) -> CheckedPage {
    let sources = monitor.sources;
    let page = match context.page(path) {
        Ok(page) => page,
        Err(unreadable) => {
            return CheckedPage {
                stamp: None,
                findings: vec![*unreadable],
            };
        }
    };
    let header = Header::of(&page);
    let stamp = StampedPage::of(sources, vault, path, &page, &header);
    let mut findings = Vec::new();
    if !header.is_record() {
        if let Some(invalid) = check_fingerprint(&header, &stamp, context.options.sources) {
            // It stands in for a comparison, so it is inherited only while the files are unchanged.
            let identity = format!("{} {}", invalid.detail, monitor.trace(&stamp));
            findings.push(invalid.about([identity]));
        }
        let grounder = Grounder {
            sources,
            vault,
            path,
            page: &page,
            options: context.options,
        };
        findings.extend(grounder.check(&header));
    }
    CheckedPage {
        stamp: Some(stamp),
        findings,
    }
}

fn check_fingerprint(header: &Header, stamp: &StampedPage, dialect: Grounding) -> Option<Finding> {
    let detail = match header.value(Key::Fingerprint) {
        None | Some("") if dialect == Grounding::Page => return None,
        None | Some("") => format!("`{}` has no fingerprint", stamp.page),
        Some(value) => match Fingerprint::parse(value) {
            Ok(_) => return None,
            Err(why) => format!("the fingerprint `{value}` {why}"),
        },
    };
    let mut finding = Finding::failure(Check::FingerprintInvalid, stamp.page.as_str(), detail)
        .at(stamp.fingerprint_place.clone())
        .help(format!("run `sot vault stamp {}`", shell_word(&stamp.page)));
    if header.field(Key::Fingerprint).is_none() && header.field(Key::Raw).is_some() {
        let note = "if its `Raw:` header is meant to ground the whole page, use --sources page";
        finding = finding.notes([note.to_owned()]);
    }
    Some(finding)
}
