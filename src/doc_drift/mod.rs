//! Docs whose code changed while they did not.
//!
//! DOCOWNERS says which files each doc covers. Those files are the doc's evidence, and they are
//! compared with what they were when the doc was last right: by its confirmation, at the merge
//! base, or as this machine remembers.

mod baseline;
mod breadth;
mod checker;
pub mod confirm;
mod covered;
pub mod docowners;
mod explain;
mod inspect;
pub mod observed;
pub mod record;
mod rules;
pub mod weakening;

pub use checker::check;
pub use covered::{CoveredDocs, docs_covering};
pub use inspect::{CheckedDoc, Inspector};
