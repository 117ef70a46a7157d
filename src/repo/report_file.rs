//! A file that the user named for a report.
//!
//! It may be only where no check looks: outside any repository, or where git ignores it. So a
//! report never replaces a tracked file, and no later run takes it for a change.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use super::disk;
use super::disk::atomic::{Access, Durability, Staged};
use super::git::Git;
use super::project::Project;
use crate::core::error::{Error, ErrorCode, Result};

const ELSEWHERE: &str = "name a file outside any repository, or one that git ignores";

#[derive(PartialEq)]
pub struct ReportFile {
    /// With every link in its folders resolved.
    path: PathBuf,
}

impl ReportFile {
    /// `proposal` is the file that the run will read, if there is one.
    pub fn at(project: &Project, typed: &Path, proposal: Option<&Path>) -> Result<Self> {
        let path = destination(typed)?;
        let is_this_file = |other: &Path| disk::real_path(other).is_ok_and(|real| real == path);
        if proposal.is_some_and(is_this_file) {
            return Err(refusal(typed, "it is the proposal that is to be checked"));
        }
        if is_this_file(&project.registry) {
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

fn destination(typed: &Path) -> Result<PathBuf> {
    let cannot_write = |cause| Error::io(format_args!("write {}", typed.display()), cause);
    if let Ok(found) = typed.symlink_metadata() {
        if !found.is_file() {
            return Err(refusal(typed, "it is a link, a folder or a device"));
        }
        return disk::real_path(typed).map_err(cannot_write);
    }
    let whole = std::path::absolute(typed).map_err(cannot_write)?;
    let (Some(folder), Some(name)) = (whole.parent(), whole.file_name()) else {
        return Err(refusal(typed, "it names no file"));
    };
    Ok(disk::real_path(folder).map_err(cannot_write)?.join(name))
}

/// Whatever the case, since the file system may ignore it.
fn is_among_records(path: &Path) -> bool {
    path.iter()
        .any(|name| name.eq_ignore_ascii_case(".sot") || name.eq_ignore_ascii_case(".git"))
}

/// Another work tree or repository has its own checks, and its own tracked files.
fn would_be_checked(project: &Project, path: &Path) -> bool {
    let folder = path.parent().unwrap_or(path);
    let Some(mut git) = Git::around(folder) else {
        return disk::real_path_inside(&project.root, folder).is_ok();
    };
    git.is_other = true;
    // `check-ignore` takes no literal pathspecs, so `./` keeps a leading colon from being magic.
    // It fails for a file that is tracked or not ignored, and a git that is broken says no as well.
    let mut name = OsString::from("./");
    name.push(path.file_name().unwrap_or_default());
    let options = ["--no-literal-pathspecs", "check-ignore", "--quiet", "--"];
    let mut arguments = Vec::from(options.map(OsString::from));
    arguments.push(name);
    git.run(&arguments).is_err()
}

fn refusal(typed: &Path, why: &str) -> Error {
    let message = format!("will not write a report to {}: {why}", typed.display());
    Error::new(ErrorCode::Refused, message, ELSEWHERE)
}
