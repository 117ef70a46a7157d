//! What a descriptor says, as the fields of an entry.

use serde_json::{Map, Value as Json};

use super::Import;
use crate::backstage::{Entity, vocabulary};
use crate::core::text::one_line;
use crate::propose::additions::is_format_1_2;
use crate::propose::new_entry::{Judgement, NewEntry, Offer};
use crate::registry::{Field, Kind, Status};
use crate::syntax::yaml::Node;

/// The relations that group entities. Each becomes a tag, such as `system:checkout`.
pub(super) const GROUPINGS: [(&str, &str); 2] =
    [("system", "system"), ("subcomponentOf", "part-of")];

impl Import<'_> {
    /// `likely_kind` is what discovery takes it for.
    pub(super) fn copy_fields(
        &self,
        entry: &mut NewEntry,
        entity: &Entity,
        likely_kind: Option<Kind>,
    ) {
        name_after(entry, entity);
        entry.offer(Judgement::Kind, kind(entity, likely_kind));
        if let Some((owner, node)) = entity.owner().zip(entity.spec("owner")) {
            entry.offer(Judgement::Owner, Offer::new(owner, entity.cite(node)));
        }
        for node in ["description", "title"]
            .iter()
            .filter_map(|key| entity.metadata(key))
        {
            let text = one_line(node.text().unwrap_or_default(), usize::MAX);
            entry.offer(Judgement::Description, Offer::new(text, entity.cite(node)));
        }
        entry.status = Some(status(entity));
        self.copy_relations(entry, entity);

        let links = entity.metadata("links").map_or(&[][..], Node::items);
        let links: Vec<Json> = links.iter().filter_map(link).collect();
        if is_format_1_2(self.now) {
            entry.set(Field::Backstage, entity.reference.to_string());
            let tags = tags(entity);
            if !tags.is_empty() {
                entry.set(Field::Tags, tags);
            }
        }
        if !links.is_empty() {
            entry.set(Field::Links, links);
        }
    }

    /// An entry names one contract of its own. It depends on any others that it provides.
    fn copy_relations(&self, entry: &mut NewEntry, entity: &Entity) {
        let provided = entity.related("providesApis", "api");
        let mut provided = provided
            .iter()
            .filter_map(|api| self.locations.get(&api.target));
        if let Some(contract) = provided.next() {
            entry.set(Field::ApiSpec, contract.as_str());
        }
        entry.needs.extend(provided.cloned());

        let needs = entity.needs();
        let said_by_others = self.needs_of.get(&entity.reference).into_iter().flatten();
        for needed in needs
            .iter()
            .map(|own| &own.target)
            .chain(said_by_others.copied())
        {
            entry.needs.extend(self.locations.get(needed).cloned());
        }
    }
}

/// Says which entity an entry comes from.
pub(super) fn name_after(entry: &mut NewEntry, entity: &Entity) {
    entity.name().clone_into(&mut entry.id);
    entry.provenance = Some(format!("Declared by {}", entity.source.name));
    entry.catalog_owner = Some(entity.owner().unwrap_or_default().to_owned());
    entry.family = format!(
        "the catalog, under {}",
        entity.owner().unwrap_or("no owner")
    );
}

/// A type that is not known here still gets a kind, with a comment that calls it a guess.
fn kind(entity: &Entity, likely_kind: Option<Kind>) -> Offer {
    let place = entity.cite(entity.spec("type").unwrap_or(&entity.node));
    if let Some(kind) = vocabulary::kind_of(entity) {
        return Offer::new(kind.as_str(), place);
    }
    let is_part = entity.spec("subcomponentOf").is_some();
    let guess = likely_kind.unwrap_or(if is_part {
        Kind::Library
    } else {
        Kind::Service
    });
    Offer::new(guess.as_str(), format!("a guess at the type in {place}"))
}

pub(super) fn status(entity: &Entity) -> Offer {
    let lifecycle = entity.spec_text("lifecycle");
    let status = lifecycle
        .and_then(vocabulary::status_of)
        .unwrap_or(Status::Active);
    let place = entity.spec("lifecycle").map(|node| entity.cite(node));
    Offer::new(status.as_str(), place.unwrap_or_default())
}

pub(super) fn written_tags(entity: &Entity) -> Vec<String> {
    let written = entity.metadata("tags").map_or(&[][..], Node::items).iter();
    written.filter_map(Node::text).map(Into::into).collect()
}

fn tags(entity: &Entity) -> Vec<String> {
    let mut tags = written_tags(entity);
    let mut derived = Vec::new();
    for (key, label) in GROUPINGS {
        let groups = entity.related(key, label).into_iter();
        derived.extend(groups.map(|group| format!("{label}:{}", group.target.name)));
    }
    let lifecycle = entity.spec_text("lifecycle");
    // The status says these two by itself.
    let is_said = |own: &str| {
        matches!(
            vocabulary::status_of(own),
            Some(Status::Active | Status::Superseded)
        )
    };
    let unusual = lifecycle.filter(|own| !is_said(own));
    derived.extend(unusual.map(|own| format!("lifecycle:{}", own.to_lowercase())));
    derived.retain(|tag| !tags.contains(tag));
    tags.extend(derived);
    tags
}

fn link(node: &Node) -> Option<Json> {
    let url = node.text_of("url")?;
    let mut link = Map::new();
    link.insert("name".into(), node.text_of("title").unwrap_or(url).into());
    link.insert("url".into(), url.into());
    link.extend(node.text_of("type").map(|own| ("type".into(), own.into())));
    Some(link.into())
}
