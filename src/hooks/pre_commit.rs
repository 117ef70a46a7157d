//! Git's pre-commit hook.
//!
//! Git runs one file, which other tools want too. So a hook counts as `sot`'s only if it is exactly
//! the script that `sot` would write. Any other is never overwritten, edited or removed.

use std::path::Path;

use super::installation::{HookStatus, Installation};
use crate::core::error::{Error, ErrorCode, Result};
use crate::core::text;
use crate::repo::disk::{self, ReadError};
use crate::repo::project::{Project, REGISTRY};
use crate::repo::write::{Destination, Writer};

const NAME: &str = "pre-commit";
const SCRIPT: &str = include_str!("../../hooks/pre-commit");
/// The command in `SCRIPT`.
const COMMAND: &str = "sot verify --strict --staged";
const MAX_HOOK_BYTES: u64 = 1 << 20;

const NOT_EXECUTABLE: &str = "it is not executable, so git skips it; install it again";
const EDITED: &str = "it runs sot, but sot did not write it as it stands";
const SHARED: &str = "core.hooksPath is outside this repository, so others may share the hook; \
    it does nothing where there is no registry";

pub fn status(project: &Project) -> Result<Installation> {
    let git = project.require_git("the pre-commit hook")?;
    let mut hook = Installation {
        name: NAME,
        file: git.hooks_folder()?.join(NAME),
        status: HookStatus::Foreign,
        changed: false,
        advice: None,
    };
    let content = match disk::read(&hook.file, MAX_HOOK_BYTES) {
        Ok(bytes) => text::decode(&bytes).replace("\r\n", "\n"),
        Err(ReadError::Missing) => {
            hook.status = HookStatus::Absent;
            return Ok(hook);
        }
        // Something is there, such as a link. It cannot be shown to be ours, so it is left alone.
        Err(_) => return Ok(hook),
    };
    if content != script(project) {
        hook.advice = content.contains("sot verify").then_some(EDITED);
    } else if disk::is_executable(&hook.file) {
        hook.status = HookStatus::Installed;
    } else {
        hook.status = HookStatus::Partial;
        hook.advice = Some(NOT_EXECUTABLE);
    }
    Ok(hook)
}

pub fn install(project: &Project) -> Result<Installation> {
    let writer = Writer::lock(project)?;
    let hook = status(project)?;
    match hook.status {
        HookStatus::Installed => Ok(hook),
        HookStatus::Foreign => {
            let hint = format!("add this line to it: {}", command(project));
            Err(foreign_hook(&hook.file, &hint))
        }
        HookStatus::Absent | HookStatus::Partial => {
            writer.write(Destination::GitHook(&hook.file), script(project).as_bytes())?;
            Ok(Installation {
                status: HookStatus::Installed,
                changed: true,
                advice: is_outside_repository(project, &hook.file).then_some(SHARED),
                ..hook
            })
        }
    }
}

pub fn uninstall(project: &Project) -> Result<Installation> {
    let writer = Writer::lock(project)?;
    let hook = status(project)?;
    match hook.status {
        HookStatus::Absent => Ok(hook),
        HookStatus::Foreign => {
            let hint = "remove any `sot verify` line from it yourself";
            Err(foreign_hook(&hook.file, hint))
        }
        HookStatus::Installed | HookStatus::Partial => {
            writer.remove(Destination::GitHook(&hook.file))?;
            Ok(Installation {
                status: HookStatus::Absent,
                changed: true,
                advice: None,
                ..hook
            })
        }
    }
}

fn foreign_hook(file: &Path, hint: &str) -> Error {
    let file = file.display();
    let message = format!("{file} is someone else's hook, and was left alone");
    Error::new(ErrorCode::ForeignHook, message, hint)
}

fn is_outside_repository(project: &Project, file: &Path) -> bool {
    // A linked work tree shares the hooks of the main one, which lie outside its own root.
    let git = project.git.as_ref();
    let is_in_git_folder = git.is_some_and(|git| file.starts_with(git.common_folder()));
    !is_in_git_folder && !file.starts_with(project.repository_root())
}

fn script(project: &Project) -> String {
    let default_line = format!("registry={REGISTRY}\n");
    let own_line = format!("registry={}\n", quoted_registry(project));
    SCRIPT
        .replace("\r\n", "\n")
        .replace(COMMAND, &command(project))
        .replace(&default_line, &own_line)
}

/// Git starts hooks at the top of the repository, so a project below it is named.
fn command(project: &Project) -> String {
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
