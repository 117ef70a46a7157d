//! Claims: statements on a page, each tied to the evidence that supports it.
//!
//! `sidecar` is the stored format, and `loaded` finds and reads it. `compare` asks how evidence
//! stands, `status` says what that means for a claim, and `preflight` sums it up by page. For the
//! gate, `checker` reports that through `findings` and `page_findings`, and `weakening` says what a
//! change dropped. `edit` applies each `operation`, and `stamp` makes its tokens.

mod checker;
mod compare;
pub mod edit;
mod findings;
mod loaded;
mod missing_history;
mod openwiki;
mod openwiki_ignore;
pub mod operation;
mod page_findings;
mod preflight;
pub mod sidecar;
mod stamp;
mod status;
pub mod weakening;

pub use checker::check;
pub use loaded::{Citation, LoadedSidecar, citations};
pub use preflight::{CheckedClaim, CheckedPage, Preflight, Summary};
pub use status::CheckedEvidence;
