//! What `stamp` and `archive` share: changes gathered in memory under the lock, and saved together,
//! each file in the encoding that it had.

use std::collections::{BTreeMap, BTreeSet};

use super::init::Template;
use super::ledgers::{self, Note};
use crate::core::edit;
use crate::core::error::{Error, ErrorCode, Result};
use crate::core::path::RepoPath;
use crate::core::source::Source;
use crate::core::text::{self, Encoding};
use crate::documents::sources::CitedSources;
use crate::evidence::digest::Scope;
use crate::registry::workspace::Workspace;
use crate::repo::disk::ReadError;
use crate::repo::project::Project;
use crate::repo::snapshot::View;
use crate::repo::write::{Destination, Writer};
use crate::syntax::markdown::Page;
use crate::vault::format::{Header, Key};
use crate::vault::layout::{Vault, Vaults};
use crate::vault::stamped::StampedPage;

/// A file as it was read, or as this session has left it so far.
pub(super) struct OpenFile {
    pub path: RepoPath,
    pub page: Page,
    pub encoding: Encoding,
}

/// A page of a vault that is about to change.
pub(super) struct OpenPage {
    pub file: OpenFile,
    pub header: Header,
    pub stamp: StampedPage,
}

impl OpenPage {
    pub fn title(&self) -> &str {
        let title = self.file.page.title();
        title.map_or(self.file.path.name(), |title| &title.text)
    }

    /// As the index and the log name them.
    pub fn source_list(&self) -> String {
        let sources = self.stamp.sources.iter();
        let paths: Vec<&str> = sources.map(|p| self.stamp.vault.inner_path(p)).collect();
        paths.join(", ")
    }

    pub fn with_fields(&self, values: &[(Key, &str)]) -> String {
        let page = &self.file.page;
        edit::apply(&page.source.text, self.header.set(page, values))
    }
}

pub(super) struct Session<'s> {
    pub scope: &'s Scope<'s>,
    pub sources: CitedSources<'s>,
    vaults: Vaults,
    /// The new bytes of each file. `None` removes it.
    pending: BTreeMap<RepoPath, Option<Vec<u8>>>,
    notes: BTreeMap<Vault, Vec<Note>>,
}

pub(super) struct Changes<T> {
    /// One for each page, however often it was named.
    pub results: Vec<T>,
    /// The pages that changed, or whose line in the index did.
    pub changed: BTreeSet<RepoPath>,
}

/// Applies `change` to each page, and saves the result if none was refused.
pub(super) fn change_pages<T>(
    project: &Project,
    pages: &[RepoPath],
    change: impl Fn(&mut Session<'_>, OpenPage) -> Result<T>,
) -> Result<Changes<T>> {
    let writer = Writer::lock(project)?;
    let (snapshot, registry) = Workspace::open(project, View::WorkTree)?.or_empty()?;
    let scope = registry.scope(&snapshot);
    let sources = CitedSources::new(&snapshot);
    let mut session = Session {
        scope: &scope,
        vaults: Vaults::find(&sources),
        sources,
        pending: BTreeMap::new(),
        notes: BTreeMap::new(),
    };
    let mut results = Vec::new();
    let mut seen = BTreeSet::new();
    for path in pages.iter().filter(|path| seen.insert(*path)) {
        let page = session.open_page(path)?;
        results.push(change(&mut session, page)?);
    }
    let mut changed = BTreeSet::new();
    for (vault, notes) in std::mem::take(&mut session.notes) {
        changed.extend(ledgers::update(&mut session, &vault, &notes)?);
    }
    let changes: Vec<_> = session
        .pending
        .iter()
        .map(|(path, bytes)| (Destination::Document(path), bytes.as_deref()))
        .collect();
    writer.write_all(&changes)?;
    Ok(Changes { results, changed })
}

impl Session<'_> {
    fn open_page(&self, path: &RepoPath) -> Result<OpenPage> {
        let Some(vault) = self.vault_of(path).filter(|vault| vault.is_page(path)) else {
            return Err(Error::new(
                ErrorCode::InvalidPage,
                format!("`{path}` is not a page in a wiki/ that stands beside a raw/"),
                "lay a vault out with `sot vault init`",
            ));
        };
        let file = self.open(path)?;
        let header = Header::of(&file.page);
        let stamp = StampedPage::of(&self.sources, &vault, path, &file.page, &header);
        Ok(OpenPage {
            file,
            header,
            stamp,
        })
    }

    /// A `raw/` that is still empty is enough to stamp a first page.
    fn vault_of(&self, page: &RepoPath) -> Option<Vault> {
        let project = self.sources.snapshot.project;
        let known = self.vaults.holding(page).cloned();
        known.or_else(|| Vault::candidates(page).find(|vault| project.has_folder(&vault.raw())))
    }

    pub fn has(&self, path: &RepoPath) -> bool {
        self.pending.contains_key(path) || self.sources.snapshot.project.has(path)
    }

    pub fn open(&self, path: &RepoPath) -> Result<OpenFile> {
        let bytes = match self.pending.get(path) {
            Some(Some(bytes)) => bytes.clone(),
            _ => self
                .read(path)
                .map_err(|cause| uneditable(path, &cause.to_string()))?,
        };
        let Some((text, encoding)) = text::decode_exactly(&bytes) else {
            return Err(uneditable(path, "its encoding is mixed or damaged"));
        };
        Ok(open_file(path.clone(), text, encoding))
    }

    /// An ignored file counts for no verdict, but its owner may still keep a log in one.
    fn read(&self, path: &RepoPath) -> Result<Vec<u8>, ReadError> {
        let snapshot = self.sources.snapshot;
        match snapshot.read(path) {
            Err(ReadError::Ignored) => snapshot.project.read(path),
            result => result,
        }
    }

    pub fn open_or_start(&self, vault: &Vault, template: &Template) -> Result<OpenFile> {
        let places = vault.places_for(template.path);
        if let Some(path) = places.iter().find(|path| self.has(path)) {
            return self.open(path);
        }
        let path = vault.root.child(template.path);
        Ok(open_file(path, template.text.to_owned(), Encoding::UTF8))
    }

    pub fn note(&mut self, vault: &Vault, note: Note) {
        self.notes.entry(vault.clone()).or_default().push(note);
    }

    pub fn write(&mut self, path: &RepoPath, text: &str, encoding: Encoding) -> Result<()> {
        let Some(bytes) = encoding.encode(text) else {
            return Err(Error::new(
                ErrorCode::InvalidPage,
                format!("the encoding of `{path}` cannot hold the new text"),
                "save it as UTF-8",
            ));
        };
        self.pending.insert(path.clone(), Some(bytes));
        Ok(())
    }

    pub fn remove(&mut self, path: &RepoPath) {
        self.pending.insert(path.clone(), None);
    }
}

fn open_file(path: RepoPath, text: String, encoding: Encoding) -> OpenFile {
    OpenFile {
        page: Page::parse(Source::new(path.as_str(), text)),
        path,
        encoding,
    }
}

fn uneditable(path: &RepoPath, why: &str) -> Error {
    Error::new(
        ErrorCode::InvalidPage,
        format!("`{path}` cannot be edited: {why}"),
        "name a readable page in a vault's wiki/",
    )
}
