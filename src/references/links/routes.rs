//! Finds a page by the address at which a site would serve it.
//!
//! A *route* is a path without what generators drop or change: `docs/02-Setup/index.md` and
//! `docs/setup.html` have the same one. That is looser than any one generator, which can only make
//! more links hold.

use foldhash::HashMap;

use crate::core::path::RepoPath;
use crate::core::wording::is_one_of;
use crate::repo::snapshot::Snapshot;

const PAGE_EXTENSIONS: &str = "md mdx markdown mdoc rst adoc ipynb qmd html htm";
const INDEX_NAMES: &str = "index _index readme";

/// Each page with its route, by the last step of that.
pub(super) struct Routes(HashMap<String, Vec<(RepoPath, RepoPath)>>);

impl Routes {
    pub fn of(snapshot: &Snapshot<'_>) -> Self {
        let mut by_name: HashMap<String, Vec<_>> = HashMap::default();
        for file in snapshot.files() {
            if is_one_of(PAGE_EXTENSIONS, file.path.extension()) {
                let route = route(&file.path);
                let same_name = by_name.entry(route.name().to_owned()).or_default();
                same_name.push((route, file.path.clone()));
            }
        }
        Self(by_name)
    }

    pub fn at(&self, path: &RepoPath) -> Vec<RepoPath> {
        let wanted = route(path);
        let pages = self.named_like(&wanted).filter(|(own, _)| *own == wanted);
        pages.map(|(_, page)| page.clone()).collect()
    }

    /// The pages in `folder` whose route ends in that of `ending`.
    pub fn ending_in(&self, ending: &RepoPath, folder: &RepoPath) -> Vec<RepoPath> {
        let wanted = route(ending);
        let steps = format!("/{wanted}");
        let pages = self.named_like(&wanted).filter(|(own, page)| {
            page.is_within(folder) && (*own == wanted || own.ends_with(&steps))
        });
        pages.map(|(_, page)| page.clone()).collect()
    }

    fn named_like(&self, route: &RepoPath) -> impl Iterator<Item = &(RepoPath, RepoPath)> {
        self.0.get(route.name()).into_iter().flatten()
    }
}

/// The folder that stands for a page in URLs: `a/b` for `a/b.md` and for `a/b/index.md`.
pub(super) fn as_folder(page: &RepoPath) -> RepoPath {
    let stem = match page.name().rsplit_once('.') {
        Some((stem, extension)) if is_one_of(PAGE_EXTENSIONS, extension) => stem,
        _ => return page.clone(),
    };
    // A translation may be named `setup.fr.md`.
    let stem = match stem.rsplit_once('.') {
        Some((name, language)) if is_language(language) => name,
        _ => stem,
    };
    if is_one_of(INDEX_NAMES, &stem.to_lowercase()) {
        return page.parent();
    }
    page.parent().child(stem)
}

pub(super) fn route(path: &RepoPath) -> RepoPath {
    let folder = as_folder(path).to_lowercase().replace(' ', "-");
    let steps: Vec<&str> = folder.split('/').map(without_number).collect();
    RepoPath::known(&steps.join("/"))
}

/// Docusaurus drops a number that only orders the pages.
fn without_number(name: &str) -> &str {
    let after_digits = name.trim_start_matches(|c: char| c.is_ascii_digit());
    match after_digits.strip_prefix(['-', '_', '.']) {
        Some(rest) if after_digits != name && rest.starts_with(char::is_alphabetic) => rest,
        _ => name,
    }
}

/// Like `ja`, `pt-BR` or `zh_Hans`.
pub(super) fn is_language(name: &str) -> bool {
    const LANGUAGES: &str = "ar az bg bn ca cs da de el en es fa fi fr he hi hu id it ja ko ku nb \
        nl no pl pt ro ru sk sr sv ta th tr uk ur vi zh";
    let (language, region) = name.split_once(['-', '_']).unwrap_or((name, ""));
    is_one_of(LANGUAGES, language) && region.len() <= "Hans".len()
}
