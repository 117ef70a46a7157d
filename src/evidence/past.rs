//! The one way to find old content.
//!
//! A version is only a digest, so this is a search, and it may find nothing. Whatever it finds has
//! that digest, so it does not matter where it was found: in this machine's listings, at the merge
//! base, or in the commit that a squash or a rebase made of the one that was confirmed.

use std::collections::BTreeMap;
use std::sync::Arc;

use rayon::prelude::*;

use super::address::Address;
use super::difference::FileChange;
use super::digest::{Items, Listing, Marks, Origin, Scope, Subject};
use super::observations;
use super::version::{Keeper, Recorded};
use crate::core::budget::Budget;
use crate::core::path::RepoPath;
use crate::repo::history::{Depth, History, picked};
use crate::repo::progress::Progress;
use crate::repo::snapshot::{Snapshot, hash_bytes};
use crate::syntax::anchor::{Anchor, Scheme};

/// A quick search stops at these, so that naming files never makes a gate slow.
const MAX_QUICK_COMMITS: usize = 40;
const MAX_QUICK_FILES: usize = 20_000;
const TOO_SLOW: &str = "history was not searched, to keep this run quick";
/// How many of the commits that changed the record, and then the evidence, are tried.
const RECORD_COMMITS: usize = 5;
const EVIDENCE_COMMITS: usize = 100;

/// How hard to look for old content.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Effort {
    /// Enough to name the changed files in most cases. No old text is read.
    Quick,
    Thorough,
}

/// Why old content is not known here. It completes "cannot be named: ...".
pub type Unavailable = &'static str;

/// The names and hashes that some evidence had.
pub(super) struct OldListing {
    pub listing: Listing,
    /// For an interface, the shapes behind the hashes, and the items' places, where they are known.
    pub shapes: Option<Marks>,
    pub items: Option<Arc<Items>>,
    pub origin: Origin,
    pub source: TextSource,
}

/// Where the texts behind an old listing are likely to be.
#[derive(Clone, Default)]
pub(super) struct TextSource {
    /// A commit that is known to hold them.
    pub commit: Option<String>,
    /// The file that stores the version.
    pub record: Option<RepoPath>,
    /// The part that counted, and the rule that it was hashed by.
    pub part: Option<(Anchor, Scheme)>,
}

/// Some lines of a file.
#[derive(Clone, Default)]
pub struct Text {
    pub bytes: Vec<u8>,
    pub first_line: usize,
}

/// A recorded version whose content is wanted, with what its address leads to now.
#[derive(Clone, Copy)]
pub(super) struct Wanted<'a> {
    pub version: &'a Recorded,
    pub now: &'a Subject<'a>,
}

#[derive(Clone, Copy)]
pub(super) struct Past<'a> {
    pub scope: &'a Scope<'a>,
    pub merge_base: Option<&'a Scope<'a>>,
    pub history: &'a History<'a>,
    pub effort: Effort,
}

impl Text {
    pub fn whole(bytes: Vec<u8>) -> Self {
        Self {
            bytes,
            first_line: 1,
        }
    }
}

impl OldListing {
    /// `None` if some file of it cannot be hashed.
    pub fn of(scope: &Scope<'_>, subject: &Subject<'_>, address: &Address) -> Option<Self> {
        let commit = scope.snapshot.commit().map(str::to_owned);
        let scheme = subject.part().map(|part| part.scheme);
        let items = match subject.is_interface() {
            true => Some(scope.items(subject).ok()?),
            false => None,
        };
        Some(Self {
            listing: scope.listing(subject).ok()?,
            shapes: items.as_deref().map(Items::marks),
            items,
            origin: subject.origin(),
            source: TextSource {
                commit,
                record: None,
                part: address.anchor().cloned().zip(scheme),
            },
        })
    }

    /// For evidence that was not there at all.
    pub fn empty() -> Self {
        Self {
            listing: Listing::default(),
            shapes: None,
            items: None,
            origin: Origin::default(),
            source: TextSource::default(),
        }
    }
}

impl Wanted<'_> {
    fn record(&self) -> Option<&RepoPath> {
        match &self.version.keeper {
            Keeper::File(path) => Some(path),
            Keeper::ThisMachine => None,
        }
    }
}

