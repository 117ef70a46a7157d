//! Writes a project's own files. It takes named destinations, and the registry is not one of them.
//! Only a site and a report go where the user says: see `site` and `report_file`.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use super::disk;
pub use super::disk::atomic::Durability;
use super::disk::atomic::{Access, Staged, UNFINISHED};
use super::project::Project;
use crate::core::error::{Error, ErrorCode, Result};
use crate::core::path::RepoPath;

pub const DRAFT: &str = ".sot/registry.proposed.yaml";
pub const PATCH: &str = ".sot/registry.patch";
pub const CONFIRMED: &str = ".sot/confirmed";

#[derive(Clone, Copy)]
pub enum Destination<'a> {
    Draft,
    /// A diff against the registry, for a person to apply.
    Patch,
    /// A record below `.sot/confirmed/`.
    Confirmation(&'a RepoPath),
    /// A coding agent's settings file.
    AgentSettings(&'a RepoPath),
    Sidecar(&'a RepoPath),
    /// A page of a vault, or an ingest.
    Document(&'a RepoPath),
    /// A git hook, which lives wherever git says.
    GitHook(&'a Path),
}

impl Destination<'_> {
    fn access(self) -> Access {
        match self {
            Self::Draft | Self::Patch => Access::Private,
            Self::GitHook(_) => Access::Executable,
            _ => Access::Shared,
        }
    }
}

/// Holds the project's lock for as long as it lives. Take it before reading what will be rewritten.
pub struct Writer<'p> {
    project: &'p Project,
    _lock: File,
}

impl<'p> Writer<'p> {
    pub fn lock(project: &'p Project) -> Result<Self> {
        // Locking the folder itself leaves no file behind, and holds across users with different
        // state folders. Not every file system allows it.
        let lock = match File::open(&project.root) {
            Ok(folder) if folder.lock().is_ok() => folder,
            _ => project.state.part("writer").lock()?,
        };
        Ok(Self {
            project,
            _lock: lock,
        })
    }

    pub fn write(&self, destination: Destination<'_>, bytes: &[u8]) -> Result<()> {
        self.write_all(&[(destination, Some(bytes))])
    }

    pub fn remove(&self, destination: Destination<'_>) -> Result<()> {
        self.write_all(&[(destination, None)])
    }

    /// Nothing is replaced until every new file is on disk. `None` removes a file. Removals come
    /// last, so that a move that is interrupted leaves a copy rather than nothing.
    pub fn write_all(&self, changes: &[(Destination<'_>, Option<&[u8]>)]) -> Result<()> {
        let mut paths = Vec::new();
        for (destination, _) in changes {
            paths.push(self.path_of(*destination)?);
        }
        let mut staged = Vec::new();
        let mut removed = Vec::new();
        for (path, (destination, content)) in paths.iter().zip(changes) {
            match content {
                Some(bytes) => {
                    let file = stage(path, bytes, destination.access());
                    staged.push(file.map_err(|cause| cannot("write", path, &cause))?);
                }
                None => removed.push(path),
            }
        }
        for file in staged {
            let path = file.destination;
            file.put_in_place()
                .map_err(|cause| cannot("write", path, &cause))?;
        }
        for path in removed {
            fs::remove_file(path).map_err(|cause| cannot("remove", path, &cause))?;
        }
        Ok(())
    }

    pub fn exists(&self, destination: Destination<'_>) -> Result<bool> {
        Ok(self.path_of(destination)?.exists())
    }

    fn path_of(&self, destination: Destination<'_>) -> Result<PathBuf> {
        let path = match destination {
            Destination::Draft => self.without_links(&RepoPath::known(DRAFT))?,
            Destination::Patch => self.without_links(&RepoPath::known(PATCH))?,
            Destination::Confirmation(path)
            | Destination::AgentSettings(path)
            | Destination::Sidecar(path)
            | Destination::Document(path) => self.without_links(path)?,
            Destination::GitHook(path) => path.to_owned(),
        };
        if self.is_registry(&path) {
            let message = format!(
                "{} is the registry, which only a person writes",
                path.display()
            );
            return Err(Error::new(ErrorCode::Refused, message, "name another file"));
        }
        Ok(path)
    }

    /// This project's registry, whatever it is called, or any other project's.
    fn is_registry(&self, path: &Path) -> bool {
        let is_in_sot_folder = path.parent().is_some_and(|folder| is_named(folder, ".sot"));
        (is_in_sot_folder && is_named(path, "registry.yaml"))
            || disk::real_path(&self.project.registry).is_ok_and(|registry| registry == path)
    }

    fn without_links(&self, path: &RepoPath) -> Result<PathBuf> {
        for step in path.ancestors() {
            if disk::join(&self.project.root, step).is_symlink() {
                return Err(Error::new(
                    ErrorCode::Refused,
                    format!("will not write `{path}`: `{step}` is a symbolic link"),
                    "replace the link with a real file or folder",
                ));
            }
        }
        Ok(disk::join(&self.project.root, path))
    }
}

/// Whatever the case, since the file system may ignore it.
fn is_named(path: &Path, wanted: &str) -> bool {
    path.file_name()
        .is_some_and(|name| name.eq_ignore_ascii_case(wanted))
}

fn cannot(verb: &str, path: &Path, cause: &io::Error) -> Error {
    Error::io(format_args!("{verb} {}", path.display()), cause)
}

fn stage<'p>(path: &'p Path, bytes: &[u8], access: Access) -> io::Result<Staged<'p>> {
    if let Some(folder) = path.parent() {
        fs::create_dir_all(folder)?;
        sweep_once(folder);
    }
    Staged::write(path, &[bytes], access, Durability::Synced)
}

/// Removes what a killed run left in a folder, the first time that this process writes there.
/// Hold the lock. Leftovers count for nothing, so it does not matter if some stay.
fn sweep_once(folder: &Path) {
    static SWEPT: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());
    let mut swept = SWEPT.lock().unwrap_or_else(PoisonError::into_inner);
    if !swept.insert(folder.to_owned()) {
        return;
    }
    let Ok(entries) = fs::read_dir(folder) else {
        return;
    };
    for entry in entries.flatten() {
        if entry.file_name().to_string_lossy().starts_with(UNFINISHED) {
            let _ = fs::remove_file(entry.path());
        }
    }
}
