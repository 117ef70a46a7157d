//! Turns results into text: one file for each format of a verdict, and one for each other report.
//!
//! Nothing here reads a file or writes to a stream, so the command line, the hooks and the MCP
//! server share it. Names and messages hold text from the repository, which anybody may have
//! written, so each format escapes them for its own medium.

pub mod agent;
pub mod catalog;
pub mod claims;
pub mod consult;
mod forge;
mod github;
mod gitlab;
pub mod human;
pub mod json;
mod markdown;
pub mod proposals;
pub mod review;
mod sarif;
pub mod style;
mod tally;

use crate::core::error::Result;
use crate::core::verdict::Verdict;

#[derive(Clone, Copy, Debug, Default, PartialEq, clap::ValueEnum)]
pub enum Format {
    #[default]
    Human,
    Json,
    /// SARIF 2.1.0, for code scanning
    Sarif,
    /// Annotations for GitHub Actions
    Github,
    /// A pull-request summary, grouped by owner
    Markdown,
    /// A Code Quality report for GitLab
    Gitlab,
}

impl Format {
    /// Whether a forge shows it beside the lines of a change.
    pub fn is_shown_in_diff(self) -> bool {
        matches!(self, Self::Sarif | Self::Github | Self::Gitlab)
    }
}

pub fn verdict(verdict: &Verdict, format: Format) -> Result<String> {
    match format {
        Format::Human => Ok(human::verdict(verdict)),
        Format::Json => json::text(&json::verdict(verdict)),
        Format::Sarif => json::text(&sarif::log(verdict)),
        Format::Github => Ok(github::annotations(verdict)),
        Format::Markdown => Ok(markdown::summary(verdict)),
        Format::Gitlab => json::text(&gitlab::report(verdict)),
    }
}
