//! When a word such as `demo` or `samples` does not make an example.
//!
//! A laboratory has a `sample-tracking` service, and a project that is a demo has it in all its
//! names. Only a folder that is called nothing else, such as `examples`, is sure to hold them.

use super::candidate::{Candidate, Role};
use super::deployables::SERVICE_HOMES;
use crate::core::path::RepoPath;
use crate::core::wording::{is_one_of, name_words};
use crate::registry::Kind;

/// The words that have other meanings. `example` and `tutorial` have none.
const AMBIGUOUS: &str = "demo demos sample samples";
/// With these, the name still says no more than "an example".
const FILLERS: &str = "app apps application project projects site code data plugin client \
    config configs basic simple";
/// The first steps of a package path such as `com/acme/samples`.
const DOMAINS: &str = "com org io net";

/// Whether `step`, which is `candidate`'s path or a folder above it, only happens to have the word.
pub(super) fn is_false_alarm(candidate: &Candidate, step: &str, is_all_there_is: bool) -> bool {
    let step = RepoPath::known(step);
    let mut above = step.folder().split('/').rev().take(3);
    if above.any(|name| is_one_of(DOMAINS, name)) {
        return true;
    }
    let is_own_name = step == candidate.path;
    let words = name_words(step.name());
    if !words.iter().any(|word| is_one_of(AMBIGUOUS, word)) {
        return false;
    }
    if is_own_name && candidate.is_file {
        // `openapi.sample.yaml` is there to be copied.
        return !step.name().contains(".sample.");
    }
    let says_more = words
        .iter()
        .any(|word| !is_one_of(AMBIGUOUS, word) && !is_one_of(FILLERS, word));
    let is_deployed = is_own_name && candidate.kind == Some(Kind::Service);
    let is_among_services = is_one_of(SERVICE_HOMES, step.parent().name());
    let is_chart = is_own_name && candidate.role == Role::Infrastructure;
    (says_more && (is_all_there_is || is_chart)) || (is_deployed && is_among_services)
}
