//! Gathers changes to the registry, as replacement entries and as a diff for a person to apply.

use std::collections::BTreeMap;
use std::ops::Range;

use serde_json::Value as Json;

use super::additions::Additions;
use super::draft;
use super::owners_patch::OwnersPatch;
use crate::core::edit::{self, Edit};
use crate::core::error::{Error, ErrorCode, Result};
use crate::core::path::RepoPath;
use crate::core::source::Source;
use crate::core::text;
use crate::core::wording::some_of;
use crate::registry::{Entry, Field, Registry, Setting, Status, patch};
use crate::repo::project::Project;
use crate::syntax::diff;
use crate::syntax::yaml;

pub(super) struct RegistryPatch<'r> {
    registry: &'r Registry,
    edits: Vec<Edit>,
    /// Each entry that changes, as it should be afterwards, by where it starts.
    changed: BTreeMap<usize, Json>,
    /// Each field and value that is set, with the ids of the entries that get it.
    told: BTreeMap<String, Vec<&'r str>>,
    remarks: Vec<String>,
    added: Vec<Json>,
    pub owners: OwnersPatch,
}

impl<'r> RegistryPatch<'r> {
    pub fn new(registry: &'r Registry) -> Self {
        Self {
            registry,
            edits: Vec::new(),
            changed: BTreeMap::new(),
            told: BTreeMap::new(),
            remarks: Vec::new(),
            added: Vec::new(),
            owners: OwnersPatch::default(),
        }
    }

    /// Replaces a text outside the entries.
    pub fn replace(&mut self, span: Range<usize>, new: &str) {
        self.edits
            .push(patch::replace(&self.registry.source.text, span, new));
    }

    /// Replaces a text that is at `pointer` in the entry's JSON, and at `span` in the file.
    pub fn replace_in(&mut self, entry: &Entry, pointer: &str, span: Range<usize>, new: &str) {
        self.replace(span, new);
        if let Some(slot) = self.json_of(entry).pointer_mut(pointer) {
            *slot = new.into();
        }
    }

    /// Sets a text, or adds to a list. Of two changes to one field, the first stands.
    pub fn set(&mut self, entry: &'r Entry, field: Field, value: Json) {
        let key = field.as_str();
        let before = entry.to_json();
        let slot = &mut self.json_of(entry)[key];
        if *slot != before[key] {
            return;
        }
        match (slot, &value) {
            (Json::Array(items), Json::Array(more)) => items.extend_from_slice(more),
            (slot, _) => *slot = value.clone(),
        }
        let text = &self.registry.source.text;
        self.edits
            .extend(patch::merge(text, &entry.node, key, &value));
        self.drop_origin(entry, field);
        let change = match field {
            Field::Backstage => format!("`{key}`"),
            _ => format!("`{}`", yaml::pair(key, &value)),
        };
        self.told.entry(change).or_default().push(entry.name());
    }

    /// The comment that says where a value was copied from is untrue of a new one.
    fn drop_origin(&mut self, entry: &Entry, field: Field) {
        let Some(end) = entry.spanned(field).map(|old| old.span.end) else {
            return;
        };
        let rest = self.registry.source.text[end..]
            .lines()
            .next()
            .unwrap_or_default();
        if rest.starts_with(draft::ORIGIN_COMMENT) {
            self.edits.push(Edit::replace(end..end + rest.len(), ""));
        }
    }

    pub fn add(&mut self, additions: &Additions) {
        let registry = self.registry;
        if !additions.entries.is_empty() {
            self.added = additions
                .entries
                .iter()
                .map(|entry| entry.to_json())
                .collect();
            let flow: Vec<String> = self.added.iter().map(Json::to_string).collect();
            self.edits.extend(patch::append(
                registry,
                &draft::blocks(&additions.entries),
                &flow,
            ));
        }
        for spelling in &additions.spellings {
            self.owners.spell(&spelling.handle, &spelling.name);
        }
        if let Some(dismissals) = additions.dismissals() {
            let key = Setting::Dismissed.as_str();
            self.edits.extend(patch::merge(
                &registry.source.text,
                &registry.top,
                key,
                &dismissals,
            ));
        }
    }

    pub fn remark(&mut self, remark: impl Into<String>) {
        self.remarks.push(remark.into());
    }

    /// What it does besides following moves and adding entries, which are reported anyway.
    pub fn notices(&self) -> Vec<String> {
        let mut notices = self.remarks.clone();
        for (change, ids) in &self.told {
            notices.push(format!("the patch gives {change} to {}", some_of(ids, 5)));
        }
        notices
    }

    /// The entries that change, as they should be afterwards.
    pub fn replacements(&self) -> impl Iterator<Item = &Json> {
        self.changed
            .values()
            .filter(|entry| entry[Field::Id.as_str()].is_string())
    }

    /// The registry's text afterwards. It is read back, since YAML has many layouts.
    pub fn text(&self) -> Result<String> {
        let registry = self.registry;
        let mut expected = Vec::new();
        for entry in &registry.entries {
            let changed = self.changed.get(&entry.node.span.start).cloned();
            expected.push(changed.unwrap_or_else(|| entry.to_json()));
        }
        expected.extend_from_slice(&self.added);

        let mut edits = self.edits.clone();
        edits.extend(self.owners.edits(registry));
        let is_live = |entry: &&Json| entry[Field::Status.as_str()] != Status::Superseded.as_str();
        let live = expected.iter().filter(is_live).count();
        if let Some(count) = &registry.settings.expected_count
            && live != registry.live().count()
        {
            edits.push(Edit::replace(count.span.clone(), live.to_string()));
        }
        let text = edit::apply(&registry.source.text, edits);
        let result = Registry::parse(Source::new("", text.clone()));
        if !result.is_ok_and(|result| result.entries.iter().map(Entry::to_json).eq(expected)) {
            return Err(Error::new(
                ErrorCode::Unpatchable,
                "the registry's layout cannot be patched safely",
                "make the changes by hand; the same command without --patch lists them",
            ));
        }
        Ok(text)
    }

    pub fn diff(&self, project: &Project) -> Result<Vec<u8>> {
        file_patch(project, &self.registry.source, &self.text()?)
    }

    fn json_of(&mut self, entry: &Entry) -> &mut Json {
        let slot = self.changed.entry(entry.node.span.start);
        slot.or_insert_with(|| entry.to_json())
    }
}

/// The patch for a project's first registry.
pub(super) fn creating(project: &Project, text: &str) -> Vec<u8> {
    let path = project.prefix().child(&project.registry_path());
    diff::patch(&path, None, text.as_bytes())
}

/// The diff that gives a file of the work tree a new text, in the encoding that it has.
pub(super) fn file_patch(project: &Project, source: &Source, after: &str) -> Result<Vec<u8>> {
    if after == source.text {
        return Ok(Vec::new());
    }
    let before = project
        .read(&RepoPath::known(&source.name))
        .map_err(|cause| Error::io(format_args!("patch {}", source.name), cause))?;
    let (_, encoding) = text::decode_keeping_form(&before);
    let Some(after) = encoding
        .encode(after)
        .filter(|after| !text::is_binary(after))
    else {
        return Err(Error::new(
            ErrorCode::Unpatchable,
            format!("{} is in an encoding that git cannot patch", source.name),
            "save it as UTF-8",
        ));
    };
    let path = project.prefix().child(&source.name);
    Ok(diff::patch(&path, Some(&before), &after))
}
