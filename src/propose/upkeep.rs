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
        patch.owners.rename(old, new);
        patch.remark(format!(
            "CODEOWNERS no longer names `{old}`, and `{new}` has its places"
        ));
    }

    for assessed in &report.entries {
        let entry = assessed.entry;
        // Its descriptor would only change it back: those two files have to agree first.
        let is_catalogued = entry.written(Field::Backstage).is_some();
        let correction = ownership
            .correction(registry, assessed)
            .filter(|_| !is_catalogued);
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
            let assigned = ownership.owners_of(&ownership.present_target(assessed));
            if assigned.is_empty() {
                continue;
            }
            let mut newcomers = assigned;
            newcomers.retain(|name| !entry.is_owned_by(name, spellings));
            let names = entry
                .owners()
                .into_iter()
                .map(|own| spellings.canonical(own));
            // A name that is no handle was never in CODEOWNERS, and so has not left it.
            for name in names.filter(|own| own.contains('@') && !ownership.names(registry, own)) {
                // Its successor has every one of its places.
                successors
                    .entry(folded(name))
                    .or_insert_with(|| newcomers.clone())
                    .retain(|successor| newcomers.contains(successor));
            }
        }
        let sure = successors.into_iter().filter(|(_, own)| own.len() == 1);
        let mut renames: BTreeMap<String, &str> = sure.map(|(old, own)| (old, own[0])).collect();
        // Teams that only fall back on the default owner have not all taken its name.
        for default in ownership.default_owners() {
            if renames.values().filter(|new| **new == default).count() > 1 {
                renames.retain(|_, new| *new != default);
            }
        }
        Self(renames)
    }

    fn of(&self, name: &str, registry: &Registry) -> Option<&'f str> {
        self.0
            .get(&folded(registry.settings.owners.canonical(name)))
            .copied()
    }

    /// An entry that uses another spelling keeps it, since `owners` gets the new name.
    fn applied_to<'a>(&'a self, entry: &'a Entry) -> Vec<&'a str> {
        let mut owners = Vec::new();
        for name in entry.owners() {
            let name = self.0.get(&folded(name)).copied().unwrap_or(name);
            if !owners.contains(&name) {
                owners.push(name);
            }
        }
        owners
    }
}
