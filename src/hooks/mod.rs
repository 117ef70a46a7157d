//! Hooks for git and for coding agents: installing them when asked, and running them.
//!
//! Git's hook is a script that calls `sot verify` (`pre_commit`). An agent's hooks are two items in
//! its settings (`settings`) that call `sot hooks run` (`run`). What differs between agents is in
//! `host`, and what they send is in `payload`.

mod command;
pub mod host;
pub mod installation;
mod payload;
pub mod pre_commit;
mod references;
pub mod run;
pub mod settings;
mod timeout;
