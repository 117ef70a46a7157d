//! A proposal: entries to add to the registry, and the ids of those that they replace.
//!
//! A draft and the output of `detect-propose --json` are both proposals. One is read as a registry
//! of its own and then laid over the real one, so that the usual checks judge the result, and each
//! finding points into the file that its entry came from.

use std::collections::HashSet;
use std::sync::Arc;

use super::{Entry, Invalid, Registry, Setting};
use crate::core::error::{Error, ErrorCode, Result};
use crate::core::source::Source;
use crate::syntax::yaml::{Node, Value};

/// The one key that a proposal may have and a registry may not.
const REPLACES: &str = "replaces";

pub struct Proposal {
    body: Registry,
    replaces: HashSet<String>,
    /// It is all of the registry as it would be, rather than something to add.
    is_whole: bool,
}

impl Proposal {
    pub fn parse(source: Source) -> Result<Self> {
        let body = Registry::parse(source)
            .map_err(|Invalid(findings)| refusal("cannot be read").with_findings(findings))?;
        if !body.has_entries_key() {
            return Err(refusal("has no `entries`"));
        }
        let replaces = body.top.texts_of(REPLACES).map(str::to_owned).collect();
        Ok(Self {
            body,
            replaces,
            is_whole: false,
        })
    }

    /// The text that the registry would have after a patch.
    pub fn whole(source: Source) -> Result<Self> {
        Ok(Self {
            is_whole: true,
            ..Self::parse(source)?
        })
    }

    pub fn entries(&self) -> &[Entry] {
        &self.body.entries
    }

    /// The registry as it would be. With none yet, the proposal's own settings stand.
    pub fn applied_to(&self, registry: Option<Registry>) -> Registry {
        let mut registry = registry.filter(|_| !self.is_whole).unwrap_or_else(|| {
            Registry::from_root(Arc::clone(&self.body.source), self.top_as_registry())
        });
        if let Some(owners) = self.body.top.get(Setting::Owners.as_str()) {
            registry.settings.owners.add_all(owners);
        }
        // An id is replaced once. A second entry with it is added, for S2 to report.
        let mut unreplaced = self.replaces.clone();
        let mut added = Vec::new();
        for entry in self.entries() {
            let replaced_id = entry.id().filter(|id| unreplaced.remove(*id));
            match replaced_id.and_then(|id| registry.position(id)) {
                Some(position) => registry.entries[position] = entry.clone(),
                None => added.push(entry.clone()),
            }
        }
        registry.add_entries(added);
        registry.strays.extend(self.body.strays.iter().cloned());
        registry
    }

    /// The top level of the proposal, less what a registry would not have.
    fn top_as_registry(&self) -> Node {
        let top = &self.body.top;
        let mut pairs = top.pairs().to_vec();
        if top.get(Setting::SchemaVersion.as_str()).is_some() {
            // A draft will be renamed to the registry, and so is held to the whole schema.
            pairs.retain(|(key, _)| key.text().is_some_and(|key| key != REPLACES));
        } else {
            // Any other proposal may carry keys of its own, as that of `detect-propose` does.
            pairs.retain(|(key, _)| key.text().and_then(Setting::parse).is_some());
            pairs.push((unwritten(Setting::SchemaVersion.as_str()), unwritten("1.1")));
        }
        Node {
            span: top.span.clone(),
            value: Value::Map(pairs),
        }
    }
}

/// A scalar that stands nowhere in the file.
fn unwritten(text: &str) -> Node {
    Node {
        span: 0..0,
        value: Value::Text(text.into()),
    }
}

fn refusal(problem: &str) -> Error {
    Error::new(
        ErrorCode::InvalidProposal,
        format!("the proposal {problem}"),
        "a proposal is YAML or JSON with a list under `entries`, as `sot detect-propose --json` \
         prints",
    )
}
