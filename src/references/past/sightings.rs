//! Where in history each name was seen.
//!
//! History is too large to parse, so it is only searched, in one pass over a sample of versions.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;

use super::MAX_OLD_BYTES;
use crate::core::wording::is_one_of;
use crate::references::mentions::Kind;
use crate::references::readings;
use crate::references::search::{Spellings, is_example, is_test};
use crate::repo::disk::ReadError;
use crate::repo::git::ObjectId;
use crate::repo::history::timeline::{FileHistory, Timeline};
use crate::repo::progress::Progress;
use crate::syntax::declarations::tasks::Runner;

/// About how many old versions are searched, besides the last of each file.
const MAX_SAMPLED: usize = 6000;
/// How many files are kept for one name.
const MAX_FILES: usize = 4;
/// After this many missing versions, the clone is taken to have none.
const MAX_MISSING: usize = 100;
const DECLARING_WORDS: &str = "fn func def class struct enum type trait interface const static val \
    var let function fun record";

/// As a page spells it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Name<'q> {
    pub text: &'q str,
    pub kind: Kind,
}

pub(super) struct Sightings<'t> {
    /// The likeliest to declare it first.
    pub by_name: BTreeMap<Name<'t>, Vec<Sighting<'t>>>,
    /// How many old versions this clone lacks.
    pub missing: usize,
}

/// A file that had a name.
pub(super) struct Sighting<'t> {
    pub file: &'t FileHistory,
    /// The latest step at which it looked most like a declaration.
    pub best_step: usize,
    /// A use may outlive its declaration, so this is the one to try next.
    pub first_step: usize,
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

struct Search<'t, 's> {
    timeline: &'t Timeline<'t>,
    spellings: Spellings<'s>,
    /// The name of each spelling.
    names: Vec<Name<'t>>,
    /// Of each file, one version in so many is searched.
    stride: usize,
    missing: AtomicUsize,
}

impl<'t> Sightings<'t> {
    pub fn search(
        timeline: &'t Timeline<'t>,
        files: &[&'t FileHistory],
        wanted: &BTreeSet<Name<'t>>,
    ) -> Self {
        let mut names = Vec::new();
        let mut spelled = Vec::new();
        for name in wanted {
            spelled.extend(readings::spellings(name.text, name.kind));
            names.resize(spelled.len(), *name);
        }
        let versions: usize = files.iter().map(|file| file.versions.len()).sum();
        // With a power of two, a longer history keeps to versions that a shorter one searched.
        let stride = versions.div_ceil(MAX_SAMPLED).next_power_of_two();
        log::debug!(
            "searching one in {stride} of {versions} old versions for {} names",
            wanted.len()
        );
        let search = Search {
            timeline,
            spellings: Spellings::new(spelled.iter().map(String::as_str)),
            names,
            stride,
            missing: AtomicUsize::new(0),
        };
        let progress = Progress::new("searching history", files.len());
        let seen = files.par_iter().with_max_len(16).flat_map_iter(|file| {
            progress.advance(1);
            search.in_file(file)
        });

        let mut by_name: BTreeMap<Name<'t>, Vec<Sighting<'t>>> = BTreeMap::new();
        for (name, sighting) in seen.collect::<Vec<_>>() {
            by_name.entry(name).or_default().push(sighting);
        }
        for sightings in by_name.values_mut() {
            sightings.sort_by_key(|seen| Reverse(seen.rank()));
            sightings.truncate(MAX_FILES);
        }
        Self {
            by_name,
            missing: search.missing.into_inner(),
        }
    }
}

impl Sighting<'_> {
    fn rank(&self) -> impl Ord + use<> {
        let is_product = !is_test(&self.file.path) && !is_example(&self.file.path);
        (is_product, self.likelihood, self.best_step)
    }
}

impl<'t> Search<'t, '_> {
    fn in_file(&self, file: &'t FileHistory) -> BTreeMap<Name<'t>, Sighting<'t>> {
        let runner = Runner::of_file(&file.path);
        let mut seen = BTreeMap::new();
        for (position, version) in file.versions.iter().enumerate().rev() {
            let next = file.versions.get(position + 1);
            let is_last = next.is_none_or(|next| next.object.is_none());
            let sampled = version
                .object
                .filter(|_| is_last || (position + 1) % self.stride == 0);
            let Some(bytes) = sampled.and_then(|object| self.read(object)) else {
                continue;
            };
            self.spellings.find(&bytes, |spelling, offset| {
                let name = self.names[spelling];
                if matches!(name.kind, Kind::Task(own) if Some(own) != runner) {
                    return;
                }
                let likelihood = likelihood(&bytes[..offset]);
                let sighting = seen.entry(name).or_insert(Sighting {
                    file,
                    best_step: version.step,
                    first_step: version.step,
                    likelihood,
                });
                sighting.first_step = version.step;
                if likelihood > sighting.likelihood {
                    sighting.likelihood = likelihood;
                    sighting.best_step = version.step;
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
