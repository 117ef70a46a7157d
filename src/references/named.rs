//! The files that a page is really about.

use rayon::prelude::*;

use super::mentions::{self, Kind, Mention};
use super::pages::Pages;
use super::readings;
use super::search::Spellings;
use crate::core::path::RepoPath;
use crate::core::text;
use crate::repo::snapshot::{File, Snapshot};
use crate::syntax::declarations::{self, Declarations};

/// Those of `files` that the page names or links to, or that declare something which it names.
pub fn files_named<'f>(
    snapshot: &Snapshot<'_>,
    page: &RepoPath,
    files: &[&'f File],
) -> Vec<&'f RepoPath> {
    let Ok(page) = Pages::new(snapshot).get(page) else {
        return Vec::new();
    };
    let (paths, names): (Vec<Mention>, Vec<Mention>) = mentions::in_page(&page)
        .into_iter()
        .partition(|mention| matches!(mention.kind, Kind::Path | Kind::Module));
    let links = page
        .parts
        .links
        .iter()
        .filter_map(|link| link.target.split('#').next());
    let written = paths.iter().map(|path| path.text.as_str()).chain(links);
    let mut endings: Vec<String> = written
        .filter_map(readings::ending)
        .map(str::to_owned)
        .collect();
    let modules = paths.iter().filter(|path| path.kind == Kind::Module);
    endings.extend(modules.flat_map(|module| readings::module_files(&module.text)));

    let spelled = names
        .iter()
        .flat_map(|name| readings::spellings(&name.text, name.kind));
    let spelled: Vec<String> = spelled.collect();
    let spellings = Spellings::new(spelled.iter().map(String::as_str));
    let declares_a_name = |file: &File| {
        let bytes = snapshot.content(file).unwrap_or_default();
        spellings.is_any_in(&bytes) && {
            let declared = Declarations::read(&file.path, &text::decode(&bytes));
            let mut names = names.iter();
            names.any(|name| {
                readings::declared(&name.text, name.kind, &file.path, &declared).is_some()
            })
        }
    };
    let is_named = |file: &&&File| {
        endings
            .iter()
            .any(|ending| readings::ends_with(&file.path, ending))
            || (!names.is_empty() && declarations::may_declare(&file.path) && declares_a_name(file))
    };
    files
        .par_iter()
        .filter(is_named)
        .map(|file| &file.path)
        .collect()
}
