//! What a clone knows of the repository that it was made from.

use super::Project;
use crate::core::path::name_from_bytes;

impl Project {
    /// The branch that `origin` shows first, if the clone has recorded it.
    pub fn default_branch(&self) -> Option<String> {
        let git = self.git.as_ref()?;
        let output = git
            .run(&["symbolic-ref", "refs/remotes/origin/HEAD"])
            .ok()?;
        let name = name_from_bytes(&output);
        Some(name.trim_end().strip_prefix("refs/remotes/origin/")?.into())
    }

    /// The host of `origin`. It differs between clones, so no verdict may rest on it.
    pub fn remote_host(&self) -> Option<String> {
        let url = self.git.as_ref()?.config("remote.origin.url")?;
        remote_address(&url).map(|(host, _)| host.to_owned())
    }
}

/// The host and `org/repo`, from any form of remote URL. One on this machine has neither.
pub fn remote_address(url: &str) -> Option<(&str, &str)> {
    let (authority, path) = match url.split_once("://") {
        Some(("file", _)) => return None,
        Some((_, rest)) => rest.split_once('/')?,
        // One letter is a drive of Windows.
        None => url.split_once(':').filter(|(host, _)| host.len() > 1)?,
    };
    let host = authority.rsplit('@').next()?.split(':').next()?;
    Some((host, path.trim_matches('/').trim_end_matches(".git")))
}
