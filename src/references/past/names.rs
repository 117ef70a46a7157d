//! Which old file declared a name, and when it stopped.
//!
//! History is too large to parse, so it is searched first: one pass over old versions notes where
//! each name was last seen, and only the likeliest of those places are parsed.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;

use super::{Loss, MAX_OLD_BYTES, Question, Removal, elsewhere, renaming};
use crate::core::memo::Memo;
use crate::core::path::RepoPath;
use crate::core::text;
use crate::core::wording::is_one_of;
use crate::evidence::renames::steps::file_renamed_in;
use crate::references::mentions::Kind;
use crate::references::readings;
use crate::references::search::{Spellings, is_example, is_source, is_test};
use crate::references::standing::is_foreign;
use crate::repo::disk::ReadError;
use crate::repo::git::{Commit, ObjectId};
use crate::repo::history::timeline::{Change, FileHistory, Timeline};
use crate::repo::progress::Progress;
use crate::syntax::declarations::tasks::Runner;
use crate::syntax::declarations::{self, Declarations, Declared};

/// About how many old versions are searched, besides the last of each file.
const MAX_SAMPLED: usize = 6000;
/// How many files are parsed for one name.
const MAX_PARSED: usize = 4;
/// How many times over a declaration is followed to another file, and among how many.
const MAX_MOVES: usize = 10;
const MAX_HEIRS: usize = 40;
/// After this many missing versions, the clone is taken to have none.
const MAX_MISSING: usize = 100;
const DECLARING_WORDS: &str = "fn func def class struct enum type trait interface const static val \
    var let function fun record";

type Name<'q> = (&'q str, Kind);

pub(super) struct Sightings<'t> {
    timeline: &'t Timeline<'t>,
    /// The likeliest to be a declaration first.
    by_name: BTreeMap<Name<'t>, Vec<Sighting<'t>>>,
    parsed: Memo<ObjectId, Declarations>,
    /// For each name, the step at which it went.
    ends: Memo<(String, Kind), Option<(usize, Loss)>>,
    /// How many old versions this clone lacks.
    pub missing: usize,
}

/// A version of a file that has a name.
struct Sighting<'t> {
    file: &'t FileHistory,
    version: usize,
    likelihood: Likelihood,
}

/// How much a place looks like a declaration.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Likelihood {
    /// As in `value.name`.
    Member,
    Bare,
    /// As in `class Name` or `"--name"`.
    Announced,
}

/// One pass over old versions.
struct Search<'t> {
    timeline: &'t Timeline<'t>,
    spellings: Spellings<'t>,
    /// The name of each spelling.
    names: Vec<(&'t str, Kind)>,
    /// Of each file, every so manyth version is searched.
    stride: usize,
    missing: AtomicUsize,
}

