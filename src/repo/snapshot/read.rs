//! Reading a file of a snapshot by its path. The answer is present, absent or unavailable, and it
//! is the same as a fresh clone would give: a file that git ignores is absent.

use super::file::{File, Kind};
use super::listing::{Snapshot, View};
use super::locate::{Located, MAX_LINKS, same_name};
use super::tracked;
use crate::core::path::{RepoPath, name_from_bytes};
use crate::repo::disk::{self, MAX_BYTES, ReadError};
use crate::repo::git::Git;

impl Snapshot<'_> {
    /// A regular file's bytes, by its real path.
    pub fn read(&self, path: &RepoPath) -> Result<Vec<u8>, ReadError> {
        match self.file(path) {
            Some(file) if file.kind == Kind::Link => return Err(ReadError::Link),
            Some(file) => return self.content(file),
            None => {}
        }
        match self.locate(path) {
            Located::Missing => Err(ReadError::Missing),
            Located::Unlisted(real) if real == *path => self.read_unlisted(path),
            Located::Folder(real) if real == *path => Err(ReadError::NotAFile),
            Located::File(file) if file.kind == Kind::Submodule => Err(ReadError::Failed(
                "it is inside a submodule, whose files sot does not read".into(),
            )),
            Located::File(file) if file.kind == Kind::Unreadable || same_name(&file.path, path) => {
                self.content(file)
            }
            // It is somewhere else than its path says.
            _ => Err(ReadError::Link),
        }
    }

    /// Like [`Self::read`], through links that stay inside the project.
    pub fn read_through_links(&self, path: &RepoPath) -> Result<Vec<u8>, ReadError> {
        match self.locate(path) {
            Located::File(file) if file.kind != Kind::Submodule => self.content(file),
            Located::Unlisted(real) => self.read_unlisted(&real),
            _ => self.read(path),
        }
    }

    /// Whether a file or folder is on this disk and in no clone.
    pub fn is_ignored(&self, path: &RepoPath) -> bool {
        let is_untracked = match self.locate(path) {
            Located::Unlisted(_) => true,
            // The registry is listed even if git ignores it.
            Located::File(file) => file.object.is_none(),
            _ => false,
        };
        let Some(git) = self.project.git.as_ref().filter(|_| is_untracked) else {
            return false;
        };
        // If git cannot say, the file is doubted.
        git.ignores(path).unwrap_or(true)
    }

    /// What is on disk but not listed. Unless git ignores it, it was only left out as litter or by
    /// `exclude:`, and `git add -A` would give it to every clone.
    fn read_unlisted(&self, path: &RepoPath) -> Result<Vec<u8>, ReadError> {
        let on_disk = disk::join(&self.project.root, path);
        let is_folder = on_disk.symlink_metadata().is_ok_and(|found| found.is_dir());
        if is_folder {
            return Err(ReadError::NotAFile);
        }
        // Outside git there are no clones to agree with, and no way to track an ignored file.
        if self.project.git.is_none() || !self.ignores.cover_file(path)? {
            return disk::read_inside(&self.project.root, &on_disk, MAX_BYTES);
        }
        match self.cut_short {
            // It may be a tracked file that the listing never reached.
            Some(limit) => Err(ReadError::Failed(format!(
                "the listing of files was cut short by {limit}"
            ))),
            None => Err(ReadError::Ignored),
        }
    }

    /// A file by its path from the top of the repository, which may be above the project.
    pub fn read_from_top(&self, path: &RepoPath) -> Result<Vec<u8>, ReadError> {
        let git = match &self.project.git {
            Some(git) if !git.prefix.is_root() => git,
            _ => return self.read_through_links(path),
        };
        if self.view != View::WorkTree {
            return self.read_tracked_from_top(git, path.clone());
        }
        let from_project = path.relative_to(&git.prefix);
        match self.project.read_from_top(path) {
            Err(ReadError::Missing) => git.read_outside_sparse_checkout(&from_project),
            Ok(_) if git.ignores(&from_project)? => Err(ReadError::Ignored),
            result => result,
        }
    }

    /// Lists the file before it reads it, since only a listing tells a path that is not there from
    /// a blob that was never fetched.
    fn read_tracked_from_top(&self, git: &Git, mut path: RepoPath) -> Result<Vec<u8>, ReadError> {
        for _ in 0..MAX_LINKS {
            let file = self.tracked_file(git, &path.relative_to(&git.prefix))?;
            let content = self.content(&file)?;
            match file.kind {
                Kind::Link => {
                    let target = path.parent().join(&name_from_bytes(&content));
                    path = target.ok_or(ReadError::Link)?;
                }
                Kind::Submodule => return Err(ReadError::NotAFile),
                Kind::Regular | Kind::Unreadable => return Ok(content),
            }
        }
        Err(ReadError::Link)
    }

    /// `path` is from the project, and may start with `../`.
    fn tracked_file(&self, git: &Git, path: &str) -> Result<File, ReadError> {
        let listed = match &self.view {
            View::Commit(id) => tracked::committed(git, id, &[path]),
            View::Index | View::WorkTree => tracked::staged(git, &[path]),
        };
        let files = listed.map_err(|error| ReadError::Failed(error.message))?;
        if files.is_empty() {
            return Err(ReadError::Missing);
        }
        // What is listed under other names lies inside it.
        let file = files.into_iter().find(|file| file.path.as_str() == path);
        file.ok_or(ReadError::NotAFile)
    }
}
