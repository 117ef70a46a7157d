//! A catalog as Backstage descriptors: an entity for each entry, in a namespace for each project.
//!
//! What Backstage has a place for goes there, in its words. The rest, and anything that had to be
//! respelt, goes into annotations, from which `--from backstage` restores the entry.

use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};
use serde::Serialize;
use serde_json::Value as Json;

use crate::backstage::annotations::{self, IMPORTS, NO_OWNER, PROJECT, SOURCE_LOCATION};
use crate::backstage::{EntityRef, is_name, is_tag, vocabulary};
use crate::catalog::export::{Entry, Export, Import};
use crate::core::error::{Error, Result};
use crate::core::hash::Hash;
use crate::core::wording::{slug, some_of};
use crate::registry::{Field, Kind, Relation, Status};

/// It leaves room for a hash within Backstage's 63.
const MAX_STEM: usize = 50;
const MAX_DEFINED_ITEMS: usize = 500;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Descriptor {
    api_version: &'static str,
    kind: &'static str,
    metadata: Metadata,
    spec: Spec,
}

#[derive(Serialize)]
struct Metadata {
    name: String,
    namespace: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    title: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    description: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    tags: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    links: Vec<Link>,
    annotations: BTreeMap<String, String>,
}

#[derive(Serialize)]
struct Link {
    url: String,
    title: String,
}

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
struct Spec {
    r#type: String,
    lifecycle: &'static str,
    owner: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    definition: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    depends_on: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    consumes_apis: Vec<String>,
}

/// The entity of each entry, by `PROJECT:ID`.
type References = HashMap<String, EntityRef>;

pub fn descriptors(catalog: &Export) -> Vec<Descriptor> {
    let references = references(&catalog.entries);
    let mut descriptors = Vec::new();
    for entries in catalog.entries.chunk_by(|a, b| a.project == b.project) {
        let project = catalog
            .projects
            .iter()
            .find(|own| own.name == entries[0].project);
        let imports = project.map_or(&[][..], |own| &own.imports);
        descriptors.extend(
            entries
                .iter()
                .map(|own| descriptor(own, imports, &references)),
        );
    }
    descriptors
}

/// One file, with a document for each.
pub fn yaml(descriptors: &[Descriptor]) -> Result<String> {
    let mut documents = Vec::new();
    for descriptor in descriptors {
        let document = serde_yaml::to_string(descriptor);
        documents.push(document.map_err(|cause| Error::io("write a descriptor", cause))?);
    }
    Ok(documents.join("---\n"))
}

/// An entry that stands for an entity already keeps it, unless an earlier one has taken it.
fn references(entries: &[Entry]) -> References {
    let mut taken = HashSet::default();
    let mut references = References::default();
    for entry in entries {
        let reference = match declared_entity(entry) {
            Some(declared) if !taken.contains(&declared) => declared,
            _ => new_entity(entry, &taken),
        };
        taken.insert(reference.clone());
        references.insert(entry.key(), reference);
    }
    references
}

fn declared_entity(entry: &Entry) -> Option<EntityRef> {
    let written = entry.fields.get(Field::Backstage.as_str())?.as_str()?;
    let entity = EntityRef::parse(written, "component", "default")?;
    let is_valid = is_name(&entity.name) && slug(&entity.namespace, 63) == entity.namespace;
    (is_valid && ["component", "api", "resource"].contains(&&*entity.kind)).then_some(entity)
}

fn new_entity(entry: &Entry, taken: &HashSet<EntityRef>) -> EntityRef {
    let kind = match entry.kind.as_deref().and_then(Kind::parse) {
        Some(Kind::Api) => "api",
        Some(Kind::Data | Kind::Infrastructure) => "resource",
        _ => "component",
    };
    let namespace = stem(&entry.project);
    let as_it_is = EntityRef::new(kind, &namespace, &entry.id);
    if is_name(&entry.id) && !taken.contains(&as_it_is) {
        return as_it_is;
    }
    let name = format!("{}-{:.8}", stem(&entry.id), Hash::of(entry.key()));
    EntityRef::new(kind, &namespace, &name)
}

fn stem(text: &str) -> String {
    match slug(text, MAX_STEM) {
        stem if stem.is_empty() => format!("{:.8}", Hash::of(text)),
        stem => stem,
    }
}

fn descriptor(entry: &Entry, imports: &[Import], references: &References) -> Descriptor {
    let reference = &references[&entry.key()];
    let mut tags = entry.tags.clone();
    tags.retain(|tag| is_tag(tag));
    Descriptor {
        api_version: "backstage.io/v1alpha1",
        kind: match &*reference.kind {
            "api" => "API",
            "resource" => "Resource",
            _ => "Component",
        },
        metadata: Metadata {
            name: reference.name.clone(),
            namespace: reference.namespace.clone(),
            title: Some(entry.id.clone()).filter(|id| *id != reference.name),
            description: entry.description.clone(),
            links: links(entry),
            annotations: annotations_of(entry, imports),
            tags,
        },
        spec: spec(entry, reference, references),
    }
}

