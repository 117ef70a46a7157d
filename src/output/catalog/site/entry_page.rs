//! What the page of one entry shows.

use serde::Serialize;
use serde_json::Value as Json;

use super::Bounded;
use super::index::{Group, Index, Row};
use crate::catalog::export::{Change, Confirmation, Item, Link, Relation};
use crate::registry::Field;

const MAX_LISTED: usize = 500;

#[derive(Serialize)]
pub struct EntryPage<'i> {
    row: &'i Row<'i>,
    description: Option<&'i str>,
    location: Option<&'i str>,
    source_url: Option<&'i str>,
    status: Option<&'i str>,
    strategy: Option<&'i str>,
    overdue: bool,
    tags: &'i [String],
    links: &'i [Link],
    owners: Vec<&'i Group<'i>>,
    repository: Option<&'i Group<'i>>,
    checked_on: Option<&'i str>,
    confirmation: Option<&'i Confirmation>,
    changes: Bounded<&'i Change>,
    interface: Bounded<&'i Item>,
    docs: Bounded<&'i Link>,
    needs: Bounded<Neighbour<'i>>,
    consumers: Bounded<Neighbour<'i>>,
    successors: Vec<Neighbour<'i>>,
}

/// An entry at the other end of a relation.
#[derive(Serialize)]
struct Neighbour<'i> {
    /// `None` if the catalog does not have it.
    row: Option<&'i Row<'i>>,
    written: String,
    is_origin: bool,
}

pub fn page<'i>(index: &'i Index<'i>, row: &'i Row<'i>) -> EntryPage<'i> {
    let entry = row.entry;
    let repository = index.repository_of(entry);
    let (needs, successors): (Vec<&Relation>, Vec<&Relation>) =
        entry.relations.iter().partition(|own| own.consumes());
    let named = |relation| Neighbour::named_by(index, relation);
    let consumers = entry.consumers.iter().map(|key| Neighbour {
        row: index.row(key),
        written: key.clone(),
        is_origin: false,
    });
    let strategy = entry.fields.get(Field::DriftStrategy.as_str());
    EntryPage {
        row,
        description: entry.description.as_deref(),
        location: entry.location.as_deref(),
        source_url: entry.source_url.as_deref(),
        status: entry.status.as_deref(),
        strategy: strategy.and_then(Json::as_str),
        overdue: entry.overdue,
        tags: &entry.tags,
        links: &entry.links,
        owners: index.owners_of(entry),
        repository,
        checked_on: repository.and_then(|own| Some(&*own.project?.checked_on)),
        confirmation: entry.confirmation.as_ref(),
        changes: Bounded::of(entry.cause().1.iter(), MAX_LISTED),
        interface: Bounded::of(entry.interface.iter(), MAX_LISTED),
        docs: Bounded::of(entry.docs.iter(), MAX_LISTED),
        needs: Bounded::of(needs.into_iter().map(named), MAX_LISTED),
        consumers: Bounded::of(consumers, MAX_LISTED),
        successors: successors.into_iter().map(named).collect(),
    }
}

impl<'i> Neighbour<'i> {
    fn named_by(index: &'i Index<'i>, relation: &Relation) -> Self {
        Self {
            row: relation.target.as_ref().and_then(|key| index.row(key)),
            written: relation.written(),
            is_origin: relation.relation == Field::DerivedFrom.as_str(),
        }
    }
}
