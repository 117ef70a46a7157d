//! A private, bare repository of the watched files, so that old text can be shown without the
//! user's git.
//!
//! It is written in process, where no hook, filter or `GIT_*` variable can reach it. Snapshots have
//! no parents, and the objects of one that nothing refers to are deleted. It only ever supplies
//! text, and no verdict depends on it: so whatever in it cannot be read is simply not there.

mod ledger;
mod objects;
mod secrets;

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Display;
use std::path::PathBuf;
use std::{fs, io};

use git2::Oid;

use self::ledger::{Held, Ledger};
use self::objects::Objects;
use super::clock;
use super::disk::atomic::Durability;
use super::progress::Progress;
use super::project::Project;
use super::snapshot::{File, Kind, Located, Snapshot, hash_bytes};
use super::state::State;
use crate::core::budget::Budget;
use crate::core::error::{Error, ErrorCode, Result};
use crate::core::hash::Hash;
use crate::core::path::RepoPath;

const LEDGER: &str = "ledger";
const REPOSITORY: &str = "repository.git";
const MAX_FILE_BYTES: u64 = 1 << 20;

pub struct ShadowStatus {
    pub folder: PathBuf,
    pub ready: bool,
    pub head: Option<String>,
    pub files: usize,
    pub withheld: usize,
    pub snapshots: usize,
}

/// The name of something that needs old text, and whether the files are now as it wants to
/// remember them.
pub type Referrer = (String, bool);

pub struct Shadow {
    objects: Objects,
    state: State,
    ledger: Ledger,
}

impl Shadow {
    /// `None` if there is none, or it is damaged.
    pub fn open(project: &Project) -> Option<Self> {
        let state = state_of(project);
        let ledger: Ledger = state.load(LEDGER).intact()?;
        let objects = Objects::open(&state.folder().ok()?.join(REPOSITORY)).ok()?;
        if let Some(head) = &ledger.head {
            objects.tree_of(head)?;
        }
        Some(Self {
            objects,
            state,
            ledger,
        })
    }

    pub fn exists(project: &Project) -> bool {
        state_of(project).has(LEDGER)
    }

    /// Opens it, or starts afresh. Hold the state's lock.
    pub fn set_up(project: &Project) -> Result<Self> {
        if let Some(shadow) = Self::open(project) {
            return Ok(shadow);
        }
        Self::tear_down(project)?;
        let state = state_of(project);
        let objects = Objects::create(state.part(REPOSITORY).create()?).map_err(fault)?;
        let ledger = Ledger::default();
        state.store(LEDGER, &ledger, Durability::Cache)?;
        Ok(Self {
            objects,
            state,
            ledger,
        })
    }

    pub fn tear_down(project: &Project) -> Result<()> {
        match fs::remove_dir_all(state_of(project).folder()?) {
            Err(cause) if cause.kind() != io::ErrorKind::NotFound => Err(fault(cause)),
            _ => Ok(()),
        }
    }

    pub fn status(project: &Project) -> Result<ShadowStatus> {
        let shadow = Self::open(project);
        let ready = shadow.is_some();
        let ledger = shadow.map_or_else(Ledger::default, |shadow| shadow.ledger);
        let withheld = ledger
            .files
            .values()
            .filter(|held| held.blob.is_none())
            .count();
        Ok(ShadowStatus {
            folder: state_of(project).folder()?.join(REPOSITORY),
            ready,
            files: ledger.files.len() - withheld,
            withheld,
            snapshots: ledger.commits().len(),
            head: ledger.head,
        })
    }

    /// What each kept snapshot holds at `path`.
    pub fn versions(&self, path: &RepoPath) -> Vec<Vec<u8>> {
        let mut blobs = BTreeSet::new();
        for commit in self.ledger.commits() {
            blobs.extend(self.objects.blob_in(commit, path));
        }
        blobs
            .into_iter()
            .filter_map(|blob| self.objects.content(blob))
            .collect()
    }

