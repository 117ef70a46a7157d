//! Backstage's words, in the registry's.

use super::annotations::PROJECT;
use super::entity::Entity;
use super::validate::is_name;
use crate::core::hash::Hash;
use crate::core::wording::{is_one_of, name_words, slug};
use crate::registry::{Kind, OwnerSpellings, Status, split_owners};
use crate::syntax::codeowners::same_owner;

/// `spec.type` is free text. The first row that has one of its words decides.
const TYPES: [(Kind, &str); 6] = [
    (
        Kind::Library,
        "library lib plugin module package sdk extension",
    ),
    (Kind::Documentation, "documentation docs runbook"),
    (
        Kind::Data,
        "database db dataset data table schema postgres postgresql mysql",
    ),
    (
        Kind::Infrastructure,
        "infrastructure infra chart helm cluster",
    ),
    (
        Kind::Service,
        "service microservice backend server api worker job function lambda",
    ),
    (
        Kind::Application,
        "application app website web frontend ui mobile cli tool",
    ),
];
const LIFECYCLES: [(Status, &str); 3] = [
    (Status::Active, "production"),
    (Status::Proposed, "experimental"),
    (
        Status::Superseded,
        "deprecated retired archived decommissioned obsolete",
    ),
];

/// Whether entities of this kind stand for something that a repository holds.
pub fn is_registrable(entity: &Entity) -> bool {
    is_one_of("component api resource", entity.kind())
}

/// `None` for a component whose type says nothing that is known here.
pub fn kind_of(entity: &Entity) -> Option<Kind> {
    let words = name_words(entity.spec_text("type").unwrap_or_default());
    let has_one_of = |list: &str| words.iter().any(|word| is_one_of(list, word));
    let by_type = TYPES.iter().find(|(_, list)| has_one_of(list));
    match (entity.kind(), by_type) {
        ("api", _) => Some(Kind::Api),
        ("resource", Some((Kind::Data, _))) => Some(Kind::Data),
        ("resource", _) => Some(Kind::Infrastructure),
        _ => by_type.map(|(kind, _)| *kind),
    }
}

/// `None` for a lifecycle of the organisation's own.
pub fn status_of(lifecycle: &str) -> Option<Status> {
    let lifecycle = lifecycle.to_lowercase();
    let known = LIFECYCLES
        .iter()
        .find(|(_, list)| is_one_of(list, &lifecycle));
    known.map(|(status, _)| *status)
}

pub fn lifecycle_of(status: Status) -> &'static str {
    match status {
        Status::Active => "production",
        Status::Proposed => "experimental",
        Status::Superseded => "deprecated",
    }
}

/// The group or user that Backstage would have for an owner field. An entity has one owner, so it
/// is the first. `@acme/payments` itself would be read as `payments` in the namespace `@acme`.
pub fn owner_reference(field: &str) -> String {
    let first = split_owners(field).first().copied().unwrap_or(field);
    let is_person = first.starts_with("user:") || (first.contains('@') && !first.contains('/'));
    let last_part = first.rsplit(['/', ':']).next().unwrap_or(first);
    let own_name = last_part.trim_start_matches('@').split('@').next();
    let name = match own_name.unwrap_or(last_part) {
        name if is_name(name) => name.to_owned(),
        name if slug(name, 63).is_empty() => format!("{:.8}", Hash::of(name)),
        name => slug(name, 63),
    };
    let kind = if is_person { "user" } else { "group" };
    format!("{kind}:default/{name}")
}

/// Whether the entity's owner is what an export makes of this owner field.
pub fn is_exported_owner(entity: &Entity, field: &str) -> bool {
    entity.spec_text("owner") == Some(&owner_reference(field))
}

/// Whether a name in the registry means the entity's owner.
pub fn is_owner(entity: &Entity, name: &str, spellings: &OwnerSpellings) -> bool {
    let is_exported = entity.annotation(PROJECT).is_some();
    if is_exported && is_exported_owner(entity, name) {
        return true;
    }
    let names = [entity.owner(), entity.spec_text("owner")];
    let mut names = names.into_iter().flatten();
    names.any(|own| {
        let mut known = spellings.spellings(name).into_iter();
        known.any(|spelling| same_owner(spelling, own) || is_handle_of(spelling, own))
    })
}

/// Backstage names a group that it takes from a forge as the forge does, less the organisation.
pub fn is_handle_of(handle: &str, group: &str) -> bool {
    let team = handle.rsplit('/').next().unwrap_or(handle);
    handle.starts_with('@') && same_owner(team, group)
}
