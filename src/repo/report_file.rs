//! A file that the user named for a report.
//!
//! It may be only where no check looks: outside the repository, or where git ignores it. So a
//! report never replaces a tracked file, and no later run takes it for a change.

use std::fs;
use std::path::{Path, PathBuf};

use super::disk;
use super::disk::atomic::{Access, Durability, Staged};
use super::project::Project;
use crate::core::error::{Error, ErrorCode, Result};

const ELSEWHERE: &str = "name a file outside the repository, or one that git ignores";

#[derive(PartialEq)]
pub struct ReportFile {
    /// With every link in its folders resolved.
    path: PathBuf,
}

impl ReportFile {
    pub fn at(project: &Project, typed: &Path) -> Result<Self> {
        let path = real_path(typed)?;
        if fs::canonicalize(&project.registry).is_ok_and(|registry| registry == path) {
            return Err(refusal(
                typed,
                "it is the registry, which only a person writes",
            ));
        }
        if is_among_records(&path) {
            return Err(refusal(typed, "`.sot` and `.git` are not for reports"));
        }
        if would_be_checked(project, &path) {
            return Err(refusal(typed, "it would count as a change to the project"));
        }
        Ok(Self { path })
    }

    pub fn write(&self, text: &str) -> Result<()> {
        Staged::write(
            &self.path,
            &[text.as_bytes()],
            Access::Shared,
            Durability::Cache,
        )
        .and_then(Staged::put_in_place)
        .map_err(|cause| Error::io(format_args!("write {}", self.path.display()), cause))
    }

    /// Removes an earlier run's report, so that it cannot pass for that of a run that fails.
    pub fn clear(&self) -> Result<()> {
        if !self.path.exists() {
            return Ok(());
        }
        fs::remove_file(&self.path)
            .map_err(|cause| Error::io(format_args!("replace {}", self.path.display()), cause))
    }
}

fn real_path(typed: &Path) -> Result<PathBuf> {
    let cannot_write = |cause| Error::io(format_args!("write {}", typed.display()), cause);
    if let Ok(found) = typed.symlink_metadata() {
        if !found.is_file() {
            return Err(refusal(typed, "it is a link, a folder or a device"));
        }
        return typed.canonicalize().map_err(cannot_write);
    }
    let whole = std::path::absolute(typed).map_err(cannot_write)?;
    let (Some(folder), Some(name)) = (whole.parent(), whole.file_name()) else {
        return Err(refusal(typed, "it names no file"));
    };
    Ok(folder.canonicalize().map_err(cannot_write)?.join(name))
}

/// Whatever the case, since the file system may ignore it.
fn is_among_records(path: &Path) -> bool {
    path.iter()
        .any(|name| name.eq_ignore_ascii_case(".sot") || name.eq_ignore_ascii_case(".git"))
}

fn would_be_checked(project: &Project, path: &Path) -> bool {
    let Some(inside) = disk::within(project.repository_root(), path) else {
        return false;
    };
    let Some(git) = &project.git else {
        return true;
    };
    // `check-ignore` takes no literal pathspecs, so `./` keeps a leading colon from being magic.
    // It fails for a file that is tracked or not ignored, and a git that is broken says no as well.
    let from_project = disk::os_name(&format!("./{}", inside.relative_to(&git.prefix)));
    let options = ["--no-literal-pathspecs", "check-ignore", "--quiet", "--"];
    let mut arguments = Vec::from(options.map(std::ffi::OsString::from));
    arguments.push(from_project);
    git.run(&arguments).is_err()
}

fn refusal(typed: &Path, why: &str) -> Error {
    let message = format!("will not write a report to {}: {why}", typed.display());
    Error::new(ErrorCode::Refused, message, ELSEWHERE)
}
