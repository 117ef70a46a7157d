//! One entry of a registry, with how it stands, as an export has it.

use std::collections::BTreeMap;

use chrono::TimeDelta;
use serde_json::Value as Json;

use super::docs::DocIndex;
use super::export::{self, Change, Confirmation, Item, Link, State};
use super::forge::ForgeLinks;
use super::upstream;
use crate::confirm::review::ReviewStatus;
use crate::drift::review::status_of;
use crate::drift::{Assessment, DriftReport, DriftStatus};
use crate::evidence::Difference;
use crate::evidence::location::Location;
use crate::registry::workspace::ProjectState;
use crate::registry::{Entry, Field, Registry, Relation, split_owners};
use crate::syntax::anchor::Anchor;
use crate::syntax::yaml::Node;

/// These have keys of their own in an export. Any other goes under `fields`.
const OWN_KEYS: [Field; 10] = [
    Field::Id,
    Field::Kind,
    Field::Location,
    Field::Owner,
    Field::Description,
    Field::Status,
    Field::Tags,
    Field::DependsOn,
    Field::DerivedFrom,
    Field::SupersededBy,
];
const URL_KEYS: [(Field, &str); 5] = [
    (Field::DocsUrl, "Documentation"),
    (Field::RunbookUrl, "Runbook"),
    (Field::DashboardUrl, "Dashboard"),
    (Field::CiUrl, "CI"),
    (Field::SourceRepo, "Source repository"),
];

pub(super) struct Exporter<'a, 's> {
    pub project: &'a str,
    pub report: &'a DriftReport<'s>,
    pub links: &'a ForgeLinks,
    pub docs: &'a DocIndex,
}

impl<'s> Exporter<'_, 's> {
    /// An entry that is superseded, or has no location, was not assessed.
    pub fn export(&self, entry: &Entry, assessed: Option<&Assessment<'s>>) -> export::Entry {
        let registry = self.report.now.registry;
        let mut exported = export::Entry {
            project: self.project.to_owned(),
            id: entry.name().to_owned(),
            kind: entry.kind().map(|kind| kind.to_string()),
            location: entry.location().map(str::to_owned),
            owner: entry.owner().map(str::to_owned),
            owners: single_owners(entry.owner(), registry),
            description: entry.description().map(str::to_owned),
            status: entry.status().map(|status| status.to_string()),
            tags: entry.tags().map(str::to_owned).collect(),
            links: links(entry),
            relations: relations(entry, self.report.now),
            fields: other_fields(entry),
            ..export::Entry::default()
        };
        match assessed {
            Some(assessed) => self.add_assessment(&mut exported, assessed),
            None if entry.is_superseded() => exported.state = State::Retired,
            None => exported.reason = Some("it has no `sot_location`".into()),
        }
        exported
    }

    fn add_assessment(&self, exported: &mut export::Entry, assessed: &Assessment<'s>) {
        exported.state = match status_of(assessed) {
            ReviewStatus::Clean if is_undated(assessed) => State::Unverified,
            ReviewStatus::Clean => State::Current,
            ReviewStatus::Drifted => State::Drifted,
            ReviewStatus::Missing => State::Missing,
            ReviewStatus::Unverified | ReviewStatus::OfClaim(_) => State::Unverified,
        };
        if exported.state != State::Current {
            exported.reason = self.reason(assessed);
            exported.changes = assessed.difference().map_or_else(Vec::new, changes);
        }
        if exported.state != State::Missing {
            exported.source_url = self.source_url(&assessed.location);
        }
        exported.digest = assessed.digest.map(|digest| digest.to_string());
        exported.review_due = self.review_due(assessed);
        exported.confirmation = assessed.confirmation().map(|own| Confirmation {
            by: own.by.clone(),
            date: own.date.to_string(),
            note: own.note.clone(),
        });
        exported.interface = self.interface(assessed);
        for page in self.docs.covering(self.report.now.scope, &assessed.target) {
            exported.docs.push(Link {
                name: page.to_string(),
                url: self.links.to(page, None),
            });
        }
    }

    fn reason(&self, assessed: &Assessment<'s>) -> Option<String> {
        if matches!(assessed.status, DriftStatus::NoBaseline(_)) {
            return Some("nobody has confirmed it, so there is nothing to compare it with".into());
        }
        if is_undated(assessed) {
            return Some("it is checked by its age alone, and has no date of review".into());
        }
        let missing = self.report.missing(assessed);
        Some(missing.or_else(|| self.report.drift(assessed))?.detail)
    }

    fn review_due(&self, assessed: &Assessment<'s>) -> Option<String> {
        let today = self.report.today;
        let left = TimeDelta::try_days(assessed.days_left(today)?)?;
        Some(today.checked_add_signed(left)?.to_string())
    }

    fn source_url(&self, location: &Location) -> Option<String> {
        match location {
            Location::Url(url) => Some(url.clone()),
            Location::Anchored(path, Anchor::Lines(lines)) => {
                self.links.to(path, Some(lines.first))
            }
            Location::Path(path) | Location::Anchored(path, _) => self.links.to(path, None),
            Location::Glob(glob) => self.links.to(&glob.base, None),
            Location::Outside => None,
        }
    }

    /// An interface that cannot be read leaves its entry unverified, and `reason` says why.
    fn interface(&self, assessed: &Assessment<'s>) -> Vec<Item> {
        let Some(subject) = assessed.subject().filter(|own| own.is_interface()) else {
            return Vec::new();
        };
        let Ok(items) = self.report.now.scope.items(subject) else {
            return Vec::new();
        };
        let exported = items.all.iter().map(|item| Item {
            name: item.name.clone(),
            shape: item.shape.clone(),
        });
        exported.collect()
    }
}

