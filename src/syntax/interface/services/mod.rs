//! The routes that a service answers, and the variables and flags that it reads.
//!
//! Frameworks differ more in their words than in their form: nearly all declare these things by
//! calls and annotations. So [`source`] shows every language as calls, annotations and bindings,
//! and the readers of routes, variables and flags are written against that.

mod env;
mod facts;
mod flags;
mod routes;
mod source;
#[cfg(test)]
mod tests;

use self::facts::ServiceFacts;
use super::{Facts, Files, InterfaceKind, Item};
use crate::core::path::RepoPath;
use crate::syntax::language::Language;

const SKIPPED_FOLDERS: [&str; 15] = [
    "test",
    "tests",
    "__tests__",
    "__mocks__",
    "testdata",
    "e2e",
    "cypress",
    "benches",
    "example",
    "examples",
    "vendor",
    "third_party",
    "node_modules",
    "site-packages",
    ".venv",
];

/// Where JavaScript tools put what they build. In other languages these are ordinary names.
const BUNDLE_FOLDERS: [&str; 3] = ["dist", "build", ".next"];

pub(super) fn items(files: &impl Files, kinds: &[InterfaceKind]) -> Vec<Item> {
    let wants_routes = kinds.contains(&InterfaceKind::Routes);
    let wants_env = kinds.contains(&InterfaceKind::Env);
    let wants_flags = kinds.contains(&InterfaceKind::Flags);
    if !(wants_routes || wants_env || wants_flags) {
        return Vec::new();
    }
    let read = files.own_facts::<ServiceFacts>(|path| is_service_code(path, files.location()));
    let mut items = Vec::new();
    if wants_routes {
        items.extend(routes::link(files, &read));
        items.extend(routes::next_js(files));
    }
    let mut flags = Vec::new();
    for (path, facts) in &read {
        if wants_env {
            items.extend(facts.env.iter().map(|setting| setting.item(path)));
        }
        if wants_flags {
            flags.extend(facts.flags.iter().map(|setting| setting.item(path)));
        }
    }
    // A flag that is declared in several places is required only if it is in all of them.
    flags.sort();
    flags.dedup_by(|later, first| later.name == first.name);
    items.extend(flags);
    items
}

/// The variables and flags that one file reads.
pub fn settings(path: &RepoPath, text: &str) -> Vec<Item> {
    let facts = ServiceFacts::read(path, text).facts;
    let settings = facts.env.iter().chain(&facts.flags);
    settings.map(|setting| setting.item(path)).collect()
}

/// Only the part of the path inside the entry is judged, since an entry may well be an example.
fn is_service_code(path: &RepoPath, location: &RepoPath) -> bool {
    let Some(language) = Language::of(path) else {
        return false;
    };
    if path == location {
        return true;
    }
    let inside = path.below(location.as_str()).unwrap_or(path.as_str());
    let mut folders = inside.split('/');
    folders.next_back();
    let is_script = source::is_script(language);
    // Below `java`, folders are the parts of a package's name, such as `com.example`.
    let is_skipped = folders
        .take_while(|folder| language != Language::Java || *folder != "java")
        .any(|name| SKIPPED_FOLDERS.contains(&name) || is_script && BUNDLE_FOLDERS.contains(&name));
    !is_skipped && !is_skipped_file(path.name())
}

fn is_skipped_file(name: &str) -> bool {
    const PARTS: [&str; 9] = [
        ".test.",
        ".spec.",
        ".e2e-spec.",
        ".stories.",
        ".min.",
        ".bundle.",
        ".d.ts",
        "_test.",
        "_tests.",
    ];
    const NAMES: [&str; 5] = [
        "conftest.py",
        "tests.py",
        "tests.rs",
        "build.rs",
        "setup.py",
    ];
    const TEST_TOOLS: [&str; 5] = ["test_", "jest.", "vitest.", "cypress.", "playwright."];
    PARTS.iter().any(|part| name.contains(part))
        || NAMES.contains(&name)
        || TEST_TOOLS.iter().any(|start| name.starts_with(start))
}
