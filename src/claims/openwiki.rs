//! The two files by which OpenWiki bounds its own pages: its ignore rules and its page manifest.

use serde::Deserialize;
use serde_json::{Map, Value as Json};

use super::openwiki_ignore::IgnoreRules;
use super::sidecar;
use crate::core::path::RepoPath;
use crate::core::text;
use crate::core::wording::some_of;
use crate::evidence::excerpt::{Dialect, Resource};
use crate::repo::disk::ReadError;
use crate::repo::snapshot::{Kind, Snapshot};

const IGNORE_FILE: &str = ".openwikiignore";
const MANIFEST: &str = "openwiki/.page-manifest.json";

/// Reads resources, and refuses those that OpenWiki is told never to read.
pub(super) struct ResourceReader {
    ignored: Result<IgnoreRules, ReadError>,
}

impl ResourceReader {
    pub fn new(snapshot: &Snapshot<'_>) -> Self {
        let ignored = match snapshot.read_through_links(&RepoPath::known(IGNORE_FILE)) {
            Ok(bytes) => Ok(IgnoreRules::parse(&text::decode(&bytes))),
            Err(cause) if cause.is_absent() => Ok(IgnoreRules::parse("")),
            Err(cause) => Err(cause),
        };
        Self { ignored }
    }

    pub fn parse(&self, typed: &str, dialect: Dialect) -> Result<Resource, String> {
        let resource = Resource::parse(typed, dialect)?;
        self.allow(&resource.path, dialect)?;
        Ok(resource)
    }

    /// Whether a page of this dialect may cite the file, or why not.
    pub fn allow(&self, path: &RepoPath, dialect: Dialect) -> Result<(), String> {
        if dialect == Dialect::Sot {
            return Ok(());
        }
        let rules = (self.ignored.as_ref())
            .map_err(|cause| format!("`{IGNORE_FILE}` cannot be read: {cause}"))?;
        match rules.line_that_ignores(path) {
            Some(line) => Err(format!(
                "line {line} of `{IGNORE_FILE}` puts it out of bounds, and OpenWiki stops at a \
                 claim on such a file"
            )),
            None => Ok(()),
        }
    }
}

#[derive(Deserialize)]
struct Manifest {
    pages: Map<String, Json>,
}

/// Where there is a page manifest, every page that OpenWiki owns has to be in it. This says what is
/// amiss, if anything.
pub(super) fn manifest_gap(snapshot: &Snapshot<'_>) -> Option<String> {
    let unreadable = format!("{MANIFEST} cannot be read");
    let bytes = match snapshot.read(&RepoPath::known(MANIFEST)) {
        Ok(bytes) => bytes,
        Err(cause) if cause.is_absent() => return None,
        Err(_) => return Some(unreadable),
    };
    let Ok(manifest) = serde_json::from_str::<Manifest>(&text::decode(&bytes)) else {
        return Some(unreadable);
    };
    let mut unlisted = Vec::new();
    for file in snapshot.below("openwiki") {
        let is_page =
            file.kind == Kind::Regular && sidecar::dialect_of(&file.path) == Dialect::OpenWiki;
        if is_page && !manifest.pages.contains_key(&format!("/{}", file.path)) {
            unlisted.push(&file.path);
        }
    }
    (!unlisted.is_empty()).then(|| format!("not in the page manifest: {}", some_of(unlisted, 5)))
}
