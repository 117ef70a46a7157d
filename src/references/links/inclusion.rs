//! Which pages include which. In Sphinx and Asciidoctor, the links of an included page are followed
//! from the page that includes it.

use std::collections::BTreeSet;
use std::sync::{Arc, OnceLock};

use foldhash::HashMap;

use crate::core::path::RepoPath;
use crate::references::pages::{Page, Pages};
use crate::syntax::markup::{LinkKind, Markup};

pub(super) struct Includers<'s> {
    pages: &'s Pages<'s>,
    markup: Markup,
    /// By the name of the included file. Its folder often hides behind a variable, and taking too
    /// many pages for includers only lets more links pass.
    by_name: OnceLock<HashMap<String, Vec<RepoPath>>>,
}

impl<'s> Includers<'s> {
    pub fn new(pages: &'s Pages<'s>, markup: Markup) -> Self {
        Self {
            pages,
            markup,
            by_name: OnceLock::new(),
        }
    }

    /// The pages that may include this one, directly or not. The first call reads every page.
    pub fn of(&self, page: &RepoPath) -> BTreeSet<&RepoPath> {
        let by_name = self.by_name.get_or_init(|| self.index());
        let mut found = BTreeSet::new();
        let mut names = vec![page.name()];
        while let Some(name) = names.pop() {
            for includer in by_name.get(name).into_iter().flatten() {
                if includer != page && found.insert(includer) {
                    names.push(includer.name());
                }
            }
        }
        found
    }

    fn index(&self) -> HashMap<String, Vec<RepoPath>> {
        let mut by_name: HashMap<String, Vec<RepoPath>> = HashMap::default();
        for page in pages_in(self.pages, "", self.markup) {
            for link in &page.parts.links {
                if matches!(link.kind, LinkKind::RstFile | LinkKind::AsciiDocInclude)
                    && let Some(name) = link.target.rsplit(['/', '$', ':', '}']).next()
                {
                    by_name
                        .entry(name.to_owned())
                        .or_default()
                        .push(page.path.clone());
                }
            }
        }
        by_name
    }
}

/// The pages of one markup below a folder, as far as they can be read.
pub(super) fn pages_in<'s>(
    pages: &'s Pages<'s>,
    folder: &str,
    markup: Markup,
) -> impl Iterator<Item = Arc<Page>> + use<'s> {
    let files = pages.snapshot.below(folder).iter();
    files
        .filter(move |file| Markup::of(&file.path) == Some(markup))
        .filter_map(|file| pages.get(&file.path).ok())
}
