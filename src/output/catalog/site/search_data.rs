//! What the search page looks through, and what it can filter by.
//!
//! A page on a disk may not fetch a file, but may load a script. So the data is a script of its
//! own, where no text in it can be taken for HTML.

use std::collections::BTreeSet;

use serde::Serialize;

use super::index::{Group, Index, Row};
use super::tally::Health;
use crate::core::error::{Error, Result};
use crate::core::text::one_line;

/// These two keep the script small enough to load at once.
const MAX_DESCRIPTION: usize = 400;
const MAX_ITEMS: usize = 100;

/// `Entry` in `search.js`.
#[derive(Serialize)]
struct Searchable<'i> {
    id: &'i str,
    href: &'i str,
    repository: &'i str,
    kind: &'i str,
    health: Health,
    overdue: bool,
    owners: Vec<&'i str>,
    tags: &'i [String],
    description: String,
    location: &'i str,
    items: Vec<&'i str>,
}

#[derive(Serialize)]
pub struct Filters<'i> {
    total: usize,
    owners: BTreeSet<&'i str>,
    kinds: BTreeSet<&'i str>,
    tags: BTreeSet<&'i str>,
    repositories: BTreeSet<&'i str>,
}

pub fn script(index: &Index<'_>) -> Result<String> {
    let entries: Vec<Searchable<'_>> = index
        .rows
        .iter()
        .map(|row| searchable(index, row))
        .collect();
    // A browser reads JSON in a string faster than the same data as code.
    let literal = serde_json::to_string(&entries).and_then(|json| serde_json::to_string(&json));
    let literal = literal.map_err(|cause| Error::io("write the search data", cause))?;
    Ok(format!("const ENTRIES = JSON.parse({literal});\n"))
}

pub fn filters<'i>(index: &Index<'i>) -> Filters<'i> {
    let entries = index.catalog.entries.iter();
    let tags = entries.clone().flat_map(|entry| &entry.tags);
    Filters {
        total: entries.len(),
        owners: with_entries(&index.owners),
        kinds: entries.filter_map(|entry| entry.kind.as_deref()).collect(),
        tags: tags.map(String::as_str).collect(),
        repositories: with_entries(&index.repositories),
    }
}

fn with_entries<'i>(groups: &[Group<'i>]) -> BTreeSet<&'i str> {
    let groups = groups.iter().filter(|group| !group.rows.is_empty());
    groups.map(|group| group.name).collect()
}

fn searchable<'i>(index: &Index<'i>, row: &'i Row<'i>) -> Searchable<'i> {
    let entry = row.entry;
    let items = entry.interface.iter().take(MAX_ITEMS);
    Searchable {
        id: &entry.id,
        href: &row.href,
        repository: &entry.project,
        kind: entry.kind.as_deref().unwrap_or_default(),
        health: row.health,
        overdue: entry.overdue,
        owners: index.owners_of(entry).iter().map(|own| own.name).collect(),
        tags: &entry.tags,
        description: one_line(
            entry.description.as_deref().unwrap_or_default(),
            MAX_DESCRIPTION,
        ),
        location: entry.location.as_deref().unwrap_or_default(),
        items: items.map(|item| &*item.name).collect(),
    }
}
