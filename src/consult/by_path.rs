//! Who and what covers a path: entries, docs and claims, and where no entry does, the next best
//! thing to an owner.

use std::cell::OnceCell;
use std::path::PathBuf;

use serde::Serialize;

use super::unread::{self, Unread};
use crate::claims::{self, Citation};
use crate::core::error::Result;
use crate::core::path::RepoPath;
use crate::doc_drift;
use crate::registry::locations::Locations;
use crate::registry::{Entry, Registry, Relation};
use crate::repo::authorship::{self, Committer};
use crate::repo::git::AUTHORSHIP_COMMITS;
use crate::repo::project::Project;
use crate::syntax::codeowners::CodeOwners;

pub struct PathAnswer<'r> {
    pub path: RepoPath,
    pub exists: bool,
    /// Most specific first.
    pub entries: Vec<CoveringEntry<'r>>,
    /// Looked for only when no entry covers the path.
    pub fallback: Option<Fallback>,
    /// The docs that DOCOWNERS says cover it.
    pub docs: Vec<String>,
    /// The claims that rest on it.
    pub claims: Vec<Citation>,
    /// The files that might have added to this answer.
    pub unread: Vec<Unread>,
}

pub struct CoveringEntry<'r> {
    pub entry: &'r Entry,
    /// The entries that it is generated or copied from, which may be the better place to edit.
    pub derived_from: Vec<&'r Entry>,
}

/// The next best thing to an owner.
#[derive(Serialize)]
#[serde(tag = "source", rename_all = "lowercase")]
pub enum Fallback {
    CodeOwners {
        file: String,
        line: usize,
        pattern: String,
        owners: Vec<String>,
    },
    Committers {
        committers: Vec<Committer>,
    },
}

/// Answers for each path as it was typed on the command line.
pub fn by_path<'r>(
    project: &Project,
    registry: &'r Registry,
    typed: &[PathBuf],
) -> Result<Vec<PathAnswer<'r>>> {
    let lookup = Lookup::new(project, registry);
    let mut answers = Vec::new();
    for path in typed {
        answers.push(lookup.answer(project.resolve(path)?));
    }
    Ok(answers)
}

/// What is read once, however many paths are asked about.
struct Lookup<'p, 'r> {
    project: &'p Project,
    registry: &'r Registry,
    locations: Locations<'r>,
    /// Each with the file that it cites.
    citations: Vec<(RepoPath, Citation)>,
    unread: Vec<Unread>,
    /// Read when the first path without an entry needs it.
    code_owners: OnceCell<Result<Option<CodeOwners>, Unread>>,
}

impl<'p, 'r> Lookup<'p, 'r> {
    fn new(project: &'p Project, registry: &'r Registry) -> Self {
        let citations = claims::citations(project);
        let mut unread = Vec::from_iter(unread::docowners(project, registry));
        unread.extend(unread::sidecars(project, &citations));
        Self {
            project,
            registry,
            locations: Locations::of(registry, |path| project.has(path)),
            citations,
            unread,
            code_owners: OnceCell::new(),
        }
    }

    fn answer(&self, path: RepoPath) -> PathAnswer<'r> {
        let entries = self.entries_covering(&path);
        let mut unread = self.unread.clone();
        let mut fallback = None;
        if entries.is_empty() {
            match self.code_owners() {
                Ok(Some(file)) => {
                    unread.extend(Unread::skipped_lines(&file.source, &file.problems));
                    fallback = self.owners_by_rule(file, &path);
                }
                Ok(None) => {}
                Err(file) => unread.push(file.clone()),
            }
            fallback = fallback.or_else(|| self.top_committers(&path));
        }
        PathAnswer {
            exists: self.project.has(&path),
            entries,
            fallback,
            docs: doc_drift::docs_covering(self.project, self.registry, &path),
            claims: self.claims_resting_on(&path),
            unread,
            path,
        }
    }

    fn entries_covering(&self, path: &RepoPath) -> Vec<CoveringEntry<'r>> {
        let mut entries = Vec::new();
        for entry in self.locations.covering(path) {
            // An id that names no entry is R3's finding.
            let derived_from = entry
                .related(Relation::DerivedFrom)
                .filter_map(|id| self.registry.find(&id.value))
                .collect();
            entries.push(CoveringEntry {
                entry,
                derived_from,
            });
        }
        entries
    }

    fn claims_resting_on(&self, path: &RepoPath) -> Vec<Citation> {
        self.citations
            .iter()
            .filter(|(cited, _)| cited.is_within(path))
            .map(|(_, citation)| citation.clone())
            .collect()
    }

    fn code_owners(&self) -> &Result<Option<CodeOwners>, Unread> {
        self.code_owners.get_or_init(|| {
            CodeOwners::find(|path| self.project.read_from_top(path))
                .map_err(|(name, cause)| Unread::new(name, cause))
        })
    }

    fn owners_by_rule(&self, file: &CodeOwners, path: &RepoPath) -> Option<Fallback> {
        let from_top = self.project.prefix().join(path)?;
        let is_folder = self.project.has_folder(path);
        let rules = file.rules_for(&from_top, is_folder);
        let rule = rules.into_iter().find(|rule| !rule.owners.is_empty())?;
        // With GitLab's sections several rules apply, so the owners may be more than this rule's.
        let owners = file.owners_of(&from_top, is_folder);
        Some(Fallback::CodeOwners {
            file: file.source.name.clone(),
            line: file.source.line_of(rule.offset),
            pattern: rule.pattern.clone(),
            owners: owners.into_iter().map(str::to_owned).collect(),
        })
    }

    fn top_committers(&self, path: &RepoPath) -> Option<Fallback> {
        let changes = self
            .project
            .git
            .as_ref()?
            .recent_changes(path, AUTHORSHIP_COMMITS);
        let committers = authorship::top_committers(&changes, &[path]).pop()?;
        if committers.is_empty() {
            return None;
        }
        Some(Fallback::Committers { committers })
    }
}
