//! Finds entries by words or by meaning: in this registry, or in many projects.
//!
//! `context` gathers what the project says about each entry. `terms` cuts text into words,
//! `vocabulary` says which of them a typed word may stand for, `bm25` scores entries by those, and
//! `meaning` by a model. `rank` fuses the two and orders the entries. `index` keeps the entries of
//! many projects for one search over all: in the state folder, or through `remote` in Qdrant.
//! `exported` reads them from a catalog instead.

mod bm25;
mod context;
mod exported;
pub mod index;
mod meaning;
mod rank;
mod remote;
mod terms;
mod vocabulary;

pub use exported::search_export;
pub use rank::{Hit, Query, Results};

use crate::core::error::Result;
use crate::registry::Registry;
use crate::repo::project::Project;

/// Searches the entries of one project.
pub fn search(project: &Project, registry: &Registry, query: &Query) -> Result<Results> {
    let (entries, warning) = context::entries_on_disk(project, registry);
    let mut results = rank::best(entries, query)?;
    results.warnings.extend(warning);
    Ok(results)
}
