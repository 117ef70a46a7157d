//! Where a link leads once a site generator has built its page.

use foldhash::HashSet;

use super::{Target, Targets};
use crate::core::path::RepoPath;
use crate::core::wording::is_one_of;
use crate::references::links::routes::{as_folder, is_language, route};
use crate::references::links::sites::{Generator, Site};
use crate::references::links::url::Url;
use crate::references::pages::Page;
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

impl Targets<'_> {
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

    /// `on_forge` is where the link was not found.
    pub(super) fn on_site(
        &self,
        page: &Page,
        url: &Url<'_>,
        site: &Site,
        on_forge: Vec<RepoPath>,
    ) -> Target {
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
    pub(super) fn served_at(&self, page: &Page, url: &Url<'_>, site: &Site) -> Vec<RepoPath> {
        let takes_files_by_route = matches!(site.generator, Generator::Hugo | Generator::Other);
        if url.names_markdown() && !takes_files_by_route {
            return Vec::new();
        }
        let paths = paths_on_site(page, url, site);
        paths.iter().flat_map(|p| self.routes().at(p)).collect()
    }

    /// Whether the site's rules say where the file for this link would have to be.
    fn can_judge(&self, page: &Page, url: &Url<'_>, site: &Site) -> bool {
        // Static files are served from the root too, and may come from anywhere.
        if url.path.starts_with('/') {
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
pub fn folder_of_urls(page: &Page, site: &Site) -> RepoPath {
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
pub fn is_fragment(page: &RepoPath, site: &Site) -> bool {
    let in_site = page.below(&site.content).unwrap_or(page);
    let mut folders = in_site.split('/');
    (page.name().starts_with('_') && !page.name().starts_with("_index."))
        || folders.any(|name| is_one_of(FRAGMENT_FOLDERS, name))
}
