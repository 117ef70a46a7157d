//! The parts inside one package that a maintainer would point to: its routes, models and jobs.
//!
//! They are looked for last, inside what was kept, so they change nothing about other candidates.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};

use super::candidate::{Candidate, Confidence, Role};
use super::folders::is_docs;
use super::frameworks::{ANY_SERVER, FRAMEWORKS, Framework, Layout, Places, Sign};
use super::manifests::manifests_in;
use super::sizes::Sizes;
use super::walk::Folder;
use super::{aside, formats, workspaces};
use crate::core::path::{RepoPath, slice_below};
use crate::core::wording::is_one_of;
use crate::registry::Kind;

/// With more packages than this, only those that hold much of the code are taken apart.
const FEW_PACKAGES: usize = 4;
const LARGE_PACKAGE_PERCENT: usize = 15;
/// A name that is found more often than this is a habit of each feature, not a layer.
const MAX_NAMESAKES: usize = 2;
const MAX_PARTS_OF_A_LAYOUT: usize = 12;
/// For a folder that is not where a framework puts it, but only has the name or the shape.
const MIN_SOURCE_FILES: usize = 3;
const MIN_LAYER_PERCENT: usize = 2;
const MIN_MODULE_FILES: usize = 25;
const MIN_MODULE_PERCENT: usize = 6;
/// A folder with this much of the code is the package, rather than one of its modules.
const MAX_MODULE_PERCENT: usize = 55;
const SOURCE_ROOTS: &str = "src lib app pkg internal";
const NO_MODULES: &str = "util utils common shared helpers types client client-go public static \
    spec priv db database cmd config";

/// `found` is in order of path, and stays so.
pub(super) fn add(found: &mut Vec<Candidate>, folders: &[Folder<'_>], sizes: &Sizes<'_>) {
    let finder = Finder::new(found, folders, sizes);
    let mut parts = BTreeMap::new();
    for home in &finder.folders {
        for part in finder.parts_of(home) {
            parts.entry(part.path.clone()).or_insert(part);
        }
    }
    let mut modules = Vec::new();
    if finder.is_one_package() {
        finder.large_modules(&RepoPath::root(), &mut modules);
    }
    modules.retain(|module| {
        let mut paths = parts.keys();
        !paths.any(|part| part.is_within(&module.path) || module.path.is_within(part))
    });
    for part in parts.into_values().chain(modules) {
        match found.binary_search_by(|known| known.path.cmp(&part.path)) {
            Ok(at) if found[at].role == Role::Folder && found[at].hidden.is_some() => {
                found[at] = part;
            }
            Ok(_) => {}
            Err(at) => found.insert(at, part),
        }
    }
}

struct Finder<'a> {
    /// In order of path.
    folders: Vec<&'a Folder<'a>>,
    sizes: &'a Sizes<'a>,
    /// What is declared and not hidden.
    shown: HashMap<&'a str, &'a Candidate>,
    hidden_packages: HashSet<&'a str>,
    packages: usize,
}

