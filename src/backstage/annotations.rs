//! The annotations in which an exported descriptor carries what Backstage has no place for.
//!
//! Each is `sot/` and a key of the registry. An annotation can only be text, so a value that is
//! anything else is written as JSON.

use serde_json::Value as Json;

use super::entity::Entity;
use crate::registry::Field;

const PREFIX: &str = "sot/";
/// The name of the project that it was exported from.
pub const PROJECT: &str = "sot/project";
/// The URL of each import that its relations name.
pub const IMPORTS: &str = "sot/imports";
pub const SOURCE_LOCATION: &str = "backstage.io/source-location";
/// Backstage asks for an owner where an entry has none.
pub const NO_OWNER: &str = "unknown";

const NOT_TEXT: [Field; 10] = [
    Field::Interface,
    Field::IgnoreAdditions,
    Field::Watch,
    Field::ReviewDays,
    Field::DependsOn,
    Field::DerivedFrom,
    Field::SupersededBy,
    Field::Tags,
    Field::Severity,
    Field::Links,
];

/// The key and the text of the annotation for one field.
pub fn write(field: Field, value: &Json) -> (String, String) {
    let text = match value {
        Json::String(text) if !NOT_TEXT.contains(&field) => text.clone(),
        _ => value.to_string(),
    };
    (format!("{PREFIX}{field}"), text)
}

/// What should be JSON and is not stays text, for the registry's own checks to report.
pub fn read(entity: &Entity, field: Field) -> Option<Json> {
    let text = text(entity, field)?;
    if NOT_TEXT.contains(&field)
        && let Ok(value) = serde_json::from_str(text)
    {
        return Some(value);
    }
    Some(text.into())
}

pub fn text(entity: &Entity, field: Field) -> Option<&str> {
    entity.annotation(&format!("{PREFIX}{field}"))?.text()
}
