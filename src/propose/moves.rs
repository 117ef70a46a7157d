//! What follows, in the registry and in DOCOWNERS, from entries that have moved.

use std::ops::Range;

use foldhash::HashMap;

use super::patch::{RegistryPatch, file_patch};
use crate::core::edit::{self, Edit};
use crate::core::error::Result;
use crate::core::path::RepoPath;
use crate::doc_drift::docowners::{self, DocOwners};
use crate::drift::DriftReport;
use crate::drift::moves::{Move, MovedPaths};
use crate::registry::workspace::ProjectState;
use crate::registry::{Entry, Field, Registry};

pub(super) struct Moves<'a> {
    by_id: HashMap<&'a str, &'a Move>,
    paths: MovedPaths,
}

/// A value of an entry that names something that moved.
struct NewValue {
    /// Where it is in the entry's JSON, and in the registry's text.
    pointer: String,
    span: Range<usize>,
    text: String,
}

impl<'a> Moves<'a> {
    pub fn of(report: &'a DriftReport<'_>) -> Self {
        let mut moves = Self {
            by_id: HashMap::default(),
            paths: MovedPaths::default(),
        };
        for assessed in &report.entries {
            if let Some((id, moved)) = assessed.entry.id().zip(assessed.moved.as_ref()) {
                moves.by_id.insert(id, moved);
                moves.paths.add(&moved.from, &moved.to);
            }
        }
        moves
    }

    fn new_values(&self, entry: &Entry) -> Vec<NewValue> {
        let moved = self.by_id.get(entry.name());
        let mut values = Vec::new();
        for field in [Field::Location, Field::ApiSpec, Field::AdrDir] {
            let Some(old) = entry.spanned(field) else {
                continue;
            };
            let new = match field {
                Field::Location => moved.map(|moved| moved.location.clone()),
                _ => self.paths.follow(old.value),
            };
            values.extend(new.map(|text| NewValue {
                pointer: format!("/{}", field.as_str()),
                span: old.span,
                text,
            }));
        }
        for (index, glob) in entry.watch_as_written().iter().enumerate() {
            if let Some(text) = moved.and_then(|moved| self.new_glob(moved, &glob.value)) {
                values.push(NewValue {
                    pointer: format!("/watch/{index}"),
                    span: glob.span.clone(),
                    text,
                });
            }
        }
        values
    }

    /// A `watch` glob that leads out of a moved entry's folder has to find its way from the new
    /// one.
    fn new_glob(&self, moved: &Move, glob: &str) -> Option<String> {
        if !glob.starts_with("..") {
            return None;
        }
        let (from, to) = if moved.location.ends_with('/') {
            (moved.from.clone(), moved.to.clone())
        } else {
            (moved.from.parent(), moved.to.parent())
        };
        let target = from.join(glob)?;
        let target = self
            .paths
            .follow(&target)
            .map_or(target, |path| RepoPath::known(&path));
        Some(target.relative_to(&to).into_owned()).filter(|new| new != glob)
    }

    pub fn update<'r>(&self, registry: &'r Registry, patch: &mut RegistryPatch<'r>) {
        for entry in registry.live() {
            for value in self.new_values(entry) {
                patch.replace_in(entry, &value.pointer, value.span, &value.text);
            }
        }
        // An exclusion with no slash before its end matches at any depth, so it needs no change.
        let rules = registry.settings.exclude.iter();
        let rules = rules.filter(|rule| rule.value.trim_end_matches('/').contains('/'));
        for path in rules.chain(&registry.settings.dismissed) {
            if let Some(new) = self.paths.follow(&path.value) {
                patch.replace(path.span.clone(), &new);
            }
        }
    }

    pub fn docowners_patch(&self, now: ProjectState<'_>) -> Result<Vec<u8>> {
        // A DOCOWNERS that cannot be read has nothing to patch, and `verify docs` fails it.
        let Ok(Some(file)) = DocOwners::in_snapshot(now) else {
            return Ok(Vec::new());
        };
        let after = edit::apply(&file.source.text, self.docowners_edits(&file));
        file_patch(now.scope.snapshot.project, &file.source, &after)
    }

    fn docowners_edits(&self, file: &DocOwners) -> Vec<Edit> {
        let mut edits = Vec::new();
        for word in file
            .rules
            .iter()
            .flat_map(|line| line.code.iter().chain([&line.doc]))
        {
            if let Some(new) = self.paths.follow(&word.text) {
                edits.push(Edit::replace(word.span.clone(), docowners::quoted(&new)));
            }
        }
        edits
    }
}
