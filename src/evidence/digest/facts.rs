//! Hands the readers of interfaces the facts of a subject's files, and parses only those whose
//! content it has not seen.

use std::any::Any;
use std::collections::BTreeMap;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use serde_json::value::RawValue;

use super::{DigestError, Scope, Subject};
use crate::core::hash::Hash;
use crate::core::memo::Memo;
use crate::core::path::RepoPath;
use crate::core::text;
use crate::repo::process::build_id;
use crate::repo::progress::Progress;
use crate::repo::snapshot::{File, Kind, without_pointer};
use crate::repo::state::State;
use crate::repo::write::Durability;
use crate::syntax::interface::{Facts, Files, Flaw, Reading, may_matter};

/// Readings as JSON, by a hash of the file, its reader and this build.
type Readings = foldhash::HashMap<Hash, Box<RawValue>>;
/// Other files of the project that were asked for, and their hashes if they were there.
pub(super) type Consulted = BTreeMap<RepoPath, Option<Hash>>;
type AnyFacts = Arc<dyn Any + Send + Sync>;

pub(super) struct SubjectFiles<'a> {
    scope: &'a Scope<'a>,
    location: RepoPath,
    own: Vec<&'a RepoPath>,
    cache: State,
    cache_file: String,
    earlier: Readings,
    /// Linking asks for some files again and again.
    in_use: Memo<(RepoPath, &'static str), Option<AnyFacts>>,
    parses: AtomicUsize,
    progress: Progress,
    notes: Mutex<Notes>,
}

/// What is learnt while the readers run.
#[derive(Default)]
struct Notes {
    readings: Readings,
    consulted: Consulted,
    doubts: BTreeMap<RepoPath, Flaw>,
    error: Option<DigestError>,
}

pub(super) struct Outcome {
    pub consulted: Consulted,
    /// The files that count by their content.
    pub doubts: BTreeMap<RepoPath, Flaw>,
}

impl<'a> SubjectFiles<'a> {
    pub fn open(scope: &'a Scope<'a>, subject: &Subject<'a>, cache: State, file: String) -> Self {
        let location = subject.origin().path();
        let mut own: Vec<&RepoPath> = subject
            .hashed_files()
            .filter(|file| file.kind != Kind::Link && file.kind != Kind::Submodule)
            .map(|file| &file.path)
            .filter(|path| path.is_within(&location) && may_matter(path))
            .collect();
        own.sort();
        Self {
            scope,
            location,
            own,
            earlier: cache.load(&file).intact().unwrap_or_default(),
            cache,
            cache_file: file,
            in_use: Memo::default(),
            parses: AtomicUsize::new(0),
            progress: Progress::counting("reading interfaces"),
            notes: Mutex::default(),
        }
    }

    /// It is an error if any file could not be read, since that may have held items.
    pub fn close(self) -> Result<Outcome, DigestError> {
        let parses = self.parses.into_inner();
        let notes = self
            .notes
            .into_inner()
            .unwrap_or_else(PoisonError::into_inner);
        log::debug!(
            "cache interfaces: `{}` needed {} files, and {parses} were parsed",
            self.location,
            notes.readings.len()
        );
        if parses > 0 && (self.scope.snapshot.commit().is_none() || self.earlier.is_empty()) {
            // A cache that cannot be saved costs only time.
            let _ = self
                .cache
                .store(&self.cache_file, &notes.readings, Durability::Cache);
        }
        match notes.error {
            Some(error) => Err(error),
            None => Ok(Outcome {
                consulted: notes.consulted,
                doubts: notes.doubts,
            }),
        }
    }

    fn notes(&self) -> MutexGuard<'_, Notes> {
        self.notes.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Notes that the answer depends on this file, or on there being none.
    fn consult(&self, path: &RepoPath) -> Option<&'a File> {
        let file = self.scope.snapshot.file(path);
        if self.own.binary_search(&path).is_ok() {
            return file;
        }
        match file.map(|file| self.scope.hash(file)).transpose() {
            Ok(hash) => _ = self.notes().consulted.insert(path.clone(), hash),
            Err(error) => self.notes().error = Some(error),
        }
        file.filter(|file| file.kind == Kind::Regular && self.scope.contains(path))
    }

    fn read<F: Facts>(&self, file: &File) -> Result<F, DigestError> {
        let hash = self.scope.hash(file)?;
        let key = Hash::of(format!("{} {} {hash} {}", build_id(), F::NAME, file.path));
        let cached = self.earlier.get(&key).and_then(|json| {
            let reading: Reading<F> = serde_json::from_str(json.get()).ok()?;
            Some((reading, Some(json.clone())))
        });
        let (reading, json) = match cached {
            Some(cached) => cached,
            None => {
                let reading = self.parse(file)?;
                let json = serde_json::value::to_raw_value(&reading).ok();
                (reading, json)
            }
        };
        self.progress.advance(1);
        self.notes().readings.extend(json.map(|json| (key, json)));
        if let Some(flaw) = reading.flaw {
            self.doubt(&file.path, flaw);
        }
        Ok(reading.facts)
    }

    fn parse<F: Facts>(&self, file: &File) -> Result<Reading<F>, DigestError> {
        self.parses.fetch_add(1, Ordering::Relaxed);
        let bytes = (self.scope.snapshot.content(file))
            .and_then(without_pointer)
            .map_err(|cause| DigestError::Unreadable(file.path.clone(), cause))?;
        // A file's hash takes CRLF for LF, and so must its facts.
        let text = text::decode(&bytes).replace("\r\n", "\n");
        Ok(F::read(&file.path, &text))
    }
}

impl Files for SubjectFiles<'_> {
    fn location(&self) -> &RepoPath {
        &self.location
    }

    fn own(&self) -> &[&RepoPath] {
        &self.own
    }

    fn has(&self, path: &RepoPath) -> bool {
        self.consult(path).is_some()
    }

    fn facts<F: Facts>(&self, path: &RepoPath) -> Option<Arc<F>> {
        let known = self.in_use.get((path.clone(), F::NAME), || {
            match self.read::<F>(self.consult(path)?) {
                Ok(facts) => Some(Arc::new(facts) as AnyFacts),
                Err(error) => {
                    self.notes().error = Some(error);
                    None
                }
            }
        });
        Option::clone(&known)?.downcast().ok()
    }

    fn doubt(&self, path: &RepoPath, flaw: Flaw) {
        let mut notes = self.notes();
        // Threads report in any order, and the answer must not depend on it.
        if notes.doubts.get(path).is_none_or(|known| flaw < *known) {
            notes.doubts.insert(path.clone(), flaw);
        }
    }
}
