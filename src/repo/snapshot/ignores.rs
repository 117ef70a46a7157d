//! Whether git ignores an untracked path, worked out without starting git for each one.
//!
//! Nothing is read until an untracked name asks, so a clean work tree pays nothing for its rules.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use super::patterns::Patterns;
use crate::core::memo::Memo;
use crate::core::path::RepoPath;
use crate::core::text;
use crate::repo::disk::{self, ReadError};
use crate::repo::env;
use crate::repo::git::Git;
use crate::repo::project::Project;
use crate::repo::write::DRAFT;

/// Git's own limit.
const MAX_FILE_BYTES: u64 = 100 << 20;

pub(super) struct GitIgnores<'p> {
    project: &'p Project,
    registry: RepoPath,
    folders: Memo<RepoPath, FolderRules>,
    /// Strongest first.
    outer: OnceLock<Vec<OuterRules>>,
}

/// One folder's `.gitignore`, above those of its parents.
pub(super) struct FolderRules {
    folder: RepoPath,
    parent: Option<Arc<FolderRules>>,
    own: OnceLock<Result<Patterns, ReadError>>,
    is_ignored: OnceLock<Result<bool, ReadError>>,
}

/// Rules from above the project.
struct OuterRules {
    /// The way to the project from the folder that the rules start at.
    way_down: RepoPath,
    patterns: Result<Patterns, ReadError>,
}

impl<'p> GitIgnores<'p> {
    pub fn new(project: &'p Project) -> Self {
        Self {
            project,
            registry: project.registry_path(),
            folders: Memo::default(),
            outer: OnceLock::new(),
        }
    }

    pub fn in_folder(&self, folder: &RepoPath) -> Arc<FolderRules> {
        self.folders.get(folder.clone(), || FolderRules {
            folder: folder.clone(),
            parent: (!folder.is_root()).then(|| self.in_folder(&folder.parent())),
            own: OnceLock::new(),
            is_ignored: OnceLock::new(),
        })
    }

    pub fn cover_file(&self, path: &RepoPath) -> Result<bool, ReadError> {
        self.cover(path, false, &self.in_folder(&path.parent()))
    }

    /// Whether a path is ignored, given the rules of the folder that it is in. It is an error if
    /// the answer lies in rules that cannot be read.
    pub fn cover(
        &self,
        path: &RepoPath,
        is_folder: bool,
        rules: &FolderRules,
    ) -> Result<bool, ReadError> {
        if self.is_exempt(path) {
            return Ok(false);
        }
        self.match_rules(path, is_folder, rules)
    }

    /// A person may keep the registry and its draft to themselves. And outside git there is no
    /// clone for the rest of `.sot/` to be missing from.
    fn is_exempt(&self, path: &RepoPath) -> bool {
        *path == self.registry
            || matches!(path.as_str(), ".sot" | DRAFT)
            || (self.project.git.is_none() && path.is_within(".sot"))
    }

    fn match_rules(
        &self,
        path: &RepoPath,
        is_folder: bool,
        rules: &FolderRules,
    ) -> Result<bool, ReadError> {
        // An ignored folder is still entered for its tracked files, and nothing else in it counts.
        if self.is_folder_ignored(rules)? {
            return Ok(true);
        }
        for level in std::iter::successors(Some(rules), |level| level.parent.as_deref()) {
            let patterns = level.own.get_or_init(|| self.read_own(&level.folder));
            let below = path.below(&level.folder).unwrap_or(path);
            if let Some(is_ignored) = decide(patterns, below, is_folder)? {
                return Ok(is_ignored);
            }
        }
        for outer in self.outer.get_or_init(|| self.read_outer()) {
            let below = outer.way_down.child(path);
            if let Some(is_ignored) = decide(&outer.patterns, &below, is_folder)? {
                return Ok(is_ignored);
            }
        }
        Ok(false)
    }

    fn is_folder_ignored(&self, rules: &FolderRules) -> Result<bool, ReadError> {
        let Some(parent) = &rules.parent else {
            return Ok(false);
        };
        let is_ignored = rules
            .is_ignored
            .get_or_init(|| self.match_rules(&rules.folder, true, parent));
        is_ignored.clone()
    }

    fn read_own(&self, folder: &RepoPath) -> Result<Patterns, ReadError> {
        read_rules(&disk::join(&self.project.root, folder).join(".gitignore"))
    }

    fn read_outer(&self) -> Vec<OuterRules> {
        let Some(git) = &self.project.git else {
            return Vec::new();
        };
        let mut outer = Vec::new();
        for folder in git.prefix.ancestors().skip(1) {
            outer.push(OuterRules {
                way_down: RepoPath::known(git.prefix.below(folder).unwrap_or("")),
                patterns: read_rules(&disk::join(&git.top, folder).join(".gitignore")),
            });
        }
        outer.push(OuterRules {
            way_down: git.prefix.clone(),
            patterns: read_rules_through_links(&git.common_folder().join("info/exclude")),
        });
        // A home folder that is closed is common in containers. These rules are the weakest, so
        // going without them, as git does, can only make more files count.
        if let Some(file) = personal_file(git)
            && let Ok(patterns) = read_rules_through_links(&file)
        {
            outer.push(OuterRules {
                way_down: git.prefix.clone(),
                patterns: Ok(patterns),
            });
        }
        outer
    }
}

fn decide(
    patterns: &Result<Patterns, ReadError>,
    path: &str,
    is_folder: bool,
) -> Result<Option<bool>, ReadError> {
    match patterns {
        Ok(patterns) => Ok(patterns.decide(path, is_folder)),
        Err(cause) => Err(cause.clone()),
    }
}

fn personal_file(git: &Git) -> Option<PathBuf> {
    if let Some(file) = git.config_path("core.excludesFile") {
        return Some(file);
    }
    let settings = match env::variable("XDG_CONFIG_HOME") {
        Some(folder) => PathBuf::from(folder),
        // Windows seldom has HOME, but git goes by it where it does.
        None => (env::variable("HOME").map(PathBuf::from))
            .or_else(std::env::home_dir)?
            .join(".config"),
    };
    Some(settings.join("git/ignore"))
}

fn read_rules_through_links(file: &Path) -> Result<Patterns, ReadError> {
    read_rules(disk::real_path(file).as_deref().unwrap_or(file))
}

fn read_rules(file: &Path) -> Result<Patterns, ReadError> {
    match disk::read(file, MAX_FILE_BYTES) {
        Ok(bytes) => Ok(Patterns::new(text::decode(&bytes).lines())),
        // Git does not follow a `.gitignore` that is a link.
        Err(ReadError::Missing | ReadError::NotAFile | ReadError::Link) => Ok(Patterns::default()),
        Err(cause) => Err(ReadError::Failed(format!(
            "git may ignore it, but the rules in {} cannot be read: {cause}",
            file.display()
        ))),
    }
}
