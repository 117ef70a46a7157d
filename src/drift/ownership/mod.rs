//! What CODEOWNERS says of a project's paths and entries.
//!
//! Rules such as `*.go` say nothing of a folder itself. So whoever owns most of a folder's files
//! counts as its owner too.
//!
//! Generated rules only repeat the registry. An entry is therefore judged by the file as it would
//! be with those rules up to date, and a generated rule never disagrees with it.

pub mod generated;
mod generator;

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::OnceLock;

pub use self::generator::Generator;
use super::Assessment;
use crate::core::path::RepoPath;
use crate::evidence::digest::{Scope, Target};
use crate::evidence::location::Location;
use crate::registry::{Field, Registry};
use crate::repo::disk::ReadError;
use crate::repo::snapshot::File;
use crate::syntax::codeowners::{BlockKind, CodeOwners, Rule, owners_in};

/// How many of a location's files are asked about, spread evenly over them.
const MAX_SAMPLED_FILES: usize = 64;

/// CODEOWNERS, for a project that may lie below the top of its repository.
pub struct Ownership<'s> {
    pub file: CodeOwners,
    scope: &'s Scope<'s>,
    prefix: RepoPath,
    /// The file with its rules for entries generated afresh, if they are stale.
    refreshed: OnceLock<Option<CodeOwners>>,
}

/// Whom CODEOWNERS gives an entry's location to.
pub enum Assignment<'f> {
    DeclaredOwner,
    Others(Vec<&'f str>),
    Nobody,
}

impl<'s> Ownership<'s> {
    /// The error is a file that exists but cannot be read.
    pub fn find(scope: &'s Scope<'s>) -> Result<Option<Self>, (&'static str, ReadError)> {
        let file = CodeOwners::find(|path| scope.snapshot.read_from_top(path))?;
        Ok(file.map(|file| Self {
            file,
            scope,
            prefix: scope.snapshot.project.prefix(),
            refreshed: OnceLock::new(),
        }))
    }

    /// The owners of what a location leads to. A glob, or a folder that no rule names, has those
    /// of most of its files.
    pub fn owners_of(&self, target: &Target<'_>) -> Vec<&str> {
        let direct = match target {
            Target::Folder(folder) => self.rules_for(&self.file, folder, true),
            Target::File(file) => self.rules_for(&self.file, &file.path, false),
            _ => Vec::new(),
        };
        let direct = owners_in(&direct);
        if !direct.is_empty() {
            return direct;
        }
        let sample = self.sampled_rules(&self.file, self.scope.files_in(target));
        commonest(sample.iter().map(|rules| owners_in(rules)))
    }

    /// The owners that CODEOWNERS gives an entry, if they are not the entry's own. An entry that
    /// has moved is judged at its new place.
    pub fn correction(&self, registry: &Registry, assessed: &Assessment<'_>) -> Option<Vec<&str>> {
        let entry = assessed.entry;
        entry.owner()?;
        if assessed.moved.is_some() {
            let owners = self.owners_of(&self.present_target(assessed));
            let agrees = owners
                .iter()
                .any(|name| entry.is_owned_by(name, &registry.settings.owners));
            return Some(owners).filter(|owners| !agrees && !owners.is_empty());
        }
        match self.assignment(registry, assessed) {
            Assignment::Others(owners) => Some(owners),
            Assignment::DeclaredOwner | Assignment::Nobody => None,
        }
    }

    pub fn present_target<'t>(&'t self, assessed: &Assessment<'t>) -> Target<'t> {
        match &assessed.moved {
            Some(moved) => self.scope.resolve(&self.scope.parse(&moved.location)),
            None => assessed.target.clone(),
        }
    }

    /// The owners of whatever no narrower rule picks out.
    pub fn default_owners(&self) -> Vec<&str> {
        owners_in(&self.rules_for(&self.file, &RepoPath::root(), true))
    }

    /// Whether any rule has this owner, by any of its names.
    pub fn names(&self, registry: &Registry, owner: &str) -> bool {
        let file = self.up_to_date(registry);
        let spellings = registry.settings.owners.spellings(owner);
        spellings.iter().any(|name| file.names(name))
    }

