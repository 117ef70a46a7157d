//! Confirming docs.

use super::covered::{CoveredDocs, DocContent};
use super::inspect::{CheckedDoc, Inspector};
use super::record::{DocRecord, Pages};
use crate::confirm::flow::{self, Confirmable, Confirmed, Decider, Request, Signature, Write};
use crate::confirm::record::Record;
use crate::confirm::review::Review;
use crate::core::error::{Error, ErrorCode, Result};
use crate::core::path::RepoPath;
use crate::core::wording::count;
use crate::evidence::digest::{Digest, Scope};
use crate::evidence::observations::{Observations, Shelf};
use crate::registry::workspace::{ProjectState, Workspace};
use crate::repo::env;
use crate::repo::history::History;
use crate::repo::project::Project;
use crate::repo::snapshot::View;

struct Candidate<'a> {
    scope: &'a Scope<'a>,
    checked: CheckedDoc<'a>,
}

pub fn confirm(
    project: &Project,
    view: View,
    paths: &[RepoPath],
    request: &Request,
    decider: &mut dyn Decider,
) -> Result<Vec<Confirmed>> {
    let (snapshot, registry) = Workspace::open(project, view)?.or_empty()?;
    let scope = &registry.scope(&snapshot);
    let mut docs = CoveredDocs::of(ProjectState {
        scope,
        registry: &registry,
    })
    .docs;
    docs.retain(|doc| paths.contains(&doc.path));
    if let Some(path) = paths
        .iter()
        .find(|path| docs.iter().all(|doc| doc.path != **path))
    {
        return Err(Error::new(
            ErrorCode::UnknownDoc,
            format!("no DOCOWNERS rule names an existing doc at `{path}`"),
            "check the path, or add a rule; `sot template docowners` shows how",
        ));
    }
    let inspector = Inspector {
        scope,
        history: &History::before(&snapshot),
        pull_request: None,
        observed: &Observations::load(project),
    };
    let checked = inspector
        .check(&docs, &env::interactive_budget())
        .into_iter();
    let candidates: Vec<_> = checked
        .map(|checked| Candidate { scope, checked })
        .collect();
    flow::confirm(project, &candidates, request, decider)
}

impl Candidate<'_> {
    fn content(&self) -> Result<DocContent> {
        let content = self.checked.content.clone();
        content.map_err(|error| flow::refusal(self.name(), &error, error.remedy()))
    }
}

impl Confirmable for Candidate<'_> {
    type Content = DocRecord;

    fn name(&self) -> &str {
        &self.checked.doc.path
    }

    fn record_path(&self) -> RepoPath {
        DocRecord::path_for(&self.checked.doc.path)
    }

    fn digest(&self) -> Result<Option<Digest>> {
        Ok(Some(self.content()?.covered))
    }

    fn is_settled_by(&self, record: Option<&Record<DocRecord>>) -> bool {
        let Some(record) = record else { return false };
        self.content().is_ok_and(|now| {
            record.content.speaks_for(self.checked.doc, now.doc)
                && record.content.digest == now.covered
        })
    }

    fn review(&self) -> Review {
        let CheckedDoc {
            doc,
            content,
            findings,
        } = &self.checked;
        Review {
            id: doc.path.to_string(),
            headline: format!("it covers {}", count(doc.evidence.files().count(), "file")),
            notes: findings
                .iter()
                .map(|finding| finding.detail.clone())
                .collect(),
            digest: content.iter().map(|content| content.covered).next(),
            ..Review::default()
        }
    }

    fn warnings(&self) -> Vec<String> {
        Vec::new()
    }

    fn accept(&self, signature: &Signature<'_>) -> Result<Vec<Write>> {
        let doc = self.checked.doc;
        let content = self.content()?;
        let subject = doc.evidence.subject();
        if let Some(subject) = subject {
            Shelf::Docs.remember(self.scope, subject, content.covered);
        }
        let text = signature.sign(DocRecord {
            doc: doc.path.clone(),
            doc_digest: Digest::of_file(content.doc),
            covers: doc.rules.to_stored(),
            pages: doc.rules.is_with_pages().then_some(Pages::Counted),
            digest: content.covered,
            tokens: subject.and_then(|subject| self.scope.layout_free_digest(subject)),
        })?;
        Ok(vec![Write::new(self.record_path(), text)])
    }
}