impl Past<'_> {
    /// The old listing of each, in the same order.
    pub fn listings(&self, wanted: &[Wanted<'_>]) -> Vec<Result<OldListing, Unavailable>> {
        let _progress = Progress::waiting("searching history");
        let at_hand: Vec<Option<OldListing>> = wanted
            .par_iter()
            .map(|wanted| self.at_hand(wanted))
            .collect();
        let rest: Vec<Wanted<'_>> = wanted
            .iter()
            .zip(&at_hand)
            .filter_map(|(wanted, found)| found.is_none().then_some(*wanted))
            .collect();
        let mut from_git = self.listings_in_git(&rest).into_iter();
        at_hand
            .into_iter()
            .filter_map(|found| found.map(Ok).or_else(|| from_git.next()))
            .collect()
    }

    /// A listing that needs no search: that of a single file, a stored one, or one that this machine kept.
    fn at_hand(&self, wanted: &Wanted<'_>) -> Option<OldListing> {
        let Recorded {
            digest, address, ..
        } = wanted.version;
        let digest = digest.whole()?;
        let listed = wanted.version.listed.as_ref().and_then(|read| read());
        let listed = listed.filter(|marks| marks.hash() == digest.hash());
        let listing = match (address, &listed) {
            (_, Some(marks)) => marks.listing(),
            (Address::Location { recipe, .. }, _) if recipe.is_of_one_file() => {
                Listing::lone(digest)
            }
            _ => observations::listing(self.scope.snapshot.project, digest)?,
        };
        let anchor = address.anchor().cloned();
        Some(OldListing {
            listing,
            shapes: listed.filter(|marks| marks.is_interface),
            items: None,
            origin: wanted.now.origin_at(address.path()),
            source: TextSource {
                commit: None,
                record: wanted.record().cloned(),
                part: anchor.map(|anchor| (anchor, digest.scheme())),
            },
        })
    }

    /// Tries each one's likeliest commit, then each one's next, and so on. Many were recorded in
    /// the same commit, which is then listed once for all of them.
    pub fn listings_in_git(&self, wanted: &[Wanted<'_>]) -> Vec<Result<OldListing, Unavailable>> {
        let mut found: Vec<Result<OldListing, Unavailable>> =
            wanted.iter().map(|_| Err(self.history.gap())).collect();
        if self.scope.snapshot.project.git.is_none() {
            return found;
        }
        let is_quick = self.effort == Effort::Quick;
        let mut searches = Vec::new();
        for (index, wanted) in wanted.iter().enumerate() {
            if is_quick && wanted.now.files.len() > MAX_QUICK_FILES {
                found[index] = Err(TOO_SLOW);
            } else {
                searches.push((index, self.likely_commits(*wanted)));
            }
        }

        let mut commits_opened = 0;
        while !searches.is_empty() {
            let mut by_commit: BTreeMap<String, Vec<usize>> = BTreeMap::new();
            searches.retain_mut(|(index, commits)| {
                let Some(commit) = commits.next() else {
                    return false;
                };
                by_commit.entry(commit).or_default().push(*index);
                true
            });
            let mut round: Vec<(String, Vec<usize>)> = by_commit.into_iter().collect();
            if is_quick {
                let allowed = MAX_QUICK_COMMITS
                    .saturating_sub(commits_opened)
                    .min(round.len());
                for index in round.drain(allowed..).flat_map(|(_, indices)| indices) {
                    found[index] = Err(TOO_SLOW);
                }
            }
            commits_opened += round.len();
            let hits: Vec<(usize, OldListing)> = round
                .par_iter()
                .flat_map(|(commit, indices)| self.search_commit(commit, wanted, indices))
                .collect();
            for (index, listing) in hits {
                found[index] = Ok(listing);
            }
            searches.retain(|(index, _)| found[*index].is_err());
        }
        found
    }

    fn likely_commits<'w>(&'w self, wanted: Wanted<'w>) -> impl Iterator<Item = String> + 'w {
        let merge_base = self
            .merge_base
            .and_then(|base| base.snapshot.commit())
            .map(str::to_owned);
        let record = wanted.record().cloned();
        let recording = self.changes_to(record.clone()).take(1);
        let older_recordings = self.changes_to(record).take(RECORD_COMMITS).skip(1);
        let touching = self.changes_to(wanted.version.address.path().cloned());
        let further = match self.effort {
            Effort::Quick => 0,
            Effort::Thorough => RECORD_COMMITS + EVIDENCE_COMMITS,
        };
        // A record may be committed together with the next change, hence the parent.
        merge_base
            .into_iter()
            .chain(recording.flat_map(|commit| [commit.clone(), format!("{commit}^")]))
            .chain([self.history.tip.clone()])
            .chain(older_recordings.chain(touching).take(further))
    }

    fn changes_to(&self, path: Option<RepoPath>) -> impl Iterator<Item = String> + '_ {
        path.into_iter()
            .flat_map(|path| self.history.changes_to(&path, Depth::Whole))
    }

    /// Those of `wanted`, among `indices`, that have their digest in this commit.
    fn search_commit(
        &self,
        commit: &str,
        wanted: &[Wanted<'_>],
        indices: &[usize],
    ) -> Vec<(usize, OldListing)> {
        let mut paths = Vec::new();
        for wanted in indices.iter().map(|&index| wanted[index]) {
            // The two differ where the location leads through a link.
            paths.extend([wanted.version.address.reach(), wanted.now.origin().path()]);
        }
        let project = self.scope.snapshot.project;
        // A commit that this clone lacks holds nothing that can be found.
        let Ok(snapshot) = Snapshot::part_of_commit(project, commit, &picked(paths)) else {
            return Vec::new();
        };
        let scope = self.scope.over(&snapshot);
        let addresses = indices.iter().map(|&index| &wanted[index].version.address);
        scope.index_patterns(addresses.flat_map(Address::patterns));

        let subjects: Vec<(usize, Subject<'_>)> = indices
            .par_iter()
            .filter_map(|&index| {
                let Recorded {
                    address, digest, ..
                } = wanted[index].version;
                let content = address.look_up(&scope, digest.scheme());
                Some((index, content.subject()?.clone()))
            })
            .collect();
        scope.prepare(
            subjects.iter().map(|(_, subject)| subject),
            &Budget::default(),
        );

        let mut hits = Vec::new();
        for (index, subject) in &subjects {
            let Recorded {
                address, digest, ..
            } = wanted[*index].version;
            if scope
                .digest(subject)
                .is_ok_and(|found| digest.matches(found))
            {
                hits.extend(OldListing::of(&scope, subject, address).map(|old| (*index, old)));
            }
        }
        log::debug!(
            "{commit} holds {} of {} old versions",
            hits.len(),
            indices.len()
        );
        hits
    }

    /// The commit that most likely has an interface as it was confirmed. Reading it takes a parse
    /// of what differs, and only gives the places of what is gone, so a quick search tries the merge
    /// base alone.
    pub fn likeliest_commit(&self, version: &Recorded) -> Option<String> {
        if let Some(base) = self.merge_base {
            return base.snapshot.commit().map(str::to_owned);
        }
        let Keeper::File(record) = &version.keeper else {
            return None;
        };
        let record = Some(record.clone()).filter(|_| self.effort == Effort::Thorough);
        self.changes_to(record).next()
    }

    pub fn items_in(&self, commit: &str, address: &Address) -> Option<Arc<Items>> {
        let items_of = |scope: &Scope<'_>| {
            let content = address.look_up(scope, Scheme::Second);
            scope.prepare(content.subject().into_iter(), &Budget::default());
            scope.items(content.subject()?).ok()
        };
        if let Some(base) = self.merge_base {
            return items_of(base);
        }
        // Its manifests may be anywhere, so all of the commit is listed.
        let snapshot = Snapshot::part_of_commit(self.scope.snapshot.project, commit, &[]).ok()?;
        items_of(&self.scope.over(&snapshot))
    }

    /// What the address led to in the commit that last changed `record`, whatever its digest.
    pub fn listing_when_recorded(
        &self,
        address: &Address,
        record: &RepoPath,
    ) -> Option<OldListing> {
        let project = self.scope.snapshot.project;
        // A shallow clone's oldest commit seems to have changed everything.
        project.git.as_ref().filter(|git| !git.is_shallow())?;
        let commit = self.history.changes_to(record, Depth::Whole).next()?;
        let snapshot =
            Snapshot::part_of_commit(project, &commit, &picked(vec![address.reach()])).ok()?;
        let scope = self.scope.over(&snapshot);
        let content = address.look_up(&scope, Scheme::Second);
        scope.prepare(content.subject().into_iter(), &Budget::default());
        OldListing::of(&scope, content.subject()?, address)
    }

    /// What a changed or removed file held, if git has it.
    pub fn text_in_git(&self, source: &TextSource, file: &FileChange) -> Option<Text> {
        let path = &file.old_path;
        let recording = self.changes_to(source.record.clone()).take(1);
        let mut likely = source.commit.iter().cloned().chain(recording);
        let in_likely_commit = likely.find_map(|commit| {
            self.text_if_it_is(source, file, &commit, || {
                self.history.file_at(&commit, path)
            })
        });
        in_likely_commit.or_else(|| self.find_among(source, file, self.history.versions(path)))
    }

    pub fn text_in_shadow(&self, source: &TextSource, file: &FileChange) -> Option<Text> {
        let versions = self.history.shadow_versions(&file.old_path);
        self.find_among(source, file, versions.into_iter())
    }

    fn find_among(
        &self,
        source: &TextSource,
        file: &FileChange,
        mut versions: impl Iterator<Item = Vec<u8>>,
    ) -> Option<Text> {
        versions.find_map(|bytes| {
            let version = hash_bytes(&bytes).to_string();
            self.text_if_it_is(source, file, &version, || Some(bytes))
        })
    }

    /// What counted of one version of a file, if that is what `file` held before.
    fn text_if_it_is(
        &self,
        source: &TextSource,
        file: &FileChange,
        version: &str,
        read: impl FnOnce() -> Option<Vec<u8>>,
    ) -> Option<Text> {
        let Some((anchor, scheme)) = source.part.as_ref().filter(|_| file.is_part) else {
            let bytes = read()?;
            return (Some(hash_bytes(&bytes)) == file.before).then(|| Text::whole(bytes));
        };
        let document = self.scope.old_document(&file.old_path, version, read);
        let document = document.as_ref().as_ref().ok()?;
        let selection = document.select(anchor, *scheme).ok()?;
        let lines = document.lines.get(selection.lines.indices())?;
        (Some(selection.hash) == file.before).then(|| Text {
            bytes: lines.to_vec(),
            first_line: selection.lines.first,
        })
    }
}
