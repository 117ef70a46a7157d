//! Whether a cross reference finds its id. It is looked for in the whole document: the page, what
//! that includes, and every page that includes it.

use std::sync::Arc;

use foldhash::HashSet;

use super::{AsciiDoc, attributes};
use crate::core::path::RepoPath;
use crate::references::links::Fault;
use crate::references::links::inclusion::pages_in;
use crate::references::pages::Page;
use crate::syntax::markdown::slug::letters;
use crate::syntax::markup::{AnchorKind, Link, LinkKind, Markup, PassageKind};

#[derive(Default)]
pub(super) struct Targets {
    ids: HashSet<String>,
    /// The letters and digits of each title. A build chooses what stands between them in its id.
    titles: HashSet<String>,
    /// The letters before and after the attributes, for each id or title that has some.
    patterns: Vec<(String, String)>,
    /// Whether text is included that cannot be read, and so could define any id.
    is_open: bool,
}

impl Targets {
    fn add(&mut self, page: &Page) {
        let prefix = attributes::expand(page, "{idprefix}").unwrap_or_default();
        for anchor in &page.parts.anchors {
            if let (Some((before, _)), Some((_, after))) =
                (anchor.text.split_once('{'), anchor.text.rsplit_once('}'))
            {
                self.patterns.push((letters(before), letters(after)));
            } else if anchor.kind == AnchorKind::Heading {
                self.titles.insert(letters(&anchor.text));
                self.titles
                    .insert(letters(&format!("{prefix}{}", anchor.text)));
            } else {
                self.ids.insert(anchor.text.clone());
            }
        }
    }

    fn has(&self, id: &str) -> bool {
        let bare = letters(id);
        // The second section with one title gets a number.
        let unnumbered = id
            .rsplit_once(['_', '-'])
            .filter(|(_, number)| number.parse::<u8>().is_ok());
        self.is_open
            || self.ids.contains(id)
            || self.titles.contains(&bare)
            || unnumbered.is_some_and(|(title, _)| self.titles.contains(&letters(title)))
            || self
                .patterns
                .iter()
                .any(|(start, end)| bare.starts_with(start) && bare.ends_with(end))
    }
}

impl AsciiDoc<'_> {
    pub(super) fn anchor_fault(&self, page: &Page, id: &str) -> Option<Fault> {
        // The converter gives these to parts of every page, and a browser knows `top`.
        const BUILT_IN: [&str; 6] = ["top", "header", "content", "preamble", "toc", "footer"];
        if BUILT_IN.contains(&id) || self.targets_from(page).has(id) {
            return None;
        }
        let includers = self.includers.of(&page.path);
        let mut documents: Vec<Arc<Page>> = includers
            .iter()
            .filter_map(|path| self.pages.get(path).ok())
            .collect();
        // A page without a title is a piece of something, which a script may put together.
        if includers.is_empty() && !self.stands_alone(page) {
            documents.extend(pages_in(self.pages, "", Markup::AsciiDoc));
        }
        if documents
            .iter()
            .any(|document| self.targets_from(document).has(id))
        {
            return None;
        }
        Some(Fault::NoAnchor {
            page: page.path.clone(),
            anchor: id.to_owned(),
        })
    }

    fn stands_alone(&self, page: &Page) -> bool {
        match self.antora.module_of(&page.path) {
            Some(module) => module.holds_page(&page.path),
            None => page
                .parts
                .passages
                .iter()
                .any(|passage| passage.kind == PassageKind::Heading(1)),
        }
    }

    /// Those of the snapshot's own pages are worked out once. `page` may be an older version.
    fn targets_from(&self, page: &Page) -> Arc<Targets> {
        match self.pages.get(&page.path) {
            Ok(own) if std::ptr::eq(&*own, page) => self
                .targets
                .get(page.path.clone(), || self.gather_all(page)),
            _ => Arc::new(self.gather_all(page)),
        }
    }

    fn gather_all(&self, page: &Page) -> Targets {
        let mut targets = Targets::default();
        let mut seen = HashSet::default();
        let mut waiting = self.gather(page, &mut targets);
        while let Some(included) = waiting.pop() {
            if seen.insert(included.path.clone()) {
                waiting.extend(self.gather(&included, &mut targets));
            }
        }
        targets
    }

    /// Adds the page's own targets, and gives the pages that it includes.
    fn gather(&self, page: &Page, targets: &mut Targets) -> Vec<Arc<Page>> {
        targets.add(page);
        let mut included = Vec::new();
        for link in page
            .parts
            .links
            .iter()
            .filter(|link| includes_text(page, link))
        {
            let paths = self.included_files(page, link).unwrap_or_default();
            let before = included.len();
            included.extend(paths.iter().filter_map(|path| self.pages.get(path).ok()));
            targets.is_open |= included.len() == before;
        }
        included
    }

    fn included_files(&self, page: &Page, link: &Link) -> Option<Vec<RepoPath>> {
        self.candidates(page, link.kind, &attributes::expand(page, &link.target)?)
    }
}

/// What is included in a block of code defines no id.
fn includes_text(page: &Page, link: &Link) -> bool {
    let passage = page.parts.passage_at(link.span.start);
    let is_in_code = passage.is_some_and(|passage| matches!(passage.kind, PassageKind::Code(_)));
    link.kind == LinkKind::AsciiDocInclude && !is_in_code
}
