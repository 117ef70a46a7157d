//! The files of a snapshot that count: all but sot's own records, and what the registry excludes.

use std::borrow::Cow;
use std::sync::{Arc, LazyLock, PoisonError, RwLock};

use foldhash::{HashMap, HashSet};
use memchr::memmem::Finder;
use rayon::prelude::*;

use super::Target;
use super::interface::Interfaces;
use super::parsed::Parsed;
use super::{DigestError, Subject};
use crate::core::budget::Budget;
use crate::core::hash::Hash;
use crate::core::path::{RepoPath, slice_below};
use crate::core::pattern_index::PatternIndex;
use crate::evidence::location::{Glob, has_wildcard};
use crate::repo::snapshot::{File, Located, Patterns, Snapshot, Unhashed};

/// What a project inside this one keeps in its own `.sot/`. Confirming there is not drift here.
const NESTED_RECORDS: [&str; 4] = ["registry.", "confirmed/", "claims/", "DOCOWNERS"];
const NESTED_FOLDER: &str = "/.sot/";
static NESTED_FINDER: LazyLock<Finder<'static>> = LazyLock::new(|| Finder::new(NESTED_FOLDER));
/// For fewer patterns than this, trying each on the files within its reach is quicker.
const MIN_INDEXED_PATTERNS: usize = 16;

/// What a registry says about which files count.
#[derive(Default)]
pub struct ScopeRules {
    /// A file is left out if each of these selects it.
    pub exclude: Vec<Patterns>,
    /// The paths of live entries, which outlines leave out.
    pub registered: HashSet<RepoPath>,
}

pub struct Scope<'s> {
    pub snapshot: &'s Snapshot<'s>,
    /// In order of path.
    pub files: Vec<&'s File>,
    pub(super) rules: Arc<ScopeRules>,
    pub(super) parsed: Parsed,
    pub(super) interfaces: Interfaces,
    /// For each indexed pattern, the positions in `files` of those that it could match.
    candidates: RwLock<HashMap<String, Vec<usize>>>,
}

fn is_a_record(path: &RepoPath) -> bool {
    path.starts_with(".sot/")
        || NESTED_FINDER.find(path.as_bytes()).is_some_and(|at| {
            let inside = &path[at + NESTED_FOLDER.len()..];
            NESTED_RECORDS.iter().any(|name| inside.starts_with(name))
        })
}

impl ScopeRules {
    fn excludes(&self, path: &RepoPath) -> bool {
        !self.exclude.is_empty() && self.exclude.iter().all(|rules| rules.selects(path))
    }
}

impl<'s> Scope<'s> {
    pub fn new(snapshot: &'s Snapshot<'s>, rules: Arc<ScopeRules>) -> Self {
        let registry = snapshot.project.registry_path();
        let files = snapshot.files().par_iter().filter(|file| {
            !is_a_record(&file.path) && file.path != registry && !rules.excludes(&file.path)
        });
        Self {
            snapshot,
            files: files.collect(),
            rules,
            parsed: Parsed::default(),
            interfaces: Interfaces::default(),
            candidates: RwLock::default(),
        }
    }

    /// The files of another snapshot that count by the same rules.
    pub fn over<'o>(&self, snapshot: &'o Snapshot<'o>) -> Scope<'o> {
        Scope::new(snapshot, Arc::clone(&self.rules))
    }

    /// These files, and also those that only this scope's rules exclude and `other`'s do not.
    pub fn widened_by(&self, other: &Scope<'_>) -> Self {
        let rules = ScopeRules {
            exclude: [&self.rules.exclude[..], &other.rules.exclude].concat(),
            registered: self.rules.registered.clone(),
        };
        Self::new(self.snapshot, Arc::new(rules))
    }

    pub fn below(&self, folder: &str) -> &[&'s File] {
        slice_below(&self.files, folder, |file| &file.path)
    }

