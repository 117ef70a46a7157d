//! Whether a page named something while it was still there.
//!
//! A name that was written down after it had gone is mostly meant that way, or means something
//! else. It is the name that is dated and not its line, which any rewrapping would make new.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use super::MAX_OLD_BYTES;
use crate::core::memo::Memo;
use crate::core::path::RepoPath;
use crate::core::text;
use crate::references::standing::has_record_path;
use crate::repo::disk::ReadError;
use crate::repo::git::ObjectId;
use crate::repo::history::timeline::{FileHistory, Timeline};
use crate::repo::snapshot::Snapshot;
use crate::syntax::markup::Markup;

/// How many times over a text is followed from one page back to another.
const MAX_MOVES: usize = 6;
/// How many pages are read in search of the one that a text came from.
const MAX_ORIGINS: usize = 100;

pub(super) struct Dating<'t> {
    timeline: &'t Timeline<'t>,
    now: &'t Snapshot<'t>,
    /// Every page that there ever was, other than records.
    pages: Vec<&'t FileHistory>,
    /// `None` if this clone lacks it.
    texts: Memo<ObjectId, Option<String>>,
    missing: AtomicUsize,
    rests_on_uncommitted: AtomicBool,
}

impl<'t> Dating<'t> {
    pub fn new(timeline: &'t Timeline<'t>, now: &'t Snapshot<'t>) -> Self {
        Self {
            timeline,
            now,
            pages: timeline
                .files()
                .iter()
                .filter(|file| is_living_page(&file.path))
                .collect(),
            texts: Memo::default(),
            missing: AtomicUsize::new(0),
            rests_on_uncommitted: AtomicBool::new(false),
        }
    }

    /// How many old versions of pages could not be read.
    pub fn missing(&self) -> usize {
        self.missing.load(Ordering::Relaxed)
    }

    /// Whether a text was traced back from a page that is not committed yet.
    pub fn rests_on_uncommitted(&self) -> bool {
        self.rests_on_uncommitted.load(Ordering::Relaxed)
    }

    /// Whether this page, or one that its text came from, had `name` before the step.
    pub fn was_named_before(&self, page: &RepoPath, name: &str, step: usize) -> bool {
        let mut page = page;
        // The page is known to have the name before this step, or now if there is none.
        let mut known = None;
        for _ in 0..MAX_MOVES {
            let history = self.timeline.file(page);
            if history.is_some_and(|history| self.names(history.before(step), name)) {
                return true;
            }
            let arrival = self.arrival(history, name, step, known);
            if arrival == self.timeline.next_step() {
                self.rests_on_uncommitted.store(true, Ordering::Relaxed);
            }
            let Some(origin) = self.origin(page, name, arrival) else {
                return false;
            };
            (page, known) = (&origin.path, Some(arrival));
        }
        false
    }

    /// The step, from `earliest` on, at which the name came to the page.
    fn arrival(
        &self,
        history: Option<&FileHistory>,
        name: &str,
        earliest: usize,
        known: Option<usize>,
    ) -> usize {
        let end = known.unwrap_or(self.timeline.next_step());
        let versions = history.map_or(&[][..], |history| &history.versions);
        let first = versions.partition_point(|version| version.step < earliest);
        let versions = &versions[first..];
        let versions = &versions[..versions.partition_point(|version| version.step < end)];
        let without = versions.partition_point(|version| !self.names(version.object, name));
        versions.get(without).map_or(end, |version| version.step)
    }

    /// A page that had the name before the step, and that the step may have moved or copied.
    fn origin(&self, page: &RepoPath, name: &str, step: usize) -> Option<&'t FileHistory> {
        let is_touched = |file: &FileHistory| match step == self.timeline.next_step() {
            true => self.now.file(&file.path).is_none(),
            false => file.before(step) != file.after(step),
        };
        let stem = |path: &RepoPath| path.name().split('.').next().map(str::to_lowercase);
        let own_stem = stem(page);
        let others = self.pages.iter().copied();
        let others = others.filter(|file| file.before(step).is_some() && file.path != *page);
        let (namesakes, others): (Vec<_>, Vec<_>) =
            others.partition(|file| stem(&file.path) == own_stem);
        let touched = others.into_iter().filter(|file| is_touched(file));
        let mut suspects = namesakes.into_iter().chain(touched).take(MAX_ORIGINS);
        suspects.find(|file| self.names(file.before(step), name))
    }

    fn names(&self, version: Option<ObjectId>, name: &str) -> bool {
        version.is_some_and(|object| {
            // What cannot be dated is not reported, but the gap is.
            self.text(object)
                .as_deref()
                .is_some_and(|text| text.contains(name))
        })
    }

    fn text(&self, object: ObjectId) -> Arc<Option<String>> {
        self.texts
            .get(object, || match self.timeline.read(object, MAX_OLD_BYTES) {
                Ok(bytes) => Some(text::decode(&bytes)),
                Err(ReadError::TooLarge(_)) => None,
                Err(_) => {
                    self.missing.fetch_add(1, Ordering::Relaxed);
                    None
                }
            })
    }
}

fn is_living_page(path: &RepoPath) -> bool {
    Markup::of(path).is_some() && !has_record_path(path)
}
