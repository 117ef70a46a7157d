//! The folder of a static site.
//!
//! A new site is written beside the old one, and takes its place only when it is whole. Each site
//! lists its files, so a folder that holds anything else is known not to be sot's to replace.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::{env, fs, io};

use tempfile::TempDir;

use super::disk::{self, atomic::UNFINISHED};
use crate::core::error::{Error, ErrorCode, Result};

const FILE_LIST: &str = ".sot-site";
/// A file manager leaves these in any folder that it shows.
const LITTER: [&str; 2] = [".DS_Store", "Thumbs.db"];

/// A folder that a site may be written to.
pub struct SiteFolder {
    path: PathBuf,
}

/// A site that is being written. Dropping it leaves the old one.
pub struct StagedSite {
    destination: SiteFolder,
    scratch: TempDir,
    files: Mutex<BTreeSet<String>>,
}

impl SiteFolder {
    pub fn at(typed: &Path) -> Result<Self> {
        // A link keeps pointing at the site, since it is its target that is replaced.
        let path = disk::real_path(typed).or_else(|_| std::path::absolute(typed));
        let path = path.map_err(|cause| cannot("find", typed, &cause))?;
        let folder = Self { path };
        folder.check_is_ours()?;
        Ok(folder)
    }

    pub fn stage(self) -> Result<StagedSite> {
        let parent = self.path.parent().unwrap_or(&self.path);
        let scratch = fs::create_dir_all(parent)
            .and_then(|()| TempDir::with_prefix_in(UNFINISHED, parent))
            .map_err(|cause| cannot("write in", parent, &cause))?;
        Ok(StagedSite {
            destination: self,
            scratch,
            files: Mutex::default(),
        })
    }

    fn check_is_ours(&self) -> Result<()> {
        if self.path.symlink_metadata().is_err() {
            return Ok(());
        }
        if !self.path.is_dir() {
            return Err(self.refusal("it is not a folder"));
        }
        if env::current_dir().is_ok_and(|here| here.starts_with(&self.path)) {
            return Err(self.refusal("this command runs inside it"));
        }
        // With no list, every file is somebody else's.
        let list = fs::read_to_string(self.path.join(FILE_LIST)).unwrap_or_default();
        let ours: BTreeSet<&str> = list.lines().collect();
        let found = first_other_file(&self.path, "", &ours);
        match found.map_err(|cause| cannot("read", &self.path, &cause))? {
            Some(file) => Err(self.refusal(&format!("sot did not write `{file}` there"))),
            None => Ok(()),
        }
    }

    fn refusal(&self, reason: &str) -> Error {
        Error::new(
            ErrorCode::Refused,
            format!("will not replace {}: {reason}", self.path.display()),
            "give --out a new or empty folder, or one that holds only an earlier site",
        )
    }
}

impl StagedSite {
    /// `name` is a path from the top of the site.
    pub fn write(&self, name: &str, content: &[u8]) -> Result<()> {
        let path = disk::join(&self.new_site(), name);
        let written = fs::write(&path, content).or_else(|_| {
            fs::create_dir_all(path.parent().unwrap_or(&path))?;
            fs::write(&path, content)
        });
        written.map_err(|cause| cannot("write", &self.destination.path.join(name), &cause))?;
        let mut files = self.files.lock().unwrap_or_else(PoisonError::into_inner);
        files.insert(name.to_owned());
        Ok(())
    }

    pub fn put_in_place(self) -> Result<()> {
        self.write(FILE_LIST, self.file_list().as_bytes())?;
        // Something may have been put there while the sources were being read.
        self.destination.check_is_ours()?;
        let path = &self.destination.path;
        let old_site = self.scratch.path().join("old");
        let has_old_site = path.exists();
        if has_old_site {
            fs::rename(path, &old_site).map_err(|cause| cannot("replace", path, &cause))?;
        }
        let Err(cause) = fs::rename(self.new_site(), path) else {
            return Ok(());
        };
        let error = cannot("replace", path, &cause);
        if has_old_site && fs::rename(&old_site, path).is_err() {
            let _ = self.scratch.keep();
            return Err(error.or(&format!("take the old site from {}", old_site.display())));
        }
        Err(error)
    }

    fn new_site(&self) -> PathBuf {
        self.scratch.path().join("new")
    }

    fn file_list(&self) -> String {
        let files = self.files.lock().unwrap_or_else(PoisonError::into_inner);
        let names = files.iter().map(String::as_str).chain([FILE_LIST]);
        names.flat_map(|name| [name, "\n"]).collect()
    }
}

/// `prefix` is the way to `folder` from the top of the site. No link is followed.
fn first_other_file(
    folder: &Path,
    prefix: &str,
    ours: &BTreeSet<&str>,
) -> io::Result<Option<String>> {
    for item in fs::read_dir(folder)? {
        let item = item?;
        let name = item.file_name().to_string_lossy().into_owned();
        let path = format!("{prefix}{name}");
        if item.file_type()?.is_dir() && !ours.is_empty() {
            if let Some(other) = first_other_file(&item.path(), &format!("{path}/"), ours)? {
                return Ok(Some(other));
            }
        } else if !ours.contains(&*path) && !LITTER.contains(&&*name) {
            return Ok(Some(path));
        }
    }
    Ok(None)
}

fn cannot(verb: &str, path: &Path, cause: &io::Error) -> Error {
    Error::io(format_args!("{verb} {}", path.display()), cause)
}
