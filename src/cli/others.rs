//! `--repo` and `--fetch`, for every command that may read other repositories.

use std::path::PathBuf;

use clap::Args;

use crate::repo::others::OtherRepositories;

#[derive(Args)]
pub(super) struct OtherFlags {
    /// Where an import, or a repository that a vault's fingerprints name, is checked out
    #[arg(long = "repo", global = true, value_name = "NAME=PATH", value_parser = parse_checkout)]
    checkouts: Vec<(String, PathBuf)>,
    /// Fetch the imports that have no checkout, with your own git and its credentials
    #[arg(long, global = true)]
    fetch: bool,
}

impl OtherFlags {
    pub fn repositories(&self) -> OtherRepositories {
        OtherRepositories {
            checkouts: self.checkouts.clone(),
            fetch: self.fetch,
        }
    }
}

fn parse_checkout(typed: &str) -> Result<(String, PathBuf), &'static str> {
    let (name, path) = typed.split_once('=').ok_or("write it as NAME=PATH")?;
    Ok((name.into(), path.into()))
}
