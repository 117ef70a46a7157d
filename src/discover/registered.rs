//! What the registry has already said about a path.

use foldhash::{HashMap, HashSet};

use super::package::MANIFESTS;
use crate::core::path::RepoPath;
use crate::core::pattern_index::PatternIndex;
use crate::evidence::digest::{Scope, Strategy};
use crate::evidence::location::{Glob, Location};
use crate::registry::{Entry, Registry};

#[derive(Default)]
pub(super) struct Registered<'r> {
    by_path: HashMap<RepoPath, LiveEntry<'r>>,
    /// Each with its entry's id.
    globs: Vec<(Glob, &'r str)>,
    glob_index: PatternIndex,
    /// Places that an entry stands for without covering what is below them.
    mentioned: HashSet<RepoPath>,
    dismissed: Vec<Location>,
}

struct LiveEntry<'r> {
    id: &'r str,
    /// False if it watches only an outline or a date.
    watches_content: bool,
}

impl<'r> Registered<'r> {
    pub fn new(scope: &Scope<'_>, registry: &'r Registry, arrivals: &[RepoPath]) -> Self {
        let mut registered = Self {
            dismissed: registry.dismissed().map(|path| scope.parse(path)).collect(),
            ..Self::default()
        };
        for path in arrivals {
            let entry = LiveEntry {
                id: "a moved entry",
                watches_content: true,
            };
            registered.by_path.insert(path.clone(), entry);
        }
        for entry in &registry.entries {
            if let Some(typed) = entry.location() {
                registered.add(entry, scope.parse(typed));
            }
        }
        let patterns = registered
            .globs
            .iter()
            .map(|(glob, _)| glob.pattern.as_str());
        registered.glob_index = PatternIndex::new(patterns);
        registered
    }

    fn add(&mut self, entry: &'r Entry, location: Location) {
        match location {
            Location::Path(path) if !entry.is_superseded() => {
                if is_manifest(&path) {
                    self.mentioned.insert(path.parent());
                }
                let live = LiveEntry {
                    id: entry.name(),
                    watches_content: !matches!(
                        entry.strategy(),
                        Some(Strategy::Interface | Strategy::Outline | Strategy::Temporal)
                    ),
                };
                self.by_path.insert(path, live);
            }
            Location::Glob(glob) if !entry.is_superseded() => {
                if !glob.base.is_root() {
                    self.mentioned.insert(glob.base.clone());
                }
                self.globs.push((glob, entry.name()));
            }
            other => self.mentioned.extend(other.path().cloned()),
        }
    }

    pub fn has(&self, path: &str) -> bool {
        self.by_path.contains_key(path) || self.mentioned.contains(path)
    }

    /// Whether the registry has settled `path`, by an entry or by dismissing it.
    pub fn accounts_for(&self, path: &RepoPath) -> bool {
        self.has(path) || self.is_dismissed(path) || self.covering_content(path).is_some()
    }

    /// The id of an entry that includes all of `path`.
    pub fn covering(&self, path: &RepoPath) -> Option<&'r str> {
        let nearest = self.entries_over(path).next();
        nearest
            .map(|entry| entry.id)
            .or_else(|| self.covering_glob(path))
    }

    /// The id of an entry that would notice any edit in `path`.
    pub fn covering_content(&self, path: &RepoPath) -> Option<&'r str> {
        let nearest = self.entries_over(path).find(|entry| entry.watches_content);
        nearest
            .map(|entry| entry.id)
            .or_else(|| self.covering_glob(path))
    }

    fn entries_over(&self, path: &RepoPath) -> impl Iterator<Item = &LiveEntry<'r>> {
        path.ancestors().filter_map(|step| self.by_path.get(step))
    }

    fn covering_glob(&self, path: &RepoPath) -> Option<&'r str> {
        if self.globs.is_empty() {
            return None;
        }
        let candidates = self.glob_index.candidates(path).into_iter();
        let mut globs = candidates.map(|position| &self.globs[position]);
        globs.find(|(glob, _)| glob.covers(path)).map(|(_, id)| *id)
    }

    /// Dismissing the root dismisses only the root, since the rest would be everything.
    pub fn is_dismissed(&self, path: &RepoPath) -> bool {
        self.dismissed.iter().any(|place| match place {
            Location::Path(root) if root.is_root() => path.is_root(),
            _ => place.covers(path),
        })
    }
}

/// An entry for a manifest stands for its package.
fn is_manifest(path: &RepoPath) -> bool {
    MANIFESTS.iter().any(|(name, _)| *name == path.name())
        || path.name() == "Chart.yaml"
        || path.ends_with("proj")
}
