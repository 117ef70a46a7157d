//! Judges the links that Markdown has: URLs, wikilinks and Hugo's `ref`.

use std::sync::{Arc, OnceLock};

use super::Fault;
use super::anchors::Anchors;
use super::generated::has_generated_content;
use super::sites::{Generator, Site, is_written_for_a_site};
use super::targets::{Target, Targets, is_fragment};
use super::url::Url;
use super::wiki::Wiki;
use crate::core::memo::Memo;
use crate::core::path::RepoPath;
use crate::core::wording::{is_one_of, name_words};
use crate::references::pages::{Page, Pages};
use crate::repo::own_urls::OwnUrls;
use crate::syntax::markup::{Link, LinkKind, Markup, PassageKind};

/// Pages in these are often published from another repository, by rules that are not known here.
const PUBLISHED_FOLDERS: &str = "doc docs documentation site website wiki";
/// Pages in these are copied elsewhere before they are read, or are read only by a program.
const MATERIAL_FOLDERS: &str = "template templates _templates skeleton boilerplate test tests \
    __tests__";
/// How Cursor's rules link to a file, from the top of the project.
const CURSOR_SCHEME: &str = "mdc:";

pub(super) struct Resolver<'s> {
    pages: &'s Pages<'s>,
    pub targets: Targets<'s>,
    wiki: Wiki<'s>,
    own_urls: OnceLock<OwnUrls>,
    anchors: Memo<RepoPath, Anchors>,
}

impl<'s> Resolver<'s> {
    pub fn new(pages: &'s Pages<'s>) -> Self {
        Self {
            pages,
            targets: Targets::new(pages),
            wiki: Wiki::new(pages.snapshot),
            own_urls: OnceLock::new(),
            anchors: Memo::default(),
        }
    }

    pub fn fault(&self, page: &Page, link: &Link) -> Option<Fault> {
        let url = Url::parse(&link.target);
        let is_template = name_words(page.path.name())
            .iter()
            .any(|word| word == "template");
        if !url.is_external()
            && (is_raw_material(&page.path) || (is_template && page.path.starts_with('.')))
        {
            return None;
        }
        if url.path.is_empty() {
            return self.fault_within(page, link, &url.fragment);
        }
        if self.names_revision(page, link) || is_in_data(page, link) {
            return None;
        }
        match self.target(page, link) {
            Target::Found(paths) => self.fault_in(&paths, link, &url.fragment),
            Target::Missing(_) if link.kind == LinkKind::Wiki => Some(Fault::UnknownName("page")),
            Target::Missing(paths) => Some(Fault::NoFile(paths)),
            Target::Unknown => None,
        }
    }

    pub fn target(&self, page: &Page, link: &Link) -> Target {
        if link.kind == LinkKind::Wiki {
            return self.wiki.target(page, link);
        }
        let from_top = self.path_from_top(&link.target);
        let url = Url::parse(from_top.unwrap_or(&link.target));
        if url.is_external() || url.is_placeholder() || url.names_version() {
            return Target::Unknown;
        }
        match (link.kind, from_top) {
            (LinkKind::HugoRef, _) => self.targets.hugo_ref(page, &url),
            (_, Some(_)) if link.target.starts_with(CURSOR_SCHEME) => {
                self.targets.below_top(&url.path)
            }
            (_, Some(_)) => self.targets.on_forge(&url.path),
            (_, None) => self.targets.local(page, &url),
        }
    }

