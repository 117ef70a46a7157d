//! The script and the command that `sot` gives a project, and how it knows the command again.

use std::path::Path;

use super::script::{self, Command};
use crate::repo::project::{Project, REGISTRY};

const SCRIPT: &str = include_str!("../../../hooks/pre-commit");
/// The command in `SCRIPT`.
const COMMAND: &str = "sot verify --strict --staged";

pub fn script(project: &Project) -> String {
    let default_line = format!("registry={REGISTRY}\n");
    let own_line = format!("registry={}\n", quoted_registry(project));
    SCRIPT
        .replace("\r\n", "\n")
        .replace(COMMAND, &command(project))
        .replace(&default_line, &own_line)
}

/// Git starts hooks at the top of the repository, so a project below it is named.
pub fn command(project: &Project) -> String {
    let registry = quoted_registry(project);
    if registry == REGISTRY {
        return COMMAND.to_owned();
    }
    format!("{COMMAND} --registry={registry}")
}

/// The registry's path from the top of the repository, as one word for a shell.
fn quoted_registry(project: &Project) -> String {
    let path = project.prefix().child(&project.registry_path());
    // Quoting fails only for a NUL, which no path holds.
    shlex::try_quote(&path).unwrap_or_default().into_owned()
}

/// Whether a script that starts in `folder` runs `sot verify` on this project, and not on another
/// in the same repository.
pub fn is_run_by(project: &Project, text: &str, folder: &Path) -> bool {
    let commands = script::commands(text);
    commands
        .iter()
        .any(|command| verifies(project, command, folder))
}

fn verifies(project: &Project, command: &Command, folder: &Path) -> bool {
    let arguments = command.arguments_of("sot").unwrap_or_default();
    let has = |wanted: &str| arguments.iter().any(|word| word == wanted);
    if !has("verify") || has("help") || has("--help") {
        return false;
    }
    let named = script::option(arguments, "--registry").map(Path::new);
    let checked = Project::find_from(&folder.join(&command.folder), named);
    checked.is_ok_and(|checked| checked.registry == project.registry)
}
