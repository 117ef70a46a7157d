//! The labels that `:ref:` can lead to.

use std::sync::OnceLock;

use foldhash::HashSet;

use super::configuration::Configuration;
use crate::core::text;
use crate::references::links::inclusion::pages_in;
use crate::references::pages::Pages;
use crate::syntax::markup::{AnchorKind, Markup};

/// Files that are not pages, and whose text Sphinx may read all the same.
const OTHER_SOURCES: [&str; 14] = [
    "py", "pyi", "pyx", "txt", "inc", "in", "ipynb", "rest", "rst_t", "jinja", "j2", "h", "c", "",
];

/// Each set is of the whole repository, since a project can include any file in it.
pub(super) struct Labels<'s> {
    pages: &'s Pages<'s>,
    ids: OnceLock<HashSet<String>>,
    titles: OnceLock<HashSet<String>>,
    outside_pages: OnceLock<HashSet<String>>,
}

impl<'s> Labels<'s> {
    pub fn new(pages: &'s Pages<'s>) -> Self {
        Self {
            pages,
            ids: OnceLock::new(),
            titles: OnceLock::new(),
            outside_pages: OnceLock::new(),
        }
    }

    pub fn may_have(&self, project: &Configuration, label: &str) -> bool {
        let label = normal(label);
        project.may_supply_labels()
            || self
                .ids
                .get_or_init(|| self.anchors(AnchorKind::Id))
                .contains(&label)
            || (project.makes_labels_of_titles() && self.has_title(&label))
            || self
                .outside_pages
                .get_or_init(|| self.read_other_sources())
                .contains(&label)
    }

    /// Such a label may start with the name of its page, and a colon.
    fn has_title(&self, label: &str) -> bool {
        let titles = self
            .titles
            .get_or_init(|| self.anchors(AnchorKind::Heading));
        titles.contains(label)
            || label
                .split_once(':')
                .is_some_and(|(_, title)| titles.contains(title))
    }

    fn anchors(&self, kind: AnchorKind) -> HashSet<String> {
        let mut found = HashSet::default();
        for markup in [Markup::Rst, Markup::Markdown] {
            for page in pages_in(self.pages, "", markup) {
                let anchors = page
                    .parts
                    .anchors
                    .iter()
                    .filter(|anchor| anchor.kind == kind);
                found.extend(anchors.map(|anchor| normal(&anchor.text)));
            }
        }
        found
    }

    /// The labels in docstrings and fragments, and those in the cells of a page's tables.
    fn read_other_sources(&self) -> HashSet<String> {
        let snapshot = self.pages.snapshot;
        let mut found = HashSet::default();
        for file in snapshot.files() {
            let extension = file.path.extension();
            if (extension == "rst" || OTHER_SOURCES.contains(&extension))
                && let Ok(bytes) = snapshot.content(file)
            {
                for rest in text::decode(&bytes).split(".. _").skip(1) {
                    let line = rest.lines().next().unwrap_or(rest);
                    let names = [line.split_once(':'), line.rsplit_once(':')];
                    found.extend(names.into_iter().flatten().map(|(name, _)| normal(name)));
                }
            }
        }
        found
    }
}

/// Case and the kind of space do not count. Nor do marks, which a title loses in its label.
fn normal(label: &str) -> String {
    let words: Vec<&str> = label.split_whitespace().collect();
    words.join(" ").to_lowercase().replace(['`', '*', '\\'], "")
}
