//! What the checkers of documents share: what they are told, and the sources that pages cite.

mod changes;
pub mod sources;

use std::collections::BTreeSet;

pub use self::changes::Words;
use crate::core::check::Check;
use crate::core::finding::Finding;
use crate::core::path::RepoPath;
use crate::core::source::{Place, Source};
use crate::core::verdict::Coverage;
use crate::evidence::renames::Renames;
use crate::registry::workspace::{GateOptions, ProjectState};
use crate::repo::disk::ReadError;
use crate::repo::history::History;
use crate::repo::snapshot::{Kind, without_pointer};
use crate::syntax::markdown::Page;

/// What grounds a figure.
#[derive(Clone, Copy, Debug, Default, PartialEq, clap::ValueEnum, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Grounding {
    /// The sources linked from its own sentence
    #[default]
    Sentence,
    /// The sources in its page's Raw: header, as in llm-wiki-loop
    Page,
}

#[derive(Default)]
pub struct Options {
    /// Check only the documents at or below these. Empty means all.
    pub paths: Vec<RepoPath>,
    /// The only files that can differ from the merge base, where the caller knows that.
    pub changed: Option<BTreeSet<RepoPath>>,
    pub strict: bool,
    pub sources: Grounding,
}

/// What one kind of document is checked against.
pub struct Context<'s> {
    pub now: ProjectState<'s>,
    pub merge_base: Option<ProjectState<'s>>,
    pub history: &'s History<'s>,
    pub gate: &'s GateOptions,
    pub options: &'s Options,
    /// Whether a check's warnings decide the gate.
    pub is_raised: &'s (dyn Fn(Check) -> bool + Sync),
}

impl Context<'_> {
    /// Where each of these pages of the merge base is now. `None` is gone.
    pub fn follow_pages<'p>(
        &self,
        base: ProjectState<'_>,
        pages: impl Iterator<Item = &'p RepoPath>,
    ) -> Vec<Option<RepoPath>> {
        let now = self.now.scope.snapshot;
        let is_in_place =
            |page: &RepoPath| now.file(page).is_some_and(|file| file.kind != Kind::Link);
        let pages: Vec<&RepoPath> = pages.collect();
        let lost: Vec<&RepoPath> = pages
            .iter()
            .copied()
            .filter(|page| !is_in_place(page))
            .collect();
        let mut found = Renames::new(now, self.history)
            .follow_from(base.scope.snapshot, &lost)
            .into_iter();
        let places = pages.into_iter().map(|page| {
            if is_in_place(page) {
                Some(page.clone())
            } else {
                found.next().flatten()
            }
        });
        places.collect()
    }

    pub fn page(&self, path: &RepoPath) -> Result<Page, Box<Finding>> {
        let bytes = self
            .now
            .scope
            .snapshot
            .read_through_links(path)
            .and_then(without_pointer)
            .map_err(|cause| Box::new(unreadable(path, &cause)))?;
        Ok(Page::parse(Source::decode(path.to_string(), &bytes)))
    }

    /// Whether the merge base itself is being judged, to learn what is inherited.
    pub fn is_over_merge_base(&self) -> bool {
        let is_now = |base: ProjectState<'_>| std::ptr::addr_eq(base.scope, self.now.scope);
        self.merge_base.is_some_and(is_now)
    }

    pub fn wants(&self, path: &RepoPath) -> bool {
        self.options.paths.is_empty()
            || self
                .options
                .paths
                .iter()
                .any(|wanted| path.is_within(wanted))
    }
}

pub fn unreadable(path: &RepoPath, cause: &ReadError) -> Finding {
    let detail = format!("cannot read `{path}`: {cause}");
    let remedy = cause.remedy();
    Finding::failure(Check::DocUnreadable, path.as_str(), detail)
        .at(Place::file(path.as_str()))
        .help(remedy.unwrap_or("restore the file, or make it readable"))
}

/// The result for one kind of document.
pub struct DocumentResult {
    pub checks: Vec<(Check, Coverage)>,
    pub findings: Vec<Finding>,
    /// Notes, which no policy raises.
    pub advice: Vec<Finding>,
    pub examined: String,
    /// What programs are told beyond the findings, under a key of its own.
    pub details: Option<(&'static str, serde_json::Value)>,
}

impl DocumentResult {
    pub fn new(checks: &[Check], findings: Vec<Finding>, examined: String) -> Self {
        Self {
            checks: checks
                .iter()
                .map(|check| (*check, Coverage::Examined))
                .collect(),
            findings,
            advice: Vec::new(),
            examined,
            details: None,
        }
    }
}