/// Whether age is its only test, and nobody has said when they looked.
fn is_undated(assessed: &Assessment<'_>) -> bool {
    matches!(assessed.status, DriftStatus::AgeOnly) && assessed.reviewed_on.is_none()
}

/// Each owner that a field names, once, by its canonical name.
pub(super) fn single_owners(field: Option<&str>, registry: &Registry) -> Vec<String> {
    let mut owners = Vec::new();
    for name in field.map_or_else(Vec::new, split_owners) {
        let owner = registry.settings.owners.canonical(name).to_owned();
        if !owners.contains(&owner) {
            owners.push(owner);
        }
    }
    owners
}

fn changes(difference: &Difference) -> Vec<Change> {
    let items = difference.interface.iter().flat_map(|own| own.items());
    let mut changes: Vec<Change> = items.map(Change::from).collect();
    for file in &difference.files {
        changes.push(Change {
            change: file.kind.to_string(),
            name: file.name(),
            before: None,
            after: None,
        });
    }
    changes
}

fn links(entry: &Entry) -> Vec<Link> {
    let mut named = Vec::new();
    for (field, name) in URL_KEYS {
        named.extend(entry.written(field).map(|url| (name, url)));
    }
    let listed = entry.node.get(Field::Links.as_str());
    for link in listed.map_or(&[][..], Node::items) {
        let url = link.text_of("url");
        named.extend(url.map(|url| (link.text_of("name").unwrap_or(url), url)));
    }
    let links = named.into_iter().map(|(name, url)| Link {
        name: name.to_owned(),
        url: Some(url.to_owned()),
    });
    links.collect()
}

fn relations(entry: &Entry, now: ProjectState<'_>) -> Vec<export::Relation> {
    let mut relations = Vec::new();
    for &relation in Relation::ALL {
        for written in entry.related(relation) {
            let foreign = now.registry.foreign(&written.value);
            relations.push(export::Relation {
                relation: relation.to_string(),
                import: foreign.map(|(import, _)| import.name.clone()),
                id: foreign.map_or(&*written.value, |(_, id)| id).to_owned(),
                target: None,
                confirmed: foreign.and_then(|_| upstream::confirmed(now, entry, &written.value)),
            });
        }
    }
    relations
}

fn other_fields(entry: &Entry) -> BTreeMap<String, Json> {
    let Json::Object(mut fields) = entry.to_json() else {
        return BTreeMap::new();
    };
    fields.retain(|key, _| Field::parse(key).is_none_or(|field| !OWN_KEYS.contains(&field)));
    fields.into_iter().collect()
}
