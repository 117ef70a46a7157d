//! What the catalog says and no entry will.

use foldhash::HashSet;

use super::Import;
use super::exported;
use super::places::pointer_of;
use crate::backstage::annotations::SOURCE_LOCATION;
use crate::backstage::{Entity, Target, Targets, Unmapped, vocabulary};
use crate::core::wording::is_one_of;
use crate::propose::additions::is_format_1_2;
use crate::syntax::yaml::Node;

const MAPPED_METADATA: &str = "name namespace title description tags links annotations labels";
const MAPPED_SPEC: &str = "type lifecycle owner definition system subcomponentOf dependsOn \
    dependencyOf providesApis consumesApis";

impl Import<'_> {
    pub fn unmapped(&self) -> Vec<Unmapped> {
        let snapshot = self.now.scope.snapshot;
        let targets = Targets::new(snapshot);
        let mut unmapped = self.catalog.unmapped.clone();
        unmapped.extend(self.catalog.unreached(snapshot));
        for entity in &self.catalog.entities {
            if !vocabulary::is_registrable(entity) {
                unmapped.push(Unmapped {
                    what: entity.reference.to_string(),
                    place: entity.place(),
                    reason: "only components, APIs and resources become entries",
                });
            }
        }
        for entity in &self.of_other_projects {
            unmapped.push(Unmapped {
                what: entity.reference.to_string(),
                place: entity.place(),
                reason: "it was exported from another project",
            });
        }
        for entity in &self.exported {
            unmapped.extend(self.lost_imports(entity));
        }
        // A key that every descriptor has is listed once.
        let mut listed_keys = HashSet::default();
        for (entity, _) in &self.new {
            unmapped.extend(self.unknown_relations(entity));
            unmapped.extend(lost_pointer(entity, &targets));
            let keys = other_keys(entity).into_iter();
            unmapped.extend(keys.filter(|key| listed_keys.insert(key.what.clone())));
        }
        if let Some((entity, _)) = self.new.first().filter(|_| !is_format_1_2(self.now)) {
            unmapped.push(Unmapped {
                what: "each entity's tags and reference".into(),
                place: entity.place(),
                reason: "the registry is older than format 1.2",
            });
        }
        unmapped
    }

    /// An exported entry keeps its references to other repositories, which need an import each.
    fn lost_imports(&self, entity: &Entity) -> Vec<Unmapped> {
        let imports = exported::imports_of(entity).into_iter();
        let known = &self.now.registry.settings.imports;
        let lost = imports.filter(|(name, _)| known.iter().all(|own| own.name != *name));
        let unmapped = lost.map(|(name, url)| Unmapped {
            what: format!("{name}: {{url: {}}}", url.as_deref().unwrap_or("?")),
            place: entity.place(),
            reason: "only a person adds to `imports`, where an entry needs these",
        });
        unmapped.collect()
    }

    fn unknown_relations(&self, entity: &Entity) -> Vec<Unmapped> {
        let mut related = entity.needs();
        related.extend(entity.related("providesApis", "api"));
        related.extend(entity.related("dependencyOf", "component"));
        related.retain(|own| !self.locations.contains_key(&own.target));
        let unmapped = related.into_iter().map(|own| Unmapped {
            what: format!("{} → {}", entity.name(), own.target),
            place: entity.place_of(own.node),
            reason: "the relation leads to nothing that this project declares",
        });
        unmapped.collect()
    }
}

fn lost_pointer(entity: &Entity, targets: &Targets<'_>) -> Option<Unmapped> {
    let pointer = pointer_of(entity)?;
    let typed = pointer.text()?;
    let is_lost = match targets.resolve(&entity.file(), typed) {
        Target::Path(path) => !targets.exists(&path),
        Target::Outside => true,
        Target::Url(_) => false,
    };
    is_lost.then(|| Unmapped {
        what: format!("{} → {typed}", entity.name()),
        place: entity.place_of(pointer),
        reason: "its source or definition is not in this project",
    })
}

fn other_keys(entity: &Entity) -> Vec<Unmapped> {
    let mappings = [
        ("metadata", entity.node.get("metadata"), MAPPED_METADATA),
        (
            "annotation",
            entity.metadata("annotations"),
            SOURCE_LOCATION,
        ),
        ("label", entity.metadata("labels"), ""),
        ("spec", entity.node.get("spec"), MAPPED_SPEC),
    ];
    let mut unmapped = Vec::new();
    for (label, mapping, mapped) in mappings {
        for (key, _) in mapping.map_or(&[][..], Node::pairs) {
            let name = key.text().unwrap_or_default();
            if !is_one_of(mapped, name) {
                unmapped.push(Unmapped {
                    what: format!("{label} {name}"),
                    place: entity.place_of(key),
                    reason: "entries have no such key",
                });
            }
        }
    }
    unmapped
}
