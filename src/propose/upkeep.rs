//! `--fix`: the changes that a patch makes only when asked, since each takes one side in a
//! disagreement.

use std::collections::BTreeMap;

use super::patch::RegistryPatch;
use crate::core::error::{Error, Result};
use crate::drift::DriftReport;
use crate::drift::ownership::Ownership;
use crate::evidence::digest::Target;
use crate::registry::{Entry, Field, Registry, Status};
use crate::syntax::codeowners::folded;

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
pub enum Fix {
    /// Take each owner from CODEOWNERS, where the two disagree
    Owners,
    /// Retire each entry whose location is gone, and has not moved
    Gone,
}

pub(super) fn apply<'s>(
    fix: Fix,
    report: &DriftReport<'s>,
    patch: &mut RegistryPatch<'s>,
) -> Result<()> {
    match fix {
        Fix::Owners => correct_owners(report, patch)?,
        Fix::Gone => retire_what_is_gone(report, patch),
    }
    Ok(())
}

fn retire_what_is_gone<'s>(report: &DriftReport<'s>, patch: &mut RegistryPatch<'s>) {
    for assessed in &report.entries {
        if matches!(assessed.target, Target::Missing) && assessed.moved.is_none() {
            patch.set(
                assessed.entry,
                Field::Status,
                Status::Superseded.as_str().into(),
            );
        }
    }
}

fn correct_owners<'s>(report: &DriftReport<'s>, patch: &mut RegistryPatch<'s>) -> Result<()> {
    let registry = report.now.registry;
    let found = Ownership::find(report.now.scope);
    let found = found.map_err(|(name, cause)| Error::io(format_args!("read {name}"), cause))?;
    let Some(ownership) = found else {
        patch.remark("--fix owners has no effect, since there is no CODEOWNERS");
        return Ok(());
    };
    let renames = Renames::infer(report, &ownership);
    for (old, new) in &renames.0 {
        patch.rename_owner(old, new);
    }

    for assessed in &report.entries {
        let entry = assessed.entry;
        let correction = ownership.correction(registry, assessed);
        let renamed = renames.applied_to(entry);
        let is_explained = |assigned: &[&str]| {
            let mut names = entry.owners().into_iter();
            names.any(|name| {
                renames
                    .of(name, registry)
                    .is_some_and(|new| assigned.contains(&new))
            })
        };
        let owner = match correction {
            Some(assigned) if !is_explained(&assigned) => assigned.join(" "),
            _ => renamed.join(" "),
        };
        if owner != entry.owners().join(" ") {
            patch.set(entry, Field::Owner, owner.into());
        }
    }
    Ok(())
}

/// The owners that CODEOWNERS no longer names, folded, each with the one that has taken its place.
/// The new name goes everywhere, also to entries for which no rule speaks.
struct Renames<'f>(BTreeMap<String, &'f str>);

impl<'f> Renames<'f> {
    fn infer(report: &DriftReport<'_>, ownership: &'f Ownership<'_>) -> Self {
        let registry = report.now.registry;
        let spellings = &registry.settings.owners;
        let mut successors: BTreeMap<String, Vec<&str>> = BTreeMap::new();
        for assessed in &report.entries {
            let entry = assessed.entry;
            let assigned = ownership.owners_of(&assessed.target);
            if assigned.is_empty() {
                continue;
            }
            let mut newcomers = assigned;
            newcomers.retain(|name| !entry.is_owned_by(name, spellings));
            for name in entry
                .owners()
                .into_iter()
                .filter(|own| !ownership.names(registry, own))
            {
                // Its successor has every one of its places.
                successors
                    .entry(folded(spellings.canonical(name)))
                    .or_insert_with(|| newcomers.clone())
                    .retain(|successor| newcomers.contains(successor));
            }
        }
        let sure = successors.into_iter().filter(|(_, own)| own.len() == 1);
        Self(sure.map(|(old, own)| (old, own[0])).collect())
    }

    fn of(&self, name: &str, registry: &Registry) -> Option<&'f str> {
        self.0
            .get(&folded(registry.settings.owners.canonical(name)))
            .copied()
    }

    /// An entry that uses another spelling keeps it, since `owners` gets the new name.
    fn applied_to<'a>(&'a self, entry: &'a Entry) -> Vec<&'a str> {
        let names = entry.owners().into_iter();
        names
            .map(|name| self.0.get(&folded(name)).copied().unwrap_or(name))
            .collect()
    }
}
