//! Plug-ins, and the packages of build systems whose manifests discovery only recognises.

use super::candidate::{Candidate, Role};
use super::formats;
use super::manifests::manifests_in;
use super::package::{Ecosystem, Package};
use super::walk::Folder;
use crate::core::path::RepoPath;
use crate::core::wording::is_one_of;
use crate::registry::Kind;
use crate::repo::snapshot::File;
use crate::syntax::yaml;

/// A file, and the words that it must hold if its name has other uses.
const PLUGINS: [(&str, &str); 14] = [
    ("plugin.json", "\"name\""),
    ("plugin.yaml", "name:"),
    ("plugin.yml", "name:"),
    ("plugin.toml", "name"),
    ("plugin.xml", "plugin"),
    ("extension.toml", "name"),
    ("gemini-extension.json", ""),
    // A browser's, Home Assistant's and Obsidian's. A web app's has none of these.
    ("manifest.json", "\"manifest_version\""),
    ("manifest.json", "\"domain\""),
    ("manifest.json", "\"minAppVersion\""),
    ("__manifest__.py", ""),
    ("action.yml", "runs:"),
    ("action.yaml", "runs:"),
    ("galaxy.yml", "namespace:"),
];
const PACKAGES: [(&str, &str); 14] = [
    ("dbt_project.yml", ""),
    ("project.json", "\"projectType\""),
    ("jsr.json", ""),
    ("Pipfile", "[packages]\n"),
    ("project.clj", ""),
    ("deps.edn", ""),
    ("rebar.config", ""),
    ("gleam.toml", ""),
    ("dune-project", ""),
    ("shard.yml", ""),
    ("foundry.toml", ""),
    ("Project.toml", "uuid"),
    ("DESCRIPTION", "Package:"),
    ("meson.build", "project("),
];
/// Folders in which a plug-in's manifest describes the package around them.
const INNER_FOLDERS: &str = "src public static resources META-INF assets";

pub(super) fn detect(folder: &Folder<'_>) -> Vec<Candidate> {
    Vec::from_iter(package(folder).or_else(|| plugin(folder)))
}

fn package(folder: &Folder<'_>) -> Option<Candidate> {
    let file = folder
        .first_holding(&PACKAGES)
        .or_else(|| folder.with_extension("cabal").next())?;
    if !manifests_in(folder).is_empty() {
        return None;
    }
    let name = file.path.name();
    let kind = match name {
        "dbt_project.yml" => Some(Kind::Data),
        "project.json" if folder.text(file).contains("\"application\"") => Some(Kind::Application),
        _ => None,
    };
    let ecosystem = match name {
        "Pipfile" => Ecosystem::Python,
        _ => Ecosystem::Other,
    };
    Some(Candidate {
        kind,
        description: description(folder, file),
        package: Some(Package::plain(ecosystem)),
        ..Candidate::declared(&folder.path, Role::Package, name)
    })
}

fn plugin(folder: &Folder<'_>) -> Option<Candidate> {
    let file = folder.first_holding(&PLUGINS)?;
    let home = home_of(folder)?;
    Some(Candidate {
        kind: Some(Kind::Library),
        description: description(folder, file),
        ..Candidate::declared(&home, Role::Program, file.path.name())
    })
}

/// The folder that a manifest in `folder` describes. `None` if a build manifest stands for it.
fn home_of(folder: &Folder<'_>) -> Option<RepoPath> {
    let name = folder.path.name();
    if name.starts_with('.') && name.ends_with("-plugin") {
        return Some(folder.path.parent());
    }
    (!is_one_of(INNER_FOLDERS, name)).then(|| folder.path.clone())
}

fn description(folder: &Folder<'_>, file: &File) -> Option<String> {
    let text = folder.text(file);
    if is_one_of("yml yaml", file.path.extension()) {
        return Some(yaml::parse(&text).root?.text_of("description")?.to_owned());
    }
    let data = formats::data_of(file.path.name(), &text);
    Some(data["description"].as_str()?.to_owned())
}
