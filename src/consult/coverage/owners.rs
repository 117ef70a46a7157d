//! What each owner has: files, by an entry or a rule, and entries that need a look.

use std::cmp::Reverse;

use foldhash::HashMap;
use serde::Serialize;

use crate::confirm::review::ReviewStatus;
use crate::drift::review::status_of;
use crate::drift::{Assessment, DriftReport};
use crate::registry::{Entry, Registry};
use crate::syntax::codeowners::{CodeOwners, Match, folded};

/// A file with several owners counts for each of them.
#[derive(Default, Serialize)]
pub struct OwnerShare {
    pub owner: String,
    pub files: usize,
    /// How many of those files it has by an entry of its own.
    pub covered: usize,
    /// The ids of its live entries.
    pub entries: Vec<String>,
    pub drifted: Vec<String>,
    pub overdue: Vec<String>,
    /// Its entries of which it is not known whether they drifted.
    pub unverified: Vec<String>,
}

pub(super) struct Shares<'a> {
    registry: &'a Registry,
    code_owners: Option<&'a CodeOwners>,
    shares: Vec<OwnerShare>,
    /// The position in `shares` of each owner, by its canonical name, folded.
    positions: HashMap<String, usize>,
    /// The same by each name as it was met, which spares folding it for every file.
    known_names: HashMap<&'a str, usize>,
}

impl<'a> Shares<'a> {
    pub fn new(registry: &'a Registry, code_owners: Option<&'a CodeOwners>) -> Self {
        Self {
            registry,
            code_owners,
            shares: Vec::new(),
            positions: HashMap::default(),
            known_names: HashMap::default(),
        }
    }

    /// Counts a file for its owners, and says whether it has any.
    pub fn add_file(&mut self, entry: Option<&'a Entry>, matches: &[Match]) -> bool {
        let by_entry = self.positions_of(entry.map_or_else(Vec::new, Entry::owners));
        let mut by_rule = self.positions_of(self.owners_by_rule(matches));
        by_rule.retain(|position| !by_entry.contains(position));
        for &position in by_entry.iter().chain(&by_rule) {
            self.shares[position].files += 1;
        }
        for &position in &by_entry {
            self.shares[position].covered += 1;
        }
        !by_entry.is_empty() || !by_rule.is_empty()
    }

    pub fn add_entries(&mut self, report: &DriftReport<'_>) {
        for assessed in &report.entries {
            let is_overdue = assessed
                .days_left(report.today)
                .is_some_and(|days| days < 0);
            let mut positions: Vec<usize> = (assessed.entry.owners().into_iter())
                .map(|owner| self.position_of(owner))
                .collect();
            positions.sort_unstable();
            positions.dedup();
            for position in positions {
                self.shares[position].add_entry(assessed, is_overdue);
            }
        }
    }

    pub fn largest_first(mut self) -> Vec<OwnerShare> {
        let order = |share: &OwnerShare| (Reverse(share.files), folded(&share.owner));
        self.shares.sort_by_cached_key(order);
        self.shares
    }

    fn owners_by_rule(&self, matches: &[Match]) -> Vec<&'a str> {
        let mut owners = Vec::new();
        for found in matches {
            if let (Match::Wins(position), Some(file)) = (*found, self.code_owners)
                && !file.rules[position].excludes
            {
                owners.extend(file.rules[position].owners.iter().map(String::as_str));
            }
        }
        owners
    }

    /// Each owner once, however many of its names there are.
    fn positions_of(&mut self, names: Vec<&'a str>) -> Vec<usize> {
        let mut positions = Vec::new();
        for name in names {
            let known = self.known_names.get(name).copied();
            let position = known.unwrap_or_else(|| self.position_of(name));
            self.known_names.insert(name, position);
            if !positions.contains(&position) {
                positions.push(position);
            }
        }
        positions
    }

    fn position_of(&mut self, name: &str) -> usize {
        let owner = self.registry.settings.owners.canonical(name);
        *self.positions.entry(folded(owner)).or_insert_with(|| {
            self.shares.push(OwnerShare {
                owner: owner.to_owned(),
                ..OwnerShare::default()
            });
            self.shares.len() - 1
        })
    }
}

impl OwnerShare {
    fn add_entry(&mut self, assessed: &Assessment<'_>, is_overdue: bool) {
        let id = assessed.name();
        self.entries.push(id.to_owned());
        if assessed.has_drifted() {
            self.drifted.push(id.to_owned());
        } else if status_of(assessed) == ReviewStatus::Unverified {
            self.unverified.push(id.to_owned());
        }
        if is_overdue {
            self.overdue.push(id.to_owned());
        }
    }
}
