//! Siblings that a maintainer thinks of as one thing become one candidate.
//!
//! A registry that names some of them one by one has made the other choice, and is left to it.

use std::collections::{BTreeMap, BTreeSet};

use super::candidate::{Candidate, Role};
use super::contracts::Format;
use super::infrastructure::{self, ENVIRONMENT_FOLDERS};
use super::registered::Registered;
use crate::core::path::RepoPath;
use crate::core::wording::{is_one_of, name_words};
use crate::evidence::location::has_wildcard;

const ENVIRONMENTS: &str = "prod production prd staging stage stg dev development qa uat \
    sandbox integration preprod nonprod";
const MIN_SCATTERED_CONTRACTS: usize = 6;
const MIN_MIGRATION_FOLDERS: usize = 3;
/// Where a mobile or desktop app keeps the shell for each platform.
const PLATFORMS: &str = "android ios macos linux windows";

/// The places of candidates, under the place that is to stand for them.
type Groups = BTreeMap<RepoPath, Vec<RepoPath>>;

/// `found` is in order of path, and stays so.
pub(super) fn apply(found: &mut Vec<Candidate>, registered: &Registered<'_>) {
    let rules = [
        inner_modules,
        environments,
        migrations,
        scattered_contracts,
        platform_shells,
        source_folders,
    ];
    for rule in rules {
        for (whole, members) in rule(&Shown::new(found)) {
            let is_split = members.iter().any(|path| registered.accounts_for(path));
            if !is_split || registered.has(&whole) {
                fold(found, &whole, &members);
            }
        }
    }
}

fn fold(found: &mut Vec<Candidate>, whole: &RepoPath, members: &[RepoPath]) {
    let mut folded = Vec::new();
    for candidate in found.iter_mut() {
        if members.binary_search(&candidate.path).is_ok() {
            folded.push(candidate.clone());
            candidate.hidden = Some(format!("folded into `{}`", whole.as_folder()));
        }
        for used in &mut candidate.depends_on {
            if members.binary_search(used).is_ok() {
                used.clone_from(whole);
            }
        }
    }
    let Some(first) = folded.first() else {
        return;
    };
    let stand_in = Candidate {
        path: whole.clone(),
        is_file: false,
        ..first.clone()
    };
    let at = found.partition_point(|candidate| candidate.path < *whole);
    match found.get_mut(at).filter(|there| there.path == *whole) {
        Some(there) if there.role == Role::Folder || there.hidden.is_some() => *there = stand_in,
        Some(_) => {}
        None => found.insert(at, stand_in),
    }
    let depends_on = &mut found[at].depends_on;
    depends_on.extend(folded.into_iter().flat_map(|member| member.depends_on));
    depends_on.retain(|used| !used.is_within(whole));
    for candidate in found {
        candidate.depends_on.sort();
        candidate.depends_on.dedup();
    }
}

/// The candidates that are not hidden, in order of path.
struct Shown<'c>(BTreeMap<&'c str, &'c Candidate>);

impl<'c> Shown<'c> {
    fn new(found: &'c [Candidate]) -> Self {
        let shown = found.iter().filter(|found| found.hidden.is_none());
        Self(shown.map(|found| (found.path.as_str(), found)).collect())
    }

    fn with_role(&self, role: Role) -> impl Iterator<Item = &'c Candidate> {
        self.0.values().copied().filter(move |any| any.role == role)
    }

    /// Nearest first.
    fn above(&self, path: &RepoPath) -> impl Iterator<Item = &'c Candidate> {
        let steps = path.ancestors().skip(1);
        steps.filter_map(|step| self.0.get(step).copied())
    }
}

fn add(groups: &mut Groups, whole: RepoPath, member: &Candidate) {
    groups.entry(whole).or_default().push(member.path.clone());
}

/// The modules inside a Terraform root or module. Those of a whole project are its components.
fn inner_modules(shown: &Shown<'_>) -> Groups {
    let mut groups = Groups::new();
    for module in shown.with_role(Role::Infrastructure) {
        if !infrastructure::is_module(module) {
            continue;
        }
        let mut outermost = None;
        for outer in shown.above(&module.path).filter(|any| !any.path.is_root()) {
            if infrastructure::is_root(outer) {
                outermost = Some(outer);
                break;
            } else if infrastructure::is_module(outer) {
                outermost = Some(outer);
            }
        }
        if let Some(outer) = outermost {
            add(&mut groups, outer.path.clone(), module);
        }
    }
    groups
}

