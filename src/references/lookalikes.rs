//! Tells what the repository lost from the things of the same name that a reader's project has.

use super::mentions::{Kind, Mention, Setting, is_data_file, is_placeholder};
use super::past::Loss;
use super::search::{is_example, is_test, is_tooling};
use super::{readings, standing};
use crate::core::path::RepoPath;
use crate::core::wording::{is_one_of, name_words};
use crate::syntax::markup::Markup;

/// Words of which the paths in any project are made, the reader's own among them.
const COMMON_PATH_WORDS: &str = "src lib app apps bin build dist out target pkg cmd test tests \
    docs doc config configs conf configuration settings index main mod init setup utils util \
    types server client public static assets scripts data tmp api core common components pages \
    routes models views docker compose package lock requirements dev prod local env github \
    workflows ci readme values tsconfig eslintrc pre commit babel jest webpack vite license";

/// Whether a loss says anything about this mention.
pub fn is_meant(page: &RepoPath, mention: &Mention, loss: &Loss) -> bool {
    if !standing::is_for_contributors(page) && is_housekeeping(page, mention, loss) {
        return false;
    }
    if !is_test(&loss.place) && !is_example(&loss.place) {
        return true;
    }
    // What only a test or an example declared, the reader is likely to declare too.
    let is_beside = page.folder() == loss.place.folder() && !page.is_within("docs");
    let name = &mention.text;
    let is_distinct = name.starts_with(char::is_uppercase) || name.starts_with("test");
    match mention.kind {
        Kind::Task(_) => is_beside,
        Kind::Name => {
            is_beside || (mention.setting == Setting::Code && is_distinct && !is_placeholder(name))
        }
        _ => true,
    }
}

/// Whether the repository had it only as any project might, for its own building and releasing.
/// A page for users then means the one in theirs.
fn is_housekeeping(page: &RepoPath, mention: &Mention, loss: &Loss) -> bool {
    let place = &loss.place;
    let is_near = page.segments().next() == place.segments().next();
    match mention.kind {
        Kind::Path => {
            let is_top_file = place.folder().is_empty()
                && !place.extension().is_empty()
                && Markup::of(place).is_none();
            is_common(&mention.text) || is_top_file || (place.is_within(".github") && !is_near)
        }
        Kind::Task(_) => false,
        _ => is_tooling(place) && !is_near,
    }
}

/// A bare name such as `pom.xml` or `docker-compose.yml`, which says nothing of whose file it is.
pub fn is_anyones_file(written: &str) -> bool {
    let name = readings::ending(written).unwrap_or(written);
    let is_one_word = name_words(name).len() <= 2;
    let is_hidden = name.starts_with('.');
    !name.contains('/') && (is_hidden || (is_data_file(name) && (is_one_word || is_common(name))))
}

/// Such as `src/index.ts`, which a page for users mostly means as a path in their own project.
fn is_common(written: &str) -> bool {
    let ending = readings::ending(written).unwrap_or(written);
    let without_extension = ending.rsplit_once('.').map_or(ending, |(stem, _)| stem);
    let mut words = without_extension.split('/').flat_map(name_words);
    words.all(|word| is_one_of(COMMON_PATH_WORDS, &word))
}
