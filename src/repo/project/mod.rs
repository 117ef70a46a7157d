//! Which project a command is about: the folder that holds the nearest `.sot/`. Finding it starts
//! no process, since a hook may have only milliseconds.

mod name;
mod past;
pub mod remote;

use std::path::{Path, PathBuf};
use std::time::Duration;

use chrono::DateTime;

pub use self::past::Predecessor;
use super::clock;
use super::disk::{self, MAX_REGISTRY_BYTES, ReadError};
use super::git::Git;
use super::state::State;
use crate::core::error::{Error, ErrorCode, Result};
use crate::core::path::RepoPath;
use crate::core::wording;

pub const REGISTRY: &str = ".sot/registry.yaml";
const RECORDS: [&str; 3] = [".sot/confirmed", ".sot/claims", ".sot/DOCOWNERS"];
pub const IGNORED_RECORDS: &str = "git ignores records in .sot/, so they do not count; see the rule \
    with `git check-ignore -v .sot/* .sot/*/*`, and remove it or add `!.sot/` after it";

pub struct Project {
    pub root: PathBuf,
    pub registry: PathBuf,
    /// A registry outside any `.sot/`: its locations start from its own folder, and nothing is
    /// discovered.
    pub flat: bool,
    pub git: Option<Git>,
    pub state: State,
    working_folder: PathBuf,
    named_by_user: bool,
}

impl Project {
    pub fn find(registry: Option<&Path>) -> Result<Self> {
        Self::find_from(Path::new("."), registry)
    }

    pub fn find_from(folder: &Path, named: Option<&Path>) -> Result<Self> {
        let working_folder = disk::real_path(folder)
            .map_err(|cause| Error::io(format_args!("enter {}", folder.display()), cause))?;
        let registry = match named.map(|path| real_parent(&working_folder.join(path))) {
            Some(folder) if folder.is_dir() && is_sot_folder(&folder) => {
                folder.join("registry.yaml")
            }
            Some(folder) if folder.join(REGISTRY).is_file() => {
                disk::real_path(&folder).unwrap_or(folder).join(REGISTRY)
            }
            Some(file) => file,
            None => nearest_root(&working_folder).join(REGISTRY),
        };
        let home = registry.parent().unwrap_or(&working_folder);
        let flat = !is_sot_folder(home);
        let root = if flat {
            home
        } else {
            home.parent().unwrap_or(home)
        }
        .to_owned();
        Ok(Self {
            git: Git::around(&root),
            state: State::of_checkout(&registry),
            root,
            registry,
            flat,
            working_folder,
            named_by_user: named.is_some(),
        })
    }

    /// The whole of a repository other than the one that sot was started in.
    pub fn other_repository(folder: &Path) -> Result<Self> {
        let top = Self::find_from(folder, None)?.repository_root().to_owned();
        Self::other_at(&top, &RepoPath::root())
    }

    /// The project in a folder of another repository.
    pub fn other_at(top: &Path, folder: &RepoPath) -> Result<Self> {
        // `top` may be relative, and what is named here is looked for from it.
        let registry = disk::join(Path::new(""), &folder.child(REGISTRY));
        let mut project = Self::find_from(top, Some(&registry))?;
        project.named_by_user = false;
        project.git.iter_mut().for_each(|git| git.is_other = true);
        Ok(project)
    }

    /// The project whose top is `path`, or `None` if that is no folder. The folders above it are
    /// not tried: an empty checkout must not be taken for the project that it lies in.
    pub fn at(path: &Path) -> Result<Option<Self>> {
        if !path.is_dir() {
            return Ok(None);
        }
        let mut project = Self::find_from(path, None)?;
        if project.root != project.working_folder {
            let message = format!("{} has no {REGISTRY}", path.display());
            let hint = "name the folder that holds `.sot/`, or a file of `sot catalog export`";
            return Err(Error::new(ErrorCode::NoRegistry, message, hint));
        }
        project.git.iter_mut().for_each(|git| git.is_other = true);
        Ok(Some(project))
    }

    /// The registry's path from the project root.
    pub fn registry_path(&self) -> RepoPath {
        disk::within(&self.root, &self.registry).unwrap_or_else(|| RepoPath::known(REGISTRY))
    }

    pub fn read_registry(&self) -> Result<Vec<u8>, ReadError> {
        let on_disk = if self.named_by_user {
            disk::read_named(&self.registry, MAX_REGISTRY_BYTES)
        } else {
            disk::read_inside(self.repository_root(), &self.registry, MAX_REGISTRY_BYTES)
        };
        match (on_disk, &self.git) {
            (Err(ReadError::Missing), Some(git)) => {
                git.read_outside_sparse_checkout(&self.registry_path())
            }
            (result, _) => result,
        }
    }

    /// One file of the work tree, without listing any.
    pub fn read(&self, path: &RepoPath) -> Result<Vec<u8>, ReadError> {
        disk::read_inside(&self.root, &disk::join(&self.root, path), disk::MAX_BYTES)
    }

