//! The catalog, arranged for its pages: every entry as a row, grouped by owner and by repository.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use foldhash::HashMap;
use serde::Serialize;

use super::addresses;
use super::tally::{Health, Tally};
use crate::catalog::export::{Entry, Export, Project, StaleReference};
use crate::core::text::one_line;
use crate::syntax::codeowners::folded;

const MAX_SUMMARY: usize = 160;

pub struct Index<'c> {
    pub catalog: &'c Export,
    /// In the catalog's order.
    pub rows: Vec<Row<'c>>,
    /// Both lists start with the groups that have the most to see to.
    pub owners: Vec<Group<'c>>,
    pub repositories: Vec<Group<'c>>,
    pub tally: Tally,
    row_by_key: HashMap<String, usize>,
    owner_by_folded_name: HashMap<String, usize>,
    repository_by_name: HashMap<&'c str, usize>,
}

/// An entry as a list shows it.
#[derive(Serialize)]
pub struct Row<'c> {
    #[serde(skip)]
    pub entry: &'c Entry,
    pub href: String,
    id: &'c str,
    project: &'c str,
    kind: Option<&'c str>,
    summary: String,
    pub health: Health,
    reason: Option<&'c str>,
    review_due: Option<&'c str>,
    consumers: usize,
}

/// An owner or a repository, with all that is its own.
#[derive(Default, Serialize)]
pub struct Group<'c> {
    pub name: &'c str,
    pub href: String,
    pub tally: Tally,
    #[serde(skip)]
    pub project: Option<&'c Project>,
    /// Positions in [`Index::rows`].
    #[serde(skip)]
    pub rows: Vec<usize>,
    #[serde(skip)]
    pub stale: Vec<Stale<'c>>,
}

#[derive(Clone, Copy, Serialize)]
pub struct Stale<'c> {
    project: &'c str,
    pub found: &'c StaleReference,
}

impl<'c> Index<'c> {
    pub fn of(catalog: &'c Export) -> Self {
        let owners = in_order(by_owner(catalog));
        let repositories = in_order(by_repository(catalog));
        let mut tally = Tally::default();
        for entry in &catalog.entries {
            tally.add_entry(entry);
        }
        for Project { coverage, .. } in &catalog.projects {
            tally.add_files(coverage.files, coverage.covered, coverage.owned);
        }
        Self {
            catalog,
            rows: catalog.entries.iter().map(Row::of).collect(),
            tally,
            row_by_key: catalog.entries.iter().map(Entry::key).zip(0..).collect(),
            owner_by_folded_name: owners.iter().map(|own| folded(own.name)).zip(0..).collect(),
            repository_by_name: repositories.iter().map(|own| own.name).zip(0..).collect(),
            owners,
            repositories,
        }
    }

    /// The entry with this `PROJECT:ID`.
    pub fn row(&self, key: &str) -> Option<&Row<'c>> {
        Some(&self.rows[*self.row_by_key.get(key)?])
    }

    pub fn owners_of(&self, entry: &Entry) -> Vec<&Group<'c>> {
        let names = entry.owners.iter();
        let positions = names.filter_map(|name| self.owner_by_folded_name.get(&folded(name)));
        positions.map(|&position| &self.owners[position]).collect()
    }

    pub fn repository_of(&self, entry: &Entry) -> Option<&Group<'c>> {
        Some(&self.repositories[*self.repository_by_name.get(&*entry.project)?])
    }
}

impl<'c> Row<'c> {
    fn of(entry: &'c Entry) -> Self {
        Self {
            entry,
            href: addresses::entry(entry),
            id: &entry.id,
            project: &entry.project,
            kind: entry.kind.as_deref(),
            summary: one_line(
                entry.description.as_deref().unwrap_or_default(),
                MAX_SUMMARY,
            ),
            health: Health::of(entry),
            reason: entry.cause().0,
            review_due: entry.review_due.as_deref(),
            consumers: entry.consumers.len(),
        }
    }
}

impl Group<'_> {
    fn add_entry(&mut self, position: usize, entry: &Entry) {
        // An entry may spell one owner in two ways.
        if self.rows.last() != Some(&position) {
            self.rows.push(position);
            self.tally.add_entry(entry);
        }
    }
}

/// Two spellings that differ only by case or `@` are one owner, under the first that is met.
#[derive(Default)]
struct Owners<'c>(BTreeMap<String, Group<'c>>);

impl<'c> Owners<'c> {
    fn named(&mut self, name: &'c str) -> &mut Group<'c> {
        self.0.entry(folded(name)).or_insert_with_key(|key| Group {
            name,
            href: addresses::owner(key),
            ..Group::default()
        })
    }
}

fn by_owner(catalog: &Export) -> Vec<Group<'_>> {
    let mut owners = Owners::default();
    for (position, entry) in catalog.entries.iter().enumerate() {
        for name in &entry.owners {
            owners.named(name).add_entry(position, entry);
        }
    }
    for project in &catalog.projects {
        for share in &project.coverage.owners {
            let tally = &mut owners.named(&share.owner).tally;
            tally.add_files(share.files, share.covered, share.files);
        }
        for stale in stale_in(project) {
            for name in &stale.found.owners {
                owners.named(name).stale.push(stale);
            }
        }
    }
    owners.0.into_values().collect()
}

fn by_repository(catalog: &Export) -> Vec<Group<'_>> {
    let mut groups: BTreeMap<&str, Group<'_>> = BTreeMap::new();
    for project in &catalog.projects {
        let mut group = Group {
            name: &project.name,
            href: addresses::repository(&project.name),
            project: Some(project),
            stale: stale_in(project).collect(),
            ..Group::default()
        };
        let coverage = &project.coverage;
        (group.tally).add_files(coverage.files, coverage.covered, coverage.owned);
        groups.insert(&project.name, group);
    }
    for (position, entry) in catalog.entries.iter().enumerate() {
        if let Some(group) = groups.get_mut(&*entry.project) {
            group.add_entry(position, entry);
        }
    }
    groups.into_values().collect()
}

fn stale_in(project: &Project) -> impl Iterator<Item = Stale<'_>> {
    project.stale_references.iter().map(|found| Stale {
        project: &project.name,
        found,
    })
}

/// The sort is stable, so equals stay in order of name.
fn in_order(mut groups: Vec<Group<'_>>) -> Vec<Group<'_>> {
    groups.sort_by_key(|group| Reverse((group.tally.pressing(), group.tally.live)));
    groups
}
