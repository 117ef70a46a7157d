//! Changes to the registry's `owners`: a handle that is renamed, and names that it gains.

use std::collections::BTreeMap;

use serde_json::{Map, Value as Json};

use crate::core::edit::Edit;
use crate::registry::{Registry, Setting, patch};
use crate::syntax::codeowners::folded;
use crate::syntax::yaml::Node;

const KEY: &str = Setting::Owners.as_str();

#[derive(Default)]
pub(super) struct OwnersPatch {
    /// By the old name, folded.
    renamed: BTreeMap<String, String>,
    /// By the handle, as it will be.
    gained: Map<String, Json>,
}

impl OwnersPatch {
    pub fn rename(&mut self, old: &str, new: &str) {
        self.renamed.insert(folded(old), new.to_owned());
    }

    pub fn spell(&mut self, handle: &str, name: &str) {
        add_name(&mut self.gained, handle, name);
    }

    pub fn edits(&self, registry: &Registry) -> Vec<Edit> {
        let text = &registry.source.text;
        let written = registry.top.get(KEY).map_or(&[][..], Node::pairs);
        let mut edits = Vec::new();
        let mut gained = self.gained.clone();
        let mut afterwards = Map::new();
        let mut have_merged = false;
        for (key, names) in written {
            let old = key.text().unwrap_or_default();
            let new = self.renamed.get(&folded(old)).map_or(old, String::as_str);
            have_merged |= afterwards.contains_key(new);
            afterwards.entry(new).or_insert(Json::Array(Vec::new()));
            for name in names.items().iter().filter_map(Node::text) {
                add_name(&mut afterwards, new, name);
            }
            if new != old {
                edits.push(patch::replace(text, key.span.clone(), new));
                // In the text that is being edited, its list is still under the old key.
                if let Some(more) = gained.remove(new) {
                    gained.insert(old.to_owned(), more);
                }
            }
        }
        if have_merged {
            return self.rewritten(registry, afterwards);
        }
        if !gained.is_empty() {
            edits.extend(patch::merge(text, &registry.top, KEY, &gained.into()));
        }
        edits
    }

    /// Two keys that become one cannot be edited in place.
    fn rewritten(&self, registry: &Registry, mut owners: Map<String, Json>) -> Vec<Edit> {
        for (handle, names) in &self.gained {
            for name in names
                .as_array()
                .into_iter()
                .flatten()
                .filter_map(Json::as_str)
            {
                add_name(&mut owners, handle, name);
            }
        }
        let text = &registry.source.text;
        let old = registry.top.pair(KEY);
        Vec::from_iter(old.map(|(key, old)| patch::replace_whole(text, key, old, &owners.into())))
    }
}

pub(super) fn add_name(owners: &mut Map<String, Json>, handle: &str, name: &str) {
    if let Json::Array(names) = owners.entry(handle).or_insert(Json::Array(Vec::new()))
        && names.iter().all(|own| own != name)
    {
        names.push(name.into());
    }
}
