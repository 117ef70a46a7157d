//! Each reference to another repository, with how its upstream stands against its record.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use super::record::{self, Seen};
use super::upstream::{Content, FetchErrors, Found, Unread, Upstream, UpstreamEntry, Version};
use super::upstream::{fetched_when, misspelt, wanted_ids};
use crate::confirm::record::Unusable;
use crate::core::interface_change::{ChangeKind, InterfaceChange, ItemChange};
use crate::evidence::digest::{DigestError, Listing, Marks};
use crate::registry::workspace::ProjectState;
use crate::registry::{Entry, Import, Relation, Spanned};
use crate::repo::others::OtherRepositories;

#[derive(Default)]
pub struct Links<'s> {
    /// In the registry's order.
    pub all: Vec<Link<'s>>,
    /// For each import that was read from a fetched copy: "payments as fetched 3 days ago".
    pub copies: Vec<String>,
}

pub struct Link<'s> {
    pub entry: &'s Entry,
    pub relation: Relation,
    /// As the entry names it: `payments:payments-api`.
    pub reference: &'s Spanned<String>,
    pub import: &'s Import,
    pub state: LinkState,
    /// Why `--fetch` failed. An earlier copy may still have been read.
    pub(super) fetch_error: Option<String>,
    /// What a later command needs in order to read the same upstream.
    pub(super) flag: String,
    pub(super) upstream: Result<Arc<Upstream>, Unread>,
    id: &'s str,
}

pub enum LinkState {
    /// The import was not read.
    Unread,
    /// It has no such entry. With a suggestion.
    Dangling(Option<String>),
    /// The entry is there, but its location is not.
    Gone,
    Unreadable(String),
    /// The entry is there, and has no version to compare.
    Unversioned,
    Unconfirmed,
    BadRecord(Unusable),
    /// It was confirmed by another strategy, as these words say.
    Incomparable(String),
    /// It was confirmed from another `url`, `ref` or `path`, which `was` gives.
    Repointed {
        was: String,
        change: InterfaceChange,
    },
    /// It is as it was confirmed. What a consumer may ignore aside, if `has_additions`.
    Unchanged {
        has_additions: bool,
    },
    Changed {
        since: String,
        change: InterfaceChange,
        is_interface: bool,
    },
}

impl<'s> Links<'s> {
    /// `fetch_errors` are from fetching, which is done once for all states of the project.
    pub fn of(
        entries: &[&'s Entry],
        now: ProjectState<'s>,
        others: &OtherRepositories,
        fetch_errors: &FetchErrors,
    ) -> Self {
        let registry = now.registry;
        let mut links = Self::default();
        let mut upstreams = BTreeMap::new();
        for (name, (import, ids)) in wanted_ids(entries.iter().copied(), registry) {
            let upstream = match misspelt(import, registry, others) {
                Some(slip) => Err(slip),
                None => Upstream::read(import, &ids, others).map(Arc::new),
            };
            let age = upstream.as_ref().ok().and_then(|own| own.age);
            links
                .copies
                .extend(age.map(|age| format!("{name} as {}", fetched_when(age))));
            upstreams.insert(name, upstream);
        }
        for &entry in entries.iter().filter(|_| !upstreams.is_empty()) {
            for (relation, reference) in entry.needs() {
                let Some((import, id)) = registry.foreign(&reference.value) else {
                    continue;
                };
                let mut link = Link {
                    entry,
                    relation,
                    reference,
                    import,
                    id,
                    state: LinkState::Unread,
                    fetch_error: fetch_errors.get(&import.name).cloned(),
                    flag: others.flag_for(&import.name),
                    upstream: upstreams[import.name.as_str()].clone(),
                };
                link.state = link.judge(now);
                links.all.push(link);
            }
        }
        links
    }
}

impl Link<'_> {
    pub(super) fn upstream_entry(&self) -> Option<&UpstreamEntry> {
        match self.upstream.as_ref().ok()?.entries.get(self.id)? {
            Found::Entry(entry) => Some(entry),
            Found::NoSuchId(_) => None,
        }
    }

    pub(super) fn version(&self) -> Option<&Version> {
        match &self.upstream_entry()?.content {
            Content::Listed(version) => Some(version),
            _ => None,
        }
    }

