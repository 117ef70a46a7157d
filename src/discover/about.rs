//! What a manifest says of its package: its name, what it is for, and what kind of thing it is.

use super::formats;
use super::manifests::Manifest;
use super::package::Ecosystem;
use super::walk::Folder;
use crate::core::path::RepoPath;
use crate::registry::Kind;
use crate::syntax::yaml;

/// The tables that hold a package's own settings, in JSON and TOML manifests.
const TABLES: [&str; 4] = ["", "/package", "/project", "/tool/poetry"];
/// Files that say how to run their folder as a service.
const DEPLOYMENT_FILES: &str = "Dockerfile Containerfile Procfile fly.toml serverless.yml \
    serverless.yaml wrangler.toml wrangler.jsonc host.json config.ru manage.py artisan \
    nest-cli.json";
const WEB_APP_FILES: &str = "next.config.js next.config.mjs next.config.ts nuxt.config.ts \
    angular.json index.html";
/// Words that only the manifest of that kind of package has.
const MARKS: [(Kind, &str); 13] = [
    (Kind::Service, "Microsoft.NET.Sdk.Web"),
    (Kind::Service, "Microsoft.NET.Sdk.Worker"),
    (Kind::Service, "spring-boot-maven-plugin"),
    (Kind::Service, "spring-boot-starter-web"),
    (Kind::Service, "quarkus-maven-plugin"),
    (Kind::Service, "{:phoenix,"),
    (Kind::Application, "<OutputType>Exe"),
    (Kind::Application, "<OutputType>WinExe"),
    (Kind::Application, "android.application"),
    (Kind::Application, "mainClass"),
    (Kind::Application, "uses-material-design"),
    (Kind::Library, "android.library"),
    (Kind::Library, "java-library"),
];

pub(super) fn description(manifest: &Manifest<'_>) -> Option<String> {
    let description = match &manifest.xml {
        Some(xml) => {
            let own = xml.root().setting("description");
            own.or_else(|| xml.texts("Description").next())
                .map(str::to_owned)
        }
        // A gem's summary is its one line; its description may run to pages.
        None => setting(manifest, "summary").or_else(|| setting(manifest, "description")),
    };
    description.filter(|text| !text.trim().is_empty() && !text.contains("${"))
}

/// What other manifests call it.
pub(super) fn name(manifest: &Manifest<'_>) -> Option<String> {
    match manifest.ecosystem {
        Ecosystem::Go => {
            let mut lines = manifest.text.lines();
            let module = lines.find_map(|line| line.strip_prefix("module "))?;
            module.split_whitespace().next().map(str::to_owned)
        }
        Ecosystem::Gradle => gradle_name(manifest.folder),
        Ecosystem::Maven => {
            let name = manifest.xml.as_ref()?.root().setting("artifactId");
            name.map(str::to_owned)
        }
        Ecosystem::DotNet => Some(manifest.file_name.rsplit_once('.')?.0.to_owned()),
        _ => setting(manifest, "name"),
    }
}

/// A Gradle project is named by its path from the build's settings.
fn gradle_name(folder: &Folder<'_>) -> Option<String> {
    let mut above = folder.path.ancestors().skip(1).map(RepoPath::known);
    let build = above.find(|step| {
        let names = ["settings.gradle", "settings.gradle.kts"];
        names.iter().any(|name| folder.exists(&step.child(name)))
    })?;
    folder.path.below(&build).map(str::to_owned)
}

fn setting(manifest: &Manifest<'_>, key: &str) -> Option<String> {
    if !manifest.data.is_null() {
        let mut tables = TABLES.iter().filter_map(|at| manifest.data.pointer(at));
        return tables.find_map(|table| table[key].as_str().map(str::to_owned));
    }
    if manifest.file_name.ends_with(".yaml") || manifest.file_name.ends_with(".yml") {
        return yaml::parse(manifest.text)
            .root?
            .text_of(key)
            .map(str::to_owned);
    }
    let is_ini = manifest.file_name == "setup.cfg";
    let mut lines = manifest.text.lines();
    let value = lines.find_map(|line| assigned(line, key))?;
    if is_ini {
        // `file: README.md` and `attr: x.y` say where the words are.
        return (!value.contains(": ")).then(|| value.to_owned());
    }
    formats::leading_string(value).map(str::to_owned)
}

/// What follows the sign in `description = "…"`, `spec.summary = "…"` or `description: "…"`.
fn assigned<'t>(line: &'t str, key: &str) -> Option<&'t str> {
    let (target, value) = line.split_once(['=', ':'])?;
    let name = target.trim().rsplit('.').next()?;
    (name == key).then(|| value.trim_start_matches('=').trim())
}

pub(super) fn kind(manifest: &Manifest<'_>) -> Option<Kind> {
    let folder = manifest.folder;
    if folder.has_any("dbt_project.yml") {
        return Some(Kind::Data);
    }
    if folder.has_any("Pulumi.yaml cdk.json") {
        return Some(Kind::Infrastructure);
    }
    if let Some((kind, _)) = MARKS.iter().find(|(_, mark)| manifest.text.contains(mark)) {
        return Some(*kind);
    }
    let is_imported = manifest.has("/exports") || manifest.has("/types");
    if manifest.ecosystem == Ecosystem::Npm && folder.has_any(WEB_APP_FILES) && !is_imported {
        return Some(Kind::Application);
    }
    // At the root, a Dockerfile alone may as well package a tool, or test a library.
    let mut recipes = DEPLOYMENT_FILES.split_whitespace();
    if recipes.any(|name| folder.has_any(name) && !(folder.path.is_root() && name == "Dockerfile"))
    {
        return Some(Kind::Service);
    }
    let has_main = match manifest.ecosystem {
        Ecosystem::Go => folder.has_any("main.go"),
        Ecosystem::Cargo => folder.exists(&folder.path.child("src/main.rs")),
        _ => manifest.has("/bin") && !is_imported,
    };
    has_main.then_some(Kind::Application)
}
