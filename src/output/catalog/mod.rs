//! A catalog as Backstage descriptors, or as a static site.

pub mod backstage;
pub mod site;
