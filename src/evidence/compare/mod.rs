//! The one comparison: is this evidence still the version that was remembered?
//!
//! It takes three steps, each over all the evidence at once, so that they share their reading.
//! Tokens are followed to where their lines are now. Digests are compared. Where those differ, the
//! old content is looked for, to name the files and to tell a reformatting from a change.

mod digests;
mod old_content;
mod reformatting;
mod tokens;

use rayon::prelude::*;

use self::digests::earlier_contents;
pub use self::tokens::part_token;
use super::address::{Content, Evidence};
use super::difference::Difference;
use super::digest::{Digest, DigestError, Scope, Subject};
use super::excerpt::Resolution;
use super::location::Location;
use super::outcome::Outcome;
use super::past::{Effort, Past, Unavailable};
use super::version::Version;
use crate::core::budget::Budget;
use crate::core::hash::Hash;
use crate::core::memo::Memo;
use crate::core::path::RepoPath;
use crate::repo::history::History;
use crate::repo::progress::Progress;

pub struct Comparer<'s> {
    scope: &'s Scope<'s>,
    past: Past<'s>,
    /// For a file and its old hash, whether it was only reformatted. `None` is not known.
    reformatted: Memo<(RepoPath, Option<Hash>), Option<bool>>,
}

/// One question for [`Comparer::compare_all`].
#[derive(Clone, Copy)]
pub struct Question<'a> {
    pub evidence: &'a Evidence<'a>,
    pub version: &'a Version<'a>,
}

#[derive(Clone)]
pub struct Comparison {
    pub outcome: Outcome,
    /// The evidence's digest now, and the version's.
    pub digest: Option<Digest>,
    pub earlier_digest: Option<Digest>,
    /// Why a digest could not be made, when the outcome is unknown for that reason.
    pub error: Option<DigestError>,
    /// Where a token's lines are now, and what became of them.
    pub excerpt: Option<Resolution>,
    /// Where a range of lines is, if that is no longer where its address says.
    pub shifted_to: Option<Location>,
    /// Set when digests differ.
    pub difference: Option<Result<Difference, Unavailable>>,
}

/// A comparison on its way through the three steps.
struct Pending<'a> {
    question: Question<'a>,
    /// What is compared: the evidence's content, or that of its lines where they have gone.
    shifted: Option<Content<'a>>,
    /// The same content, digested as the version was, where that is another way.
    as_then: Option<Subject<'a>>,
    comparison: Comparison,
}

impl<'s> Comparer<'s> {
    pub fn new(
        scope: &'s Scope<'s>,
        merge_base: Option<&'s Scope<'s>>,
        history: &'s History<'s>,
        effort: Effort,
    ) -> Self {
        Self {
            scope,
            past: Past {
                scope,
                merge_base,
                history,
                effort,
            },
            reformatted: Memo::default(),
        }
    }

    pub fn history(&self) -> &'s History<'s> {
        self.past.history
    }

    pub fn effort(&self) -> Effort {
        self.past.effort
    }

    /// The answers, in the order of the questions. `budget` bounds the hashing of present files.
    pub fn compare_all(&self, questions: &[Question<'_>], budget: &Budget) -> Vec<Comparison> {
        let _progress = Progress::waiting("comparing evidence");
        let subjects = questions
            .iter()
            .filter_map(|asked| asked.evidence.subject());
        self.scope.prepare(subjects, budget);

        let mut pending: Vec<Pending<'_>> = questions.iter().copied().map(Pending::new).collect();
        self.follow_tokens(&mut pending);
        let earlier = earlier_contents(questions);
        pending
            .par_iter_mut()
            .zip(&earlier)
            .for_each(|(item, earlier)| self.compare_digests(item, earlier.as_ref()));
        self.explain_recorded(&mut pending);
        pending.into_iter().map(|item| item.comparison).collect()
    }
}

impl<'a> Pending<'a> {
    fn new(question: Question<'a>) -> Self {
        Self {
            question,
            shifted: None,
            as_then: None,
            comparison: Comparison {
                outcome: Outcome::Unknown("its version is for another kind of evidence".into()),
                digest: None,
                earlier_digest: None,
                error: None,
                excerpt: None,
                shifted_to: None,
                difference: None,
            },
        }
    }

    fn content(&self) -> &Content<'a> {
        self.shifted
            .as_ref()
            .unwrap_or(&self.question.evidence.content)
    }

    /// What the version's listing can be laid beside.
    fn subject(&self) -> Option<&Subject<'a>> {
        self.as_then.as_ref().or(self.content().subject())
    }
}

impl Comparison {
    fn fail(&mut self, error: DigestError) {
        self.outcome = Outcome::Unknown(error.to_string());
        self.error = Some(error);
    }

    fn settle(&mut self, difference: Result<Difference, Unavailable>, is_reformatted: bool) {
        self.outcome = if is_reformatted {
            Outcome::Reformatted
        } else {
            Outcome::Changed
        };
        self.difference = Some(difference);
    }
}
