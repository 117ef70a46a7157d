//! The project's files at one moment: in the work tree, in the index, or in a commit.
//!
//! Everything above this layer reads through a snapshot, which is why `--staged` and `--since` need
//! no code of their own in any check.
//!
//! Start at `listing`, which opens one from `tracked` (what git lists) and `walk` (what is on
//! disk). Then `locate` finds a path in it, `read` gives content, and `hashing` gives hashes.

mod content_hash;
mod file;
mod hash_cache;
mod hashing;
mod ignores;
mod lfs;
mod listed_ignores;
mod listing;
mod locate;
mod patterns;
mod read;
mod tracked;
mod walk;

pub use content_hash::{hash_bytes, without_pointer};
pub use file::{File, Kind, Unhashed};
pub use listing::{Snapshot, View};
pub use locate::Located;
pub use patterns::Patterns;
