//! Which packages of the project a package builds on, as its own manifest says.
//!
//! A manifest names a neighbour by its path or by its name. Names can be looked up only when every
//! manifest has been read, so this takes two steps: [`declared`], then [`resolve`].

use foldhash::HashMap;
use serde_json::Value as Json;

use super::candidate::Candidate;
use super::formats::{self, Xml};
use super::manifests::Manifest;
use super::package::Ecosystem;
use super::workspaces::Workspace;
use crate::core::only::only;
use crate::core::path::RepoPath;
use crate::syntax::yaml;

const NPM_PATH_PREFIXES: [&str; 3] = ["file:", "link:", "portal:"];
/// Parts of the names of Gradle configurations that the product does not run with.
const GRADLE_DEV_WORDS: [&str; 6] = ["test", "lint", "debug", "kover", "dokka", "baseline"];

#[derive(Clone, Debug)]
pub(super) enum Dependency {
    /// From the manifest's folder.
    Path(String),
    /// A name that can only mean a package of this project, if it has one of that name.
    Local(String),
    /// A name that means the published package, unless a workspace links it.
    Member(String),
}

/// Those that only tests and tools need are left out.
pub(super) fn declared(manifest: &Manifest<'_>) -> Vec<Dependency> {
    let data = &manifest.data;
    match manifest.ecosystem {
        Ecosystem::Cargo => cargo(data),
        Ecosystem::Npm => npm(data),
        Ecosystem::Python => python(data),
        Ecosystem::Go => go(manifest.text),
        Ecosystem::Gradle => gradle(manifest.text),
        Ecosystem::Maven => manifest.xml.iter().flat_map(maven).collect(),
        Ecosystem::DotNet => manifest.xml.iter().flat_map(dotnet).collect(),
        Ecosystem::Other => match manifest.file_name {
            "pubspec.yaml" => dart(manifest.text),
            "composer.json" => composer(data),
            _ => script(manifest.text),
        },
    }
}

fn entries(table: &Json) -> impl Iterator<Item = (&String, &Json)> {
    table.as_object().into_iter().flatten()
}

fn path_in(settings: &Json) -> Option<Dependency> {
    Some(Dependency::Path(settings["path"].as_str()?.to_owned()))
}

fn cargo(data: &Json) -> Vec<Dependency> {
    let for_targets = entries(&data["target"]).map(|(_, target)| target);
    let mut found = Vec::new();
    for table in std::iter::once(data).chain(for_targets) {
        for (name, settings) in entries(&table["dependencies"]) {
            found.extend(path_in(settings));
            if settings["workspace"] == true {
                found.push(Dependency::Local(name.clone()));
            }
        }
    }
    found
}

fn npm(data: &Json) -> Vec<Dependency> {
    let mut found = Vec::new();
    for table in ["dependencies", "peerDependencies", "optionalDependencies"] {
        for (name, version) in entries(&data[table]) {
            let version = version.as_str().unwrap_or("");
            let mut prefixes = NPM_PATH_PREFIXES.iter();
            found.push(
                match prefixes.find_map(|start| version.strip_prefix(start)) {
                    Some(path) => Dependency::Path(path.to_owned()),
                    None if version.starts_with("workspace:") => Dependency::Local(name.clone()),
                    None => Dependency::Member(name.clone()),
                },
            );
        }
    }
    found
}

fn python(data: &Json) -> Vec<Dependency> {
    let poetry = entries(&data["tool"]["poetry"]["dependencies"]);
    let mut found: Vec<_> = poetry.filter_map(|(_, source)| path_in(source)).collect();
    for requirement in formats::strings(&data["project"]["dependencies"]) {
        let mut pieces = requirement.split(|c: char| !c.is_alphanumeric() && !"-_.".contains(c));
        let name = pieces.next().unwrap_or("");
        let mut sources = entries(&data["tool"]["uv"]["sources"]);
        let source = sources.find(|(known, _)| key(known) == key(name));
        let path = source.and_then(|(_, source)| path_in(source));
        found.push(path.unwrap_or(Dependency::Member(name.to_owned())));
    }
    found
}

fn go(text: &str) -> Vec<Dependency> {
    let mut found = Vec::new();
    for line in text.lines().filter(|line| !line.contains("// indirect")) {
        let line = line.trim().trim_start_matches("require ");
        let words: Vec<&str> = line.split_whitespace().collect();
        if let [module, version, ..] = words[..]
            && version.starts_with('v')
            && !line.contains("=>")
        {
            found.push(Dependency::Local(module.to_owned()));
        }
    }
    found
}

/// Lines such as `api(project(":core:data"))` and `implementation(projects.core.data)`.
fn gradle(text: &str) -> Vec<Dependency> {
    let mut found = Vec::new();
    let mut test_block_indent = None;
    for whole in text.lines().filter(|line| !line.trim().is_empty()) {
        let line = whole.trim();
        let indent = whole.len() - whole.trim_start().len();
        // A multiplatform build gives its tests a block of their own.
        test_block_indent = test_block_indent.filter(|start| indent > *start);
        if line.ends_with('{') && line.contains("Test") {
            test_block_indent.get_or_insert(indent);
        }
        let Some((configuration, rest)) = line.split_once("project") else {
            continue;
        };
        let configuration = configuration.to_lowercase();
        if test_block_indent.is_some()
            || !configuration.starts_with(|first: char| first.is_alphabetic() || first == '"')
            || GRADLE_DEV_WORDS
                .iter()
                .any(|word| configuration.contains(word))
        {
            continue;
        }
        let project = match rest.strip_prefix("s.") {
            Some(accessor) => accessor.split([')', ' ', ',']).next(),
            None if rest.starts_with('(') => formats::quoted(rest).next(),
            None => None,
        };
        found.extend(project.map(|name| Dependency::Local(name.to_owned())));
    }
    found
}

