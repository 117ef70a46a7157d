//! What a snapshot's own `.gitignore` files say of a path, which need not exist.
//!
//! `ignores` reads the disk, to list the work tree. These rules are the same in every clone, and
//! are those of the index or commit that is being checked.

use super::listing::Snapshot;
use super::patterns::Patterns;
use crate::core::path::RepoPath;
use crate::core::text;

impl Snapshot<'_> {
    /// Whether git would ignore a file or a folder of this name.
    pub fn has_rule_to_ignore(&self, path: &RepoPath) -> bool {
        let mut folders = path.ancestors().map(RepoPath::known);
        folders.any(|folder| self.rules_name(&folder, true)) || self.rules_name(path, false)
    }

    /// The nearest file with a rule for the path decides.
    fn rules_name(&self, path: &RepoPath, is_folder: bool) -> bool {
        let decision = path.ancestors().skip(1).find_map(|folder| {
            let file = self.file(&RepoPath::known(folder).child(".gitignore"))?;
            let rules = self.listed_ignores.get(file.path.clone(), || {
                let bytes = self.content(file).unwrap_or_default();
                Patterns::new(text::decode(&bytes).lines())
            });
            rules.decide(path.below(folder)?, is_folder)
        });
        decision == Some(true)
    }
}
