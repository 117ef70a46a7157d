//! Which of a page's links lead nowhere. No network is used, and no history.
//!
//! For URLs, start at `resolver`. It asks `targets` for the file, and `anchors` for the place
//! in it.

mod anchors;
mod asciidoc;
mod candidates;
mod generated;
mod inclusion;
mod redirect;
mod resolver;
mod retitle;
mod routes;
mod sites;
mod sphinx;
mod targets;
mod url;
mod wiki;

use self::resolver::Resolver;
use self::sites::Generator;
use super::pages::{Page, Pages};
use crate::core::path::RepoPath;
use crate::syntax::markdown::slug;
use crate::syntax::markup::{Link, LinkKind, Markup};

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
    UnknownName(&'static str),
}

/// Follows the links of any page of one snapshot.
pub struct Links<'s> {
    pages: &'s Pages<'s>,
    resolver: Resolver<'s>,
    sphinx: sphinx::Sphinx<'s>,
    asciidoc: asciidoc::AsciiDoc<'s>,
}

impl<'s> Links<'s> {
    pub fn new(pages: &'s Pages<'s>) -> Self {
        Self {
            pages,
            resolver: Resolver::new(pages),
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
            LinkKind::Url | LinkKind::Wiki | LinkKind::HugoRef => self.resolver.fault(page, link),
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
    pub fn redirected(&self, page: &Page, link: &Link, new: &RepoPath) -> Option<String> {
        match link.kind {
            LinkKind::Url | LinkKind::Wiki | LinkKind::HugoRef => {
                let prefix = self.pages.snapshot.project.prefix();
                redirect::redirected(&self.resolver, page, link, new, &prefix)
            }
            LinkKind::SphinxDoc | LinkKind::SphinxLabel | LinkKind::RstFile => {
                self.sphinx.redirected(page, link, new)
            }
            LinkKind::CrossReference | LinkKind::AsciiDocInclude | LinkKind::AsciiDocImage => {
                self.asciidoc.redirected(page, link, new)
            }
        }
    }

    /// The id that the heading with `anchor` in `old` has in `now`, if it was only retitled. Both
    /// are versions of one page. `None` if `old` has no such heading, or no one heading took its
    /// place.
    pub fn retitled(&self, old: &Page, now: &Page, anchor: &str) -> Option<String> {
        // Other markups make their ids by settings that may be anywhere.
        if now.markup != Markup::Markdown {
            return None;
        }
        let make_id = match self.resolver.targets.site_of(now) {
            Some(site)
                if site.generator == Generator::MkDocs && !site.mentions_any(&["slugify"]) =>
            {
                slug::python_markdown
            }
            _ => slug::github,
        };
        retitle::new_id(old, now, anchor, make_id)
    }

    /// Whether a link to this anchor of the page, which may be an old version, holds.
    pub fn has_anchor(&self, page: &Page, anchor: &str) -> bool {
        self.resolver.has_anchor(page, anchor)
    }
}