fn maven(xml: &Xml<'_>) -> Vec<Dependency> {
    let mut found = Vec::new();
    for dependency in xml.list("dependencies") {
        if dependency.setting("scope") != Some("test")
            && let Some(name) = dependency.setting("artifactId")
        {
            found.push(Dependency::Member(name.to_owned()));
        }
    }
    found
}

fn dotnet(xml: &Xml<'_>) -> Vec<Dependency> {
    xml.attributes("ProjectReference", "Include")
        .map(|project| Dependency::Path(format!("{}/..", project.replace('\\', "/"))))
        .collect()
}

fn dart(text: &str) -> Vec<Dependency> {
    let root = yaml::parse(text).root;
    let table = root.as_ref().and_then(|root| root.get("dependencies"));
    let mut found = Vec::new();
    for (name, source) in table.map_or(&[][..], |table| table.pairs()) {
        match source.text_of("path") {
            Some(path) => found.push(Dependency::Path(path.to_owned())),
            None => found.extend(name.text().map(|name| Dependency::Member(name.to_owned()))),
        }
    }
    found
}

/// Composer's names start with their vendor's, and so cannot be a stranger's.
fn composer(data: &Json) -> Vec<Dependency> {
    let names = entries(&data["require"]).map(|(name, _)| name.clone());
    names.map(Dependency::Local).collect()
}

/// Bundler, Mix and Swift all write `path: "../shared"`.
fn script(text: &str) -> Vec<Dependency> {
    let mut found = Vec::new();
    for line in text.lines().map(str::trim) {
        let is_dependency = ["gem ", "{:", ".package("]
            .iter()
            .any(|s| line.starts_with(s));
        if !is_dependency || line.contains("only:") || line.contains("group:") {
            continue;
        }
        if let Some((_, rest)) = line.split_once("path:") {
            let path = formats::quoted(rest).next();
            found.extend(path.map(|path| Dependency::Path(path.to_owned())));
        } else if line.contains("in_umbrella: true")
            && let Some((name, _)) = line.trim_start_matches("{:").split_once(',')
        {
            found.push(Dependency::Path(format!("../{name}")));
        }
    }
    found
}

/// One name has several spellings: `a-b` and `a_b`, or Gradle's `:core:data-sync` and
/// `core.dataSync`.
fn key(name: &str) -> String {
    name.to_lowercase()
        .replace(|c: char| !c.is_alphanumeric(), "")
}

/// Fills in `depends_on`, with the packages that are not hidden.
pub(super) fn resolve(found: &mut [Candidate], workspaces: &[Workspace]) {
    let packages = Packages::new(found, workspaces);
    let resolved: Vec<_> = found.iter().map(|user| packages.used_by(user)).collect();
    for (candidate, depends_on) in found.iter_mut().zip(resolved) {
        for used in &depends_on {
            log::debug!("{} depends on {}", candidate.location(), used.as_folder());
        }
        candidate.depends_on = depends_on;
    }
}

struct Packages<'a> {
    by_path: HashMap<&'a RepoPath, &'a Candidate>,
    by_name: HashMap<String, Vec<&'a Candidate>>,
    workspaces: &'a [Workspace],
}

impl<'a> Packages<'a> {
    fn new(found: &'a [Candidate], workspaces: &'a [Workspace]) -> Self {
        let mut by_path = HashMap::default();
        let mut by_name: HashMap<_, Vec<_>> = HashMap::default();
        for candidate in found.iter().filter(|found| found.hidden.is_none()) {
            by_path.insert(&candidate.path, candidate);
            if let Some(name) = &candidate.name {
                by_name.entry(key(name)).or_default().push(candidate);
            }
        }
        Self {
            by_path,
            by_name,
            workspaces,
        }
    }

    fn used_by(&self, user: &Candidate) -> Vec<RepoPath> {
        let declared = user.dependencies.iter();
        let mut used: Vec<RepoPath> = declared
            .filter_map(|dependency| self.find(user, dependency))
            .map(|package| package.path.clone())
            .filter(|path| *path != user.path)
            .collect();
        used.sort();
        used.dedup();
        used
    }

    fn find(&self, user: &Candidate, dependency: &Dependency) -> Option<&'a Candidate> {
        match dependency {
            Dependency::Path(path) => self.by_path.get(&user.path.join(path)?).copied(),
            Dependency::Local(name) => self.named(user, name),
            Dependency::Member(name) => self.named(user, name).filter(|package| {
                let mut workspaces = self.workspaces.iter();
                workspaces.any(|workspace| workspace.has_member(&package.path))
            }),
        }
    }

    /// A name that two packages share is not guessed at.
    fn named(&self, user: &Candidate, name: &str) -> Option<&'a Candidate> {
        let namesakes = self.by_name.get(&key(name))?.iter().copied();
        only(namesakes.filter(|package| package.ecosystem() == user.ecosystem()))
    }
}
