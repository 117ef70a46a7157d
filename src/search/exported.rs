//! A search of the file that `sot catalog export` wrote.

use std::path::Path;

use serde_json::Value as Json;

use super::context::{Context, MAX_ITEMS};
use super::rank::{self, Hit, Query, Results};
use crate::catalog::Export;
use crate::catalog::export::{Entry, LeftOut};
use crate::core::error::Result;
use crate::registry::Field;

pub fn search_export(path: &Path, query: &Query) -> Result<Results> {
    let export = Export::read(path)?;
    let entries = export.entries.into_iter().map(hit_of);
    let mut results = rank::best(entries.collect(), query)?;
    for LeftOut { source, reason } in export.left_out {
        let warning = format!("`{source}` is not in this catalog: {reason}");
        results.warnings.push(warning);
    }
    Ok(results)
}

/// Gives the entry the keys that it has in a registry, so that it is scored and shown alike.
fn hit_of(entry: Entry) -> Hit {
    let mut fields = serde_json::Map::from_iter(entry.fields);
    for (field, value) in [
        (Field::Id, Json::from(entry.id)),
        (Field::Kind, entry.kind.into()),
        (Field::Location, entry.location.into()),
        (Field::Owner, entry.owner.into()),
        (Field::Description, entry.description.into()),
        (Field::Status, entry.status.into()),
        (Field::Tags, entry.tags.into()),
    ] {
        fields.insert(field.to_string(), value);
    }
    let items = entry.interface.into_iter().take(MAX_ITEMS);
    Hit {
        context: Context {
            interface: items.map(|item| item.name).collect(),
            ..Context::default()
        },
        project: Some((entry.project, None)),
        ..Hit::unscored(fields.into())
    }
}
