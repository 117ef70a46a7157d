//! A listing in the words that a confirmation keeps: for a file its hash, and for an item of an
//! interface its shape.

use std::collections::BTreeMap;

use super::{Digest, DigestError, Listing, Scope, Subject};
use crate::core::hash::Hash;

#[derive(Clone, Debug, Default)]
pub struct Marks {
    /// A name whose content does not count has an empty mark.
    pub by_name: BTreeMap<String, String>,
    pub is_interface: bool,
}

impl Marks {
    pub fn of_interface(by_name: BTreeMap<String, String>) -> Self {
        Self {
            by_name,
            is_interface: true,
        }
    }

    pub fn of_files(listing: &Listing) -> Self {
        let rows = listing.0.iter();
        Self {
            by_name: rows
                .map(|(name, hash)| (name.clone(), mark_of(*hash)))
                .collect(),
            is_interface: false,
        }
    }

    pub fn listing(&self) -> Listing {
        let rows = self.by_name.iter();
        Listing(
            rows.map(|(name, mark)| (name.clone(), self.hash_of(mark)))
                .collect(),
        )
    }

    fn hash_of(&self, mark: &str) -> Option<Hash> {
        if self.is_interface {
            return Some(Hash::of(mark));
        }
        Hash::parse(mark)
    }

    /// The digest of an interface.
    pub(super) fn digest(&self) -> Digest {
        Digest::of_interface(self.hash())
    }

    /// The hash in the digest of a subject with these marks.
    pub fn hash(&self) -> Hash {
        self.listing().hash()
    }

    /// `None` takes the name out.
    pub fn set(&mut self, name: &str, mark: Option<&String>) {
        match mark {
            Some(mark) => self.by_name.insert(name.to_owned(), mark.clone()),
            None => self.by_name.remove(name),
        };
    }
}

pub fn mark_of(hash: Option<Hash>) -> String {
    hash.map_or_else(String::new, |hash| hash.to_string())
}

impl Scope<'_> {
    pub fn marks(&self, subject: &Subject<'_>) -> Result<Marks, DigestError> {
        if subject.is_interface() {
            return Ok(self.items(subject)?.marks());
        }
        Ok(Marks::of_files(&self.listing(subject)?))
    }
}

impl Digest {
    /// Whether these are the marks behind it. A file by itself has its own hash for a digest.
    pub fn is_digest_of(self, marks: &Marks) -> bool {
        let lone = marks
            .by_name
            .get(Listing::LONE)
            .filter(|_| marks.by_name.len() == 1);
        self.hash() == marks.hash() || lone.and_then(|mark| Hash::parse(mark)) == Some(self.hash())
    }
}
