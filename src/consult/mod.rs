//! Lookups in the registry.
//!
//! People and agents ask these before they edit, so they must be quick in any repository: they
//! read the registry and a few small files, and neither walk the tree nor hash anything. The
//! exceptions are the interface of an entry that is digested by it, `codeowners` and `coverage`.

mod by_path;
mod codeowners;
pub mod coverage;
mod interface;
mod list;
mod overview;
mod unread;

pub use by_path::{CoveringEntry, Fallback, OwnersRule, PathAnswer, by_path};
pub use codeowners::{GeneratedOwners, generated_owners};
pub use interface::{InterfaceListing, interface_of};
pub use list::{Filter, Listing, list};
pub use overview::Overview;
pub use unread::Unread;

pub use crate::registry::unknown_id;