    pub fn read_from_top(&self, path: &RepoPath) -> Result<Vec<u8>, ReadError> {
        disk::read_inside(
            self.repository_root(),
            &disk::join(self.repository_root(), path),
            disk::MAX_BYTES,
        )
    }

    pub fn repository_root(&self) -> &Path {
        self.git.as_ref().map_or(&self.root, |git| &git.top)
    }

    /// The project's folder, seen from the top of the repository.
    pub fn prefix(&self) -> RepoPath {
        self.git
            .as_ref()
            .map(|git| git.prefix.clone())
            .unwrap_or_default()
    }

    /// It is an error if the project is in a repository that git refuses to read.
    pub fn require_trust(&self) -> Result<()> {
        self.git.as_ref().map_or(Ok(()), Git::require_trust)
    }

    pub fn require_git(&self, purpose: &str) -> Result<&Git> {
        self.require_trust()?;
        self.git.as_ref().ok_or_else(|| {
            let root = self.root.display();
            let message = format!("{purpose} needs a git repository, and {root} is not in one");
            Error::new(ErrorCode::NoGit, message, "run it inside a git checkout")
        })
    }

    /// Where a path typed on the command line lies in the project. It need not exist.
    pub fn resolve(&self, typed: &Path) -> Result<RepoPath> {
        let base = if self.working_folder.starts_with(&self.root) {
            &self.working_folder
        } else {
            &self.root
        };
        let full = base.join(typed);
        let inside = disk::within(&self.root, &full)
            .or_else(|| disk::within(&self.root, &real_parent(&full)));
        inside.ok_or_else(|| {
            let message = format!(
                "`{}` is outside the project at {}",
                typed.display(),
                self.root.display()
            );
            Error::new(ErrorCode::OutsideProject, message, "name a path inside it")
        })
    }

    pub fn resolve_all(&self, typed: &[PathBuf]) -> Result<Vec<RepoPath>> {
        typed.iter().map(|path| self.resolve(path)).collect()
    }

    /// The command that applies a patch from here. Below the top, a plain `git apply` silently
    /// skips the registry.
    pub fn apply_command(&self) -> String {
        let depth = self
            .working_folder
            .strip_prefix(self.repository_root())
            .map(|below| below.iter().count());
        match depth {
            Ok(0) => "git apply".into(),
            Ok(depth) => format!("git -C {} apply", "../".repeat(depth)),
            Err(_) => format!(
                "git -C {} apply",
                wording::shell_word(&self.repository_root().to_string_lossy())
            ),
        }
    }

    pub fn has(&self, path: &RepoPath) -> bool {
        disk::join(&self.root, path).symlink_metadata().is_ok()
    }

    /// How long ago a file was last written on this disk, in whole seconds.
    pub fn age_of(&self, path: &RepoPath) -> Option<Duration> {
        let stamp = disk::stamp_at(&disk::join(&self.root, path)).ok()?;
        let written = DateTime::from_timestamp_nanos(stamp.modified);
        let seconds = clock::now().timestamp() - written.timestamp();
        Some(Duration::from_secs(seconds.try_into().unwrap_or(0)))
    }

    /// The files below one small folder, in order, without a snapshot. No link is followed.
    pub fn files_below(&self, folder: &RepoPath) -> Vec<RepoPath> {
        let on_disk = disk::join(&self.root, folder);
        if disk::real_path_inside(&self.root, &on_disk).is_err() {
            return Vec::new();
        }
        let walk = ignore::WalkBuilder::new(on_disk)
            .standard_filters(false)
            .sort_by_file_name(Ord::cmp)
            .build();
        walk.flatten()
            .filter(|entry| entry.file_type().is_some_and(|kind| kind.is_file()))
            .filter_map(|entry| disk::within(&self.root, entry.path()))
            .collect()
    }

    /// Whether git ignores a record that is meant to be committed. That is easily done by accident:
    /// the usual rule for Vim's swap files matches `.sot`.
    pub fn has_ignored_records(&self) -> bool {
        let Some(git) = &self.git else { return false };
        let records = RECORDS.into_iter().map(RepoPath::known);
        // This only adds advice, so a git that fails adds none.
        records
            .filter(|path| self.has(path))
            .any(|path| git.ignores(&path) == Ok(true))
    }

    pub fn has_folder(&self, path: &RepoPath) -> bool {
        disk::join(&self.root, path).is_dir()
    }
}

pub fn is_sot_folder(folder: &Path) -> bool {
    folder.file_name().is_some_and(|name| name == ".sot")
}

/// The path with the links in its folders resolved. Its last name need not exist.
fn real_parent(path: &Path) -> PathBuf {
    let (Some(parent), Some(name)) = (path.parent(), path.file_name()) else {
        return disk::real_path(path).unwrap_or_else(|_| path.to_owned());
    };
    let parent = disk::real_path(parent).unwrap_or_else(|_| real_parent(parent));
    parent.join(name)
}

fn nearest_root(folder: &Path) -> &Path {
    folder
        .ancestors()
        .find(|at| at.join(".sot").is_dir() || Git::starts_at(at))
        .unwrap_or(folder)
}