    /// Takes a snapshot of `files`, which are already hashed. What the budget leaves out waits for
    /// the next one.
    pub fn record(
        self,
        snapshot: &Snapshot<'_>,
        files: &[&File],
        referrers: &[Referrer],
        budget: &Budget,
    ) -> Result<()> {
        let _progress = Progress::waiting("keeping copies of watched files");
        let mut next = Ledger {
            files: self.store_files(snapshot, files, budget)?,
            ..Ledger::default()
        };
        let previous = self.ledger.head.as_deref();
        let head = self
            .objects
            .write_snapshot(&next, previous)
            .map_err(fault)?;
        next.kept = self.commits_to_keep(snapshot, referrers, &head)?;
        next.head = Some(head);
        next.departed = self.departed_from(&next);

        // The ledger is written before anything is deleted: a killed run leaves only spare objects.
        if next != self.ledger {
            self.state.store(LEDGER, &next, Durability::Cache)?;
        }
        self.objects.point_references(&next).map_err(fault)?;
        self.objects.sweep(&next.commits());
        Ok(())
    }

    fn store_files(
        &self,
        snapshot: &Snapshot<'_>,
        files: &[&File],
        budget: &Budget,
    ) -> Result<BTreeMap<RepoPath, Held>> {
        let stored = self.objects.stored();
        let mut held = BTreeMap::new();
        for file in files.iter().filter(|file| file.kind == Kind::Regular) {
            let known = self
                .ledger
                .files
                .get(&file.path)
                .filter(|known| match &known.blob {
                    Some(blob) => Oid::from_str(blob).is_ok_and(|blob| stored.contains(&blob)),
                    None => true,
                });
            if let Ok(hash) = snapshot.hash(file)
                && known.is_none_or(|known| known.hash.as_bytes() != hash.hex())
                && budget.check_time(clock::instant).is_ok()
            {
                held.insert(file.path.clone(), self.store_file(snapshot, file, hash)?);
            } else if let Some(known) = known {
                held.insert(file.path.clone(), known.clone());
            }
        }
        Ok(held)
    }

    fn store_file(&self, snapshot: &Snapshot<'_>, file: &File, hash: Hash) -> Result<Held> {
        if objects::can_hold(&file.path)
            && let Ok(bytes) = snapshot.content_within(file, MAX_FILE_BYTES)
            && !secrets::is_likely(&file.path, &bytes)
        {
            let blob = self.objects.write_blob(&bytes).map_err(fault)?;
            // The file may have changed since it was hashed.
            return Ok(Held {
                hash: hash_bytes(&bytes).to_string(),
                blob: Some(blob.to_string()),
            });
        }
        Ok(Held {
            hash: hash.to_string(),
            blob: None,
        })
    }

    /// The commit that each referrer needs: `head` if it is current, else the one that it had.
    fn commits_to_keep(
        &self,
        snapshot: &Snapshot<'_>,
        referrers: &[Referrer],
        head: &str,
    ) -> Result<BTreeMap<String, String>> {
        // A file that has been ignored since the last pass leaves the older snapshots too.
        let ignored = self.newly_ignored(snapshot);
        let mut cleaned = BTreeMap::new();
        for commit in self.ledger.commits() {
            let replacement = self.objects.without(commit, &ignored).map_err(fault)?;
            cleaned.insert(commit, replacement);
        }
        let mut kept = BTreeMap::new();
        for (name, is_current) in referrers {
            if *is_current {
                kept.insert(name.clone(), head.to_owned());
            } else if let Some(old) = self.ledger.kept.get(name) {
                kept.insert(name.clone(), cleaned[old.as_str()].clone());
            }
        }
        Ok(kept)
    }

    fn newly_ignored(&self, snapshot: &Snapshot<'_>) -> Vec<&RepoPath> {
        if snapshot.cut_short.is_some() {
            return Vec::new();
        }
        let unlisted = self
            .ledger
            .paths()
            .filter(|path| snapshot.file(path).is_none());
        unlisted
            .filter(|path| matches!(snapshot.locate(path), Located::Unlisted(_)))
            .collect()
    }

    /// The paths that the latest snapshot of `next` lacks, and an older one still holds.
    fn departed_from(&self, next: &Ledger) -> BTreeSet<RepoPath> {
        let commits = next.commits();
        let mut departed = BTreeSet::new();
        for path in self.ledger.paths() {
            if !next.files.contains_key(path)
                && commits
                    .iter()
                    .any(|commit| self.objects.blob_in(commit, path).is_some())
            {
                departed.insert(path.clone());
            }
        }
        departed
    }
}

fn state_of(project: &Project) -> State {
    project.state.part("shadow")
}

fn fault(cause: impl Display) -> Error {
    Error::new(
        ErrorCode::Shadow,
        format!("the shadow repository failed: {cause}"),
        "check the state folder's space and permissions, or run `sot shadow teardown`",
    )
}