    /// How the upstream differs from its record, where a person has to see that.
    pub(super) fn change(&self) -> Option<&InterfaceChange> {
        match &self.state {
            LinkState::Changed { change, .. } | LinkState::Repointed { change, .. } => Some(change),
            _ => None,
        }
    }

    /// How old the upstream is, if it was read from a fetched copy.
    pub(super) fn age(&self) -> Option<Duration> {
        self.upstream.as_ref().ok()?.age
    }

    /// Whether a person has to look at the entry again.
    pub fn has_drifted(&self) -> bool {
        matches!(
            self.state,
            LinkState::Changed { .. }
                | LinkState::Gone
                | LinkState::Incomparable(_)
                | LinkState::Repointed { .. }
                | LinkState::BadRecord(_)
        )
    }

    fn judge(&self, now: ProjectState<'_>) -> LinkState {
        let found = self
            .upstream
            .as_ref()
            .ok()
            .and_then(|own| own.entries.get(self.id));
        let upstream = match found {
            None => return LinkState::Unread,
            Some(Found::NoSuchId(near)) => return LinkState::Dangling(near.clone()),
            Some(Found::Entry(entry)) => entry,
        };
        let seen = Seen::read(now.scope.snapshot, self.entry.name(), &self.reference.value);
        match (&upstream.content, seen) {
            (Content::Gone, _) => LinkState::Gone,
            (Content::Unreadable(why), _) => LinkState::Unreadable(why.clone()),
            (_, Some(Err(unusable))) => LinkState::BadRecord(unusable),
            (Content::Emptied, None) => LinkState::Unreadable(DigestError::NoItems.to_string()),
            (Content::Emptied, Some(Ok(seen))) => LinkState::Changed {
                change: difference(&seen.marks, &Marks::default(), &upstream.location),
                since: seen.date,
                is_interface: seen.marks.is_interface,
            },
            (Content::Unversioned, None) => LinkState::Unversioned,
            (Content::Unversioned, Some(Ok(seen))) => LinkState::Incomparable(format!(
                "was confirmed by its {}, and is now checked only by its age",
                seen.content.strategy
            )),
            (Content::Listed(_), None) => LinkState::Unconfirmed,
            (Content::Listed(version), Some(Ok(seen))) => {
                self.compare(seen, version, &upstream.location)
            }
        }
    }

    fn compare(&self, seen: Seen, version: &Version, location: &str) -> LinkState {
        let then = &seen.content;
        if then.strategy != version.strategy {
            return LinkState::Incomparable(format!(
                "was confirmed by its {}, and now has a {}",
                then.strategy, version.strategy
            ));
        }
        let change = difference(&seen.marks, &version.marks, location);
        if then.source != record::source_of(self.import) {
            let was = then.source.clone();
            return LinkState::Repointed { was, change };
        }
        let has_additions = !change.items().is_empty();
        if is_drift(self.relation, &change) {
            return LinkState::Changed {
                since: seen.date,
                change,
                is_interface: version.marks.is_interface,
            };
        }
        LinkState::Unchanged { has_additions }
    }
}

/// What is generated from a source is behind it even when the source only grew.
pub fn is_drift(relation: Relation, change: &InterfaceChange) -> bool {
    change.is_breaking() || (relation == Relation::DerivedFrom && !change.items().is_empty())
}

/// The items, or else the files, that differ. `location` names an entry that is one file.
pub fn difference(then: &Marks, now: &Marks, location: &str) -> InterfaceChange {
    let mut items = Vec::new();
    let added = now
        .by_name
        .keys()
        .filter(|name| !then.by_name.contains_key(*name));
    for name in then.by_name.keys().chain(added) {
        let (before, after) = (then.by_name.get(name), now.by_name.get(name));
        let kind = match (before, after) {
            _ if before == after => continue,
            (None, _) => ChangeKind::Added,
            (_, None) => ChangeKind::Removed,
            _ => ChangeKind::Changed,
        };
        // A file's mark is a hash, which tells a reader nothing.
        let shape = |mark: Option<&String>| mark.filter(|_| now.is_interface).cloned();
        items.push(ItemChange {
            name: if name == Listing::LONE {
                location
            } else {
                name
            }
            .to_owned(),
            kind,
            before: shape(before),
            after: shape(after),
            place: None,
            doubt: None,
        });
    }
    InterfaceChange::new(items)
}
