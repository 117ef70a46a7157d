//! The part of the authoring rubric (docs/registry.md) that a program can judge.
//!
//! It looks for words, and cannot know whether they are true. So it is advice on a proposal, and
//! never part of a verdict.

use crate::core::check::Check;
use crate::core::finding::{Finding, FindingKind, Level};
use crate::core::wording::is_one_of;
use crate::registry::{Entry, Field, TODO};

/// Words that say nothing about one part that is not true of any other.
const EMPTY_WORDS: &str = "a an the of for and this our service library application app api data \
    infrastructure decision documentation docs component module package code folder directory";
const NOBODY: [&str; 9] = [
    "tbd", "todo", "the team", "team", "us", "we", "unknown", "n/a", "none",
];
const AUTHORITY_CUES: [&str; 9] = [
    "contract-first",
    "generated from",
    "canonical",
    "declared",
    "single source",
    "source of truth",
    "authoritative",
    "authority",
    "defines",
];

pub fn advise(entry: &Entry) -> Option<Finding> {
    // An entry that is still a draft already fails S1, and advice would only repeat that.
    let description = entry.description().filter(|text| !text.contains(TODO))?;
    let description = description.to_lowercase();

    let has_identity = says_what_it_is(entry, &description);
    let mut gaps = Vec::new();
    if !has_identity {
        gaps.push("D1 identity: say what it is and what it does, not only its name");
    }
    if !names_an_owner(entry) {
        gaps.push("D2 ownership: name a real person or team");
    }
    if !says_why_it_is_the_truth(entry, &description) {
        gaps.push("D3 authority: say why this location is the truth, here or in `provenance_note`");
    }
    if !says_when_it_is_stale(entry, &description) {
        gaps.push("D4 drift: set `last_verified`, `drift_strategy` or `drift_check`");
    }

    let (kind, grade) = match gaps.len() {
        0 => return None,
        1 if has_identity => (FindingKind::Weak, "WEAK"),
        _ => (FindingKind::Fail, "FAIL"),
    };
    let detail = format!("`{}` grades {grade} on the authoring rubric", entry.name());
    let finding = entry
        .finding(Check::Rubric, Level::Note, Field::Description, detail)
        .kind(kind)
        .cause(gaps.concat())
        .notes(gaps.into_iter().map(str::to_owned))
        .help("rewrite it for a reader who has never seen this repository");
    Some(finding)
}

/// Whether the description has two words beyond the id and the empty ones.
fn says_what_it_is(entry: &Entry, description: &str) -> bool {
    let id = entry.name().to_lowercase();
    let mut telling_words = 0;
    for word in words(description) {
        if is_one_of(EMPTY_WORDS, word) || words(&id).any(|part| part == word) {
            continue;
        }
        // A script without spaces has few "words", so three characters count as one.
        telling_words += if word.is_ascii() {
            1
        } else {
            word.chars().count().div_ceil(3)
        };
    }
    telling_words >= 2
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|character: char| !character.is_alphanumeric())
        .filter(|word| !word.is_empty())
}

fn names_an_owner(entry: &Entry) -> bool {
    let Some(owner) = entry.owner() else {
        return false;
    };
    let owner = owner.trim().trim_start_matches('@').to_lowercase();
    !NOBODY.contains(&owner.as_str())
}

fn says_why_it_is_the_truth(entry: &Entry, description: &str) -> bool {
    is_filled(entry, Field::ProvenanceNote)
        || AUTHORITY_CUES.iter().any(|cue| description.contains(cue))
}

fn says_when_it_is_stale(entry: &Entry, description: &str) -> bool {
    is_filled(entry, Field::DriftCheck)
        || is_filled(entry, Field::LastVerified)
        || is_filled(entry, Field::DriftStrategy)
        || description.contains("stale when")
}

fn is_filled(entry: &Entry, field: Field) -> bool {
    entry
        .written(field)
        .is_some_and(|text| !text.contains(TODO))
}
