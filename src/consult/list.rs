//! `consult list`: the entries that pass a filter.

use crate::core::wording::did_you_mean;
use crate::registry::{Entry, Kind, Registry, Status};

/// Which entries to list. What is not set keeps them all.
#[derive(Default)]
pub struct Filter {
    pub owner: Option<String>,
    pub kind: Option<String>,
    pub status: Option<String>,
    /// An entry must have each of these.
    pub tags: Vec<String>,
}

pub struct Listing<'r> {
    pub entries: Vec<&'r Entry>,
    /// Says so, if the filter names an owner or a tag that no entry has.
    pub hint: Option<String>,
}

pub fn list<'r>(registry: &'r Registry, filter: &Filter) -> Listing<'r> {
    let all = registry.entries.iter();
    Listing {
        entries: all.filter(|entry| filter.keeps(registry, entry)).collect(),
        hint: filter
            .unknown_owner(registry)
            .or_else(|| filter.unknown_tag(registry)),
    }
}

impl Filter {
    fn keeps(&self, registry: &Registry, entry: &Entry) -> bool {
        if let Some(owner) = &self.owner
            && !entry.is_owned_by(owner, &registry.settings.owners)
        {
            return false;
        }
        allows(self.kind.as_deref(), entry.kind().map(Kind::as_str))
            && allows(self.status.as_deref(), entry.status().map(Status::as_str))
            && self.tags.iter().all(|tag| has_tag(entry, tag))
    }

    fn unknown_owner(&self, registry: &Registry) -> Option<String> {
        let wanted = self.owner.as_deref()?;
        let spellings = &registry.settings.owners;
        let entries = || registry.entries.iter();
        if entries().any(|entry| entry.is_owned_by(wanted, spellings)) {
            return None;
        }
        let owners = entries().flat_map(Entry::owners);
        let names = owners.flat_map(|owner| spellings.spellings(owner));
        let cause = format!("no entry is owned by `{wanted}`");
        Some(with_suggestion(cause, did_you_mean(wanted, names)))
    }

    fn unknown_tag(&self, registry: &Registry) -> Option<String> {
        let entries = || registry.entries.iter();
        let mut wanted = self.tags.iter();
        let unknown = wanted.find(|tag| !entries().any(|entry| has_tag(entry, tag)))?;
        let cause = format!("no entry has the tag `{unknown}`");
        let tags = entries().flat_map(Entry::tags);
        Some(with_suggestion(cause, did_you_mean(unknown, tags)))
    }
}

fn allows(wanted: Option<&str>, word: Option<&str>) -> bool {
    wanted.is_none() || wanted == word
}

fn has_tag(entry: &Entry, wanted: &str) -> bool {
    let wanted = wanted.to_lowercase();
    entry.tags().any(|tag| tag.to_lowercase() == wanted)
}

fn with_suggestion(cause: String, suggestion: Option<String>) -> String {
    match suggestion {
        Some(suggestion) => format!("{cause}; {suggestion}"),
        None => cause,
    }
}
