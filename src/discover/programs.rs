//! Programs that are built separately but have no manifest of their own.

use super::candidate::{Candidate, Confidence, Role};
use super::walk::{Folder, is_source};
use crate::core::path::RepoPath;
use crate::core::wording::is_one_of;
use crate::registry::Kind;
use crate::repo::snapshot::File;

const CONTAINER_FILES: &str = "Dockerfile Containerfile";
const REQUIREMENTS: &str = "requirements.txt";
/// Room for a licence header and the comments above `package`.
const GO_HEADER_BYTES: u64 = 8192;
/// A file this short only calls the library, and is not a program of its own.
const MAX_WRAPPER_LINES: usize = 60;

pub(super) fn detect(folder: &Folder<'_>) -> Vec<Candidate> {
    if folder.path.is_root() {
        return Vec::new();
    }
    let mut found = Vec::from_iter(go_main(folder).or_else(|| deployable(folder)));
    found.extend(cargo_binaries(folder));
    found
}

/// Whether all that marks a program is how it is deployed or installed, and not its code.
pub(super) fn is_only_deployable(program: &Candidate) -> bool {
    !is_one_of(
        "go_main_package cargo_binary function_directory",
        &program.inferred_from,
    )
}

fn program(path: &RepoPath, confidence: Confidence, signal: &str) -> Candidate {
    Candidate::new(path.clone(), Role::Program, confidence, signal)
}

fn go_main(folder: &Folder<'_>) -> Option<Candidate> {
    let is_under_cmd = folder
        .path
        .segments()
        .rev()
        .take(3)
        .any(|name| name == "cmd");
    if is_under_cmd
        && folder
            .with_extension("go")
            .any(|file| is_go_main(folder, file))
    {
        return Some(program(&folder.path, Confidence::High, "go_main_package"));
    }
    is_go_main(folder, folder.file("main.go")?)
        .then(|| program(&folder.path, Confidence::Medium, "go_main_package"))
}

fn is_go_main(folder: &Folder<'_>, file: &File) -> bool {
    if file.path.ends_with("_test.go") {
        return false;
    }
    let header = folder.start_of(file, GO_HEADER_BYTES);
    let is_main = header
        .lines()
        .any(|line| line.trim_end() == "package main" || line.starts_with("package main "));
    is_main && !header.contains("build ignore")
}

fn deployable(folder: &Folder<'_>) -> Option<Candidate> {
    let recipe = folder
        .first_of(CONTAINER_FILES)
        .or_else(|| python_requirements(folder))?;
    let has_code = folder.all.iter().any(|file| is_source(file));
    has_code.then(|| Candidate {
        kind: (recipe.path.name() != REQUIREMENTS).then_some(Kind::Service),
        ..program(&folder.path, Confidence::Medium, recipe.path.name())
    })
}

/// Beside nothing but `conf.py`, the requirements are those of a Sphinx site.
fn python_requirements<'s>(folder: &Folder<'s>) -> Option<&'s File> {
    let requirements = folder.file(REQUIREMENTS)?;
    let has_python = folder
        .with_extension("py")
        .any(|file| file.path.name() != "conf.py");
    has_python.then_some(requirements)
}

fn cargo_binaries(folder: &Folder<'_>) -> Vec<Candidate> {
    if folder.path.name() != "bin" || folder.path.parent().name() != "src" {
        return Vec::new();
    }
    let mut found = Vec::new();
    for file in folder
        .all
        .iter()
        .filter(|file| file.path.name() == "main.rs")
    {
        let home = file.path.parent();
        if home.parent() == folder.path {
            found.push(program(&home, Confidence::Medium, "cargo_binary"));
        }
    }
    for file in folder.with_extension("rs") {
        if folder.text(file).lines().count() > MAX_WRAPPER_LINES {
            found.push(Candidate {
                is_file: true,
                ..program(&file.path, Confidence::Medium, "cargo_binary")
            });
        }
    }
    // A crate's only binary is the crate itself.
    if found.len() > 1 { found } else { Vec::new() }
}
