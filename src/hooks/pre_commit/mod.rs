//! Git's pre-commit hook.
//!
//! Git runs one file, which other tools want too. So a file counts as `sot`'s only if it is exactly
//! the script that `sot` would write (`own`). Any other is never overwritten, edited or removed.
//!
//! That file often hands over to a manager of hooks. `trace` follows a commit from git's hook,
//! through `script`s and the `config` of `husky`, `lefthook` or the pre-commit `framework`, to the
//! file that runs `sot` or would have to. Nothing is run to find that out.

mod config;
mod framework;
mod husky;
mod lefthook;
mod own;
mod script;
mod trace;

use std::path::Path;

use self::trace::{Found, Trace, shown};
use super::installation::{HookStatus, Installation};
use crate::core::error::{Error, ErrorCode, Result};
use crate::repo::project::Project;
use crate::repo::write::{Destination, Writer};

const NAME: &str = "pre-commit";

const SHARED: &str = "core.hooksPath is outside this repository, so others may share the hook; \
    it does nothing where there is no registry";

pub fn status(project: &Project) -> Result<Installation> {
    Ok(report(follow_commit(project)?, false))
}

pub fn install(project: &Project) -> Result<Installation> {
    let writer = Writer::lock(project)?;
    let trace = follow_commit(project)?;
    match trace.found {
        Found::OwnScript | Found::Call => Ok(report(trace, false)),
        Found::NoCall => Err(foreign_hook(&trace.file, trace.advice.unwrap_or_default())),
        Found::ManagerMissing => {
            let message = format!("git would not run {}", shown(&trace.file));
            let hint = trace.advice.unwrap_or_default();
            Err(Error::new(ErrorCode::ForeignHook, message, hint))
        }
        Found::Nothing | Found::IdleOwnScript => {
            let script = own::script(project);
            writer.write(Destination::GitHook(&trace.file), script.as_bytes())?;
            let mut written = follow_commit(project)?;
            if is_outside_repository(project, &written.file) {
                written.advice = Some(SHARED.to_owned());
            }
            Ok(report(written, true))
        }
    }
}

pub fn uninstall(project: &Project) -> Result<Installation> {
    let writer = Writer::lock(project)?;
    let trace = follow_commit(project)?;
    match trace.found {
        Found::Nothing | Found::ManagerMissing => Ok(report(trace, false)),
        Found::Call | Found::NoCall => {
            let hint = "remove any `sot verify` line from it yourself";
            Err(foreign_hook(&trace.file, hint.to_owned()))
        }
        Found::OwnScript | Found::IdleOwnScript => {
            writer.remove(Destination::GitHook(&trace.file))?;
            // A manager that ran the script may also run `sot` from its own settings.
            let left = follow_commit(project)?;
            if left.runs_sot() {
                return Ok(report(left, true));
            }
            Ok(report(Trace::new(&trace.file, Found::Nothing), true))
        }
    }
}

fn follow_commit(project: &Project) -> Result<Trace> {
    let git = project.require_git("the pre-commit hook")?;
    let folder = git.hooks_folder()?;
    Ok(trace::from_git(project, &folder.join(NAME)))
}

fn report(trace: Trace, changed: bool) -> Installation {
    let status = match trace.found {
        Found::OwnScript | Found::Call => HookStatus::Installed,
        Found::Nothing | Found::ManagerMissing => HookStatus::Absent,
        Found::IdleOwnScript => HookStatus::Partial,
        Found::NoCall => HookStatus::Foreign,
    };
    Installation {
        name: NAME,
        file: trace.file,
        status,
        changed,
        advice: trace.advice,
    }
}

fn foreign_hook(file: &Path, hint: String) -> Error {
    let message = format!("{} is someone else's hook, and was left alone", shown(file));
    Error::new(ErrorCode::ForeignHook, message, hint)
}

fn is_outside_repository(project: &Project, file: &Path) -> bool {
    // A linked work tree shares the hooks of the main one, which lie outside its own root.
    let git = project.git.as_ref();
    let is_in_git_folder = git.is_some_and(|git| file.starts_with(git.common_folder()));
    !is_in_git_folder && !file.starts_with(project.repository_root())
}
