//! R2: the URLs of live entries answer. The gate runs it only when a flag allows the network.

use std::collections::HashMap;

use crate::core::check::Check;
use crate::core::finding::{Finding, FindingKind};
use crate::core::verdict::CheckResult;
use crate::core::wording;
use crate::registry::{Entry, Field, Registry, Spanned};
use crate::repo::{clock, env, http};

/// The fields that may hold a URL, besides `links`.
const URL_FIELDS: [Field; 8] = [
    Field::Location,
    Field::DocsUrl,
    Field::SourceRepo,
    Field::CiUrl,
    Field::RunbookUrl,
    Field::DashboardUrl,
    Field::ApiSpec,
    Field::AdrDir,
];

pub fn run(registry: &Registry) -> CheckResult {
    let mut distinct: Vec<&str> = registry
        .live()
        .flat_map(web_urls)
        .map(|url| url.value)
        .collect();
    distinct.sort_unstable();
    distinct.dedup();
    if distinct.is_empty() {
        return CheckResult::NOT_EXERCISED;
    }
    let limit = env::limit("URL_MAX_SECONDS", 10.0);
    let answers = http::Client::new(clock::seconds(limit.value)).probe_all(&distinct);
    let answers: HashMap<&str, _> = distinct.into_iter().zip(answers).collect();

    let mut findings = Vec::new();
    for entry in registry.live() {
        for url in web_urls(entry) {
            if let Some(answer) = answers.get(url.value) {
                findings.extend(judge(entry, &url, answer));
            }
        }
    }
    CheckResult::examined(findings)
}

fn web_urls(entry: &Entry) -> Vec<Spanned<&str>> {
    let in_fields = URL_FIELDS
        .into_iter()
        .filter_map(|field| entry.spanned(field));
    let mut urls = Vec::new();
    for mut url in in_fields.chain(entry.link_urls()) {
        url.value = url.value.trim();
        if is_meant_for_the_web(url.value) {
            urls.push(url);
        }
    }
    urls
}

/// A slip such as `htps://` counts, so that it is reported and not passed over. `git+https://`
/// does not.
fn is_meant_for_the_web(url: &str) -> bool {
    let Some((scheme, _)) = url.split_once(":/") else {
        return false;
    };
    !scheme.contains('+') && !wording::near(scheme, ["http", "https"], 1).is_empty()
}

/// `answer` is the HTTP status, or why there was none.
fn judge(
    entry: &Entry,
    url: &Spanned<&str>,
    answer: &Result<u16, http::Failure>,
) -> Option<Finding> {
    let finding = match answer {
        Ok(..400) => return None,
        Ok(429) => warning(
            entry,
            url,
            "is rate-limited (HTTP 429), so whether it works is unknown",
        )
        .kind(FindingKind::Unknown)
        .help("run again later"),
        Ok(status) => warning(entry, url, &format!("answers HTTP {status}"))
            .kind(FindingKind::Broken)
            .help("correct the URL, or remove it"),
        Err(failure) => warning(entry, url, &format!("cannot be reached: {failure}"))
            .kind(FindingKind::Unreachable)
            .help(failure.step_or("check the URL and the network")),
    };
    Some(finding)
}

fn warning(entry: &Entry, url: &Spanned<&str>, problem: &str) -> Finding {
    entry
        .warning(Check::R2, Field::Id, format!("{} {problem}", url.value))
        .at(entry.source.place(url.span.clone()))
        .about([url.value.to_owned()])
}
