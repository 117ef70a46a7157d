//! Lists the work tree: tracked files that are still there, and untracked files that count.
//!
//! One parallel pass reads each folder at most once and stats no file. Tracked files are only
//! ticked off, so the ignore rules are consulted for untracked names alone, and a tracked file that
//! matches one still counts. A *plain* folder holds just what the index lists; while its stamp and
//! that list stay the same, it is not read at all.

use std::fs::{self, FileType};
use std::io;
use std::ops::Range;
use std::sync::{LazyLock, Mutex, OnceLock, PoisonError};

use foldhash::HashMap;
use rayon::prelude::*;
use unicode_normalization::UnicodeNormalization;

use super::file::{File, Kind};
use super::hash_cache::{HashCache, Key, key_of};
use super::ignores::GitIgnores;
use super::patterns::Patterns;
use super::tracked;
use crate::core::budget::Budget;
use crate::core::error::{Error, Result};
use crate::core::hash::Hash;
use crate::core::path::{RepoPath, name_from_bytes};
use crate::repo::disk::atomic::UNFINISHED;
use crate::repo::git::Git;
use crate::repo::project::Project;
use crate::repo::{clock, disk};

/// Left out unless git tracks them: build output, editor litter and likely secrets.
const LITTER_RULES: &str = "__pycache__/ *.pyc *.pyo *.pyd .mypy_cache/ .pytest_cache/ \
    .ruff_cache/ node_modules/ .npm/ dist/ build/ *.egg-info/ .eggs/ .env .env.* !.env.example \
    *.pem *.key *.p12 .DS_Store .idea/ .vscode/ Thumbs.db *.sqlite *.sqlite3 *.db *.log";

static LITTER: LazyLock<Patterns> =
    LazyLock::new(|| Patterns::new(LITTER_RULES.split_whitespace()));

pub(super) fn list(
    project: &Project,
    ignores: &GitIgnores<'_>,
    exclude: &Patterns,
    budget: &Budget,
) -> Result<Vec<File>> {
    fs::read_dir(&project.root)
        .map_err(|cause| Error::io(format_args!("list {}", project.root.display()), cause))?;
    let mut files = match &project.git {
        Some(git) => tracked::indexed(git, &project.state)?,
        None => Vec::new(),
    };
    let walk = Walk {
        project,
        ignores,
        exclude,
        budget,
        started: clock::nanos(),
        plain_folders: HashCache::load(&project.state, "plain-folders"),
        tracked: &files,
        seen: files.iter().map(|_| OnceLock::new()).collect(),
        untracked: Mutex::default(),
        links_are_plain_files: OnceLock::new(),
    };
    walk.plain_folders.make_room_for(files.len() / 4);
    walk.visit(Folder {
        path: RepoPath::root(),
        tracked: 0..files.len(),
    });
    let Walk {
        seen, untracked, ..
    } = walk;

    let mut seen = seen.into_iter().map(OnceLock::into_inner);
    files.retain_mut(|file| {
        let Some(kind) = seen.next().flatten() else {
            // It was deleted, unless a sparse checkout left it out.
            return !file.on_disk;
        };
        file.kind = kind;
        file.on_disk = true;
        true
    });
    let mut untracked = untracked
        .into_inner()
        .unwrap_or_else(PoisonError::into_inner);
    if !untracked.is_empty() {
        untracked.par_sort_unstable_by(|a, b| a.path.cmp(&b.path));
        files.append(&mut untracked);
        // A stable sort only merges the two sorted runs.
        files.sort_by(|a, b| a.path.cmp(&b.path));
    }
    Ok(files)
}

struct Walk<'a> {
    project: &'a Project,
    ignores: &'a GitIgnores<'a>,
    exclude: &'a Patterns,
    budget: &'a Budget,
    started: i64,
    /// For each plain folder, a hash of its names.
    plain_folders: HashCache,
    tracked: &'a [File],
    /// What each tracked file turned out to be on disk.
    seen: Vec<OnceLock<Kind>>,
    untracked: Mutex<Vec<File>>,
    links_are_plain_files: OnceLock<bool>,
}

/// A folder that is still to be visited.
struct Folder {
    path: RepoPath,
    /// Its part of [`Walk::tracked`].
    tracked: Range<usize>,
}

/// What the index has under one name in a folder, by position in [`Walk::tracked`].
enum Indexed {
    File(usize),
    Folder(Range<usize>),
}

/// A name in a folder on disk.
struct DiskEntry {
    name: String,
    file_type: FileType,
}

