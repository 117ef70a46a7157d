//! Entries that depend on, or are derived from, entries of other repositories.
//!
//! `upstream` reads what those entries are now, `record` keeps what a person last saw of them, and
//! `link` compares the two. `findings` words the result for R3 and K1, and `confirm` records it.

pub mod confirm;
pub mod findings;
mod link;
pub mod record;
mod upstream;

pub use link::{Links, difference, is_drift};
pub use upstream::{FetchErrors, fetch_all};

use crate::drift::DriftReport;
use crate::registry::Entry;
use crate::repo::others::OtherRepositories;

/// The references of a report's entries, for a command that looks at one state of the project.
pub fn links_of<'s>(report: &DriftReport<'s>, others: &OtherRepositories) -> Links<'s> {
    let entries: Vec<&Entry> = report
        .entries
        .iter()
        .map(|assessed| assessed.entry)
        .collect();
    let fetch_errors = fetch_all(report.now.registry, others);
    Links::of(&entries, report.now, others, &fetch_errors)
}
