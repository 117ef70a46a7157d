//! Where a project's files can be seen in a browser.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_encode};

use crate::core::path::{RepoPath, name_to_bytes};
use crate::repo::project::Project;
use crate::repo::project::remote::remote_address;
use crate::syntax::codeowners::Forge;

/// All that is escaped in the path of a URL.
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'/')
    .remove(b'-')
    .remove(b'_')
    .remove(b'.');

pub(super) struct ForgeLinks {
    pub repository: Option<String>,
    pub commit: Option<String>,
    folder: RepoPath,
    forge: Forge,
}

impl ForgeLinks {
    /// `by_files` is the forge that the project's own files point to. It decides for a host whose
    /// name gives nothing away.
    pub fn of(project: &Project, by_files: Option<Forge>) -> Self {
        let git = project.git.as_ref();
        let remote = git.and_then(|git| git.config("remote.origin.url"));
        let by_host = project.remote_host().and_then(|host| Forge::of_host(&host));
        Self {
            repository: remote.as_deref().and_then(web_address),
            commit: git.and_then(|git| git.commit("HEAD")),
            folder: project.prefix(),
            forge: by_host.or(by_files).unwrap_or(Forge::GitHub),
        }
    }

    /// A file or folder at the commit that is checked out, where line numbers stay true.
    pub fn to(&self, path: &RepoPath, line: Option<usize>) -> Option<String> {
        let repository = self.repository.as_ref()?;
        let commit = self.commit.as_ref()?;
        // Each forge redirects from its view of a file if the path is a folder. A page of
        // Markdown has lines only where its source is asked for.
        let (view, line_mark) = match self.forge {
            Forge::GitHub => ("blob", "?plain=1#L"),
            Forge::GitLab => ("-/blob", "?plain=1#L"),
            Forge::Bitbucket => ("src", "#lines-"),
            Forge::Gitea | Forge::Forgejo => ("src/commit", "?display=source#L"),
        };
        let from_top = self.folder.join(path)?;
        let bytes = name_to_bytes(&from_top);
        let path = percent_encode(&bytes, ESCAPED);
        let mut url = format!("{repository}/{view}/{commit}/{path}");
        if let Some(line) = line {
            url += &format!("{line_mark}{line}");
        }
        Some(url)
    }
}

/// The page of the repository that a git URL names, with no user, password or token. A repository
/// on this machine has none.
pub(super) fn web_address(git_url: &str) -> Option<String> {
    let without_query = git_url.split(['?', '#']).next()?;
    let (host, path) = remote_address(without_query)?;
    // One letter is a drive. An `@` in the path is the end of a password that has a slash in it.
    let is_host = host.len() > 1 && !host.contains(['/', '\\']) && !host.starts_with('.');
    if !is_host || path.is_empty() || path.contains('@') {
        return None;
    }
    // The port of an SSH server says nothing about the web server's.
    if let Some((scheme @ ("http" | "https"), rest)) = without_query.split_once("://") {
        let host_and_port = rest.split('/').next()?.rsplit('@').next()?;
        return Some(format!("{scheme}://{host_and_port}/{path}"));
    }
    Some(format!("https://{host}/{path}"))
}

/// What two addresses of one repository have in common.
pub(super) fn identity(web_address: &str) -> Option<String> {
    let (host, path) = remote_address(web_address)?;
    Some(format!("{}/{path}", host.trim_start_matches("www.")).to_lowercase())
}
