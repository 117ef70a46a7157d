//! Whether a consumer is behind what it needs in another project.
//!
//! Its own export says what it confirmed, and the other's says what is there now. So the two are
//! compared only once they are in one catalog, and nothing has to be fetched.

use super::export::{Behind, Change, ConfirmedTarget, Entry, Relation, State};
use crate::evidence::digest::{Listing, Marks};
use crate::imports::record::Seen;
use crate::imports::{difference, is_drift};
use crate::registry;
use crate::registry::workspace::ProjectState;

pub(super) fn confirmed(
    now: ProjectState<'_>,
    entry: &registry::Entry,
    reference: &str,
) -> Option<ConfirmedTarget> {
    let Seen {
        content,
        marks,
        date,
    } = Seen::read(now.scope.snapshot, entry.name(), reference)?.ok()?;
    Some(ConfirmedTarget {
        date,
        digest: content.digest.to_string(),
        lists_files: !marks.is_interface && marks.by_name.keys().any(|name| name != Listing::LONE),
        items: marks.is_interface.then_some(marks.by_name),
    })
}

/// Where a relation leads in a catalog.
#[derive(Clone, Copy)]
pub(super) enum Target<'c> {
    Found(&'c Entry),
    /// Its project is there, and has no such entry.
    Gone,
    OutsideCatalog,
}

/// The relations that an entry needs in other projects.
fn needs(entry: &Entry) -> impl Iterator<Item = &Relation> {
    let is_live = entry.state != State::Retired;
    let relations = entry.relations.iter();
    relations.filter(move |own| is_live && own.import.is_some() && own.consumes())
}

pub(super) fn behind<'c>(entry: &Entry, find: impl Fn(&Relation) -> Target<'c>) -> Option<Behind> {
    let mut reasons = Vec::new();
    let mut changes = Vec::new();
    for relation in needs(entry) {
        let name = relation.written();
        match (find(relation), &relation.confirmed) {
            (Target::Gone, _) => reasons.push(format!("`{name}` is no entry of its project")),
            (Target::Found(target), _) if target.state == State::Retired => {
                reasons.push(format!("`{name}` is superseded"));
            }
            (Target::Found(target), Some(confirmed)) => {
                if let Some(found) = changes_in(target, relation, confirmed) {
                    let (id, date) = (&entry.id, &confirmed.date);
                    reasons.push(format!(
                        "`{name}` changed since `{id}` confirmed it on {date}"
                    ));
                    changes.extend(found);
                }
            }
            (Target::Found(_), None) | (Target::OutsideCatalog, _) => {}
        }
    }
    (!reasons.is_empty()).then(|| Behind {
        reason: reasons.join(", and "),
        changes,
    })
}

/// Why an entry is not current though it is unchanged: it has nothing to hold an upstream to.
pub(super) fn unconfirmed<'c>(
    entry: &Entry,
    find: impl Fn(&Relation) -> Target<'c>,
) -> Option<String> {
    let has_version =
        |relation| matches!(find(relation), Target::Found(target) if target.digest.is_some());
    let relation = needs(entry).find(|own| own.confirmed.is_none() && has_version(own))?;
    let name = relation.written();
    Some(format!("it has never been confirmed against `{name}`"))
}

/// `None` if nothing is known to have changed that counts. An export lists no files, so a folder
/// that is only depended on may just have grown.
fn changes_in(
    target: &Entry,
    relation: &Relation,
    confirmed: &ConfirmedTarget,
) -> Option<Vec<Change>> {
    // It had a version when it was confirmed, so it has been lost, emptied or made unreadable.
    let Some(digest) = (target.digest.as_ref()).filter(|_| target.state != State::Missing) else {
        return Some(Vec::new());
    };
    if *digest == confirmed.digest {
        return None;
    }
    let kind = registry::Relation::parse(&relation.relation)?;
    let Some(items) = confirmed
        .items
        .clone()
        .filter(|_| !target.interface.is_empty())
    else {
        return (!confirmed.lists_files || kind == registry::Relation::DerivedFrom).then(Vec::new);
    };
    let now = Marks::of_items(
        target
            .interface
            .iter()
            .map(|item| (&item.name, &item.shape)),
    );
    let change = difference(&Marks::of_interface(items), &now, "");
    is_drift(kind, &change).then(|| change.items().iter().map(Change::from).collect())
}
