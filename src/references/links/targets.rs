//! The file that a URL in a page leads to.
//!
//! A page may be read on the forge and on a site, and no one can tell from here which. So a link is
//! missing only if it leads nowhere in every way that its page is read.

use std::sync::OnceLock;

use foldhash::HashSet;

use super::routes::{Routes, as_folder, is_language, route};
use super::sites::{Generator, Site, Sites};
use super::url::Url;
use crate::core::path::RepoPath;
use crate::core::wording::is_one_of;
use crate::references::pages::{Page, Pages};
use crate::repo::snapshot::{Kind, Located};
use crate::syntax::markdown::{is_markdown, metadata_of};
use crate::syntax::markup::Markup;

/// The folders of text that is shown as part of other pages.
const FRAGMENT_FOLDERS: &str = "includes _includes include snippets _snippets partials _partials \
    reusables fragments";
/// Plugins of MkDocs that add pages, or find a page by its name alone.
const PAGE_PLUGINS: [&str; 8] = [
    "gen-files",
    "autoapi",
    "api-autonav",
    "monorepo",
    "multirepo",
    "autolinks",
    "ezlinks",
    "roamlinks",
];
/// Keys in front matter that give a page another address than its file's.
const ADDRESS_KEYS: [&str; 5] = ["slug", "url", "permalink", "id", "aliases"];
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

    /// A URL with a path and no host.
    pub fn local(&self, page: &Page, url: &Url<'_>) -> Target {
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

    /// Hugo's `ref` looks beside the page, and then anywhere in the site.
    pub fn hugo_ref(&self, page: &Page, url: &Url<'_>) -> Target {
        let site = self.site_of(page);
        let Some(site) = site.filter(|site| site.generator == Generator::Hugo) else {
            return Target::Unknown;
        };
        let path = match url.path.strip_prefix('/') {
            Some(from_content) => site.content.join(from_content),
            None => page.path.parent().join(&url.path),
        };
        let (Some(path), Some(ending)) = (path, without_climbing(&url.path)) else {
            return Target::Unknown;
        };
        let mut pages = self.routes().at(&path);
        if pages.is_empty() {
            pages = self.routes().ending_in(&ending, &site.content);
        }
        if !pages.is_empty() {
            return Target::Found(pages);
        }
        if site.mentions_any(&["mounts"]) {
            return Target::Unknown;
        }
        self.first_of(sources_of(&path, url))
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
    /// in another repository, or a tool for API docs.
    fn is_not_for_the_forge(&self, page: &Page, url: &Url<'_>) -> bool {
        if url.names_built_page() {
            return true;
        }
        if url.is_one_word() {
            return !is_one_of(USUAL_FILES, &url.path);
        }
        if let Some(from_top) = url.path.strip_prefix('/') {
            let Some((folder, _)) = from_top.split_once('/') else {
                return !url.names_markdown();
            };
            return !url.names_file() || self.pages.snapshot.below(folder).is_empty();
        }
        let folders = [page.path.parent(), as_folder(&page.path)];
        let paths = folders.map(|folder| folder.join(&url.path));
        let mut pages = paths.iter().flatten().map(|path| format!("{path}.md"));
        pages.any(|path| self.pages.snapshot.file(&path).is_some())
    }

    /// `on_forge` is where the link was not found.
    fn on_site(&self, page: &Page, url: &Url<'_>, site: &Site, on_forge: Vec<RepoPath>) -> Target {
        if page.markup != Markup::Markdown || is_fragment(&page.path, site) {
            return Target::Unknown;
        }
        let paths = paths_on_site(page, url, site);
        let mut found = self.served_at(page, url, site);
        if let Target::Found(files) = self.first_of(paths.clone()) {
            found.extend(files);
        }
        if !found.is_empty() {
            return Target::Found(found);
        }
        if !self.can_judge(page, url, site) || paths.iter().any(|p| self.may_be_built(p, url, site))
        {
            return Target::Unknown;
        }
        let mut wanted = if url.names_file() {
            on_forge.clone()
        } else {
            Vec::new()
        };
        wanted.extend(paths.iter().flat_map(|path| sources_of(path, url)));
        wanted.extend(on_forge);
        let mut seen = HashSet::default();
        wanted.retain(|path| seen.insert(path.clone()));
        self.first_of(wanted)
    }

    /// The pages that a site may serve for a URL.
    fn served_at(&self, page: &Page, url: &Url<'_>, site: &Site) -> Vec<RepoPath> {
        let takes_files_by_route = matches!(site.generator, Generator::Hugo | Generator::Other);
        if url.names_markdown() && !takes_files_by_route {
            return Vec::new();
        }
        let paths = paths_on_site(page, url, site);
        paths.iter().flat_map(|p| self.routes().at(p)).collect()
    }

    /// Whether the site's rules say where the file for this link would have to be.
    fn can_judge(&self, page: &Page, url: &Url<'_>, site: &Site) -> bool {
        let is_absolute = url.path.starts_with('/');
        // Much else is served from the root of a host: redirects, static files, other sites.
        if is_absolute {
            return url.names_markdown() && site.generator != Generator::Other;
        }
        if url.names_markdown() {
            return true;
        }
        match site.generator {
            Generator::Other => false,
            // Any other word may be a label.
            Generator::Sphinx => url.names_file() && url.path.contains('/'),
            // Its bundler takes these from the disk.
            Generator::Docusaurus if url.names_file() => true,
            _ => !url.names_built_page() && !self.may_be_rerouted(page, url, site),
        }
    }

    /// Whether the page or its target may be served from elsewhere than the files suggest.
    fn may_be_rerouted(&self, page: &Page, url: &Url<'_>, site: &Site) -> bool {
        let served = folder_of_urls(page, site).join(&url.path);
        let Some(path) = served.filter(|path| path.is_within(&site.content)) else {
            return !url.names_file();
        };
        let given_names = self.given_names.get_or_init(|| self.read_given_names());
        let name = route(&path);
        let metadata = metadata_of(&page.source.text);
        ["slug", "url"]
            .iter()
            .any(|key| metadata.get(key).is_some())
            || given_names.contains(name.name())
            || site.mentions_any(&[&format!("/{}", name.name())])
            || is_one_of("blog posts news", site.content.name())
            || name.segments().any(|step| is_one_of("category tags", step))
    }

    fn read_given_names(&self) -> HashSet<String> {
        let mut names = HashSet::default();
        let files = self.pages.snapshot.files().iter();
        for file in files.filter(|file| is_markdown(&file.path)) {
            let Ok(page) = self.pages.get(&file.path) else {
                continue;
            };
            let metadata = metadata_of(&page.source.text);
            for key in ADDRESS_KEYS {
                for address in metadata.texts_of(key).chain(metadata.text_of(key)) {
                    let address = RepoPath::known(address.trim_matches('/'));
                    names.insert(route(&address).name().to_owned());
                }
            }
        }
        names
    }

    /// Whether the build may supply a file that the repository lacks.
    fn may_be_built(&self, path: &RepoPath, url: &Url<'_>, site: &Site) -> bool {
        let Some(in_site) = path.below(&site.content) else {
            return false;
        };
        let is_in_navigation = site.mentions_any(&[&format!(" {in_site}\n")]);
        let is_static = !url.names_markdown()
            && ["static", "assets"]
                .iter()
                .any(|folder| self.may_exist(site.home.child(folder).join(in_site)));
        is_in_navigation
            || is_static
            || (site.generator == Generator::MkDocs && site.mentions_any(&PAGE_PLUGINS))
            || site.content.name() == "i18n"
            || self.has_original(path, url)
    }

    /// A translation falls back on the original for what it lacks.
    fn has_original(&self, path: &RepoPath, url: &Url<'_>) -> bool {
        let mut folders = path.ancestors().skip(1).map(RepoPath::known);
        let Some(language) = folders.find(|folder| is_language(folder.name())) else {
            return false;
        };
        let rest = path.below(&language).unwrap_or_default();
        let originals = [language.parent(), language.parent().child("en")];
        let originals = originals.map(|folder| folder.child(rest));
        let mut sources = originals.iter().flat_map(|path| sources_of(path, url));
        sources.any(|source| self.may_exist(Some(source)))
    }
}

/// The folder from which a browser follows the relative URLs of a built page.
pub(super) fn folder_of_urls(page: &Page, site: &Site) -> RepoPath {
    let serves_folders = match site.generator {
        Generator::MkDocs => !site.mentions_any(&["use_directory_urls: false"]),
        Generator::Hugo => true,
        _ => false,
    };
    if serves_folders {
        return as_folder(&page.path);
    }
    page.path.parent()
}

/// Every path that the site may take a URL for, the likeliest first.
fn paths_on_site(page: &Page, url: &Url<'_>, site: &Site) -> Vec<RepoPath> {
    let mut folders = Vec::new();
    let is_absolute = url.path.starts_with('/');
    if !is_absolute {
        // MkDocs rewrites a link to a Markdown file, and leaves other URLs to the browser.
        if !url.names_markdown() || site.generator == Generator::Hugo {
            folders.extend([folder_of_urls(page, site), as_folder(&page.path)]);
        }
        folders.push(page.path.parent());
    }
    let searches_upwards = !matches!(site.generator, Generator::MkDocs | Generator::Sphinx);
    if is_absolute || (searches_upwards && !url.path.starts_with('.')) {
        folders.extend([site.content.clone(), site.home.clone()]);
        folders.extend(page.path.ancestors().skip(1).map(RepoPath::known));
    }
    let relative = url.path.trim_start_matches('/');
    let paths = folders.iter().filter_map(|folder| folder.join(relative));
    paths.collect()
}

/// The files that could be served at a path.
fn sources_of(path: &RepoPath, url: &Url<'_>) -> Vec<RepoPath> {
    if url.names_file() {
        return vec![path.clone()];
    }
    let folder = as_folder(path);
    let endings = [".md", ".mdx", "/index.md", "/_index.md", ""];
    let sources = endings.map(|ending| RepoPath::parse(&format!("{folder}{ending}")));
    sources.into_iter().flatten().collect()
}

fn without_climbing(path: &str) -> Option<RepoPath> {
    RepoPath::parse(path.trim_start_matches(['.', '/']))
}

/// Whether it is shown only as part of other pages, from where its links then lead.
pub(super) fn is_fragment(page: &RepoPath, site: &Site) -> bool {
    let in_site = page.below(&site.content).unwrap_or(page);
    let mut folders = in_site.split('/');
    (page.name().starts_with('_') && !page.name().starts_with("_index."))
        || folders.any(|name| is_one_of(FRAGMENT_FOLDERS, name))
}
