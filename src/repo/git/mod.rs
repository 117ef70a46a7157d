//! The user's repository, read through the `git` program, which understands every repository
//! format.
//!
//! Only commands that read the index and objects are used. None looks at file content in the work
//! tree, so no filter, hook or monitor that the repository configures is ever started, and nothing
//! is fetched.
//!
//! `repository` runs git. `files` and `log` ask it about files and about commits. `trust`
//! finds out whether it refuses the repository.

mod cat_file;
mod files;
mod log;
mod object_id;
mod repository;
mod trust;

pub use self::log::{AUTHORSHIP_COMMITS, AuthoredChange, Commit};
pub use self::object_id::ObjectId;
pub use self::repository::Git;
pub(super) use self::repository::records;
pub(in crate::repo) use repository::MISLEADING_VARIABLES;
