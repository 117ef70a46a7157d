//! What a page is for, and so how much of it must be true today.

use super::mentions::says_it_is_outdated;
use super::pages::Page;
use crate::core::path::RepoPath;
use crate::core::wording::{is_one_of, name_words};
use crate::syntax::markup::{Markup, PassageKind};

/// Folders whose pages are other people's, or are input to a program.
const FOREIGN_FOLDERS: &str = "node_modules vendor vendored third_party third-party thirdparty \
    3rdparty testdata test_data test-data fixtures fixture __fixtures__ __snapshots__ snapshots \
    golden goldens site-packages";
const CONTRIBUTOR_WORDS: &str = "agents claude gemini contributing contribute architecture \
    internals development dev hacking maintainers";
const GUIDES: [&str; 5] = ["readme", "agents", "claude", "testing", "contributing"];
/// Words that make a page a record of its time, wherever they stand in its path or title.
const RECORD_WORDS: &str = "changelog changelogs changeset changesets newsfragments adr adrs rfc \
    rfcs proposal proposals proposed roadmap postmortem postmortems retrospective archived \
    deprecated deprecations deprecation obsolete removal migrating upgrading whatsnew versioned \
    investigation announcement announcements breaking refactor findings releasenotes relnotes";
/// Words that do so only at the end of a name or title.
const RECORD_ENDINGS: &str = "changes history news decision decisions design designs plan plans \
    planning audit audits incident incidents archive archives legacy migration upgrade research \
    difference differences meeting meetings minutes todo notes authors contributors";
/// The same, only as the whole name of a folder or file.
const RECORD_NAMES: &str = "releases whats-new specs updates reports old attic enhancements keps";
const RECORD_FOLDERS: &str = "blog blogs posts _posts";
/// Below these, a folder is named for what its code does.
const CODE_FOLDERS: &str = "packages apps crates services libs lib src internal pkg cmd modules";
const AGENT_FILES: &str = "agents.md claude.md gemini.md copilot-instructions.md";
/// A page with such a status describes a feature that is there.
const CURRENT_STATUSES: [&str; 7] = [
    "stable",
    "beta",
    "alpha",
    "experimental",
    "active",
    "current",
    "implemented",
];
/// How many passages at the top of a page may hold its title and its banner.
const OPENING_PASSAGES: usize = 4;

/// Such a page is checked only if it is asked for by name.
pub fn is_passed_over(page: &RepoPath) -> bool {
    // Among tests, a page is mostly their input or a log of their runs.
    let name = page.name().to_ascii_lowercase();
    let is_guide = GUIDES.iter().any(|start| name.starts_with(start));
    let is_among_tests = is_one_of("test tests", page.segments().next().unwrap_or_default());
    is_foreign(page) || (is_among_tests && !is_guide)
}

pub fn is_foreign(path: &RepoPath) -> bool {
    let mut folders = path.folder().split('/');
    folders.any(|folder| is_one_of(FOREIGN_FOLDERS, folder))
}

/// Whether its readers work in this repository, and so have no project of their own in mind.
pub fn is_for_contributors(page: &RepoPath) -> bool {
    let mut words = page.segments().flat_map(name_words);
    page.folder().is_empty()
        || page.starts_with('.')
        || words.any(|word| is_one_of(CONTRIBUTOR_WORDS, &word))
}

/// A record says how things once were, or were meant to be. Only its links must hold.
pub fn is_record(page: &Page) -> bool {
    !is_for_agents(&page.path) && (has_record_path(&page.path) || has_record_opening(page))
}

/// An agent takes whatever such a page says for current.
fn is_for_agents(page: &RepoPath) -> bool {
    is_one_of(AGENT_FILES, &page.name().to_ascii_lowercase())
        || page.extension() == "mdc"
        || (page.name().starts_with('.') && Markup::of(page).is_some())
}

pub fn has_record_path(path: &RepoPath) -> bool {
    let stem = path
        .name()
        .rsplit_once('.')
        .map_or(path.name(), |(stem, _)| stem);
    let mut parent = "";
    let is_in_record_folder = path.folder().split('/').any(|folder| {
        let is_a_package = is_one_of(CODE_FOLDERS, std::mem::replace(&mut parent, folder))
            && stem.eq_ignore_ascii_case("readme");
        !is_a_package && (is_one_of(RECORD_FOLDERS, folder) || is_a_records_name(folder))
    });
    !is_for_agents(path) && (is_in_record_folder || is_a_records_name(stem))
}

fn is_a_records_name(name: &str) -> bool {
    let words = name_words(name);
    is_one_of(RECORD_NAMES, &name.to_ascii_lowercase())
        || has_record_words(&words)
        || is_version_or_date(name)
        || is_numbered(&words)
}

fn has_record_words(words: &[String]) -> bool {
    // "Migration guide" and "upgrade to v2" are about migration, as "design system" is not design.
    let mut subject =
        words.split(|word| is_one_of("guide guides doc docs document to from for", word));
    let last = subject.next().and_then(<[String]>::last);
    words.iter().any(|word| is_one_of(RECORD_WORDS, word))
        || last.is_some_and(|word| is_one_of(RECORD_ENDINGS, word))
}

/// Proposals are numbered, as in `pep-0008` or `0012-use-queues`.
fn is_numbered(words: &[String]) -> bool {
    let is_number =
        |word: &String| word.starts_with('0') && word.bytes().all(|byte| byte.is_ascii_digit());
    match words {
        [first, ..] if is_number(first) => first.len() > 3,
        [series, number, ..] => series.len() <= 4 && is_number(number) && number.len() > 2,
        _ => false,
    }
}

/// Such as `v1.2`, `version-3.0`, `1.x` or `2024-05-01-launch`.
fn is_version_or_date(name: &str) -> bool {
    let number = name
        .trim_start_matches("version-")
        .trim_start_matches("release-");
    let number = number.trim_start_matches('v');
    let digits = number.bytes().take_while(u8::is_ascii_digit).count();
    let rest = &number.as_bytes()[digits..];
    match (digits, rest) {
        (1.., [b'.', b'0'..=b'9' | b'x', ..]) => true,
        (4, [] | [b'-' | b'_', b'0'..=b'9', ..]) => number.starts_with("20"),
        _ => false,
    }
}

fn has_record_opening(page: &Page) -> bool {
    let mut opening = page.parts.passages.iter().take(OPENING_PASSAGES);
    let mut has_title = false;
    opening.any(|passage| {
        let text = page
            .source
            .text
            .get(passage.span.clone())
            .unwrap_or_default();
        match passage.kind {
            PassageKind::Heading(_) if !std::mem::replace(&mut has_title, true) => {
                let before_colon = text.split(':').next().unwrap_or(text);
                [text, before_colon].into_iter().any(|title| {
                    let words = title.split(|mark: char| !mark.is_alphanumeric());
                    let words = words.filter(|word| !word.is_empty()).map(str::to_lowercase);
                    has_record_words(&Vec::from_iter(words))
                })
            }
            PassageKind::Paragraph | PassageKind::ListItem => {
                says_it_is_outdated(text) || text.lines().any(is_a_record_field)
            }
            _ => false,
        }
    })
}

/// Such as `**Status:** accepted` or `Date: 2024-05-01`.
fn is_a_record_field(line: &str) -> bool {
    let line = line.to_ascii_lowercase();
    let (field, value) = line.split_once(':').unwrap_or_default();
    match field.trim_matches(['*', '_', '-', '>', ' ']) {
        "date" | "deciders" => true,
        "status" => !CURRENT_STATUSES.iter().any(|status| value.contains(status)),
        _ => false,
    }
}
