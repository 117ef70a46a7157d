//! How each live entry stands against its baseline. `verify`, `detect-propose`, `review` and
//! `confirm` all start from a [`DriftReport`].
//!
//! The comparing is `evidence`'s. This folder holds what is particular to entries: which baseline
//! applies, where it is stored, and what an outcome means for the registry.

mod additions;
pub mod amendment;
pub mod approval;
mod assessment;
mod baseline;
pub mod checks;
pub mod confirm;
pub mod confirmation;
mod findings;
pub mod fold;
pub mod moves;
mod narrowing;
pub mod observed;
pub mod ownership;
mod report;
pub mod review;
mod staging;
mod status;
pub mod summary;
pub mod weakening;

pub use assessment::{Absence, Assessment, Baseline, DriftStatus};
pub use baseline::BaselineSources;
pub use report::{DriftReport, with_report};
