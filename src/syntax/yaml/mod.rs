//! YAML as a tree in which every node knows its place and every scalar is the text that was typed.
//!
//! Keeping the text is what lets `id: no`, `id: 1.10` and an unquoted date mean what their author
//! meant.

mod build;
mod explain;
mod node;
mod recover;
mod tags;
mod write;

pub use build::{documents, multiline_scalars, tagged_documents};
pub use node::{Node, Problem, Value};
pub use recover::{Parsed, parse};
pub use tags::Tags;
pub use write::{flow, pair, scalar};
