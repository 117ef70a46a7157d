//! Changes to claims. Everything is checked in memory first, so a refused batch changes nothing.

use std::collections::BTreeMap;
use std::sync::Arc;

use foldhash::HashSet;

use super::LoadedSidecar;
use super::operation::{Action, Done, Operation, PageDraft, refuse};
use super::sidecar::{self, Claim, Sidecar};
use super::stamp::Stamper;
use crate::core::error::{Error, ErrorCode, Result};
use crate::core::path::RepoPath;
use crate::core::wording::did_you_mean;
use crate::evidence::digest::Scope;
use crate::evidence::excerpt::Dialect;
use crate::repo::disk::ReadError;
use crate::repo::history::History;
use crate::repo::project::Project;
use crate::repo::snapshot::{Snapshot, View};
use crate::repo::write::{Destination, Writer};

/// The least of an id that may stand for all of it: `claim_` and four digits.
const MIN_ID_PREFIX: usize = 10;

/// A claim's whole id, and its page.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct ClaimAddress<'a> {
    pub id: &'a str,
    pub page: &'a RepoPath,
}

pub struct Editor<'a> {
    snapshot: &'a Snapshot<'a>,
    stamper: Stamper<'a>,
    /// In order of page.
    loaded: &'a [LoadedSidecar],
    /// In order of id.
    addresses: Vec<ClaimAddress<'a>>,
    /// The new sidecar of each page that was touched; `None` removes it.
    edited: BTreeMap<RepoPath, Option<Sidecar>>,
    done: Vec<Done>,
}

