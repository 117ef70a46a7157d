//! Works out the rules that a CODEOWNERS file should have for the registry as it is now.

use std::collections::HashMap;

use super::generated::{Generated, for_confirmations, handles};
use crate::core::path::RepoPath;
use crate::core::text::is_unprintable;
use crate::evidence::digest::Scope;
use crate::evidence::location::Location;
use crate::registry::{Entry, OwnerSpellings, Registry};
use crate::repo::snapshot::Located;
use crate::syntax::codeowners::spelling::{file_pattern, folder_pattern, glob_patterns};
use crate::syntax::codeowners::{BlockKind, BlockName, CodeOwners, Forge, NewBlock, Reach, Rule};

pub struct Generator<'a> {
    scope: &'a Scope<'a>,
    registry: &'a Registry,
    spellings: &'a OwnerSpellings,
    forge: Forge,
    prefix: RepoPath,
}

impl<'a> Generator<'a> {
    pub fn new(scope: &'a Scope<'a>, registry: &'a Registry, forge: Forge) -> Self {
        Self {
            scope,
            registry,
            spellings: &registry.settings.owners,
            forge,
            prefix: scope.snapshot.project.prefix(),
        }
    }

    pub fn name(&self, kind: BlockKind) -> BlockName {
        BlockName {
            kind,
            project: self.prefix.clone(),
        }
    }

    /// The rules of one kind, to go into `file`.
    pub fn rules_for(&self, file: &CodeOwners, kind: BlockKind) -> Generated {
        match kind {
            BlockKind::Entries => self.without_disputed(self.for_entries(), file),
            BlockKind::Confirmations => for_confirmations(&self.prefix, self.registry, self.forge),
        }
    }

    pub fn block_for(&self, file: &CodeOwners, kind: BlockKind) -> NewBlock {
        self.rules_for(file, kind).block(self.name(kind))
    }

    /// Broad before narrow, so that the entry that `consult path` names first is the one that wins.
    fn for_entries(&self) -> Generated {
        let mut located = Vec::new();
        for entry in self.registry.live() {
            if let Some(written) = entry.location() {
                located.push((entry, self.scope.parse(written)));
            }
        }
        located.sort_by_cached_key(|(_, location)| reading_order(location));

        let mut generated = Generated::default();
        for (entry, location) in located {
            let owners = handles(entry, self.spellings, self.forge);
            match self.patterns(entry, &location) {
                Err(reason) => generated.leave_out(entry.name(), reason),
                Ok(_) if owners.is_empty() => {
                    let reason = "its owner is no handle; give it one under `owners`";
                    generated.leave_out(entry.name(), reason.into());
                }
                Ok(patterns) => generated.add(entry, patterns, &owners),
            }
        }
        generated
    }

    /// The error says why the location can have no rule.
    fn patterns(&self, entry: &Entry, location: &Location) -> Result<Vec<String>, String> {
        if location.to_string().contains(is_unprintable) {
            return Err("its location cannot be written on one line".into());
        }
        let path = match location {
            Location::Path(path) => path,
            Location::Glob(glob) => return glob_patterns(&self.prefix, &glob.pattern, self.forge),
            Location::Anchored(..) => return Err("a rule cannot name a part of a file".into()),
            Location::Url(_) | Location::Outside => {
                return Err("its location is not in the project".into());
            }
        };
        let is_folder = match self.scope.snapshot.locate(path) {
            Located::Folder(_) => true,
            Located::File(_) => false,
            _ => entry.location().is_some_and(|typed| typed.ends_with('/')),
        };
        let from_top = self.prefix.join(path).ok_or("its location is no path")?;
        Ok(vec![if is_folder {
            folder_pattern(&from_top, self.forge)
        } else {
            file_pattern(&from_top, self.forge)
        }])
    }

    /// Where a person wrote a rule for the very same path and other owners, that rule stands.
    fn without_disputed(&self, mut generated: Generated, file: &CodeOwners) -> Generated {
        let name = self.name(BlockKind::Entries);
        let written: HashMap<Reach, &Rule> = file
            .written_rules_around(&name)
            .map(|rule| (Reach::of(&rule.pattern, self.forge), rule))
            .filter(|(reach, _)| reach.is_whole)
            .collect();
        for rule in std::mem::take(&mut generated.rules) {
            match written.get(&Reach::of(&rule.pattern, self.forge)) {
                Some(own) if !self.same_owners(&own.owners, &rule.owners) => {
                    let place = format!("{}:{}", file.source.name, file.line_of(own));
                    let reason = format!("`{}` at {place} has other owners", own.pattern);
                    generated.leave_out(&rule.id, reason);
                }
                _ => generated.rules.push(rule),
            }
        }
        generated
    }

    fn same_owners(&self, some: &[String], others: &[String]) -> bool {
        let is_among_others =
            |owner: &String| others.iter().any(|other| self.spellings.same(owner, other));
        some.len() == others.len() && some.iter().all(is_among_others)
    }
}

/// A folder, then the globs that start in it, then what lies below it.
fn reading_order(location: &Location) -> (Vec<String>, Option<String>) {
    let segments = location.path().into_iter().flat_map(RepoPath::segments);
    (
        segments.map(str::to_owned).collect(),
        location.pattern().map(str::to_owned),
    )
}
