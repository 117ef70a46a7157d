//! The CODEOWNERS rules that follow from the registry, and those of them that need no look at the
//! project's files.

use serde::Serialize;

use crate::confirm::record;
use crate::core::path::RepoPath;
use crate::drift::amendment;
use crate::registry::{Entry, OwnerSpellings, Registry};
use crate::syntax::codeowners::spelling::{file_pattern, folder_pattern, is_handle};
use crate::syntax::codeowners::{BlockKind, BlockName, Forge, NewBlock, NewLine};

#[derive(Serialize)]
pub struct GeneratedRule {
    /// The entry that it is for.
    pub id: String,
    pub pattern: String,
    /// Those of the entry's owners that the forge would know. A confirmation may have none.
    pub owners: Vec<String>,
}

/// An entry that gets no rule.
#[derive(Serialize)]
pub struct LeftOut {
    pub id: String,
    pub reason: String,
}

#[derive(Default)]
pub struct Generated {
    pub rules: Vec<GeneratedRule>,
    pub left_out: Vec<LeftOut>,
}

/// The command that prints a patch for a block of this kind.
pub fn patch_command(kind: BlockKind) -> &'static str {
    match kind {
        BlockKind::Entries => "sot consult codeowners --entries --patch",
        BlockKind::Confirmations => "sot consult codeowners --patch",
    }
}

/// `prefix` is the project's folder, from the top of the repository.
pub fn for_confirmations(prefix: &RepoPath, registry: &Registry, forge: Forge) -> Generated {
    let mut generated = Generated::default();
    for entry in registry.live() {
        let Some(id) = entry.id() else { continue };
        let record = prefix.child(&record::path_for(id));
        let mut patterns = vec![file_pattern(&record, forge)];
        if registry.settings.is_format_1_2 {
            let amendments = prefix.child(&amendment::folder_for(id));
            patterns.push(folder_pattern(&amendments, forge));
        }
        let owners = handles(entry, &registry.settings.owners, forge);
        generated.add(entry, patterns, &owners);
    }
    generated
}

/// Each of the entry's owners, by the first of its names that the forge would know.
pub(super) fn handles(entry: &Entry, spellings: &OwnerSpellings, forge: Forge) -> Vec<String> {
    let mut handles = Vec::new();
    for owner in entry.owners() {
        let mut names = [owner].into_iter().chain(spellings.spellings(owner));
        if let Some(handle) = names.find(|name| is_handle(name, forge)) {
            handles.push(handle.to_owned());
        }
    }
    handles
}

impl Generated {
    pub fn block(&self, name: BlockName) -> NewBlock {
        let purpose = match name.kind {
            BlockKind::Entries => "Each entry goes to its owner.",
            BlockKind::Confirmations => "Each confirmation goes to its entry's owner.",
        };
        let command = patch_command(name.kind);
        let mut lines = vec![
            NewLine::Comment(format!("{purpose} Edit the registry, not these lines.")),
            NewLine::Comment(format!("`{command}` prints their update.")),
        ];
        lines.extend(self.rules.iter().map(line_for));
        NewBlock { name, lines }
    }

    pub(super) fn add(&mut self, entry: &Entry, patterns: Vec<String>, owners: &[String]) {
        for pattern in patterns {
            self.rules.push(GeneratedRule {
                id: entry.name().to_owned(),
                pattern,
                owners: owners.to_vec(),
            });
        }
    }

    pub(super) fn leave_out(&mut self, id: &str, reason: String) {
        let id = id.to_owned();
        self.left_out.push(LeftOut { id, reason });
    }
}

fn line_for(rule: &GeneratedRule) -> NewLine {
    let GeneratedRule {
        id,
        pattern,
        owners,
    } = rule;
    // A rule with no owner would take the file away from whoever an earlier rule gave it to.
    if owners.is_empty() {
        let words = format!("{pattern}: the owner of `{id}` is no handle or email address");
        return NewLine::Comment(words);
    }
    NewLine::Rule {
        pattern: pattern.clone(),
        owners: owners.clone(),
    }
}
