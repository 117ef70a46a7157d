//! Looking for many names at once in many files.
//!
//! `spellings` searches one text. `presence` asks it of the project as it is now, and `endings`
//! finds a path by its last parts.

mod endings;
mod presence;
mod spellings;

pub use self::endings::Endings;
pub use self::presence::Presence;
pub use self::spellings::{Spellings, other_spellings};
use crate::core::path::RepoPath;
use crate::core::wording::is_one_of;
use crate::syntax::language::is_test_file;
use crate::syntax::markup::Markup;

/// Files that record or show things, and run nothing. A name lingers in them after it has gone.
const INERT_EXTENSIONS: &str = "jsonl ndjson snap golden csv tsv log lock sum patch diff map po \
    pot bak old new orig svg png jpg jpeg gif webp ico pdf mp4 webm mov woff woff2 ttf eot zip \
    gz tgz tar jar wasm bin db cast";
const TEST_FOLDERS: &str = "test __tests__ testing e2e spec testdata test_data fixtures";
const EXAMPLE_WORDS: &str = "example examples sample samples demo demos template templates \
    playground starter doc docs";

/// Whether a name in this file shows that the project has it.
pub fn is_source(path: &RepoPath) -> bool {
    let name = path.name().to_ascii_lowercase();
    Markup::of(path).is_none()
        && !is_one_of(INERT_EXTENSIONS, &path.extension().to_ascii_lowercase())
        && !name.contains("-lock.")
        && !is_prose(path, &name)
        && !path.is_within(".sot")
}

/// Text for people, in a form that is not read as a page.
fn is_prose(path: &RepoPath, name: &str) -> bool {
    match path.extension() {
        "" => is_one_of(
            "readme changelog changes news history todo notes install faq",
            name,
        ),
        "txt" => !name.starts_with("cmakelists") && !name.contains("requirements"),
        "html" => folders(path).any(|folder| is_one_of("doc docs", folder)),
        _ => path.is_within(".github/ISSUE_TEMPLATE"),
    }
}

pub fn is_test(path: &RepoPath) -> bool {
    is_test_file(path)
        || folders(path).any(|folder| is_one_of(TEST_FOLDERS, folder) || folder.ends_with("tests"))
}

/// What builds, checks or releases the project, and is no part of it.
pub fn is_tooling(path: &RepoPath) -> bool {
    let top = path.segments().next().unwrap_or_default();
    top.starts_with('.') || is_one_of("scripts script tools hack ci xtask Makefile", top)
}

pub fn is_example(path: &RepoPath) -> bool {
    // A page is no imitation, wherever it lies.
    let mut words = folders(path).flat_map(|folder| folder.split(['-', '_']));
    Markup::of(path).is_none() && words.any(|word| is_one_of(EXAMPLE_WORDS, word))
}

fn folders(path: &RepoPath) -> impl Iterator<Item = &str> {
    // Below `java`, folders are the parts of a package's name, such as `com.example`.
    path.folder().split('/').take_while(|name| *name != "java")
}
