//! Lookups in the registry.
//!
//! People and agents ask these before they edit, so they must be quick in any repository: they
//! read the registry and a few small files, and neither walk the tree nor hash anything. The one
//! exception is the interface of an entry that is digested by it.

mod by_path;
mod interface;
mod overview;
mod unread;

pub use by_path::{CoveringEntry, Fallback, PathAnswer, by_path};
pub use interface::{InterfaceListing, interface_of};
pub use overview::Overview;
use serde::Serialize;
pub use unread::Unread;

use crate::confirm::record as confirmation;
use crate::drift::amendment;
pub use crate::registry::unknown_id;
use crate::registry::{Entry, Kind, Registry, Status};
use crate::repo::project::Project;
use crate::syntax::codeowners::literal_pattern;

/// Which entries to list. What is not set keeps them all.
#[derive(Default)]
pub struct Filter {
    pub owner: Option<String>,
    pub kind: Option<String>,
    pub status: Option<String>,
}

impl Filter {
    pub fn keeps(&self, registry: &Registry, entry: &Entry) -> bool {
        if let Some(owner) = &self.owner
            && !entry.is_owned_by(owner, &registry.settings.owners)
        {
            return false;
        }
        allows(self.kind.as_deref(), entry.kind().map(Kind::as_str))
            && allows(self.status.as_deref(), entry.status().map(Status::as_str))
    }
}

fn allows(wanted: Option<&str>, word: Option<&str>) -> bool {
    wanted.is_none() || wanted == word
}

/// The CODEOWNERS rule that sends changes to an entry's confirmation to its owners.
#[derive(Serialize)]
pub struct ConfirmationRule<'r> {
    pub id: &'r str,
    pub pattern: String,
    /// Those of the entry's owners that a forge would know. There may be none.
    pub owners: Vec<&'r str>,
}

pub fn confirmation_rules<'r>(
    project: &Project,
    registry: &'r Registry,
) -> Vec<ConfirmationRule<'r>> {
    let prefix = project.prefix();
    let mut rules = Vec::new();
    for entry in registry.live() {
        let Some(id) = entry.id() else { continue };
        let mut owners = entry.owners();
        owners.retain(|owner| is_handle_or_address(owner));
        rules.push(ConfirmationRule {
            id,
            pattern: literal_pattern(&prefix.child(&confirmation::path_for(id))),
            owners: owners.clone(),
        });
        if registry.settings.is_format_1_2 {
            let folder = prefix.child(&amendment::folder_for(id));
            let pattern = literal_pattern(&folder) + "/";
            rules.push(ConfirmationRule {
                id,
                pattern,
                owners,
            });
        }
    }
    rules
}

/// Whether an owner can stand as one word in a line of CODEOWNERS.
fn is_handle_or_address(owner: &str) -> bool {
    owner.contains('@') && !owner.chars().any(ends_a_word)
}

fn ends_a_word(character: char) -> bool {
    character.is_whitespace() || character.is_control() || character == '#'
}
