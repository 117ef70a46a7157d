//! Names that say "this is not the product": tests, examples, templates, vendored code, tooling.

use crate::core::path::RepoPath;
use crate::core::wording::{is_one_of, name_words};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Aside {
    Tests,
    Fixtures,
    Examples,
    Templates,
    Vendored,
    Generated,
    Tooling,
    Retired,
}

/// Words that mark a name when they start or end it: `tests`, `e2e-suite`, `Basket.UnitTests`.
const WORDS: [(Aside, &str); 6] = [
    (Aside::Retired, "old"),
    (
        Aside::Fixtures,
        "fixture fixtures testdata testfiles testprojects mock mocks snapshots golden stubs",
    ),
    (
        Aside::Tests,
        "test tests testing testsuite testutil testutils testlib e2e bench benches benchmark \
         benchmarks fuzz fuzzer fuzzers fuzzing selftests smoke",
    ),
    (
        Aside::Examples,
        "example examples sample samples demo demos playground playgrounds tutorial tutorials \
         snippets quickstarts",
    ),
    (
        Aside::Templates,
        "template templates boilerplate skeleton scaffold scaffolds starters",
    ),
    (Aside::Vendored, "vendor vendored thirdparty"),
];
/// Names that mark a folder only when they are all of its name.
const NAMES: [(Aside, &str); 6] = [
    (Aside::Tests, "it cypress perf"),
    (
        Aside::Examples,
        "showcase cookbook sandboxes getting-started",
    ),
    (
        Aside::Vendored,
        "third_party third-party 3rdparty 3rd_party external extern deps godeps pods site-packages",
    ),
    (
        Aside::Generated,
        "generated gen autogen dist build target coverage out compiled",
    ),
    (
        Aside::Tooling,
        "tooling scripts script hack buildsrc build-logic gradle ci xtask patches licenses",
    ),
    (Aside::Retired, "archive archived deprecated attic"),
];
/// Below these, folder names are package names, such as `com/example`.
const PACKAGE_ROOTS: &str = "java kotlin scala groovy";

impl Aside {
    pub fn reason(self) -> &'static str {
        match self {
            Self::Tests => "tests or benchmarks",
            Self::Fixtures => "test fixtures",
            Self::Examples => "an example",
            Self::Templates => "a template",
            Self::Vendored => "vendored code",
            Self::Generated => "generated output",
            Self::Tooling => "build or repository tooling",
            Self::Retired => "archived",
        }
    }

    fn of_name(name: &str) -> Option<Self> {
        if name.contains("{{") {
            return Some(Self::Templates);
        }
        let whole = name.trim_matches('_').to_lowercase();
        if let Some(aside) = listed_in(&NAMES, &whole) {
            return Some(aside);
        }
        let words = name_words(name);
        for word in words.last().into_iter().chain(words.first()) {
            if let Some(aside) = listed_in(&WORDS, word) {
                return Some(aside);
            }
        }
        let ends_in_tests = whole.ends_with("tests") && !is_one_of("contests protests", &whole);
        if ends_in_tests
            || words
                .iter()
                .any(|word| is_one_of("test tests testing e2e", word))
        {
            return Some(Self::Tests);
        }
        name.starts_with('.').then_some(Self::Tooling)
    }
}

fn listed_in(table: &[(Aside, &str)], word: &str) -> Option<Aside> {
    let (aside, _) = table.iter().find(|(_, list)| is_one_of(list, word))?;
    Some(*aside)
}

/// The marked steps on the way to `path`, each as a path, outermost first.
pub fn marked_steps(path: &RepoPath) -> Vec<(&str, Aside)> {
    let mut marked = Vec::new();
    let mut start = 0;
    for name in path.segments() {
        let step = &path[..start + name.len()];
        if is_one_of(PACKAGE_ROOTS, name) && step.contains("src/") {
            break;
        }
        if let Some(aside) = Aside::of_name(name) {
            marked.push((step, aside));
        }
        start = step.len() + 1;
    }
    marked
}

pub fn is_unmarked(path: &RepoPath) -> bool {
    marked_steps(path).is_empty()
}