impl<'a> Finder<'a> {
    fn new(found: &'a [Candidate], folders: &'a [Folder<'a>], sizes: &'a Sizes<'a>) -> Self {
        let mut finder = Self {
            folders: folders.iter().collect(),
            sizes,
            shown: HashMap::default(),
            hidden_packages: HashSet::default(),
            packages: 0,
        };
        finder.folders.sort_by_key(|folder| &folder.path);
        for candidate in found.iter().filter(|any| any.role != Role::Folder) {
            if candidate.hidden.is_none() {
                finder.shown.insert(&candidate.path, candidate);
                finder.packages += usize::from(candidate.role == Role::Package);
            } else if candidate.is_product() {
                finder.hidden_packages.insert(&candidate.path);
            }
        }
        finder
    }

    fn parts_of(&self, home: &Folder<'_>) -> Vec<Candidate> {
        let size = self.sizes.of(&home.path);
        let mut above = home.path.ancestors();
        if size == 0 || is_docs(&home.path) || above.any(|up| self.hidden_packages.contains(up)) {
            return Vec::new();
        }
        let is_worth_taking_apart = self.packages <= FEW_PACKAGES
            || size * 100 >= self.sizes.of_project() * LARGE_PACKAGE_PERCENT;
        // Pipelines are what their owners look after, however little code they are.
        if !is_worth_taking_apart && !home.has_below("dags") {
            return Vec::new();
        }
        let dependencies = dependency_names(home);
        let mut parts = Vec::new();
        for framework in &FRAMEWORKS {
            let is_used = match framework.sign {
                Sign::Path(paths) => paths.split(' ').any(|path| home.has_below(path)),
                Sign::Dependency(names) => names.split(' ').any(|any| dependencies.contains(any)),
            };
            if !is_used || !self.is_project(home) {
                continue;
            }
            let layouts = framework.layouts.iter();
            let own: Vec<Candidate> = layouts
                .flat_map(|layout| self.laid_out(home, framework, layout))
                .collect();
            // With no routes, it only borrows a server, and its `models` may be anything.
            let has_routes = own.iter().any(|part| part.kind == Some(Kind::Api));
            if has_routes || framework.name != ANY_SERVER {
                parts.extend(own);
            }
        }
        parts
    }

    /// Deep in a library, a `manage.py` or a `dags` is ordinary code.
    fn is_project(&self, home: &Folder<'_>) -> bool {
        let is_shallow = home.path.segments().count() < 2;
        let parent = home.path.folder();
        is_shallow || self.shown.contains_key(home.path.as_str()) || self.shown.contains_key(parent)
    }

    fn laid_out(
        &self,
        home: &Folder<'_>,
        framework: &Framework,
        layout: &Layout,
    ) -> Vec<Candidate> {
        let signal = format!("{}_{}", framework.name, layout.name);
        let mut places = match layout.places {
            Places::Globs(globs) => self.matching(home, globs),
            Places::Shaped(has_shape) => {
                let shaped = self.inside(home).filter(|folder| has_shape(folder));
                self.outermost(shaped.map(|folder| folder.path.clone()).collect())
            }
        };
        places.sort_by_key(|path| Reverse(self.sizes.of(path)));
        places.truncate(MAX_PARTS_OF_A_LAYOUT);
        // A Django app has a name of its own.
        let is_layer = layout.name != "app" && home.path.name() != "src";
        let parts = places.into_iter().map(|path| Candidate {
            is_file: home.exists(&path),
            kind: Some(layout.kind),
            name: is_layer.then(|| home.path.name().to_owned()),
            ..Candidate::new(path, Role::Part, layout.confidence, &signal)
        });
        parts.collect()
    }

    fn matching(&self, home: &Folder<'_>, globs: &str) -> Vec<RepoPath> {
        let patterns: Vec<RepoPath> = globs.split(' ').map(RepoPath::known).collect();
        let Some(matcher) = workspaces::compile(&patterns) else {
            return Vec::new();
        };
        let names_files = globs.contains('.');
        let mut places = Vec::new();
        for folder in self.inside(home) {
            let files = folder.files.iter().filter(|_| names_files);
            for path in files.map(|file| &file.path).chain([&folder.path]) {
                if path
                    .below(&home.path)
                    .is_some_and(|rest| matcher.is_match(rest))
                {
                    places.push(path.clone());
                }
            }
        }
        if !globs.starts_with("**") {
            return places;
        }
        // Only a layer that holds most of its kind stands for them.
        let mut places = self.outermost(places);
        let whole = self.sizes.of(&home.path);
        places.retain(|path| self.sizes.of(path) * 100 >= whole * MIN_LAYER_PERCENT);
        if places.len() > MAX_NAMESAKES {
            let total: usize = places.iter().map(|path| self.sizes.of(path)).sum();
            places.retain(|path| self.sizes.of(path) * 2 > total);
        }
        places
    }

    /// The folders of `home` that are no tests or the like, and belong to nothing further down.
    fn inside(&self, home: &Folder<'_>) -> impl Iterator<Item = &'a Folder<'a>> {
        let below = slice_below(&self.folders, &home.path, |folder| &folder.path);
        below.iter().copied().filter(|folder| {
            let steps = folder.path.ancestors();
            let mut between = steps.take_while(|step| step.len() > home.path.len());
            !folder.path.is_root()
                && !between.any(|step| self.is_component(step))
                && aside::is_unmarked(&folder.path)
        })
    }

    fn is_component(&self, path: &str) -> bool {
        let shown = self.shown.get(path);
        self.hidden_packages.contains(path) || shown.is_some_and(|any| any.role != Role::Contract)
    }

    /// Those of `places` that hold some code, and are inside no other.
    fn outermost(&self, places: Vec<RepoPath>) -> Vec<RepoPath> {
        let mut kept: Vec<RepoPath> = Vec::new();
        for path in places {
            let is_inner = kept.iter().any(|outer| path.is_within(outer));
            if !is_inner && self.sizes.of(&path) >= MIN_SOURCE_FILES {
                kept.push(path);
            }
        }
        kept
    }

    fn is_one_package(&self) -> bool {
        let root = self.shown.get("");
        root.is_some_and(|root| root.role == Role::Package)
    }

    /// No framework names these, but the draft of one big package would say little without them.
    fn large_modules(&self, folder: &RepoPath, modules: &mut Vec<Candidate>) {
        let Ok(at) = self.folders.binary_search_by_key(&folder, |any| &any.path) else {
            return;
        };
        for path in self.folders[at].subfolders() {
            let size = self.sizes.of(&path);
            if size < MIN_MODULE_FILES || self.is_component(&path) || is_docs(&path) {
                continue;
            }
            let percent = size * 100 / self.sizes.of_project();
            if percent > MAX_MODULE_PERCENT || is_one_of(SOURCE_ROOTS, path.name()) {
                self.large_modules(&path, modules);
            } else if percent >= MIN_MODULE_PERCENT && !is_one_of(NO_MODULES, path.name()) {
                modules.push(Candidate {
                    kind: Some(Kind::Library),
                    ..Candidate::new(path, Role::Part, Confidence::Low, "large_module")
                });
            }
        }
    }
}

/// The words of a folder's manifests, among which are the names of what it depends on.
fn dependency_names(home: &Folder<'_>) -> HashSet<String> {
    let manifests = manifests_in(home).into_iter().map(|(file, _)| file);
    let mut names = HashSet::default();
    for file in manifests.chain(home.file("requirements.txt")) {
        let mut text = home.text(file);
        // Many a library starts a server to test itself.
        if file.path.name() == "package.json" {
            text = formats::data_of("package.json", &text)["dependencies"].to_string();
        }
        let direct = text.lines().filter(|line| !line.contains("// indirect"));
        let words = direct.flat_map(|line| line.split(is_between_names));
        names.extend(words.map(str::to_owned));
    }
    names
}

fn is_between_names(character: char) -> bool {
    !character.is_alphanumeric() && !"@/.-_".contains(character)
}
