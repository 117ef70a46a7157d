//! A named part of a file, and how the sections of a page get their names.

use std::collections::HashMap;
use std::ops::Range;

use crate::core::hash::Hash;
use crate::syntax::markdown::{self, Section};

#[derive(Clone)]
pub(super) struct Part {
    /// The full name, such as `Session.refresh`.
    pub name: String,
    /// Tells it from others of that name: by a signature, a trait, or a number.
    pub variant: Option<String>,
    pub span: Range<usize>,
    /// For a key, its value's hash, which no layout affects.
    pub value: Option<Hash>,
}

/// A heading as GitHub names it in links.
pub(super) fn slug(title: &str) -> String {
    markdown::slug::github(title.trim())
}

/// The other names that links have for each heading, with where it starts: the ids that its author
/// gave it, and its slug without images and attributes.
pub(super) fn aliases(page: &str) -> Vec<(String, usize)> {
    let mut aliases = Vec::new();
    for title in markdown::titles_of(page) {
        let mut names = title.ids;
        names.push(markdown::slug::github(&title.text));
        names.sort();
        names.dedup();
        aliases.extend(names.into_iter().map(|name| (name, title.span.start)));
    }
    aliases
}

/// A repeated heading is ambiguous by its bare name. It is told apart as `name-0`, `name-1` and on.
pub(super) fn of_sections(sections: Vec<Section>) -> Vec<Part> {
    let mut seen: HashMap<String, usize> = HashMap::new();
    let mut parts = Vec::new();
    for section in sections {
        let name = slug(&section.title);
        let count = seen.entry(name.clone()).or_default();
        parts.push(Part {
            variant: Some(format!("{name}-{count}")),
            name,
            span: section.span,
            value: None,
        });
        *count += 1;
    }
    parts
}