    pub fn assignment(&self, registry: &Registry, assessed: &Assessment<'_>) -> Assignment<'_> {
        // An entity that has only its descriptor shares that file with entities of other owners.
        let is_catalogued = assessed.entry.written(Field::Backstage).is_some();
        if is_catalogued && matches!(assessed.location, Location::Anchored(..)) {
            return Assignment::Nobody;
        }
        let file = self.up_to_date(registry);
        let agrees = |rule: &&Rule| {
            let spellings = &registry.settings.owners;
            let mut owners = rule.owners.iter();
            rule.is_generated || owners.any(|owner| assessed.entry.is_owned_by(owner, spellings))
        };
        let direct = self.direct_rules(file, assessed);
        if direct.iter().any(agrees) {
            return Assignment::DeclaredOwner;
        }
        let mut sample = self.sampled_rules(file, self.scope.files_in(&assessed.target));
        let sampled = sample.len();
        sample.retain(|rules| !rules.iter().any(agrees));
        if sampled - sample.len() > sample.len() {
            return Assignment::DeclaredOwner;
        }
        let mut others = owners_in(&direct);
        if others.is_empty() {
            others = commonest(sample.iter().map(|rules| owners_in(rules)));
        }
        if others.is_empty() || (is_catalogued && !self.has_rival_team(&others)) {
            return Assignment::Nobody;
        }
        Assignment::Others(others)
    }

    /// A catalog names the team that answers for a part. The repository's default reviewers do not
    /// contradict that, and nor do single people, who may be in that team.
    fn has_rival_team(&self, owners: &[&str]) -> bool {
        let defaults = self.default_owners();
        owners
            .iter()
            .any(|owner| owner.contains('/') && !defaults.contains(owner))
    }

    pub fn generator<'a>(&'a self, registry: &'a Registry) -> Generator<'a> {
        Generator::new(self.scope, registry, self.file.forge)
    }

    fn up_to_date(&self, registry: &Registry) -> &CodeOwners {
        let refreshed = self.refreshed.get_or_init(|| {
            let generator = self.generator(registry);
            let name = generator.name(BlockKind::Entries);
            self.file.blocks_named(&name).next()?;
            let block = generator.block_for(&self.file, BlockKind::Entries);
            self.file.staleness(&block)?;
            Some(self.file.reread(self.file.with_block(&block)?))
        });
        refreshed.as_ref().unwrap_or(&self.file)
    }

    fn rules_for<'f>(
        &self,
        file: &'f CodeOwners,
        path: &RepoPath,
        is_folder: bool,
    ) -> Vec<&'f Rule> {
        match self.prefix.join(path) {
            Some(from_top) => file.rules_for(&from_top, is_folder),
            None => Vec::new(),
        }
    }

    /// The rules for the location itself. A glob is no path, and so has none.
    fn direct_rules<'f>(&self, file: &'f CodeOwners, assessed: &Assessment<'_>) -> Vec<&'f Rule> {
        match (&assessed.target, assessed.location.path()) {
            (Target::Folder(folder), _) => self.rules_for(file, folder, true),
            (Target::Matches(..), _) | (_, None) => Vec::new(),
            (_, Some(path)) => self.rules_for(file, path, false),
        }
    }

    /// The rules for each of some of these files, leaving out those that nobody owns.
    fn sampled_rules<'f>(&self, file: &'f CodeOwners, files: &[&File]) -> Vec<Vec<&'f Rule>> {
        files
            .iter()
            .step_by(files.len() / MAX_SAMPLED_FILES + 1)
            .map(|sampled| self.rules_for(file, &sampled.path, false))
            .filter(|rules| rules.iter().any(|rule| !rule.owners.is_empty()))
            .collect()
    }
}

/// The list of owners that comes up most often. Of several, the first in the alphabet.
fn commonest<'f>(lists: impl Iterator<Item = Vec<&'f str>>) -> Vec<&'f str> {
    let mut counts: BTreeMap<Vec<&str>, usize> = BTreeMap::new();
    for owners in lists {
        *counts.entry(owners).or_default() += 1;
    }
    let most = counts.into_iter().min_by_key(|(_, count)| Reverse(*count));
    most.map_or_else(Vec::new, |(owners, _)| owners)
}
