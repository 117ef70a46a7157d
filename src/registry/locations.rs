//! Which entries cover a path.

use std::cmp::Reverse;

use super::{Entry, Registry};
use crate::core::path::RepoPath;
use crate::evidence::location::Location;

/// The live entries with their locations, the most specific first.
pub struct Locations<'r>(Vec<(&'r Entry, Location)>);

impl<'r> Locations<'r> {
    pub fn of(registry: &'r Registry, exists: impl Fn(&RepoPath) -> bool) -> Self {
        let mut located = Vec::new();
        for entry in registry.live() {
            if let Some(written) = entry.location() {
                located.push((entry, Location::parse(written, &exists)));
            }
        }
        located.sort_by_key(|(_, location)| Reverse(specificity(location)));
        Self(located)
    }

    pub fn iter(&self) -> impl Iterator<Item = (&'r Entry, &Location)> {
        self.0.iter().map(|(entry, location)| (*entry, location))
    }

    /// The most specific first.
    pub fn covering(&self, path: &RepoPath) -> impl Iterator<Item = &'r Entry> {
        let covering = self.0.iter().filter(|(_, location)| location.covers(path));
        covering.map(|&(entry, _)| entry)
    }
}

/// A deeper location is more specific. At one depth, a glob or an anchor beats the whole.
fn specificity(location: &Location) -> impl Ord + use<> {
    let depth = location.path().map(|path| path.segments().count());
    (depth, !matches!(location, Location::Path(_)))
}
