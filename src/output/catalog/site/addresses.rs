//! The path of each page, from the top of the site.
//!
//! A path depends on nothing but its own name, so a link to it outlives any change to the catalog.

use crate::catalog::export::Entry;
use crate::core::hash::Hash;
use crate::core::wording::{is_one_of, slug};

const MAX_STEM: usize = 60;

pub fn entry(entry: &Entry) -> String {
    let folder = file_name(&entry.project);
    format!("entries/{folder}/{}.html", file_name(&entry.id))
}

pub fn owner(name: &str) -> String {
    format!("owners/{}.html", file_name(name))
}

pub fn repository(name: &str) -> String {
    format!("repositories/{}.html", file_name(name))
}

/// A name that is safe in any file system and URL, and differs from every other one's even where
/// case is ignored. A slug has no `_`, so a name that is kept never meets one that is hashed.
fn file_name(name: &str) -> String {
    let stem = slug(name, MAX_STEM);
    if stem == name && !stem.is_empty() && !is_device(name) {
        return stem;
    }
    format!("{stem}_{:.16}", Hash::of(name))
}

/// Windows has no file of these names, whatever follows the dot.
fn is_device(name: &str) -> bool {
    let letters = name.trim_end_matches(|c: char| c.is_ascii_digit());
    is_one_of("con prn aux nul com lpt", letters)
}
