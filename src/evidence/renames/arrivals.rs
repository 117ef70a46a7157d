//! The files that are new since some commit, indexed so that each lost path costs only a look-up.

use std::cell::{OnceCell, RefCell};
use std::hash::Hash as Hashable;

use foldhash::HashMap;

use super::Renames;
use crate::core::budget::Budget;
use crate::core::hash::Hash;
use crate::core::path::RepoPath;
use crate::evidence::digest::{Digest, Recipe};
use crate::repo::history::History;
use crate::repo::snapshot::{File, Snapshot, View};

type Index<'a, K> = OnceCell<HashMap<K, Vec<&'a File>>>;

pub(super) struct Arrivals<'a> {
    pub now: &'a Snapshot<'a>,
    /// `None` if history does not have the lost paths. Every file is then an arrival.
    pub then: Option<&'a Snapshot<'a>>,
    pub history: &'a History<'a>,
    is_taken: &'a (dyn Fn(&RepoPath) -> bool + Sync),
    files: OnceCell<Vec<&'a File>>,
    has_untracked: OnceCell<bool>,
    old_objects: OnceCell<HashMap<[u8; 32], &'a File>>,
    by_object: Index<'a, Option<[u8; 32]>>,
    by_hash: Index<'a, Option<Hash>>,
    by_name: Index<'a, &'a str>,
    by_extension: Index<'a, &'a str>,
    /// The new folders by their digest, under each recipe that has been asked about.
    pub folders: RefCell<HashMap<Recipe, HashMap<Digest, Vec<RepoPath>>>>,
}

impl<'a> Arrivals<'a> {
    pub fn since(then: Option<&'a Snapshot<'a>>, renames: &Renames<'a>) -> Self {
        Self {
            now: renames.now,
            then,
            history: renames.history,
            is_taken: renames.is_taken,
            files: OnceCell::new(),
            has_untracked: OnceCell::new(),
            old_objects: OnceCell::new(),
            by_object: OnceCell::new(),
            by_hash: OnceCell::new(),
            by_name: OnceCell::new(),
            by_extension: OnceCell::new(),
            folders: RefCell::default(),
        }
    }

    /// In order of path.
    pub fn files(&self) -> &[&'a File] {
        self.files.get_or_init(|| {
            // Both listings are sorted, so one pass over each finds what only the new one has.
            let mut old = self.then.map_or(&[][..], Snapshot::files).iter().peekable();
            let mut new = Vec::new();
            for file in self.now.files() {
                while old.next_if(|old| old.path < file.path).is_some() {}
                if old.peek().is_none_or(|old| old.path != file.path) {
                    new.push(file);
                }
            }
            new
        })
    }

    /// Whether something can have gone there: it is mostly new, and nothing else claims it.
    pub fn is_free(&self, path: &RepoPath) -> bool {
        let existed = self.then.is_some_and(|then| {
            then.file(path).is_some() || then.below(path).len() * 2 > self.now.below(path).len()
        });
        !existed && !(self.is_taken)(path)
    }

    /// Whether git had this very content before, so that the file has only moved or been copied.
    pub fn is_old_content(&self, file: &File) -> bool {
        let old_objects = self.old_objects.get_or_init(|| {
            let old = self.then.map_or(&[][..], Snapshot::files).iter();
            old.filter_map(|old| Some((old.object?.padded, old)))
                .collect()
        });
        let Some(old) = file.object.and_then(|id| old_objects.get(&id.padded)) else {
            return false;
        };
        // The index's object says nothing of an edit that is not staged.
        self.now.view != View::WorkTree
            || self
                .then
                .is_some_and(|then| then.hash(old) == self.now.hash(file))
    }

    /// Whether a file has what `lost` had. With no history, that is how it was found.
    pub fn is_copy_of(&self, lost: &RepoPath, file: &File) -> bool {
        match self.then.and_then(|then| then.file(lost)) {
            Some(old) => self
                .copies_of(old)
                .iter()
                .any(|copy| copy.path == file.path),
            None => true,
        }
    }

    /// Whether the loss is not yet committed, so that git has not had its say.
    pub fn is_since_tip(&self) -> bool {
        self.then.and_then(Snapshot::commit) == Some(&self.history.tip)
    }

    /// The arrivals with the content that `old` had. Git's ids answer that without any reading.
    pub fn copies_of(&self, old: &File) -> &[&'a File] {
        let object = |file: &File| file.object.map(|id| id.padded);
        let tracked = self.look_up(&self.by_object, object, &object(old));
        let has_untracked = || self.files().iter().any(|file| file.object.is_none());
        if !tracked.is_empty() || !*self.has_untracked.get_or_init(has_untracked) {
            return tracked;
        }
        match self.then.map(|then| then.hash(old)) {
            Some(Ok(hash)) => self.with_hash(hash),
            _ => &[],
        }
    }

    pub fn with_hash(&self, hash: Hash) -> &[&'a File] {
        if self.by_hash.get().is_none() {
            self.now.hash_all(self.files(), &Budget::default());
        }
        // A file that cannot be read is no candidate.
        self.look_up(&self.by_hash, |file| self.now.hash(file).ok(), &Some(hash))
    }

    pub fn named_like(&self, path: &RepoPath) -> &[&'a File] {
        let index = self.index(&self.by_name, |file| file.path.name());
        index.get(path.name()).map_or(&[], Vec::as_slice)
    }

    pub fn with_extension_of(&self, path: &RepoPath) -> &[&'a File] {
        let index = self.index(&self.by_extension, |file| file.path.extension());
        index.get(path.extension()).map_or(&[], Vec::as_slice)
    }

    fn look_up<'i, K: Hashable + Eq>(
        &self,
        index: &'i Index<'a, K>,
        key_of: impl Fn(&'a File) -> K,
        key: &K,
    ) -> &'i [&'a File] {
        self.index(index, key_of)
            .get(key)
            .map_or(&[], Vec::as_slice)
    }

    /// Untracked files come first in each list, being the likeliest to have just been moved.
    fn index<'i, K: Hashable + Eq>(
        &self,
        index: &'i Index<'a, K>,
        key_of: impl Fn(&'a File) -> K,
    ) -> &'i HashMap<K, Vec<&'a File>> {
        index.get_or_init(|| {
            let mut files = self.files().to_vec();
            files.sort_by_key(|file| file.object.is_some());
            let mut index: HashMap<K, Vec<&File>> = HashMap::default();
            for file in files {
                index.entry(key_of(file)).or_default().push(file);
            }
            index
        })
    }
}
