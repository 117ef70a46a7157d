//! The file that a URL in a page leads to.
//!
//! A page may be read on the forge and on a site, and no one can tell from here which. So a link is
//! missing only if it leads nowhere in every way that its page is read.

mod on_site;

use std::sync::OnceLock;

use foldhash::HashSet;

pub(super) use self::on_site::{folder_of_urls, is_fragment};
use super::routes::{Routes, as_folder};
use super::sites::{Site, Sites};
use super::url::Url;
use crate::core::path::RepoPath;
use crate::core::wording::is_one_of;
use crate::references::pages::{Page, Pages};
use crate::repo::snapshot::{Kind, Located};
use crate::syntax::markup::Markup;

const USUAL_FILES: &str = "LICENSE LICENCE COPYING NOTICE AUTHORS Makefile Dockerfile";

pub(super) enum Target {
    /// The files or folders that it may mean. There is at least one.
    Found(Vec<RepoPath>),
    /// Those that would have done, the likeliest first. There is at least one.
    Missing(Vec<RepoPath>),
    /// The repository does not say.
    Unknown,
}

/// Each table is made when a link first needs it, and most links need none.
pub(super) struct Targets<'s> {
    pages: &'s Pages<'s>,
    sites: OnceLock<Sites>,
    routes: OnceLock<Routes>,
    /// Each symbolic link to a page, after that page.
    symbolic_links: OnceLock<Vec<(RepoPath, RepoPath)>>,
    /// The last step of each address that some front matter gives.
    given_names: OnceLock<HashSet<String>>,
}

impl<'s> Targets<'s> {
    pub fn new(pages: &'s Pages<'s>) -> Self {
        Self {
            pages,
            sites: OnceLock::new(),
            routes: OnceLock::new(),
            symbolic_links: OnceLock::new(),
            given_names: OnceLock::new(),
        }
    }

    pub fn site_of(&self, page: &Page) -> Option<Site> {
        let sites = self.sites.get_or_init(|| Sites::find(self.pages.snapshot));
        sites.of(page)
    }

    fn routes(&self) -> &Routes {
        self.routes.get_or_init(|| Routes::of(self.pages.snapshot))
    }

    /// A path from the top of the repository, which may be above the project.
    pub fn below_top(&self, path: &str) -> Target {
        let prefix = self.pages.snapshot.project.prefix();
        let path = RepoPath::parse(path.trim_start_matches('/'));
        match path.as_ref().and_then(|path| path.below(&prefix)) {
            Some(inside) => self.first_of(vec![RepoPath::known(inside)]),
            None => Target::Unknown,
        }
    }

    /// The path in a forge's URL. Unlike a clone, a forge does not enter a linked folder.
    pub fn on_forge(&self, path: &str) -> Target {
        let snapshot = self.pages.snapshot;
        let from_top = RepoPath::parse(path).unwrap_or_default();
        let inside = from_top.below(&snapshot.project.prefix());
        let inside = RepoPath::known(inside.unwrap_or_default());
        let mut folders = inside.ancestors().skip(1).filter_map(|f| snapshot.file(f));
        if folders.any(|folder| folder.kind == Kind::Link) {
            return Target::Missing(vec![inside.clone()]);
        }
        self.below_top(path)
    }

    /// A URL with a path and no host.
    pub fn local(&self, page: &Page, url: &Url<'_>) -> Target {
        if url.path.starts_with('/') && !url.names_file() {
            return self.at_address(page, url);
        }
        let on_forge = if url.path.starts_with('/') {
            self.below_top(&url.path)
        } else {
            self.first_of(Vec::from_iter(page.path.parent().join(&url.path)))
        };
        if matches!(on_forge, Target::Found(_)) && url.names_file() {
            return on_forge;
        }
        match (self.site_of(page), on_forge) {
            (_, Target::Missing(_)) if self.holds_elsewhere(page, url) => Target::Unknown,
            (Some(site), Target::Missing(paths)) => self.on_site(page, url, &site, paths),
            (None, Target::Missing(_)) if self.is_not_for_the_forge(page, url) => Target::Unknown,
            // A site may serve `setup.md` where the forge shows the folder `setup`.
            (Some(site), Target::Found(mut paths)) => {
                paths.extend(self.served_at(page, url, &site));
                Target::Found(paths)
            }
            (_, on_forge) => on_forge,
        }
    }

