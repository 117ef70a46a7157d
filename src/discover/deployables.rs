//! Folders that are deployed or installed by themselves, and have no build manifest to say so.

use super::candidate::{Candidate, Confidence, Role};
use super::folders::{is_deployment, is_docs};
use super::walk::{Folder, is_source};
use crate::core::path::RepoPath;
use crate::core::wording::is_one_of;
use crate::registry::Kind;

/// Folders in which each subfolder is a thing of its own.
pub(super) const SERVICE_HOMES: &str =
    "services apps src images containers components jobs workers servers microservices";
/// Folders in which each subfolder is a function. Plain `functions` may be ordinary code.
const FUNCTION_HOMES: &str =
    "lambda lambdas cloud-functions cloud_functions cloudfunctions edge-functions";
const FUNCTION_HOSTS: &str = "supabase netlify amplify serverless";
const ENTRY_POINTS: &str = "index main handler app function lambda_function";
/// A file, and the words that it must hold if its name has other uses.
const RECIPES: [(&str, &str); 13] = [
    ("serverless.yml", ""),
    ("serverless.yaml", ""),
    ("serverless.ts", "provider"),
    ("wrangler.toml", ""),
    ("wrangler.jsonc", ""),
    ("fly.toml", ""),
    ("Procfile", ""),
    ("manage.py", "django"),
    ("function.json", "\"bindings\""),
    ("host.json", "\"version\""),
    ("template.yaml", "AWS::Serverless"),
    ("template.yml", "AWS::Serverless"),
    ("app.yaml", "runtime: "),
];
const COMPOSE_FILES: &str = "docker-compose.yml docker-compose.yaml compose.yml compose.yaml";
const MIN_SERVICE_SIBLINGS: usize = 3;

pub(super) fn detect(folder: &Folder<'_>) -> Vec<Candidate> {
    if folder.path.is_root() {
        return Vec::new();
    }
    // A home of services is not one of them, even with a recipe that they share.
    if is_one_of(SERVICE_HOMES, &folder.path) {
        return beside_services(folder);
    }
    let signal = recipe(folder)
        .or_else(|| image(folder))
        .or_else(|| function(folder));
    let mut found = Vec::from_iter(signal.map(|signal| service(&folder.path, signal)));
    found.extend(stack(folder));
    found
}

fn service(path: &RepoPath, signal: &str) -> Candidate {
    Candidate {
        kind: Some(Kind::Service),
        ..Candidate::new(path.clone(), Role::Program, Confidence::Medium, signal)
    }
}

fn recipe<'s>(folder: &Folder<'s>) -> Option<&'s str> {
    Some(folder.first_holding(&RECIPES)?.path.name())
}

/// An image with no code of its own, such as a database with its settings.
fn image<'s>(folder: &Folder<'s>) -> Option<&'s str> {
    let mut names = folder.files.iter().map(|file| file.path.name());
    let recipe = names.find(|name| is_container_file(name))?;
    let path = &folder.path;
    let stands_alone = path.folder().is_empty()
        && !(is_container_folder(folder) || is_deployment(path) || is_docs(path))
        && folder.all.len() == folder.files.len();
    (stands_alone || is_one_of(SERVICE_HOMES, path.parent().name())).then_some(recipe)
}

fn is_container_file(name: &str) -> bool {
    let kinds = ["Dockerfile", "Containerfile"];
    kinds
        .iter()
        .any(|kind| name.starts_with(kind) || name.ends_with(kind))
}

fn is_container_folder(folder: &Folder<'_>) -> bool {
    is_one_of("docker dockerfiles compose docker-compose", &folder.path)
}

fn function(folder: &Folder<'_>) -> Option<&'static str> {
    let home = folder.path.parent();
    let is_hosted = home.folder().is_empty() || is_one_of(FUNCTION_HOSTS, home.parent().name());
    let holds_functions =
        is_one_of(FUNCTION_HOMES, home.name()) || (home.name() == "functions" && is_hosted);
    if !holds_functions {
        return None;
    }
    let sources = folder.files.iter().filter(|file| is_source(file));
    let mut stems = sources.filter_map(|file| file.path.name().split('.').next());
    let is_shared = folder.path.name().starts_with('_');
    (!is_shared && stems.any(|stem| is_one_of(ENTRY_POINTS, stem))).then_some("function_directory")
}

/// What sets up machines or containers, other than Terraform and Helm.
fn stack(folder: &Folder<'_>) -> Option<Candidate> {
    if let Some(file) = folder.first_of("Pulumi.yaml cdk.json terragrunt.hcl ansible.cfg") {
        let signal = file.path.name();
        return Some(Candidate::declared(
            &folder.path,
            Role::Infrastructure,
            signal,
        ));
    }
    if !is_container_folder(folder) {
        return None;
    }
    let mut names = folder.all.iter().map(|file| file.path.name());
    let signal = names.find(|name| is_one_of(COMPOSE_FILES, name) || is_container_file(name))?;
    let path = folder.path.clone();
    Some(Candidate::new(
        path,
        Role::Infrastructure,
        Confidence::Medium,
        signal,
    ))
}

/// Where most subfolders build an image, the rest are the settings for images that others built.
fn beside_services(folder: &Folder<'_>) -> Vec<Candidate> {
    let mut built = 0;
    let mut configured = Vec::new();
    let subfolders = folder.subfolders();
    for path in &subfolders {
        let files = folder.files_below(path);
        if files.iter().any(|file| is_container_file(file.path.name())) {
            built += 1;
        } else if !files.iter().any(|file| is_source(file)) {
            let mut extensions = files.iter().map(|file| file.path.extension());
            if extensions.any(|any| is_one_of("yml yaml json toml conf ini", any)) {
                configured.push(Candidate {
                    kind: Some(Kind::Infrastructure),
                    ..service(path, "beside_services")
                });
            }
        }
    }
    let is_home = built >= MIN_SERVICE_SIBLINGS && built * 2 > subfolders.len();
    if is_home { configured } else { Vec::new() }
}
