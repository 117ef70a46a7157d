//! Descriptions for what nobody describes, such as a folder of migrations. No person wrote these
//! words, so they are offered only where one is there to read them.

use crate::propose::new_entry::{Judgement, NewEntry, Offer};
use crate::registry::Kind;

pub(super) fn describe(entries: &mut [NewEntry], project_id: &str) {
    let project = project_id.rsplit('/').next().unwrap_or(project_id);
    for position in 0..entries.len() {
        let entry = &entries[position];
        let kind = entry.answer(Judgement::Kind).and_then(Kind::parse);
        let Some(what) = kind.and_then(what_it_is) else {
            continue;
        };
        let whole = enclosing(entries, entry).map_or(project, |own| &own.id);
        let offer = Offer::new(format!("{what} of {whole}."), "a suggestion by sot");
        entries[position].offer(Judgement::Description, offer);
    }
}

/// What a service, a library or an application does is nothing that its kind could tell.
fn what_it_is(kind: Kind) -> Option<&'static str> {
    match kind {
        Kind::Api => Some("Defines the interface contract"),
        Kind::Data => Some("Defines the stored data model"),
        Kind::Decision => Some("Records the architecture decisions"),
        Kind::Documentation => Some("Holds the written guides"),
        Kind::Infrastructure => Some("Defines deployed infrastructure"),
        Kind::Service | Kind::Library | Kind::Application => None,
    }
}

/// The nearest entry whose folder holds this one.
fn enclosing<'e>(entries: &'e [NewEntry], part: &NewEntry) -> Option<&'e NewEntry> {
    let folders = entries.iter().filter(|own| own.location.ends_with('/'));
    folders
        .filter(|own| own.location != part.location && part.location.starts_with(&own.location))
        .max_by_key(|own| own.location.len())
}
