//! Where other repositories are: `--repo` and `--fetch`, for imports and for vaults alike.

use std::path::{Path, PathBuf};

use crate::core::wording::shell_word;

#[derive(Clone, Default)]
pub struct OtherRepositories {
    /// Each name with the folder that it is checked out in.
    pub checkouts: Vec<(String, PathBuf)>,
    /// Whether imports that have no checkout may be fetched.
    pub fetch: bool,
}

impl OtherRepositories {
    pub fn checkout(&self, name: &str) -> Option<&Path> {
        let found = self.checkouts.iter().find(|(known, _)| known == name);
        found.map(|(_, folder)| folder.as_path())
    }

    /// The flag with which a later command reads the same repository, after a space. A fetched copy
    /// needs none, and fetching again could bring what nobody has read.
    pub fn flag_for(&self, name: &str) -> String {
        match self.checkout(name) {
            Some(folder) => format!(
                " --repo {}",
                shell_word(&format!("{name}={}", folder.display()))
            ),
            None => String::new(),
        }
    }
}
