//! The derived index of every project's entries: files in the state folder, or a Qdrant collection.
//!
//! It can always be rebuilt from the registries, and no verdict reads it.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

use super::context::{self, Context};
use super::meaning::Embedder;
use super::rank::{self, Hit, Query, Results};
use super::remote::{self, Upload};
use crate::core::error::{Error, ErrorCode, Result};
use crate::core::hash::Hash;
use crate::core::wording::count;
use crate::registry::Registry;
use crate::repo::model::ModelFiles;
use crate::repo::project::Project;
use crate::repo::qdrant::Qdrant;
use crate::repo::state::State;
use crate::repo::write::Durability;

/// The state file that says which registry was last indexed, and where.
const MARKER: &str = "indexed";

/// One file of the local index.
#[derive(Serialize, Deserialize)]
struct IndexedProject {
    project: String,
    root: String,
    entries: Vec<Json>,
    /// One for each entry. An index that an older release wrote has none.
    #[serde(default)]
    contexts: Vec<Context>,
}

/// Indexes the project, and says where. With a model, the entries are embedded too: into the
/// cache, and from there into Qdrant.
pub fn reindex(
    project: &Project,
    registry: &Registry,
    id: &str,
    model: Option<&ModelFiles>,
) -> Result<String> {
    // The project's id may have been meant to come from its remote.
    project.require_trust()?;
    let (entries, warning) = context::entries_on_disk(project, registry);
    if let Some(warning) = warning {
        log::debug!("index: {warning}");
    }
    let embedder = model.map(Embedder::new).transpose()?;
    let vectors = embedder.map(|embedder| embedder.of_entries(&entries));

    let qdrant = Qdrant::configured();
    if let Some(qdrant) = &qdrant {
        // Two runs at once could delete each other's points. With no state folder, that risk is
        // taken.
        let _lock = project.state.part("reindex").lock();
        let upload = Upload {
            project: id,
            registry_sha: format!("{:.8}", Hash::of(&registry.source.text)),
            entries: &entries,
        };
        upload.store_words(qdrant)?;
        if let Some(vectors) = vectors {
            upload.store_meaning(qdrant, vectors)?;
        }
    } else {
        store_locally(project, id, &entries)?;
    }
    // Without the marker, the next run only indexes again.
    let marker = marker(registry, id, qdrant.as_ref());
    let _ = project.state.store(MARKER, &marker, Durability::Cache);
    Ok(qdrant.map_or("the local index".into(), |qdrant| qdrant.name()))
}

/// Indexes the project, unless this very registry is indexed already.
pub fn refresh(project: &Project, registry: &Registry, id: &str) -> Result<()> {
    let qdrant = Qdrant::configured();
    let last_marker: Option<String> = project.state.load(MARKER).intact();
    let is_fresh = last_marker == Some(marker(registry, id, qdrant.as_ref()))
        && (qdrant.is_some() || local_index().read(&local_name(project)).intact().is_some());
    if !is_fresh {
        reindex(project, registry, id, None)?;
    }
    Ok(())
}

pub fn search_everywhere(query: &Query) -> Result<Results> {
    match (Qdrant::configured(), &query.model) {
        (None, _) => search_locally(query),
        (Some(qdrant), None) => remote::search_words(&qdrant, query),
        (Some(qdrant), Some(model)) => remote::search_meaning(&qdrant, query, model),
    }
}

fn marker(registry: &Registry, id: &str, qdrant: Option<&Qdrant>) -> String {
    let place = qdrant.map_or("local".into(), Qdrant::name);
    format!("{} {id} {place}", Hash::of(&registry.source.text))
}

fn local_index() -> State {
    State::shared().part("index")
}

fn local_name(project: &Project) -> String {
    let hash = Hash::of(project.registry.as_os_str().as_encoded_bytes());
    format!("{hash:.24}")
}

fn store_locally(project: &Project, id: &str, entries: &[Hit]) -> Result<()> {
    let indexed = IndexedProject {
        project: id.to_owned(),
        root: project.root.to_string_lossy().into(),
        entries: entries.iter().map(|hit| hit.entry.clone()).collect(),
        contexts: entries.iter().map(|hit| hit.context.clone()).collect(),
    };
    local_index().store(&local_name(project), &indexed, Durability::Cache)
}

fn search_locally(query: &Query) -> Result<Results> {
    let index = local_index();
    let mut names = index.names();
    // These are files that are still being written.
    names.retain(|name| !name.starts_with('.'));
    names.sort();
    let projects: Vec<IndexedProject> = names
        .iter()
        .filter_map(|name| index.load(name).intact())
        .collect();
    if projects.is_empty() {
        return Err(Error::new(
            ErrorCode::NoIndex,
            "no project has been indexed on this machine",
            "run `sot detect-propose reindex` in each",
        ));
    }
    // Several checkouts of one project would otherwise fill the list with one entry.
    let mut seen = HashSet::new();
    let mut hits = Vec::new();
    for indexed in &projects {
        for (at, entry) in indexed.entries.iter().enumerate() {
            if seen.insert((&indexed.project, entry)) {
                hits.push(Hit {
                    project: Some((indexed.project.clone(), Some(indexed.root.clone()))),
                    context: indexed.contexts.get(at).cloned().unwrap_or_default(),
                    ..Hit::unscored(entry.clone())
                });
            }
        }
    }
    let damaged = names.len() - projects.len();
    let mut results = rank::best(hits, query)?;
    if damaged > 0 {
        let projects = count(damaged, "project");
        let warning = format!("the index of {projects} is damaged; reindex to search them");
        results.warnings.push(warning);
    }
    Ok(results)
}
