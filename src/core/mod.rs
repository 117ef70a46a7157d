//! Plain values that every other layer shares. Nothing here does I/O.

pub mod budget;
pub mod check;
pub mod date;
pub mod edit;
pub mod error;
pub mod finding;
pub mod hash;
pub mod interface_change;
pub mod lapse;
pub mod lead;
pub mod memo;
pub mod only;
pub mod path;
pub mod pattern_index;
pub mod source;
pub mod text;
pub mod verdict;
pub mod wording;