impl<'t> Sightings<'t> {
    pub fn gather(
        timeline: &'t Timeline<'t>,
        questions: &'t BTreeSet<Question>,
        may_differ: &(dyn Fn(&RepoPath) -> bool + Sync),
    ) -> Self {
        let wanted: BTreeSet<Name<'_>> = questions.iter().filter_map(name_in).collect();
        let (names, spelled): (Vec<Name<'t>>, Vec<String>) = (wanted.iter())
            .flat_map(|&name| {
                readings::spellings(name.0, name.1)
                    .into_iter()
                    .map(move |own| (name, own))
            })
            .unzip();
        let may_declare = |file: &&FileHistory| {
            let path = &file.path;
            declarations::may_declare(path)
                && is_source(path)
                && !is_foreign(path)
                && may_differ(path)
        };
        let files: Vec<&FileHistory> = match wanted.is_empty() {
            true => Vec::new(),
            false => timeline.files().iter().filter(may_declare).collect(),
        };
        let versions: usize = files.iter().map(|file| file.versions.len()).sum();
        let search = Search {
            timeline,
            spellings: Spellings::new(spelled.iter().map(String::as_str)),
            names: names.clone(),
            stride: versions.div_ceil(MAX_SAMPLED).next_power_of_two(),
            missing: AtomicUsize::new(0),
        };
        log::debug!(
            "searching one in {} of {versions} old versions of {} files for {} names",
            search.stride,
            files.len(),
            wanted.len()
        );
        let progress = Progress::new("searching history", files.len());
        let seen = files.par_iter().with_max_len(16).map(|file| {
            progress.advance(1);
            search.in_file(file)
        });
        let seen: Vec<BTreeMap<usize, (usize, Likelihood)>> = seen.collect();

        let mut by_name: BTreeMap<Name<'t>, Vec<Sighting<'t>>> = BTreeMap::new();
        for (file, seen) in files.into_iter().zip(seen) {
            for (name, (version, likelihood)) in seen {
                by_name.entry(names[name]).or_default().push(Sighting {
                    file,
                    version,
                    likelihood,
                });
            }
        }
        for sightings in by_name.values_mut() {
            sightings.sort_by_key(|seen| Reverse(seen.rank()));
            sightings.truncate(MAX_PARSED);
        }
        Self {
            timeline,
            by_name,
            parsed: Memo::default(),
            ends: Memo::default(),
            missing: search.missing.into_inner(),
        }
    }

    /// `was_named` says whether the page had it before a step.
    pub fn loss(&self, name: &str, kind: Kind, was_named: impl Fn(usize) -> bool) -> Option<Loss> {
        let (_, sightings) = self.by_name.iter().find(|(own, _)| **own == (name, kind))?;
        let end = self.ends.get((name.to_owned(), kind), || {
            let end = sightings
                .iter()
                .find_map(|seen| self.end_of(seen, (name, kind)));
            if end.is_none() {
                log::debug!("`{name}` occurs in history, but no declaration of it was lost");
            }
            end
        });
        let (step, loss) = end.as_ref().as_ref()?;
        was_named(*step).then(|| loss.clone())
    }

    /// The step at which the name went. `None` if this was no declaration of it.
    fn end_of(&self, seen: &Sighting<'t>, (name, kind): Name<'_>) -> Option<(usize, Loss)> {
        let mut file = seen.file;
        let mut step = file.versions[seen.version].step;
        let mut declared = self.declared(file, step, (name, kind))?;
        // Where a flag is spelled out, the variable that takes its value is no sign of it.
        let bare = name.trim_start_matches('-');
        let is_spelled_out =
            kind == Kind::Flag && readings::is_in(bare, Kind::Name, &self.read(file.after(step))?);
        let has = |bytes: &[u8]| match is_spelled_out {
            true => readings::is_in(bare, Kind::Name, bytes),
            false => readings::is_in(name, kind, bytes),
        };
        for _ in 0..MAX_MOVES {
            step = self.first_without(file, step, has);
            let Some(heir) = self.heir(file, step, (name, kind)) else {
                break;
            };
            (file, declared) = heir;
        }
        let file_after = match file.after(step) {
            Some(_) => Some(file),
            None => file_renamed_in(self.timeline, file, step),
        };
        let old = self.read(file.before(step))?;
        let new = file_after.and_then(|after| Some((&after.path, self.read(after.after(step))?)));
        let remover = self.timeline.remover(step, &file.path, MAX_OLD_BYTES, has);
        let successor = new
            .as_ref()
            .filter(|_| remover.is_some())
            .and_then(|(path, new)| {
                renaming::successor(name, kind, (&file.path, &old), (path, new))
            });
        let is_handed_over =
            |(_, new): (_, Vec<u8>)| elsewhere::is_handed_over(self.timeline, step, &old, &new);
        let may_live_elsewhere = |remover: &Commit| {
            elsewhere::is_long_gone(self.timeline, step, remover)
                || (declared != Declared::Task && elsewhere::is_said_to_move(remover))
        };
        if successor.is_none()
            && (remover.as_ref().is_some_and(may_live_elsewhere) || new.is_some_and(is_handed_over))
        {
            log::debug!("`{name}` may have gone to another package");
            return None;
        }
        let loss = Loss {
            place: file.path.clone(),
            declared: Some(declared),
            removal: remover.map(Removal::from),
            successor,
        };
        Some((step, loss))
    }

    /// Another file that declares the name after the step in which this one lost it.
    fn heir(
        &self,
        file: &FileHistory,
        step: usize,
        name: Name<'_>,
    ) -> Option<(&'t FileHistory, Declared)> {
        let changed = self.timeline.changes_in(step);
        let changed = changed.filter(|change| {
            change.after.is_some() && change.file.path.extension() == file.path.extension()
        });
        let mut changed: Vec<Change<'t>> = changed.collect();
        changed.sort_by_key(|change| {
            (
                change.file.path.name() != file.path.name(),
                change.before.is_some(),
            )
        });
        changed.into_iter().take(MAX_HEIRS).find_map(|change| {
            let bytes = self.read(change.after)?;
            let declared = readings::is_in(name.0, name.1, &bytes)
                .then(|| self.declared(change.file, step, name))??;
            Some((change.file, declared))
        })
    }

    fn read(&self, object: Option<ObjectId>) -> Option<Vec<u8>> {
        self.timeline.read(object?, MAX_OLD_BYTES).ok()
    }

    /// The versions after a sighting were not all searched.
    fn first_without(
        &self,
        file: &FileHistory,
        after: usize,
        has: impl Fn(&[u8]) -> bool,
    ) -> usize {
        let later = &file.versions[file
            .versions
            .partition_point(|version| version.step <= after)..];
        let with = later
            .partition_point(|version| self.read(version.object).is_some_and(|text| has(&text)));
        later
            .get(with)
            .map_or(self.timeline.next_step(), |version| version.step)
    }

    fn declared(
        &self,
        file: &FileHistory,
        step: usize,
        (name, kind): Name<'_>,
    ) -> Option<Declared> {
        let object = file.after(step)?;
        let parsed = self.parsed.get(object, || {
            let bytes = self.read(Some(object)).unwrap_or_default();
            Declarations::read(&file.path, &text::decode(&bytes))
        });
        readings::declared(name, kind, &file.path, &parsed)
    }
}

impl Sighting<'_> {
    fn rank(&self) -> impl Ord + use<> {
        let path = &self.file.path;
        let is_product = !is_test(path) && !is_example(path);
        (
            is_product,
            self.likelihood,
            self.file.versions[self.version].step,
        )
    }
}

