//! `sot review`.

use clap::Args;

use super::others::OtherFlags;
use super::{Global, Output};
use crate::core::error::Result;
use crate::output::review as report;
use crate::registry::workspace::GateOptions;
use crate::review::{self, Selection};

/// Show what each drifted entry says, beside the change since its baseline
#[derive(Args)]
#[command(after_help = "\
Examples:
  sot review                               Everything that drifted
  sot review api                           One entry, whatever its state
  sot review --due 30 --owner @acme/core   A team's reviews for the coming month")]
pub struct Review {
    /// The entries to show; by default, those that drifted
    #[arg(value_name = "ID")]
    ids: Vec<String>,
    /// Only entries with this owner
    #[arg(long)]
    owner: Option<String>,
    /// Show entries that are overdue, undated, or due within this many days
    #[arg(long, value_name = "DAYS")]
    due: Option<u32>,
    /// Read the index instead of the work tree
    #[arg(long)]
    staged: bool,
    /// Compare unconfirmed entries with the merge base with REV
    #[arg(long, value_name = "REV")]
    since: Option<String>,
    #[command(flatten)]
    others: OtherFlags,
}

impl Review {
    pub(super) fn run(self, global: &Global) -> Result<Output> {
        let gate = GateOptions {
            staged: self.staged,
            since: self.since,
            others: self.others.repositories(),
            ..GateOptions::default()
        };
        let selection = Selection {
            ids: self.ids,
            owner: self.owner,
            due: self.due.map(i64::from),
        };
        let reviews = review::review(&global.project()?, &gate, &selection)?;
        Ok(Output::either(
            global.json,
            || report::to_json(&reviews),
            || report::to_text(&reviews),
        ))
    }
}
