//! Which owner in CODEOWNERS each of the catalog's owners is.
//!
//! The two files name teams differently, and R4 would take every difference for a disagreement.
//! The match is an inference, so each says what it rests on.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::Import;
use crate::backstage::vocabulary::is_handle_of;
use crate::core::wording::{count, is_one_of, name_words};
use crate::drift::ownership::Ownership;
use crate::propose::additions::is_format_1_2;
use crate::registry::Entry;
use crate::syntax::codeowners::same_owner;

/// Words that do not tell one team from another.
const FILLER: &str = "team squad group owners codeowners maintainers devs developers";

#[derive(Clone, Serialize, Deserialize)]
pub struct Spelling {
    /// As CODEOWNERS or the registry has it.
    pub handle: String,
    /// As the catalog has it.
    pub name: String,
    /// How many of the places that the catalog gives `name` are given to `handle` too, of all.
    shared: (usize, usize),
}

impl Spelling {
    pub fn notice(&self) -> String {
        let (shared, all) = self.shared;
        format!(
            "`owners` takes the catalog's `{}` for {}: they agree in {shared} of {}",
            self.name,
            self.handle,
            count(all, "place")
        )
    }
}

impl Import<'_> {
    pub fn spellings(&self, ownership: Option<&Ownership<'_>>) -> Vec<Spelling> {
        if !is_format_1_2(self.now) {
            return Vec::new();
        }
        // For each of the catalog's owners, the other owners of each of its places.
        let mut places: BTreeMap<&str, Vec<Vec<&str>>> = BTreeMap::new();
        let scope = self.now.scope;
        for (entity, home) in self.new.iter().filter(|(_, home)| home.path().is_some()) {
            let Some((name, ownership)) = entity.owner().zip(ownership) else {
                continue;
            };
            let handles = ownership.owners_of(&scope.resolve(&scope.parse(&home.location())));
            places
                .entry(name)
                .or_default()
                .extend(Some(handles).filter(|own| !own.is_empty()));
        }
        for (entity, entry) in &self.matched {
            if let Some(name) = entity.owner() {
                places.entry(name).or_default().push(entry.owners());
            }
        }

        let known = &self.now.registry.settings.owners;
        let mut spellings = Vec::new();
        for &name in places
            .keys()
            .filter(|name| known.spellings(name).len() == 1)
        {
            let found = best_match(name, &places).filter(|own| !same_owner(&own.handle, name));
            spellings.extend(found.map(|spelling| Spelling {
                handle: known.canonical(&spelling.handle).to_owned(),
                ..spelling
            }));
        }
        // Teams that merely share their reviewers are not one team.
        let handles: Vec<String> = spellings.iter().map(|own| own.handle.clone()).collect();
        spellings.retain(|own| {
            let is_sole = handles
                .iter()
                .filter(|handle| **handle == own.handle)
                .count()
                == 1;
            let is_free = known.spellings(&own.handle).len() == 1;
            has_name(&own.handle, &own.name) || (is_sole && is_free)
        });
        spellings
    }

    /// The handle that CODEOWNERS has for a descriptor's new owner, going by its name alone.
    pub(super) fn handle_for(&self, name: &str, entry: &Entry) -> Option<String> {
        let scope = self.now.scope;
        let ownership = Ownership::find(scope).ok()??;
        let handles = ownership.owners_of(&scope.resolve(&scope.parse(entry.location()?)));
        let is_new =
            !name.contains('@') && self.now.registry.settings.owners.spellings(name).len() == 1;
        let handle = handles
            .into_iter()
            .find(|handle| is_new && has_name(handle, name));
        handle.map(Into::into)
    }
}

/// The handle with the same name, or else the one that has most of the same places.
fn best_match(name: &str, places: &BTreeMap<&str, Vec<Vec<&str>>>) -> Option<Spelling> {
    let own_places = places.get(name)?;
    let everywhere = || places.values().flatten();
    let count_in = |places: &[Vec<&str>], handle: &str| {
        places.iter().filter(|own| own.contains(&handle)).count()
    };
    let spelling = |handle: &str| Spelling {
        handle: handle.to_owned(),
        name: name.to_owned(),
        shared: (count_in(own_places, handle), own_places.len()),
    };
    // A name that is a handle already is spelt as CODEOWNERS would spell it.
    if name.starts_with('@') {
        return None;
    }
    let handles = own_places.iter().chain(everywhere()).flatten();
    if let Some(handle) = handles.copied().find(|handle| has_name(handle, name)) {
        return Some(spelling(handle));
    }
    let mut handles: Vec<&str> = own_places.iter().flatten().copied().collect();
    handles.sort_unstable();
    handles.dedup();
    // If the catalog knows that handle's team by its own name, the two files really disagree.
    handles.retain(|handle| !places.keys().any(|other| has_name(handle, other)));
    handles.retain(|handle| count_in(own_places, handle) * 2 > own_places.len());
    // Of equals, a team says more than a person, and one with few places than one with all.
    let best = handles.into_iter().min_by_key(|handle| {
        let in_all = everywhere().filter(|own| own.contains(handle)).count();
        (
            Reverse(count_in(own_places, handle)),
            !handle.contains('/'),
            in_all,
        )
    });
    best.map(spelling)
}

fn has_name(handle: &str, name: &str) -> bool {
    let team = handle.rsplit(['/', '@']).next().unwrap_or(handle);
    is_handle_of(handle, name)
        || telling_words(team).is_some_and(|own| Some(own) == telling_words(name))
}

fn telling_words(name: &str) -> Option<Vec<String>> {
    let mut words = name_words(name);
    words.retain(|word| !is_one_of(FILLER, word));
    Some(words).filter(|words| !words.is_empty())
}