    /// The end of a target that names a file of this repository in full.
    pub fn path_from_top<'t>(&self, target: &'t str) -> Option<&'t str> {
        if !target.starts_with("http") {
            return target.strip_prefix(CURSOR_SCHEME);
        }
        let own_urls = self
            .own_urls
            .get_or_init(|| OwnUrls::of(self.pages.snapshot));
        own_urls.path_in(target)
    }

    /// Docker, npm and others take `REPOSITORY#REVISION:FOLDER`, which a browser would read as a
    /// heading of the README.
    fn names_revision(&self, page: &Page, link: &Link) -> bool {
        let start = link.span.start;
        let is_in_code = page.parts.passage_at(start).is_some_and(|passage| {
            matches!(passage.kind, PassageKind::Code(_))
                || passage.code.iter().any(|code| code.contains(&start))
        });
        let after_address = self.path_from_top(&link.target).unwrap_or_default();
        after_address.starts_with('#') && (is_in_code || after_address.contains([':', '/']))
    }

    /// A link that is only a fragment. `page` may be an old version, whose anchors are its own.
    fn fault_within(&self, page: &Page, link: &Link, fragment: &str) -> Option<Fault> {
        let is_link = link.kind != LinkKind::Wiki || self.wiki.is_used_by(page);
        if !is_link || self.shows(page, &self.anchors_of(page), link, fragment) {
            return None;
        }
        if is_in_list_of_contributors(page, link) || self.may_be_embedded(&page.path) {
            return None;
        }
        if let Some(site) = self.targets.site_of(page)
            && (is_fragment(&page.path, &site) || self.may_be_label(&site, fragment))
        {
            return None;
        }
        Some(Fault::NoAnchor {
            page: page.path.clone(),
            anchor: fragment.to_owned(),
        })
    }

    /// A page among the sources of a package is often one part of its help or its API docs.
    fn may_be_embedded(&self, page: &RepoPath) -> bool {
        let files = self.pages.snapshot.below(page.folder()).iter();
        let mut siblings = files.filter(|file| file.path.folder() == page.folder());
        page.name().starts_with(char::is_lowercase)
            && !page.name().starts_with("readme")
            && !page.folder().is_empty()
            && siblings.any(|file| is_one_of("go rs", file.path.extension()))
    }

    /// In MyST, `#name` also finds a label or a documented object on any page of the site.
    fn may_be_label(&self, site: &Site, fragment: &str) -> bool {
        if site.generator != Generator::Sphinx {
            return false;
        }
        let files = self.pages.snapshot.below(&site.content).iter();
        let pages = files.filter(|file| Markup::of(&file.path).is_some());
        let mut pages = pages.filter_map(|file| self.pages.get(&file.path).ok());
        fragment.contains(|c: char| c.is_uppercase() || "._".contains(c))
            || pages.any(|page| self.anchors_of(&page).has_loosely(fragment))
    }

    /// `paths` are what the link may mean. It holds if any of them has the anchor.
    fn fault_in(&self, paths: &[RepoPath], link: &Link, fragment: &str) -> Option<Fault> {
        if fragment.is_empty() {
            return None;
        }
        let mut fault = None;
        for path in paths.iter().filter_map(|path| self.page_shown_at(path)) {
            Markup::of(&path)?;
            let page = self.pages.get(&path).ok()?;
            if self.shows(&page, &self.anchors_of(&page), link, fragment) {
                return None;
            }
            fault.get_or_insert(Fault::NoAnchor {
                page: path,
                anchor: fragment.to_owned(),
            });
        }
        fault
    }

    /// For a folder, a forge shows its README.
    fn page_shown_at(&self, path: &RepoPath) -> Option<RepoPath> {
        let snapshot = self.pages.snapshot;
        if snapshot.file(path).is_some() {
            return Some(path.clone());
        }
        let mut names = vec!["README.md", "readme.md", "Readme.md"];
        if path.is_root() {
            names.insert(0, ".github/README.md");
        }
        let mut readmes = names.into_iter().map(|name| path.child(name));
        readmes.find(|readme| snapshot.file(readme).is_some())
    }

    /// The anchors of the snapshot's own pages are worked out once.
    fn anchors_of(&self, page: &Page) -> Arc<Anchors> {
        match self.pages.get(&page.path) {
            Ok(own) if std::ptr::eq(&*own, page) => {
                self.anchors.get(page.path.clone(), || Anchors::of(page))
            }
            _ => Arc::new(Anchors::of(page)),
        }
    }

    /// Whether the page has the anchor, or may have it once it is built.
    fn shows(&self, page: &Page, anchors: &Anchors, link: &Link, fragment: &str) -> bool {
        if link.kind == LinkKind::Wiki {
            // `[[page#Heading#Subheading]]` spells out the titles.
            return anchors.has_loosely(fragment.rsplit('#').next().unwrap_or(fragment));
        }
        page.markup != Markup::Markdown
            || self.finds(page, anchors, fragment)
            || self.has_unknown_anchors(page)
    }

    pub fn has_anchor(&self, page: &Page, fragment: &str) -> bool {
        self.finds(page, &self.anchors_of(page), fragment)
    }

    fn finds(&self, page: &Page, anchors: &Anchors, fragment: &str) -> bool {
        anchors.has(fragment) || (anchors.has_loosely(fragment) && self.may_be_published(page))
    }

    fn may_be_published(&self, page: &Page) -> bool {
        let mut folders = page.path.segments();
        page.markup != Markup::Markdown
            || folders.any(|name| is_one_of(PUBLISHED_FOLDERS, name))
            || self.targets.site_of(page).is_some()
    }

    fn has_unknown_anchors(&self, page: &Page) -> bool {
        let has_own_rules = self.targets.site_of(page).is_some_and(|site| {
            let is_unknown = site.generator == Generator::Other && is_written_for_a_site(page);
            is_unknown || site.mentions_any(&["combine_header_slug"])
        });
        has_own_rules || (self.may_be_published(page) && has_generated_content(page))
    }
}

/// Whether a page's relative links are meant for another place than the one it is in.
fn is_raw_material(page: &RepoPath) -> bool {
    let path = page.to_lowercase();
    let is_form = path.contains("issue_template") || path.contains("request_template");
    // The README at the top of such a folder is about the folder.
    let mut folders = page.folder().split('/');
    if page.name() == "README.md" {
        folders.next_back();
    }
    let mut outside_docs = folders.take_while(|name| !is_one_of(PUBLISHED_FOLDERS, name));
    is_form || outside_docs.any(|name| is_one_of(MATERIAL_FOLDERS, name))
}

/// The table that All Contributors writes has links that lead nowhere, for their tooltips.
fn is_in_list_of_contributors(page: &Page, link: &Link) -> bool {
    let comments = page.parts.comments.iter();
    let before = comments.take_while(|comment| comment.start < link.span.start);
    let texts = before.filter_map(|comment| page.source.text.get(comment.clone()));
    let marks = texts.filter(|text| text.contains("ALL-CONTRIBUTORS-LIST:"));
    marks.last().is_some_and(|mark| mark.contains(":START"))
}

/// There a URL is as often an identifier, which nobody follows.
fn is_in_data(page: &Page, link: &Link) -> bool {
    let passage = page.parts.passage_at(link.span.start);
    passage.is_some_and(|passage| {
        matches!(&passage.kind, PassageKind::Code(language) if is_one_of("json jsonc xml", language))
    })
}
