//! What a project says about an entry outside the registry: its interface, README and file names.
//!
//! No verdict rests on it, so what cannot be read is left out.

use std::collections::BTreeSet;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::rank::Hit;
use crate::core::budget::Budget;
use crate::core::path::RepoPath;
use crate::core::source::Source;
use crate::core::text::{self, one_line};
use crate::drift::confirmation::{Confirmation, parse_items};
use crate::evidence::digest::{Marks, Scope, Strategy, Target};
use crate::registry::{Entry, Registry};
use crate::repo::clock;
use crate::repo::progress::Progress;
use crate::repo::project::Project;
use crate::repo::snapshot::{File, Snapshot, View};
use crate::syntax::readme;

// Without limits, a large entry would match nearly every word.
const MAX_FILES: usize = 200;
pub(super) const MAX_ITEMS: usize = 1000;
const MAX_README_CHARACTERS: usize = 400;

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Context {
    /// The names of its interface's items.
    pub interface: Vec<String>,
    /// The first paragraph of its README.
    pub readme: String,
    /// The names of its files and folders, without extensions.
    pub files: Vec<String>,
}

/// The entries with their context in the work tree. If that cannot be listed, they come without
/// one, and with a warning.
pub(super) fn entries_on_disk(
    project: &Project,
    registry: &Registry,
) -> (Vec<Hit>, Option<String>) {
    let exclude = registry.exclude();
    match Snapshot::open_with(project, View::WorkTree, &exclude, &Budget::default()) {
        Ok(snapshot) => (entries_in(&snapshot, registry), None),
        Err(error) => {
            let entries = registry.entries.iter().map(Entry::to_json);
            let warning = format!("file names, READMEs and interfaces are left out: {error}");
            (entries.map(Hit::unscored).collect(), Some(warning))
        }
    }
}

fn entries_in(snapshot: &Snapshot<'_>, registry: &Registry) -> Vec<Hit> {
    let _progress = Progress::waiting("reading entries");
    let scope = registry.scope(snapshot);
    let entries = registry.entries.par_iter();
    let mut hits: Vec<Hit> = entries
        .map(|entry| Hit {
            context: files_and_readme(&scope, entry),
            ..Hit::unscored(entry.to_json())
        })
        .collect();
    for (hit, entry) in hits.iter_mut().zip(&registry.entries) {
        if entry.strategy() == Some(Strategy::Interface) {
            let items = confirmed_items(snapshot, entry)
                .or_else(|| parsed_items(&scope, registry, entry))
                .unwrap_or_default();
            hit.context.interface = items.by_name.into_keys().take(MAX_ITEMS).collect();
        }
    }
    hits
}

fn files_and_readme(scope: &Scope<'_>, entry: &Entry) -> Context {
    let Some(location) = entry.location() else {
        return Context::default();
    };
    let target = scope.resolve(&scope.parse(location));
    match &target {
        Target::Folder(folder) => Context {
            files: file_names(folder, scope.files_in(&target)),
            readme: readme_opening(scope.snapshot, folder).unwrap_or_default(),
            ..Context::default()
        },
        // The README above a glob is about more than the glob matches.
        Target::Matches(folder, files) => Context {
            files: file_names(folder, files),
            ..Context::default()
        },
        _ => Context::default(),
    }
}

/// The names on the way to the files that lie least deep, since those say most about a folder.
fn file_names(folder: &RepoPath, files: &[&File]) -> Vec<String> {
    let paths = files.iter().filter_map(|file| file.path.below(folder));
    let mut paths: Vec<&str> = paths.collect();
    paths.sort_by_cached_key(|path| path.matches('/').count());
    paths.truncate(MAX_FILES);
    let names: BTreeSet<&str> = paths
        .into_iter()
        .flat_map(|path| path.split('/'))
        .map(|name| name.rsplit_once('.').map_or(name, |(stem, _)| stem))
        .filter(|name| !name.is_empty() && !name.eq_ignore_ascii_case("readme"))
        .collect();
    names.into_iter().map(String::from).collect()
}

fn readme_opening(snapshot: &Snapshot<'_>, folder: &RepoPath) -> Option<String> {
    let mut names = readme::NAMES.iter();
    let file = names.find_map(|name| snapshot.file(&folder.child(name)))?;
    let bytes = snapshot.read_through_links(&file.path).ok()?;
    let (opening, _line) = readme::opening(Source::new("", text::decode(&bytes)))?;
    Some(one_line(&opening, MAX_README_CHARACTERS))
}

/// A confirmation in a 1.2 registry lists the items, which spares parsing the code.
fn confirmed_items(snapshot: &Snapshot<'_>, entry: &Entry) -> Option<Marks> {
    let confirmation = Confirmation::read(snapshot, entry.id()?, clock::today())?.ok()?;
    if confirmation.content.strategy != Strategy::Interface {
        return None;
    }
    let recorded = parse_items(confirmation.items.as_deref()?, true)?;
    Some(confirmation.amendments.apply(recorded, &Marks::default()))
}

fn parsed_items<'s>(scope: &'s Scope<'s>, registry: &Registry, entry: &Entry) -> Option<Marks> {
    let target = scope.resolve(&scope.parse(entry.location()?));
    let subject = scope.subject(&target, &registry.recipe(entry, &target))?;
    scope.prepare([&subject].into_iter(), &Budget::default());
    Some(scope.items(&subject).ok()?.marks())
}
