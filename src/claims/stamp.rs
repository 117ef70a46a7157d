//! Turns the resources of a claim into evidence to store, each with the token of its version now.
//!
//! A resource that was stored before means the text that it was stamped on, wherever that has gone
//! since. Otherwise an agent that repeats `#L4` after the lines moved would cite other lines.

use std::collections::hash_map::Entry;

use foldhash::{HashMap, HashSet};

use super::compare::{self, Stored};
use super::openwiki::ResourceReader;
use super::sidecar::StoredEvidence;
use super::status::status_of;
use crate::core::error::{Error, ErrorCode, Result};
use crate::core::path::RepoPath;
use crate::evidence::digest::Scope;
use crate::evidence::excerpt::{Dialect, Resolution, Resource, SourceFile, Status, Token};
use crate::repo::history::History;
use crate::syntax::anchor::Anchor;

/// How many earlier spellings of a resource are remembered.
const SPELLINGS_KEPT: usize = 4;

pub(super) struct Stamper<'a> {
    scope: &'a Scope<'a>,
    history: &'a History<'a>,
    reader: ResourceReader,
    files: HashMap<RepoPath, SourceFile>,
    /// How stored evidence stands.
    resolved: HashMap<EvidenceKey, Resolution>,
}

#[derive(PartialEq, Eq, Hash)]
struct EvidenceKey {
    resource: String,
    version: String,
}

fn key(evidence: &StoredEvidence) -> EvidenceKey {
    EvidenceKey {
        resource: evidence.resource.clone(),
        version: evidence.version.clone(),
    }
}

fn spells(spelling: &str, resource: &Resource) -> bool {
    Resource::parse(spelling, Dialect::Sot).as_ref() == Ok(resource)
}

/// The stored evidence that is spelt so, or else was.
fn stored_as<'e>(stored: &'e [StoredEvidence], resource: &Resource) -> Option<&'e StoredEvidence> {
    let current = stored.iter().find(|item| spells(&item.resource, resource));
    current.or_else(|| {
        stored
            .iter()
            .find(|item| item.formerly.iter().any(|old| spells(old, resource)))
    })
}

impl<'a> Stamper<'a> {
    pub fn new(scope: &'a Scope<'a>, history: &'a History<'a>) -> Self {
        Self {
            scope,
            history,
            reader: ResourceReader::new(scope.snapshot),
            files: HashMap::default(),
            resolved: HashMap::default(),
        }
    }

    /// Finds all stored evidence that is about to be stamped again, in one pass over its files.
    pub fn resolve<'e>(&mut self, evidence: impl Iterator<Item = &'e StoredEvidence>) {
        // What its page may cite is asked when it is stamped.
        let dialect = Dialect::Sot;
        let stored: Vec<Stored<'_>> = evidence
            .map(|evidence| Stored { evidence, dialect })
            .collect();
        let resolutions = compare::compare_all(self.scope, self.history, &stored);
        let keys = stored.iter().map(|item| key(item.evidence));
        self.resolved.extend(keys.zip(resolutions));
    }

    pub fn is_current(&self, evidence: &StoredEvidence) -> bool {
        let found = self.resolved.get(&key(evidence));
        found.is_some_and(|found| status_of(&found.outcome) == Status::Current)
    }

    /// Evidence for each resource that was `typed`. One that is among the `stored` is followed.
    pub fn stamp_all(
        &mut self,
        typed: &[String],
        stored: &[StoredEvidence],
        dialect: Dialect,
    ) -> Result<Vec<StoredEvidence>> {
        let mut stamped = Vec::new();
        let mut cited = HashSet::default();
        for spelling in typed {
            let resource = Resource::parse(spelling, dialect).map_err(|why| {
                Error::new(
                    ErrorCode::InvalidClaim,
                    format!("`{spelling}` is refused: {why}"),
                    "cite repo://PATH, with #L10-L20 for lines",
                )
            })?;
            self.refuse_if_ignored(&resource, dialect)?;
            let evidence = match stored_as(stored, &resource) {
                Some(earlier) => self.follow(earlier, resource, dialect)?,
                None => self.stamp(&resource, dialect)?,
            };
            if !cited.insert(evidence.resource.clone()) {
                return Err(Error::new(
                    ErrorCode::InvalidClaim,
                    format!("`{}` is cited twice in one claim", evidence.resource),
                    "cite it once",
                ));
            }
            stamped.push(evidence);
        }
        Ok(stamped)
    }

    fn refuse_if_ignored(&self, resource: &Resource, dialect: Dialect) -> Result<()> {
        self.reader.allow(&resource.path, dialect).map_err(|why| {
            Error::new(
                ErrorCode::InvalidClaim,
                format!("`{resource}` is refused: {why}"),
                "cite another file, retract the claim, or change `.openwikiignore`",
            )
        })
    }

    fn follow(
        &mut self,
        earlier: &StoredEvidence,
        typed: Resource,
        dialect: Dialect,
    ) -> Result<StoredEvidence> {
        let found = self.resolved.get(&key(earlier));
        let Some((found, path)) = found.and_then(|found| Some((found, found.path.clone()?))) else {
            let why = found
                .and_then(Resolution::reason)
                .unwrap_or("it was not found");
            return Err(Error::new(
                ErrorCode::UnresolvedEvidence,
                format!("`{}` cannot be followed: {why}", earlier.resource),
                "cite where it is now with `sot claims update ID --evidence ...`; \
                 add --restamp to take the same lines as they are",
            ));
        };
        // Leaving a token that still fits keeps the sidecar out of the diff.
        let is_best_scheme = Token::parse(&earlier.version)
            .is_some_and(|token| token.dialect() == dialect && !token.is_superseded());
        if found.undisturbed && self.is_current(earlier) && is_best_scheme {
            return Ok(earlier.clone());
        }
        let anchor = match typed.anchor {
            Some(Anchor::Lines(_)) => found.lines.map(Anchor::Lines),
            other => other,
        };
        let followed = Resource { path, anchor };
        // A file may have been renamed to where OpenWiki must not look.
        self.refuse_if_ignored(&followed, dialect)?;
        let mut evidence = self.stamp(&followed, dialect)?;
        evidence.others = earlier.others.clone();
        if dialect == Dialect::Sot {
            let spellings = std::iter::once(&earlier.resource).chain(&earlier.formerly);
            let former = spellings.filter(|old| **old != evidence.resource);
            evidence.formerly = former.take(SPELLINGS_KEPT).cloned().collect();
        }
        Ok(evidence)
    }

    fn stamp(&mut self, resource: &Resource, dialect: Dialect) -> Result<StoredEvidence> {
        let token = self.token(resource, dialect).map_err(|why| {
            Error::new(
                ErrorCode::UnresolvedEvidence,
                format!("`{resource}` is not evidence: {why}"),
                "cite a regular file by its real path, and a part that it has",
            )
        })?;
        Ok(StoredEvidence {
            resource: resource.to_string(),
            version: token.to_string(),
            ..StoredEvidence::default()
        })
    }

    fn token(&mut self, resource: &Resource, dialect: Dialect) -> Result<Token, String> {
        let path = &resource.path;
        let file = match self.files.entry(path.clone()) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(slot) => {
                let opened = SourceFile::open(self.scope.snapshot, path);
                slot.insert(opened.map_err(|cause| cause.with_remedy())?)
            }
        };
        file.stamp(resource.anchor.as_ref(), dialect)
    }
}
