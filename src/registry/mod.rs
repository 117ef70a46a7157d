//! The registry: the file in which people say where the truth for each part of a project lives.
//!
//! It is read leniently, so that one bad entry never hides the others. `parse` turns its YAML into
//! a [`Registry`] of typed [`Settings`] and [`Entry`] values, leaving unset whatever is malformed,
//! and `validate` says what was malformed and where. The two are apart because a lookup needs only
//! the first. Nothing here writes the file: [`patch`] only makes a diff for a person to apply.

pub mod checks;
mod entry;
pub mod locations;
pub mod merge_base;
mod owners;
mod parse;
pub mod patch;
pub mod proposal;
mod review_period;
mod schema;
mod settings;
mod severity;
mod spanned;
mod validate;
mod vocabulary;
pub mod workspace;

use std::sync::{Arc, OnceLock};

pub use entry::{Entry, TODO, split_owners};
use foldhash::HashMap;
pub use owners::OwnerSpellings;
pub use parse::Invalid;
pub use schema::SCHEMA;
pub use settings::{Import, Settings};
pub use spanned::Spanned;
pub use vocabulary::{BoundaryType, Field, Kind, Relation, Setting, Status};

use crate::core::check::Check;
use crate::core::error::{Error, ErrorCode};
use crate::core::source::{Place, Source};
use crate::core::verdict::Severity;
use crate::core::wording::{did_you_mean, shell_word};
use crate::evidence::digest::{Recipe, Strategy, Target};
use crate::repo::project::Project;
use crate::repo::snapshot::Patterns;
use crate::syntax::yaml::Node;

pub struct Registry {
    pub source: Arc<Source>,
    pub settings: Settings,
    pub entries: Vec<Entry>,
    /// The top-level mapping as it was written, without its entries.
    pub top: Node,
    /// Items of `entries` that are not mappings, kept so that S1 can report them.
    strays: Vec<Entry>,
    /// The position of the first entry with each id. It is built by the first lookup.
    positions: OnceLock<HashMap<Box<str>, usize>>,
}

impl Registry {
    /// What stands in for the registry of a project that has none.
    pub fn empty() -> Self {
        Self::from_root(Arc::new(Source::new("", String::new())), Node::NOTHING)
    }

    fn from_root(source: Arc<Source>, mut top: Node) -> Self {
        let items = top.take_items(Setting::Entries.as_str());
        let mut entries = Vec::with_capacity(items.len());
        let mut strays = Vec::new();
        for item in items {
            let list = if item.is_map() {
                &mut entries
            } else {
                &mut strays
            };
            list.push(Entry::new(Arc::clone(&source), item));
        }
        Self {
            source,
            settings: Settings::read(&top),
            entries,
            top,
            strays,
            positions: OnceLock::new(),
        }
    }

    fn add_entries(&mut self, entries: Vec<Entry>) {
        self.entries.extend(entries);
        self.positions = OnceLock::new();
    }

    /// Whether it was read from a file, unlike [`Self::empty`].
    pub fn exists(&self) -> bool {
        self.top.is_map()
    }

    /// Whether it has the key `entries`. Without it the key is misspelt, and the entries unseen.
    pub fn has_entries_key(&self) -> bool {
        self.top.get(Setting::Entries.as_str()).is_some()
    }

    /// The entries that are not superseded.
    pub fn live(&self) -> impl Iterator<Item = &Entry> {
        self.entries.iter().filter(|entry| !entry.is_superseded())
    }

    /// The first entry with this id. S2 fails any later one.
    pub fn find(&self, id: &str) -> Option<&Entry> {
        self.entries.get(self.position(id)?)
    }

    /// Where [`Self::find`]'s entry is in `entries`.
    pub fn position(&self, id: &str) -> Option<usize> {
        let positions = self.positions.get_or_init(|| index_by_id(&self.entries));
        positions.get(id).copied()
    }

    /// The import that a reference such as `payments:api` names, and the id in that repository. A
    /// local id of the same spelling wins.
    pub fn foreign<'a>(&self, reference: &'a str) -> Option<(&Import, &'a str)> {
        let (name, id) = reference.split_once(':')?;
        let import = self.settings.imports.iter().find(|own| own.name == name)?;
        self.find(reference).is_none().then_some((import, id))
    }

    /// The error for an id that no entry has. The free [`unknown_id`] recognises a path as well.
    pub fn unknown_id(&self, id: &str) -> Error {
        let hint = did_you_mean(id, self.entries.iter().filter_map(Entry::id));
        let hint = hint.unwrap_or_else(|| "see the ids with `sot consult list`".into());
        Error::new(ErrorCode::UnknownId, format!("not found: {id}"), hint)
    }

    /// Where a top-level key is, or the start of the file if it has no such key.
    pub fn key_place(&self, setting: impl AsRef<str>) -> Place {
        match self.top.pair(setting.as_ref()) {
            Some((key, _)) => self.source.place(key.span.clone()),
            None => self.source.place(0..0),
        }
    }

    pub fn exclude_rules(&self) -> Vec<String> {
        let rules = self.settings.exclude.iter();
        rules.map(|rule| rule.value.clone()).collect()
    }

    pub fn exclude(&self) -> Patterns {
        Patterns::new(self.settings.exclude.iter().map(|rule| rule.value.as_str()))
    }

    /// How an entry of this registry is digested, given what is at its location.
    pub fn recipe(&self, entry: &Entry, target: &Target<'_>) -> Recipe {
        let mut recipe = target.recipe(entry.strategy(), entry.watch());
        match recipe.strategy {
            Strategy::Interface => recipe.interface = entry.interface(),
            Strategy::Outline => recipe.skips_test_files = self.settings.is_format_1_2,
            _ => {}
        }
        recipe
    }

    pub fn dismissed(&self) -> impl Iterator<Item = &str> {
        let paths = self.settings.dismissed.iter();
        paths.map(|path| path.value.as_str())
    }

    /// The team's policy for a check: the entry's word, else the registry's.
    pub fn severity(&self, check: Check, entry: Option<&Entry>) -> Severity {
        entry
            .and_then(|entry| entry.severity(check))
            .or_else(|| self.settings.severity.get(check))
            .unwrap_or(Severity::Warn)
    }
}

fn index_by_id(entries: &[Entry]) -> HashMap<Box<str>, usize> {
    let mut positions = HashMap::default();
    positions.reserve(entries.len());
    for (position, entry) in entries.iter().enumerate() {
        if let Some(id) = entry.id() {
            positions.entry(id.into()).or_insert(position);
        }
    }
    positions
}

/// The error for an id that no entry has. People often give a path instead.
pub fn unknown_id(project: &Project, registry: &Registry, id: &str) -> Error {
    let mut error = registry.unknown_id(id);
    let resolved = project.resolve(id.as_ref());
    if id.contains('/') || resolved.is_ok_and(|path| project.has(&path)) {
        error.hint = format!(
            "that looks like a path; see what covers it with `sot consult path {}`",
            shell_word(id)
        );
    }
    error
}
