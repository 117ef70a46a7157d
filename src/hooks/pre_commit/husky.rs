//! husky, in its three layouts.
//!
//! Version 9 points git at `.husky/_/`, which it generates, and runs `.husky/pre-commit` from
//! there. Versions 5 to 8 point git at `.husky/` itself, so theirs is a hook like any other. Up to
//! version 4, a hook in `.git/hooks/` runs a command from `package.json` or `.huskyrc`.

use std::path::{Path, PathBuf};

use super::script::{self, Command};
use super::trace::{self, Found, Runs, Trace, shown};
use super::{NAME, config, own};
use crate::core::error::Result;
use crate::repo::project::Project;

const FOLDER: &str = ".husky";
const GENERATED: &str = "_";
/// The line by which the hooks of version 4 and earlier are known.
const OLD_MARK: &str = "# husky";
const PACKAGE: &str = "package.json";
const OLD_SETTINGS: [&str; 8] = [
    ".huskyrc",
    ".huskyrc.json",
    ".huskyrc.yaml",
    ".huskyrc.yml",
    ".huskyrc.js",
    ".huskyrc.cjs",
    "husky.config.js",
    "husky.config.cjs",
];

/// Its hook, if the repository has one, and the command that makes git call it.
pub fn configured(project: &Project) -> Option<(PathBuf, &'static str)> {
    let file = project.repository_root().join(FOLDER).join(NAME);
    trace::exists(&file).then_some((file, "npm install"))
}

/// Git ignores the generated folder, so a new work tree lacks it. husky would overwrite a hook
/// that was put there.
pub fn not_generated(trace: &Trace) -> Option<Trace> {
    let file = behind_generated(&trace.file)?;
    if trace.found != Found::Nothing || !file.parent()?.ends_with(FOLDER) {
        return None;
    }
    let advice = "husky is not installed in this work tree; run `npx husky`, and then \
        `sot hooks install pre-commit`";
    Some(Trace::new(&file, Found::ManagerMissing).advise(advice))
}

fn behind_generated(hook: &Path) -> Option<PathBuf> {
    let folder = hook.parent().filter(|folder| folder.ends_with(GENERATED))?;
    Some(folder.with_file_name(NAME))
}

pub fn follow(
    project: &Project,
    hook: &Path,
    text: &str,
    commands: &[Command],
) -> Result<Option<Trace>> {
    if let Some(file) = behind_generated(hook)
        && commands.iter().any(loads_runner)
    {
        return Ok(Some(trace::shell_script(project, &file)));
    }
    let is_new_layout = hook.parent().is_some_and(|folder| folder.ends_with(FOLDER));
    if !is_new_layout && text.lines().any(|line| line == OLD_MARK) {
        return old_settings(project, hook).map(Some);
    }
    Ok(None)
}

fn loads_runner(command: &Command) -> bool {
    matches!(&command.words[..], [dot, file] if dot == "." && file.ends_with("/h"))
}

fn old_settings(project: &Project, hook: &Path) -> Result<Trace> {
    let folder = package_folder(project, hook);
    let command = own::command(project);
    let package = folder.join(PACKAGE);
    let in_package = config::read(&package)?.get("husky").is_some();
    let (file, path) = match config::first_of(&folder, &OLD_SETTINGS) {
        Some(file) if !in_package => (file, &["hooks", NAME][..]),
        _ => (package, &["husky", "hooks", NAME][..]),
    };
    if file
        .extension()
        .is_some_and(|end| end == "js" || end == "cjs")
    {
        let file_name = shown(&file);
        let advice = format!(
            "sot cannot tell what the program {file_name} does; see that its `{NAME}` hook runs \
             this:\n{command}"
        );
        return Ok(Trace::new(&file, Found::NoCall).advise(advice));
    }
    let settings = config::read(&file)?;
    let line = path.iter().fold(&settings, |parent, key| &parent[key]);
    let is_run = own::is_run_by(project, line.as_str().unwrap_or_default(), &folder);
    let runs = if is_run { Runs::Always } else { Runs::Never };
    let addition = config::addition(&file, &settings, path, &command);
    Ok(Trace::of_settings(&file, runs, addition))
}

/// Version 4 keeps the way to a package below the top in a script beside its hooks.
fn package_folder(project: &Project, hook: &Path) -> PathBuf {
    let text = trace::read(&hook.with_file_name("husky.local.sh")).unwrap_or_default();
    let commands = script::commands(&text);
    let below = commands
        .iter()
        .find_map(|found| found.arguments_of("cd")?.first());
    let folder = project
        .repository_root()
        .join(below.map_or(".", String::as_str));
    folder.components().collect()
}