/// The Terraform roots below a folder that stands for an environment.
fn environments(shown: &Shown<'_>) -> Groups {
    let all = shown.with_role(Role::Infrastructure);
    let roots: Vec<_> = all.filter(|any| infrastructure::is_root(any)).collect();
    let mut named = BTreeSet::new();
    for step in roots.iter().flat_map(|root| root.path.ancestors().skip(1)) {
        let words = name_words(RepoPath::known(step).name());
        let Some(word) = words.iter().find(|word| is_one_of(ENVIRONMENTS, word)) else {
            continue;
        };
        named.insert(step);
        // Beside `shop-staging`, plain `shop` is production.
        let stem = step.strip_suffix(word.as_str());
        named.extend(stem.and_then(|stem| stem.strip_suffix(['-', '_'])));
    }
    let mut groups = Groups::new();
    for root in roots {
        let steps: Vec<_> = root.path.ancestors().skip(1).map(RepoPath::known).collect();
        let by_name = steps.iter().find(|step| named.contains(step.as_str()));
        let by_parent = steps
            .iter()
            .find(|step| is_one_of(ENVIRONMENT_FOLDERS, step.parent().name()));
        if let Some(environment) = by_name.or(by_parent) {
            add(&mut groups, environment.clone(), root);
        }
    }
    groups.retain(|_, roots| roots.len() > 1);
    groups
}

/// One package's migration folders, as Django has one for each app. A glob stands for them.
fn migrations(shown: &Shown<'_>) -> Groups {
    let mut groups = Groups::new();
    for folder in shown.with_role(Role::Migrations).filter(|any| !any.is_file) {
        let mut above = shown.above(&folder.path);
        let owner = above.find(|outer| matches!(outer.role, Role::Package | Role::Program));
        let home = owner.map_or_else(RepoPath::root, |owner| owner.path.clone());
        let pattern = home.child("**").child(folder.path.name());
        if !has_wildcard(&folder.path) {
            add(&mut groups, pattern, folder);
        }
    }
    groups.retain(|pattern, folders| {
        // The glob must not take in the migrations of a package further down.
        let home = pattern.parent().parent();
        let namesakes = shown
            .with_role(Role::Migrations)
            .filter(|any| any.path.is_within(&home) && any.path.name() == pattern.name());
        folders.len() >= MIN_MIGRATION_FOLDERS && namesakes.count() == folders.len()
    });
    groups
}

/// One API's protobuf files, where each has a folder to itself and its generated code.
fn scattered_contracts(shown: &Shown<'_>) -> Groups {
    let mut groups = Groups::new();
    for file in shown.with_role(Role::Contract).filter(|any| any.is_file) {
        if file.inferred_from == Format::Protobuf.signal() {
            add(&mut groups, file.path.parent().parent(), file);
        }
    }
    groups.retain(|home, files| {
        let mut inside = shown.0.values().filter(|any| any.path.is_within(home));
        files.len() >= MIN_SCATTERED_CONTRACTS
            && !home.is_root()
            && inside.all(|any| matches!(any.role, Role::Contract | Role::Folder))
    });
    groups
}

/// The native projects that Flutter and React Native keep inside an app.
fn platform_shells(shown: &Shown<'_>) -> Groups {
    let mut groups = Groups::new();
    for shell in shown.with_role(Role::Package) {
        let app = shown.above(&shell.path).find(|outer| {
            let first_step = shell
                .path
                .below(&outer.path)
                .and_then(|rest| rest.split('/').next());
            let is_app = outer.inferred_from == "pubspec.yaml"
                || (outer.inferred_from == "package.json" && !outer.path.is_root());
            is_app && first_step.is_some_and(|name| is_one_of(PLATFORMS, name))
        });
        if let Some(app) = app {
            add(&mut groups, app.path.clone(), shell);
        }
    }
    groups
}

/// With its manifest in `cart/src`, the package that people speak of is `cart`.
fn source_folders(shown: &Shown<'_>) -> Groups {
    let mut groups = Groups::new();
    for package in shown.with_role(Role::Package) {
        let home = package.path.parent();
        if package.path.name() != "src" || home.is_root() {
            continue;
        }
        let mut packages = shown.with_role(Role::Package);
        if !packages.any(|other| other.path != package.path && other.path.is_within(&home)) {
            add(&mut groups, home, package);
        }
    }
    groups
}
