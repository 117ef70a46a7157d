//! The command line: parse, call, print.
//!
//! Each command has a file, which turns its arguments into a call of one feature and the result
//! into an `Output`. No command prints for itself, so every error takes the same path, and
//! `--json` always gives one JSON value. The doc comments on commands and flags are the help text.

mod catalog;
mod claims;
mod confirm;
mod consult;
mod global;
mod hooks;
mod interview;
mod logging;
mod manual;
mod others;
mod output;
mod propose;
mod reports;
mod review;
mod search;
mod shadow;
mod usage;
mod vault;
mod verify;

use std::ffi::OsString;
use std::process::ExitCode;

use clap::{ArgAction, CommandFactory, Parser, Subcommand};
use global::Global;
use output::Output;

use crate::core::error::Result;
use crate::output::human;
use crate::repo::project::IGNORED_RECORDS;

/// Says where the truth for each part of a repository lives, who owns it, and whether the docs
/// still hold
#[derive(Parser)]
#[command(
    name = "sot",
    version,
    disable_version_flag = true,
    infer_long_args = true,
    args_override_self = true,
    max_term_width = 110
)]
#[command(after_help = "\
Examples:
  sot verify refs                       Find what your docs name that is gone; needs no set-up
  sot detect-propose --write-proposal   Draft a registry for this repository
  sot consult where api                 Print where `api` lives
  sot verify --strict                   Fail if the registry is wrong

Exit status: 0 on success, 1 for a failed gate or bad input, 2 for a usage error.")]
struct Cli {
    /// Print version
    // Any unambiguous prefix names a flag. These meant `--version` before there was `--verbose`.
    #[arg(short = 'V', long, aliases = ["v", "ve", "ver"], action = ArgAction::Version)]
    version: (),
    #[command(flatten)]
    global: Global,
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    #[command(subcommand)]
    Consult(consult::Consult),
    DetectPropose(propose::DetectPropose),
    Verify(verify::Verify),
    Review(review::Review),
    Confirm(confirm::Confirm),
    #[command(subcommand)]
    Catalog(catalog::Catalog),
    #[command(subcommand)]
    Hooks(hooks::Hooks),
    #[command(subcommand)]
    Claims(claims::Claims),
    #[command(subcommand)]
    Vault(vault::Vault),
    #[command(subcommand)]
    Quote(vault::Quote),
    Shadow(shadow::Shadow),
    /// Serve read-only tools to a coding agent over the Model Context Protocol, on standard input
    /// and output
    #[command(after_help = "Example:\n  claude mcp add sot -- sot mcp")]
    Mcp,
    #[command(flatten)]
    Manual(manual::Manual),
}

pub fn run(arguments: Vec<OsString>) -> ExitCode {
    let cli = match Cli::try_parse_from(&arguments) {
        Ok(cli) => cli,
        Err(problem) => return usage::report(&problem, Cli::command(), &arguments),
    };
    if cli.global.verbose {
        logging::switch_on();
    } else {
        logging::switch_off();
    }
    let runs_hook = matches!(cli.command, Command::Hooks(hooks::Hooks::Run { .. }));
    let output = match cli.command.run(&cli.global) {
        Ok(output) => output,
        Err(error) => Output::error(&error, cli.global.json),
    };
    let status = output.deliver();
    // An agent acts on a hook's exit status, so a hook succeeds even if it could not answer.
    if runs_hook { ExitCode::SUCCESS } else { status }
}

impl Command {
    fn run(self, global: &Global) -> Result<Output> {
        match self {
            Self::Consult(command) => command.run(global),
            Self::DetectPropose(command) => command.run(global),
            Self::Verify(command) => command.run(global),
            Self::Review(command) => command.run(global),
            Self::Confirm(command) => warn_if_ignored(command.run(global)?, global),
            Self::Catalog(command) => command.run(global),
            Self::Hooks(command) => command.run(global),
            Self::Claims(command) => warn_if_ignored(command.run(global)?, global),
            Self::Vault(command) => command.run(global),
            Self::Quote(command) => command.run(global),
            Self::Shadow(command) => command.run(global),
            Self::Mcp => {
                crate::mcp::serve(global.registry.clone())?;
                Ok(Output::default())
            }
            Self::Manual(command) => command.run(global, Cli::command()),
        }
    }
}

/// For the commands that write records, which would otherwise seem to have no effect.
fn warn_if_ignored(output: Output, global: &Global) -> Result<Output> {
    if global.project()?.has_ignored_records() {
        return Ok(output.warn(human::warning(IGNORED_RECORDS)));
    }
    Ok(output)
}
