//! One catalog of many projects.
//!
//! `checkout` turns a project into plain data, and `export` is that data, with the way to read it
//! back. `sources` gathers any number of either, and `link` joins their references. The site and
//! the Backstage descriptors are made from an [`Export`] alone, in `output`, so it makes no
//! difference to them where it came from.

mod checkout;
mod coverage;
mod docs;
mod entry;
pub mod export;
mod forge;
mod link;
mod sources;
mod upstream;

pub use export::Export;
pub use sources::{Gathered, Source, gather};
