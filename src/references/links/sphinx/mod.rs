//! The links of reStructuredText: as Sphinx follows them below a `conf.py`, and as GitHub does
//! elsewhere.

mod configuration;
mod labels;

use std::sync::Arc;

use super::Fault;
use super::candidates::{fault_unless_any_exists, folders_above, from_each};
use super::inclusion::Includers;
use crate::core::memo::Memo;
use crate::core::path::RepoPath;
use crate::references::pages::{Page, Pages};
use crate::syntax::markup::{Link, LinkKind, Markup};
use configuration::Configuration;
use labels::Labels;

/// Sphinx makes these itself. Each is both a page and a label.
const INDICES: [&str; 4] = ["genindex", "modindex", "py-modindex", "search"];

pub(super) struct Sphinx<'s> {
    pages: &'s Pages<'s>,
    includers: Includers<'s>,
    labels: Labels<'s>,
    /// By the folder that may hold one.
    configurations: Memo<RepoPath, Option<Arc<Configuration>>>,
}

impl<'s> Sphinx<'s> {
    pub fn new(pages: &'s Pages<'s>) -> Self {
        Self {
            pages,
            includers: Includers::new(pages, Markup::Rst),
            labels: Labels::new(pages),
            configurations: Memo::default(),
        }
    }

    pub fn fault(&self, page: &Page, link: &Link) -> Option<Fault> {
        let target = link.target.as_str();
        // A template, a substitution, a pattern, or one of the files that come with Docutils.
        if target.is_empty() || target.contains(['{', '|', '$', '<', '?', '[', '\\']) {
            return None;
        }
        if link.kind != LinkKind::RstFile && INDICES.contains(&target.trim_start_matches('/')) {
            return None;
        }
        let project = self.project_of(&page.path);
        match link.kind {
            LinkKind::SphinxLabel => {
                let is_missing = !self.labels.may_have(project.as_deref()?, target);
                is_missing.then_some(Fault::UnknownName("label"))
            }
            // A URL, or a page of another project.
            _ if target.contains(':') => None,
            LinkKind::SphinxDoc => self.document_fault(page, project.as_deref()?, link),
            _ => self.file_fault(page, project.as_deref(), target),
        }
    }

    /// The target rewritten to lead to `new`, from the page or from the top as it was.
    pub fn redirected(&self, page: &Page, link: &Link, new: &RepoPath) -> Option<String> {
        let names_one_file = link.kind != LinkKind::SphinxLabel && !link.target.contains('*');
        // A page that includes this one would read the new path from its own folder.
        if !names_one_file || !self.includers.of(&page.path).is_empty() {
            return None;
        }
        let project = self.project_of(&page.path);
        let mut target = if link.target.starts_with('/') {
            format!("/{}", new.relative_to(&project.as_ref()?.sources))
        } else {
            new.relative_to(&page.path.parent()).into_owned()
        };
        if link.kind == LinkKind::SphinxDoc {
            let is_document = Markup::of(new).is_some() && new.is_within(&project?.sources);
            let suffix = is_document.then(|| format!(".{}", new.extension()))?;
            if !link.target.ends_with(&suffix) {
                target = target.strip_suffix(&suffix)?.to_owned();
            }
        }
        self.pages.snapshot.file(new).map(|_| target)
    }

    /// The project that the page lies in, or else one that includes it.
    fn project_of(&self, page: &RepoPath) -> Option<Arc<Configuration>> {
        self.project_above(page).or_else(|| {
            let mut includers = self.includers.of(page).into_iter();
            includers.find_map(|includer| self.project_above(includer))
        })
    }

    fn project_above(&self, page: &RepoPath) -> Option<Arc<Configuration>> {
        folders_above(page).into_iter().find_map(|folder| {
            let found = self.configurations.get(folder.clone(), || {
                Configuration::read(self.pages.snapshot, &folder).map(Arc::new)
            });
            Option::clone(&found)
        })
    }

    fn document_fault(&self, page: &Page, project: &Configuration, link: &Link) -> Option<Fault> {
        let target = link.target.as_str();
        if target.contains('*') {
            return None;
        }
        let name = target.strip_suffix(".rst").unwrap_or(target);
        let mut names = self.candidates(page, Some(project), name)?;
        // Sphinx drops each `..` that would climb above its sources.
        if names.iter().any(|name| !name.is_within(&project.sources)) {
            names.extend(project.sources.join(name.trim_start_matches("../")));
        }
        let snapshot = self.pages.snapshot;
        if names
            .iter()
            .any(|name| self.has_with_any_suffix(name) || snapshot.file(name).is_some())
        {
            return None;
        }
        let paths: Vec<_> = names
            .iter()
            .map(|name| RepoPath::known(&format!("{name}.rst")))
            .collect();
        let likeliest = paths.first()?;
        let is_in_unknown_folder = snapshot.below(likeliest.folder()).is_empty();
        // An entry of a `toctree` stands in no passage, and is never looked for in other projects.
        let is_role = page.parts.passage_at(link.span.start).is_some();
        if project.may_generate(snapshot, likeliest)
            || (is_role && project.may_borrow_document(target, is_in_unknown_folder))
        {
            return None;
        }
        fault_unless_any_exists(snapshot, paths)
    }

    fn file_fault(
        &self,
        page: &Page,
        project: Option<&Configuration>,
        target: &str,
    ) -> Option<Fault> {
        let snapshot = self.pages.snapshot;
        // For `logo.*`, each builder picks the format that suits it.
        if let Some(stem) = target.strip_suffix(".*") {
            let stems = self.candidates(page, project, stem)?;
            if stems.iter().any(|stem| self.has_with_any_suffix(stem)) {
                return None;
            }
            return self.file_fault(page, project, &format!("{stem}.png"));
        }
        let paths = self.candidates(page, project, target)?;
        let likeliest = paths.first()?.clone();
        let fault = fault_unless_any_exists(snapshot, paths)?;
        let may_be_generated =
            project.is_some_and(|project| project.may_generate(snapshot, &likeliest));
        (!may_be_generated).then_some(fault)
    }

    fn candidates(
        &self,
        page: &Page,
        project: Option<&Configuration>,
        target: &str,
    ) -> Option<Vec<RepoPath>> {
        if let Some(from_top) = target.strip_prefix('/') {
            // The command that builds the project may name any folder as the top.
            let mut folders = vec![project?.sources.clone()];
            folders.extend(folders_above(&page.path));
            return from_each(&folders, from_top);
        }
        let mut folders = vec![page.path.parent()];
        folders.extend(
            self.includers
                .of(&page.path)
                .iter()
                .map(|page| page.parent()),
        );
        // A fragment outside the project may be included in a way that cannot be seen.
        if let Some(project) = project
            && !page.path.is_within(&project.sources)
        {
            folders.push(project.sources.clone());
        }
        from_each(&folders, target)
    }

    /// Extensions let a document be Markdown, a notebook or a template.
    fn has_with_any_suffix(&self, name: &RepoPath) -> bool {
        let files = self.pages.snapshot.files();
        let prefix = format!("{name}.");
        let first = files.partition_point(|file| file.path.as_str() < prefix.as_str());
        files
            .get(first)
            .is_some_and(|file| file.path.starts_with(&prefix))
    }
}