fn spec(entry: &Entry, reference: &EntityRef, references: &References) -> Spec {
    let status = entry.status.as_deref().and_then(Status::parse);
    let owner = entry.owner.as_deref().map(vocabulary::owner_reference);
    let mut spec = Spec {
        r#type: entry.kind.clone().unwrap_or_else(|| "other".into()),
        lifecycle: vocabulary::lifecycle_of(status.unwrap_or(Status::Active)),
        owner: owner.unwrap_or_else(|| format!("group:default/{NO_OWNER}")),
        ..Spec::default()
    };
    // Backstage reads no dependencies of an API.
    if reference.kind == "api" {
        spec.definition = Some(definition(entry));
        return spec;
    }
    let relations = entry.relations.iter();
    let needed = relations.filter(|own| own.relation == Relation::DependsOn.as_str());
    for other in needed.filter_map(|own| references.get(own.target.as_ref()?)) {
        if reference.kind == "component" && other.kind == "api" {
            spec.consumes_apis.push(other.to_string());
        } else {
            spec.depends_on.push(other.to_string());
        }
    }
    spec
}

/// An export has no file's content, so this says where the contract is, and what it offers.
fn definition(entry: &Entry) -> String {
    let place = entry.source_url.as_ref().or(entry.location.as_ref());
    let mut text = format!("Defined in {}", place.unwrap_or(&entry.project));
    if !entry.interface.is_empty() {
        let names = entry.interface.iter().map(|item| &item.name);
        text += &format!(". It offers {}", some_of(names, MAX_DEFINED_ITEMS));
    }
    text
}

fn links(entry: &Entry) -> Vec<Link> {
    let mut links = Vec::new();
    for link in &entry.links {
        if let Some(url) = link.url.as_ref().filter(|url| is_web_url(url)) {
            links.push(Link {
                url: url.clone(),
                title: link.name.clone(),
            });
        }
    }
    links
}

/// Backstage refuses a whole entity for one link that it cannot parse.
fn is_web_url(url: &str) -> bool {
    let Some(("http" | "https", rest)) = url.split_once("://") else {
        return false;
    };
    let authority = rest.split(['/', '?', '#']).next().unwrap_or(rest);
    let (host, port) = authority.split_once(':').unwrap_or((authority, "443"));
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "-._".contains(c);
    !host.is_empty() && host.chars().all(is_plain) && port.parse::<u16>().is_ok()
}

fn annotations_of(entry: &Entry, imports: &[Import]) -> BTreeMap<String, String> {
    let mut fields: Vec<(Field, Json)> = vec![
        (Field::Id, entry.id.clone().into()),
        (Field::Location, entry.location.clone().into()),
        (Field::Owner, entry.owner.clone().into()),
    ];
    if !entry.tags.iter().all(|tag| is_tag(tag)) {
        fields.push((Field::Tags, entry.tags.clone().into()));
    }
    fields.extend(relation_fields(entry));
    for (key, value) in &entry.fields {
        let field = Field::parse(key).filter(|field| *field != Field::Backstage);
        fields.extend(field.map(|field| (field, value.clone())));
    }
    fields.retain(|(_, value)| !value.is_null());

    let written = fields
        .iter()
        .map(|(field, value)| annotations::write(*field, value));
    let mut all: BTreeMap<String, String> = written.collect();
    all.insert(PROJECT.into(), entry.project.clone());
    if let Some(url) = &entry.source_url {
        all.insert(SOURCE_LOCATION.into(), format!("url:{url}"));
    }
    let named = imports_named_by(entry, imports);
    if !named.is_empty() {
        all.insert(IMPORTS.into(), Json::from(named).to_string());
    }
    all
}

fn imports_named_by(entry: &Entry, imports: &[Import]) -> serde_json::Map<String, Json> {
    let names = entry.relations.iter().filter_map(|own| own.import.as_ref());
    let named = names.filter_map(|name| imports.iter().find(|own| own.name == *name));
    named
        .map(|own| (own.name.clone(), own.url.clone().into()))
        .collect()
}

fn relation_fields(entry: &Entry) -> Vec<(Field, Json)> {
    let mut fields = Vec::new();
    for field in [Field::DependsOn, Field::DerivedFrom, Field::SupersededBy] {
        let relations = entry.relations.iter();
        let of_field = relations.filter(|own| own.relation == field.as_str());
        let ids: Vec<String> = of_field.map(|own| own.written()).collect();
        match (field, &ids[..]) {
            (_, []) => {}
            (Field::SupersededBy, [only]) => fields.push((field, only.clone().into())),
            _ => fields.push((field, ids.into())),
        }
    }
    fields
}
