//! Questions about files of the work tree that only git can answer.

use std::collections::HashSet;
use std::ffi::OsString;

use super::repository::{Git, records};
use crate::core::error::{Error, Result};
use crate::core::path::{RepoPath, name_to_bytes};
use crate::repo::disk::{self, MAX_REGISTRY_BYTES, ReadError};

impl Git {
    /// A tracked file that a sparse checkout left off the disk. `Missing` if it is no such file.
    pub(in crate::repo) fn read_outside_sparse_checkout(
        &self,
        path: &str,
    ) -> Result<Vec<u8>, ReadError> {
        // `-t` tags what is left out with an `S`.
        if !self.may_be_sparse() || !self.list_file(&["-t"], path)?.starts_with(b"S") {
            return Err(ReadError::Missing);
        }
        match self.read_object(&format!(":./{path}"), MAX_REGISTRY_BYTES) {
            Err(ReadError::Missing | ReadError::Failed(_)) => {
                let folder = path.rsplit_once('/').map_or(".", |(folder, _)| folder);
                Err(ReadError::Failed(format!(
                    "it is outside the sparse checkout and was never fetched; \
                     run `git sparse-checkout add {folder}`"
                )))
            }
            result => result,
        }
    }

    /// For a folder, or a file that the snapshot's own rules do not reach.
    pub(in crate::repo) fn ignores(&self, path: &str) -> Result<bool, ReadError> {
        let listed = self.list_file(&["--others", "--ignored", "--exclude-standard"], path)?;
        Ok(!listed.is_empty())
    }

    /// Whether a folder is on disk, or was only left off it by a sparse checkout. Its path is from
    /// the top of the repository.
    pub(in crate::repo) fn still_has(&self, folder: &RepoPath) -> Result<bool> {
        if disk::join(&self.top, folder).is_dir() {
            return Ok(true);
        }
        if !self.may_be_sparse() {
            return Ok(false);
        }
        let listed = self
            .list_file(&["-t"], &folder.relative_to(&self.prefix))
            .map_err(|cause| Error::io(format_args!("list {folder}"), cause))?;
        Ok(listed.starts_with(b"S"))
    }

    fn list_file(&self, options: &[&str], path: &str) -> Result<Vec<u8>, ReadError> {
        let mut arguments = vec![OsString::from("ls-files")];
        arguments.extend(options.iter().map(OsString::from));
        arguments.extend(["--".into(), disk::os_name(path)]);
        self.run(&arguments)
            .map_err(|error| ReadError::Failed(error.to_string()))
    }

    /// Those of `paths` that Git LFS stores.
    pub(in crate::repo) fn stored_in_lfs(&self, paths: &[&RepoPath]) -> Result<HashSet<RepoPath>> {
        let mut input = Vec::new();
        for path in paths {
            input.extend_from_slice(&name_to_bytes(path));
            input.push(0);
        }
        let output = self.run_with_input(&["check-attr", "-z", "--stdin", "filter"], &input)?;
        let fields: Vec<&[u8]> = records(&output).collect();
        let mut stored = HashSet::new();
        for [path, _attribute, value] in fields.as_chunks().0 {
            if *value == b"lfs" {
                stored.insert(RepoPath::from_bytes(path));
            }
        }
        Ok(stored)
    }
}
