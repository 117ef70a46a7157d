//! Hooks for git and for coding agents: installing them when asked, and running them.
//!
//! Git's hook is a script that calls `sot verify` (`pre_commit`). An agent's hooks are two items in
//! its settings (`settings`), whose `command` calls `sot hooks run` (`run`). What differs between
//! agents is in `host`, what they send is in `payload`, and who has heard what is in `ledger`.

mod command;
pub mod host;
pub mod installation;
mod ledger;
mod payload;
pub mod pre_commit;
mod references;
pub mod run;
pub mod settings;
mod timeout;
