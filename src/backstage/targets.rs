//! Where a descriptor points: a Location's target, an API's definition, a source location.

use std::sync::OnceLock;

use percent_encoding::percent_decode_str;

use crate::core::path::RepoPath;
use crate::evidence::location::is_url;
use crate::repo::own_urls::{OwnUrls, path_in_any};
use crate::repo::snapshot::Snapshot;

pub enum Target {
    /// In this project. It need not exist, and may be a glob.
    Path(RepoPath),
    Url(String),
    Outside,
}

pub struct Targets<'s> {
    snapshot: &'s Snapshot<'s>,
    /// Finding them starts git, and most catalogs have only relative paths.
    own_urls: OnceLock<OwnUrls>,
}

impl<'s> Targets<'s> {
    pub fn new(snapshot: &'s Snapshot<'s>) -> Self {
        Self {
            snapshot,
            own_urls: OnceLock::new(),
        }
    }

    /// `typed` is a URL, or a path from the folder of `descriptor`. It may start with its type.
    pub fn resolve(&self, descriptor: &RepoPath, typed: &str) -> Target {
        let typed = typed.trim();
        let mut types = ["url:", "dir:", "file:"].iter();
        let typed = types
            .find_map(|own| typed.strip_prefix(own))
            .unwrap_or(typed);
        if !is_url(typed) {
            return descriptor
                .parent()
                .join(typed)
                .map_or(Target::Outside, Target::Path);
        }
        match self.path_in(typed) {
            Some(path) => Target::Path(path),
            None => Target::Url(typed.to_owned()),
        }
    }

    pub fn exists(&self, path: &RepoPath) -> bool {
        self.snapshot.file(path).is_some() || !self.snapshot.below(path).is_empty()
    }

    fn path_in(&self, url: &str) -> Option<RepoPath> {
        let own_urls = self.own_urls.get_or_init(|| OwnUrls::of(self.snapshot));
        // The URL of a repository's top folder may end with its branch.
        let url = format!("{}/", url.split(['#', '?']).next()?);
        if own_urls.is_unknown() {
            // A path that is here too is then the only sign that the URL means this repository.
            let path = self.in_project(path_in_any(&url)?)?;
            return self.exists(&path).then_some(path);
        }
        if let Some(from_top) = own_urls.path_in(&url) {
            return self.in_project(from_top);
        }
        // The front page of the repository stands for its top folder.
        let is_front_page = own_urls.path_in(&format!("{url}#")) == Some("#");
        self.in_project("").filter(|_| is_front_page)
    }

    fn in_project(&self, from_top: &str) -> Option<RepoPath> {
        let path = RepoPath::parse(&percent_decode_str(from_top).decode_utf8_lossy())?;
        let prefix = self.snapshot.project.prefix();
        path.below(&prefix).map(RepoPath::known)
    }
}