/// Runs `work` under the project's lock, then writes what it changed.
pub fn edit(
    project: &Project,
    work: impl FnOnce(&mut Editor<'_>) -> Result<()>,
) -> Result<Vec<Done>> {
    let writer = Writer::lock(project)?;
    let snapshot = Snapshot::open(project, View::WorkTree)?;
    let history = History::before(&snapshot);
    let loaded = LoadedSidecar::all(&snapshot, |_| true);
    let scope = Scope::new(&snapshot, Arc::default());
    let mut editor = Editor::new(&scope, &history, &loaded);
    work(&mut editor)?;

    let mut rendered = Vec::new();
    for (page, sidecar) in &editor.edited {
        let text = sidecar.as_ref().map(Sidecar::render).transpose()?;
        rendered.push((sidecar::path_for(page), text));
    }
    let changes: Vec<_> = rendered
        .iter()
        .map(|(path, text)| {
            (
                Destination::Sidecar(path),
                text.as_deref().map(str::as_bytes),
            )
        })
        .collect();
    writer.write_all(&changes)?;
    Ok(editor.done)
}

/// OpenWiki's record that it verified a page is about the sidecar as OpenWiki left it.
fn forget_verification(sidecar: &mut Sidecar) {
    sidecar.others.shift_remove("verification");
}

impl<'a> Editor<'a> {
    fn new(scope: &'a Scope<'a>, history: &'a History<'a>, loaded: &'a [LoadedSidecar]) -> Self {
        let mut addresses = Vec::new();
        for home in loaded {
            addresses.extend(home.claims().iter().map(|claim| ClaimAddress {
                id: &claim.id,
                page: &home.page,
            }));
        }
        addresses.sort_unstable();
        Self {
            snapshot: scope.snapshot,
            stamper: Stamper::new(scope, history),
            loaded,
            addresses,
            edited: BTreeMap::new(),
            done: Vec::new(),
        }
    }

    /// The claim with this id, or with the only id that starts so.
    pub fn find(&self, id: &str) -> Result<ClaimAddress<'a>> {
        let from = &self.addresses[self.addresses.partition_point(|claim| claim.id < id)..];
        let mut matches = from.partition_point(|claim| claim.id == id);
        if matches == 0 && id.len() >= MIN_ID_PREFIX {
            matches = from.partition_point(|claim| claim.id.starts_with(id));
        }
        match from[..matches] {
            [claim] => Ok(claim),
            [] => Err(Error::new(
                ErrorCode::UnknownId,
                format!("no claim has the id `{id}`"),
                did_you_mean(id, self.addresses.iter().map(|claim| claim.id))
                    .unwrap_or_else(|| "see the ids with `sot claims list`".into()),
            )),
            _ => Err(refuse(
                format!("several claims have an id like `{id}`"),
                "give the whole id, or name the page with `sot claims apply`",
            )),
        }
    }

    pub fn has_sidecar(&self, page: &RepoPath) -> bool {
        self.loaded
            .binary_search_by(|home| home.page.cmp(page))
            .is_ok()
    }

    pub fn ids_on(&self, page: &RepoPath) -> Result<Vec<String>> {
        let claims = self.sidecar(page)?.claims;
        Ok(claims.into_iter().map(|claim| claim.id).collect())
    }

    /// Never an empty one in place of one that cannot be read: that would lose its claims.
    fn sidecar(&self, page: &RepoPath) -> Result<Sidecar> {
        let path = sidecar::path_for(page);
        let content = self.snapshot.read(&path);
        if content == Err(ReadError::Missing) {
            return Ok(Sidecar::empty());
        }
        let loaded = LoadedSidecar::read(&path, page.clone(), content);
        loaded.sidecar.map_err(|error| {
            Error::new(
                ErrorCode::InvalidSidecar,
                format!(
                    "{path} cannot be read, and was left alone: {}",
                    error.reason
                ),
                "repair it, or restore it from git",
            )
        })
    }

    fn page_content(&self, page: &RepoPath) -> Result<Vec<u8>> {
        let why = match self.snapshot.read_through_links(page) {
            Ok(bytes) if sidecar::is_markdown(page) => return Ok(bytes),
            Ok(_) => "it is not a Markdown file".to_owned(),
            Err(cause) => cause.to_string(),
        };
        Err(Error::new(
            ErrorCode::InvalidPage,
            format!("`{page}` cannot carry claims: {why}"),
            "name a Markdown page; after a rename, run `sot claims move`",
        ))
    }

    /// Applies each page's operations, and stamps the page as it is now.
    pub fn apply(&mut self, batches: BTreeMap<RepoPath, Vec<Operation>>) -> Result<()> {
        let sidecars: Result<Vec<Sidecar>> =
            batches.keys().map(|page| self.sidecar(page)).collect();
        let sidecars = sidecars?;
        let mut renewed: HashSet<&str> = HashSet::default();
        for operation in batches.values().flatten() {
            if let Operation::Confirm { id } | Operation::Update { id, .. } = operation {
                renewed.insert(id);
            }
        }
        let claims = sidecars.iter().flat_map(|sidecar| &sidecar.claims);
        let claims = claims.filter(|claim| renewed.contains(claim.id.as_str()));
        self.stamper
            .resolve(claims.flat_map(|claim| &claim.evidence));

        for ((page, operations), sidecar) in batches.into_iter().zip(sidecars) {
            self.apply_to_page(page, sidecar, operations)?;
        }
        Ok(())
    }

    fn apply_to_page(
        &mut self,
        page: RepoPath,
        mut sidecar: Sidecar,
        operations: Vec<Operation>,
    ) -> Result<()> {
        let dialect = sidecar::dialect_of(&page);
        let only_retracts = operations
            .iter()
            .all(|operation| matches!(operation, Operation::Retract { .. }));
        let before = sidecar.clone();
        let mut draft = PageDraft::new(&page, std::mem::take(&mut sidecar.claims));
        for operation in operations {
            self.done.push(draft.perform(operation, &mut self.stamper)?);
        }
        sidecar.claims = draft.into_claims();

        let content = self.page_content(&page);
        // OpenWiki wants a sidecar for each of its pages, even an empty one.
        let is_spent = sidecar.claims.is_empty() && (dialect == Dialect::Sot || content.is_err());
        match content {
            Ok(content) => sidecar.stamp_page(&content, dialect),
            // The claims of a page that is gone can still be retracted.
            Err(_) if only_retracts => {}
            Err(error) => return Err(error),
        }
        if sidecar != before {
            forget_verification(&mut sidecar);
        }
        self.edited.insert(page, (!is_spent).then_some(sidecar));
        Ok(())
    }

    /// Gives a renamed page its claims, as they stand: a stale claim stays stale, and an edited
    /// page stays edited.
    pub fn move_page(&mut self, old: &RepoPath, new: &RepoPath) -> Result<()> {
        self.page_content(new)?;
        let mut moving = self.sidecar(old)?;
        let existing = self.sidecar(new)?;
        if !self.has_sidecar(old) || old == new {
            return Err(refuse(
                format!("`{old}` has no claims to move there"),
                "name the page's old path, then its new one",
            ));
        }
        // The same ids there are what an interrupted move leaves behind.
        let ids: HashSet<&String> = moving.claims.iter().map(|claim| &claim.id).collect();
        if existing.claims.iter().any(|claim| !ids.contains(&claim.id)) {
            return Err(refuse(
                format!("`{new}` already has claims"),
                "retract those first, or add these to it one by one",
            ));
        }
        if sidecar::dialect_of(old) == Dialect::Sot && sidecar::dialect_of(new) == Dialect::OpenWiki
        {
            self.restamp_for_openwiki(&mut moving.claims)?;
        }
        self.done.extend(moving.claims.iter().map(|claim| Done {
            action: Action::Moved,
            page: new.clone(),
            claim: claim.clone(),
        }));
        forget_verification(&mut moving);
        self.edited.insert(old.clone(), None);
        self.edited.insert(new.clone(), Some(moving));
        Ok(())
    }

    /// OpenWiki cannot read sot's tokens. A new token confirms, so only current claims may get one.
    fn restamp_for_openwiki(&mut self, claims: &mut [Claim]) -> Result<()> {
        let mut evidence = claims.iter().flat_map(|claim| &claim.evidence);
        self.stamper.resolve(evidence.clone());
        if !evidence.all(|item| self.stamper.is_current(item)) {
            return Err(refuse(
                "claims that move under openwiki/ are stamped again, and not all of these are \
                 current",
                "confirm or update them first",
            ));
        }
        for claim in claims {
            let resources = claim.resources();
            claim.evidence =
                self.stamper
                    .stamp_all(&resources, &claim.evidence, Dialect::OpenWiki)?;
        }
        Ok(())
    }
}