impl Walk<'_> {
    fn visit(&self, folder: Folder) {
        if self.budget.spend(clock::instant).is_err() {
            return;
        }
        let subfolders = self.scan(&folder.path, self.indexed_in(&folder));
        subfolders
            .into_par_iter()
            .for_each(|inner| self.visit(inner));
    }

    /// Accounts for the files directly in a folder, and gives the folders in it.
    fn scan(&self, folder: &RepoPath, indexed: Vec<(&str, Indexed)>) -> Vec<Folder> {
        let if_plain = self.cache_record(folder, &indexed);
        if let Some((key, names)) = &if_plain
            && self.plain_folders.get(key) == Some(*names)
        {
            return self.take_as_indexed(folder, indexed);
        }
        let mut entries = match self.entries_in(folder) {
            Ok(entries) => entries,
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Vec::new(),
            Err(_) => {
                self.add_untracked(folder.clone(), Kind::Unreadable);
                return Vec::new();
            }
        };
        let indexed_count = indexed.len();
        let indexed: HashMap<&str, Indexed> = indexed.into_iter().collect();
        if let Some((key, names)) = if_plain
            && entries.len() == indexed_count
            && entries
                .iter()
                .all(|entry| self.is_as_indexed(entry, &indexed))
        {
            self.plain_folders.add(&key, names);
        }
        let mut subfolders = self.take_tracked(folder, indexed, &mut entries);
        if !entries.is_empty() {
            subfolders.extend(self.take_untracked(folder, entries));
        }
        subfolders
    }

    /// What the cache holds for this folder if it is plain. `None` if it cannot be cached.
    fn cache_record(&self, folder: &RepoPath, indexed: &[(&str, Indexed)]) -> Option<(Key, Hash)> {
        // On Windows, not every file system changes a folder's time when a file is added to it.
        if indexed.is_empty() || cfg!(windows) {
            return None;
        }
        let stamp = disk::stamp_at(&disk::join(&self.project.root, folder)).ok()?;
        if !stamp.is_settled(self.started) {
            return None;
        }
        let mut names = Vec::with_capacity(indexed.len() * 24);
        for (name, indexed) in indexed {
            let kind = match indexed {
                Indexed::File(position) => self.tracked[*position].kind as u8,
                Indexed::Folder(_) => b'/',
            };
            names.extend(name.as_bytes());
            names.extend([0, kind]);
        }
        Some((key_of(folder, stamp, 0), Hash::of(names)))
    }

    fn is_as_indexed(&self, entry: &DiskEntry, indexed: &HashMap<&str, Indexed>) -> bool {
        let is_folder = entry.file_type.is_dir();
        match indexed.get(entry.name.as_str()) {
            Some(Indexed::File(position)) => {
                !is_folder && self.tracked[*position].kind == kind_of(entry.file_type)
            }
            Some(Indexed::Folder(_)) => is_folder,
            None => false,
        }
    }

    fn take_as_indexed(&self, folder: &RepoPath, indexed: Vec<(&str, Indexed)>) -> Vec<Folder> {
        let mut subfolders = Vec::new();
        for (name, indexed) in indexed {
            match indexed {
                Indexed::File(position) => self.mark_seen(position, self.tracked[position].kind),
                Indexed::Folder(tracked) => subfolders.push(Folder {
                    path: folder.child(name),
                    tracked,
                }),
            }
        }
        subfolders
    }

    /// Takes what the index knows out of `entries`, and gives the folders among it.
    fn take_tracked(
        &self,
        folder: &RepoPath,
        mut indexed: HashMap<&str, Indexed>,
        entries: &mut Vec<DiskEntry>,
    ) -> Vec<Folder> {
        let mut subfolders = Vec::new();
        entries.retain(|entry| match indexed.remove(entry.name.as_str()) {
            Some(known) => !self.tick_off(folder, entry, known, &mut subfolders),
            None => true,
        });
        // A file system that folds case or Unicode may list a tracked name in another spelling.
        for (name, known) in indexed {
            let on_disk = disk::join(&self.project.root, &folder.child(name));
            let Ok(metadata) = on_disk.symlink_metadata() else {
                continue;
            };
            let entry = DiskEntry {
                name: name.to_owned(),
                file_type: metadata.file_type(),
            };
            if self.tick_off(folder, &entry, known, &mut subfolders) {
                entries.retain(|other| folded(&other.name) != folded(name));
            }
        }
        subfolders
    }

    /// False if a folder took a file's place, or a file a folder's. That is then untracked.
    fn tick_off(
        &self,
        folder: &RepoPath,
        entry: &DiskEntry,
        indexed: Indexed,
        subfolders: &mut Vec<Folder>,
    ) -> bool {
        let is_folder = entry.file_type.is_dir();
        match indexed {
            Indexed::File(position) if !is_folder => {
                self.mark_seen(position, self.kind_of_tracked(position, entry.file_type));
            }
            Indexed::File(position) if self.tracked[position].kind == Kind::Submodule => {
                self.mark_seen(position, Kind::Submodule);
            }
            Indexed::Folder(tracked) if is_folder => subfolders.push(Folder {
                path: folder.child(&entry.name),
                tracked,
            }),
            _ => return false,
        }
        true
    }

    /// Where git makes no links, as is usual on Windows, a plain file stands for each.
    fn kind_of_tracked(&self, position: usize, file_type: FileType) -> Kind {
        let may_stand_for_link = file_type.is_file() && self.tracked[position].kind == Kind::Link;
        if may_stand_for_link && self.are_links_plain_files() {
            return Kind::Link;
        }
        kind_of(file_type)
    }

    fn are_links_plain_files(&self) -> bool {
        *self.links_are_plain_files.get_or_init(|| {
            let git = self.project.git.as_ref();
            // This is the spelling that `git init` and `git clone` write.
            git.is_some_and(|git| git.config("core.symlinks").as_deref() == Some("false"))
        })
    }

    /// Lists those of the untracked `entries` that count, and gives the folders among them.
    fn take_untracked(&self, folder: &RepoPath, entries: Vec<DiskEntry>) -> Vec<Folder> {
        let rules = self.ignores.in_folder(folder);
        let mut subfolders = Vec::new();
        for entry in entries {
            let path = folder.child(&as_git_would_add(entry.name));
            let is_folder = entry.file_type.is_dir();
            let is_ignored = self.ignores.cover(&path, is_folder, &rules);
            if is_ignored == Ok(true) || self.is_litter_or_excluded(&path, is_folder) {
                continue;
            }
            if is_ignored.is_err() {
                // Whether it counts is not known, so nothing that holds it can be called unchanged.
                self.add_untracked(path, Kind::Unreadable);
            } else if is_folder {
                if !self.is_foreign_repository(&path) {
                    subfolders.push(Folder {
                        path,
                        tracked: 0..0,
                    });
                }
            } else if let kind @ (Kind::Regular | Kind::Link) = kind_of(entry.file_type) {
                self.add_untracked(path, kind);
            }
        }
        subfolders
    }

    fn is_litter_or_excluded(&self, path: &RepoPath, is_folder: bool) -> bool {
        if path.is_within(".sot") {
            return false;
        }
        let excluded = self.exclude.decide(path, is_folder);
        excluded.or_else(|| LITTER.decide(path, is_folder)) == Some(true)
    }

    fn entries_in(&self, folder: &RepoPath) -> io::Result<Vec<DiskEntry>> {
        let mut entries = Vec::new();
        for entry in fs::read_dir(disk::join(&self.project.root, folder))? {
            let entry = entry?;
            let name = name_from_bytes(entry.file_name().as_encoded_bytes()).into_owned();
            if name != ".git" && !name.starts_with(UNFINISHED) {
                let file_type = entry.file_type()?;
                entries.push(DiskEntry { name, file_type });
            }
        }
        Ok(entries)
    }

    /// The names that the index has directly in a folder.
    fn indexed_in(&self, folder: &Folder) -> Vec<(&str, Indexed)> {
        let name_start = if folder.path.is_root() {
            0
        } else {
            folder.path.len() + 1
        };
        let mut indexed = Vec::new();
        let mut next = folder.tracked.start;
        while next < folder.tracked.end {
            let rest = &self.tracked[next].path[name_start..];
            let Some(slash) = rest.bytes().position(|byte| byte == b'/') else {
                indexed.push((rest, Indexed::File(next)));
                next += 1;
                continue;
            };
            let count = self.tracked[next..folder.tracked.end]
                .partition_point(|file| file.path[name_start..].starts_with(&rest[..=slash]));
            indexed.push((&rest[..slash], Indexed::Folder(next..next + count)));
            next += count;
        }
        indexed
    }

    fn is_foreign_repository(&self, folder: &RepoPath) -> bool {
        let folder = disk::join(&self.project.root, folder);
        if self.project.git.is_none() || !Git::starts_at(&folder) {
            return false;
        }
        // A `.git` file that leads nowhere makes no repository.
        Git::around(&folder).is_some_and(|git| git.private_folder().join("HEAD").exists())
    }

    fn mark_seen(&self, position: usize, kind: Kind) {
        self.seen[position].get_or_init(|| kind);
    }

    fn add_untracked(&self, path: RepoPath, kind: Kind) {
        let mut untracked = self
            .untracked
            .lock()
            .unwrap_or_else(PoisonError::into_inner);
        untracked.push(File::untracked(path, kind));
    }
}

fn kind_of(file_type: FileType) -> Kind {
    if file_type.is_file() {
        Kind::Regular
    } else if file_type.is_symlink() {
        Kind::Link
    } else {
        Kind::Unreadable
    }
}

fn folded(name: &str) -> String {
    name.to_lowercase().nfc().collect()
}

/// On macOS, git composes a new file's name.
fn as_git_would_add(name: String) -> String {
    if cfg!(target_os = "macos") {
        name.nfc().collect()
    } else {
        name
    }
}
