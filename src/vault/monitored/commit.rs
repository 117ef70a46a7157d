//! Pages whose fingerprint is a commit, of this repository or of another.
//!
//! The commit is listed once for all the pages that name it. An error here is a reason why git
//! cannot make the comparison, and fails each of them.

use rayon::prelude::*;

use super::{Monitor, Watched, findings};
use crate::core::finding::Finding;
use crate::evidence::digest::Scope;
use crate::evidence::{Evidence, Version};
use crate::registry::Registry;
use crate::repo::history::History;
use crate::repo::project::Project;
use crate::repo::snapshot::{Snapshot, View};
use crate::vault::format::Commit;
use crate::vault::stamped::StampedPage;

impl Monitor<'_> {
    pub(super) fn against_commit(&self, commit: &Commit, pages: &[&StampedPage]) -> Vec<Finding> {
        let compared = match &commit.repository {
            None => self.in_this_repository(&commit.id, pages),
            Some(name) => self.in_another_repository(name, &commit.id, pages),
        };
        compared.unwrap_or_else(|cause| {
            pages
                .par_iter()
                .map(|page| findings::commit_unavailable(page, &cause, &self.trace(page)))
                .collect()
        })
    }

    fn in_this_repository(&self, id: &str, pages: &[&StampedPage]) -> Result<Vec<Finding>, String> {
        let snapshot = open_commit(self.scope.snapshot.project, id)?;
        let then = self.scope.over(&snapshot);
        let mut findings = self.against_scope(&then, pages);
        self.hash_sources(&then, pages.iter().copied());
        for page in pages {
            findings.extend(self.against_old_sources(page, &then));
        }
        Ok(findings)
    }

    /// The page's sources are not in that repository, so nothing says what they were.
    fn in_another_repository(
        &self,
        name: &str,
        id: &str,
        pages: &[&StampedPage],
    ) -> Result<Vec<Finding>, String> {
        let Some(folder) = self.others.checkout(name) else {
            return Err(format!(
                "it is in the repository `{name}`; say where that is with --repo {name}=PATH"
            ));
        };
        let project = Project::other_repository(folder).map_err(|error| error.message)?;
        let then = open_commit(&project, id)?;
        let now = Snapshot::open(&project, View::WorkTree).map_err(|error| error.message)?;
        let scope = Registry::empty().scope(&now);
        let elsewhere = Monitor {
            scope: &scope,
            merge_base: None,
            history: &History::before(&now),
            ..*self
        };
        let mut findings = elsewhere.against_scope(&scope.over(&then), pages);
        // A file of the same name in this repository's diff is not the one that changed.
        for finding in &mut findings {
            finding.leads.clear();
        }
        Ok(findings)
    }

    fn against_scope(&self, then: &Scope<'_>, pages: &[&StampedPage]) -> Vec<Finding> {
        let mut findings = Vec::new();
        for page in pages {
            // A path that had files then has lost them, which the comparison reports.
            let never_matched = page
                .monitored
                .iter()
                .filter(|path| path.matches_nothing(self.scope) && path.matches_nothing(then));
            findings.extend(never_matched.map(|path| findings::unmatched(page, path)));
        }
        let watched: Vec<Watched<'_>> = pages
            .par_iter()
            .map(|page| {
                let address = page.paths().into_address();
                Watched {
                    page,
                    evidence: Evidence::at(address.clone(), self.scope),
                    version: Version::AsIn {
                        scope: then,
                        address,
                    },
                }
            })
            .collect();
        findings.extend(self.compare(&watched));
        findings
    }
}

fn open_commit<'p>(project: &'p Project, id: &str) -> Result<Snapshot<'p>, String> {
    let git = project.git.as_ref().ok_or("this is not a git repository")?;
    // A branch or a tag may have a name that looks like an id.
    match git.commit(id).filter(|commit| commit.starts_with(id)) {
        Some(commit) => {
            Snapshot::open(project, View::Commit(commit)).map_err(|error| error.message)
        }
        None if git.is_shallow() => Err("this clone is shallow and lacks that commit".into()),
        None => Err("there is no such commit; it may have been rebased or squashed away".into()),
    }
}
