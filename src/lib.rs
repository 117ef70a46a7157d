//! `sot` says where the truth for each part of a repository lives, who owns it, and whether the
//! docs still hold.
//!
//! The stable interface is the command line and its JSON. This library offers just that, in
//! process. `docs/architecture.md` explains how the modules fit together.

// Bad input gets an error, never a panic. `[lints]` would bind the tests too.
#![cfg_attr(not(test), warn(clippy::unwrap_used, clippy::panic))]

mod backstage;
mod catalog;
mod claims;
mod cli;
mod confirm;
mod consult;
mod core;
mod discover;
mod doc_drift;
mod documents;
mod drift;
mod evidence;
mod gate;
mod hooks;
mod imports;
mod mcp;
mod output;
mod properties;
mod propose;
mod quotes;
mod references;
mod registry;
mod repo;
mod review;
mod search;
mod syntax;
mod vault;

use std::ffi::OsString;
use std::process::ExitCode;

/// Runs one `sot` command, writing to standard output and standard error. The first argument is
/// the program's name.
pub fn run(arguments: impl IntoIterator<Item = impl Into<OsString>>) -> ExitCode {
    cli::run(arguments.into_iter().map(Into::into).collect())
}
