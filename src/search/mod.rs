//! Finds entries by words: in this registry, or in every project that was indexed.
//!
//! `context` gathers what the project says about each entry. `terms` cuts text into words,
//! `vocabulary` says which of them a typed word may stand for, `bm25` scores entries by those, and
//! `rank` orders the entries. `index` keeps the entries of many projects for one search over all.

mod bm25;
mod context;
pub mod index;
mod rank;
mod terms;
mod vocabulary;

pub use rank::{Hit, Query, Results};

use crate::core::error::Result;
use crate::registry::Registry;
use crate::repo::project::Project;

/// Searches the entries of one project.
pub fn search(project: &Project, registry: &Registry, query: &Query) -> Result<Results> {
    let (entries, warning) = context::entries_on_disk(project, registry);
    let mut results = rank::best(entries, query);
    results.warnings.extend(warning);
    Ok(results)
}
