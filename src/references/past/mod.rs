//! The proof that the repository had something and lost it.
//!
//! [`Past::answer`] takes all of a run's questions at once, so that history is read once. Under
//! `--since` the merge base is all the history there is.

mod anchors;
mod dating;
mod elsewhere;
mod names;
mod paths;
mod renaming;
mod sightings;

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use self::dating::Dating;
use self::names::NameHistory;
use self::paths::PathHistory;
use self::renaming::FileText;
use super::links::Links;
use super::mentions::Kind;
use super::pages::Pages;
use crate::core::path::RepoPath;
use crate::documents::Context;
use crate::evidence::renames::Renames;
use crate::repo::git::{Commit, Git};
use crate::repo::history::timeline::Timeline;
use crate::repo::process::build_id;
use crate::repo::snapshot::Snapshot;
use crate::repo::write::Durability;
use crate::syntax::declarations::Declared;

const CACHE: &str = "lost-references";
/// A larger file is generated, and is not read from history.
const MAX_OLD_BYTES: u64 = 1 << 20;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Question {
    /// What became of the path or name that this page spells so?
    Mention {
        page: RepoPath,
        text: String,
        kind: Kind,
    },
    /// What became of the first of these that there ever was?
    Target(Vec<RepoPath>),
    Anchor {
        page: RepoPath,
        anchor: String,
    },
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Loss {
    /// The lost file or folder, or the file that had the lost name or heading.
    pub place: RepoPath,
    pub declared: Option<Declared>,
    /// `None` if it was still there at the last commit, or at the merge base.
    pub removal: Option<Removal>,
    pub successor: Option<Successor>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Removal {
    pub commit: String,
    pub day: String,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Successor {
    /// A path from the root, a name or an anchor.
    pub name: String,
    /// Whether it may be written into a page unseen.
    pub is_sure: bool,
}

#[derive(Default)]
pub struct Answers {
    losses: BTreeMap<Question, Option<Loss>>,
    /// Why a path, or a name, may have been lost without any proof of it here.
    pub gap_for_paths: Option<Gap>,
    pub gap_for_names: Option<Gap>,
    /// Whether an answer may change while history stays the same.
    rests_on_uncommitted: bool,
}

#[derive(Clone, Copy, Debug)]
pub enum Gap {
    NoGit,
    Shallow,
    NoTrees,
    NoContent,
}

/// Answers hold for as long as history stays the same.
#[derive(Default, Serialize, Deserialize)]
struct Remembered {
    build: String,
    tip: String,
    losses: Vec<(Question, Option<Loss>)>,
}

pub struct Past<'a> {
    pub context: &'a Context<'a>,
    pub pages: &'a Pages<'a>,
    pub links: &'a Links<'a>,
}

impl From<Commit> for Removal {
    fn from(commit: Commit) -> Self {
        Self {
            commit: commit.id,
            day: commit.day.to_string(),
        }
    }
}

impl Loss {
    /// One of which nothing more is known.
    pub fn of(place: RepoPath, declared: Option<Declared>) -> Self {
        Self {
            place,
            declared,
            removal: None,
            successor: None,
        }
    }
}

impl Answers {
    pub fn loss(&self, question: &Question) -> Option<&Loss> {
        self.losses.get(question)?.as_ref()
    }

    fn without(gap: Gap) -> Self {
        Self {
            gap_for_paths: Some(gap),
            gap_for_names: Some(gap),
            ..Self::default()
        }
    }
}

impl Past<'_> {
    pub fn answer(&self, questions: &BTreeSet<Question>) -> Answers {
        let now = self.pages.snapshot;
        if questions.is_empty() {
            return Answers::default();
        }
        let Some(git) = &now.project.git else {
            return Answers::without(Gap::NoGit);
        };
        if let Some(base) = self.context.merge_base {
            let then = base.scope.snapshot;
            let all: Vec<&RepoPath> = then.files().iter().map(|file| &file.path).collect();
            let edited = self.context.edited_since(base, &all);
            let timeline = Timeline::of_commit(git, then);
            let mut answers = self.ask(&timeline, questions, &|path| edited.contains(path));
            self.follow_to_now(&mut answers, then);
            return answers;
        }
        // Before the first commit nothing has been lost.
        let Some(tip) = git.commit(&self.context.history.tip) else {
            return Answers::default();
        };
        let mut answers = self.answer_from_history(git, &tip, questions);
        let is_uncommitted = |loss: &Loss| loss.removal.is_none();
        if answers.losses.values().flatten().any(is_uncommitted)
            && let Ok(then) = Snapshot::part_of_commit(now.project, &tip, &[])
        {
            self.follow_to_now(&mut answers, &then);
        }
        answers
    }

    fn answer_from_history(&self, git: &Git, tip: &str, questions: &BTreeSet<Question>) -> Answers {
        let state = &self.pages.snapshot.project.state;
        let stored = state.load::<Remembered>(CACHE).intact();
        let stored = stored.filter(|known| known.build == build_id() && known.tip == tip);
        let mut known = BTreeMap::from_iter(stored.unwrap_or_default().losses);
        let open = questions.iter().filter(|asked| !known.contains_key(asked));
        let open: BTreeSet<Question> = open.cloned().collect();

        let mut answers = Answers::default();
        if !open.is_empty() {
            answers = match Timeline::up_to(git, tip) {
                Some(timeline) => self.ask(&timeline, &open, &|_| true),
                None => Answers::without(Gap::NoTrees),
            };
            if git.is_shallow() {
                answers.gap_for_paths = Some(Gap::Shallow);
                answers.gap_for_names = Some(Gap::Shallow);
            }
            known.append(&mut answers.losses);
            // What a gap hides may be fetched while the tip stays the same.
            let has_gap = answers.gap_for_names.or(answers.gap_for_paths).is_some();
            if !has_gap && !answers.rests_on_uncommitted {
                let remembered = Remembered {
                    build: build_id().to_owned(),
                    tip: tip.to_owned(),
                    losses: known.clone().into_iter().collect(),
                };
                // Without it the next run is only slower.
                let _ = state.store(CACHE, &remembered, Durability::Cache);
            }
        }
        known.retain(|question, _| questions.contains(question));
        answers.losses = known;
        answers
    }

    /// Only the files that `may_differ` from now can have declared a name that is gone.
    fn ask<'t>(
        &'t self,
        timeline: &'t Timeline<'t>,
        questions: &'t BTreeSet<Question>,
        may_differ: &dyn Fn(&RepoPath) -> bool,
    ) -> Answers {
        let paths = PathHistory::new(timeline);
        let dating = Dating::new(timeline, self.pages.snapshot);
        let names = NameHistory::new(timeline, questions, may_differ);
        let answer = |question: &'t Question| match question {
            Question::Mention { page, text, kind } => {
                let was_named = |step| {
                    let was_named = dating.was_named_before(page, text, step);
                    if !was_named {
                        log::debug!("{page}: `{text}` was written only after it had gone");
                    }
                    was_named
                };
                match kind {
                    Kind::Path => paths.loss_of_mention(page, text, was_named),
                    Kind::Module => paths.loss_of_module(text, was_named),
                    _ => names.loss(text, *kind, was_named),
                }
            }
            Question::Target(targets) => targets.iter().find_map(|path| paths.loss(path)),
            Question::Anchor { page, anchor } => anchors::loss(self, timeline, page, anchor),
        };
        let losses = questions
            .par_iter()
            .map(|asked| (asked.clone(), answer(asked)));
        let losses = losses.collect();
        let gap = |missing: usize| (missing > 0).then_some(Gap::NoContent);
        Answers {
            losses,
            gap_for_paths: gap(dating.missing()),
            gap_for_names: gap(names.missing() + dating.missing()),
            rests_on_uncommitted: dating.rests_on_uncommitted(),
        }
    }

    /// Finds the successors of what `then`, the end of history, still had.
    fn follow_to_now(&self, answers: &mut Answers, then: &Snapshot<'_>) {
        let now = self.pages.snapshot;
        let mut open: Vec<(&Question, &mut Loss)> = (answers.losses.iter_mut())
            .filter_map(|(question, loss)| Some((question, loss.as_mut()?)))
            .filter(|(_, loss)| loss.removal.is_none())
            .collect();
        let gone = open.iter().map(|(_, loss)| &loss.place);
        let gone = BTreeSet::from_iter(gone.filter(|place| now.file(place).is_none()).cloned());
        let gone = Vec::from_iter(&gone);
        let moved = Renames::new(now, self.context.history).follow_from(then, &gone);
        let moved: BTreeMap<&RepoPath, Option<RepoPath>> = gone.into_iter().zip(moved).collect();

        for (question, loss) in &mut open {
            let place_now = moved
                .get(&loss.place)
                .map_or(Some(&loss.place), Option::as_ref);
            loss.successor = place_now.and_then(|place_now| match question {
                Question::Anchor { page, anchor } => {
                    anchors::successor(self, page, &then.read(page).ok()?, anchor)
                }
                Question::Mention { text, kind, .. } if loss.declared.is_some() => {
                    let old = FileText::new(&loss.place, &then.read(&loss.place).ok()?);
                    let new = FileText::new(place_now, &now.read(place_now).ok()?);
                    renaming::successor(text, *kind, &old, &new)
                }
                _ => Some(Successor {
                    name: place_now.to_string(),
                    is_sure: true,
                }),
            });
        }
    }
}
