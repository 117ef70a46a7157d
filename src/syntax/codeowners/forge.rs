//! The forges that read CODEOWNERS, and where each looks for it.

use std::fmt;

use serde::Serialize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Forge {
    GitHub,
    GitLab,
    Bitbucket,
    Gitea,
    /// A fork of Gitea, with its syntax and one more place.
    Forgejo,
}

impl Forge {
    pub const ALL: [Self; 5] = [
        Self::GitHub,
        Self::GitLab,
        Self::Bitbucket,
        Self::Forgejo,
        Self::Gitea,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::GitHub => "GitHub",
            Self::GitLab => "GitLab",
            Self::Bitbucket => "Bitbucket",
            Self::Gitea => "Gitea",
            Self::Forgejo => "Forgejo",
        }
    }

    pub fn named(word: &str) -> Option<Self> {
        let mut forges = Self::ALL.into_iter();
        forges.find(|forge| forge.name().eq_ignore_ascii_case(word))
    }

    /// The forge that a host such as `gitlab.example.com` is named after.
    pub fn of_host(host: &str) -> Option<Self> {
        if host.eq_ignore_ascii_case("codeberg.org") {
            return Some(Self::Forgejo);
        }
        host.split(['.', '-']).find_map(Self::named)
    }

    /// It reads the first of these that exists, and no other.
    pub fn places(self) -> &'static [&'static str] {
        match self {
            Self::GitHub => &[".github/CODEOWNERS", "CODEOWNERS", "docs/CODEOWNERS"],
            Self::GitLab => &["CODEOWNERS", "docs/CODEOWNERS", ".gitlab/CODEOWNERS"],
            Self::Bitbucket => &[".bitbucket/CODEOWNERS"],
            Self::Gitea => &["CODEOWNERS", "docs/CODEOWNERS", ".gitea/CODEOWNERS"],
            Self::Forgejo => &[
                "CODEOWNERS",
                "docs/CODEOWNERS",
                ".gitea/CODEOWNERS",
                ".forgejo/CODEOWNERS",
            ],
        }
    }

    /// The place that says by itself which forge a file is for.
    pub fn own_place(self) -> &'static str {
        match self {
            Self::GitHub => ".github/CODEOWNERS",
            Self::GitLab => ".gitlab/CODEOWNERS",
            Self::Bitbucket => ".bitbucket/CODEOWNERS",
            Self::Gitea => ".gitea/CODEOWNERS",
            Self::Forgejo => ".forgejo/CODEOWNERS",
        }
    }

    /// Files and folders that a repository has because it is on this forge.
    pub(super) fn signs(self) -> &'static [&'static str] {
        match self {
            // A mirror on GitHub often has templates in `.github/`, and seldom workflows.
            Self::GitHub => &[".github/workflows"],
            Self::GitLab => &[".gitlab-ci.yml", ".gitlab"],
            Self::Bitbucket => &["bitbucket-pipelines.yml", ".bitbucket"],
            Self::Gitea => &[".gitea"],
            Self::Forgejo => &[".forgejo"],
        }
    }

    /// Whether its patterns are regular expressions, and every rule that matches counts.
    pub fn uses_regexes(self) -> bool {
        matches!(self, Self::Gitea | Self::Forgejo)
    }
}

impl fmt::Display for Forge {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(self.name())
    }
}
