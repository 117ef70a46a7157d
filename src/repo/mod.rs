//! All access to files, processes, the network, the clock and the environment.

pub mod authorship;
pub mod ci;
pub mod clock;
pub mod disk;
pub mod env;
pub mod fetch;
pub mod git;
pub mod history;
pub mod http;
pub mod model;
pub mod others;
pub mod own_urls;
pub mod process;
pub mod progress;
pub mod project;
pub mod qdrant;
pub mod report_file;
pub mod shadow;
pub mod site;
pub mod snapshot;
pub mod state;
pub mod write;
