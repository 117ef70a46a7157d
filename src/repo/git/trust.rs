//! Git refuses a repository that another user owns, as is common in a CI container.
//!
//! Many questions to git have "nothing" for an answer, and `git config` does not even complain. So
//! whatever depends on git calls [`Git::require_trust`] first, and a refusal is never taken for a
//! missing revision, setting or history.

use super::Git;
use crate::core::error::{Error, ErrorCode, Result};
use crate::core::text::printable;

impl Git {
    /// Starts no process in a user's own repository, and at most one in any other.
    pub fn require_trust(&self) -> Result<()> {
        let trust = self.trust.get_or_init(|| {
            if self.is_plainly_ours() {
                return Ok(());
            }
            self.run(&["rev-parse", "--git-dir"]).map(drop)
        });
        trust.clone()
    }

    /// Whether this user owns the three paths that git looks at, and git is not told to doubt that.
    #[cfg(unix)]
    fn is_plainly_ours(&self) -> bool {
        use std::os::unix::fs::MetadataExt;

        let user = rustix::process::geteuid().as_raw();
        let paths = [&self.top, &self.top.join(".git"), &self.private_folder()];
        crate::repo::env::variable("GIT_TEST_ASSUME_DIFFERENT_OWNER").is_none()
            && (paths.iter()).all(|path| path.symlink_metadata().is_ok_and(|it| it.uid() == user))
    }

    #[cfg(not(unix))]
    fn is_plainly_ours(&self) -> bool {
        false
    }

    /// The error for what git printed, if that is this refusal. Its wording differs between
    /// versions, but each prints the command that lifts it, with the path as git wants it spelt.
    pub(super) fn refusal_in(&self, complaint: &str) -> Option<Error> {
        let mut lines = complaint.lines().map(str::trim);
        let remedy =
            lines.find(|line| line.starts_with("git config --global --add safe.directory"))?;
        Some(Error::new(
            ErrorCode::Git,
            format!(
                "git refuses the repository at {}, since another user owns it (dubious ownership)",
                self.top.display()
            ),
            format!("if you trust that user, run `{}`", printable(remedy)),
        ))
    }
}