    /// The files of a folder or a glob. Any other target has none.
    pub fn files_in<'t>(&'t self, target: &'t Target<'t>) -> &'t [&'t File] {
        match target {
            Target::Folder(folder) => self.below(folder),
            Target::Matches(_, files) => files,
            _ => &[],
        }
    }

    pub fn contains(&self, path: &RepoPath) -> bool {
        self.files
            .binary_search_by(|file| file.path.cmp(path))
            .is_ok()
    }

    pub fn is_registered(&self, path: &RepoPath) -> bool {
        self.rules.registered.contains(path)
    }

    /// Finds, in one pass over the files, which of them each pattern could match. Without this,
    /// thousands of patterns would each be tried on every file.
    pub fn index_patterns<'p>(&self, patterns: impl IntoIterator<Item = &'p str>) {
        let mut known = self
            .candidates
            .write()
            .unwrap_or_else(PoisonError::into_inner);
        let mut patterns: Vec<&str> = patterns.into_iter().collect();
        patterns.retain(|pattern| !known.contains_key(*pattern));
        patterns.sort_unstable();
        patterns.dedup();
        if patterns.len() < MIN_INDEXED_PATTERNS {
            return;
        }
        let index = PatternIndex::new(patterns.iter().copied());
        let mut positions = vec![Vec::new(); patterns.len()];
        for (position, file) in self.files.iter().enumerate() {
            for pattern in index.candidates(&file.path) {
                positions[pattern].push(position);
            }
        }
        known.extend(patterns.into_iter().map(str::to_owned).zip(positions));
    }

    /// The files that a pattern could match, given that all of those are below `folder`.
    pub fn candidates(&self, pattern: &str, folder: &str) -> Cow<'_, [&'s File]> {
        let known = self
            .candidates
            .read()
            .unwrap_or_else(PoisonError::into_inner);
        match known.get(pattern) {
            Some(positions) => positions
                .iter()
                .map(|&position| self.files[position])
                .collect(),
            None => Cow::Borrowed(self.below(folder)),
        }
    }

    pub fn matching(&self, glob: &Glob) -> Vec<&'s File> {
        let candidates = self.candidates(&glob.pattern, &glob.base);
        candidates
            .iter()
            .copied()
            .filter(|file| glob.covers(&file.path))
            .collect()
    }

    /// The files that a path or glob names.
    pub fn named(&self, pattern: RepoPath) -> Vec<&'s File> {
        match self.snapshot.locate(&pattern) {
            Located::File(file) => vec![file],
            Located::Folder(folder) => self.below(&folder).to_vec(),
            _ if has_wildcard(&pattern) => {
                Glob::new(pattern).map_or_else(Vec::new, |glob| self.matching(&glob))
            }
            _ => Vec::new(),
        }
    }

    /// Hashes the files of many subjects in one parallel pass, so that overlapping subjects share
    /// the work.
    pub fn prepare<'a>(&self, subjects: impl Iterator<Item = &'a Subject<'a>>, budget: &Budget) {
        self.snapshot.hash_all(&self.union(subjects), budget);
    }

    /// The files of this snapshot whose content counts for any of the subjects, in order of path.
    pub fn union<'a>(&self, subjects: impl Iterator<Item = &'a Subject<'a>>) -> Vec<&'s File> {
        let mut subjects = subjects.peekable();
        if subjects.peek().is_none() {
            return Vec::new();
        }
        let all = self.snapshot.files();
        let mut is_wanted = vec![false; all.len()];
        for file in subjects.flat_map(Subject::hashed_files) {
            if let Some(position) = all.element_offset(file) {
                is_wanted[position] = true;
            }
        }
        let files = all.iter().zip(is_wanted);
        files
            .filter_map(|(file, is_wanted)| is_wanted.then_some(file))
            .collect()
    }

    pub fn hash(&self, file: &File) -> Result<Hash, DigestError> {
        self.snapshot.hash(file).map_err(|why| match why {
            Unhashed::CutShort(limit) => DigestError::CutShort(limit),
            Unhashed::Unreadable(cause) => DigestError::Unreadable(file.path.clone(), cause),
        })
    }

    /// Whether both have this file, with the same content. One that cannot be read is not the same.
    pub fn has_same_file(&self, other: &Scope<'_>, path: &RepoPath) -> bool {
        let (Some(ours), Some(theirs)) = (self.snapshot.file(path), other.snapshot.file(path))
        else {
            return false;
        };
        matches!((self.hash(ours), other.hash(theirs)), (Ok(ours), Ok(theirs)) if ours == theirs)
    }

    /// Words that change when any of these files does, even if some cannot be read. A finding that
    /// says "cannot be checked" is known by them, and so is inherited only while they hold.
    pub fn trace<'f>(&self, files: impl IntoIterator<Item = &'f File>) -> String {
        let mut lines = String::new();
        for file in files {
            let version = match (self.hash(file), file.object) {
                (Ok(hash), _) => hash.to_string(),
                (Err(_), Some(object)) => object.to_string(),
                (Err(_), None) => "untracked".to_owned(),
            };
            lines += &format!("{version} {}\n", file.path);
        }
        Hash::of(lines).to_string()
    }
}
