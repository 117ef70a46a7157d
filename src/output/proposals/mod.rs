//! What `detect-propose` prints, for programs and for people.

mod extras;
pub mod interview;
mod json;
mod text;

pub use extras::Extras;
pub use json::{drift_only, rollup, to_json};
pub use text::{remarks, to_text, warnings};
