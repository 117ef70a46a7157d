//! A Backstage catalog, as far as its descriptor files are in this project.
//!
//! `catalog` finds and reads them, `validate` holds each entity to the rules that Backstage
//! applies, and `vocabulary` puts its words into the registry's. `agreement` is the part of R4 that
//! keeps an entry and its descriptor together. Turning entities into entries is `propose`'s job.

pub mod agreement;
pub mod annotations;
mod catalog;
mod entity;
mod reference;
mod targets;
mod validate;
pub mod vocabulary;

pub use catalog::{Catalog, Unmapped};
pub use entity::Entity;
pub use reference::EntityRef;
pub use targets::{Target, Targets};
pub use validate::{is_name, is_tag};
