//! An entity that `sot catalog export` wrote, back as the entry that it was.
//!
//! Its annotations say all that discovery would have to guess. Its type, lifecycle, owner and
//! description are read from Backstage's own keys, so that an edit there is not lost.

use std::collections::BTreeMap;

use serde_json::Value as Json;

use super::{INFERRED_FROM, fields};
use crate::backstage::annotations::{self, IMPORTS, NO_OWNER, PROJECT};
use crate::backstage::{Catalog, Entity, vocabulary};
use crate::discover::Confidence;
use crate::propose::new_entry::{Judgement, NewEntry, Offer};
use crate::registry::{BoundaryType, Field, Kind};
use crate::repo::project::Project;
use crate::syntax::yaml::Node;

/// `None` for an entity that people wrote.
pub(super) fn location_of(entity: &Entity) -> Option<&str> {
    annotations::text(entity, Field::Location)
}

/// The name under which `project` was exported, if the catalog says. It may hold other projects
/// too, whose locations mean nothing here.
pub(super) fn own_project(catalog: &Catalog, project: &Project) -> Option<String> {
    let name = project.id();
    let mut projects = catalog.entities.iter().filter_map(project_of);
    projects.any(|own| own == name).then_some(name)
}

pub(super) fn project_of(entity: &Entity) -> Option<&str> {
    entity.annotation(PROJECT)?.text()
}

/// The imports that its relations name, each with its URL if it had one.
pub(super) fn imports_of(entity: &Entity) -> BTreeMap<String, Option<String>> {
    let text = entity.annotation(IMPORTS).and_then(Node::text);
    // Without this hint, R3 still reports each reference that has no import.
    text.and_then(|text| serde_json::from_str(text).ok())
        .unwrap_or_default()
}

pub(super) fn restore(entity: &Entity, is_format_1_2: bool) -> NewEntry {
    let mut entry = NewEntry::default();
    fields::name_after(&mut entry, entity);
    Confidence::High.name().clone_into(&mut entry.confidence);
    INFERRED_FROM.clone_into(&mut entry.inferred_from);
    entry.boundary_type = BoundaryType::Concern.to_string();
    entry.status = Some(fields::status(entity));
    offer_judgements(&mut entry, entity);

    let tags = fields::written_tags(entity);
    if !tags.is_empty() {
        entry.set(Field::Tags, tags);
    }
    for &field in Field::ALL {
        if let Some(value) = annotations::read(entity, field) {
            set(&mut entry, field, value);
        }
    }
    entry.set(Field::Backstage, entity.reference.to_string());
    if !is_format_1_2 {
        entry.other_fields.shift_remove(Field::Tags.as_str());
        entry.other_fields.shift_remove(Field::Backstage.as_str());
    }
    entry
}

fn set(entry: &mut NewEntry, field: Field, value: Json) {
    match (field, value) {
        (Field::Id, Json::String(id)) => entry.id = id,
        (Field::Location, Json::String(location)) => entry.location = location,
        (Field::BoundaryType, Json::String(word)) => entry.boundary_type = word,
        (Field::ProvenanceNote, Json::String(note)) => entry.provenance = Some(note),
        (Field::LastVerified, Json::String(date)) => entry.verified_on = Some(date),
        (Field::Kind | Field::Owner | Field::Description | Field::Status, _) => {}
        (_, value) => entry.set(field, value),
    }
}

fn offer_judgements(entry: &mut NewEntry, entity: &Entity) {
    let exact = entity.spec_text("type").and_then(Kind::parse);
    if let Some((kind, node)) = exact
        .or(vocabulary::kind_of(entity))
        .zip(entity.spec("type"))
    {
        entry.offer(
            Judgement::Kind,
            Offer::new(kind.as_str(), entity.cite(node)),
        );
    }
    if let Some((owner, node)) = owner(entity).zip(entity.spec("owner")) {
        entry.offer(Judgement::Owner, Offer::new(owner, entity.cite(node)));
    }
    let description = entity.metadata("description");
    if let Some((text, node)) = description.and_then(Node::text).zip(description) {
        entry.offer(Judgement::Description, Offer::new(text, entity.cite(node)));
    }
}

/// The registry's spelling counts for as long as `spec.owner` is what it was turned into.
fn owner(entity: &Entity) -> Option<&str> {
    match annotations::text(entity, Field::Owner) {
        Some(written) if vocabulary::is_exported_owner(entity, written) => Some(written),
        _ => entity.owner().filter(|name| *name != NO_OWNER),
    }
}
