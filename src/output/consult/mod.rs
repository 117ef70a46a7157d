//! What `consult` prints: each answer as text for a person, and as JSON for a program.

mod codeowners;
mod coverage;
mod graph;
mod json;
mod search;
mod text;

pub use codeowners::{codeowners_json, codeowners_notes, codeowners_text};
pub use coverage::{coverage_text, coverage_warnings};
pub use graph::graph;
pub use json::{
    digest_json, entry_json, field_json, graph_json, hits_json, list_json, miss_json, paths_json,
};
pub use search::{hits_text, search_notes};
pub use text::{
    digest_text, drift_line, entry_text, field_text, interface_text, list_text, paths_text,
    summary_line, superseded_note, unread_warnings,
};
