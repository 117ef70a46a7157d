//! Text to structure. Nothing here does I/O, or decides what is a finding.

pub mod anchor;
pub mod codeowners;
mod comments;
pub mod declarations;
pub mod diff;
pub mod formatting;
pub mod interface;
pub mod json_edit;
pub mod language;
pub mod languages;
pub mod lines;
pub mod markdown;
pub mod markup;
pub mod prose;
pub mod readme;
pub mod shell;
mod tokens;
pub mod yaml;
