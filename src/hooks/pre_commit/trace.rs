//! Follows a commit from git's hook to the file that runs `sot`, or would have to.

use std::path::{Path, PathBuf};

use super::{NAME, framework, husky, lefthook, own, script};
use crate::core::error::Result;
use crate::core::text;
use crate::core::wording::shell_word;
use crate::repo::disk::{self, ReadError};
use crate::repo::project::Project;

const MAX_BYTES: u64 = 1 << 20;

const NOT_EXECUTABLE: &str = "it is not executable, so git skips it; install it again";
const EDITED: &str = "it runs sot, but sot did not write it as it stands; it stops a commit only \
    if it gives --strict or --fail-on, and fails when sot does";
const SOME_COMMITS: &str = "its settings limit sot to some commits or files";

pub struct Trace {
    pub file: PathBuf,
    pub found: Found,
    pub advice: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Found {
    /// There is no file, and one that was written there would run.
    Nothing,
    OwnScript,
    /// It is not executable.
    IdleOwnScript,
    /// Someone else's file, which runs `sot`.
    Call,
    /// Someone else's file, by which a commit does not come to run `sot`.
    NoCall,
    /// Git looks for hooks in a folder that a manager has yet to generate.
    ManagerMissing,
}

/// On which commits a manager's settings run `sot`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Runs {
    Never,
    Sometimes,
    Always,
}

impl Trace {
    pub fn new(file: &Path, found: Found) -> Self {
        Self {
            file: file.to_owned(),
            found,
            advice: None,
        }
    }

    /// `addition` says what the settings need if they never run `sot`.
    pub fn of_settings(file: &Path, runs: Runs, addition: String) -> Self {
        match runs {
            Runs::Never => Self::new(file, Found::NoCall).advise(addition),
            Runs::Sometimes => Self::new(file, Found::Call).advise(SOME_COMMITS),
            Runs::Always => Self::new(file, Found::Call),
        }
    }

    pub fn advise(self, advice: impl Into<String>) -> Self {
        Self {
            advice: Some(advice.into()),
            ..self
        }
    }

    pub fn runs_sot(&self) -> bool {
        matches!(self.found, Found::OwnScript | Found::Call)
    }
}

pub fn from_git(project: &Project, hook: &Path) -> Trace {
    let trace = executable(project, hook);
    let is_free = matches!(trace.found, Found::Nothing | Found::OwnScript);
    if !is_free || trace.file != hook {
        return trace;
    }
    if let Some(missing) = husky::not_generated(&trace) {
        return missing;
    }
    match idle_manager(project, hook) {
        Some(advice) => trace.advise(advice),
        None => trace,
    }
}

/// Advice about a manager that the repository has settings for, but that git does not call.
fn idle_manager(project: &Project, hook: &Path) -> Option<String> {
    let (file, command) = husky::configured(project)
        .or_else(|| lefthook::configured(project))
        .or_else(|| framework::configured(project))?;
    (file != hook).then(|| {
        format!(
            "{} does not run in this clone; to have it run, use `{command}`, and then \
             `sot hooks install pre-commit`",
            shown(&file)
        )
    })
}

/// A file that is started as a program, and so skipped unless it is executable.
pub fn executable(project: &Project, file: &Path) -> Trace {
    let trace = shell_script(project, file);
    if disk::is_executable(file) || read(file).is_err() {
        return trace;
    }
    if trace.found == Found::OwnScript && trace.file == file {
        return Trace::new(file, Found::IdleOwnScript).advise(NOT_EXECUTABLE);
    }
    let word = shell_word(&shown(file));
    let mut advice = format!("it is not executable, so git skips it; run `chmod +x {word}`");
    if trace.found == Found::NoCall {
        advice.extend(trace.advice.map(|next| format!(", and {next}")));
    }
    Trace::new(file, Found::NoCall).advise(advice)
}

/// A file that is handed to a shell.
pub fn shell_script(project: &Project, file: &Path) -> Trace {
    let is_link = disk::is_link(file);
    let text = match read(file) {
        Ok(text) => text,
        Err(ReadError::Missing) if !is_link => return Trace::new(file, Found::Nothing),
        // It cannot be shown to be ours, so it is left alone.
        Err(cause) => {
            let advice = format!("it cannot be read, since {cause}; mend it or remove it");
            return Trace::new(file, Found::NoCall).advise(advice);
        }
    };
    if text == own::script(project) && !is_link {
        return Trace::new(file, Found::OwnScript);
    }
    if own::is_run_by(project, &text, project.repository_root()) {
        return Trace::new(file, Found::Call).advise(EDITED);
    }
    match manager(project, file, &text) {
        Ok(Some(trace)) => trace,
        Ok(None) => Trace::new(file, Found::NoCall).advise(format!(
            "add this line to {}, above any `exec` or `exit`:\n{} || exit 1",
            shown(file),
            own::command(project)
        )),
        Err(error) => Trace::new(file, Found::NoCall).advise(error.to_string()),
    }
}

/// Where the script leads, if it hands over to managers: to one that runs `sot`, or to the first.
fn manager(project: &Project, file: &Path, text: &str) -> Result<Option<Trace>> {
    let commands = script::commands(text);
    // The hook that a manager set aside cannot lead back to itself.
    let legacy = file.ends_with(NAME).then(|| file.with_extension("legacy"));
    let traces = [
        husky::follow(project, file, text, &commands)?,
        lefthook::follow(project, &commands)?,
        framework::follow(project, text, &commands, legacy.as_deref())?,
    ];
    let traces = traces.into_iter().flatten();
    Ok(traces.min_by_key(|trace| !trace.runs_sot()))
}

/// Links are followed wherever they lead, as git and the managers follow them.
pub fn read(file: &Path) -> Result<String, ReadError> {
    let bytes = disk::read_inside(Path::new(""), file, MAX_BYTES)?;
    Ok(text::decode(&bytes).replace("\r\n", "\n"))
}

pub fn exists(file: &Path) -> bool {
    read(file) != Err(ReadError::Missing)
}

pub fn shown(file: &Path) -> String {
    file.display().to_string()
}
