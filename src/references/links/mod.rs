//! Which of a page's links lead nowhere. No network is used, and no history.

mod asciidoc;
mod sphinx;

use super::pages::{Page, Pages};
use crate::core::path::RepoPath;
use crate::syntax::markup::{Link, LinkKind};

pub struct BrokenLink {
    pub link: Link,
    pub fault: Fault,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Fault {
    /// Each file or folder that would have done, the likeliest first. There is at least one.
    NoFile(Vec<RepoPath>),
    /// The page is there, and has no such heading or id.
    NoAnchor { page: RepoPath, anchor: String },
    /// No page has this name or label. The text says what was looked for: "page", "label".
    NoName(&'static str),
}

/// Follows the links of any page of one snapshot.
pub struct Links<'s> {
    pages: &'s Pages<'s>,
    sphinx: sphinx::Sphinx<'s>,
    asciidoc: asciidoc::AsciiDoc<'s>,
}

impl<'s> Links<'s> {
    pub fn new(pages: &'s Pages<'s>) -> Self {
        Self {
            pages,
            sphinx: sphinx::Sphinx::new(pages),
            asciidoc: asciidoc::AsciiDoc::new(pages),
        }
    }

    pub fn broken(&self, page: &Page) -> Vec<BrokenLink> {
        let mut broken = Vec::new();
        for link in &page.parts.links {
            if let Some(fault) = self.fault(page, link) {
                let link = link.clone();
                broken.push(BrokenLink { link, fault });
            }
        }
        broken
    }

    /// `None` if the link holds, or cannot be judged from the repository.
    fn fault(&self, page: &Page, link: &Link) -> Option<Fault> {
        match link.kind {
            LinkKind::Url | LinkKind::Wiki | LinkKind::HugoRef => None,
            LinkKind::SphinxDoc | LinkKind::SphinxLabel | LinkKind::RstFile => {
                self.sphinx.fault(page, link)
            }
            LinkKind::CrossReference | LinkKind::AsciiDocInclude | LinkKind::AsciiDocImage => {
                self.asciidoc.fault(page, link)
            }
        }
    }

    /// The link's target rewritten, in the style that it has, to lead to the file or folder `new`.
    /// `None` unless the result is a link that holds.
    pub fn redirected(&self, _page: &Page, _link: &Link, _new: &RepoPath) -> Option<String> {
        None
    }

    /// The id that the heading with `anchor` in `old` has in `now`, if it was only retitled. Both
    /// are versions of one page. `None` if `old` has no such heading, or no one heading took its
    /// place.
    pub fn retitled(&self, _old: &Page, _now: &Page, _anchor: &str) -> Option<String> {
        None
    }

    /// Whether a link to this anchor of the page, which may be an old version, holds.
    pub fn has_anchor(&self, _page: &Page, _anchor: &str) -> bool {
        false
    }
}
