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

/// `find` gives the entry that has a key.
pub(super) fn behind<'c>(
    entry: &Entry,
    find: impl Fn(&str) -> Option<&'c Entry>,
) -> Option<Behind> {
    let mut reasons = Vec::new();
    let mut changes = Vec::new();
    for relation in entry
        .relations
        .iter()
        .filter(|_| entry.state != State::Retired)
    {
        let target = relation.target.as_deref().and_then(&find);
        if let Some((target, confirmed)) = target.zip(relation.confirmed.as_ref())
            && let Some(found) = changes_in(target, relation, confirmed)
        {
            reasons.push(format!(
                "`{}` changed since `{}` confirmed it on {}",
                relation.written(),
                entry.id,
                confirmed.date
            ));
            changes.extend(found);
        }
    }
    (!reasons.is_empty()).then(|| Behind {
        reason: reasons.join(", and "),
        changes,
    })
}

/// `None` if nothing is known to have changed that counts. An export lists no files, so a folder
/// that is only depended on may just have grown.
fn changes_in(
    target: &Entry,
    relation: &Relation,
    confirmed: &ConfirmedTarget,
) -> Option<Vec<Change>> {
    if target.state == State::Missing {
        return Some(Vec::new());
    }
    if *target.digest.as_ref()? == confirmed.digest {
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
