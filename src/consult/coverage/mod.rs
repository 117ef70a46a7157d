//! `consult coverage`: how much of a project is accounted for, by whom, and what is left.
//!
//! A file is *covered* by an entry, and *owned* by an entry or a CODEOWNERS rule. The result is
//! plain data, and its fields are the keys of the JSON output.

mod owners;
mod rules;
mod unowned;

use rayon::prelude::*;
use serde::Serialize;

pub use self::owners::OwnerShare;
use self::owners::Shares;
pub use self::rules::IdleRule;
use self::rules::RuleUse;
pub use self::unowned::UnownedFolder;
use super::Unread;
use super::codeowners::forge_doubt;
use crate::core::error::Result;
use crate::core::path::RepoPath;
use crate::drift::with_report;
use crate::evidence::Effort;
use crate::evidence::digest::{Scope, Target};
use crate::registry::locations::Locations;
use crate::registry::workspace::GateOptions;
use crate::registry::{Entry, Registry};
use crate::repo::project::Project;
use crate::repo::snapshot::{Located, Snapshot, View};
use crate::syntax::codeowners::{CodeOwners, Forge, Match};

#[derive(Serialize)]
pub struct Coverage {
    /// The files that count: not sot's own records, nor what the registry excludes.
    pub files: usize,
    pub covered: usize,
    pub owned: usize,
    /// Every unowned file. A folder, which ends in `/`, stands for all that is in it.
    pub unowned: Vec<String>,
    /// The owner of the most files first.
    pub owners: Vec<OwnerShare>,
    /// The same files by folder, the largest first.
    pub unowned_folders: Vec<UnownedFolder>,
    /// How many entries are live. `None` without a registry.
    pub entries: Option<usize>,
    pub codeowners: Option<CodeOwnersFile>,
    /// The rules that match no file.
    pub unmatched_rules: Vec<IdleRule>,
    /// The rules that lose every file that they match to another rule.
    pub shadowed_rules: Vec<IdleRule>,
    /// The files that might have added to this answer.
    pub unread: Vec<Unread>,
    /// Other reasons why the forge may see it differently.
    pub warnings: Vec<String>,
}

#[derive(Serialize)]
pub struct CodeOwnersFile {
    /// From the top of the repository.
    pub file: String,
    pub forge: Forge,
    pub rules: usize,
    /// The other CODEOWNERS files, which the forge does not read.
    pub passed_over: Vec<&'static str>,
}

/// `registry` may be the empty one.
pub fn measure(project: &Project, registry: &Registry) -> Result<Coverage> {
    // The forge knows nothing of `exclude:`, so its rules are tried on every file.
    let snapshot = Snapshot::open(project, View::WorkTree)?;
    let scope = registry.scope(&snapshot);
    let (code_owners, unread) = read_code_owners(&snapshot);
    let code_owners = code_owners.as_ref();
    let matches = match_every_file(&snapshot, code_owners);
    let entries = entry_of_each_file(&scope, registry);

    let mut shares = Shares::new(registry, code_owners);
    let mut is_owned = Vec::new();
    for (file, entry) in scope.files.iter().zip(&entries) {
        let position = (snapshot.files()).partition_point(|other| other.path < file.path);
        is_owned.push(shares.add_file(*entry, &matches[position]));
    }
    if registry.exists() {
        with_report(
            project,
            &GateOptions::default(),
            &[],
            Effort::Quick,
            |report| {
                shares.add_entries(report);
                Ok(())
            },
        )?;
    }

    let paths: Vec<&RepoPath> = scope.files.iter().map(|file| &file.path).collect();
    let unowned = unowned::gather(&paths, &is_owned);
    let rule_use = code_owners.map(|file| RuleUse::of(file, &matches, project.prefix()));
    Ok(Coverage {
        files: paths.len(),
        covered: entries.iter().flatten().count(),
        owned: is_owned.iter().filter(|&&is_owned| is_owned).count(),
        unowned: unowned.paths,
        owners: shares.largest_first(),
        unowned_folders: unowned.folders,
        entries: registry.exists().then(|| registry.live().count()),
        codeowners: code_owners.map(CodeOwnersFile::of),
        unmatched_rules: rule_use.iter().flat_map(RuleUse::unmatched).collect(),
        shadowed_rules: rule_use.iter().flat_map(RuleUse::shadowed).collect(),
        unread: Vec::from_iter(unread),
        warnings: Vec::from_iter(code_owners.and_then(|file| forge_doubt(project, file))),
    })
}

impl CodeOwnersFile {
    fn of(file: &CodeOwners) -> Self {
        Self {
            file: file.source.name.clone(),
            forge: file.forge,
            rules: file.rules.len(),
            passed_over: file.passed_over.clone(),
        }
    }
}

fn read_code_owners(snapshot: &Snapshot<'_>) -> (Option<CodeOwners>, Option<Unread>) {
    match CodeOwners::find(|path| snapshot.read_from_top(path)) {
        Ok(Some(file)) => {
            let skipped = Unread::skipped_lines(&file.source, &file.problems);
            (Some(file), skipped)
        }
        Ok(None) => (None, None),
        Err((name, cause)) => (None, Some(Unread::new(name, cause))),
    }
}

/// For each file of the snapshot, the rules that match it.
fn match_every_file(snapshot: &Snapshot<'_>, code_owners: Option<&CodeOwners>) -> Vec<Vec<Match>> {
    let prefix = snapshot.project.prefix();
    let files = snapshot.files().par_iter();
    files
        .map(|file| match code_owners {
            Some(rules) => rules.all_matches(&prefix.child(&file.path)),
            None => Vec::new(),
        })
        .collect()
}

/// For each file of the scope, the most specific entry that covers it.
fn entry_of_each_file<'r>(scope: &Scope<'_>, registry: &'r Registry) -> Vec<Option<&'r Entry>> {
    let exists = |path: &RepoPath| !matches!(scope.snapshot.locate(path), Located::Missing);
    let locations = Locations::of(registry, exists);
    scope.index_patterns(locations.iter().filter_map(|(_, place)| place.pattern()));

    let mut entries = vec![None; scope.files.len()];
    for (entry, location) in locations.iter() {
        let files = match scope.resolve(location) {
            Target::File(file) | Target::Part(file, _) => vec![file],
            Target::Folder(folder) => scope.below(&folder).to_vec(),
            Target::Matches(_, files) => files,
            _ => continue,
        };
        for file in files {
            if let Ok(position) = scope.files.binary_search_by(|own| own.path.cmp(&file.path)) {
                entries[position].get_or_insert(entry);
            }
        }
    }
    entries
}
