//! Which site generator, if any, builds a page. Each is known by its configuration file.

use std::sync::Arc;

use crate::core::path::RepoPath;
use crate::core::text;
use crate::core::wording::is_one_of;
use crate::references::pages::Page;
use crate::repo::snapshot::Snapshot;
use crate::syntax::markdown::metadata_of;

/// The files of other generators, which stand at the top of their sites.
const OTHER_FILES: &str = "book.toml book.json docs.json mint.json _config.yml _config.yaml \
    antora.yml docfx.json _quarto.yml _toc.yml myst.yml retype.yml zensical.toml .gitbook.yaml \
    _sidebar.md .eleventy.js writerside.cfg _pkgdown.yml docs.yml";
/// The same, for those that may have any of JavaScript's extensions.
const OTHER_SCRIPTS: &str = "astro.config next.config nuxt.config gatsby-config eleventy.config \
    rspress.config svelte.config vocs.config";
const OTHER_FOLDERS: [&str; 2] = [".vitepress", ".vuepress"];
/// Keys in front matter that only a site has a use for.
const SITE_KEYS: &str = "title layout slug permalink weight sidebar_position sidebar_label \
    nav_order page_title linkTitle";

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Generator {
    MkDocs,
    Docusaurus,
    Hugo,
    Sphinx,
    /// One whose rules are not known, or which is configured in another repository.
    Other,
}

#[derive(Clone)]
pub(super) struct Site {
    pub generator: Generator,
    /// The folder of its configuration.
    pub home: RepoPath,
    /// The folder of its pages. A site with several is listed once for each.
    pub content: RepoPath,
    /// As text, since much of it is code. Empty where nothing in it matters.
    pub configuration: Arc<str>,
}

pub(super) struct Sites(Vec<Site>);

impl Sites {
    pub fn find(snapshot: &Snapshot<'_>) -> Self {
        let mut sites: Vec<Site> = Vec::new();
        for file in snapshot.files() {
            let Some((generator, home)) = configured_by(&file.path, snapshot) else {
                continue;
            };
            let configuration = match generator {
                Generator::Sphinx | Generator::Other => Vec::new(),
                _ => snapshot.read_through_links(&file.path).unwrap_or_default(),
            };
            let site = Site {
                generator,
                content: home.clone(),
                home,
                configuration: text::decode(&configuration).into(),
            };
            for content in site.content_folders(snapshot) {
                sites.push(Site {
                    content,
                    ..site.clone()
                });
            }
        }
        Self(sites)
    }

    /// `None` for a page that is read on the forge alone.
    pub fn of(&self, page: &Page) -> Option<Site> {
        let around = self.0.iter().filter(|site| site.builds(&page.path));
        let innermost =
            around.max_by_key(|site| (site.content.len(), site.generator != Generator::Other));
        if let Some(site) = innermost {
            return Some(site.clone());
        }
        is_written_for_a_site(page).then(|| Site {
            generator: Generator::Other,
            home: RepoPath::root(),
            content: RepoPath::root(),
            configuration: Arc::default(),
        })
    }
}

pub(super) fn is_written_for_a_site(page: &Page) -> bool {
    let text = &page.source.text;
    if page.path.extension() == "mdx" || text.starts_with("+++") {
        return true;
    }
    let metadata = metadata_of(text);
    let mut keys = metadata.pairs().iter().filter_map(|(key, _)| key.text());
    keys.any(|key| is_one_of(SITE_KEYS, key))
}

/// The generator that a file configures, and the folder that it works from.
fn configured_by(path: &RepoPath, snapshot: &Snapshot<'_>) -> Option<(Generator, RepoPath)> {
    let (stem, extension) = path.name().rsplit_once('.')?;
    let is_data = matches!(extension, "toml" | "yaml" | "yml" | "json");
    let is_script = matches!(extension, "js" | "mjs" | "cjs" | "ts" | "mts");
    let generator = match stem {
        "conf" if extension == "py" => Generator::Sphinx,
        "docusaurus.config" if is_script => Generator::Docusaurus,
        "hugo" | "config" if is_data => return with_content_folder(path, snapshot),
        "config" if OTHER_FOLDERS.contains(&path.parent().name()) => {
            return Some((Generator::Other, path.parent().parent()));
        }
        // A workflow may be named after the generator that it runs.
        _ if path.is_within(".github") => return None,
        _ if is_data && stem.trim_start_matches('.').starts_with("mkdocs") => Generator::MkDocs,
        _ if is_script && is_one_of(OTHER_SCRIPTS, stem) => Generator::Other,
        _ if is_one_of(OTHER_FILES, path.name()) => Generator::Other,
        _ => return None,
    };
    Some((generator, path.parent()))
}

/// Hugo's configuration has a common name, so the folders beside it decide. Zola's has the same.
fn with_content_folder(path: &RepoPath, snapshot: &Snapshot<'_>) -> Option<(Generator, RepoPath)> {
    let mut home = path.parent();
    if home.name() == "_default" {
        home = home.parent().parent();
    }
    if snapshot.below(&home.child("content")).is_empty() {
        return None;
    }
    if snapshot.below(&home.child("templates")).is_empty() {
        return Some((Generator::Hugo, home));
    }
    Some((Generator::Other, home.child("content")))
}

impl Site {
    fn builds(&self, page: &RepoPath) -> bool {
        // The files at the top of a repository are read on the forge, whatever else it holds.
        let is_for_the_forge = page.folder().is_empty() || page.starts_with('.');
        let may_be_an_app = self.generator == Generator::Other && self.content.is_root();
        page.is_within(&self.content) && !(is_for_the_forge && may_be_an_app)
    }

    fn content_folders(&self, snapshot: &Snapshot<'_>) -> Vec<RepoPath> {
        let names = match self.generator {
            Generator::MkDocs => vec![self.settings("docs_dir:").next().unwrap_or("docs")],
            Generator::Hugo => vec!["content"],
            Generator::Docusaurus => {
                let mut names = vec!["docs", "blog", "src/pages", "i18n"];
                names.extend(self.settings("path:"));
                names
            }
            Generator::Sphinx | Generator::Other => vec!["."],
        };
        let folders = names.into_iter().filter_map(|name| self.home.join(name));
        let mut folders: Vec<RepoPath> = folders.collect();
        if self.generator == Generator::Docusaurus {
            folders.extend(subfolders(&self.home.child("versioned_docs"), snapshot));
        }
        folders
    }

    /// The value on each line of the configuration that starts with `key`.
    fn settings(&self, key: &str) -> impl Iterator<Item = &str> {
        self.configuration.lines().filter_map(move |line| {
            let value = line.trim().strip_prefix(key)?.split_whitespace().next()?;
            Some(value.trim_matches(['"', '\'', ',']))
        })
    }

    pub fn mentions_any(&self, words: &[&str]) -> bool {
        words.iter().any(|word| self.configuration.contains(word))
    }
}

fn subfolders(folder: &RepoPath, snapshot: &Snapshot<'_>) -> Vec<RepoPath> {
    let files = snapshot.below(folder).iter();
    let steps = files.filter_map(|file| file.path.below(folder)?.split_once('/'));
    let mut names: Vec<&str> = steps.map(|(name, _)| name).collect();
    names.dedup();
    names.into_iter().map(|name| folder.child(name)).collect()
}
