//! Who and what covers a path: entries, docs and claims, and where no entry does, the next best
//! thing to an owner.

use std::path::PathBuf;

use serde::Serialize;

use super::unread::{self, Unread};
use crate::claims::{self, Citation};
use crate::core::error::Result;
use crate::core::path::RepoPath;
use crate::doc_drift;
use crate::evidence::location::Location;
use crate::registry::locations::Locations;
use crate::registry::{Entry, Registry, Relation};
use crate::repo::authorship::{self, Committer};
use crate::repo::git::AUTHORSHIP_COMMITS;
use crate::repo::project::Project;
use crate::syntax::codeowners::{CodeOwners, Rule, owners_in};

pub struct PathAnswer<'r> {
    pub path: RepoPath,
    pub exists: bool,
    /// Most specific first.
    pub entries: Vec<CoveringEntry<'r>>,
    /// Looked for only when no entry covers the path.
    pub fallback: Option<Fallback>,
    /// The CODEOWNERS rules that pick it out of its most specific entry, for other owners.
    pub narrower_rules: Vec<OwnersRule>,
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
    CodeOwners(OwnersRule),
    Committers { committers: Vec<Committer> },
}

/// A rule of CODEOWNERS.
#[derive(Serialize)]
pub struct OwnersRule {
    pub file: String,
    pub line: usize,
    pub pattern: String,
    pub owners: Vec<String>,
}

impl OwnersRule {
    fn new(file: &CodeOwners, rule: &Rule, owners: &[&str]) -> Self {
        Self {
            file: file.source.name.clone(),
            line: file.line_of(rule),
            pattern: rule.pattern.clone(),
            owners: owners.iter().map(|&owner| owner.to_owned()).collect(),
        }
    }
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
    code_owners: Option<CodeOwners>,
}

impl<'p, 'r> Lookup<'p, 'r> {
    fn new(project: &'p Project, registry: &'r Registry) -> Self {
        let citations = claims::citations(project);
        let mut unread = Vec::from_iter(unread::docowners(project, registry));
        unread.extend(unread::sidecars(project, &citations));
        let code_owners = match CodeOwners::find(|path| project.read_from_top(path)) {
            Ok(file) => file,
            Err((name, cause)) => {
                unread.push(Unread::new(name, cause));
                None
            }
        };
        if let Some(file) = &code_owners {
            unread.extend(Unread::skipped_lines(&file.source, &file.problems));
        }
        Self {
            project,
            registry,
            locations: Locations::of(registry, |path| project.has(path)),
            citations,
            unread,
            code_owners,
        }
    }

    fn answer(&self, path: RepoPath) -> PathAnswer<'r> {
        let entries = self.entries_covering(&path);
        let mut fallback = None;
        let mut unread = self.unread.clone();
        if entries.is_empty() {
            fallback = self.owners_by_rule(&path);
        }
        if entries.is_empty() && fallback.is_none() {
            match self.project.require_trust() {
                Ok(()) => fallback = self.top_committers(&path),
                Err(refusal) => unread.push(Unread::new(".git", refusal)),
            }
        }
        PathAnswer {
            exists: self.project.has(&path),
            entries,
            fallback,
            narrower_rules: self.narrower_rules(&path),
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

    fn rules_for<'f>(&self, file: &'f CodeOwners, path: &RepoPath) -> Vec<&'f Rule> {
        match self.project.prefix().join(path) {
            Some(from_top) => file.rules_for(&from_top, self.project.has_folder(path)),
            None => Vec::new(),
        }
    }

    fn owners_by_rule(&self, path: &RepoPath) -> Option<Fallback> {
        let file = self.code_owners.as_ref()?;
        let rules = self.rules_for(file, path);
        let rule = rules.iter().find(|rule| !rule.owners.is_empty())?;
        // Where several rules apply, the owners may be more than this rule's.
        let owners = owners_in(&rules);
        Some(Fallback::CodeOwners(OwnersRule::new(file, rule, &owners)))
    }

    /// A generated rule only repeats the registry, and a broader rule is R4's to judge.
    fn narrower_rules(&self, path: &RepoPath) -> Vec<OwnersRule> {
        let closest = self.locations.iter().find(|(_, place)| place.covers(path));
        let (Some(file), Some((entry, location))) = (&self.code_owners, closest) else {
            return Vec::new();
        };
        let spellings = &self.registry.settings.owners;
        let mut narrower = Vec::new();
        for rule in self.rules_for(file, path).into_iter().rev() {
            let owners = owners_in(&[rule]);
            let agrees = owners.iter().any(|name| entry.is_owned_by(name, spellings));
            if !agrees && !rule.is_generated && !self.is_broader(rule, location) {
                narrower.push(OwnersRule::new(file, rule, &owners));
            }
        }
        narrower
    }

    /// Whether a rule applies to the whole folder that a location lies in.
    fn is_broader(&self, rule: &Rule, location: &Location) -> bool {
        let from_top = location
            .path()
            .and_then(|path| self.project.prefix().join(path));
        from_top.is_some_and(|path| match location {
            Location::Glob(_) => rule.matches(&path, true),
            _ => rule.matches(&path.parent(), true),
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