    /// An address from the root of a host, where much else is served: redirects, pages that are
    /// written as code, and other sites. So it is never missing.
    fn at_address(&self, page: &Page, url: &Url<'_>) -> Target {
        let site = self.site_of(page).filter(|_| url.path != "/");
        match site.map(|site| self.served_at(page, url, &site)) {
            Some(pages) if !pages.is_empty() => Target::Found(pages),
            _ => Target::Unknown,
        }
    }

    /// What git ignores is made by a build or by the reader, so it is not missing.
    fn first_of(&self, paths: Vec<RepoPath>) -> Target {
        let snapshot = self.pages.snapshot;
        for path in &paths {
            match snapshot.locate(path) {
                Located::File(file) if file.kind == Kind::Regular => {
                    return Target::Found(vec![file.path.clone()]);
                }
                Located::Folder(folder) => return Target::Found(vec![folder]),
                Located::Missing => {}
                _ => return Target::Unknown,
            }
        }
        if paths.is_empty() || paths.iter().any(|path| snapshot.has_rule_to_ignore(path)) {
            return Target::Unknown;
        }
        Target::Missing(paths)
    }

    fn may_exist(&self, path: Option<RepoPath>) -> bool {
        path.is_some_and(|path| !matches!(self.first_of(vec![path]), Target::Missing(_)))
    }

    /// Whether the link holds from another folder that its page is read in.
    fn holds_elsewhere(&self, page: &Page, url: &Url<'_>) -> bool {
        let links = self.symbolic_links.get_or_init(|| self.find_links());
        let to_page = links.iter().filter(|(real, _)| *real == page.path);
        let mut folders: Vec<RepoPath> = to_page.map(|(_, link)| link.parent()).collect();
        // An agent reads the rules in `.cursor/` or `.github/` from the folder above.
        let mut above = page.path.ancestors().map(RepoPath::known);
        let hidden = above.find(|folder| folder.name().starts_with('.'));
        folders.extend(hidden.map(|folder| folder.parent()));
        let mut paths = folders.iter().map(|folder| folder.join(&url.path));
        paths.any(|path| self.may_exist(path))
    }

    fn find_links(&self) -> Vec<(RepoPath, RepoPath)> {
        let snapshot = self.pages.snapshot;
        let mut links = Vec::new();
        for link in snapshot.files() {
            if link.kind == Kind::Link
                && Markup::of(&link.path).is_some()
                && let Located::File(real) = snapshot.locate(&link.path)
            {
                links.push((real.path.clone(), link.path.clone()));
            }
        }
        links
    }

    /// Whether a link that fails on the forge looks meant for something else: a site that is built
    /// in another repository, a tool for API docs, or a comment on a pull request.
    fn is_not_for_the_forge(&self, page: &Page, url: &Url<'_>) -> bool {
        if url.names_built_page() || url.climbs_to_forge_page() {
            return true;
        }
        if url.is_one_word() {
            return !is_one_of(USUAL_FILES, &url.path);
        }
        if let Some(from_top) = url.path.strip_prefix('/') {
            let Some((folder, _)) = from_top.split_once('/') else {
                return !url.names_markdown();
            };
            return self.pages.snapshot.below(folder).is_empty();
        }
        let folders = [page.path.parent(), as_folder(&page.path)];
        let paths = folders.map(|folder| folder.join(&url.path));
        let mut pages = paths.iter().flatten().map(|path| format!("{path}.md"));
        pages.any(|path| self.pages.snapshot.file(&path).is_some())
    }
}
