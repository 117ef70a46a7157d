//! Where a hook stands, told in the same way for git and for every agent.

use std::path::PathBuf;

use serde::Serialize;

pub struct Installation {
    pub name: &'static str,
    /// The script, or the settings that name the hook.
    pub file: PathBuf,
    pub status: HookStatus,
    /// Whether this command wrote or removed anything.
    pub changed: bool,
    /// A sentence. Any lines after it are to be copied into a file as they are.
    pub advice: Option<String>,
}

/// Programs match on these names, so they never change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum HookStatus {
    Installed,
    Absent,
    /// Installing it again would complete it.
    Partial,
    /// Someone else's hook is in its place.
    Foreign,
}
