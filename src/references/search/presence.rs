//! Which spellings the project's source has now.
//!
//! The cache remembers, for each spelling, one file that has it or that none of the files had it.
//! So a second run reads only what changed.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::{Spellings, is_source};
use crate::core::budget::Budget;
use crate::core::path::RepoPath;
use crate::core::text;
use crate::repo::disk::ReadError;
use crate::repo::process::build_id;
use crate::repo::progress::Progress;
use crate::repo::snapshot::{File, Kind, Snapshot, View};
use crate::repo::write::Durability;

const CACHE: &str = "spellings";
/// A larger file is data.
const MAX_SOURCE_BYTES: u64 = 16 << 20;
const NOWHERE: usize = usize::MAX;

/// The start of a hash of a file's content.
type ContentId = u64;

pub struct Presence<'s> {
    snapshot: &'s Snapshot<'s>,
    files: Vec<(&'s File, ContentId)>,
    /// For each spelling that was looked for, a file that has it.
    witnesses: HashMap<String, Option<ContentId>>,
    /// Files that may hold a name which seems to be gone.
    pub unreadable: BTreeSet<RepoPath>,
    has_learnt: bool,
}

#[derive(Default, Serialize, Deserialize)]
struct Remembered {
    build: String,
    searched: HashSet<ContentId>,
    witnesses: HashMap<String, Option<ContentId>>,
}

impl<'s> Presence<'s> {
    pub fn of(snapshot: &'s Snapshot<'s>) -> Self {
        let is_searched = |file: &&File| {
            matches!(file.kind, Kind::Regular | Kind::Unreadable) && is_source(&file.path)
        };
        let sources: Vec<&File> = snapshot.files().iter().filter(is_searched).collect();
        if snapshot.view == View::WorkTree {
            snapshot.hash_all(&sources, &Budget::default());
        }
        let mut presence = Self {
            snapshot,
            files: Vec::new(),
            witnesses: HashMap::new(),
            unreadable: BTreeSet::new(),
            has_learnt: false,
        };
        for file in sources {
            match content_id(snapshot, file) {
                Some(id) => presence.files.push((file, id)),
                None => drop(presence.unreadable.insert(file.path.clone())),
            }
        }
        presence.recall();
        presence
    }

    /// Takes over what the cache knows that is still so.
    fn recall(&mut self) {
        let stored = self.snapshot.project.state.load::<Remembered>(CACHE);
        let Some(mut known) = stored.intact().filter(|known| known.build == build_id()) else {
            return;
        };
        let present: HashSet<ContentId> = self.files.iter().map(|(_, id)| *id).collect();
        let unsearched = self
            .files
            .iter()
            .filter(|(_, id)| !known.searched.contains(id));
        let unsearched: Vec<(&File, ContentId)> = unsearched.copied().collect();
        let mut doubtful = Vec::new();
        if !unsearched.is_empty() || present.len() != known.searched.len() {
            let open = known.witnesses.iter();
            let open = open.filter(|(_, witness)| witness.is_none_or(|id| !present.contains(&id)));
            doubtful = open.map(|(spelling, _)| spelling.clone()).collect();
        }
        // What an edited file had is most likely in its new version.
        let found = self.search(&doubtful, &unsearched);
        for (spelling, witness) in doubtful.into_iter().zip(found) {
            let had_witness = known.witnesses.remove(&spelling).flatten().is_some();
            if witness.is_some() || !had_witness {
                known.witnesses.insert(spelling, witness);
            }
        }
        self.witnesses = known.witnesses;
    }

    /// Makes [`Self::has`] know these. Each call may read every file, so ask for many at once.
    pub fn look_for(&mut self, spellings: impl IntoIterator<Item = String>) {
        let unknown = spellings.into_iter();
        let unknown = unknown.filter(|spelling| !self.witnesses.contains_key(spelling));
        let unknown = Vec::from_iter(unknown.collect::<HashSet<String>>());
        let found = self.search(&unknown, &self.files.clone());
        self.witnesses.extend(unknown.into_iter().zip(found));
    }

    /// A spelling that was not looked for is not known to be gone.
    pub fn has(&self, spelling: &str) -> bool {
        self.witnesses.get(spelling).is_none_or(Option::is_some)
    }

    fn search(
        &mut self,
        wanted: &[String],
        files: &[(&File, ContentId)],
    ) -> Vec<Option<ContentId>> {
        if wanted.is_empty() {
            return Vec::new();
        }
        self.has_learnt = true;
        let spellings = Spellings::new(wanted.iter().map(String::as_str));
        let found: Vec<AtomicUsize> = wanted.iter().map(|_| AtomicUsize::new(NOWHERE)).collect();
        let progress = Progress::new("reading the code", files.len());
        let unreadable = files
            .par_iter()
            .enumerate()
            .filter_map(|(position, (file, _))| {
                progress.advance(1);
                let bytes = match self.snapshot.content_within(file, MAX_SOURCE_BYTES) {
                    Ok(bytes) => bytes,
                    Err(ReadError::TooLarge(_)) => return None,
                    Err(_) => return Some(file.path.clone()),
                };
                let note = |spelling: usize, _| found[spelling].store(position, Ordering::Relaxed);
                if text::is_binary(&bytes) {
                    // UTF-16 looks like that too.
                    spellings.find(text::decode(&bytes).as_bytes(), note);
                } else {
                    spellings.find(&bytes, note);
                }
                None
            });
        let unreadable: Vec<RepoPath> = unreadable.collect();
        self.unreadable.extend(unreadable);
        let witness = |position: AtomicUsize| Some(files.get(position.into_inner())?.1);
        found.into_iter().map(witness).collect()
    }

    pub fn save(self) {
        if self.has_learnt && self.unreadable.is_empty() {
            let known = Remembered {
                build: build_id().to_owned(),
                searched: self.files.iter().map(|(_, id)| *id).collect(),
                witnesses: self.witnesses,
            };
            // Without it the next run is only slower.
            let _ = (self.snapshot.project.state).store(CACHE, &known, Durability::Cache);
        }
    }
}

fn content_id(snapshot: &Snapshot<'_>, file: &File) -> Option<ContentId> {
    let hash = match snapshot.view {
        View::WorkTree => snapshot.hash(file).ok()?.0,
        View::Index | View::Commit(_) => file.object.filter(|_| file.kind == Kind::Regular)?.padded,
    };
    hash.first_chunk().copied().map(u64::from_le_bytes)
}
