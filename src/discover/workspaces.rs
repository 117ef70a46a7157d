//! Workspaces: which folders a project itself names as its members. A member is seldom hidden.

use globset::{GlobBuilder, GlobSet};
use serde_json::Value as Json;

use super::candidate::{Candidate, Role};
use super::formats::{self, Xml, strings};
use super::package::{Ecosystem, Package};
use super::walk::Folder;
use crate::core::path::RepoPath;
use crate::repo::snapshot::File;
use crate::syntax::yaml;

const WORKSPACE_FILES: &str = "Cargo.toml package.json pnpm-workspace.yaml lerna.json \
    pyproject.toml go.work settings.gradle settings.gradle.kts pom.xml deno.json deno.jsonc \
    pubspec.yaml";

pub(super) struct Workspace {
    members: GlobSet,
    excluded: GlobSet,
    /// Gradle lets the root build configure members that have no build file of their own.
    pub bare_members: Vec<Candidate>,
}

impl Workspace {
    pub fn has_member(&self, folder: &RepoPath) -> bool {
        self.members.is_match(folder.as_str()) && !self.excluded.is_match(folder.as_str())
    }
}

pub(super) fn declared_in(folder: &Folder<'_>) -> Vec<Workspace> {
    let named = WORKSPACE_FILES
        .split(' ')
        .filter_map(|name| folder.file(name));
    let files = named.chain(folder.with_extension("sln slnx"));
    files.filter_map(|file| read(folder, file)).collect()
}

fn read(folder: &Folder<'_>, file: &File) -> Option<Workspace> {
    let name = file.path.name();
    let mut members = Vec::new();
    let mut excluded = Vec::new();
    for pattern in member_patterns(name, &folder.text(file)) {
        let pattern = pattern.replace('\\', "/");
        match pattern.strip_prefix('!') {
            Some(pattern) => excluded.extend(folder.path.join(pattern)),
            None => members.extend(folder.path.join(&pattern)),
        }
    }
    if members.is_empty() {
        return None;
    }
    let mut bare_members = Vec::new();
    for member in members
        .iter()
        .filter(|_| name.starts_with("settings.gradle"))
    {
        if !folder.files_below(&member.child("src")).is_empty() {
            bare_members.push(Candidate {
                package: Some(Package::plain(Ecosystem::Gradle)),
                name: member.below(&folder.path).map(str::to_owned),
                ..Candidate::declared(member, Role::Package, name)
            });
        }
    }
    Some(Workspace {
        members: compile(&members)?,
        excluded: compile(&excluded)?,
        bare_members,
    })
}

/// A malformed pattern names no member, here as in the build tool.
pub(super) fn compile(patterns: &[RepoPath]) -> Option<GlobSet> {
    let globs = patterns.iter().filter_map(|pattern| {
        GlobBuilder::new(pattern)
            .literal_separator(true)
            .build()
            .ok()
    });
    GlobSet::new(globs.collect::<Vec<_>>()).ok()
}

/// Paths or globs from the file's folder, with `!` before those that are excluded.
fn member_patterns(name: &str, text: &str) -> Vec<String> {
    let data = formats::data_of(name, text);
    match name {
        "Cargo.toml" => table_members(&data["workspace"]),
        "pyproject.toml" => table_members(&data["tool"]["uv"]["workspace"]),
        "package.json" | "lerna.json" | "deno.json" | "deno.jsonc" => npm_members(&data),
        "pnpm-workspace.yaml" => yaml_members(text, "packages"),
        "pubspec.yaml" => yaml_members(text, "workspace"),
        "go.work" => go_members(text),
        "pom.xml" => maven_members(text),
        "settings.gradle" | "settings.gradle.kts" => gradle_members(text),
        _ => solution_members(text),
    }
}

fn table_members(table: &Json) -> Vec<String> {
    let excluded = strings(&table["exclude"]).map(|pattern| format!("!{pattern}"));
    strings(&table["members"]).chain(excluded).collect()
}

/// As npm, Yarn, Lerna and Deno each list them.
fn npm_members(data: &Json) -> Vec<String> {
    let lists = [
        &data["workspaces"],
        &data["workspaces"]["packages"],
        &data["packages"],
        &data["workspace"],
    ];
    lists.into_iter().flat_map(strings).collect()
}

fn yaml_members(text: &str, key: &str) -> Vec<String> {
    match yaml::parse(text).root {
        Some(root) => root.texts_of(key).map(str::to_owned).collect(),
        None => Vec::new(),
    }
}

fn go_members(text: &str) -> Vec<String> {
    let mut members = Vec::new();
    // A line with an arrow replaces a module, rather than using it.
    for line in text.lines().filter(|line| !line.contains("=>")) {
        let code = line.split_once("//").map_or(line, |(code, _comment)| code);
        let paths = code.split_whitespace().filter(|word| word.starts_with('.'));
        members.extend(paths.map(str::to_owned));
    }
    members
}

fn maven_members(text: &str) -> Vec<String> {
    match Xml::parse(text) {
        Some(xml) => xml.texts("module").map(str::to_owned).collect(),
        None => Vec::new(),
    }
}

fn gradle_members(text: &str) -> Vec<String> {
    let mut members = Vec::new();
    let mut is_continued = false;
    for line in text.lines().map(str::trim) {
        let starts_list = line.starts_with("include") && !line.starts_with("includeBuild");
        if line.starts_with("//") || !(starts_list || is_continued) {
            continue;
        }
        for project in formats::quoted(line) {
            members.push(project.trim_start_matches(':').replace(':', "/"));
        }
        is_continued = line.ends_with([',', '(']);
    }
    members
}

/// A .NET solution, in XML or in the older format, names project files rather than their folders.
fn solution_members(text: &str) -> Vec<String> {
    let xml = Xml::parse(text);
    let paths: Vec<&str> = match &xml {
        Some(xml) => xml.attributes("Project", "Path").collect(),
        None => formats::quoted(text).collect(),
    };
    let projects = paths.into_iter().filter(|path| path.ends_with("proj"));
    projects.map(|project| format!("{project}/..")).collect()
}