impl Search<'_> {
    /// For each name's first spelling, the latest of the versions that look most like
    /// declaring it.
    fn in_file(&self, file: &FileHistory) -> BTreeMap<usize, (usize, Likelihood)> {
        let runner = Runner::of_file(&file.path);
        let mut seen = BTreeMap::new();
        for (position, version) in file.versions.iter().enumerate().rev() {
            let is_last = file
                .versions
                .get(position + 1)
                .is_none_or(|next| next.object.is_none());
            let is_sampled = is_last || (position + 1) % self.stride == 0;
            let Some(bytes) = version
                .object
                .filter(|_| is_sampled)
                .and_then(|own| self.read(own))
            else {
                continue;
            };
            self.spellings.find(&bytes, |spelling, offset| {
                let name = self.names[spelling];
                if matches!(name.1, Kind::Task(own) if Some(own) != runner) {
                    return;
                }
                let first_spelling = self.names.partition_point(|other| *other < name);
                let best = seen
                    .entry(first_spelling)
                    .or_insert((position, Likelihood::Member));
                let own = likelihood(&bytes[..offset]);
                if own > best.1 {
                    *best = (position, own);
                }
            });
        }
        seen
    }

    fn read(&self, object: ObjectId) -> Option<Vec<u8>> {
        if self.missing.load(Ordering::Relaxed) >= MAX_MISSING {
            return None;
        }
        match self.timeline.read(object, MAX_OLD_BYTES) {
            Ok(bytes) => Some(bytes),
            Err(ReadError::TooLarge(_)) => None,
            Err(_) => {
                self.missing.fetch_add(1, Ordering::Relaxed);
                None
            }
        }
    }
}

fn name_in(question: &Question) -> Option<Name<'_>> {
    match question {
        Question::Mention { text, kind, .. } if !matches!(kind, Kind::Path | Kind::Module) => {
            Some((text, *kind))
        }
        _ => None,
    }
}

/// Judged by the text before the name.
fn likelihood(before: &[u8]) -> Likelihood {
    let before = &before[before.len().saturating_sub(80)..];
    let line = before
        .rsplit(|&byte| byte == b'\n')
        .next()
        .unwrap_or(before);
    let line = String::from_utf8_lossy(line);
    let previous = line.split_whitespace().next_back().unwrap_or_default();
    let is_go_method = line.starts_with("func (") && line.ends_with(") ");
    let is_flag = line.ends_with("\"--") || line.ends_with("'--");
    if is_one_of(DECLARING_WORDS, previous) || is_go_method || is_flag {
        Likelihood::Announced
    } else if line.ends_with(['.', ':']) && !line.ends_with("self.") {
        Likelihood::Member
    } else {
        Likelihood::Bare
    }
}
