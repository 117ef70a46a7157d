//! The commands that change a vault. A page changes together with the index and the log, and
//! nothing is written until every page has been accepted.

mod archive;
mod init;
mod ledgers;
mod session;
mod stamp;

pub use archive::archive;
pub use init::init;
pub use stamp::{StampBy, stamp};
